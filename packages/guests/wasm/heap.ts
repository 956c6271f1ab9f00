import { decode, encode } from "../../text/bytes.js";

export const PAGE_BYTES = 65_536;

/** A module's memory. Growth replaces `bytes`, so do not keep it across a call into the module. */
export class Heap {
  private view: Buffer;
  private numbers: DataView;

  constructor(readonly memory: WebAssembly.Memory) {
    this.view = Buffer.from(memory.buffer);
    this.numbers = new DataView(memory.buffer);
  }

  private followGrowth(): this {
    if (this.view.length > 0) return this;
    this.view = Buffer.from(this.memory.buffer);
    this.numbers = new DataView(this.memory.buffer);
    return this;
  }

  get bytes(): Buffer {
    return this.followGrowth().view;
  }

  word(address: number): number {
    return this.followGrowth().numbers.getInt32(address, true);
  }

  setWord(address: number, value: number): void {
    this.followGrowth().numbers.setInt32(address, value, true);
  }

  setLong(address: number, value: number): void {
    this.setWord(address, Math.floor(value));
    this.setWord(address + 4, Math.floor(value / 2 ** 32));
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
    const buffers: Buffer[] = [];
    for (let at = address; buffers.length < count; at += 8) {
      const start = this.word(at);
      buffers.push(this.bytes.subarray(start, start + this.word(at + 4)));
    }
    return buffers;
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
