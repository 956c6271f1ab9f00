import { COMPILER } from "./execute/compile.js";
import { findBuiltin, locateProgram } from "./execute/dispatch.js";
import type { State } from "./state/state.js";
import { findNode, needsMoreInput, parseScript } from "./syntax/script.js";
import { Source } from "./syntax/source.js";

export interface OutlinedCommand {
  /** The name and arguments, without their quotes and not expanded. */
  readonly words: readonly string[];
  /** Whether the name is an alias, a function, a builtin or a program. */
  readonly isKnown: boolean;
}

/** What can be told of a text without running it. */
export interface Outline {
  /** False if a prompt should ask for another line. */
  readonly isComplete: boolean;
  readonly syntaxError: string | undefined;
  /** The simple commands, at any depth, in the order in which they are written. */
  readonly commands: readonly OutlinedCommand[];
}

function isKnown(shell: State, name: string): boolean {
  const { aliases, functions } = shell.tables;
  return aliases.has(name) || functions.has(name) || Boolean(findBuiltin(shell, name) ?? locateProgram(shell, name, 0));
}

export function outline(shell: State, text: string): Outline {
  const { sourceBytes } = shell.process.budget.limits;
  if (text.length > sourceBytes) return { isComplete: true, syntaxError: "the text is too long", commands: [] };
  const script = parseScript(new Source(`${text}\n`, COMPILER));
  const commands: OutlinedCommand[] = [];
  const statements = script.lines.flatMap((line) => line.statements);
  findNode(statements, (node) => {
    if (node.type !== "Command" || node.name === undefined) return false;
    const args = node.args.map((arg) => (arg.type === "Word" ? arg.value : text.slice(arg.pos, arg.end)));
    commands.push({ words: [node.name.value, ...args], isKnown: isKnown(shell, node.name.value) });
    return false;
  });
  return { isComplete: !needsMoreInput(script), syntaxError: script.lines.at(-1)?.error?.message, commands };
}
