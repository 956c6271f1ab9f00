// Raw DEFLATE streams, for gzip and zip.
import { deflateSync, InflateError, Inflater, inflateSync } from "../../kit/deflate.js";
import { type Context, costOfMoving, costOfScanning, type Input } from "../../kit/index.js";
import { RoutineError } from "../../kit/low-level.js";

/** Compressed data, or an archive, that cannot be read. */
export class CorruptData extends RoutineError {}

export class TruncatedData extends CorruptData {
  constructor() {
    super("unexpected end of file");
  }
}

export async function readExactly(input: Input, count: number): Promise<Buffer> {
  const bytes = await input.readBytes(count);
  if (bytes.length < count) throw new TruncatedData();
  return bytes;
}

const WINDOW_BYTES = 32_768;
/** The part of its window that zlib cannot reach back into. */
const LOOKAHEAD_BYTES = 262;
/** The most that is inflated without a pause. */
const SMALL_BYTES = 1 << 22;
/** In a long stream, zlib's levels 5 and 6 take up to twice as long as this one to save about 3%. */
const BULK_LEVEL = 4;
/** Node's zlib passes over matches of three bytes. Up to this size the slower pako is used, whose output is gzip's and zip's. */
const EXACT_BYTES = 8192;

/** Compresses piece by piece, each primed with the end of the one before, so that no call into zlib takes long. */
export async function* deflate(ctx: Context, source: AsyncIterable<Buffer>, level: number): AsyncGenerator<Buffer> {
  const pieceBytes = level > 6 ? WINDOW_BYTES : 4 * WINDOW_BYTES;
  const bulk = { level: level > 6 ? level : Math.min(level, BULK_LEVEL), isPartial: true };
  let dictionary: Buffer | undefined;
  let pending: Buffer[] = [];
  let size = 0;
  for await (const bytes of source) {
    pending.push(bytes);
    for (size += bytes.length; size > pieceBytes; size -= pieceBytes) {
      const all = pending.length === 1 ? pending[0] : Buffer.concat(pending);
      yield deflateSync("raw", all.subarray(0, pieceBytes), { ...bulk, dictionary });
      dictionary = all.subarray(pieceBytes - WINDOW_BYTES, pieceBytes);
      pending = [all.subarray(pieceBytes)];
      await ctx.tick(costOfScanning(pieceBytes));
    }
  }
  const rest = Buffer.concat(pending);
  if (dictionary !== undefined || size > EXACT_BYTES) yield deflateSync("raw", rest, { level, dictionary });
  else {
    const { default: pako } = await import("pako");
    // Most of the time goes on clearing the window, and one that holds the whole input finds the same matches.
    const windowBits = 32 - Math.clz32(size + LOOKAHEAD_BYTES);
    yield Buffer.from(pako.deflateRaw(rest, { level: level as 6, windowBits }));
    await ctx.tick(100 + costOfScanning(size));
  }
}

/**
 * Decompresses one stream, and leaves what follows it readable. Its result is the number of bytes that it used.
 * `most` is a bound on that number, if one is known.
 */
export async function* inflate(ctx: Context, input: Input, most = Infinity): AsyncGenerator<Buffer, number> {
  const first = await (most <= SMALL_BYTES / 8 ? input.readBytes(most) : input.read());
  if (first === null) throw new TruncatedData();
  const whole = inflateSync("raw", first, { maxBytes: SMALL_BYTES, expectedBytes: 4 * first.length });
  input.unread(first.subarray(whole?.used ?? 0));
  if (whole === undefined) return yield* inflateInPieces(ctx, input);
  await ctx.tick(costOfMoving(whole.data.length));
  yield whole.data;
  return whole.used;
}

async function* inflateInPieces(ctx: Context, input: Input): AsyncGenerator<Buffer, number> {
  const inflater = new Inflater("raw");
  const next = (): Promise<Buffer | null> => ctx.waitFor(inflater.read());
  let last: Buffer | null = null;
  let fed = 0;
  try {
    while (!inflater.hasEnded) {
      last = await input.read();
      fed += last?.length ?? 0;
      inflater.write(last);
      for (let bytes = await next(); bytes !== null; bytes = await next()) {
        await ctx.tick(costOfMoving(bytes.length));
        yield bytes;
      }
    }
    if (last !== null) input.unread(last.subarray(last.length - (fed - inflater.used)));
    return inflater.used;
  } catch (error) {
    if (!(error instanceof InflateError)) throw error;
    throw error.isTruncated ? new TruncatedData() : new CorruptData("invalid compressed data--format violated");
  } finally {
    inflater.close();
  }
}
