import type { Awaitable } from "../../system/index.js";
import { type Arithmetic, compileTemplate } from "../arithmetic/template.js";
import { isAssociative, type Key } from "../state/access.js";
import type { State } from "../state/state.js";
import { textPieces } from "../syntax/pieces.js";
import type { Source } from "../syntax/source.js";
import type { Text } from "./segments.js";

/** Gives the key for the array of that name: a word if it is associative, else an arithmetic expression. */
export type Subscript = (shell: State, name: string) => Awaitable<Key>;

export function compileSubscript(text: string, source: Source): Subscript {
  let asWord: Text | undefined;
  let asIndex: Arithmetic | undefined;
  return (shell, name) => {
    if (isAssociative(shell, name)) {
      asWord ??= source.compiler.text(textPieces(text, source));
      return asWord(shell);
    }
    asIndex ??= compileTemplate(text, source);
    return asIndex(shell);
  };
}
