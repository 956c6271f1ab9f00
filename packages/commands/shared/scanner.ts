// The engine of grep, rg and git grep. It searches many lines at once, and finds a line's edges only around a match.

import {
  type Awaitable,
  byteLength,
  type Chunk,
  CommandError,
  type Context,
  compileRegex,
  fromByteString,
  type Input,
  type Regex,
  type RegexMatch,
  toByteString,
  toText,
} from "../../kit/index.js";
import { andThen, isUtf8, repeat, splitIntoBytes } from "../../kit/low-level.js";
import { countDelimiters } from "./newlines.js";
import { lineStart, sweepLines, sweepMatches } from "./sweep.js";

export interface Query {
  /** Compiled `withinLines`, unless the delimiter is not a newline or matches may span lines. */
  readonly regex: Regex;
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

const WORTHWHILE_SKIP = 256;
/** A scan pauses after this many lines, however large its window. */
const LINES_PER_TURN = 8192;
/** A sweep cannot pause, so a longer line is scanned. */
const LONGEST_SWEEP = 2 ** 18;
const MOST_MATCHES = 200_000;
const BYTES_PER_LINE = 96;
const UNDECODED_BYTE_ORDER_MARK = "\xef\xbb\xbf";

/** The matches in one line, for output that needs them all at once. */
export function allMatches(regex: Regex, text: string): RegexMatch[] {
  const matches: RegexMatch[] = [];
  for (let match = regex.exec(text); match; match = regex.next(text, match)) {
    if (matches.push(match) > MOST_MATCHES) throw new CommandError(`more than ${MOST_MATCHES} matches in one line`);
  }
  return matches;
}

/** `replaceAll` on a byte string. That would take many times as long, since half of a binary file may be NULs. */
function replaceNuls(units: string, delimiter: string): string {
  const bytes = Buffer.from(units, "latin1");
  const byte = delimiter.charCodeAt(0);
  for (let at = 0; at < bytes.length; at++) if (bytes[at] === 0) bytes[at] = byte;
  return bytes.toString("latin1");
}

/** One search of one input. */
export class Scanner {
  /** How many lines were selected. */
  count = 0;
  /** Where the first NUL byte is, if one was met. */
  binaryOffset: number | undefined = undefined;
  /** Whether a line was selected, but not reported, in binary data. */
  matchedBinary = false;
  /** The bytes passed so far, if offsets are wanted. */
  offset = 0;
  /** The number of the line that starts at `numbered` in the block. Lines are counted only once a number is wanted. */
  private number = 1;
  private numbered = 0;
  private block = "";
  private at = 0;
  private consumed = 0;
  private afterLeft = 0;
  private adjacent = false;
  private recent: Line[] = [];
  private held = 0;
  private linesLeft = 0;
  /** Reports that wait their turn behind an unfinished one. */
  private readonly backlog: Remainder[] = [];
  private unterminated = false;
  /** Finds the text that every match contains. It is dropped if it turns out to skip too little. */
  private sieve: Regex | undefined = undefined;
  private sieveCredit = 16 * WORTHWHILE_SKIP;
  /** Whether the pattern cannot tell undecoded text from decoded. */
  private readonly takesUndecoded: boolean;
  private readonly sweeps: boolean;
  /** The bytes that every match contains, if a block without them is of no interest, and so need not even be decoded. */
  private readonly sought: string | undefined;
  /** Whether the next block has been seen undecoded, and given back. */
  private isRereading = false;
  /** What becomes of a reported line. */
  private form: "decoded" | "to decode" | "undecoded" = "decoded";

  constructor(
    private readonly ctx: Context,
    private readonly query: Query,
    private readonly input: Input,
    /** Without one, lines are only counted. */
    private readonly reporter?: Reporter,
  ) {
    const { regex, multiline, delimiter } = query;
    const isPlain = !multiline && !query.offsets;
    this.takesUndecoded = isPlain && !query.bytes && regex.isAscii;
    const wantsOnlyMatches = !query.invert && !query.reportsAll && query.before === 0;
    this.sought = isPlain && wantsOnlyMatches && regex.required !== "" ? toByteString(regex.required) : undefined;
    const isBare = reporter === undefined || reporter.bare !== undefined;
    this.sweeps = isPlain && isBare && delimiter === "\n" && query.limit === Infinity;
  }

