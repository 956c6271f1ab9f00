// A worker's resource limits do not cover WebAssembly memory. A module that grows its own, rather than ask its host
// as Emscripten's do, is capped by lowering the maximum that it declares.
import { PAGE_BYTES } from "./heap.js";
import { editSection, encodeNumber } from "./sections.js";

const MEMORY_SECTION = 5;
const HAS_MAXIMUM = 1;
const MAX_PAGES = 65_536;

/** A copy of a module whose memory cannot grow past `maxBytes`. Throws if it would start out larger. */
export function capMemory(module: Uint8Array, maxBytes: number): Uint8Array {
  return editSection(module, MEMORY_SECTION, (section) => {
    const count = section.number();
    if (count === 0) return undefined;
    const flags = section.number();
    if (count > 1 || flags > HAS_MAXIMUM) throw new Error("only one plain 32-bit memory is supported");
    const initial = section.number();
    const maximum = Math.min(flags === HAS_MAXIMUM ? section.number() : MAX_PAGES, Math.floor(maxBytes / PAGE_BYTES));
    if (initial > maximum) throw new Error(`the module needs ${initial * PAGE_BYTES} bytes of memory to start`);
    return [1, HAS_MAXIMUM, ...encodeNumber(initial), ...encodeNumber(maximum)];
  });
}
