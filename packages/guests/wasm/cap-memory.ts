// A worker's resource limits do not cover WebAssembly memory. A module that grows its own, rather than ask its host
// as Emscripten's do, is capped by lowering the maximum that it declares.
import { PAGE_BYTES } from "./heap.js";

const HEADER_BYTES = 8;
const MEMORY_SECTION = 5;
const HAS_MAXIMUM = 1;
const MAX_PAGES = 65_536;

function encodeNumber(value: number): number[] {
  return value < 128 ? [value] : [(value & 127) | 128, ...encodeNumber(value >>> 7)];
}

/** A copy of a module whose memory cannot grow past `maxBytes`. Throws if it would start out larger. */
export function capMemory(module: Uint8Array, maxBytes: number): Uint8Array {
  let at = HEADER_BYTES;
  const readNumber = (): number => {
    let value = 0;
    for (let scale = 1; at < module.length; scale *= 128) {
      value += (module[at] & 127) * scale;
      if (module[at++] < 128) return value;
    }
    throw new Error("malformed WebAssembly module");
  };
  while (at < module.length) {
    const id = module[at++];
    const start = at;
    const size = readNumber();
    const end = at + size;
    const count = id === MEMORY_SECTION ? readNumber() : 0;
    if (count > 0) {
      const flags = readNumber();
      if (count > 1 || flags > HAS_MAXIMUM) throw new Error("only one plain 32-bit memory is supported");
      const initial = readNumber();
      const maximum = Math.min(flags === HAS_MAXIMUM ? readNumber() : MAX_PAGES, Math.floor(maxBytes / PAGE_BYTES));
      if (initial > maximum) throw new Error(`the module needs ${initial * PAGE_BYTES} bytes of memory to start`);
      const section = [1, HAS_MAXIMUM, ...encodeNumber(initial), ...encodeNumber(maximum)];
      return Buffer.concat([
        module.subarray(0, start),
        Uint8Array.of(section.length, ...section),
        module.subarray(end),
      ]);
    }
    at = end;
  }
  return module;
}
