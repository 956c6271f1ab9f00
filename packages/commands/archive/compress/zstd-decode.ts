// Decodes the blocks of a Zstandard frame (RFC 8878).
import { CorruptData } from "../deflate.js";
import {
  BLOCK_BYTES,
  buildStates,
  type Field,
  highestBit,
  LENGTHS,
  LITERALS,
  OFFSET_BIAS,
  OFFSETS,
  type State,
} from "./zstd-format.js";

const LONGEST_CODE = 11;
const MOST_ACCURACY = 9;

export function check(isSound: unknown): asserts isSound {
  if (!isSound) throw new CorruptData("data corruption detected");
}

/** Up to 24 bits, from a position in bits. What lies outside the bytes is 0. */
function bitsAt(bytes: Buffer, position: number, count: number): number {
  const at = position >> 3;
  const word = bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
  return (word >>> (position & 7)) & ((1 << count) - 1);
}

/** Bits that are read from the end, where a 1 marks their start. */
class Backward {
  /** How many are left; negative once more have been read than there are. */
  left: number;

  constructor(private readonly bytes: Buffer) {
    check(bytes[bytes.length - 1]);
    this.left = 8 * (bytes.length - 1) + highestBit(bytes[bytes.length - 1]);
  }

  read(count: number): number {
    if (count > 24) return this.read(count - 16) * 2 ** 16 + this.read(16);
    this.left -= count;
    return bitsAt(this.bytes, this.left, count);
  }

  first(states: readonly State[]): State {
    return states[this.read(highestBit(states.length))];
  }

  next(states: readonly State[], { base, bits }: State): State {
    return states[base + this.read(bits)];
  }
}

class Forward {
  private position = 0;

  constructor(private readonly bytes: Buffer) {}

  read(count: number): number {
    this.position += count;
    check(this.position <= 8 * this.bytes.length);
    return bitsAt(this.bytes, this.position - count, count);
  }

  /** By default, all that is left. */
  take(length = this.bytes.length - this.position / 8): Buffer {
    this.position += 8 * length;
    check(this.position <= 8 * this.bytes.length);
    return this.bytes.subarray(this.position / 8 - length, this.position / 8);
  }

  readStates(): State[] {
    const accuracy = this.read(4) + 5;
    check(accuracy <= MOST_ACCURACY);
    const weights: number[] = [];
    for (let left = 1 << accuracy; left > 0; ) {
      // Small values take a bit less.
      const bits = highestBit(left + 1);
      const small = (2 << bits) - 2 - left;
      const low = this.read(bits);
      const weight = (low >= small && this.read(1) ? low + (1 << bits) - small : low) - 1;
      weights.push(weight);
      left -= Math.abs(weight);
      for (let zeros = weight === 0 ? 3 : 0; zeros === 3 && weights.length < 256; ) {
        zeros = this.read(2);
        weights.push(...Array(zeros).fill(0));
      }
      check(weights.length <= 256 && left >= 0);
    }
    this.read(-this.position & 7);
    return buildStates(weights);
  }
}

function readWeights(reader: Forward): number[] {
  const size = reader.read(8);
  if (size >= 128)
    return [...reader.take((size - 126) >> 1)].flatMap((byte) => [byte >> 4, byte & 15]).slice(0, size - 127);
  const section = new Forward(reader.take(size));
  const states = section.readStates();
  const bits = new Backward(section.take());
  const weights: number[] = [];
  // Two states take turns, until the bits run out.
  for (let [state, other] = [bits.first(states), bits.first(states)]; ; ) {
    check(weights.push(state.symbol) < 255);
    [state, other] = [other, bits.next(states, state)];
    if (bits.left < 0) return [...weights, state.symbol];
  }
}

/** A table of Huffman codes, by the longest code's worth of bits. Each entry is a length and, in its low byte, a symbol. */
function readHuffman(reader: Forward): Uint16Array {
  const weights = readWeights(reader);
  const used = weights.reduce((sum, weight) => sum + Math.floor(2 ** (weight - 1)), 0);
  check(used > 0 && used < 2 ** LONGEST_CODE);
  const table = new Uint16Array(2 << highestBit(used));
  const longest = highestBit(table.length);
  // The last symbol's weight is whatever fills the table.
  check(Number.isInteger(Math.log2(table.length - used)));
  weights.push(highestBit(table.length - used) + 1);
  for (let weight = 1, at = 0; weight <= longest; weight++) {
    for (const [symbol, own] of weights.entries()) {
      if (own !== weight) continue;
      table.fill(((longest + 1 - weight) << 8) | symbol, at, at + (1 << (weight - 1)));
      at += 1 << (weight - 1);
    }
  }
  return table;
}