  run(): Awaitable<unknown> {
    return repeat((scanner) => scanner.advance(), this);
  }

  private get finished(): boolean {
    return this.matchedBinary || (this.count >= this.query.limit && this.afterLeft === 0);
  }

  private advance(): Awaitable<true | undefined> {
    const { ctx, input } = this;
    if (this.finished && this.backlog.length === 0) return this.stop();
    if (this.backlog.length > 0 || this.at < this.block.length) {
      const window = this.backlog.length > 0 ? undefined : this.nextWindow();
      if (window === undefined) this.catchUp();
      else if (this.sweeps && window.length <= LONGEST_SWEEP && this.binaryOffset === undefined)
        return this.sweep(window) as Awaitable<undefined>;
      else this.scan(window);
      return this.pause(1 + ((LINES_PER_TURN - this.linesLeft) >> 2)) as Awaitable<undefined>;
    }
    const reading = input.isReady ? this.read() : andThen(ctx.flush(), () => this.read());
    return andThen(reading, Scanner.receive, this);
  }

  private pause(work: number): Awaitable<void> {
    return this.ctx.stdout.queue("") ? this.ctx.flush() : this.ctx.tick(work);
  }

  private read(): Awaitable<string | null> {
    const { input, query } = this;
    if (query.multiline) return input.text();
    const reportsFew = !this.reporter || this.count * WORTHWHILE_SKIP <= this.consumed;
    const sifts = this.sought !== undefined && this.count * WORTHWHILE_SKIP <= this.consumed && !this.isRereading;
    this.isRereading = false;
    if (input.givesBytes && (this.takesUndecoded ? reportsFew || this.reporter?.takesUndecoded : sifts)) {
      this.form = reportsFew ? "to decode" : "undecoded";
      return input.readByteString(query.delimiter);
    }
    this.form = "decoded";
    return input.readBlock(query.delimiter);
  }

  private catchUp(): void {
    const rest = this.backlog[0]();
    if (rest) this.backlog[0] = rest;
    else this.backlog.shift();
  }

  /** Leaves a file positioned after the last line that was needed. */
  private stop(): true {
    const rest = this.block.slice(this.at);
    if (rest !== "" && this.input.file) this.input.unread(this.form === "decoded" ? rest : fromByteString(rest));
    this.ctx.release(this.held);
    return true;
  }

  private static receive(text: string | null, scanner: Scanner): true | undefined {
    return text ? scanner.begin(text) : scanner.stop();
  }

  private begin(text: string): true | undefined {
    const { regex, binary, delimiter, skipsByteOrderMark } = this.query;
    const isDecoded = this.form === "decoded";
    const block = isDecoded && this.query.bytes ? splitIntoBytes(text) : text;
    const nul = binary === "text" || delimiter === "\0" ? -1 : block.indexOf("\0");
    const isSkipped = nul >= 0 && binary === "skip";
    // Elsewhere the search itself finds as quickly that there is no match.
    const sifts = !isDecoded && !isSkipped && (nul >= 0 || !this.takesUndecoded) && this.afterLeft === 0;
    const isPassed = sifts && this.sought !== undefined && !block.includes(this.sought);
    if (!isDecoded && !this.takesUndecoded && !isPassed && !isSkipped) {
      this.isRereading = true;
      return void this.input.unread(fromByteString(block));
    }
    this.numberAt(this.block.length);
    this.numbered = 0;
    this.block = block;
    if (this.form === "undecoded" && !this.sweeps && !isUtf8(Buffer.from(block, "latin1"))) this.form = "to decode";
    const mark = isDecoded ? "\ufeff" : UNDECODED_BYTE_ORDER_MARK;
    this.at = skipsByteOrderMark && this.consumed === 0 && block.startsWith(mark) ? mark.length : 0;
    if (nul >= 0) this.binaryOffset ??= this.consumed + (isDecoded ? byteLength(block.slice(0, nul)) : nul);
    if (isSkipped) return this.stop();
    if (isPassed) [this.at, this.adjacent] = [block.length, false];
    else if (nul >= 0) this.block = isDecoded ? block.replaceAll("\0", delimiter) : replaceNuls(block, delimiter);
    if (this.consumed === 0 && block.length > WORTHWHILE_SKIP && regex.required.length > 1 && !regex.isLiteral) {
      this.sieve = compileRegex(regex.required, { dialect: "fixed" });
    }
    this.consumed += block.length;
    return undefined;
  }

