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

/** The start of a stream that is one block of bytes as they are: zlib's header, the block's kind, and its length twice. */
const STORED_HEADER_BYTES = 7;
const CHECKSUM_BYTES = 4;
const LONGEST_STORED = 255;
const ADLER_MODULUS = 65_521;

export async function compress(bytes: Buffer, options: DeflateOptions = {}): Promise<Buffer> {
  return (bytes.length > BACKGROUND_BYTES ? deflate : deflateSync)("zlib", bytes, options);
}

/**
 * zlib leaves a few bytes that do not compress as they are, as a third of the deltas between trees are. Taking them out
 * costs far less than starting an inflater. Undefined for any other stream.
 */
function takeStored(bytes: Buffer, size: number): Inflated | undefined {
  const end = STORED_HEADER_BYTES + size;
  if (bytes[2] !== 1 || size > LONGEST_STORED || bytes.length < end + CHECKSUM_BYTES) return undefined;
  const isZlib = bytes[0] === 0x78 && bytes.readUInt16BE(0) % 31 === 0 && (bytes[1] & 0x20) === 0;
  if (!isZlib || bytes.readUInt16LE(3) !== size || bytes.readUInt16LE(5) !== 0xffff - size) return undefined;
  const data = Buffer.allocUnsafe(size);
  let low = 1;
  let high = 0;
  for (let at = 0; at < size; at++) {
    data[at] = bytes[STORED_HEADER_BYTES + at];
    low += data[at];
    high += low;
  }
  const isWhole =
    bytes.readUInt16BE(end) === high % ADLER_MODULUS && bytes.readUInt16BE(end + 2) === low % ADLER_MODULUS;
  return isWhole ? { data, used: end + CHECKSUM_BYTES } : undefined;
}

/** Inflates the stream at the start of `bytes`, and tells its length. Undefined unless it gives just `size` bytes. */
export function decompress(bytes: Buffer, size: number): Awaitable<Inflated | undefined> {
  const inflater = size > BACKGROUND_BYTES ? inflate : inflateSync;
  return (
    takeStored(bytes, size) ?? andThen(inflater("zlib", bytes, { maxBytes: size, expectedBytes: size }), ifOfSize, size)
  );
}

function ifOfSize(inflated: Inflated | undefined, size: number): Inflated | undefined {
  return inflated?.data.length === size ? inflated : undefined;
}

/** What the start of a stream inflates to. */
export function decompressStart(bytes: Buffer): Buffer | undefined {
  return inflateSync("zlib", bytes, { maxBytes: GREATEST_RATIO * bytes.length, isPartial: true })?.data;
}
