// What a Scanner is asked, and how it reports.
import type { Awaitable, Chunk, Regex } from "../../kit/index.js";

export interface Query {
  /** Compiled `withinLines`, unless the delimiter is not a newline or matches may span lines. */
  readonly regex: Regex;
  /** Set if a match is just the pattern's required text, as a whole word. */
  readonly isWord?: boolean;
  readonly delimiter: string;
  readonly invert: boolean;
  readonly before: number;
  readonly after: number;
  /** The search ends after this many selected lines. */
  readonly limit: number;
  /** Whether `Line.number` and `Line.offset` are wanted. They cost time. */
  readonly numbers: boolean;
  readonly offsets: boolean;
  /** Matches may span lines, so the input is read whole. */
  readonly multiline?: boolean;
  /** Every line that is not selected is reported as context. */
  readonly reportsAll?: boolean;
  /** Each byte is a character, and the pattern was compiled for that. */
  readonly bytes?: boolean;
  readonly skipsByteOrderMark?: boolean;
  /** What a NUL byte does: nothing, end the search, or end the reports and leave only the count. */
  readonly binary: "text" | "skip" | "quiet";
}

export interface Line {
  /** Without its delimiter. A match that spans lines gives them all as one. */
  readonly text: string;
  readonly number: number;
  readonly offset: number;
  readonly selected: boolean;
  readonly terminated: boolean;
  /** Whether `text` is a byte string, of valid UTF-8. */
  readonly isUndecoded: boolean;
}

/** Goes on with a report that was too long to make in one go. It gives what is then left, if anything. */
export type Remainder = () => Remainder | void;

export interface Reporter {
  /** Whether it can print lines without their being decoded. */
  readonly takesUndecoded?: boolean;
  /** `startsGroup` says that the line before this one was not reported. */
  line(line: Line, startsGroup: boolean): Remainder | void;
  /** Set if it prints just the selected lines, or just the matches, so that it can take many at once. */
  readonly bare?: BareReporter;
}

export interface BareReporter {
  readonly wants: "lines" | "matches";
  /** Each result ends with a newline. */
  print(results: Chunk): Awaitable<void>;
}
