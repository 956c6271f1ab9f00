// What the build made of ./runtime/. Each piece is unpacked when it is first needed.
import { image, layout, parts } from "engine:js-runtime";
import { inflateSync } from "../../platform/deflate.js";

/** The size of the engine's first memory. */
const MAX_BYTES = 2 ** 24;
const IMAGE_BYTES = layout.ranges.reduce((sum, [start, end]) => sum + end - start, 0);

const unpacked = new Map<string, Buffer>();

function unpack(packed: string, expectedBytes?: number): Buffer {
  const bytes =
    unpacked.get(packed) ??
    inflateSync("raw", Buffer.from(packed, "base64"), { maxBytes: MAX_BYTES, expectedBytes })?.data;
  if (bytes === undefined) throw new Error("the file of js's runtime is damaged");
  unpacked.set(packed, bytes);
  return bytes;
}

/** Writes the loaded runtime into memory, and clears the rest of it up to `usedEnd`. */
export function writeImage(memory: Buffer, usedEnd: number): void {
  const bytes = unpack(image, IMAGE_BYTES);
  let [taken, reached] = [0, 0];
  for (const [start, end] of layout.ranges) {
    memory.fill(0, reached, Math.min(start, usedEnd));
    taken += bytes.copy(memory, start, taken, taken + end - start);
    reached = end;
  }
  memory.fill(0, reached, usedEnd);
}

export function sourceOfPart(name: string): string {
  return Object.hasOwn(parts, name) ? unpack(parts[name]).toString() : "";
}
