import { memoize } from "../../text/index.js";
import { getScalar } from "../state/access.js";
import type { State } from "../state/state.js";

const DEFAULT_IFS = " \t\n";

export const ORDINARY = 0;
/** A run of these counts as one separator, and none counts at either end. */
export const BLANK = 1;
/** Each of these ends a field, even an empty one. */
export const DELIMITER = 2;

/** The characters of IFS. */
export class Separators {
  /** What joins `"$*"`. */
  readonly first: string;
  private readonly ascii = new Uint8Array(128);
  private readonly others = new Set<number>();

  constructor(readonly text: string) {
    [this.first = ""] = text;
    for (const character of text) {
      const point = character.codePointAt(0) as number;
      if (point >= 128) this.others.add(point);
      else this.ascii[point] = /\s/.test(character) ? BLANK : DELIMITER;
    }
  }

  /** Whether the character at `at` is ORDINARY, BLANK or a DELIMITER. */
  kindAt(text: string, at: number): number {
    const unit = text.charCodeAt(at);
    if (unit < 128) return this.ascii[unit];
    return this.others.size > 0 && this.others.has(text.codePointAt(at) as number) ? DELIMITER : ORDINARY;
  }

  /** The index of the next separator, or the length of the text. */
  next(text: string, from: number): number {
    let at = from;
    while (at < text.length && this.kindAt(text, at) === ORDINARY) at++;
    return at;
  }
}

export function widthAt(text: string, at: number): number {
  return (text.codePointAt(at) as number) > 0xffff ? 2 : 1;
}

export const NO_SEPARATORS = new Separators("");
const DEFAULT = new Separators(DEFAULT_IFS);
const separatorsFor = memoize((text) => new Separators(text), 512);

export function separatorsOf(shell: State): Separators {
  const text = getScalar(shell, "IFS");
  return text === undefined || text === DEFAULT_IFS ? DEFAULT : separatorsFor(text);
}
