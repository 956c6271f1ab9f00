// LZMA's probability model. One description serves both ways: each step takes the value to write, which a decoder
// disregards, and gives the value that was coded.
import { CorruptData } from "../deflate.js";

export interface RangeCoder {
  /** Codes a bit whose chance of being 0 is `chance` in 2048. */
  bit(chance: number, value: number): number;
  /** Codes a bit that is as likely one way as the other. */
  plainBit(value: number): number;
}

const TOP = 2 ** 24;

export class RangeDecoder implements RangeCoder {
  private range = 0xffffffff;
  private code: number;
  private at = 5;

  constructor(private readonly bytes: Buffer) {
    if (bytes.length < 5) throw new CorruptData("Compressed data is corrupt");
    this.code = bytes.readUInt32BE(1);
  }

  private split(bound: number, upper: number): number {
    const bit = this.code < bound ? 0 : 1;
    this.code -= bit * bound;
    this.range = bit ? upper : bound;
    if (this.range < TOP) {
      this.range *= 256;
      this.code = this.code * 256 + (this.bytes[this.at++] ?? 0);
    }
    return bit;
  }

  bit(chance: number): number {
    const bound = (this.range >>> 11) * chance;
    return this.split(bound, this.range - bound);
  }

  plainBit(): number {
    return this.split(this.range >>> 1, this.range >>> 1);
  }
}

export class RangeEncoder implements RangeCoder {
  readonly bytes: number[] = [0];
  private range = 0xffffffff;
  private low = 0;

  private shift(): void {
    // A carry runs back through the bytes already written.
    if (this.low > 0xffffffff) for (let at = this.bytes.length - 1; ++this.bytes[at] === 256; ) this.bytes[at--] = 0;
    this.bytes.push(this.low >>> 24);
    this.low = (this.low & 0xffffff) * 256;
  }

  private split(bound: number, upper: number, bit: number): number {
    this.low += bit * bound;
    this.range = bit ? upper : bound;
    if (this.range < TOP) {
      this.range *= 256;
      this.shift();
    }
    return bit;
  }

  bit(chance: number, value: number): number {
    const bound = (this.range >>> 11) * chance;
    return this.split(bound, this.range - bound, value);
  }

  plainBit(value: number): number {
    return this.split(this.range >>> 1, this.range >>> 1, value);
  }

  finish(): Buffer {
    for (let left = 4; left > 0; left--) this.shift();
    return Buffer.from(this.bytes);
  }
}

const SHORTEST_MATCH = 2;
export const LONGEST_MATCH = 273;

// Where each family of probabilities starts.
const IS_MATCH = 0;
const IS_LONG_REPEAT = 256;
const REPEAT_CHOICE = 512;
const SLOT = 768;
const NEAR_DISTANCE = 1024;
const ALIGNMENT = 1280;
const MATCH_LENGTH = 1536;
const REPEAT_LENGTH = 2304;
const LITERAL = 3072;
/** Lower states follow a literal. */
const AFTER_MATCH = 7;

export class LzmaModel {
  /** The last four distances, less one, most recent first. */
  readonly distances = [0, 0, 0, 0];
  /** Each chunk has its own. */
  coder!: RangeCoder;
  private readonly chances: Uint16Array;
  private readonly contextBits: number;
  private readonly literalMask: number;
  private readonly positionMask: number;
  private state = 0;

  constructor(readonly properties: number) {
    const literalBits = Math.floor(properties / 9) % 5;
    this.contextBits = properties % 9;
    if (properties >= 225 || this.contextBits + literalBits > 4) throw new CorruptData("Compressed data is corrupt");
    this.literalMask = (1 << literalBits) - 1;
    this.positionMask = (1 << Math.floor(properties / 45)) - 1;
    this.chances = new Uint16Array(LITERAL + (0x300 << (this.contextBits + literalBits))).fill(1024);
  }

  private bit(index: number, value: number | boolean): number {
    const chance = this.chances[index];
    const bit = this.coder.bit(chance, value ? 1 : 0);
    this.chances[index] = bit ? chance - (chance >> 5) : chance + ((2048 - chance) >> 5);
    return bit;
  }

