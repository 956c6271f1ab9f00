import {
  type Awaitable,
  byteLength,
  type Chunk,
  type Context,
  type Input,
  type Output,
  type RegexMatch,
  splitLines,
  toByteString,
  toText,
} from "../../kit/index.js";
import { isAsciiText, isUtf8 } from "../../kit/low-level.js";
import type { BareReporter, Line, Query, Remainder, Reporter } from "../shared/query.js";
import { allMatches } from "../shared/scanner.js";
import type { GrepFlags } from "./grep-options.js";

const DEFAULT_COLORS = "ms=01;31:mc=01;31:fn=35:ln=32:bn=32:se=36";
/** The digits of the largest offset, for which -T leaves room when the input's size is unknown. */
const WIDEST_NUMBER = 19;
const MATCHES_PER_TURN = 4096;

/** GREP_COLORS, as a map from its two-letter names to terminal attributes. */
function readPalette(ctx: Context): Map<string, string> {
  const { GREP_COLOR, GREP_COLORS = "" } = ctx.env;
  const palette = new Map<string, string>();
  for (const entry of `${DEFAULT_COLORS}:${GREP_COLOR ? `mt=${GREP_COLOR}` : ""}:${GREP_COLORS}`.split(":")) {
    const [name, attributes = ""] = entry.split("=");
    if (/^[\d;]*$/.test(attributes))
      for (const key of name === "mt" ? ["ms", "mc"] : [name]) palette.set(key, attributes);
  }
  return palette;
}

function wantsColor(ctx: Context, when = "never"): boolean {
  if (when === "auto" || when.endsWith("tty")) return ctx.stdout.isTerminal && ctx.env.TERM !== "dumb";
  return !when.startsWith("n");
}

/** Writes results in GNU grep's format. */
export class GrepPrinter implements Reporter {
  /** Whether a line of this file was left out because it is not valid text. */
  withheld = false;
  readonly takesUndecoded: boolean;
  bare: BareReporter | undefined = undefined;
  private readonly out: Output;
  private readonly palette: Map<string, string> | undefined;
  private readonly groupSeparator: string | undefined;
  private name = "";
  private showsName = false;
  private isPrefixAscii = true;
  private numberWidth = 0;
  private printedAny = false;

  constructor(
    ctx: Context,
    private readonly flags: GrepFlags,
    private readonly query: Query,
  ) {
    this.out = ctx.stdout;
    this.palette = wantsColor(ctx, flags.color) ? readPalette(ctx) : undefined;
    this.takesUndecoded = query.regex.isAscii || !(flags.onlyMatching || this.palette);
    const hasContext = (flags.beforeContext ?? flags.afterContext ?? flags.context) !== undefined;
    this.groupSeparator = hasContext && !flags.noGroupSeparator ? flags.groupSeparator : undefined;
  }

  begin(name: string, showsName: boolean, input?: Input): void {
    this.name = name;
    this.showsName = showsName;
    this.isPrefixAscii = !showsName || isAsciiText(name);
    this.withheld = false;
    this.bare = showsName ? undefined : this.bareReporter();
    if (!this.flags.initialTab) return;
    const stats = input?.stat();
    this.numberWidth = stats?.isFile() ? String(stats.size + (this.query.numbers ? 1 : 0)).length : WIDEST_NUMBER;
  }

  private bareReporter(): BareReporter | undefined {
    const { numbers, offsets, before, after, invert } = this.query;
    const { onlyMatching } = this.flags;
    const hasContext = before + after > 0 || this.groupSeparator !== undefined;
    if (numbers || offsets || hasContext || this.palette || (onlyMatching && invert)) return undefined;
    return { wants: onlyMatching ? "matches" : "lines", print: (results) => this.printBare(results) };
  }

  private printBare(results: Chunk): Awaitable<void> {
    if (typeof results !== "string" && isUtf8(results)) return this.out.write(results);
    const text = toText(results);
    if (text.isWellFormed()) this.out.queue(text);
    else for (const line of splitLines(text)) if (this.admits(line)) this.out.queue(`${line}\n`);
  }

