import { promisify } from "node:util";
import { constants, deflate, deflateSync, inflate, inflateSync, type ZlibOptions } from "node:zlib";

/** Above this, compression leaves the main thread. */
export const BACKGROUND_BYTES = 256 * 1024;

interface InflateInfo {
  buffer: Buffer;
  engine: { bytesWritten: number };
}

export async function compress(bytes: Buffer, options: ZlibOptions = {}): Promise<Buffer> {
  return (bytes.length > BACKGROUND_BYTES ? promisify(deflate) : deflateSync)(bytes, options);
}

/** Inflates the stream at the start of `bytes`, and tells its length. Undefined unless it gives just `size` bytes. */
export async function decompress(bytes: Buffer, size: number): Promise<{ data: Buffer; used: number } | undefined> {
  const options = { info: true, maxOutputLength: size + 1, chunkSize: Math.max(constants.Z_MIN_CHUNK, size + 1) };
  const inflater = size > BACKGROUND_BYTES ? promisify(inflate) : inflateSync;
  try {
    const { buffer, engine } = (await inflater(bytes, options)) as unknown as InflateInfo;
    return buffer.length === size ? { data: buffer, used: engine.bytesWritten } : undefined;
  } catch (error) {
    return absorbRefusal(error);
  }
}

/** What the start of a stream inflates to, which is at most a thousand times as long. */
export function decompressStart(bytes: Buffer): Buffer | undefined {
  try {
    return inflateSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH });
  } catch (error) {
    return absorbRefusal(error);
  }
}

function absorbRefusal(error: unknown): undefined {
  if (!/^(Z_|ERR_BUFFER_TOO_LARGE)/.test((error as NodeJS.ErrnoException).code ?? "")) throw error;
}
