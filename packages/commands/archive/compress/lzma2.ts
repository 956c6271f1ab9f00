// LZMA2: LZMA in chunks, each with its sizes in front.
import { type Context, costOfVisiting } from "../../../kit/index.js";
import { CorruptData } from "../deflate.js";
import { LONGEST_MATCH, LzmaModel, RangeDecoder, RangeEncoder } from "./lzma-model.js";

// A chunk's first byte says what starts afresh. Each of the last three implies those before it.
const [END, PLAIN_WITH_NEW_DICTIONARY, PLAIN] = [0, 1, 2];
const [PACKED, NEW_STATE, NEW_PROPERTIES, NEW_DICTIONARY] = [0x80, 0xa0, 0xc0, 0xe0];

export function corrupt(): never {
  throw new CorruptData("Compressed data is corrupt");
}

/** The output so far, of which at least the last `reach` bytes are kept. */
class History {
  bytes = Buffer.alloc(0);
  size = 0;

  constructor(
    private readonly ctx: Context,
    readonly reach: number,
  ) {}

  makeRoom(count: number): void {
    if (this.size + count <= this.bytes.length) return;
    // Dropping a multiple of 16 keeps the low bits of positions.
    const kept = this.bytes.subarray(16 * Math.floor(Math.max(0, this.size - this.reach) / 16), this.size);
    const capacity = Math.ceil(1.5 * (kept.length + count));
    this.ctx.hold(capacity);
    this.ctx.release(this.bytes.length);
    this.bytes = Buffer.concat([kept], capacity);
    this.size = kept.length;
  }

  unpack(model: LzmaModel, count: number): void {
    const { bytes } = this;
    const end = this.size + count;
    for (let at = this.size; at < end; ) {
      const length = model.packet(bytes, at, 0, 0);
      const back = model.distances[0] + 1;
      if (length === 0) at++;
      else if (back > at || back > this.reach || at + length > end) corrupt();
      for (const stop = at + length; at < stop; at++) bytes[at] = bytes[at - back];
    }
  }
}

export async function* decodeLzma2(
  ctx: Context,
  take: (count: number) => Promise<Buffer>,
  reach: number,
): AsyncGenerator<Buffer> {
  const history = new History(ctx, reach);
  let model: LzmaModel | undefined;
  for (let [control] = await take(1); control !== END; [control] = await take(1)) {
    if (control > PLAIN && control < PACKED) corrupt();
    if (control === PLAIN_WITH_NEW_DICTIONARY || control >= NEW_DICTIONARY) history.size = 0;
    const count = (control < PACKED ? 0 : (control & 0x1f) << 16) + (await take(2)).readUInt16BE() + 1;
    history.makeRoom(count);
    if (control < PACKED) history.bytes.set(await take(count), history.size);
    else {
      const packedSize = (await take(2)).readUInt16BE() + 1;
      if (control >= NEW_PROPERTIES) model = new LzmaModel((await take(1))[0]);
      else if (model === undefined) corrupt();
      else if (control >= NEW_STATE) model = new LzmaModel(model.properties);
      model.coder = new RangeDecoder(await take(packedSize));
      history.unpack(model, count);
    }
    history.size += count;
    await ctx.tick(costOfVisiting(count));
    yield Buffer.from(history.bytes.subarray(history.size - count, history.size));
  }
  ctx.release(history.bytes.length);
}

/** Input is compressed in separate segments of this size, so it is also the dictionary's. */
export const SEGMENT_BYTES = 1 << 22;
const USUAL_PROPERTIES = 0x5d;
const CHUNK_PLAIN_BYTES = 1 << 17;
/** A little under the format's 64 KiB, for the last packet and the coder's final bytes. */
const CHUNK_PACKED_BYTES = 65_000;
const HASH_BITS = 16;
const HASHED_BYTES = 4;

/** Finds earlier copies through chains of the places where the same four bytes start. */
class MatchFinder {
  /** Of the last match, less one. */
  distance = 0;
  private readonly heads = new Int32Array(1 << HASH_BITS).fill(-1);
  private readonly earlier: Int32Array;
  private indexed = 0;

  constructor(
    private readonly data: Buffer,
    private readonly depth: number,
  ) {
    this.earlier = new Int32Array(data.length).fill(-1);
  }

  private commonLength(from: number, at: number): number {
    const { data } = this;
    const most = Math.min(LONGEST_MATCH, data.length - at);
    let length = 0;
    while (length < most && data[from + length] === data[at + length]) length++;
    return length;
  }

  /** The length of the best match, or 0. A recent distance is cheaper, so it wins a near tie. */
  find(at: number, recent: readonly number[]): number {
    const { data, heads, earlier } = this;
    for (; this.indexed <= Math.min(at, data.length - HASHED_BYTES); this.indexed++) {
      const hash = Math.imul(data.readInt32LE(this.indexed), 0x9e3779b1) >>> (32 - HASH_BITS);
      earlier[this.indexed] = heads[hash];
      heads[hash] = this.indexed;
    }
    let best = 0;
    for (const distance of recent) {
      const length = distance < at ? this.commonLength(at - distance - 1, at) : 0;
      if (length <= Math.max(best, 1)) continue;
      best = length;
      this.distance = distance;
    }
    let needed = Math.max(best + 2, HASHED_BYTES);
    for (let from = earlier[at], left = this.depth; from >= 0 && left > 0; from = earlier[from], left--) {
      const length = data[from + needed - 1] === data[at + needed - 1] ? this.commonLength(from, at) : 0;
      if (length < needed) continue;
      best = length;
      needed = length + 1;
      this.distance = at - from - 1;
    }
    return best;
  }
}

/** The chunks for one segment. */
export function* encodeSegment(data: Buffer, level: number): Generator<Buffer> {
  const model = new LzmaModel(USUAL_PROPERTIES);
  const finder = new MatchFinder(data, 4 + 4 * level);
  for (let at = 0; at < data.length; ) {
    const start = at;
    const coder = new RangeEncoder();
    model.coder = coder;
    while (at < data.length && at - start < CHUNK_PLAIN_BYTES && coder.bytes.length < CHUNK_PACKED_BYTES) {
      const length = finder.find(at, model.distances);
      at += model.packet(data, at, length, finder.distance) || 1;
    }
    const packed = coder.finish();
    const [plainSize, packedSize] = [at - start - 1, packed.length - 1];
    const control = (start === 0 ? NEW_DICTIONARY : PACKED) | (plainSize >> 16);
    const header = Buffer.of(control, plainSize >> 8, plainSize, packedSize >> 8, packedSize, USUAL_PROPERTIES);
    yield Buffer.concat([header.subarray(0, start === 0 ? 6 : 5), packed]);
  }
}
