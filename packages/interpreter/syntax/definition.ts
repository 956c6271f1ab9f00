// A function as the environment and snapshots hold it: `() { … }`.

import { parse, type SyntaxNode } from "unbash";
import type { Compiler } from "../recursion.js";
import type { Printable } from "./print.js";
import { findNode } from "./script.js";
import { Source } from "./source.js";

/** Gives undefined unless the text is one function and nothing more. */
export function parseDefinition(text: string, compiler: Compiler): Printable | undefined {
  const source = new Source(`f ${text}`, compiler);
  const { commands, errors } = parse(source.text);
  const node = commands[0]?.command;
  return errors?.length || commands.length !== 1 || node.type !== "Function" ? undefined : { node: node.body, source };
}

/**
 * Whether it was printed without a here-document's body, as version 0.1.0 did before `|`, `&&` and `||`. Such a text may
 * still parse, with later lines taken for the body. Its marks are a body that never ends, and two spaces after the
 * operator, where a line should end.
 */
export function lacksHereDocument(text: string): boolean {
  if (!text.includes("<<")) return false;
  const whole = `f ${text}`;
  const isCut = (node: SyntaxNode): boolean =>
    node.type === "HereDoc"
      ? node.closing === undefined
      : (node.type === "Pipeline" || node.type === "AndOr") &&
        node.commands.some(
          (command, index) =>
            /^ (\|\|?|&&) {2}$/.test(whole.slice(command.end, node.commands[index + 1]?.pos ?? 0)) &&
            findNode([command], ({ type }) => type === "HereDoc") !== undefined,
        );
  // Words were kept as they were written, with any spaces.
  return findNode(parse(whole).commands, isCut, (node) => !("text" in node)) !== undefined;
}