  /** As many lines as the pattern can take at full speed, and at least one, without the last delimiter. */
  private nextWindow(): string {
    const { block, at } = this;
    const { delimiter, regex, multiline } = this.query;
    const reach = multiline ? Infinity : delimiter === "\n" ? at + regex.fastLength : at;
    let end = reach >= block.length ? block.length : block.lastIndexOf(delimiter, reach);
    if (end < at) end = block.indexOf(delimiter, at);
    if (end < 0 || end === block.length) end = block.length - (block.endsWith(delimiter) ? 1 : 0);
    this.unterminated = end === block.length;
    return block.slice(at, end);
  }

  private sweep(window: string): Awaitable<void> {
    const { regex, invert } = this.query;
    const bare = this.reporter?.bare;
    const { text, count } =
      bare?.wants === "matches"
        ? sweepMatches(window, regex)
        : sweepLines(window, (from) => this.find(window, from), invert, bare !== undefined);
    this.count += count;
    this.at += window.length + 1;
    // What a pattern of ASCII matches is ASCII.
    const isText = this.form === "decoded" || bare?.wants === "matches";
    const printing = text === "" ? undefined : bare?.print(isText ? text : fromByteString(text));
    return printing ?? this.pause(1 + (count >> 4) + (window.length >> 8));
  }

  /** Runs of lines go by their start and by the position after their last delimiter, real or not. */
  private scan(window: string): void {
    const { invert } = this.query;
    const needsStarts = invert || this.reporter !== undefined;
    let from = 0;
    this.linesLeft = LINES_PER_TURN;
    while (from <= window.length && !this.finished && this.linesLeft > 0) {
      const found = this.count < this.query.limit ? this.find(window, from) : -1;
      const start = found < 0 ? window.length + 1 : needsStarts ? this.lineStart(window, from, found) : from;
      if (start > from) from = invert ? this.select(window, from, start) : this.pass(window, from, start);
      if (found < 0 || from < start || this.finished) break;
      const last = this.query.multiline ? this.lastCovered(window, found) : found;
      const end = this.lineEnd(window, last);
      from = invert ? this.pass(window, start, end) : this.selectAsOne(window, start, end);
    }
    this.at += from;
  }

  private lineStart(window: string, from: number, position: number): number {
    return lineStart(window, this.query.delimiter, from, position);
  }

  private find(window: string, from: number): number {
    const { regex, multiline } = this.query;
    if (multiline) {
      const found = (regex.exec(this.block, this.at + from)?.index ?? -1) - this.at;
      return found < 0 || found > window.length ? -1 : found;
    }
    if (!this.sieve) return regex.locate(window, from);
    const candidate = this.sieve.locate(window, from);
    if (candidate < 0) return -1;
    this.sieveCredit += candidate - from - WORTHWHILE_SKIP;
    if (this.sieveCredit < 0) this.sieve = undefined;
    return regex.locate(window, this.lineStart(window, from, candidate));
  }

  /** The last position of the matches that follow on from one another's lines, starting with that at `found`. */
  private lastCovered(window: string, found: number): number {
    const { block, at } = this;
    const { regex } = this.query;
    let last = found;
    let lineEnd = found;
    for (
      let match = regex.exec(block, at + found);
      match && match.index - at <= lineEnd;
      match = regex.next(block, match)
    ) {
      last = Math.max(match.index, match.index + match[0].length - 1) - at;
      if (last >= lineEnd) lineEnd = this.lineEnd(window, last) - 1;
    }
    return last;
  }

