// Blocks of Zstandard (RFC 8878): matches within the block, plain literals and the predefined tables.
import { costOfMoving, type Work } from "../../../kit/index.js";
import { type Field, highestBit, LENGTHS, LITERALS, OFFSET_BIAS, OFFSETS } from "./zstd-format.js";

const SHORTEST_MATCH = 4;
const HASH_BITS = 15;

/** Bits in the reverse of the order in which they will be read. */
class BitStack {
  readonly bytes: number[] = [];
  private pending = 0;
  private count = 0;

  push(value: number, bits: number): void {
    this.pending |= value << this.count;
    for (this.count += bits; this.count >= 8; this.count -= 8, this.pending >>>= 8)
      this.bytes.push(this.pending & 0xff);
  }

  close(): void {
    this.push(1, 1);
    this.push(0, -this.count & 7);
  }
}

/** Writes one of a sequence's three numbers, by the predefined states. */
class FieldWriter {
  /** By symbol and following state, the state that leads there. */
  private readonly leading: number[][];

  constructor(private readonly field: Field) {
    this.leading = field.bases.map(() => []);
    for (const [state, { symbol, bits, base }] of field.predefined.entries())
      for (let value = 0; value < 1 << bits; value++) this.leading[symbol][base + value] = state;
  }

  private symbolOf(number: number): number {
    return this.field.bases.findLastIndex((base) => base <= number);
  }

  /** Gives the state for `number`. The last sequence has no `following` state. */
  pushMove(stack: BitStack, number: number, following: number | undefined): number {
    const state = this.leading[this.symbolOf(number)][following ?? 0];
    const { base, bits } = this.field.predefined[state];
    if (following !== undefined) stack.push(following - base, bits);
    return state;
  }

  pushExtra(stack: BitStack, number: number): void {
    const symbol = this.symbolOf(number);
    stack.push(number - this.field.bases[symbol], this.field.extraBits[symbol]);
  }

  pushState(stack: BitStack, state: number | undefined): void {
    stack.push(state ?? 0, highestBit(this.field.predefined.length));
  }
}

const [literalWriter, lengthWriter, offsetWriter] = [LITERALS, LENGTHS, OFFSETS].map((field) => new FieldWriter(field));

type Sequence = readonly [literals: number, length: number, offset: number];

/** `depth` is how many earlier places are tried for each match. */
function* findSequences(block: Buffer, depth: number): Work<Sequence[]> {
  const newest = new Int32Array(1 << HASH_BITS).fill(-1);
  const earlier = new Int32Array(block.length);
  const sequences: Sequence[] = [];
  for (let at = 0, covered = 0, work = 0; at + SHORTEST_MATCH <= block.length; at++) {
    const hash = Math.imul(block.readInt32LE(at), 0x9e3779b1) >>> (32 - HASH_BITS);
    earlier[at] = newest[hash];
    newest[hash] = at;
    if (at < covered) continue;
    let best = 0;
    let offset = 0;
    for (let from = earlier[at], tries = depth; from >= 0 && tries > 0; from = earlier[from], tries--) {
      let length = 0;
      while (at + length < block.length && block[from + length] === block[at + length]) length++;
      if (length > best) [best, offset] = [length, at - from];
      work += 4 + length;
    }
    if (best >= SHORTEST_MATCH) {
      sequences.push([at - covered, best, offset + OFFSET_BIAS]);
      covered = at + best;
    }
    if (++work < 65_536) continue;
    yield costOfMoving(work);
    work = 0;
  }
  return sequences;
}

/** The content of a compressed block, or undefined if it would save nothing. */
export function* compressBlock(block: Buffer, level: number): Work<Buffer | undefined> {
  const sequences = yield* findSequences(block, 2 * level);
  if (sequences.length === 0) return undefined;
  const stack = new BitStack();
  const states: (number | undefined)[] = [];
  for (const [literals, length, offset] of sequences.toReversed()) {
    states[2] = offsetWriter.pushMove(stack, offset, states[2]);
    states[1] = lengthWriter.pushMove(stack, length, states[1]);
    states[0] = literalWriter.pushMove(stack, literals, states[0]);
    literalWriter.pushExtra(stack, literals);
    lengthWriter.pushExtra(stack, length);
    offsetWriter.pushExtra(stack, offset);
    yield 1;
  }
  lengthWriter.pushState(stack, states[1]);
  offsetWriter.pushState(stack, states[2]);
  literalWriter.pushState(stack, states[0]);
  stack.close();

  const plain = Buffer.alloc(3 + block.length);
  let [at, end] = [0, 3];
  for (const [literals, length] of sequences) {
    end += block.copy(plain, end, at, at + literals);
    at += literals + length;
  }
  end += block.copy(plain, end, at);
  // The literals are raw, with a size of 20 bits.
  plain.writeUIntLE(((end - 3) << 4) | 0b1100, 0, 3);
  const count = sequences.length;
  const counted =
    count < 0x80
      ? [count]
      : count < 0x7f00
        ? [0x80 + (count >> 8), count & 0xff]
        : [0xff, count & 0xff, (count - 0x7f00) >> 8];
  const content = Buffer.concat([plain.subarray(0, end), Buffer.from([...counted, 0]), Buffer.from(stack.bytes)]);
  return content.length < block.length ? content : undefined;
}
