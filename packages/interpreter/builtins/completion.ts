import {
  type Awaitable,
  CommandError,
  joinPath,
  SIGNAL_NAMES,
  SystemError,
  USER,
  UsageError,
} from "../../system/index.js";
import { compareText, compileGlob, escapeGlob, quoteIfNeeded, singleQuote } from "../../text/index.js";
import { findBuiltin, searchPathOf } from "../execute/dispatch.js";
import { callFunction } from "../execute/functions.js";
import type { Job } from "../execute/jobs.js";
import { runSource } from "../execute/script.js";
import { matchPaths } from "../expand/pathname.js";
import { compileEmit } from "../expand/segments.js";
import { FieldSink } from "../expand/sinks.js";
import { captureOutput } from "../expand/substitution.js";
import { compileSegments } from "../expand/word.js";
import { currentValue, getAll, isName, setScalar, unsetVariable } from "../state/access.js";
import { ENTRY_BYTES } from "../state/arrays.js";
import { SET_OPTIONS, SHOPT_OPTIONS } from "../state/options.js";
import type { State } from "../state/state.js";
import { EXPORTED, INDEXED } from "../state/variables.js";
import { braceWords, parseBraces } from "../syntax/braces.js";
import { textPieces } from "../syntax/pieces.js";
import { wholeCommandText } from "../syntax/print.js";
import { Source } from "../syntax/source.js";
import { BAD_USAGE, type Builtin, type Invocation } from "./builtin.js";
import { KEYWORDS } from "./lookup.js";

function namesIn(shell: State, directory: string): string[] {
  try {
    return shell.process.fs.readdirSync(directory || ".");
  } catch (error) {
    if (error instanceof SystemError) return [];
    throw error;
  }
}

function paths(shell: State, word: string): string[] {
  const directory = word.slice(0, word.lastIndexOf("/") + 1);
  return namesIn(shell, directory).map((name) => joinPath(directory, name));
}

function variables(shell: State, flags: number): string[] {
  const set = [...shell.variables.entries()].filter(
    ([name, variable]) =>
      isName(name) && (variable.flags & flags) === flags && currentValue(shell, variable) !== undefined,
  );
  return set.map(([name]) => name).sort(compareText);
}

type Action = (shell: State, word: string) => readonly string[];

/** There are no key bindings, known hosts or network services. */
const none: Action = () => [];

function jobNames(isWanted: (job: Job) => boolean): Action {
  return ({ jobs }) =>
    (jobs?.listed ?? [])
      .filter(isWanted)
      .flatMap(({ command }) => (command ? wholeCommandText(command).split(" ", 1) : []));
}

const ACTIONS: ReadonlyMap<string, Action> = new Map<string, Action>([
  ["alias", (shell) => [...shell.tables.aliases.keys()].sort(compareText)],
  ["arrayvar", (shell) => variables(shell, INDEXED)],
  ["binding", none],
  ["builtin", (shell) => [...shell.language.builtins.keys()].filter((name) => findBuiltin(shell, name))],
  [
    "command",
    (shell) => [
      ...["alias", "keyword", "function", "builtin"].flatMap((name) => candidates(shell, name, "")),
      ...searchPathOf(shell)
        .split(":")
        .flatMap((directory) => namesIn(shell, directory)),
    ],
  ],
  ["directory", (shell, word) => paths(shell, word).filter((path) => shell.process.fs.tryStat(path)?.isDirectory())],
  ["disabled", (shell) => [...shell.tables.disabledBuiltins]],
  ["enabled", (shell) => candidates(shell, "builtin", "")],
  ["export", (shell) => variables(shell, EXPORTED)],
  ["file", paths],
  ["function", (shell) => [...shell.tables.functions.keys()].sort(compareText)],
  ["group", () => [USER.name, "root"]],
  ["helptopic", (shell) => candidates(shell, "builtin", "")],
  ["hostname", none],
  ["job", jobNames(() => true)],
  ["keyword", () => KEYWORDS],
  ["running", jobNames((job) => job.process?.stopped === false)],
  ["service", none],
  ["setopt", () => SET_OPTIONS],
  ["shopt", () => SHOPT_OPTIONS],
  ["signal", () => [...SIGNAL_NAMES.values()].map((name) => `SIG${name}`)],
  ["stopped", jobNames((job) => job.process?.stopped === true)],
  ["user", () => [USER.name, "root"]],
  ["variable", (shell) => variables(shell, 0)],
]);

