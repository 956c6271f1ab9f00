import { type Context, costOfScanning, perform, type Work } from "../../../kit/index.js";
import { forwardCrc } from "../../shared/crc.js";
import { BitWriter } from "./bits.js";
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

const LONGEST_CODE = 17;
const LONGEST_RUN = 255;
const REFINEMENTS = 4;

/** Sorts the rotations by ever longer prefixes, which bounds the work whatever the data. Gives their starts. */
function* sortRotations(block: Uint8Array): Work<Int32Array> {
  const { length } = block;
  const order = new Int32Array(length);
  const spare = Int32Array.from(order.keys());
  const rank = Int32Array.from(block);
  const starts = new Int32Array(Math.max(length, 256) + 1);
  for (let width = 0, classes = 0; width < length && classes < length; width = 2 * width || 1) {
    starts.fill(0);
    for (let at = 0; at < length; at++) starts[rank[at] + 1]++;
    for (let at = 1; at < starts.length; at++) starts[at] += starts[at - 1];
    if (width > 0) for (let at = 0; at < length; at++) spare[at] = (order[at] - width + length) % length;
    yield costOfScanning(length);
    for (let at = 0; at < length; at++) order[starts[rank[spare[at]]]++] = spare[at];
    yield costOfScanning(length);
    classes = 0;
    for (let at = 0, first = -1, second = -1; at < length; at++) {
      const start = order[at];
      if (rank[start] !== first || rank[(start + width) % length] !== second) classes++;
      first = rank[start];
      second = rank[(start + width) % length];
      spare[start] = classes - 1;
    }
    rank.set(spare);
    yield costOfScanning(length);
  }
  return order;
}

/** Move-to-front positions, with runs of zeros as numbers in the digits 0 and 1, and a last symbol for the end. */
function* toSymbols(block: Uint8Array, order: Int32Array, alphabet: Uint8Array): Work<Uint16Array> {
  const recent = alphabet.slice();
  const symbols = new Uint16Array(block.length + 1);
  let size = 0;
  let zeros = 0;
  const put = (symbol: number): void => {
    for (; zeros > 0; zeros = (zeros - 1) >> 1) symbols[size++] = (zeros - 1) & 1;
    symbols[size++] = symbol;
  };
  for (let at = 0; at < order.length; at++) {
    const byte = block[(order[at] || block.length) - 1];
    if (byte === recent[0]) zeros++;
    else {
      const index = recent.indexOf(byte);
      moveToFront(recent, index);
      put(index + 1);
    }
    if ((at & 0xfff) === 0) yield 256;
  }
  put(alphabet.length + 1);
  return symbols.subarray(0, size);
}

/** Huffman's code lengths. If one is too long, the weights are evened out. */
function codeLengths(weights: number[]): number[] {
  const lengths = weights.map(() => 0);
  const trees = weights.map((weight, symbol) => ({ weight, symbols: [symbol] }));
  while (trees.length > 1) {
    const [left, right] = trees.sort((a, b) => b.weight - a.weight).splice(-2);
    const symbols = left.symbols.concat(right.symbols);
    for (const symbol of symbols) lengths[symbol]++;
    trees.push({ weight: left.weight + right.weight, symbols });
  }
  return Math.max(...lengths) > LONGEST_CODE ? codeLengths(weights.map((weight) => 1 + (weight >> 1))) : lengths;
}

/** Fits tables to the groups that use them, and groups to the tables that suit them, in turn. */
function* chooseTables(groups: Uint16Array[], symbolCount: number): Work<{ tables: number[][]; selectors: number[] }> {
  const count = Math.min(MOST_TABLES, 2 + (groups.length >> 5));
  const selectors = groups.map((_, index) => Math.floor((index * count) / groups.length));
  let tables: number[][] = [];
  for (let round = 0; round <= REFINEMENTS; round++) {
    const weights = Array.from({ length: count }, () => Array<number>(symbolCount).fill(1));
    for (const [index, group] of groups.entries()) {
      const costs = tables.map((lengths) => group.reduce((sum, symbol) => sum + lengths[symbol], 0));
      if (round > 0) selectors[index] = costs.indexOf(Math.min(...costs));
      for (const symbol of group) weights[selectors[index]][symbol] += 2;
      yield 4;
    }
    tables = weights.map(codeLengths);
  }
  return { tables, selectors };
}

