// The web's own streams have no levels or dictionaries, and do not tell where a stream ends. pako's port of zlib does.
import pakoCrc32 from "pako/lib/zlib/crc32.js";
import deflation from "pako/lib/zlib/deflate.js";
import inflation from "pako/lib/zlib/inflate.js";
import ZStream from "pako/lib/zlib/zstream.js";
import {
  type DeflateOptions,
  type Format,
  type Inflated,
  InflateError,
  type InflateOptions,
  PIECE_BYTES,
} from "./deflate-options.js";
import { nextTurn } from "./turn.js";

export * from "./deflate-options.js";

const [Z_NO_FLUSH, Z_SYNC_FLUSH, Z_FINISH] = [0, 2, 4];
const [Z_OK, Z_STREAM_END, Z_BUF_ERROR] = [0, 1, -5];
const [DEFAULT_LEVEL, Z_DEFLATED, MEMORY_LEVEL, DEFAULT_STRATEGY] = [6, 8, 8, 0];
const WINDOW_BITS = { raw: -15, zlib: 15, gzip: 31 };
/** A few milliseconds of work. */
const STEP_BYTES = 2 ** 16;

export function crc32(bytes: Uint8Array, start = 0): number {
  return pakoCrc32(start, bytes, bytes.length, 0) >>> 0;
}

function setInput(stream: ZStream, bytes: Uint8Array): void {
  Object.assign(stream, { input: bytes, next_in: 0, avail_in: bytes.length });
}

/** Makes one call into zlib, with room for `room` bytes. */
function advance(stream: ZStream, room: number, call: () => number): { status: number; piece: Buffer } {
  const output = Buffer.alloc(room);
  Object.assign(stream, { output, next_out: 0, avail_out: room });
  return { status: call(), piece: output.subarray(0, stream.next_out) };
}

function atOnce<Result>(steps: Generator<void, Result>): Result {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

async function inTurns<Result>(steps: Generator<void, Result>): Promise<Result> {
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    await nextTurn();
  }
}

function* deflating(format: Format, bytes: Uint8Array, options: DeflateOptions): Generator<void, Buffer> {
  const { level = DEFAULT_LEVEL, dictionary, isPartial } = options;
  const stream = new ZStream();
  deflation.deflateInit2(stream, level, Z_DEFLATED, WINDOW_BITS[format], MEMORY_LEVEL, DEFAULT_STRATEGY);
  if (dictionary !== undefined) deflation.deflateSetDictionary(stream, dictionary);
  const room = Math.min(bytes.length, STEP_BYTES) + 64;
  const pieces: Buffer[] = [];
  for (let at = 0; ; at += STEP_BYTES) {
    setInput(stream, bytes.subarray(at, at + STEP_BYTES));
    const isLast = at + STEP_BYTES >= bytes.length;
    const flush = !isLast ? Z_NO_FLUSH : isPartial ? Z_SYNC_FLUSH : Z_FINISH;
    do pieces.push(advance(stream, room, () => deflation.deflate(stream, flush)).piece);
    while (stream.avail_out === 0);
    if (isLast) return Buffer.concat(pieces);
    yield;
  }
}

export function deflateSync(format: Format, bytes: Uint8Array, options: DeflateOptions = {}): Buffer {
  return atOnce(deflating(format, bytes, options));
}

export function deflate(format: Format, bytes: Uint8Array, options: DeflateOptions = {}): Promise<Buffer> {
  return inTurns(deflating(format, bytes, options));
}

function* inflating(format: Format, bytes: Uint8Array, options: InflateOptions): Generator<void, Inflated | undefined> {
  const { maxBytes, expectedBytes = STEP_BYTES, isPartial } = options;
  const inflater = new Inflater(format, Math.min(expectedBytes + 64, PIECE_BYTES));
  inflater.write(bytes);
  const pieces: Buffer[] = [];
  let size = 0;
  try {
    for (let piece = inflater.next(); piece !== null; piece = inflater.next()) {
      size += piece.length;
      if (size > maxBytes) return undefined;
      pieces.push(piece);
      yield;
    }
  } catch (error) {
    if (error instanceof InflateError) return undefined;
    throw error;
  }
  return inflater.hasEnded || isPartial ? { data: Buffer.concat(pieces), used: inflater.used } : undefined;
}

export function inflateSync(format: Format, bytes: Uint8Array, options: InflateOptions): Inflated | undefined {
  return atOnce(inflating(format, bytes, options));
}

export function inflate(format: Format, bytes: Uint8Array, options: InflateOptions): Promise<Inflated | undefined> {
  return inTurns(inflating(format, bytes, options));
}

export class Inflater {
  hasEnded = false;
  private isInputOver = false;
  private readonly stream = new ZStream();

  constructor(
    format: Format,
    private readonly room = PIECE_BYTES,
  ) {
    inflation.inflateInit2(this.stream, WINDOW_BITS[format]);
  }

  get used(): number {
    return this.stream.total_in;
  }

  write(bytes: Uint8Array | null): void {
    if (bytes === null) this.isInputOver = true;
    setInput(this.stream, bytes ?? new Uint8Array(0));
  }

  next(): Buffer | null {
    const { stream } = this;
    if (this.hasEnded) return null;
    const { status, piece } = advance(stream, this.room, () => inflation.inflate(stream, Z_NO_FLUSH));
    this.hasEnded = status === Z_STREAM_END;
    // An error comes again with the next call, so the bytes before it are not lost.
    if (piece.length > 0) return piece;
    if (this.hasEnded) return null;
    if (status !== Z_OK && status !== Z_BUF_ERROR) throw new InflateError(false);
    if (this.isInputOver) throw new InflateError(true);
    return null;
  }

  async read(): Promise<Buffer | null> {
    return this.next();
  }

  close(): void {}
}
