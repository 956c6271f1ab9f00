import { expandEscapes } from "../../kit/formats.js";
import {
  byteLength,
  CommandError,
  type Context,
  expandReplacement,
  type Regex,
  type RegexMatch,
} from "../../kit/index.js";
import { sliceCharacters } from "../../kit/low-level.js";
import type { Line, Query, Reporter } from "../shared/query.js";
import { allMatches, type Scanner } from "../shared/scanner.js";
import type { RgFlags } from "./rg-options.js";

const MOST_WORK_IN_A_LINE = 100_000_000;
const COLORS = { path: "\x1b[35m", line: "\x1b[32m", match: "\x1b[1m\x1b[31m", plain: "" };

/** What one search, or all of them, came to. */
export interface Totals {
  matches: number;
  matchedLines: number;
  searches: number;
  searchesWithMatch: number;
  bytesSearched: number;
  bytesPrinted: number;
  milliseconds: number;
}

/** A match, or the text that replaces it, within a line. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export function isTerminalStyle(ctx: Context, flags: RgFlags): boolean {
  return flags.pretty || ctx.stdout.isTerminal;
}

export function matchesIn({ regex, multiline, invert, delimiter }: Query, line: Line): RegexMatch[] {
  if (line.selected === invert) return [];
  if (!multiline || !line.terminated) return allMatches(regex, line.text);
  return allMatches(regex, line.text + delimiter).filter((match) => match.index <= line.text.length);
}

function parseTemplate(text: string, regex: Regex): (string | number)[] {
  return text.split(/(\$\$|\$\w+|\$\{\w+\})/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    const name = piece.replace(/[${}]/g, "");
    return name === "" ? "$" : /^\d+$/.test(name) ? Number(name) : (regex.groupNames.get(name) ?? "");
  });
}

/** What the two output formats share. */
export abstract class RgPrinter implements Reporter {
  bytesPrinted = 0;
  protected name = "";
  /** Whether anything has been printed for this file. */
  protected started = false;

  constructor(
    protected readonly ctx: Context,
    protected readonly flags: RgFlags,
    protected readonly query: Query,
  ) {}

  begin(name: string): void {
    this.name = name;
    this.started = false;
    this.bytesPrinted = 0;
  }

  protected write(text: string): void {
    if (this.flags.stats || this.flags.json) this.bytesPrinted += byteLength(text);
    this.ctx.stdout.queue(text);
  }

  abstract line(line: Line, startsGroup: boolean): void;
  abstract end(totals: Totals, scanner: Scanner): void;
  abstract summary(totals: Totals, milliseconds: number): void;
}

export class TextPrinter extends RgPrinter {
  private readonly colored: boolean;
  private readonly headings: boolean;
  private readonly template: (string | number)[] | undefined;
  private readonly needsSpans: boolean;
  private readonly separators: readonly [context: string, selected: string, group: string];
  private printedAny = false;

  constructor(
    ctx: Context,
    flags: RgFlags,
    query: Query,
    private readonly showsName: boolean,
  ) {
    super(ctx, flags, query);
    const { color = flags.pretty ? "always" : "auto" } = flags;
    this.colored = color === "auto" ? ctx.stdout.isTerminal && ctx.env.NO_COLOR === undefined : color !== "never";
    this.headings = !flags.noHeading && !flags.vimgrep && (flags.heading || isTerminalStyle(ctx, flags));
    this.template = flags.replace === undefined ? undefined : parseTemplate(flags.replace, query.regex);
    this.needsSpans =
      this.colored || flags.column || flags.vimgrep || flags.onlyMatching || this.template !== undefined;
    const expand = (text: string): string => expandEscapes(text, "echo").text;
    this.separators = [
      expand(flags.fieldContextSeparator),
      expand(flags.fieldMatchSeparator),
      expand(flags.contextSeparator),
    ];
  }

  fileName(): void {
    this.write(this.path("\n"));
  }

  count(count: number): void {
    this.write(`${this.showsName ? this.path(":") : ""}${count}\n`);
  }

  line(line: Line, startsGroup: boolean): void {
    this.separate(startsGroup);
    const { text, spans } = this.needsSpans ? this.replaced(line) : { text: line.text, spans: [] };
    if (spans.length === 0 || !(this.flags.onlyMatching || this.flags.vimgrep)) {
      this.rows(line, text, spans, { start: 0, end: text.length }, spans[0]);
      return;
    }
    // Each row's position is counted from the start of the line.
    const isQuadratic = this.flags.vimgrep || this.flags.column || this.flags.byteOffset || this.query.multiline;
    if (isQuadratic && spans.length * text.length > MOST_WORK_IN_A_LINE)
      throw new CommandError("too many matches in one line");
    for (const span of spans) {
      if (this.flags.onlyMatching) {
        this.rows(line, text, [span], span, span);
        continue;
      }
      const start = span.start === 0 ? 0 : text.lastIndexOf("\n", span.start - 1) + 1;
      const end = (text.indexOf("\n", span.start) + 1 || text.length + 1) - 1;
      this.rows(line, text, [span], { start, end }, span);
    }
  }