export class BlockDecoder {
  /** What has been decoded, of which the last `windowBytes` are kept. */
  private readonly history: Buffer;
  private end = 0;
  private huffman: Uint16Array | undefined = undefined;
  private readonly tables = new Map<Field, readonly State[]>();
  private offsets = [1, 4, 8];

  /** Allocates twice the window, and a block more. */
  constructor(private readonly windowBytes: number) {
    this.history = Buffer.alloc(2 * windowBytes + BLOCK_BYTES);
  }

  /** Gives the plain bytes of the next block. */
  decode(content: Buffer, isCompressed: boolean): Buffer {
    const { history, windowBytes } = this;
    if (this.end > 2 * windowBytes) this.end = history.copy(history, 0, this.end - windowBytes, this.end);
    const start = this.end;
    const reader = new Forward(content);
    const rest = isCompressed ? this.runSequences(this.readLiterals(reader), reader) : content;
    check(this.end - start + rest.length <= BLOCK_BYTES);
    this.end += rest.copy(history, this.end);
    return Buffer.from(history.subarray(start, this.end));
  }

  private readLiterals(reader: Forward): Buffer {
    const type = reader.read(2);
    if (type < 2) {
      const size = reader.read(reader.read(1) ? (reader.read(1) ? 20 : 12) : 5);
      return type === 0 ? reader.take(size) : Buffer.alloc(size, reader.read(8));
    }
    const format = reader.read(2);
    const sizeBits = [10, 10, 14, 18][format];
    const literals = Buffer.alloc(reader.read(sizeBits));
    const section = new Forward(reader.take(reader.read(sizeBits)));
    const table = type === 2 ? readHuffman(section) : this.huffman;
    check(table);
    this.huffman = table;
    const longest = highestBit(table.length);
    const sizes = format === 0 ? [undefined] : [section.read(16), section.read(16), section.read(16), undefined];
    const share = Math.ceil(literals.length / sizes.length);
    for (const [index, size] of sizes.entries()) {
      const bits = new Backward(section.take(size));
      for (let at = index * share, end = Math.min(at + share, literals.length); at < end; at++) {
        const entry = table[bits.read(longest)];
        bits.left += longest - (entry >> 8);
        literals[at] = entry;
      }
      check(bits.left === 0);
    }
    return literals;
  }

  private readTable(reader: Forward, field: Field, mode: number): readonly State[] {
    let states = mode === 0 ? field.predefined : this.tables.get(field);
    if (mode === 1) states = [{ symbol: reader.read(8), bits: 0, base: 0 }];
    else if (mode === 2) states = reader.readStates();
    check(states?.every(({ symbol }) => symbol < field.bases.length));
    this.tables.set(field, states as State[]);
    return states as State[];
  }

  private resolveOffset(value: number, hasLiterals: boolean): number {
    const [first, second, third] = this.offsets;
    const choice = hasLiterals ? value - 1 : value;
    const offset = value > OFFSET_BIAS ? value - OFFSET_BIAS : (this.offsets[choice] ?? first - 1);
    if (choice > 0) this.offsets = [offset, first, choice === 1 ? third : second];
    return offset;
  }

  /** Gives the literals that follow the last match. */
  private runSequences(literals: Buffer, reader: Forward): Buffer {
    const lead = reader.read(8);
    const count = lead < 0x80 ? lead : lead < 0xff ? ((lead - 0x80) << 8) + reader.read(8) : reader.read(16) + 0x7f00;
    if (count === 0) return literals;
    const modes = reader.read(8);
    const tables = [LITERALS, OFFSETS, LENGTHS].map((field, at) =>
      this.readTable(reader, field, (modes >> (6 - 2 * at)) & 3),
    );
    const bits = new Backward(reader.take());
    const states = tables.map((table) => bits.first(table));
    const number = ({ bases, extraBits }: Field, { symbol }: State): number =>
      bases[symbol] + bits.read(extraBits[symbol]);
    const { history } = this;
    const limit = this.end + BLOCK_BYTES;
    let { end } = this;
    let taken = 0;
    for (let left = count; left > 0; left--) {
      const value = number(OFFSETS, states[1]);
      const length = number(LENGTHS, states[2]);
      const plain = number(LITERALS, states[0]);
      const offset = this.resolveOffset(value, plain > 0);
      check(taken + plain <= literals.length && end + plain + length <= limit && offset > 0 && offset <= end + plain);
      for (const stop = end + plain; end < stop; end++) history[end] = literals[taken++];
      for (const stop = end + length; end < stop; end++) history[end] = history[end - offset];
      if (left > 1) for (const at of [0, 2, 1]) states[at] = bits.next(tables[at], states[at]);
    }
    check(bits.left === 0);
    this.end = end;
    return literals.subarray(taken);
  }
}
