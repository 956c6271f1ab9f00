// Words whose text is known only as the script runs.
import { parse } from "unbash";
import { detach } from "../../system/index.js";
import { limitSyntax, memoize } from "../../text/index.js";
import { plainInteger } from "../arithmetic/numbers.js";
import { ShellError } from "../errors.js";
import { compilePieces, type FieldSource } from "../expand/fields.js";
import type { Text } from "../expand/segments.js";
import { compileSubscript, type Subscript } from "../expand/subscript.js";
import { isAssociative, type Key } from "../state/access.js";
import type { State } from "../state/state.js";
import { embeddedPieces, textPieces, wordPieces } from "../syntax/pieces.js";
import { Source } from "../syntax/source.js";
import { COMPILER } from "./compile.js";

/** A prompt whose backslash codes have been replaced. */
export const compilePrompt: (text: string) => Text = memoize((text) =>
  COMPILER.text([{ kind: "quotes", pieces: embeddedPieces(text, new Source(text, COMPILER)) }]),
);

/** One of the words that braces stand for. */
export const compileBraceResult: (text: string) => FieldSource = memoize((text) => {
  const source = new Source(`: ${text}`, COMPILER);
  const { commands, errors } = parse(source.text);
  const word = !errors?.length && commands[0].command.type === "Command" ? commands[0].command.args[0] : undefined;
  return compilePieces(
    word?.type === "Word" && word.text === text ? wordPieces(word, source) : textPieces(text, source),
    false,
  );
});

const COMMAND_SUBSTITUTION = /`|\$\((?!\()|[<>]\(/;

function refusal(name: string, text: string): ShellError {
  return new ShellError(`${name}[${text}]: a subscript that comes from data may not run a command`);
}

const compileLateSubscript = memoize((text): Subscript => {
  limitSyntax(text, /\W/, "the subscript");
  if (!COMMAND_SUBSTITUTION.test(text)) return compileSubscript(text, new Source(text, COMPILER));
  return (shell, name) => {
    if (isAssociative(shell, name)) return text;
    throw refusal(name, text);
  };
});

/**
 * Evaluates a subscript that was found in a value, as in `unset "$ref"` or `$((text))`. bash would run a command
 * substitution there, which lets data become code; memsh does not, and so never has to wait.
 */
export function evaluateSubscript(shell: State, name: string, text: string): Key {
  const index = plainInteger(text);
  if (index !== undefined) return isAssociative(shell, name) ? text : index;
  const key = compileLateSubscript(text)(shell, name);
  if (!(key instanceof Promise)) return key;
  detach(key);
  throw refusal(name, text);
}
