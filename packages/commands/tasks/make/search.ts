// Finds a target's file, its variables and, among the pattern rules, a way to make it.
import { costOfHandling, costOfVisiting } from "../../../kit/index.js";
import {
  type Database,
  ITEM_BYTES,
  type PatternRule,
  type Prerequisite,
  type Rule,
  Scope,
  type Target,
} from "./database.js";
import { assign, expand } from "./expand.js";
import { parsePrerequisites, withStem } from "./rules.js";
import { type Pattern, plainName, splitDirectory, words } from "./syntax.js";

/** A target's variables, then those of the patterns that it matches, then those that it inherits. */
export async function scopeOf(make: Database, name: string, inherited: Scope): Promise<Scope> {
  const own = make.targets.get(name)?.variables;
  const matching = make.patternVariables.filter(({ pattern }) => pattern.stem(name));
  // An empty boundary adds nothing, so a long chain of targets stays a short chain of scopes.
  const isEmpty =
    inherited.kind === undefined &&
    inherited.parent?.kind === "boundary" &&
    inherited.variables.size + inherited.parent.variables.size === 0;
  const patterns = new Scope(isEmpty ? inherited.parent?.parent : inherited, new Map(), "boundary");
  matching.sort((left, right) => left.pattern.text.length - right.pattern.text.length);
  for (const { assignment, origin } of matching) await assign(make, assignment, origin, patterns, patterns);
  await make.ctx.tick(1 + costOfVisiting(make.patternVariables.length));
  return new Scope(patterns, own);
}

/** Adds `$@` and its like. `newer` is `$?`. */
export function withAutomatic(
  scope: Scope,
  target: string,
  stem: string,
  prerequisites: readonly Prerequisite[],
  newer: readonly string[] = [],
): Scope {
  const normal = prerequisites.filter(({ isOrderOnly }) => !isOrderOnly).map(({ name }) => name);
  const distinct = new Set(normal);
  const ordering = new Set(prerequisites.map(({ name }) => name).filter((name) => !distinct.has(name)));
  const lists = {
    "@": [target],
    "*": [stem],
    "%": [],
    "<": normal.slice(0, 1),
    "+": normal,
    "^": distinct,
    "|": ordering,
    "?": new Set(newer),
  };
  return scope.withLocals(Object.entries(lists).map(([name, list]) => [name, [...list].join(" ")]));
}

/** The second expansion. */
export async function expandDeferred(
  make: Database,
  name: string,
  { stem = "", prerequisites }: Rule,
  scope: Scope,
  known = prerequisites.filter(({ isDeferred }) => !isDeferred),
): Promise<Prerequisite[]> {
  const lists: Prerequisite[][] = [];
  for (const prerequisite of prerequisites) {
    if (!prerequisite.isDeferred) lists.push([prerequisite]);
    else
      lists.push(
        await parsePrerequisites(make, await expand(make, prerequisite.name, withAutomatic(scope, name, stem, known))),
      );
  }
  return lists.flat();
}

interface Match {
  readonly rule: Rule;
  readonly pattern: string;
  readonly isTerminal?: boolean;
  /** The prerequisites that must themselves be made by pattern rules. */
  readonly chain: ReadonlyMap<string, Match>;
}

export class Searcher {
  private readonly inUse = new Set<PatternRule>();
  private readonly impossible = new Set<string>();

  constructor(
    private readonly make: Database,
    /** The value of VPATH. */
    directories: string,
  ) {
    this.directories = words(directories.replaceAll(":", " "));
  }

  private readonly directories: string[];

  /** Where a file is, here or on the search paths, whose spelling is kept. */
  locate(name: string): string | undefined {
    const { ctx, searchPaths, targets } = this.make;
    if (ctx.fs.existsSync(name)) return name;
    if (name[0] === "/") return undefined;
    const selected = searchPaths.flatMap(({ pattern, directories }) =>
      pattern.stem(name) === undefined ? [] : directories,
    );
    return [...selected, ...this.directories]
      .map((directory) => `${directory.replace(/\/$/, "")}/${name}`)
      .find(
        (path) =>
          plainName(path) !== name &&
          (ctx.fs.existsSync(path) || (targets.get(plainName(path))?.colons && !targets.get(name)?.colons)),
      );
  }

