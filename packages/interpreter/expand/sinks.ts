// Where the segments of a word go as they are expanded: into fields, or into one string.
import { type Awaitable, each } from "../../system/index.js";
import {
  costOfVisiting,
  escapeGlob,
  hasGlob,
  LONGEST_PATTERN,
  mapPieces,
  PIECE_LENGTH,
  partOf,
  pieceCost,
  unshare,
} from "../../text/index.js";
import { ENTRY_BYTES, sizeOf } from "../state/arrays.js";
import type { State } from "../state/state.js";
import { BLANK, separatorsOf, widthAt } from "./separators.js";

/** The value of `$@`, `${a[*]}` and the like. */
export class Items {
  constructor(
    readonly values: readonly string[],
    /** Whether quotes join them into one word. */
    readonly isStar: boolean,
    /** What joins them without quotes when IFS is empty. Most stay apart then. */
    readonly glue?: string,
  ) {}

  join(shell: State, separator = this.isStar ? separatorsOf(shell).first : " "): string {
    shell.admit(sizeOf(this.values));
    return this.values.join(separator);
  }
}

export interface Sink {
  readonly shell: State;
  /** Set by a quoted `$@` with no items, whose quotes then make no empty field. */
  sawNoItems: boolean;
  /** Unquoted text of the script: a pattern, but never split. */
  literal(text: string): void;
  quoted(text: string): void;
  /** The value of an unquoted expansion. */
  expanded(text: string): Awaitable<void>;
  items(items: Items, isQuoted: boolean): Awaitable<void>;
}

export class TextSink implements Sink {
  text = "";
  sawNoItems = false;

  constructor(
    readonly shell: State,
    /** Protects quoted text, where the result is a pattern. */
    private readonly protect: ((text: string) => string) | undefined,
  ) {}

  literal(text: string): void {
    this.text += text;
  }

  quoted(text: string): void {
    this.text += this.protect === undefined ? text : this.protect(text);
  }

  expanded(text: string): void {
    this.text += text;
  }

  items(items: Items, isQuoted: boolean): void {
    if (isQuoted) this.quoted(items.join(this.shell));
    else this.text += items.join(this.shell);
  }
}

const WILDCARD = /[*?[(]/;
/** How many fields are made between checks of their memory. */
const FIELDS_PER_CHECK = 4096;

export function mayBePattern(text: string): boolean {
  return WILDCARD.test(text);
}

/** A field that pathname expansion has yet to replace. One that is far longer than any path has no pattern. */
export interface PendingPattern {
  readonly index: number;
  readonly pattern: string | undefined;
}

/** Splits words into fields, and notes which of those are patterns. */
export class FieldSink implements Sink {
  readonly fields: string[] = [];
  patterns: PendingPattern[] | undefined = undefined;
  sawNoItems = false;
  private current = "";
  /** Whether there is a current field, even an empty one. */
  private isOpen = false;
  /** Whether blanks ended the last field, so that a delimiter next to them belongs with them. */
  private followsBlank = false;
  private hasWildcard = false;
  /** The start and end of each quoted stretch of the current field. */
  private quotedSpans: number[] | undefined = undefined;
  private bytes = 0;

  constructor(readonly shell: State) {}

  /** Adds a finished field. */
  add(field: string): void {
    this.bytes += field.length + ENTRY_BYTES;
    if (this.fields.push(field) % FIELDS_PER_CHECK === 0 || field.length > FIELDS_PER_CHECK) this.check();
  }

  private check(): void {
    const { budget } = this.shell.process;
    budget.admit(this.bytes);
    budget.checkClock();
  }

  literal(text: string): void {
    this.current += text;
    this.isOpen = true;
    this.hasWildcard ||= WILDCARD.test(text);
  }

  quoted(text: string): void {
    this.quotedSpans ??= [];
    this.quotedSpans.push(this.current.length, this.current.length + text.length);
    this.current += text;
    this.isOpen = true;
  }

  expanded(text: string): Awaitable<void> {
    return text.length <= PIECE_LENGTH ? this.split(text) : this.splitInPieces(text);
  }

  private async splitInPieces(text: string): Promise<void> {
    for (const piece of mapPieces(text, unshare)) {
      this.split(piece);
      await this.shell.process.tick(pieceCost(piece));
    }
  }

  private split(text: string): void {
    const separators = separatorsOf(this.shell);
    const mayHaveWildcard = WILDCARD.test(text);
    for (let at = 0; at < text.length; at += widthAt(text, at)) {
      const end = separators.next(text, at);
      const part = partOf(text, text.slice(at, end));
      if (end > at && mayHaveWildcard) this.literal(part);
      else if (end > at) {
        this.current += part;
        this.isOpen = true;
      }
      if (end === text.length) break;
      at = end;
      const isBlank = separators.kindAt(text, at) === BLANK;
      const followsBlank = isBlank && (this.isOpen || this.followsBlank);
      if (!isBlank && !this.followsBlank) this.isOpen = true;
      this.endField();
      this.followsBlank = followsBlank;
    }
  }

  items(items: Items, isQuoted: boolean): Awaitable<void> {
    const { values } = items;
    if (isQuoted && items.isStar) return this.quoted(items.join(this.shell));
    const joiner = isQuoted ? "" : separatorsOf(this.shell).first;
    if (!isQuoted && joiner === "" && items.glue !== undefined) return this.expanded(values.join(items.glue));
    if (isQuoted && values.length === 0) this.sawNoItems = true;
    if (!isQuoted) return each(values, this.splitItem.bind(this), joiner) as Awaitable<void>;
    for (let index = 0; index < values.length; index++) {
      if (index > 0) this.endField();
      if (index > 0 && index < values.length - 1) this.add(values[index]);
      else this.quoted(values[index]);
    }
  }

  private splitItem(value: string, joiner: string, index: number): Awaitable<void> {
    if (index > 0 && joiner === "") this.endField();
    return this.expanded(index > 0 ? joiner + value : value) ?? this.shell.process.tick(costOfVisiting(value.length));
  }

  endField(): void {
    this.followsBlank = false;
    if (!this.isOpen) return;
    if (this.hasWildcard && !this.shell.options.noglob) this.notePattern();
    this.add(this.current);
    this.current = "";
    this.isOpen = this.hasWildcard = false;
    this.quotedSpans = undefined;
  }

  private notePattern(): void {
    const { current, quotedSpans = [] } = this;
    if (current.length > LONGEST_PATTERN) return this.addPattern(undefined);
    let pattern = "";
    let from = 0;
    for (let index = 0; index < quotedSpans.length; index += 2) {
      pattern +=
        current.slice(from, quotedSpans[index]) + escapeGlob(current.slice(quotedSpans[index], quotedSpans[index + 1]));
      from = quotedSpans[index + 1];
    }
    pattern += current.slice(from);
    if (hasGlob(pattern, this.shell.options.extglob)) this.addPattern(pattern);
  }

  private addPattern(pattern: string | undefined): void {
    this.patterns ??= [];
    this.patterns.push({ index: this.fields.length, pattern });
  }
}
