import { type Context, defineCommand, failureOf } from "../../../kit/index.js";
import { OptionParser } from "../../../kit/low-level.js";
import { Database, type Origin, Stop } from "./database.js";
import { AUTOMATIC_PARTS, BUILT_IN_RULES, BUILT_IN_VARIABLES, ESSENTIAL_VARIABLES } from "./defaults.js";
import { assign, expand } from "./expand.js";
import {
  attachNumbers,
  decodeFlags,
  encodeFlags,
  type MakeArguments,
  type MakeFlags,
  quoteFlag,
  SYNTAX,
} from "./options.js";
import { Reader, readMakefile } from "./reader.js";
import { levelOf } from "./recipe.js";
import { convertSuffixRules } from "./rules.js";
import { parseAssignment, plainName, quotedWords, words } from "./syntax.js";
import { Updater } from "./update.js";

const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];

function printsDirectory({ env }: Context, flags: MakeFlags): boolean {
  const isElsewhere = flags.directory.length > 0 || levelOf(env) > 0;
  return !flags.noPrintDirectory && (flags.printDirectory || (isElsewhere && !flags.silent));
}

function defineAll(make: Database, entries: (string | undefined)[][], origin: Origin, isExported?: boolean): void {
  for (const [name = "", value = ""] of entries) make.define(name, { value, origin, isRecursive: true, isExported });
}

function defineFlags(make: Database, withOverrides: boolean): void {
  const text = encodeFlags(make.flags, printsDirectory(make.ctx, make.flags));
  const overrides = withOverrides && make.globals.find("MAKEOVERRIDES")?.value ? " -- $(MAKEOVERRIDES)" : "";
  const { variables } = make.globals;
  const isExported = variables.get("MAKEFLAGS")?.isExported ?? true;
  variables.set("MAKEFLAGS", {
    value: text.replaceAll("$", "$$$$") + overrides,
    origin: "file",
    isRecursive: true,
    isExported,
  });
  variables.set("MFLAGS", { value: text.replace(/^\w/, "-$&").trim(), origin: "environment", isExported });
}

/** Makes the assignments among the operands. Gives the others, which are goals. */
async function takeOperands(make: Database, operands: readonly string[]): Promise<string[]> {
  const goals: string[] = [];
  for (const operand of operands) {
    const assignment = parseAssignment(operand);
    if (assignment === undefined) goals.push(plainName(operand));
    else await assign(make, assignment, "command line", make.globals);
  }
  const overrides = [...make.globals.variables]
    .filter(([, { origin }]) => origin === "command line")
    .map(([name, { value, isRecursive }]) => quoteFlag(`${name}${isRecursive ? "" : ":"}=${value}`));
  if (overrides.length > 0) make.define("MAKEOVERRIDES", { value: overrides.reverse().join(" "), origin: "default" });
  return goals;
}

/** Reads the makefiles. Gives the goals of the command line. */
async function load(make: Database, { operands }: MakeArguments, restarts: number): Promise<string[]> {
  const { ctx, flags, globals } = make;
  const { SHELL: _, ...inherited } = ctx.env;
  defineAll(make, AUTOMATIC_PARTS, "automatic");
  defineAll(
    make,
    Object.entries({ ...ESSENTIAL_VARIABLES, ...(!flags.noBuiltinVariables && BUILT_IN_VARIABLES) }),
    "default",
  );
  defineAll(make, Object.entries(inherited), "environment", true);
  // Its flags pass on in MAKEFLAGS.
  if (inherited.GNUMAKEFLAGS !== undefined) defineAll(make, [["GNUMAKEFLAGS", ""]], "environment", true);
  defineAll(
    make,
    [["MAKELEVEL", String(levelOf(ctx.env))], ...(restarts > 0 ? [["MAKE_RESTARTS", String(restarts)]] : [])],
    "environment",
  );
  make.define("CURDIR", { value: ctx.cwd, origin: "file" });
  make.define(".DEFAULT_GOAL", { value: "", origin: "file" });
  globals.variables.delete("MAKEFILE_LIST");
  const goals = await takeOperands(make, operands);
  if (goals.length > 0) make.define("MAKECMDGOALS", { value: goals.join(" "), origin: "default" });
  defineFlags(make, false);
  if (!flags.noBuiltinRules && !flags.noBuiltinVariables) await make.evaluate(BUILT_IN_RULES, globals);
  for (const text of flags.eval) await make.evaluate(text, globals);
  for (const name of words(globals.find("MAKEFILES")?.value ?? "")) await readMakefile(make, name, true);
  // The makefiles of MAKEFILES never give the default goal.
  if (globals.find("MAKEFILES")) make.define(".DEFAULT_GOAL", { value: "", origin: "file" });
  const files = flags.file.length > 0 ? flags.file : MAKEFILES.filter((name) => ctx.fs.existsSync(name)).slice(0, 1);
  for (const name of files) await readMakefile(make, plainName(name));

  // A makefile may have added to MAKEFLAGS or GNUMAKEFLAGS.
  const texts = [globals.find("GNUMAKEFLAGS") ? "$(GNUMAKEFLAGS)" : "", "$(MAKEFLAGS)"];
  const args: string[] = [];
  for (const text of texts) args.push(...decodeFlags(await expand(make, text, globals)));
  const added = new OptionParser(SYNTAX).parse(attachNumbers(args));
  const switches = added.given
    .filter(({ key }) => !Array.isArray(added.flags[key]) && !(key === "jobs" && flags.jobs !== undefined))
    .map(({ key }) => [key, added.flags[key]]);
  make.flags = Object.assign(Object.create(flags), Object.fromEntries(switches));
  await takeOperands(make, added.operands);
  if (make.flags.noBuiltinVariables)
    for (const name of Object.keys(BUILT_IN_VARIABLES))
      if (globals.find(name)?.origin === "default") globals.variables.delete(name);
  if (make.declares(".POSIX")) make.define(".SHELLFLAGS", { value: "-ec", origin: "default" });
  await convertSuffixRules(make);
  for (const goal of goals) make.target(goal);
  make.isComplete = true;
  return goals;
}

