// A search whose results need no number, name, colour or context gathers them from many lines in one pass.
import type { Regex } from "../../kit/index.js";
import { countDelimiters } from "./newlines.js";

export interface Swept {
  /** What is to be printed, with a newline after each result. */
  readonly text: string;
  /** How many lines were selected. */
  readonly count: number;
}

/** Across this many characters, a search for each newline beats going back from a match one character at a time. */
const NEAR = 256;

/** The start of the line that holds `position`. `from` is the start of that line or an earlier one. */
export function lineStart(lines: string, delimiter: string, from: number, position: number): number {
  let start = from;
  if (position - from < NEAR) {
    for (let end = lines.indexOf(delimiter, start); end >= 0 && end < position; end = lines.indexOf(delimiter, start))
      start = end + 1;
    return start;
  }
  // For a line of ordinary length this is several times faster than `lastIndexOf`.
  const unit = delimiter.charCodeAt(0);
  for (start = position; start > from && lines.charCodeAt(start - 1) !== unit; ) start--;
  return start;
}

/**
 * The lines that hold a match, or with `invert` the others. `lines` lacks its last newline, and `find` gives a position
 * in the first match from the start of a line on.
 */
export function sweepLines(lines: string, find: (from: number) => number, invert: boolean, keeps: boolean): Swept {
  const after = lines.length + 1;
  let text = "";
  let matched = 0;
  /** The latest run of lines that match. */
  let runStart = 0;
  let runEnd = 0;
  for (let found = find(0); found >= 0; found = runEnd < after ? find(runEnd) : -1) {
    const start = keeps ? lineStart(lines, "\n", runEnd, found) : runEnd;
    if (start > runEnd) {
      text += invert ? lines.slice(runEnd, start) : lines.slice(runStart, runEnd);
      runStart = start;
    }
    runEnd = lines.indexOf("\n", found) + 1 || after;
    matched++;
  }
  const [from, to] = invert ? [runEnd, after] : [runStart, runEnd];
  if (keeps && from < to) text += `${lines.slice(from, to - 1)}\n`;
  return { text, count: invert ? countDelimiters(lines, "\n") + 1 - matched : matched };
}

/** The matches that are not empty. */
export function sweepMatches(lines: string, regex: Regex): Swept {
  let text = "";
  let count = 0;
  let lineEnd = -1;
  for (let match = regex.exec(lines); match; match = regex.next(lines, match)) {
    if (match[0] !== "") text += `${match[0]}\n`;
    if (match.index <= lineEnd) continue;
    count++;
    lineEnd = lines.indexOf("\n", match.index);
    if (lineEnd < 0) lineEnd = lines.length;
  }
  return { text, count };
}