  private lineEnd(window: string, from: number): number {
    return window.indexOf(this.query.delimiter, from) + 1 || window.length + 1;
  }

  private numberAt(position: number): number {
    if (this.query.numbers && position > this.numbered)
      this.number += countDelimiters(this.block.slice(this.numbered, position), this.query.delimiter);
    this.numbered = position;
    return this.number;
  }

  /** Moves the offset past a run of lines. */
  private skip(window: string, from: number, to: number): void {
    if (this.query.offsets && to > from) this.offset += byteLength(window.slice(from, to - 1)) + 1;
  }

  private take(window: string, from: number, to: number, selected: boolean): Line {
    const terminated = to <= window.length || !this.unterminated;
    const raw = window.slice(from, to - 1);
    // Only a block that is not swept has been checked.
    const isUndecoded = this.form === "undecoded" && !this.sweeps;
    const text = this.form !== "decoded" && !isUndecoded ? toText(fromByteString(raw)) : raw;
    const line = {
      text,
      number: this.numberAt(this.at + from),
      offset: this.offset,
      selected,
      terminated,
      isUndecoded,
    };
    this.skip(window, from, to);
    return line;
  }

  private report(line: Line): void {
    const { reporter, backlog, adjacent } = this;
    this.adjacent = true;
    if (this.binaryOffset !== undefined) this.matchedBinary ||= line.selected;
    else if (backlog.length > 0) this.defer(line, !adjacent);
    else {
      const rest = reporter?.line(line, !adjacent);
      if (rest) backlog.push(rest);
    }
  }

  private defer(line: Line, startsGroup: boolean): void {
    this.backlog.push(() => this.reporter?.line(line, startsGroup));
  }

  /** This and the next two handle a run of lines, and give the position that they reached. */
  private selectAsOne(window: string, from: number, to: number): number {
    this.count++;
    this.linesLeft--;
    if (!this.reporter) return to;
    if (this.recent.length > 0) {
      this.forgetAllBut(this.query.before);
      for (const line of this.recent) this.report(line);
      this.recent = [];
    }
    this.report(this.take(window, from, to, true));
    this.afterLeft = this.query.after;
    return to;
  }

  private select(window: string, from: number, to: number): number {
    let at = from;
    while (at < to && this.linesLeft > 0) {
      if (this.count >= this.query.limit) return this.pass(window, at, to);
      at = this.selectAsOne(window, at, this.lineEnd(window, at));
    }
    return at;
  }

  private pass(window: string, from: number, to: number): number {
    let at = from;
    while (at < to && (this.afterLeft > 0 || this.query.reportsAll)) {
      if (this.linesLeft-- < 0) return at;
      if (this.afterLeft > 0) this.afterLeft--;
      const end = this.lineEnd(window, at);
      this.report(this.take(window, at, end, false));
      at = end;
    }
    if (this.finished || at >= to) return at;
    let kept = to;
    for (let left = this.reporter ? this.query.before : 0; left > 0 && kept > at; left--)
      kept = this.lineStart(window, at, kept - 1);
    if (kept > at) this.adjacent = false;
    this.skip(window, at, kept);
    if (kept < to) this.remember(window, kept, to);
    return to;
  }

  private remember(window: string, from: number, to: number): void {
    for (let at = from; at < to; ) {
      const end = this.lineEnd(window, at);
      this.recent.push(this.take(window, at, end, false));
      at = end;
    }
    if (this.recent.length > 2 * this.query.before) this.forgetAllBut(this.query.before);
    const size = this.recent.length * (BYTES_PER_LINE + this.recent[this.recent.length - 1].text.length);
    if (size <= this.held) return;
    this.ctx.hold(size - this.held);
    this.held = size;
  }

  private forgetAllBut(count: number): void {
    if (this.recent.length <= count) return;
    this.recent = this.recent.slice(-count);
    this.adjacent = false;
  }
}
