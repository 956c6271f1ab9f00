import { decode, encode } from "../../text/bytes.js";

export const PAGE_BYTES = 65_536;

/** A module's memory. Growth replaces `bytes`, so do not keep it across a call into the module. */
export class Heap {
  private view: Buffer;

  constructor(readonly memory: WebAssembly.Memory) {
    this.view = Buffer.from(memory.buffer);
  }

  get bytes(): Buffer {
    if (this.view.length === 0) this.view = Buffer.from(this.memory.buffer);
    return this.view;
  }

  word(address: number): number {
    return this.bytes.readInt32LE(address);
  }

  setWord(address: number, value: number): void {
    this.bytes.writeInt32LE(value | 0, address);
  }

  setLong(address: number, value: number): void {
    this.bytes.writeBigInt64LE(BigInt(Math.floor(value)), address);
  }

  /** The C string at an address. */
  text(address: number): string {
    const { bytes } = this;
    return decode(bytes, address, bytes.indexOf(0, address));
  }

  /** Writes a C string, and gives its size with the terminator. */
  setText(address: number, text: string): number {
    const bytes = encode(`${text}\0`);
    this.bytes.set(bytes, address);
    return bytes.length;
  }

  /** The buffers of an array of `struct iovec`. */
  vectors(address: number, count: number): Buffer[] {
    return Array.from({ length: count }, (_, index) => {
      const start = this.word(address + 8 * index);
      return this.bytes.subarray(start, start + this.word(address + 8 * index + 4));
    });
  }
}

/** Spreads the start of `bytes` over the targets, as `readv` does. Gives how many it placed. */
export function scatter(bytes: Uint8Array, targets: readonly Buffer[]): number {
  let count = 0;
  for (const target of targets) {
    const part = bytes.subarray(count, count + target.length);
    target.set(part);
    count += part.length;
  }
  return count;
}
