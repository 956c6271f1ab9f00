import {
  type Arguments,
  byteLength,
  CommandError,
  type Context,
  compareText,
  defineCommand,
  LINE_OVERHEAD,
  LONGEST_PARSED_LINE,
  named,
  quoteValue,
  UsageError,
  type ValueType,
} from "../../kit/index.js";
import { type BatchCursor, openLines } from "../shared/streams.js";
import { lineEnd, ZERO_TERMINATED } from "./arguments.js";
import { upperAscii } from "./byte-strings.js";
import { ORDER_OPTIONS, OrderCheck } from "./order-check.js";

interface Line {
  /** With one separator between its fields. */
  text: string;
  /** Where the join field starts, or -1 if there is none. */
  keyStart: number;
  key: string;
  /** What lines are compared by. */
  order: string;
}

/** A field of one file, or with no `side`, the join field. */
interface Column {
  side?: number;
  field: number;
}

const field: ValueType<number> = {
  name: "FIELD",
  parse(text) {
    if (/^\s*\+?0*[1-9]\d*$/.test(text)) return Number(text) - 1;
    throw new CommandError(`invalid field number: ${quoteValue(text)}`);
  },
};

const side: ValueType<number> = {
  name: "1|2",
  parse(text) {
    if (text === "1" || text === "2") return Number(text) - 1;
    throw new CommandError(`invalid file number: ${quoteValue(text)}`);
  },
};

const options = {
  also: { short: "a", long: false, value: side, many: true, help: "also print this file's lines that have no match" },
  filler: {
    short: "e",
    long: false,
    value: named("TEXT"),
    default: "",
    help: "print TEXT for an empty or missing field",
  },
  ignoreCase: { short: "i", help: "take capitals and small letters as the same" },
  bothFields: { short: "j", long: false, value: field, many: true, help: "join on this field of both files" },
  format: {
    short: "o",
    long: false,
    value: named("FORMAT"),
    many: true,
    help: "print these fields, such as 0,1.2,2.3; with auto, as many as the first lines have",
  },
  separator: {
    short: "t",
    long: false,
    value: named("CHAR"),
    many: true,
    help: "fields are separated by CHAR instead of blanks",
  },
  only: { short: "v", long: false, value: side, many: true, help: "print only this file's lines that have no match" },
  firstField: { short: "1", long: false, value: field, many: true, help: "join on this field of FILE1" },
  secondField: { short: "2", long: false, value: field, many: true, help: "join on this field of FILE2" },
  ...ORDER_OPTIONS,
  header: { help: "join the first lines whatever their keys, as headings" },
  zeroTerminated: ZERO_TERMINATED,
} as const;

type Flags = Arguments<typeof options>["flags"];

export const join = defineCommand({
  name: "join",
  summary: "Join the lines of two sorted files that have the same key",
  operands: { name: "FILE1 FILE2", min: 2, many: true, complete: "path" },
  options,
  lastWins: [["checkOrder", "nocheckOrder"]],

  run(ctx, { flags, operands }) {
    // The old form `-o 1.1 2.2 a b` spreads the format over several words.
    const extra = operands.slice(0, -2);
    if (extra.length > 0 && (flags.format.length === 0 || !extra.every((word) => /^(0|[12]\.\d)/.test(word)))) {
      throw new UsageError(`extra operand ${quoteValue(operands[2])}`);
    }
    const names = operands.slice(-2);
    if (names.every((name) => name === "-")) throw new CommandError("both files cannot be standard input");
    const formats = [...flags.format, ...extra].filter((format) => format !== "auto");
    return new Joiner(
      ctx,
      flags,
      names,
      formats.flatMap((format) => format.split(/[, \t]/).map(parseColumn)),
    ).run();
  },
});

function parseColumn(spec: string): Column {
  if (spec === "0") return { field: 0 };
  if (/^[12]\./.test(spec)) return { side: Number(spec[0]) - 1, field: field.parse(spec.slice(2), "-o") };
  throw new CommandError(
    `invalid ${/^[012]/.test(spec) ? "field specifier" : "file number in field spec"}: ${quoteValue(spec)}`,
  );
}

function keyField(given: readonly number[]): number {
  const other = given.find((value) => value !== given[0]);
  if (other !== undefined) throw new CommandError(`incompatible join fields ${given[0]}, ${other}`);
  return given[0] ?? 0;
}

/** Undefined for blanks; a newline makes the whole line one field. */
function separatorOf(given: readonly string[]): string | undefined {
  if (new Set(given).size > 1) throw new CommandError("incompatible tabs");
  const [text] = given;
  if (text === "" || text === "\\0") return text === "" ? "\n" : "\0";
  if (text !== undefined && byteLength(text) > 1) throw new CommandError(`multi-character tab ${quoteValue(text)}`);
  return text;
}

const IRREGULAR_BLANKS = /^ | {2}|[\t\n]/;

/** Leaves one space between fields. */
function closeUp(text: string): string {
  return IRREGULAR_BLANKS.test(text) ? text.replace(/[ \t\n]+/g, " ").replace(/^ /, "") : text;
}

interface Source {
  side: number;
  name: string;
  lines: BatchCursor<string>;
  keyField: number;
  printsUnmatched: boolean;
  lineNumber: number;
  previous: Line | null;
  /** How many fields `-o auto` prints. */
  width: number | undefined;
}

class Joiner {
  private readonly separator: string | undefined;
  /** What is printed between fields, and what divides them in a Line. */
  private readonly gap: string;
  private readonly boundary: string;
  private readonly check: OrderCheck;
  private readonly sources: Source[];

