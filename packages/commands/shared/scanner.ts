// The engine of grep, rg and git grep. It searches many lines at once, and finds a line's edges only around a match.

import {
  type Awaitable,
  byteLength,
  CommandError,
  type Context,
  fromByteString,
  type Input,
  type Regex,
  type RegexMatch,
  toByteString,
  toText,
} from "../../kit/index.js";
import { andThen, isUtf8, repeat, splitIntoBytes } from "../../kit/low-level.js";
import { countDelimiters } from "./newlines.js";
import type { Line, Query, Remainder, Reporter } from "./query.js";
import { Sieve } from "./sieve.js";
import { lineStart, sweepLines, sweepMatches } from "./sweep.js";

/** Work on single lines beats work on all the text if there is one such line in this many characters. */
const WORTHWHILE_SKIP = 512;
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

function decodeAsText(units: string): string {
  return toText(fromByteString(units));
}

function decodeAsBytes(units: string): string {
  return splitIntoBytes(decodeAsText(units));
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
  /** It is dropped if it turns out to skip too little. */
  private sieve: Sieve | undefined;
  private readonly sweeps: boolean;
  private readonly decode: (units: string) => string;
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
    this.sieve = multiline || delimiter !== "\n" ? undefined : Sieve.of(regex, query.isWord);
    this.decode = query.bytes ? decodeAsBytes : decodeAsText;
    const isBare = reporter === undefined || reporter.bare !== undefined;
    this.sweeps = !multiline && !query.offsets && isBare && delimiter === "\n" && query.limit === Infinity;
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
    if (this.sieve && this.sieve.tried * WORTHWHILE_SKIP > this.consumed) this.sieve = undefined;
    const searchesBytes = !query.offsets && (query.regex.isAscii || this.sieve !== undefined);
    if (searchesBytes && input.givesBytes && (reportsFew || this.reporter?.takesUndecoded)) {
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
    const { binary, delimiter, skipsByteOrderMark } = this.query;
    const isDecoded = this.form === "decoded";
    const block = isDecoded && this.query.bytes ? splitIntoBytes(text) : text;
    const nul = binary === "text" || delimiter === "\0" ? -1 : block.indexOf("\0");
    this.numberAt(this.block.length);
    this.numbered = 0;
    this.block = block;
    if (this.form === "undecoded" && !this.sweeps && !isUtf8(Buffer.from(block, "latin1"))) this.form = "to decode";
    const mark = isDecoded ? "\ufeff" : UNDECODED_BYTE_ORDER_MARK;
    this.at = skipsByteOrderMark && this.consumed === 0 && block.startsWith(mark) ? mark.length : 0;
    if (nul >= 0) {
      this.binaryOffset ??= this.consumed + (isDecoded ? byteLength(block.slice(0, nul)) : nul);
      if (binary === "skip") return this.stop();
      if (isDecoded) this.block = block.replaceAll("\0", delimiter);
      else if (this.maySelect(block)) this.block = replaceNuls(block, delimiter);
      else this.at = block.length;
    }
    this.consumed += block.length;
    return undefined;
  }

  private maySelect(units: string): boolean {
    return this.query.invert || units.includes(toByteString(this.query.regex.required));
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
    const wantsMatches = bare?.wants === "matches";
    let { text, count } =
      wantsMatches && !this.sieve
        ? sweepMatches(window, regex)
        : sweepLines(window, (from) => this.find(window, from), invert, bare !== undefined);
    const isDecoded = this.form === "decoded";
    if (wantsMatches && this.sieve && text !== "") {
      const lines = text.slice(0, -1);
      text = sweepMatches(isDecoded || regex.isAscii ? lines : this.decode(lines), regex).text;
    }
    this.count += count;
    this.at += window.length + 1;
    // What a pattern of ASCII matches is ASCII.
    const printing = text === "" ? undefined : bare?.print(isDecoded || wantsMatches ? text : fromByteString(text));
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
    return this.sieve.locate(window, from, this.form === "decoded" ? undefined : this.decode);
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
    const text = this.form !== "decoded" && !isUndecoded ? this.decode(raw) : raw;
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
