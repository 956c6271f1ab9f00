import { isWithin, resolveLexically } from "../../../kit/index.js";
import type { Matcher } from "../../shared/patterns.js";
import { compileWildcard } from "../../shared/patterns.js";
import { fatal, GitError } from "../errors.js";
import { ancestors } from "../store/index-file.js";
import type { Repository } from "../store/repository.js";

interface Item {
  readonly given: string;
  /** From the top of the work tree. */
  readonly pattern: string;
  /** The start of the pattern that has no wildcards. */
  readonly stem: string;
  readonly excludes: boolean;
  readonly test: Matcher;
}

/** Up to this many are simply tried in turn. */
const FEW_ITEMS = 8;
const MAGIC = new Set(["top", "exclude", "glob", "icase", "literal"]);

/** Turns a path that the user gave into one from the top of the work tree, keeping a slash at its end. */
export function treePath(repo: Repository, given: string, prefix = repo.prefix): string {
  const root = repo.root ?? repo.gitDir;
  const absolute = resolveLexically(`${root}/${prefix}`, given);
  if (!isWithin(root, absolute)) fatal(`${given}: '${given}' is outside repository at '${root}'`);
  const path = absolute.slice(root.length).replace(/^\//, "");
  return path !== "" && /(^|\/)\.{0,2}$/.test(given) ? `${path}/` : path;
}

function splitMagic(given: string): { magic: string[]; rest: string } {
  const [head = "", long, short = ""] = /^:(?:\(([^)]*)\)|([/!^]*):?)/.exec(given) ?? [];
  const magic = long?.split(",").filter(Boolean) ?? [...short].map((sign) => (sign === "/" ? "top" : "exclude"));
  const unknown = magic.find((word) => !MAGIC.has(word));
  if (unknown !== undefined) fatal(`Invalid pathspec magic '${unknown}' in '${given}'`);
  return { magic, rest: given.slice(head.length) };
}

function makeItem(given: string, pattern: string, magic: readonly string[]): Item {
  const ignoreCase = magic.includes("icase");
  const fold = (text: string): string => (ignoreCase ? text.toLowerCase() : text);
  const wildcard = magic.includes("literal") ? -1 : pattern.search(/[*?[\\]/);
  const glob = wildcard < 0 ? undefined : compileWildcard(pattern, { pathname: magic.includes("glob"), ignoreCase });
  const directory = fold(pattern === "" || pattern.endsWith("/") ? pattern : `${pattern}/`);
  return {
    given,
    pattern,
    stem: ignoreCase ? "" : pattern.slice(0, wildcard < 0 ? undefined : wildcard),
    excludes: magic.includes("exclude"),
    test: (path) => fold(path) === fold(pattern) || fold(path).startsWith(directory) || (glob?.(path) ?? false),
  };
}

/** Selects paths, and remembers which of its patterns have selected any. */
export class Pathspec {
  static readonly ALL = new Pathspec([]);
  readonly items: readonly Item[];
  private readonly exclusions: readonly Item[];
  private readonly used = new Set<Item>();
  /** Plain paths are looked up, so that a long list of them costs no more than a short one. */
  private readonly plain = new Map<string, Item[]>();
  private readonly patterned: Item[] = [];

  private constructor(items: readonly Item[]) {
    this.items = items.filter((item) => !item.excludes);
    this.exclusions = items.filter((item) => item.excludes);
    for (const item of this.items) {
      const key = item.pattern.replace(/\/$/, "");
      if (item.stem !== item.pattern) this.patterned.push(item);
      else if (!this.plain.get(key)?.push(item)) this.plain.set(key, [item]);
    }
  }

  static parse(repo: Repository, words: readonly string[]): Pathspec {
    const items = words.map((given) => {
      if (given === "")
        fatal("empty string is not a valid pathspec. please use . instead if you meant to match all paths");
      const { git } = repo;
      const { magic, rest } = git.isOn("GIT_LITERAL_PATHSPECS")
        ? { magic: ["literal"], rest: given }
        : splitMagic(given);
      if (git.isOn("GIT_ICASE_PATHSPECS")) magic.push("icase");
      if (git.isOn("GIT_GLOB_PATHSPECS")) magic.push("glob");
      if (git.isOn("GIT_NOGLOB_PATHSPECS") && !magic.includes("glob")) magic.push("literal");
      return makeItem(given, treePath(repo, rest, magic.includes("top") ? "" : repo.prefix), magic);
    });
    return new Pathspec(items);
  }

  /** `parse`, for a command that keeps to the cwd unless told otherwise. */
  static parseWithinCwd(repo: Repository, words: readonly string[]): Pathspec {
    const selectsAny = words.some((word) => !splitMagic(word).magic.includes("exclude"));
    return Pathspec.parse(repo, selectsAny || repo.prefix === "" ? words : [".", ...words]);
  }

  static literal(path: string): Pathspec {
    return new Pathspec([makeItem(path, path, ["literal"])]);
  }

  get isEmpty(): boolean {
    return this.items.length + this.exclusions.length === 0;
  }

  private candidatesFor(path: string): readonly Item[] {
    if (this.items.length <= FEW_ITEMS) return this.items;
    const named = ["", ...ancestors(path), path].flatMap((key) => this.plain.get(key) ?? []);
    return [...named, ...this.patterned];
  }

  matches(path: string): boolean {
    if (this.isEmpty) return true;
    let isSelected = this.items.length === 0;
    for (const item of this.candidatesFor(path)) {
      if ((isSelected && this.used.has(item)) || !item.test(path)) continue;
      this.used.add(item);
      isSelected = true;
    }
    return isSelected && !this.exclusions.some((item) => item.test(path));
  }

  /** Whether anything in a directory, given with its slash, could match. */
  reaches(directory: string): boolean {
    return (
      this.items.length === 0 || this.items.some(({ stem }) => stem.startsWith(directory) || directory.startsWith(stem))
    );
  }

  unused(): Item[] {
    return this.items.filter((item) => !this.used.has(item));
  }

  requireAllUsed(): void {
    const lines = this.unused().map(({ given }) => `error: pathspec '${given}' did not match any file(s) known to git`);
    if (lines.length > 0) throw new GitError(lines.join("\n"), 1);
  }
}
