// What the build made of ./runtime/. Each piece is unpacked when it is first needed.
import { image, layout, parts } from "engine:js-runtime";
import { inflateSync } from "../../platform/deflate.js";

/** The size of the engine's first memory. */
const MAX_BYTES = 2 ** 24;

const unpacked = new Map<string, Buffer>();

function unpack(packed: string): Buffer {
  const bytes =
    unpacked.get(packed) ?? inflateSync("raw", Buffer.from(packed, "base64"), { maxBytes: MAX_BYTES })?.data;
  if (bytes === undefined) throw new Error("the file of js's runtime is damaged");
  unpacked.set(packed, bytes);
  return bytes;
}

/** Writes the loaded runtime into memory that is clear. */
export function writeImage(memory: Buffer): void {
  const bytes = unpack(image);
  let at = 0;
  for (const [start, end] of layout.ranges) at += bytes.copy(memory, start, at, at + end - start);
}

export function sourceOfPart(name: string): string {
  return Object.hasOwn(parts, name) ? unpack(parts[name]).toString() : "";
}
