import {
  type DeflateOptions,
  deflate,
  deflateSync,
  type Inflated,
  inflate,
  inflateSync,
} from "../../../kit/deflate.js";
import type { Awaitable } from "../../../kit/index.js";
import { andThen } from "../../../kit/low-level.js";

/** Above this, compression leaves the event loop free. */
export const BACKGROUND_BYTES = 256 * 1024;
export const FASTEST_LEVEL = 1;
/** DEFLATE cannot expand further. */
const GREATEST_RATIO = 1032;

export async function compress(bytes: Buffer, options: DeflateOptions = {}): Promise<Buffer> {
  return (bytes.length > BACKGROUND_BYTES ? deflate : deflateSync)("zlib", bytes, options);
}

/** Inflates the stream at the start of `bytes`, and tells its length. Undefined unless it gives just `size` bytes. */
export function decompress(bytes: Buffer, size: number): Awaitable<Inflated | undefined> {
  const inflater = size > BACKGROUND_BYTES ? inflate : inflateSync;
  return andThen(inflater("zlib", bytes, { maxBytes: size, expectedBytes: size }), ifOfSize, size);
}

function ifOfSize(inflated: Inflated | undefined, size: number): Inflated | undefined {
  return inflated?.data.length === size ? inflated : undefined;
}

/** What the start of a stream inflates to. */
export function decompressStart(bytes: Buffer): Buffer | undefined {
  return inflateSync("zlib", bytes, { maxBytes: GREATEST_RATIO * bytes.length, isPartial: true })?.data;
}