  constructor(
    private readonly ctx: Context,
    private readonly flags: Flags,
    names: string[],
    private readonly columns: Column[],
  ) {
    this.separator = separatorOf(flags.separator);
    this.gap = this.separator ?? " ";
    this.boundary = this.gap === "\n" ? lineEnd(flags) : this.gap;
    this.check = new OrderCheck(ctx, flags);
    this.sources = names.map((name, side) => ({
      side,
      name,
      keyField: keyField([...flags.bothFields, ...(side === 0 ? flags.firstField : flags.secondField)]),
      lines: openLines(ctx, name, lineEnd(flags), LONGEST_PARSED_LINE),
      printsUnmatched: flags.also.includes(side) || flags.only.includes(side),
      lineNumber: 0,
      previous: null,
      width: undefined,
    }));
  }

  async run(): Promise<void> {
    const { sources, check } = this;
    const heads = await this.readFirstLines();
    while (heads[0] !== null && heads[1] !== null) {
      const key = heads[0].order;
      const order = key === heads[1].order ? 0 : compareText(key, heads[1].order);
      if (order !== 0) {
        const source = sources[order < 0 ? 0 : 1];
        this.printUnmatched(source, heads[source.side]);
        heads[source.side] = this.parse(source, source.lines.take() ?? (await source.lines.refill()));
        check.hasUnmatched = true;
        continue;
      }
      const groups: Line[][] = [[], []];
      let held = 0;
      for (const source of sources) {
        for (let line = heads[source.side]; line?.order === key; line = heads[source.side]) {
          groups[source.side].push(line);
          held += this.hold(line);
          heads[source.side] = this.parse(source, source.lines.take() ?? (await source.lines.refill()));
        }
      }
      for (const left of this.flags.only.length === 0 ? groups[0] : []) {
        for (const right of groups[1]) if (this.print(left, right)) await this.ctx.flush();
      }
      this.ctx.release(held);
    }
    for (const source of sources) await this.readRest(source, heads[source.side]);
    check.finish();
  }

  private hold({ text }: Line): number {
    const size = text.length + 4 * LINE_OVERHEAD;
    this.ctx.hold(size);
    return size;
  }

  private async readFirstLines(): Promise<(Line | null)[]> {
    const heads: (Line | null)[] = [];
    for (const source of this.sources) {
      const line = this.parse(source, await source.lines.refill());
      if (this.flags.format.includes("auto")) source.width = this.fieldsOf(line).length;
      heads.push(line);
    }
    if (!this.flags.header || heads.every((line) => line === null)) return heads;
    this.print(heads[0], heads[1]);
    for (const source of this.sources) {
      source.previous = null;
      heads[source.side] = this.parse(source, source.lines.take() ?? (await source.lines.refill()));
    }
    return heads;
  }

  private async readRest(source: Source, first: Line | null): Promise<void> {
    for (let line = first; line !== null && (source.printsUnmatched || this.check.watches(source.side)); ) {
      this.printUnmatched(source, line);
      line = this.parse(source, source.lines.take() ?? (await source.lines.refill()));
    }
  }

  private fieldsOf(line: Line | null): string[] {
    return line === null || line.text === "" ? [] : line.text.split(this.boundary);
  }

  private locateKey(text: string, keyField: number): Line {
    let keyStart = text === "" ? -1 : 0;
    for (let left = keyField; left > 0 && keyStart >= 0; left--)
      keyStart = text.indexOf(this.boundary, keyStart) + 1 || -1;
    const keyEnd = text.indexOf(this.boundary, keyStart);
    const key = keyStart < 0 ? "" : text.slice(keyStart, keyEnd < 0 ? text.length : keyEnd);
    return { text, keyStart, key, order: this.flags.ignoreCase ? upperAscii(key) : key };
  }

  private parse(source: Source, text: string | null): Line | null {
    if (text === null) return null;
    const line = this.locateKey(this.separator === undefined ? closeUp(text) : text, source.keyField);
    source.lineNumber++;
    if (
      source.previous !== null &&
      this.check.watches(source.side) &&
      compareText(source.previous.order, line.order) > 0
    ) {
      this.check.report(source.side, `${source.name}:${source.lineNumber}: is not sorted: ${text}`);
    }
    source.previous = line;
    return line;
  }

  private printUnmatched({ side, printsUnmatched }: Source, line: Line | null): void {
    if (printsUnmatched) this.print(side === 0 ? line : null, side === 0 ? null : line);
  }

  /** The fields besides the key, each after a gap. */
  private othersOf(line: Line | null, { keyField, width }: Source): string {
    const { gap } = this;
    const { filler } = this.flags;
    if (filler !== "" || width !== undefined) {
      const fields = this.fieldsOf(line);
      let others = "";
      for (let at = 0; at < (width ?? fields.length); at++) if (at !== keyField) others += gap + (fields[at] || filler);
      return others;
    }
    if (line === null || line.text === "") return "";
    const { text, keyStart, key } = line;
    if (keyStart < 0) return gap + text;
    return (keyStart > 0 ? gap + text.slice(0, keyStart - 1) : "") + text.slice(keyStart + key.length);
  }

  private chosenOf(key: string, left: Line | null, right: Line | null): string {
    const fields = [this.fieldsOf(left), this.fieldsOf(right)];
    return this.columns
      .map(({ side, field }) => (side === undefined ? key : fields[side][field] || this.flags.filler))
      .join(this.gap);
  }

  /** Tells whether it is time to flush. */
  private print(left: Line | null, right: Line | null): boolean {
    const { sources, flags } = this;
    const key = (left ?? right)?.key || flags.filler;
    const row =
      this.columns.length > 0
        ? this.chosenOf(key, left, right)
        : key + this.othersOf(left, sources[0]) + this.othersOf(right, sources[1]);
    return this.ctx.stdout.queue(row + lineEnd(flags));
  }
}