  end({ matchedLines }: Totals, { binaryOffset, matchedBinary }: Scanner): void {
    if (binaryOffset === undefined || matchedLines === 0) return;
    const what = matchedBinary ? "binary file matches" : "WARNING: stopped searching binary file after match";
    const name = this.showsName ? `${this.paint("path", this.name)}: ` : "";
    this.write(`${name}${what} (found "\\0" byte around offset ${binaryOffset})\n`);
  }

  summary(totals: Totals, milliseconds: number): void {
    this.write(`
${totals.matches} matches
${totals.matchedLines} matched lines
${totals.searchesWithMatch} files contained matches
${totals.searches} files searched
${totals.bytesPrinted} bytes printed
${totals.bytesSearched} bytes searched
${(totals.milliseconds / 1000).toFixed(6)} seconds spent searching
${(milliseconds / 1000).toFixed(6)} seconds
`);
  }

  private separate(startsGroup: boolean): void {
    const { flags, query } = this;
    const hasGroups = query.before + query.after > 0 && !flags.passthru && !flags.noContextSeparator;
    if (this.headings && !this.started)
      this.write((this.printedAny ? "\n" : "") + (this.showsName ? this.path("\n") : ""));
    else if (startsGroup && hasGroups && this.printedAny) this.write(`${this.separators[2]}\n`);
    this.started = this.printedAny = true;
  }

  private replaced(line: Line): { text: string; spans: Span[] } {
    const spans: Span[] = [];
    let text = "";
    let copied = 0;
    for (const match of matchesIn(this.query, line)) {
      text += line.text.slice(copied, match.index);
      const start = text.length;
      copied = match.index + match[0].length;
      text += this.template ? expandReplacement(this.template, match) : match[0];
      spans.push({ start, end: text.length });
    }
    if (copied > line.text.length && text.endsWith("\n")) text = text.slice(0, -1);
    return { text: text + line.text.slice(copied), spans };
  }

  /** Prints a part of a line's text, which in multiline mode may be several rows. `focus` gives the column. */
  private rows(line: Line, text: string, spans: readonly Span[], part: Span, focus: Span | undefined): void {
    const { flags, query } = this;
    const separator = this.separators[line.selected ? 1 : 0];
    const field = (color: keyof typeof COLORS, value: number): string => this.paint(color, String(value)) + separator;
    const passed = query.multiline ? text.slice(0, part.start).split("\n") : [text.slice(0, part.start)];
    const shown = text.slice(part.start, part.end);
    let number = line.number + passed.length - 1;
    let { start } = part;
    for (const row of query.multiline ? shown.split("\n") : [shown]) {
      let prefix = this.showsName && !this.headings ? this.path(separator) : "";
      if (query.numbers) prefix += field("line", number++);
      if (focus && (flags.column || flags.vimgrep)) {
        prefix += field("plain", byteLength(passed[passed.length - 1] + text.slice(part.start, focus.start)) + 1);
      }
      if (flags.byteOffset) prefix += field("plain", line.offset + byteLength(text.slice(0, start)));
      this.write(prefix + this.body(row, start, spans) + query.delimiter);
      start += row.length + 1;
    }
  }

  private body(row: string, start: number, spans: readonly Span[]): string {
    const { trim, maxColumns, maxColumnsPreview } = this.flags;
    const text = trim ? row.replace(/^[ \t\v\f\r]+/, "") : row;
    const from = start + row.length - text.length;
    if (maxColumns === 0 || byteLength(text) < maxColumns) return this.highlight(text, from, spans);
    if (!maxColumnsPreview)
      return spans.length > 0 ? `[Omitted long line with ${spans.length} matches]` : "[Omitted long matching line]";
    const preview = sliceCharacters(text, 0, maxColumns);
    const more = spans.filter((span) => span.start >= from + preview.length).length;
    const note = spans.length > 0 ? `${more} more ${more === 1 ? "match" : "matches"}` : "omitted end of long line";
    return `${this.highlight(preview, from, spans)} [... ${note}]`;
  }

  private highlight(text: string, from: number, spans: readonly Span[]): string {
    if (!this.colored) return text;
    let result = "";
    let copied = 0;
    for (const span of spans) {
      const start = Math.max(span.start - from, 0);
      const end = Math.min(span.end - from, text.length);
      if (start >= end) continue;
      result += text.slice(copied, start) + this.paint("match", text.slice(start, end));
      copied = end;
    }
    return result + text.slice(copied);
  }

  private path(ending: string): string {
    return this.paint("path", this.name) + (this.flags.null ? "\0" : ending);
  }

  private paint(color: keyof typeof COLORS, text: string): string {
    return this.colored ? `\x1b[0m${COLORS[color]}${text}\x1b[0m` : text;
  }
}
