import { type Awaitable, andThen } from "../../system/index.js";
import { compileGlob, escapeGlob, type Glob } from "../../text/index.js";
import type { Options } from "../state/options.js";
import type { State } from "../state/state.js";
import { type Piece, withTildes } from "../syntax/pieces.js";
import { compileText } from "./word.js";

export type Pattern = (shell: State) => Awaitable<Glob>;

export interface PatternRules {
  /** Whether `nocasematch` applies. */
  readonly mayIgnoreCase?: boolean;
  /** Whether extended globs work even with `extglob` off. */
  readonly isAlwaysExtended?: boolean;
}

/** Turns text into a glob under the shell's options, and remembers the last one, since few patterns change. */
export function globCompiler({ mayIgnoreCase, isAlwaysExtended }: PatternRules): (text: string, shell: State) => Glob {
  let last: { text: string; options: Options; glob: Glob } | undefined;
  return (text, { options }) => {
    if (last?.text !== text || last.options !== options) {
      const glob = compileGlob(text, {
        extglob: isAlwaysExtended || options.extglob,
        ignoreCase: mayIgnoreCase && options.nocasematch,
      });
      last = { text, options, glob };
    }
    return last.glob;
  };
}

export function compilePattern(pieces: Piece[], rules: PatternRules): Pattern {
  const text = compileText(withTildes(pieces, "word"), escapeGlob);
  const toGlob = globCompiler(rules);
  return (shell) => andThen(text(shell), toGlob, shell);
}
