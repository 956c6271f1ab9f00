// Enters rules in the database.
import { type Database, ITEM_BYTES, type Place, type Prerequisite, type Recipe } from "./database.js";
import { fileNames } from "./files.js";
import { findSyntax, Pattern, plainName, words } from "./syntax.js";

/** A rule as it was written, with its first line expanded. */
export interface WrittenRule {
  readonly targets: string[];
  readonly colons: number;
  readonly isGrouped: boolean;
  /** What follows the colons. */
  readonly rest: string;
  readonly place: Place | undefined;
  recipe?: Recipe;
}

export async function parsePrerequisites({ ctx }: Database, text: string): Promise<Prerequisite[]> {
  const bar = findSyntax(text, "|");
  const normal = await fileNames(ctx, bar < 0 ? text : text.slice(0, bar));
  const ordering = bar < 0 ? [] : await fileNames(ctx, text.slice(bar + 1));
  return [...normal.map((name) => ({ name })), ...ordering.map((name) => ({ name, isOrderOnly: true }))];
}

/** Puts a stem in place of each `%`. `directory` is what a pattern without a slash left out of the target's name. */
export function withStem(prerequisite: Prerequisite, stem: string, directory = ""): Prerequisite {
  const { name, isDeferred } = prerequisite;
  if (isDeferred) {
    const parts: string[] = [];
    for (let from = 0; from < name.length; ) {
      const blank = findSyntax(name, " \t|", from);
      const part = name.slice(from, blank < 0 ? undefined : Math.max(blank, from + 1));
      const filled = part.replace(/\S+/g, (word) => word.replace("%", () => (directory ? "$(*F)" : "$*")));
      parts.push(directory && filled !== part ? `$(addprefix $(*D)/,${filled})` : filled);
      from += part.length;
    }
    return { ...prerequisite, name: parts.join("") };
  }
  const pattern = new Pattern(name);
  return {
    ...prerequisite,
    name: pattern.suffix === undefined ? pattern.prefix : plainName(directory + pattern.fill(stem)),
  };
}

function patternKey(targets: readonly string[], prerequisites: readonly Prerequisite[]): string {
  return `${targets.join(" ")}: ${prerequisites.map(({ name }) => name).join(" ")}`;
}

function staticPattern(make: Database, text: string, place: Place | undefined): Pattern {
  const [first, second] = words(text);
  if (first === undefined) throw make.stop("missing target pattern", place);
  if (second !== undefined) throw make.stop("multiple target patterns", place);
  const pattern = new Pattern(plainName(first));
  if (pattern.suffix === undefined) throw make.stop("target pattern contains no '%'", place);
  return pattern;
}

export async function addRule(make: Database, written: WrittenRule): Promise<void> {
  const { colons, rest, recipe, place } = written;
  if (make.isComplete) throw make.stop("prerequisites cannot be defined in recipes", place);
  const colon = findSyntax(rest, ":");
  const pattern = colon < 0 ? undefined : staticPattern(make, rest.slice(0, colon), place);
  const list = rest.slice(colon + 1);
  // Wildcards in a pattern rule, too, must wait for the stem.
  const isDeferred = list.includes("$")
    ? make.declares(".SECONDEXPANSION")
    : written.targets[0].includes("%") && /[*?[]/.test(list);
  const prerequisites = isDeferred ? [{ name: list, isDeferred }] : await parsePrerequisites(make, list);
  const bytes = (prerequisites.length + 1) * ITEM_BYTES + list.length;
  const targets = written.targets.map((name) => new Pattern(name));
  if (targets[0].suffix !== undefined) {
    if (pattern !== undefined) throw make.stop("mixed implicit and static pattern rules", place);
    if (targets.some(({ suffix }) => suffix === undefined)) throw make.stop("mixed implicit and normal rules", place);
    const key = patternKey(written.targets, prerequisites);
    make.ctx.hold(bytes);
    make.patternRules.delete(key);
    make.patternRules.set(key, { targets, prerequisites, recipe, isTerminal: colons === 2 });
    return;
  }
  if (written.isGrouped && recipe === undefined) throw make.stop("grouped targets must provide a recipe", place);
  for (const { prefix, suffix, text } of targets) {
    const name = suffix === undefined ? prefix : text;
    const target = make.target(name);
    make.ctx.hold(bytes);
    await make.ctx.tick(1 + prerequisites.length);
    if (target.colons !== 0 && target.colons !== colons)
      throw make.stop(`target file '${name}' has both : and :: entries`, place);
    if (target.colons === 2) target.rules.push({ prerequisites: [] });
    target.colons = colons;
    const rule = target.rules[target.rules.length - 1];
    let own = prerequisites;
    if (pattern !== undefined) {
      const stem = pattern.stem(name);
      if (stem === undefined) await make.warn(`target '${name}' doesn't match the target pattern`, place);
      own = stem === undefined ? [] : prerequisites.map((prerequisite) => withStem(prerequisite, stem));
      rule.stem = stem;
    }
    if (recipe !== undefined && rule.recipe?.place.line && rule.recipe !== recipe) {
      await make.warn(`warning: overriding recipe for target '${name}'`, recipe.place);
      await make.warn(`warning: ignoring old recipe for target '${name}'`, rule.recipe.place);
    }
    if (name === ".SUFFIXES" && own.length === 0) rule.prerequisites = [];
    // Those of the rule with the recipe come first, so that `$<` is among them.
    if (recipe !== undefined) rule.prerequisites = own.concat(rule.prerequisites);
    else for (const prerequisite of own) rule.prerequisites.push(prerequisite);
    rule.recipe = recipe ?? rule.recipe;
    if (written.isGrouped) rule.group = written.targets;
    if (!isDeferred) for (const prerequisite of own) make.target(prerequisite.name);
  }
}

/** Turns each old-fashioned rule, such as `.c.o:`, into a pattern rule. */
export async function convertSuffixRules(make: Database): Promise<void> {
  const suffixes = make.prerequisitesOf(".SUFFIXES");
  const add = (target: string, prerequisites: Prerequisite[], recipe?: Recipe): void => {
    const key = patternKey([target], prerequisites);
    if (!make.patternRules.has(key))
      make.patternRules.set(key, { targets: [new Pattern(target)], prerequisites, recipe });
  };
  for (const from of suffixes) {
    // This keeps rules for any name, such as `%: %.c`, away from files of a known kind.
    add(`%${from}`, []);
    for (const to of ["", ...suffixes]) {
      const recipe = make.targets.get(from + to)?.rules[0].recipe;
      if (recipe !== undefined && (recipe.place.line > 0 || !make.flags.noBuiltinRules))
        add(`%${to}`, [{ name: `%${from}` }], recipe);
    }
    await make.ctx.tick(suffixes.length);
  }
}
