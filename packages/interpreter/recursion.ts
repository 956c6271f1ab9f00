// The language is recursive: commands hold words, which hold commands, and a variable or a trap holds text that is
// evaluated in its turn. Imports go one way, so the inner parts reach the outer ones through these two interfaces.
import type { ParsedScript, Statement } from "unbash";
import type { Awaitable } from "../system/index.js";
import type { Integer } from "./arithmetic/numbers.js";
import type { Builtin } from "./builtins/builtin.js";
import type { Role } from "./execute/compile.js";
import type { Exec } from "./execute/flow.js";
import type { FieldSource } from "./expand/fields.js";
import type { Segment, Text } from "./expand/segments.js";
import type { Key } from "./state/access.js";
import type { State } from "./state/state.js";
import type { Piece } from "./syntax/pieces.js";
import type { Node } from "./syntax/print.js";
import type { Source } from "./syntax/source.js";

/** Compiles what is nested in a construct. Each `Source` carries it. */
export interface Compiler {
  command(node: Node, source: Source, role?: Role): Exec;
  statements(statements: readonly Statement[], source: Source): Exec;
  /** The commands of a substitution that stands at `position` in `outer`. */
  substitution(script: ParsedScript | undefined, position: number, outer: Source): Exec;
  segments(pieces: readonly Piece[], isQuoted: boolean, unquotedText?: "literal" | "expanded"): Segment[];
  text(pieces: readonly Piece[], protect?: (text: string) => string): Text;
}

/** Gives a meaning to names and text that are known only as a script runs. Each `Session` carries it. */
export interface Language {
  readonly compiler: Compiler;
  readonly builtins: ReadonlyMap<string, Builtin>;
  runSource(shell: State, text: string, firstLine: number): Awaitable<number>;
  evaluateText(shell: State, text: string): Integer;
  evaluateSubscript(shell: State, name: string, text: string): Key;
  compilePrompt(text: string): Text;
  compileBraceResult(text: string): FieldSource;
}
