// A sed script as data: a flat list of instructions, in which blocks and branches are jumps.
import type { Regex, Replacement } from "../../kit/index.js";

/** Undefined is the empty expression, which stands for the one used last. */
export type Pattern = Regex | undefined;

export type Address =
  | { readonly kind: "line"; readonly line: number }
  | { readonly kind: "every"; readonly first: number; readonly step: number }
  | { readonly kind: "last" }
  | { readonly kind: "pattern"; readonly pattern: Pattern; readonly compileLinewise: () => Regex }
  | { readonly kind: "following" | "multiple"; readonly count: number };

export interface Substitution {
  readonly name: "s";
  readonly pattern: Pattern;
  readonly replacement: Replacement;
  /** Gives the pattern for many lines at once, if the command edits a line, leaves it one line and at most prints it. */
  readonly compileLinewise: (() => Regex) | undefined;
  readonly occurrence: number;
  readonly global: boolean;
  readonly prints: "never" | "beforeRunning" | "atEnd";
  readonly runs: boolean;
  readonly file: string | undefined;
}

export interface Jump {
  readonly name: "{" | "b" | "t" | "T";
  target: number;
}

export type Action =
  | Substitution
  | Jump
  | { readonly name: "=" | "d" | "D" | "F" | "g" | "G" | "h" | "H" | "n" | "N" | "p" | "P" | "x" | "z" }
  | { readonly name: "a" | "i" | "c" | "e" | "r" | "R" | "w" | "W"; readonly text: string }
  | { readonly name: "l" | "q" | "Q"; readonly number: number | undefined }
  | { readonly name: "y"; readonly mapping: ReadonlyMap<string, string> };

export interface Instruction {
  readonly from: Address | undefined;
  readonly to: Address | undefined;
  readonly negated: boolean;
  readonly action: Action;
}

export function patternsOf({ from, to, action }: Instruction): Pattern[] {
  const patterns = action.name === "s" ? [action.pattern] : [];
  if (from?.kind === "pattern") patterns.push(from.pattern);
  if (to?.kind === "pattern") patterns.push(to.pattern);
  return patterns;
}

export interface Dialect {
  readonly extended: boolean;
  readonly posix: boolean;
  readonly sandbox: boolean;
  /** Lines end in NUL, so the `M` flag takes no notice of newlines. */
  readonly nullData: boolean;
  /** Each byte is a character. */
  readonly bytes: boolean;
}

/** A fault in a script, `offset` characters into it. */
export class ScriptError extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}