  /** Gives a rule without a recipe that of a pattern rule, if one applies. */
  async complete(target: Target, rule: Rule, scope: Scope): Promise<void> {
    const match = await this.search(target.name, scope, rule.prerequisites);
    if (match !== undefined) this.adopt(target, rule, match);
  }

  private adopt(target: Target, rule: Rule, match: Match): void {
    const { make } = this;
    make.ctx.hold(match.rule.prerequisites.length * ITEM_BYTES);
    Object.assign(rule, match.rule, { prerequisites: match.rule.prerequisites.concat(rule.prerequisites) });
    target.pattern = match.pattern;
    for (const { name } of match.rule.prerequisites) {
      const prerequisite = make.target(name);
      const link = match.chain.get(name);
      if (link !== undefined && !prerequisite.isSearched) {
        prerequisite.isIntermediate = true;
        this.adopt(prerequisite, prerequisite.rules[0], link);
      }
      prerequisite.isSearched ||= link !== undefined || match.isTerminal === true;
    }
  }

  /** The rules whose targets match, those with the shortest stem first. */
  private candidates(name: string): { rule: PatternRule; pattern: Pattern; stem: string; directory: string }[] {
    const [folder, file] = splitDirectory(name);
    const found = [];
    for (const rule of this.make.patternRules.values()) {
      if (this.inUse.has(rule) || (rule.recipe === undefined && rule.prerequisites.length > 0)) continue;
      for (const pattern of rule.targets) {
        const directory = pattern.text.includes("/") ? "" : folder;
        const stem = pattern.stem(directory ? file : name);
        if (stem !== undefined && directory + stem !== "") found.push({ rule, pattern, stem, directory });
      }
    }
    const isSpecific = this.inUse.size > 0 || found.some(({ pattern }) => pattern.text !== "%");
    return found
      .filter(({ rule, pattern }) => rule.recipe && (rule.isTerminal || !isSpecific || pattern.text !== "%"))
      .sort((left, right) => left.directory.length + left.stem.length - right.directory.length - right.stem.length);
  }

  private async search(name: string, scope: Scope, known: Prerequisite[]): Promise<Match | undefined> {
    const { make } = this;
    await make.ctx.tick(1 + costOfHandling(make.patternRules.size));
    const candidates = this.candidates(name);
    for (const mayChain of [false, true]) {
      for (const { rule, pattern, stem, directory } of candidates) {
        if (mayChain && rule.isTerminal) continue;
        const written = {
          stem: directory + stem,
          prerequisites: rule.prerequisites.map((each) => withStem(each, stem, directory)),
        };
        const prerequisites = await expandDeferred(make, name, written, scope, known);
        const chain = new Map<string, Match>();
        let isPossible = true;
        this.inUse.add(rule);
        for (const { name: needed } of prerequisites) {
          await make.ctx.tick();
          if (make.targets.has(needed) || this.locate(needed) !== undefined) continue;
          const link = mayChain && !this.impossible.has(needed) ? await this.search(needed, scope, []) : undefined;
          if (link !== undefined) chain.set(needed, link);
          else {
            if (mayChain) {
              make.ctx.hold(ITEM_BYTES + needed.length);
              this.impossible.add(needed);
            }
            isPossible = false;
            break;
          }
        }
        this.inUse.delete(rule);
        if (!isPossible) continue;
        const group = rule.targets.map((each) => directory + each.fill(stem));
        return {
          rule: { ...written, prerequisites, recipe: rule.recipe, group },
          pattern: pattern.text,
          isTerminal: rule.isTerminal,
          chain,
        };
      }
    }
    return undefined;
  }
}
