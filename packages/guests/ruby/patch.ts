// What is changed in the pinned build of Ruby: some by its installation, and the rest as it loads. The package's debugging
// build, dist/ruby.debug+stdlib.wasm, has the same indexes, and `wasm-objdump -d` shows their names.

import {
  type Code,
  call,
  callTable,
  constant,
  DROP,
  type Edit,
  editFunctions,
  ifZero,
  insertAfter,
  insertBefore,
  load,
  local,
  REFUSE_EMPTY_PATH,
  replaceBody,
  requireSize,
  SET_STACK_POINTER,
  STACK_POINTER,
  store,
  tee,
} from "../wasi/code-edits.js";
import { ModuleError } from "../wasi/modules.js";
import { addExports, exposeTable } from "../wasm/sections.js";

/** What the guest calls, by index. */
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
  const at = patched.indexOf(SET_GLOBALS + CHECK_RECORD, 0, "hex");
  if (at < 0) throw new ModuleError("a patch found nothing to change");
  patched.write(SET_GLOBALS + REDIRECT_RECORD, at, "hex");
  return addExports(addExports(exposeTable(patched), "function", FUNCTIONS), "global", { asyncify_record: 2 });
}

const INSTALLED_BYTES = 30_635_733;
const IMPORTED_FUNCTIONS = 59;
const STOP_UNWIND = 17_882;
const RUBY_XFREE = 4016;
const ASYNCIFY_STATE = [0x23, 1];
/** A place in a `jmp_buf` that only `setjmp` uses. */
const SPARE_FIELD = 8;

const TABLE_SIZE = 8776;

/** The functions of ours that the module calls, in the order of their places in its table, with their types. */
export const HOOKS = { umask: ["i:i", 0], setCreationMode: ["i:i", 0], zoneAt: ["liiiii:", 117] } as const;

function hook(name: keyof typeof HOOKS): Code {
  return callTable(TABLE_SIZE + Object.keys(HOOKS).indexOf(name), HOOKS[name][1]);
}

/** WASI drops the mode of a new file. Each of these functions first touches the stack while it still has its arguments. */
function passMode(mode: Code): Edit[] {
  return [insertBefore(STACK_POINTER, [...mode, ...hook("setCreationMode"), DROP])];
}

const EDITS = new Map<number, Edit[]>([
  // rb_wasm_try_catch_loop_run leaves the stack pointer where an exception was raised, so each rescue loses some stack.
  [
    9773,
    [
      insertBefore(
        [...local(1), ...constant(2)],
        [...ASYNCIFY_STATE, ...ifZero([...local(1), ...STACK_POINTER, ...store(SPARE_FIELD)])],
      ),
      insertAfter(call(STOP_UNWIND), [...local(1), ...load(SPARE_FIELD), ...SET_STACK_POINTER]),
    ],
  ],
  // vm_exec_loop drops its tag to pass an exception or a `break` on, and with it a `jmp_buf` of 24 KiB.
  [
    8682,
    [insertAfter([...tee(2), ...load(12), ...tee(5), ...store(12)], [...local(2), ...load(8), ...call(RUBY_XFREE)])],
  ],
  [17_677, [REFUSE_EMPTY_PATH]],
  // umask and __secs_to_zone, which are stubs.
  [9754, [replaceBody([...local(0), ...hook("umask")])]],
  [17_872, [replaceBody([...[0, 1, 2, 3, 4, 5].flatMap(local), ...hook("zoneAt")])]],
  // open, whose mode is a variable argument; __wasilibc_open_nomode; and mkdir.
  [17_682, passMode([...local(2), ...load()])],
  [17_683, passMode(constant(0o666))],
  [17_691, passMode(local(1))],
]);

export function adaptRuby(module: Uint8Array): Uint8Array {
  requireSize(module, INSTALLED_BYTES, "ruby");
  return editFunctions(module, IMPORTED_FUNCTIONS, EDITS);
}