  count(count: number): void {
    this.out.queue(`${this.namePrefix(":")}${count}\n`);
  }

  fileName(): void {
    this.out.queue(this.paint("fn", this.name) + (this.flags.null ? "\0" : "\n"));
  }

  line(line: Line, startsGroup: boolean): Remainder | void {
    if (startsGroup && this.printedAny && this.groupSeparator !== undefined) {
      this.out.queue(`${this.paint("se", this.groupSeparator)}\n`);
    }
    this.printedAny = true;
    const matches = line.selected !== this.query.invert;
    if (this.flags.onlyMatching)
      return matches ? this.printMatches(line, this.query.regex.exec(line.text), 0, line.offset) : undefined;
    if (line.isUndecoded || this.admits(line.text)) {
      const text = this.palette ? this.highlight(line, matches) : line.text;
      const prefix = this.prefix(line, line.offset, line.text);
      if (line.isUndecoded)
        this.out.queueByteString((this.isPrefixAscii ? prefix : toByteString(prefix)) + text + this.query.delimiter);
      else this.out.queue(prefix + text + this.query.delimiter);
    }
  }

  private admits(text: string): boolean {
    if (this.query.binary === "text" || this.query.bytes || text.isWellFormed()) return true;
    this.withheld = true;
    return false;
  }

  /** `known` is a position in the line whose offset in the file is `knownOffset`. */
  private printMatches(line: Line, first: RegexMatch | null, known: number, knownOffset: number): Remainder | void {
    const { regex, offsets, delimiter } = this.query;
    let offset = knownOffset;
    let counted = known;
    for (let match = first, left = MATCHES_PER_TURN; match; match = regex.next(line.text, match)) {
      if (left-- === 0) return this.printMatches.bind(this, line, match, counted, offset);
      if (match[0] === "" || !this.admits(match[0])) continue;
      if (offsets) offset += byteLength(line.text.slice(counted, match.index));
      counted = match.index;
      this.out.queue(
        this.prefix(line, offset, match[0]) + this.paint(line.selected ? "ms" : "mc", match[0]) + delimiter,
      );
    }
  }

  private highlight({ text, selected }: Line, matches: boolean): string {
    const { regex, invert } = this.query;
    const lineColor = selected !== (invert && this.palette?.has("rv") === true) ? "sl" : "cx";
    let result = "";
    let copied = 0;
    for (const match of matches ? allMatches(regex, text) : []) {
      if (match[0] === "") continue;
      result += this.start(lineColor) + text.slice(copied, match.index) + this.paint(selected ? "ms" : "mc", match[0]);
      copied = match.index + match[0].length;
    }
    return copied < text.length ? result + this.paint(lineColor, text.slice(copied)) : result;
  }

  private namePrefix(separator: string): string {
    if (!this.showsName) return "";
    return this.paint("fn", this.name) + (this.flags.null ? "\0" : this.paint("se", separator));
  }

  private prefix(line: Line, offset: number, text: string): string {
    const separator = line.selected ? ":" : "-";
    let prefix = this.namePrefix(separator);
    if (this.query.numbers) prefix += this.field("ln", line.number, separator);
    if (this.query.offsets) prefix += this.field("bn", offset, separator);
    return this.numberWidth > 0 && prefix !== "" && text !== "" ? `${prefix}\t` : prefix;
  }

  private field(color: string, number: number, separator: string): string {
    const digits = this.numberWidth === 0 ? `${number}` : `${number}`.padStart(this.numberWidth);
    return this.paint(color, digits) + this.paint("se", separator);
  }

  private control(attributes: string): string {
    return `\x1b[${attributes}m${this.palette?.has("ne") ? "" : "\x1b[K"}`;
  }

  private start(color: string): string {
    const attributes = this.palette?.get(color);
    return attributes ? this.control(attributes) : "";
  }

  private paint(color: string, text: string): string {
    return this.palette?.get(color) ? this.start(color) + text + this.control("") : text;
  }
}
