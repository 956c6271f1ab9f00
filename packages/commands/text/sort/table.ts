import {
  CHUNK_BYTES,
  type Chunk,
  CommandError,
  type Context,
  costOfHandling,
  costOfMoving,
  type Input,
  toByteString,
  toBytes,
  type Work,
} from "../../../kit/index.js";
import { NO_BYTES } from "../../../kit/low-level.js";
import { countDelimiters } from "../../shared/newlines.js";
import { KeyBuilder } from "../../shared/sort-key.js";
import { viewOf } from "../byte-strings.js";
import { type Encoder, encoderFor } from "./encode.js";
import { KeyFinder, type Ordering } from "./keys.js";
import { RadixSorter } from "./radix.js";

/** Offsets are 32-bit. */
const LARGEST_INPUT = 2 ** 31 - 1;
/** Lines at least this long are worth a call into the engine to copy. */
const LONG_LINE = 128;
/** How far past its end the last word of a line may reach. */
const SPILL = 3;
const NO_LINES = new Int32Array(0);

/** All the lines to sort, in one Buffer, at a cost of 23 bytes more for each. */
export class LineTable {
  private chunks: Buffer[] = [];
  private size = 0;
  private count = 0;
  private data: Buffer = NO_BYTES;
  /** Where each line starts, and then where the last one ends. */
  private offsets: Int32Array = NO_LINES;
  /** The numbers of the lines to print, in order. */
  private result: Int32Array = NO_LINES;
  private written = 0;

  constructor(
    private readonly ctx: Context,
    private readonly ordering: Ordering,
  ) {}

  async read(input: Input): Promise<void> {
    const { delimiter } = this.ordering;
    for await (const chunk of input.chunks()) this.add(chunk);
    const last = this.chunks.at(-1)?.at(-1);
    if (last !== undefined && last !== delimiter.charCodeAt(0)) this.add(delimiter);
  }

  private add(chunk: Chunk): void {
    const bytes = toBytes(chunk);
    this.ctx.hold(bytes.length);
    this.chunks.push(bytes);
    this.size += bytes.length;
    this.count += countDelimiters(bytes, this.ordering.delimiter);
    if (this.size > LARGEST_INPUT) throw new CommandError("input is larger than 2 GiB");
  }

  /** Sorts by the first key, then each run of equal lines by the next. So a key is extracted once at most. */
  *sort(): Work {
    const { ctx, count, ordering } = this;
    yield* this.index();
    ctx.hold(RadixSorter.size(count));
    const sorter = new RadixSorter(count, this.data);
    const { order, tied } = sorter;
    const scratch = new KeyBuilder(ctx);
    for (const key of ordering.keys) {
      const finder = new KeyFinder(key, ordering.separator);
      const encode = encoderFor(ctx, key.letters, ordering.salt);
      const isReversed = key.letters.includes("r");
      for (let from = tied.indexOf(1) - 1, to = 0; from >= 0; from = tied.indexOf(1, to) - 1) {
        for (to = from + 2; to < count && tied[to] === 1; ) to++;
        scratch.length = 0;
        for (let at = from; at < to; ) {
          const reached = this.extract(sorter, at, to, finder, encode, scratch);
          yield costOfHandling(reached - at);
          at = reached;
        }
        yield* sorter.sort(from, to, encode === undefined ? this.data : scratch.bytes, isReversed);
      }
    }
    let kept = ordering.isUnique ? 0 : count;
    if (ordering.isUnique)
      for (let place = 0; place < count; place++) if (tied[place] === 0) order[kept++] = order[place];
    this.result = order.subarray(0, kept);
    scratch.release();
  }

  /** Frees the sorter's memory, at the cost of copying the result out of it. */
  compact(): void {
    this.result = this.result.slice();
    this.ctx.release(RadixSorter.size(this.count) - this.result.byteLength);
  }

  private *index(): Work {
    const { chunks, ctx } = this;
    ctx.admit(this.size);
    ctx.hold(4 * this.count);
    this.data = chunks.length === 1 ? chunks[0] : Buffer.allocUnsafe(this.size);
    this.offsets = new Int32Array(this.count + 1);
    let filled = 0;
    let line = 0;
    for (const chunk of chunks) {
      if (chunk !== this.data) this.data.set(chunk, filled);
      line = findLines(chunk, this.ordering.delimiter, filled, this.offsets, line);
      filled += chunk.length;
      yield costOfMoving(chunk.length);
    }
    this.chunks = [];
  }

  /** Extracts keys for about a chunk's worth of the places from `from`, and gives the place where it stopped. */
  private extract(
    sorter: RadixSorter,
    from: number,
    to: number,
    finder: KeyFinder,
    encode: Encoder | undefined,
    scratch: KeyBuilder,
  ): number {
    const { data, offsets } = this;
    const { order, bounds } = sorter;
    let at = from;
    for (let left = CHUNK_BYTES; at < to && left > 0; at++) {
      const line = order[at];
      finder.find(data, offsets[line], offsets[line + 1] - 1);
      bounds[2 * line] = encode === undefined ? finder.start : scratch.length;
      encode?.(data, finder.start, finder.end, scratch);
      bounds[2 * line + 1] = encode === undefined ? finder.end : scratch.length;
      left -= 32 + finder.end - offsets[line];
    }
    return at;
  }

  /** The next part of the sorted output, or null at the end. */
  nextBlock(): Buffer | null {
    const { data, offsets, result } = this;
    if (this.written === result.length) return null;
    const block = Buffer.allocUnsafe(Math.min(this.size, CHUNK_BYTES) + SPILL);
    const source = viewOf(data);
    const target = viewOf(block);
    let filled = 0;
    let place = this.written;
    for (; place < result.length; place++) {
      const start = offsets[result[place]];
      const end = offsets[result[place] + 1];
      if (filled + end - start + SPILL > block.length) {
        if (filled > 0) break;
        this.written = place + 1;
        return data.subarray(start, end);
      }
      // A short line goes in whole words. The next overwrites what the last word brings along.
      if (end - start < LONG_LINE && end + SPILL <= data.length)
        for (let at = 0; at < end - start; at += 4)
          target.setInt32(filled + at, source.getInt32(start + at, true), true);
      else data.copy(block, filled, start, end);
      filled += end - start;
    }
    this.written = place;
    return block.subarray(0, filled);
  }
}

function findLines(chunk: Buffer, delimiter: string, base: number, offsets: Int32Array, known: number): number {
  // Searching a string is several times faster than a loop over bytes.
  const units = toByteString(chunk);
  let line = known;
  for (let at = units.indexOf(delimiter); at >= 0; at = units.indexOf(delimiter, at + 1))
    offsets[++line] = base + at + 1;
  return line;
}
