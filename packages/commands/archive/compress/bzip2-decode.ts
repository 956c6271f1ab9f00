import { CHUNK_BYTES, type Context, costOfScanning, type Input } from "../../../kit/index.js";
import { forwardCrc } from "../../shared/crc.js";
import { CorruptData } from "../deflate.js";
import { BitReader } from "./bits.js";
import {
  BLOCK_MARK,
  BLOCK_UNIT,
  byCodeLength,
  combineCrcs,
  END_MARK,
  GROUP,
  MOST_TABLES,
  moveToFront,
  RUN,
} from "./bzip2-format.js";

const LONGEST_CODE = 20;

function check(condition: boolean): void {
  if (!condition) throw new CorruptData("data integrity error when decompressing");
}

class CodeTable {
  private readonly counts = new Uint16Array(LONGEST_CODE + 1);
  private readonly symbols: number[];

  constructor(bits: BitReader, size: number) {
    const lengths: number[] = [];
    for (let length = bits.read(5); lengths.length < size; ) {
      check(length >= 1 && length <= LONGEST_CODE);
      if (bits.read(1)) length += bits.read(1) ? -1 : 1;
      else {
        lengths.push(length);
        this.counts[length]++;
      }
    }
    this.symbols = byCodeLength(lengths);
  }

  read(bits: BitReader): number {
    for (let length = 1, code = 0, skipped = 0; ; length++) {
      check(length <= LONGEST_CODE);
      code = 2 * code + bits.read(1);
      if (code < this.counts[length]) return this.symbols[skipped + code];
      code -= this.counts[length];
      skipped += this.counts[length];
    }
  }
}

function readAlphabet(bits: BitReader): Uint8Array {
  const used: number[] = [];
  const rows = bits.read(16);
  for (let byte = 0; byte < 256; byte++) if (rows & (0x8000 >> (byte >> 4)) && bits.read(1)) used.push(byte);
  return Uint8Array.from(used);
}

/** The table for each group of symbols. */
async function readTables(bits: BitReader, symbolCount: number): Promise<CodeTable[]> {
  const order = Uint8Array.from(Array(bits.read(3)).keys());
  const selectors: number[] = [];
  check(order.length >= 2 && order.length <= MOST_TABLES);
  for (let left = bits.read(15); left > 0; left--) {
    if (bits.isLow) await bits.refill();
    let index = 0;
    while (bits.read(1)) check(++index < order.length);
    selectors.push(moveToFront(order, index));
  }
  const tables: CodeTable[] = [];
  while (tables.length < order.length) {
    await bits.refill();
    tables.push(new CodeTable(bits, symbolCount));
  }
  return selectors.map((selector) => tables[selector]);
}

/** The last column of the sorted rotations. */
async function readColumn(bits: BitReader, capacity: number): Promise<Uint8Array> {
  const alphabet = readAlphabet(bits);
  const column = new Uint8Array(capacity);
  let size = 0;
  let weight = 1;
  for (const table of await readTables(bits, alphabet.length + 2)) {
    if (bits.isLow) await bits.refill();
    for (let left = GROUP; left > 0; left--) {
      const symbol = table.read(bits);
      if (symbol > alphabet.length) return column.subarray(0, size);
      // The first two symbols are the digits of a count of repeats.
      const count = symbol < 2 ? weight * (symbol + 1) : 1;
      const byte = symbol < 2 ? alphabet[0] : moveToFront(alphabet, symbol - 1);
      weight = symbol < 2 ? 2 * weight : 1;
      check(size + count <= capacity);
      for (const end = size + count; size < end; ) column[size++] = byte;
    }
  }
  throw new CorruptData("a block has no end");
}

function* restore(column: Uint8Array, origin: number): Generator<Buffer> {
  const starts = new Int32Array(257);
  const next = new Int32Array(column.length);
  for (let at = 0; at < column.length; at++) starts[column[at] + 1]++;
  for (let byte = 0; byte < 256; byte++) starts[byte + 1] += starts[byte];
  for (let at = 0; at < column.length; at++) next[starts[column[at]]++] = at;
  for (let left = column.length, row = origin, streak = 0, previous = -1; left > 0; ) {
    const bytes = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, 256 * left) + 256);
    let size = 0;
    for (; left > 0 && size < CHUNK_BYTES; left--) {
      row = next[row];
      const byte = column[row];
      if (streak === RUN) {
        for (const end = size + byte; size < end; ) bytes[size++] = previous;
        streak = 0;
      } else {
        streak = byte === previous ? streak + 1 : 1;
        bytes[size++] = previous = byte;
      }
    }
    yield bytes.subarray(0, size);
  }
}

/** Reads a stream after its `BZh`. */
export async function* decodeBzip2(ctx: Context, input: Input): AsyncGenerator<Buffer> {
  const bits = new BitReader(input);
  await bits.refill();
  const level = bits.read(8) - 0x30;
  check(level >= 1 && level <= 9);
  ctx.admit(5 * level * BLOCK_UNIT);
  for (let total = 0; ; await bits.refill()) {
    const mark = [bits.read(24), bits.read(24)].join();
    const expected = bits.read32();
    if (mark === END_MARK.join()) {
      check(expected === total);
      return bits.close();
    }
    check(mark === BLOCK_MARK.join() && bits.read(1) === 0);
    const origin = bits.read(24);
    const column = await readColumn(bits, level * BLOCK_UNIT);
    check(origin < column.length);
    let crc = -1;
    for (const bytes of restore(column, origin)) {
      crc = forwardCrc(bytes, crc);
      await ctx.tick(costOfScanning(bytes.length));
      yield bytes;
    }
    check(~crc === expected);
    total = combineCrcs(total, expected);
  }
}
