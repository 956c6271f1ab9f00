// Compiles the pieces of a word.

import { andThen } from "../../system/index.js";
import { normalizeBytes, unshare } from "../../text/index.js";
import { compileTemplate } from "../arithmetic/template.js";
import type { Piece } from "../syntax/pieces.js";
import { compileParameter } from "./parameter.js";
import { joinSegments, quoteSegments, type Segment, type Text } from "./segments.js";
import { compileCommandSubstitution, compileProcessSubstitution } from "./substitution.js";
import { expandTilde } from "./tilde.js";

/** `unquotedText` is what the script's own unquoted text counts as: inside `${x:-a b}` it is split. */
export function compileSegments(
  pieces: readonly Piece[],
  isQuoted: boolean,
  unquotedText: "literal" | "expanded" = "literal",
): Segment[] {
  const kind = isQuoted ? "quoted" : "expanded";
  const compile = (piece: Piece): Segment | Segment[] => {
    switch (piece.kind) {
      case "text": {
        const constant = unshare(normalizeBytes(piece.text));
        return { kind: piece.quoted || isQuoted ? "quoted" : unquotedText, text: () => constant, constant };
      }
      case "quotes":
        return quoteSegments(compileSegments(piece.pieces, true));
      case "tilde":
        return { kind: "quoted", text: (shell) => expandTilde(shell, piece.user) };
      case "parameter":
        return compileParameter(piece, isQuoted);
      case "arithmetic": {
        const evaluate = compileTemplate(piece.text, piece.source);
        return { kind, text: (shell) => andThen(evaluate(shell), String) };
      }
      case "command":
        return { kind, text: compileCommandSubstitution(piece.part, piece.source) };
      default:
        return { kind: "quoted", text: compileProcessSubstitution(piece.part, piece.source) };
    }
  };
  // `flatMap` would take longer than the compiling does.
  const segments: Segment[] = [];
  for (const piece of pieces) {
    const compiled = compile(piece);
    if (!Array.isArray(compiled)) segments.push(compiled);
    else for (const segment of compiled) segments.push(segment);
  }
  return segments;
}

export function compileText(pieces: readonly Piece[], protect?: (text: string) => string): Text {
  return joinSegments(compileSegments(pieces, false), protect);
}
