// ed's lines, and the reading of addresses and patterns.
import {
  type Context,
  compileRegex,
  costOfMoving,
  LINE_OVERHEAD,
  LONGEST_PARSED_LINE,
  type Regex,
} from "../../../kit/index.js";

/** A line is an object, so that marks and global commands can follow it as it moves. */
export interface Line {
  readonly text: string;
}

/** What ed answers with `?`. */
export class EdError extends Error {}

/** What is left of a command line. */
export class Cursor {
  constructor(public rest: string) {}

  /** Takes what a pattern matches at the start, which may be nothing. */
  take(pattern: RegExp): string {
    const found = pattern.exec(this.rest)?.[0] ?? "";
    this.rest = this.rest.slice(found.length);
    return found;
  }

  /** Takes a pattern, up to its closing delimiter or the end. */
  takePattern(delimiter: string): string {
    const { rest } = this;
    let at = 0;
    for (; at < rest.length && rest[at] !== delimiter; at++) {
      if (rest[at] === "\\") at++;
      else if (rest[at] === "[") {
        const bracket = /^\[\^?\]?(?:\[([:.=])[^\]]*\1\]|[^\]]){0,4096}\]/.exec(rest.slice(at));
        if (bracket === null) throw new EdError("Unbalanced brackets ([])");
        at += bracket[0].length - 1;
      }
    }
    this.rest = rest.slice(at);
    return rest.slice(0, at);
  }
}

function weight(lines: readonly Line[]): number {
  return lines.reduce((sum, { text }) => sum + text.length + 2 * LINE_OVERHEAD, 0);
}

const MOST_SPLICED = 4096;

export class LineBuffer {
  lines: Line[] = [];
  /** Counted from 1, as all addresses are. */
  current = 0;
  isModified = false;
  regex: Regex | undefined = undefined;
  readonly marks = new Map<string, Line>();
  /** During a global command, the lines that it has yet to visit. */
  pending: Set<Line> | undefined = undefined;
  private saved: Pick<LineBuffer, "lines" | "current" | "isModified"> | undefined = undefined;
  /** The memory of the lines that only `saved` holds. */
  private dropped = 0;

  constructor(
    private readonly ctx: Context,
    private readonly dialect: "basic" | "extended",
  ) {}

  /** Starts a change that `undo` can take back. All of a global command is one change. */
  begin(): void {
    if (this.pending !== undefined) return;
    this.ctx.release(this.dropped);
    this.dropped = 0;
    this.saved = { lines: this.lines.slice(), current: this.current, isModified: this.isModified };
  }

  forget(): void {
    this.saved = undefined;
  }

  undo(): void {
    const { saved, lines, current, isModified } = this;
    if (saved === undefined) throw new EdError("Nothing to undo");
    Object.assign(this, saved);
    this.saved = { lines, current, isModified };
    this.dropped += weight(lines) - weight(this.lines);
  }

  /** Puts `added` in place of `count` lines after the address `after`. The last of them becomes current. */
  splice(after: number, count: number, added: readonly Line[]): void {
    this.ctx.hold(weight(added));
    const removed = this.lines.slice(after, after + count);
    if (added.length <= MOST_SPLICED) this.lines.splice(after, count, ...added);
    else this.lines = this.lines.slice(0, after).concat(added, this.lines.slice(after + count));
    for (const line of removed) this.pending?.delete(line);
    this.dropped += weight(removed);
    this.current = added.length > 0 || count === 0 ? after + added.length : Math.min(after + 1, this.lines.length);
    this.isModified ||= count + added.length > 0;
  }

  /** An empty pattern is the last one. */
  compile(source: string, ignoreCase: boolean): Regex {
    if (source !== "") this.regex = compileRegex(source, { dialect: this.dialect, ignoreCase });
    if (this.regex === undefined) throw new EdError("No previous pattern");
    return this.regex;
  }

  /** Takes `/pattern/`, with any delimiter, and a following I. */
  takeRegex(cursor: Cursor): Regex {
    const delimiter = cursor.take(/^[^ ]/);
    if (delimiter === "") throw new EdError("Invalid pattern delimiter");
    const source = cursor.takePattern(delimiter);
    cursor.take(/^./);
    return this.compile(source, cursor.take(/^I/) !== "");
  }

  private async search(cursor: Cursor): Promise<number> {
    const { lines, current } = this;
    const step = cursor.rest[0] === "/" ? 1 : -1;
    const regex = this.takeRegex(cursor);
    for (let tried = 1; tried <= lines.length; tried++) {
      const index = (current - 1 + step * tried + 2 * lines.length) % lines.length;
      if (regex.test(lines[index].text)) return index + 1;
      const pause = this.ctx.tick(1 + costOfMoving(lines[index].text.length));
      if (pause) await pause;
    }
    throw new EdError("No match");
  }

  private async takeAddress(cursor: Cursor): Promise<number | undefined> {
    cursor.take(/^\s*/);
    let address: number | undefined;
    const start = cursor.take(/^(\d+|[.$]|'.?)/);
    if (start[0] === "'") address = this.lines.indexOf(this.marks.get(start[1]) as Line) + 1 || Number.NaN;
    else if (start !== "") address = start === "." ? this.current : start === "$" ? this.lines.length : Number(start);
    else if (/^[/?]/.test(cursor.rest)) address = await this.search(cursor);
    for (const offset of cursor.take(/^[-+\d\s]*/).match(/[-+]\d*|\d+/g) ?? [])
      address = (address ?? this.current) + Number(/\d/.test(offset) ? offset : `${offset}1`);
    if (address !== undefined && !(address >= 0 && address <= this.lines.length)) throw new EdError("Invalid address");
    return address;
  }

  /** The last two addresses, or as many as there are. */
  async takeAddresses(cursor: Cursor): Promise<number[]> {
    const first = await this.takeAddress(cursor);
    let addresses = first === undefined ? [] : [first];
    while (/^[,;%]/.test(cursor.rest)) {
      const separator = cursor.take(/^./);
      const left = addresses.at(-1);
      if (separator === ";") this.current = left ?? this.current;
      const start = left ?? (separator === ";" ? this.current : 1);
      addresses = [start, (await this.takeAddress(cursor)) ?? left ?? this.lines.length];
      await this.ctx.tick();
    }
    return addresses;
  }
}

export function limitLine(length: number): void {
  if (length > LONGEST_PARSED_LINE) throw new EdError(`Line too long: the limit is ${LONGEST_PARSED_LINE} characters`);
}
