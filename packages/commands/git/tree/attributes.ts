// What .gitattributes and its like say of a path.

import { expandEscapes } from "../../../kit/formats.js";
import { decode } from "../../../kit/index.js";
import { compilePathPattern } from "../../shared/ignore-rules.js";
import type { Matcher } from "../../shared/patterns.js";
import { ancestors, type Snapshot } from "../store/index-file.js";
import type { Repository } from "../store/repository.js";

/** True if set, false if unset, and undefined if unspecified. */
export type Attribute = string | boolean | undefined;
export type AttributeValues = ReadonlyMap<string, Attribute>;

type Setting = [name: string, value: Attribute];

interface Rule {
  readonly test: Matcher;
  readonly settings: readonly Setting[];
}

const FILE = ".gitattributes";
const SNIFFED_BYTES = 8000;
const loaded = new WeakMap<Repository, Attributes>();

export function isBinary(content: Buffer): boolean {
  return content.subarray(0, SNIFFED_BYTES).includes(0);
}

function isAttributesFile(path: string): boolean {
  return path === FILE || path.endsWith(`/${FILE}`);
}

function parseSetting(word: string): Setting {
  if (word[0] === "-" || word[0] === "!") return [word.slice(1), word[0] === "-" ? false : undefined];
  const equals = word.indexOf("=");
  return equals < 0 ? [word, true] : [word.slice(0, equals), word.slice(equals + 1)];
}

export class Attributes {
  private readonly macros = new Map([["binary", ["-diff", "-merge", "-text"].map(parseSetting)]]);
  /** By directory, the weakest rule first. */
  private readonly rules = new Map<string, Rule[]>();
  /** The same with `overriding`, the strongest rule first. */
  private readonly inForce = new Map<string, Rule[]>();
  private overriding: Rule[] | undefined = undefined;

  /** The files are those of `tree`, or else of the work tree, with the index standing in for any that is missing. */
  constructor(
    private readonly repo: Repository,
    private readonly tree?: Snapshot,
  ) {}

  private parse(text = "", base = ""): Rule[] {
    const ignoresCase = this.repo.config.flag("core.ignoreCase");
    return text.split("\n").flatMap((line) => {
      const [, quoted, bare = "", rest = ""] = /^(?:"((?:[^"\\]|\\.)*)"|(\S+))(.*)/s.exec(line.trim()) ?? [];
      const pattern = quoted === undefined ? bare : expandEscapes(quoted, "ansi-c").text;
      if (pattern === "" || /^[#!]/.test(bare)) return [];
      const settings = rest.split(/\s+/).filter(Boolean).map(parseSetting);
      if (!pattern.startsWith("[attr]")) {
        const matches = compilePathPattern(pattern.replace(/\/$/, ""), base, ignoresCase);
        const test = (path: string): boolean =>
          path.endsWith("/") ? matches(path.slice(0, -1)) : !pattern.endsWith("/") && matches(path);
        return { test, settings };
      }
      if (base === "") this.macros.set(pattern.slice("[attr]".length), settings);
      return [];
    });
  }

  private async read(path: string): Promise<string | undefined> {
    const { repo, tree } = this;
    const text = tree !== undefined || repo.root === undefined ? undefined : repo.git.readText(repo.workFile(path));
    const version = text === undefined ? (tree ?? repo.loadedIndex)?.get(path) : undefined;
    return version === undefined ? text : decode(await repo.objects.blob(version.oid));
  }

  private outerRules(): Rule[] {
    const { git, config } = this.repo;
    const personal = git.path(git.expandHome(config.get("core.attributesFile") ?? git.userFile("attributes")));
    const files = git.isOn("GIT_ATTR_NOSYSTEM") ? [personal] : ["/etc/gitattributes", personal];
    return files.flatMap((file) => this.parse(git.readText(file)));
  }

  private async rulesIn(directory: string): Promise<Rule[]> {
    let rules: Rule[] | undefined;
    for (const base of ["", ...ancestors(directory).map((above) => `${above}/`)]) {
      rules = this.rules.get(base) ?? [
        ...(rules ?? this.outerRules()),
        ...this.parse(await this.read(base + FILE), base),
      ];
      this.rules.set(base, rules);
    }
    this.overriding ??= this.parse(this.repo.read("info/attributes"));
    const all = [...(rules ?? []), ...this.overriding].reverse();
    this.inForce.set(directory, all);
    return all;
  }

  /** A directory's path ends in a slash. */
  async of(path: string): Promise<AttributeValues> {
    const values = new Map<string, Attribute>();
    const fill = (settings: readonly Setting[] = []): void => {
      for (const [name, value] of settings.toReversed()) {
        if (values.has(name)) continue;
        values.set(name, value);
        if (value === true) fill(this.macros.get(name));
      }
    };
    const directory = path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
    for (const rule of this.inForce.get(directory) ?? (await this.rulesIn(directory)))
      if (rule.test(path)) fill(rule.settings);
    return values;
  }
}

export function attributesOf(repo: Repository, path: string): Promise<AttributeValues> {
  const attributes = loaded.get(repo) ?? new Attributes(repo);
  loaded.set(repo, attributes);
  return attributes.of(path);
}

/** Call this when a file of the work tree has been written or removed. */
export function noteChangedFile(repo: Repository, path: string): void {
  if (isAttributesFile(path)) loaded.delete(repo);
}

/** Files must be written in this order for each to be converted by the attributes that come with it. */
export function attributesFirst(paths: readonly string[]): string[] {
  return [...paths.filter(isAttributesFile), ...paths.filter((path) => !isAttributesFile(path))];
}
