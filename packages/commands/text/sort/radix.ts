import { costOfMoving, type Work } from "../../../kit/index.js";

/** Groups smaller than this are sorted by insertion. */
const FEW = 20;
/** How many lines a pass handles between pauses. */
const SLICE = 8192;
/** One for each byte, after one for keys that have ended. */
const BUCKETS = 257;
const BYTES_PER_LINE = 19;
/** Of many more lines than this, a group of so many or fewer is sorted apart, where it stays in the processor's cache. */
const GROUP = 16_384;
const MANY = 8 * GROUP;

function ownSize(lineCount: number): number {
  return lineCount * BYTES_PER_LINE + BUCKETS * 4;
}

/** A stable sort of lines by ranges of bytes, from the first byte on. It takes time in proportion to the bytes. */
export class RadixSorter {
  /** The line numbers, in their order so far. */
  readonly order: Int32Array;
  /** For each place in `order`, whether its line is so far equal to the one before. */
  readonly tied: Uint8Array;
  /** Where the key of line n starts is at 2n, and where it ends at 2n + 1, so that one read of memory brings both. */
  readonly bounds: Int32Array;
  private readonly spare: Int32Array;
  private readonly buckets: Uint16Array;
  private readonly counts: Int32Array;
  private readonly apart: RadixSorter | undefined;
  private lowest = 0;
  private highest = 0;
  private data: Buffer;
  private direction = 1;

  static size(lineCount: number): number {
    return ownSize(lineCount) + (lineCount > MANY ? ownSize(GROUP) : 0);
  }

  constructor(count: number, data: Buffer) {
    const size = ownSize(count);
    // A part of Node's shared pool costs far less than a buffer of its own.
    const { buffer: memory, byteOffset } =
      size < Buffer.poolSize ? Buffer.allocUnsafe(size).fill(0) : Buffer.alloc(size);
    this.counts = new Int32Array(memory, byteOffset, BUCKETS);
    const base = byteOffset + BUCKETS * 4;
    this.order = new Int32Array(memory, base, count);
    this.bounds = new Int32Array(memory, base + 4 * count, 2 * count);
    this.spare = new Int32Array(memory, base + 12 * count, count);
    this.buckets = new Uint16Array(memory, base + 16 * count, count);
    this.tied = new Uint8Array(memory, base + 18 * count, count).fill(1, 1);
    for (let line = 0; line < count; line++) this.order[line] = line;
    this.data = data;
    this.apart = count > MANY ? new RadixSorter(GROUP, data) : undefined;
  }

  /** Sorts places `from` to `to`, which are all tied, by keys in `data`. Those that differ are then no longer tied. */
  *sort(from: number, to: number, data: Buffer, isReversed: boolean): Work {
    this.data = data;
    this.direction = isReversed ? -1 : 1;
    const pending = [from, to, 0];
    while (pending.length > 0) {
      const depth = pending.pop() as number;
      const high = pending.pop() as number;
      const low = pending.pop() as number;
      if (high - low < FEW) this.insertionSort(low, high, depth);
      else if (high - low <= GROUP && this.apart) yield* this.sortApart(this.apart, low, high, depth);
      else yield* this.partition(low, high, depth, pending);
      yield 1;
    }
  }

  private *sortApart(apart: RadixSorter, low: number, high: number, depth: number): Work {
    yield apart.borrow(this, low, high, depth);
    yield* apart.sort(0, high - low, this.data, this.direction < 0);
    apart.giveBack(this, low, high);
  }

  /** Takes the bounds of a group's keys. In so tight a loop the waits for memory overlap, those for the keys too. */
  private borrow(owner: RadixSorter, low: number, high: number, depth: number): number {
    const { order, bounds, buckets } = this;
    const { data } = owner;
    for (let at = 0; at < high - low; at++) {
      const line = owner.order[low + at];
      order[at] = at;
      bounds[2 * at] = owner.bounds[2 * line] + depth;
      bounds[2 * at + 1] = owner.bounds[2 * line + 1];
    }
    for (let at = 0; at < high - low; at++) buckets[at] = data[Math.min(bounds[2 * at], data.length - 1)];
    this.tied.fill(1, 1, high - low);
    return (high - low) >> 6;
  }

