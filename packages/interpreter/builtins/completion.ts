import {
  type Awaitable,
  CommandError,
  joinPath,
  SIGNAL_NAMES,
  SystemError,
  USER,
  UsageError,
} from "../../system/index.js";
import { compareText, compileGlob, escapeGlob, quoteIfNeeded } from "../../text/index.js";
import { findBuiltin, searchPathOf } from "../execute/dispatch.js";
import { callFunction } from "../execute/functions.js";
import { matchPaths } from "../expand/pathname.js";
import { FieldSink } from "../expand/sinks.js";
import { compileEmit, compileSegments } from "../expand/word.js";
import { currentValue, getAll, isName } from "../state/access.js";
import { SET_OPTIONS, SHOPT_OPTIONS } from "../state/options.js";
import type { State } from "../state/state.js";
import { EXPORTED, INDEXED } from "../state/variables.js";
import { textPieces } from "../syntax/pieces.js";
import { BAD_USAGE, type Builtin, type Invocation } from "./builtin.js";
import { builtins } from "./index.js";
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

const ACTIONS: ReadonlyMap<string, Action> = new Map<string, Action>([
  ["alias", (shell) => [...shell.tables.aliases.keys()].sort(compareText)],
  ["arrayvar", (shell) => variables(shell, INDEXED)],
  ["builtin", (shell) => [...builtins().keys()].filter((name) => findBuiltin(shell, name))],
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
  ["export", (shell) => variables(shell, EXPORTED)],
  ["file", paths],
  ["function", (shell) => [...shell.tables.functions.keys()].sort(compareText)],
  ["keyword", () => KEYWORDS],
  ["setopt", () => SET_OPTIONS],
  ["shopt", () => SHOPT_OPTIONS],
  ["signal", () => [...SIGNAL_NAMES.values()].map((name) => `SIG${name}`)],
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
  k: "keyword",
  u: "user",
  v: "variable",
};
const OPTIONS = `${Object.keys(LETTERS).join("")}o:A:G:W:F:X:P:S:`;
const USAGE =
  "[-abcdefkuv] [-o option] [-A action] [-G globpat] [-W wordlist] [-F function] [-X filterpat] [-P prefix] [-S suffix]";

/** The names of one kind, such as "command" or "file", that start with `word`. */
export function candidates(shell: State, kind: string, word: string): string[] {
  const action = ACTIONS.get(kind);
  if (action === undefined) throw new CommandError(`${kind}: invalid action name`, BAD_USAGE);
  return action(shell, word).filter((name) => name.startsWith(word));
}

async function generate({ shell, flags, operands: [word = ""] }: Invocation): Promise<string[]> {
  const kinds = [...flags].flatMap(([letter, value]) => (letter === "A" ? value : (LETTERS[letter] ?? [])));
  let found = kinds.flatMap((kind) => candidates(shell, kind, word));
  if (flags.has("G")) found = found.concat(await matchPaths(shell, flags.get("G") as string));
  if (flags.has("W")) {
    const sink = new FieldSink(shell);
    await compileEmit(compileSegments(textPieces(flags.get("W") as string), false, "expanded"))(sink);
    sink.endField();
    found = found.concat(sink.fields.filter((field) => field.startsWith(word)));
  }
  const name = flags.get("F");
  if (name !== undefined) {
    const definition = shell.tables.functions.get(name);
    if (definition === undefined) throw new CommandError(`function \`${name}' not found`);
    await callFunction(shell, definition, [name, "compgen", word, ""]);
    found = found.concat(getAll(shell, "COMPREPLY"));
  }
  const [, keeps, filter] = /^(!(?!\())?(.*)$/s.exec(flags.get("X") ?? "") as RegExpExecArray;
  const glob = compileGlob(filter.replaceAll("&", escapeGlob(word)), { extglob: shell.options.extglob });
  found = found.filter((text) => filter === "" || glob.test(text) === (keeps !== undefined));
  found = found.map((text) => (flags.get("P") ?? "") + text + (flags.get("S") ?? ""));
  const fallback = flags.get("o");
  if (fallback === "plusdirs" || (fallback === "dirnames" && found.length === 0))
    return found.concat(candidates(shell, "directory", word));
  return fallback === "default" && found.length === 0 ? candidates(shell, "file", word) : found;
}

const compgen: Builtin = {
  name: "compgen",
  usage: `${USAGE} [word]`,
  summary: "Print the completions of a word",
  options: OPTIONS,
  async run(invocation) {
    const found = await generate(invocation);
    await invocation.printLines(found);
    return found.length > 0 || invocation.flags.size === 0 ? 0 : 1;
  },
};

const complete: Builtin = {
  name: "complete",
  usage: `[-pr] ${USAGE} [name ...]`,
  summary: "Record, show or remove how a command's arguments are completed",
  options: `pr${OPTIONS}`,
  run(invocation, shell): Awaitable<void> {
    const { operands, flags, call } = invocation;
    const { completions } = shell.editTables();
    const isQuery = flags.size === 0 ? operands.length === 0 : flags.has("p") || flags.has("r");
    if (!isQuery && operands.length === 0) throw new UsageError("a name is required");
    const lines: string[] = [];
    for (const name of operands.length === 0 ? [...completions.keys()] : operands) {
      const recorded = completions.get(name);
      if (!isQuery) completions.set(name, call.argv.slice(1, invocation.start));
      else if (recorded === undefined) invocation.fail(`${name}: no completion specification`);
      else if (flags.has("r")) completions.delete(name);
      else lines.push(["complete", ...recorded, name].map(quoteIfNeeded).join(" "));
    }
    return invocation.printLines(lines);
  },
};

export const completionBuiltins = (): Builtin[] => [compgen, complete];
