import { Buffer } from "node:buffer";
import { bytesOf, viewOf, wrap } from "./buffer.js";
import { call } from "./host.js";

class Hash {
  readonly #chunks: Buffer[] = [];
  readonly #algorithm: string;
  readonly #key: string | null;

  constructor(algorithm: string, key?: unknown) {
    this.#algorithm = algorithm;
    this.#key = key === undefined ? null : bytesOf(key).toString("hex");
    // Refuses an unknown algorithm now.
    this.digest();
  }

  update(data: unknown, encoding?: string): this {
    this.#chunks.push(Buffer.from(bytesOf(data, encoding)));
    return this;
  }

  digest(encoding?: BufferEncoding): Buffer | string {
    const bytes = wrap(call("digest", this.#algorithm, this.#key, Buffer.concat(this.#chunks)));
    return encoding === undefined ? bytes : bytes.toString(encoding);
  }
}

const randomBytes = (count: number): Buffer => wrap(call("random", count));

function randomUUID(): string {
  const bytes = randomBytes(16);
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return bytes.toString("hex").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

function randomInt(first: number, second?: number): number {
  const [min, max] = second === undefined ? [0, first] : [first, second];
  const range = max - min;
  if (!(Number.isInteger(range) && range > 0 && range <= 2 ** 48))
    throw new RangeError('The value of "max" is out of range');
  for (;;) {
    const value = randomBytes(6).readUIntBE(0, 6);
    // The last, partial run of the range would favour small results.
    if (value < 2 ** 48 - (2 ** 48 % range)) return min + (value % range);
  }
}

function getRandomValues<T extends ArrayBufferView>(array: T): T {
  viewOf(array).set(randomBytes(array.byteLength));
  return array;
}

export const crypto = {
  createHash: (algorithm: string): Hash => new Hash(algorithm),
  createHmac: (algorithm: string, key: unknown): Hash => new Hash(algorithm, key),
  randomBytes,
  randomInt,
  randomUUID,
  getRandomValues,
};
