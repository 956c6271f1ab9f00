import { codePointWidth } from "../../kit/formats.js";
import {
  type Awaitable,
  byteLength,
  type Chunk,
  type Context,
  defineCommand,
  type Input,
  joinBytes,
  openOperand,
  path,
  quoteName,
  quoteNameIfNeeded,
  SystemError,
  toBytes,
} from "../../kit/index.js";
import { characterBoundary, sequenceValue, validSequenceLength } from "../../kit/low-level.js";
import { countDelimiters } from "../shared/newlines.js";
import { FILES, readNames } from "./arguments.js";

const MEASURES = ["lines", "words", "chars", "bytes", "maxLineLength"] as const;
type Measure = (typeof MEASURES)[number];

export const wc = defineCommand({
  name: "wc",
  summary: "Count the lines, words and bytes of each file",
  operands: FILES,
  options: {
    bytes: { short: "c", help: "count bytes" },
    chars: { short: "m", help: "count characters" },
    lines: { short: "l", help: "count newlines" },
    files0From: { value: path, help: "take NUL-terminated file names from FILE" },
    maxLineLength: { short: "L", help: "give the width of the widest line" },
    words: { short: "w", help: "count words" },
  },

  async run(ctx, { flags, operands }) {
    const chosen = MEASURES.filter((measure) => flags[measure]);
    const measures: Measure[] = chosen.length > 0 ? chosen : ["lines", "words", "bytes"];
    const list = flags.files0From;
    if (list === undefined) return report(ctx, measures, operands.length > 0 ? operands : [undefined], true);
    const isFile = (list === "-" ? ctx.stdin.stat() : ctx.fs.tryStat(list))?.isFile() ?? false;
    return report(ctx, measures, await readNames(ctx, list, operands), isFile);
  },
});

/** A name that is undefined stands for stdin, unnamed. */
async function report(
  ctx: Context,
  measures: Measure[],
  names: (string | undefined)[],
  isAligned: boolean,
): Promise<void> {
  const width = isAligned && (measures.length > 1 || names.length > 1) ? columnWidth(ctx, names) : 1;
  const total = new Counter(measures);
  const print = (counter: Counter, name: string | undefined): Awaitable<void> => {
    const numbers = measures.map((measure) => String(counter[measure]).padStart(width)).join(" ");
    return ctx.stdout.write(
      name === undefined ? `${numbers}\n` : `${numbers} ${name.includes("\n") ? quoteName(name) : name}\n`,
    );
  };
  const visit = async (name: string | undefined): Promise<void> => {
    if (name === "") return ctx.fail("invalid zero-length file name");
    const counter = new Counter(measures);
    let input: Input;
    try {
      input = openOperand(ctx, name ?? "-");
    } catch (error) {
      if (!(error instanceof SystemError)) throw error;
      ctx.fail(`${quoteNameIfNeeded(name ?? "-")}: ${error.reason}`);
      return error.code === "EISDIR" ? print(counter, name) : undefined;
    }
    await counter.read(input);
    input.close();
    total.include(counter);
    await print(counter, name);
  };
  for (const name of names) await visit(name);
  if (names.length > 1) await print(total, "total");
}

function columnWidth(ctx: Context, names: (string | undefined)[]): number {
  let least = 1;
  let size = 0;
  for (const name of names) {
    const stats = name === undefined || name === "-" ? ctx.stdin.stat() : ctx.fs.tryStat(name);
    if (stats?.isFile()) size += stats.size;
    else if (stats !== undefined) least = 7;
  }
  return Math.max(least, String(size).length);
}

// A character that cannot be printed neither starts a word nor ends one.
const SPACE = 0;
const LETTER = 1;
const NEUTRAL = 2;
const BREAKS = /[\t-\r\p{Zs}\u2060]/u;
const ASCII_CLASSES = Uint8Array.from({ length: 0x80 }, (_, point) => classify(point));
/** Each class plus one, filled in as characters are met. */
const knownClasses = new Uint8Array(0x110000);

function classify(point: number): number {
  if (BREAKS.test(String.fromCodePoint(point))) return SPACE;
  return point === 0 || codePointWidth(point) < 0 ? NEUTRAL : LETTER;
}

function classOf(point: number): number {
  knownClasses[point] ||= classify(point) + 1;
  return knownClasses[point] - 1;
}

class Counter {
  lines = 0;
  words = 0;
  chars = 0;
  bytes = 0;
  maxLineLength = 0;
  private inWord = 0;
  private column = 0;
  /** The start of a character that the next chunk may complete. */
  private partial: Buffer | undefined = undefined;

  constructor(private readonly measures: Measure[]) {}

  async read(input: Input): Promise<void> {
    const { file } = input;
    const { measures } = this;
    if (file !== undefined && measures.length === 1 && measures[0] === "bytes") {
      this.bytes = Math.max(0, file.size - file.position);
      file.position += this.bytes;
      return;
    }
    const needsBytes = measures.includes("bytes");
    const needsLines = measures.includes("lines");
    const needsCharacters = measures.some((measure) => measure !== "lines" && measure !== "bytes");
    for await (const chunk of input.views()) {
      if (needsBytes) this.bytes += byteLength(chunk);
      if (needsLines) this.lines += countDelimiters(chunk, "\n");
      if (needsCharacters) this.addCharacters(chunk);
    }
  }

  include(other: Counter): void {
    for (const measure of MEASURES) {
      this[measure] =
        measure === "maxLineLength" ? Math.max(this[measure], other[measure]) : this[measure] + other[measure];
    }
  }

  private addCharacters(chunk: Chunk): void {
    const bytes = this.partial === undefined ? toBytes(chunk) : joinBytes([this.partial, chunk]);
    const end = characterBoundary(bytes);
    this.partial = end < bytes.length ? Buffer.from(bytes.subarray(end)) : undefined;
    const needsWidth = this.measures.includes("maxLineLength");
    for (let at = 0; at < end; )
      at = needsWidth || bytes[at] >= 0x80 ? this.addCharacter(bytes, at, needsWidth) : this.addAscii(bytes, at, end);
  }

  /** The `add` methods give where they stopped. */
  private addAscii(bytes: Buffer, start: number, end: number): number {
    const classes = ASCII_CLASSES;
    let { inWord } = this;
    let words = 0;
    let at = start;
    for (; at < end && bytes[at] < 0x80; at++) {
      const kind = classes[bytes[at]];
      words += kind & ~inWord & LETTER;
      inWord = (kind & LETTER) | (inWord & (kind >> 1));
    }
    this.inWord = inWord;
    this.words += words;
    this.chars += at - start;
    return at;
  }

  private addCharacter(bytes: Buffer, at: number, needsWidth: boolean): number {
    const length = validSequenceLength(bytes, at);
    if (length === 0) return at + 1;
    const point = sequenceValue(bytes, at, length);
    const kind = classOf(point);
    this.chars++;
    if (kind !== NEUTRAL) {
      this.words += kind & ~this.inWord;
      this.inWord = kind;
      if (needsWidth) this.advance(point);
    }
    return at + length;
  }

  private advance(point: number): void {
    if (point >= 0x20) this.column += codePointWidth(point);
    else if (point === 0x09) this.column += 8 - (this.column % 8);
    else if (point !== 0x0b) this.column = 0;
    if (this.column > this.maxLineLength) this.maxLineLength = this.column;
  }
}
