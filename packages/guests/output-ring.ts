const RING_BYTES = 2 ** 18;
/** The words that come before the bytes. The two counts wrap at 32 bits. */
const [WRITTEN, TAKEN, IS_ANNOUNCED] = [0, 1, 2];
const HEADER_WORDS = 3;

/**
 * A guest's stdout, in memory that both threads share. The worker puts and the host takes, so a write costs no
 * message, and a guest that spins or is terminated keeps nothing back.
 */
export class OutputRing {
  private readonly words: Int32Array;
  private readonly bytes: Uint8Array;

  constructor(readonly memory = new SharedArrayBuffer(4 * HEADER_WORDS + RING_BYTES)) {
    this.words = new Int32Array(memory, 0, HEADER_WORDS);
    this.bytes = new Uint8Array(memory, 4 * HEADER_WORDS);
  }

  /** For the host, between guests. It must then `acknowledge` once without being told. */
  reset(): void {
    this.words.fill(0)[IS_ANNOUNCED] = 1;
  }

  /** Puts as much as there is room for, and gives that count. */
  put(data: Uint8Array): number {
    const written = Atomics.load(this.words, WRITTEN);
    const count = Math.min(data.length, RING_BYTES - ((written - Atomics.load(this.words, TAKEN)) | 0));
    const start = written & (RING_BYTES - 1);
    const beforeEnd = Math.min(count, RING_BYTES - start);
    this.bytes.set(beforeEnd === data.length ? data : data.subarray(0, beforeEnd), start);
    if (beforeEnd < count) this.bytes.set(data.subarray(beforeEnd, count));
    Atomics.store(this.words, WRITTEN, written + count);
    return count;
  }

  /** A copy of all that is there, or undefined if nothing is. */
  take(): Buffer | undefined {
    const taken = Atomics.load(this.words, TAKEN);
    const count = (Atomics.load(this.words, WRITTEN) - taken) | 0;
    if (count === 0) return undefined;
    const copy = Buffer.allocUnsafe(count);
    const start = taken & (RING_BYTES - 1);
    const beforeEnd = this.bytes.subarray(start, start + count);
    copy.set(beforeEnd);
    copy.set(this.bytes.subarray(0, count - beforeEnd.length), beforeEnd.length);
    Atomics.store(this.words, TAKEN, taken + count);
    return copy;
  }

  /** Whether the worker must now tell the host of its output. It does so once, until the host has `acknowledge`d. */
  announce(): boolean {
    return Atomics.exchange(this.words, IS_ANNOUNCED, 1) === 0;
  }

  acknowledge(): void {
    Atomics.store(this.words, IS_ANNOUNCED, 0);
  }
}
