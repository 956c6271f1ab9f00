import { type CommandSpec, longNames } from "../system/index.js";
import { backslashQuote, compareText } from "../text/index.js";
import { candidates } from "./builtins/completion.js";
import { expandTilde } from "./expand/tilde.js";
import type { State } from "./state/state.js";

export interface Completion {
  /** The text before the word that is being completed. */
  readonly prefix: string;
  /** The word at the cursor, as far as the cursor. */
  readonly token: string;
  /** Whole words to put in its place, sorted and quoted. A directory ends in a slash. */
  readonly completions: string[];
}

/** Words, which may have an open quote at the end, and the operators after which a command starts. */
const TOKENS = /(?:\\.?|'[^']*'?|"(?:\\.?|[^"\\])*"?|\$(?!\()|[^\s;&|()<>`$\\'"])+|\$\(|[<>]+|[;&|()`\n]/gs;
const OPERATOR = /^(\$\(|[;&|()`\n])$/;
const BEFORE_COMMAND = /^(\w+=.*|if|then|else|elif|while|until|do|time|[{!]|command|builtin|exec)$/s;
const TAKES_COMMAND = ["type", "help"];
const TAKES_DIRECTORY = ["cd", "pushd", "rmdir"];

function unquote(token: string): string {
  return token.replace(/\\(.?)|'([^']*)'?|"([^"]*)"?/gs, (_, escaped, single, double) => escaped ?? single ?? double);
}

function paths(shell: State, token: string, kind: "file" | "directory"): string[] {
  const home = token.startsWith("~/") ? expandTilde(shell, "") : "";
  const typed = home + unquote(token.slice(home ? 1 : 0));
  const showsHidden = /(^|\/)\.[^/]*$/.test(typed);
  return candidates(shell, kind, typed)
    .filter((path) => showsHidden || !/(^|\/)\.[^/]*$/.test(path))
    .map(
      (path) =>
        (home && "~") +
        backslashQuote(path.slice(home.length)) +
        (shell.process.fs.tryStat(path)?.isDirectory() ? "/" : ""),
    );
}

function fromTable(spec: CommandSpec, token: string, previous: string): readonly string[] | undefined {
  const options = Object.entries(spec.options ?? {}).map(([key, option]) => ({
    option,
    names: [
      ...[...(option.short ?? "")].map((letter) => `-${letter}`),
      ...longNames(key, option).map((name) => `${spec.singleDash && !token.startsWith("--") ? "-" : "--"}${name}`),
    ],
  }));
  const attached = /^--[^=]+=/.exec(token)?.[0] ?? "";
  const awaiting = options.find(
    ({ names, option }) => option.value && names.includes(attached.slice(0, -1) || previous),
  );
  const words = awaiting?.option.value?.complete;
  if (typeof words === "object") return words.map((word) => attached + word);
  if (awaiting) return undefined;
  if (!token.startsWith("-")) return spec.subcommands?.names;
  return ["--help", ...(spec.rawOptions ?? []), ...options.flatMap(({ names }) => names)];
}

async function findSpec(shell: State, command: string, words: readonly string[]): Promise<CommandSpec | undefined> {
  const spec = (await shell.process.machine.commands.load(command))?.spec;
  const subcommand = words.find((word) => spec?.subcommands?.names.includes(word));
  return subcommand === undefined ? spec : spec?.subcommands?.load(subcommand);
}

async function suggest(shell: State, words: readonly string[], token: string): Promise<string[]> {
  const variable = /^(.*\$\{?)(\w*)$/s.exec(token);
  if (variable !== null)
    return candidates(shell, "variable", variable[2]).map(
      (name) => variable[1] + name + (variable[1].endsWith("{") ? "}" : ""),
    );
  const command = words.find((word) => !BEFORE_COMMAND.test(word));
  const previous = words.at(-1) ?? "";
  if (/^[<>]/.test(previous) || token.includes("/"))
    return paths(shell, token, TAKES_DIRECTORY.includes(command ?? "") ? "directory" : "file");
  const spec = command === undefined ? undefined : await findSpec(shell, command, words);
  const wordList = shell.tables.completions.get(command ?? "")?.values.get("W");
  const listed = wordList !== undefined ? wordList.split(/\s+/) : spec && fromTable(spec, token, previous);
  if (listed !== undefined) return listed.filter((word) => word.startsWith(token));
  if (command === undefined || TAKES_COMMAND.includes(command) || spec?.operands?.complete === "command")
    return candidates(shell, "command", token);
  return paths(shell, token, TAKES_DIRECTORY.includes(command) ? "directory" : "file");
}

/** Completes the last word of `text`. It runs nothing. */
export async function complete(shell: State, text: string): Promise<Completion> {
  const tokens = [...text.matchAll(TOKENS)];
  const last = tokens.at(-1);
  const isInWord =
    last !== undefined &&
    last.index + last[0].length === text.length &&
    !OPERATOR.test(last[0]) &&
    !/^[<>]/.test(last[0]);
  const token = isInWord ? last[0] : "";
  const earlier = tokens.slice(0, isInWord ? -1 : undefined).map(([word]) => word);
  const words = earlier.slice(earlier.findLastIndex((word) => OPERATOR.test(word)) + 1);
  const completions = [...new Set(await suggest(shell, words, token))].sort(compareText);
  return { prefix: text.slice(0, text.length - token.length), token, completions };
}