const LETTERS: Readonly<Record<string, string>> = {
  a: "alias",
  b: "builtin",
  c: "command",
  d: "directory",
  e: "export",
  f: "file",
  g: "group",
  j: "job",
  k: "keyword",
  s: "service",
  u: "user",
  v: "variable",
};
const VALUE_LETTERS = "GWPSXCF";
const SETTINGS = ["bashdefault", "default", "dirnames", "filenames", "noquote", "nosort", "nospace", "plusdirs"];
/** The specifications for any command, an empty line and a first word go by their options. */
const SPECIAL_NAMES = ["-D", "-E", "-I"];
const OPTIONS = `${Object.keys(LETTERS).join("")}o:A:${VALUE_LETTERS.replace(/./g, "$&:")}`;
const USAGE =
  "[-abcdefgjksuv] [-o option] [-A action] [-G globpat] [-W wordlist] [-F function] [-C command] [-X filterpat] [-P prefix] [-S suffix]";

export interface CompletionSpec {
  readonly actions: readonly string[];
  /** Those of `-o`. */
  readonly settings: readonly string[];
  /** By option letter. */
  readonly values: ReadonlyMap<string, string>;
}

function checked(given: readonly string[], known: readonly string[], kind: string): string[] {
  const unknown = given.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new CommandError(`${unknown}: invalid ${kind} name`, BAD_USAGE);
  return known.filter((name) => given.includes(name));
}

function specOf(invocation: Invocation): CompletionSpec {
  const { flags } = invocation;
  const actions = [...invocation.valuesOf("A"), ...[...flags.keys()].flatMap((letter) => LETTERS[letter] ?? [])];
  return {
    actions: checked(actions, [...ACTIONS.keys()], "action"),
    settings: checked(invocation.valuesOf("o"), SETTINGS, "option"),
    values: new Map([...flags].filter(([letter]) => VALUE_LETTERS.includes(letter))),
  };
}

function specText(name: string, { actions, settings, values }: CompletionSpec): string {
  const lettered = Object.entries(LETTERS).filter(([, action]) => actions.includes(action));
  const quote = (letter: string): string =>
    (letter === "F" ? quoteIfNeeded : singleQuote)(values.get(letter) as string);
  return [
    "complete",
    ...settings.map((setting) => `-o ${setting}`),
    ...lettered.map(([letter]) => `-${letter}`),
    ...actions.filter((action) => !Object.values(LETTERS).includes(action)).map((action) => `-A ${action}`),
    ...[...VALUE_LETTERS].filter((letter) => values.has(letter)).map((letter) => `-${letter} ${quote(letter)}`),
    quoteIfNeeded(name),
  ].join(" ");
}

function namesOf(invocation: Invocation): string[] {
  const special = SPECIAL_NAMES.find((name) => invocation.has(name[1]));
  return special === undefined ? invocation.operands : [special];
}

/** The names of one kind, such as "command" or "file", that start with `word`. */
export function candidates(shell: State, kind: string, word: string): string[] {
  const action = ACTIONS.get(kind) as Action;
  return action(shell, word).filter((name) => name.startsWith(word));
}

/** A word list with the braces of its plain words expanded. */
function withoutBraces(shell: State, list: string): string {
  return list.replace(/'[^']*'|"[^"]*"|\S+/g, (text) => {
    const braces = /['"$`\\]/.test(text) ? undefined : parseBraces({ text, pos: 0, parts: undefined });
    if (braces === undefined) return text;
    const { count, width, at } = braceWords(braces);
    shell.admit(count * (width + ENTRY_BYTES));
    return Array.from({ length: count }, (_, index) => at(index)).join(" ");
  });
}

/** Asks a function for completions, which it leaves in COMPREPLY. */
async function askFunction(shell: State, name: string, word: string): Promise<readonly string[]> {
  const definition = shell.tables.functions.get(name);
  if (definition === undefined) throw new CommandError(`function \`${name}' not found`);
  const context = { COMP_CWORD: "-1", COMP_LINE: "", COMP_POINT: "0" };
  for (const [variable, value] of Object.entries(context)) setScalar(shell, variable, value);
  await callFunction(shell, definition, [name, "compgen", word, ""]);
  const replies = getAll(shell, "COMPREPLY");
  for (const variable of [...Object.keys(context), "COMPREPLY"]) unsetVariable(shell, variable);
  return replies;
}