  private tree(base: number, width: number, value: number): number {
    let node = 1;
    for (let shift = width - 1; shift >= 0; shift--) node = 2 * node + this.bit(base + node, (value >> shift) & 1);
    return node - (1 << width);
  }

  private reversedTree(base: number, width: number, value: number): number {
    let coded = 0;
    for (let shift = 0, node = 1; shift < width; shift++) {
      const bit = this.bit(base + node, (value >> shift) & 1);
      node = 2 * node + bit;
      coded |= bit << shift;
    }
    return coded;
  }

  private literal(data: Uint8Array, at: number): void {
    const context =
      ((at & this.literalMask) << this.contextBits) + ((at > 0 ? data[at - 1] : 0) >> (8 - this.contextBits));
    const base = LITERAL + 0x300 * context;
    const guess = this.state < AFTER_MATCH ? 0 : data[at - this.distances[0] - 1];
    let node = 1;
    for (let shift = 7, agrees = this.state >= AFTER_MATCH; shift >= 0; shift--) {
      const guessed = (guess >> shift) & 1;
      const bit = this.bit(base + node + (agrees ? 256 + 256 * guessed : 0), (data[at] >> shift) & 1);
      agrees &&= bit === guessed;
      node = 2 * node + bit;
    }
    data[at] = node;
    this.state = this.state < 4 ? 0 : this.state - (this.state < 10 ? 3 : 6);
  }

  private length(base: number, phase: number, length: number): number {
    const value = length - SHORTEST_MATCH;
    if (!this.bit(base, value >= 8)) return SHORTEST_MATCH + this.tree(base + 8 + 8 * phase, 3, value);
    if (!this.bit(base + 1, value >= 16)) return SHORTEST_MATCH + 8 + this.tree(base + 256 + 8 * phase, 3, value - 8);
    return SHORTEST_MATCH + 16 + this.tree(base + 512, 8, value - 16);
  }

  private distance(length: number, distance: number): number {
    const top = 31 - Math.clz32(distance);
    const wanted = distance < 4 ? distance : 2 * top + ((distance >> (top - 1)) & 1);
    const slot = this.tree(SLOT + 64 * Math.min(3, length - SHORTEST_MATCH), 6, wanted);
    if (slot < 4) return slot;
    const width = (slot >> 1) - 1;
    const base = ((2 | (slot & 1)) << width) >>> 0;
    if (slot < 14) return base + this.reversedTree(NEAR_DISTANCE + base - slot, width, distance);
    let middle = 0;
    for (let shift = width - 1; shift >= 4; shift--) middle = 2 * middle + this.coder.plainBit((distance >> shift) & 1);
    return base + 16 * middle + this.reversedTree(ALIGNMENT, 4, distance);
  }

  /**
   * Codes the literal `data[at]` if `length` is 0, or else a match. Gives the length; a match's distance is then
   * `distances[0]`. The low bits of `at` must be those of the position since the dictionary was reset.
   */
  packet(data: Uint8Array, at: number, length: number, distance: number): number {
    const { state, distances } = this;
    const phase = at & this.positionMask;
    if (!this.bit(IS_MATCH + 16 * state + phase, length)) {
      this.literal(data, at);
      return 0;
    }
    const known = distances.indexOf(distance);
    // The number of 1s is 0 for a new distance, or else one more than the index of a recent one.
    let choice = 0;
    while (choice < 4 && this.bit(REPEAT_CHOICE + 16 * choice + state, known >= choice)) choice++;
    if (choice === 1 && !this.bit(IS_LONG_REPEAT + 16 * state + phase, length > 1)) {
      this.state = state < AFTER_MATCH ? 9 : 11;
      return 1;
    }
    const coded = this.length(choice === 0 ? MATCH_LENGTH : REPEAT_LENGTH, phase, length);
    const newest = choice === 0 ? this.distance(coded, distance) : distances[choice - 1];
    for (let index = choice === 0 ? 3 : choice - 1; index > 0; index--) distances[index] = distances[index - 1];
    distances[0] = newest;
    this.state = (state < AFTER_MATCH ? 7 : 10) + Math.sign(choice);
    return coded;
  }
}
