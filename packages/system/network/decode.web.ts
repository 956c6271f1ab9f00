import { type Format, InflateError, Inflater } from "../../platform/deflate.js";
import { costOfMoving } from "../../text/index.js";
import { NetworkError } from "./errors.js";
import type { Lease, Pull } from "./lease.js";

const FORMATS = new Map<string, Format>([
  ["gzip", "gzip"],
  ["x-gzip", "gzip"],
  ["deflate", "zlib"],
]);

/** `fetch` undoes an encoding by itself, so only a response that `network.fetch` has made comes here. */
export async function* decode(encoding: string, source: Pull, { process }: Lease): AsyncGenerator<Buffer> {
  const format = FORMATS.get(encoding);
  if (format === undefined) throw new NetworkError("encoding", `Unrecognized content encoding type ${encoding}`);
  const inflater = new Inflater(format);
  try {
    const first = await source();
    for (let input = first; first !== null && !inflater.hasEnded; input = await source()) {
      inflater.write(input);
      for (let bytes = await inflater.read(); bytes !== null; bytes = await inflater.read()) {
        await process.tick(costOfMoving(bytes.length));
        yield bytes;
      }
    }
  } catch (error) {
    throw error instanceof InflateError ? new NetworkError("encoding", error.message) : error;
  }
}