/** Makefiles are targets too, and are really remade even under -n. Gives a status if make must end. */
async function remakeMakefiles(
  make: Database,
  goals: readonly string[],
  restarts: number,
): Promise<number | "changed" | undefined> {
  const { ctx, flags } = make;
  const isPretending = flags.dryRun || flags.question || flags.touch;
  const makefiles = make.makefiles.filter(({ name }) => {
    const target = make.targets.get(name);
    const isEndless =
      target?.colons === 2 && target.rules.some((rule) => rule.recipe && rule.prerequisites.length === 0);
    return !isEndless && !(isPretending && goals.includes(name));
  });
  const times = (): string => makefiles.map(({ name }) => ctx.fs.tryStat(name)?.mtimeMs).join();
  const before = times();
  const once = restarts > 0 && { alwaysMake: false, whatIf: [] };
  make.flags = Object.assign(Object.create(flags), { dryRun: false, question: false, touch: false }, once);
  defineFlags(make, true);
  let updater = await Updater.of(make);
  for (const { name, isOptional, failure = "" } of makefiles.toReversed()) {
    Object.assign(updater, { isOptional, preface: failure });
    if ((await updater.makeGoals([name], false)) === 0) continue;
    if (!isOptional) return 2;
    // What failed in silence must fail aloud if another makefile needs it.
    updater = await Updater.of(make);
  }
  await updater.removeIntermediates([]);
  make.flags = flags;
  defineFlags(make, true);
  return times() === before ? undefined : "changed";
}

function* describe({ globals, patternRules, targets }: Database): Generator<string> {
  const recipeText = (lines: readonly string[] = []): string => lines.map((line) => `\t${line}\n`).join("");
  yield "# Make data base\n\n# Variables\n\n";
  for (const [name, { origin, isRecursive, value }] of globals.variables)
    yield `# ${origin === "file" ? "makefile" : origin}\n${name} ${isRecursive ? "=" : ":="} ${value}\n`;
  yield "\n# Implicit Rules\n\n";
  for (const [line, { recipe }] of patternRules) yield `${line.trimEnd()}\n${recipeText(recipe?.lines)}\n`;
  yield "# Files\n\n";
  for (const { name, colons, rules } of targets.values()) {
    for (const { prerequisites, recipe } of rules) {
      const list = (ordering: boolean): string =>
        prerequisites.map((each) => (!each.isOrderOnly === ordering ? "" : ` ${each.name}`)).join("");
      const note = colons === 0 || recipe?.place.line === 0 ? "# Not a target:\n" : "";
      yield `${note}${name}${":".repeat(colons || 1)}${list(false)}${list(true) && ` |${list(true)}`}\n${recipeText(recipe?.lines)}\n`;
    }
  }
  yield "# Finished Make data base\n";
}

async function build(ctx: Context, parsed: MakeArguments, title: string): Promise<number> {
  for (let restarts = 0; ; restarts++) {
    const make: Database = new Database(ctx, parsed.flags, title, (text, scope) =>
      new Reader(make, text, scope).read(),
    );
    const goals = await load(make, parsed, restarts);
    const outcome = await remakeMakefiles(make, goals, restarts);
    if (outcome === "changed") continue;
    if (outcome !== undefined) return outcome;
    if (make.flags.printDataBase) await ctx.stdout.writeAll(describe(make));
    const wanted = goals.length > 0 ? goals : quotedWords(await expand(make, "$(.DEFAULT_GOAL)", make.globals));
    if (wanted.length === 0)
      throw make.stop(make.globals.find("MAKEFILE_LIST") ? "No targets" : "No targets specified and no makefile found");
    if (goals.length === 0 && wanted.length > 1) throw make.stop(".DEFAULT_GOAL contains more than one target");
    const updater = await Updater.of(make);
    const status = await updater.makeGoals(wanted.map(plainName), true);
    await updater.removeIntermediates(goals);
    return status;
  }
}

export const make = defineCommand({
  name: "make",
  summary: "Bring targets up to date by the rules of a makefile",
  ...SYNTAX,
  errorStatus: 2,
  rewrite: (args, { env }) =>
    attachNumbers([
      ...[env.GNUMAKEFLAGS, env.MAKEFLAGS]
        .flatMap((text) => decodeFlags(text ?? ""))
        .map((arg) => arg.replaceAll("$$", "$")),
      ...args,
    ]),
  async run(ctx, parsed) {
    const level = levelOf(ctx.env);
    const title = level > 0 ? `make[${level}]` : "make";
    for (const directory of parsed.flags.directory) {
      const error = failureOf(() => ctx.fs.chdir(directory));
      if (error === undefined) continue;
      await ctx.stderr.write(`${title}: *** ${directory}: ${error.reason}.  Stop.\n`);
      return 2;
    }
    const announces = printsDirectory(ctx, parsed.flags) && !parsed.flags.question;
    if (announces) await ctx.stdout.write(`${title}: Entering directory '${ctx.cwd}'\n`);
    try {
      ctx.status = await build(ctx, parsed, title);
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
      ctx.status = 2;
      await ctx.stderr.write(error.message);
    }
    if (announces) await ctx.stdout.write(`${title}: Leaving directory '${ctx.cwd}'\n`);
    return ctx.status;
  },
});
