// What its installation changes in the pinned build of Ruby.
import { addExports, exposeTable } from "../wasm/sections.js";

/** What the guest calls, by index. The package's debugging build has the names. */
const FUNCTIONS = {
  ruby_init: 3738,
  ruby_options: 3739,
  ruby_cleanup: 3743,
  rb_protect: 3766,
  ruby_sysinit: 7030,
  rb_iseq_eval: 8683,
  rb_wasm_handle_fiber_unwind: 9765,
  rb_wasm_handle_scan_unwind: 9769,
  rb_wasm_handle_jmp_unwind: 9774,
  malloc: 17_289,
};

export type AddedFunction = keyof typeof FUNCTIONS;

/** Where the guest keeps the start and end of the room into which the stack is unwound: the far end of the C stack. */
export const ROOM_ADDRESS = 16;

/** How `asyncify_start_unwind(record)` starts: it sets the state, and the global that points to the record. */
const SET_GLOBALS = "00" + "41012401" + "20002402";
const CHECK_RECORD = "2302280200" + "2302280204" + "4b0440000b";
/** In as many bytes: `*record = *ROOM_ADDRESS`, for 64 bits, then `nop`s. */
const REDIRECT_RECORD = `2000 41${ROOM_ADDRESS.toString(16)} 290300 370200 0101010101`.replaceAll(" ", "");

export function patchRuby(module: Buffer): Uint8Array {
  const patched = Buffer.from(module);
  patched.write(SET_GLOBALS + REDIRECT_RECORD, patched.indexOf(SET_GLOBALS + CHECK_RECORD, 0, "hex"), "hex");
  return addExports(addExports(exposeTable(patched), "function", FUNCTIONS), "global", { asyncify_record: 2 });
}