/** Gives the code of each symbol. */
function writeTable(bits: BitWriter, lengths: number[]): number[] {
  let present = lengths[0];
  bits.write(5, present);
  for (const length of lengths) {
    for (; present !== length; present += Math.sign(length - present)) bits.write(2, present < length ? 2 : 3);
    bits.write(1, 0);
  }
  const codes = lengths.slice();
  let next = 0;
  for (const symbol of byCodeLength(lengths)) {
    codes[symbol] = next >> (LONGEST_CODE - lengths[symbol]);
    next += 1 << (LONGEST_CODE - lengths[symbol]);
  }
  return codes;
}

function* writeBlock(bits: BitWriter, block: Uint8Array, crc: number): Work<void> {
  const order = yield* sortRotations(block);
  const used = new Set(block);
  const alphabet = Uint8Array.from(used).sort();
  const symbols = yield* toSymbols(block, order, alphabet);
  const groups = Array.from({ length: Math.ceil(symbols.length / GROUP) }, (_, at) =>
    symbols.subarray(at * GROUP, (at + 1) * GROUP),
  );
  const { tables, selectors } = yield* chooseTables(groups, alphabet.length + 2);
  for (const half of BLOCK_MARK) bits.write(24, half);
  bits.write32(crc);
  bits.write(1, 0);
  bits.write(24, order.indexOf(0));
  const rows = alphabet.reduce((mask, byte) => mask | (0x8000 >> (byte >> 4)), 0);
  bits.write(16, rows);
  for (let byte = 0; byte < 256; byte++) if (rows & (0x8000 >> (byte >> 4))) bits.write(1, Number(used.has(byte)));
  bits.write(3, tables.length);
  bits.write(15, selectors.length);
  const recent = Uint8Array.from(tables.keys());
  for (const selector of selectors) {
    const index = recent.indexOf(selector);
    moveToFront(recent, index);
    bits.write(index + 1, (2 << index) - 2);
  }
  const codes = tables.map((lengths) => writeTable(bits, lengths));
  for (const [index, table] of selectors.entries()) {
    for (const symbol of groups[index]) bits.write(tables[table][symbol], codes[table][symbol]);
    yield 2;
  }
}

/** A block being filled, with runs of bytes shortened. */
class Block {
  readonly bytes: Uint8Array;
  size = 0;
  crc = -1;
  private streak = 0;
  private previous = -1;

  constructor(capacity: number) {
    this.bytes = new Uint8Array(capacity);
  }

  /** Gives what did not fit. */
  fill(source: Buffer): Buffer {
    const { bytes } = this;
    let at = 0;
    for (; at < source.length && this.size + 2 <= bytes.length; at++) {
      this.streak = source[at] === this.previous && this.streak < LONGEST_RUN ? this.streak + 1 : 1;
      this.previous = source[at];
      if (this.streak > RUN) bytes[this.size - 1]++;
      else bytes[this.size++] = source[at];
      if (this.streak === RUN) this.size++;
    }
    this.crc = forwardCrc(source.subarray(0, at), this.crc);
    return source.subarray(at);
  }
}

export async function* encodeBzip2(ctx: Context, source: AsyncIterable<Buffer>, level: number): AsyncGenerator<Buffer> {
  const capacity = level * BLOCK_UNIT - 20;
  const bits = new BitWriter();
  let block = new Block(capacity);
  let total = 0;
  const finishBlock = async (): Promise<Buffer> => {
    ctx.admit(32 * block.size);
    await perform(writeBlock(bits, block.bytes.subarray(0, block.size), ~block.crc), ctx);
    total = combineCrcs(total, ~block.crc);
    return bits.take();
  };
  yield Buffer.from(`BZh${level}`);
  for await (const bytes of source) {
    for (let rest = block.fill(bytes); rest.length > 0; rest = block.fill(rest)) {
      yield await finishBlock();
      block = new Block(capacity);
    }
  }
  if (block.size > 0) yield await finishBlock();
  for (const half of END_MARK) bits.write(24, half);
  bits.write32(total);
  bits.write(7, 0);
  yield bits.take();
}
