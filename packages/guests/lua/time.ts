// The time functions that this build of Lua's C library leaves to its host.
import { encode } from "../../text/bytes.js";
import { findTimeZone, strftime } from "../../text/time/index.js";
import { readTime, seasonsOf, type Tenant } from "../wasm/emscripten.js";
import type { Imports } from "../wasm/module.js";

const OFFSET_FIELD = 36;

export function timeImports(tenant: Tenant & { newText(text: string): number }): Imports {
  const zone = (): string => tenant.env.TZ ?? "";
  return {
    _emscripten_get_now_is_monotonic: () => 1,
    _tzset_js(timezone: number, daylight: number, names: number) {
      const [standard, , , summer] = seasonsOf(zone());
      const [standardName, summerName] = [standard, summer].map((season) => tenant.newText(season.abbreviation));
      tenant.heap.setWord(timezone, -standard.offset);
      tenant.heap.setWord(daylight, Number(standard.offset !== summer.offset));
      tenant.heap.setWord(names, standardName);
      tenant.heap.setWord(names + 4, summerName);
    },
    strftime(buffer: number, size: number, format: number, address: number) {
      const { heap } = tenant;
      const offset = heap.word(address + OFFSET_FIELD);
      const seconds = readTime(heap, address) - offset;
      const isLocal = findTimeZone(zone())(seconds).offset === offset;
      const text = strftime(heap.text(format), seconds * 1000, isLocal ? zone() : "GMT0");
      return encode(text).length < size ? heap.setText(buffer, text) - 1 : 0;
    },
  };
}
