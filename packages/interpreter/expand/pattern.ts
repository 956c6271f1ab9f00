import { type Awaitable, andThen } from "../../system/index.js";
import { compileGlob, escapeGlob, type Glob, type GlobOptions, splitIntoBytes } from "../../text/index.js";
import type { Options } from "../state/options.js";
import type { State } from "../state/state.js";
import { type Piece, withTildes } from "../syntax/pieces.js";
import type { Source } from "../syntax/source.js";
import { usesByteLocale } from "./characters.js";

/** A pattern in the C locale, where each byte is a character. `inner` takes text that is split into bytes. */
export class BytewiseGlob {
  readonly inner: Glob;

  constructor(pattern: string, options: GlobOptions) {
    this.inner = compileGlob(splitIntoBytes(pattern), options);
  }

  test(text: string): boolean {
    return this.inner.test(splitIntoBytes(text));
  }
}

export type ShellGlob = Glob | BytewiseGlob;
export type Pattern = (shell: State) => Awaitable<ShellGlob>;

/** Other patterns mean the same in every locale. */
const COUNTS_CHARACTERS = /\?|\[[!^:]|[^\0-\x7f]/;

export interface PatternRules {
  /** Whether `nocasematch` applies. */
  readonly mayIgnoreCase?: boolean;
  /** Whether extended globs work even with `extglob` off. */
  readonly isAlwaysExtended?: boolean;
}

/** Turns text into a glob under the shell's options, and remembers the last one, since few patterns change. */
export function globCompiler({
  mayIgnoreCase,
  isAlwaysExtended,
}: PatternRules): (text: string, shell: State) => ShellGlob {
  let last: { text: string; options: Options; rules: GlobOptions; glob: Glob; countsCharacters: boolean } | undefined;
  return (text, shell) => {
    const { options } = shell;
    if (last?.text !== text || last.options !== options) {
      const rules = { extglob: isAlwaysExtended || options.extglob, ignoreCase: mayIgnoreCase && options.nocasematch };
      last = {
        text,
        options,
        rules,
        glob: compileGlob(text, rules),
        countsCharacters: COUNTS_CHARACTERS.test(text),
      };
    }
    return last.countsCharacters && usesByteLocale(shell) ? new BytewiseGlob(text, last.rules) : last.glob;
  };
}

export function compilePattern(pieces: Piece[], source: Source, rules: PatternRules): Pattern {
  const text = source.compiler.text(withTildes(pieces, "word"), escapeGlob);
  const toGlob = globCompiler(rules);
  return (shell) => andThen(text(shell), toGlob, shell);
}