async function generate(
  shell: State,
  { actions, settings, values: flags }: CompletionSpec,
  word: string,
): Promise<string[]> {
  let found = actions.flatMap((kind) => candidates(shell, kind, word));
  if (flags.has("G")) found = found.concat(await matchPaths(shell, flags.get("G") as string));
  if (flags.has("W")) {
    const sink = new FieldSink(shell);
    const words = new Source(withoutBraces(shell, flags.get("W") as string), shell.language.compiler);
    await compileEmit(compileSegments(textPieces(words.text, words), false, "expanded"))(sink);
    sink.endField();
    found = found.concat(sink.fields.filter((field) => field.startsWith(word)));
  }
  const name = flags.get("F");
  if (name !== undefined) found = found.concat(await askFunction(shell, name, word));
  if (flags.has("C")) {
    const output = await captureOutput(shell, (child) =>
      runSource(child, `${flags.get("C")} compgen ${singleQuote(word)} ''`, child.line),
    );
    found = found.concat(output.split("\n").filter((line) => line !== ""));
  }
  const [, keeps, filter] = /^(!(?!\())?(.*)$/s.exec(flags.get("X") ?? "") as RegExpExecArray;
  const glob = compileGlob(filter.replaceAll("&", escapeGlob(word)), { extglob: shell.options.extglob });
  found = found.filter((text) => filter === "" || glob.test(text) === (keeps !== undefined));
  found = found.map((text) => (flags.get("P") ?? "") + text + (flags.get("S") ?? ""));
  if (settings.includes("plusdirs") || (settings.includes("dirnames") && found.length === 0))
    return found.concat(candidates(shell, "directory", word));
  return settings.includes("default") && found.length === 0 ? candidates(shell, "file", word) : found;
}

const compgen: Builtin = {
  name: "compgen",
  usage: `${USAGE} [word]`,
  summary: "Print the completions of a word",
  options: OPTIONS,
  async run(invocation) {
    const found = await generate(invocation.shell, specOf(invocation), invocation.operands[0] ?? "");
    await invocation.printLines(found);
    return found.length > 0 || invocation.flags.size === 0 ? 0 : 1;
  },
};

const complete: Builtin = {
  name: "complete",
  usage: `[-pr] [-DEI] ${USAGE} [name ...]`,
  summary: "Record, show or remove how a command's arguments are completed",
  options: `prDEI${OPTIONS}`,
  keepsArguments: true,
  run(invocation, shell): Awaitable<void> {
    const { flags } = invocation;
    const operands = namesOf(invocation);
    const spec = specOf(invocation);
    const { completions } = shell.editTables();
    const isQuery = flags.size === 0 ? operands.length === 0 : flags.has("p") || flags.has("r");
    if (!isQuery && operands.length === 0) throw new UsageError("a name is required");
    const lines: string[] = [];
    for (const name of operands.length === 0 ? [...completions.keys()] : operands) {
      const recorded = completions.get(name);
      if (!isQuery) completions.set(name, spec);
      else if (recorded === undefined) invocation.fail(`${name}: no completion specification`);
      else if (flags.has("r")) completions.delete(name);
      else lines.push(specText(name, recorded));
    }
    return invocation.printLines(lines);
  },
};

const compopt: Builtin = {
  name: "compopt",
  usage: "[-o|+o option] [-DEI] [name ...]",
  summary: "Change or show the options of a command's completion",
  options: "o:DEI",
  takesPlus: true,
  run(invocation, shell) {
    const [on, off] = ["o", "+o"].map((key) => checked(invocation.valuesOf(key), SETTINGS, "option"));
    const names = namesOf(invocation);
    if (names.length === 0) throw new CommandError("not currently executing completion function");
    const { completions } = shell.editTables();
    const lines: string[] = [];
    for (const name of names) {
      const spec = completions.get(name);
      const isOn = (setting: string): boolean =>
        !off.includes(setting) && [...on, ...(spec?.settings ?? [])].includes(setting);
      if (spec === undefined) invocation.fail(`${name}: no completion specification`);
      else if (on.length + off.length > 0) completions.set(name, { ...spec, settings: SETTINGS.filter(isOn) });
      else
        lines.push(
          `compopt ${SETTINGS.map((setting) => `${isOn(setting) ? "-" : "+"}o ${setting}`).join(" ")} ${quoteIfNeeded(name)}`,
        );
    }
    return invocation.printLines(lines);
  },
};

export const completionBuiltins: readonly Builtin[] = [compgen, complete, compopt];