  private giveBack(owner: RadixSorter, low: number, high: number): void {
    const { order, spare, tied } = this;
    for (let at = 0; at < high - low; at++) spare[at] = owner.order[low + order[at]];
    owner.order.set(spare.subarray(0, high - low), low);
    owner.tied.set(tied.subarray(1, high - low), low + 1);
  }

  /** Skips what all the keys share, then groups them by their next byte. */
  private *partition(low: number, high: number, known: number, pending: number[]): Work {
    const model = this.order[low];
    let depth = this.bounds[2 * model + 1] - this.bounds[2 * model];
    for (let at = low; at < high && depth > known; at += SLICE) {
      depth = this.sharedLength(model, at, Math.min(at + SLICE, high), known, depth);
      yield costOfMoving(Math.min(SLICE, high - at) * (depth - known));
    }
    this.lowest = BUCKETS;
    this.highest = 0;
    for (let at = low; at < high; at += SLICE) yield this.count(at, Math.min(at + SLICE, high), depth);
    const { lowest, highest, counts } = this;
    if (lowest !== highest) {
      this.layOut(low, depth, pending);
      for (let at = low; at < high; at += SLICE) yield this.distribute(at, Math.min(at + SLICE, high));
      this.order.set(this.spare.subarray(low, high), low);
    }
    counts.fill(0, lowest, highest + 1);
  }

  private count(from: number, to: number, depth: number): number {
    const { order, bounds, data, buckets, counts } = this;
    let { lowest, highest } = this;
    for (let at = from; at < to; at++) {
      const line = order[at];
      const position = bounds[2 * line] + depth;
      const bucket = position < bounds[2 * line + 1] ? data[position] + 1 : 0;
      buckets[at] = bucket;
      if (counts[bucket]++ > 0) continue;
      if (bucket < lowest) lowest = bucket;
      if (bucket > highest) highest = bucket;
    }
    this.lowest = lowest;
    this.highest = highest;
    return (to - from) >> 6;
  }

  /** Turns each count into the place where its bucket starts, and queues the buckets that need more sorting. */
  private layOut(low: number, depth: number, pending: number[]): void {
    const { counts, lowest, highest, direction } = this;
    let place = low;
    for (let bucket = direction > 0 ? lowest : highest; bucket >= lowest && bucket <= highest; bucket += direction) {
      const size = counts[bucket];
      if (size === 0) continue;
      counts[bucket] = place;
      this.tied[place] = 0;
      if (size > 1 && bucket > 0) pending.push(place, place + size, depth + 1);
      place += size;
    }
  }

  private distribute(from: number, to: number): number {
    const { order, spare, buckets, counts } = this;
    for (let at = from; at < to; at++) spare[counts[buckets[at]]++] = order[at];
    return (to - from) >> 7;
  }

  /** How many bytes, up to `most`, the keys all share with that of line `model`. They are known to share `least`. */
  private sharedLength(model: number, from: number, to: number, least: number, most: number): number {
    const { order, bounds, data } = this;
    const modelStart = bounds[2 * model];
    let shared = most;
    for (let at = from; at < to && shared > least; at++) {
      const line = order[at];
      if (line === model) continue;
      const start = bounds[2 * line];
      const limit = Math.min(shared, bounds[2 * line + 1] - start);
      for (shared = least; shared < limit && data[start + shared] === data[modelStart + shared]; ) shared++;
    }
    return shared;
  }

  private insertionSort(low: number, high: number, depth: number): void {
    const { order, tied } = this;
    for (let next = low + 1; next < high; next++) {
      const line = order[next];
      let at = next;
      let difference = 1;
      for (; at > low; at--) {
        // A line that is tied with the one just passed needs no comparison of its own.
        if (at === next || tied[at + 1] === 0) difference = this.compare(order[at - 1], line, depth);
        if (difference <= 0) break;
        order[at] = order[at - 1];
        tied[at] = tied[at - 1];
      }
      order[at] = line;
      tied[at] = difference === 0 ? 1 : 0;
    }
  }

  private compare(left: number, right: number, depth: number): number {
    const { bounds, data } = this;
    const leftEnd = bounds[2 * left + 1];
    const rightEnd = bounds[2 * right + 1];
    let a = bounds[2 * left] + depth;
    let b = bounds[2 * right] + depth;
    for (; a < leftEnd && b < rightEnd; a++, b++) if (data[a] !== data[b]) return (data[a] - data[b]) * this.direction;
    return (leftEnd - a - (rightEnd - b)) * this.direction;
  }
}
