import { type Regex, toByteString } from "../../kit/index.js";
import { lineStart } from "./sweep.js";

/** A search for a longer text may take time in proportion to both lengths. */
const LONGEST = 250;

const IS_WORD_EDGE = Uint8Array.from({ length: 0x80 }, (_, unit) => Number(/\W/.test(String.fromCharCode(unit))));

/** Whether what is at a position is surely no part of a word. Beyond ASCII that is for the pattern to say. */
function endsWord(text: string, at: number): boolean {
  if (at < 0 || at >= text.length) return true;
  const unit = text.charCodeAt(at);
  return unit < IS_WORD_EDGE.length && IS_WORD_EDGE[unit] === 1;
}

/** Searches for the text that every match contains, and tries the pattern only on the lines that hold it. */
export class Sieve {
  /** How many lines it has tried the pattern on. */
  tried = 0;

  private constructor(
    private readonly regex: Regex,
    private readonly isWord: boolean,
  ) {}

  /** Undefined if there is no such text, or if the pattern's own search is just that. See `Query` for `isWord`. */
  static of(regex: Regex, isWord = false): Sieve | undefined {
    const { required, isLiteral, isAscii } = regex;
    return required.length < (isAscii ? 2 : 1) || required.length > LONGEST || (isLiteral && isAscii)
      ? undefined
      : new Sieve(regex, isWord);
  }

  /** A position in the first line from `from` on that matches, or -1. With `decode`, the lines are a byte string. */
  locate(lines: string, from: number, decode?: (line: string) => string): number {
    const { regex } = this;
    const decodes = decode !== undefined && !regex.isAscii;
    const required = decodes ? toByteString(regex.required) : regex.required;
    for (let start = from; start < lines.length; ) {
      const found = lines.indexOf(required, start);
      if (found < 0 || regex.isLiteral) return found;
      if (this.isWord && endsWord(lines, found - 1) && endsWord(lines, found + required.length)) return found;
      const after = lines.indexOf("\n", found) + 1 || lines.length + 1;
      const line = lines.slice(lineStart(lines, "\n", start, found), after - 1);
      this.tried++;
      if (regex.test(decodes ? decode(line) : line)) return found;
      start = after;
    }
    return -1;
  }
}
