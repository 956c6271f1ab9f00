// .gitignore. Patterns run on the bounded glob matcher: the `ignore` library would make native regexes of them.
import { compileWildcard, type Test } from "../patterns.js";
import type { Repository } from "../store/repository.js";

export interface IgnoreRule {
  readonly source: string;
  readonly line: number;
  readonly text: string;
  readonly isNegated: boolean;
  readonly test: (path: string, isDirectory: boolean) => boolean;
}

/** A test of whole paths for one pattern of a file in the directory `base`, as in .gitignore and .gitattributes. */
export function compilePathPattern(pattern: string, base: string): Test {
  const glob = compileWildcard(pattern.replace(/^\//, ""), { pathname: true });
  return pattern.includes("/")
    ? (path) => glob(path.slice(base.length))
    : (path) => glob(path.slice(path.lastIndexOf("/") + 1));
}

export function parseIgnoreRules(content: string, source: string, base = ""): IgnoreRule[] {
  return content
    .replace(/^\ufeff/, "")
    .split(/\r?\n/)
    .flatMap((raw, at) => {
      let end = raw.length;
      while (raw[end - 1] === " " && raw[end - 2] !== "\\") end--;
      const text = raw.slice(0, end);
      if (text === "" || text.startsWith("#")) return [];
      const needsDirectory = text.endsWith("/");
      const matches = compilePathPattern(text.replace(/^!|\/$/g, ""), base);
      const test = (path: string, isDirectory: boolean): boolean => (isDirectory || !needsDirectory) && matches(path);
      return [{ source, line: at + 1, text, isNegated: text.startsWith("!"), test }];
    });
}

/** Decides what is ignored, reading each directory's .gitignore when it is first needed. */
export class Ignores {
  /** By directory, the weakest rule first. */
  private readonly rules = new Map<string, IgnoreRule[]>();
  private readonly directories = new Map<string, IgnoreRule | undefined>();

  constructor(
    private readonly repo: Repository,
    /** Rules from the command line, which beat all others. */
    private readonly extra: readonly IgnoreRule[] = [],
    private readonly readsFiles = true,
  ) {}

  private load(file: string, base = ""): IgnoreRule[] {
    return this.readsFiles ? parseIgnoreRules(this.repo.git.readText(file) ?? "", this.repo.shownPath(file), base) : [];
  }

  private rulesIn(directory: string): IgnoreRule[] {
    let rules = this.rules.get(directory);
    if (rules === undefined) {
      const { repo } = this;
      const outer = (): IgnoreRule[] => {
        if (directory !== "") return this.rulesIn(parentOf(directory.slice(0, -1)));
        const personal = repo.git.expandHome(repo.config.get("core.excludesFile") ?? repo.git.userFile("ignore"));
        return [...this.load(repo.git.path(personal)), ...this.load(repo.file("info/exclude"))];
      };
      rules = [...outer(), ...this.load(repo.workFile(`${directory}.gitignore`), directory)];
      this.rules.set(directory, rules);
    }
    return rules;
  }

  /** The rule that decides about a path, which may be one that keeps it. */
  ruleFor(path: string, isDirectory: boolean): IgnoreRule | undefined {
    const parent = parentOf(path);
    if (parent !== "" && !this.directories.has(parent))
      this.directories.set(parent, this.ruleFor(parent.slice(0, -1), true));
    const inherited = this.directories.get(parent);
    if (inherited?.isNegated === false) return inherited;
    const applies = (rule: IgnoreRule): boolean => rule.test(path, isDirectory);
    return this.extra.findLast(applies) ?? this.rulesIn(parent).findLast(applies);
  }

  has(path: string, isDirectory = false): boolean {
    return this.ruleFor(path, isDirectory)?.isNegated === false;
  }
}

/** The directory that holds a path: empty, or ending in a slash. */
export function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}
