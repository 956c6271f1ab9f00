// What is changed in the pinned build of CPython as it loads. It has no names, but it is not optimised, so `wasm2wat`
// shows each function much as it was written. Each is found by a text that it uses, or through its method table.

import { linuxErrno } from "../error-numbers.js";
import {
  AT_MOST,
  BELOW,
  type Code,
  call,
  callTable,
  constant,
  DROP,
  type Edit,
  EQUAL,
  editFunctions,
  insertAfter,
  insertBefore,
  load,
  local,
  OR,
  REFUSE_EMPTY_PATH,
  replaceBody,
  requireSize,
  STACK_POINTER,
  swap,
} from "../wasi/code-edits.js";
import { addExports, exposeTable } from "../wasm/sections.js";

const MODULE_BYTES = 26_267_204;
/** The rest is for debuggers. */
const USEFUL_BYTES = 0xcb9bc0;
const IMPORTED_FUNCTIONS = 43;
const TABLE_SIZE = 5903;

export const ADDRESSES = {
  /** The stack came first in memory. It has been moved, and its place is free for texts. */
  cwd: 16,
  text: 8192,
  /** Where the patched code looks for the name of the first module to import. */
  bootName: 12_288,
  /** Further names, for tables to point to. */
  names: 12_320,
  errno: 4_744_332,
  environ: 4_744_588,
  cwdPointer: 4_728_288,
  threadStatePointer: 4_730_708,
  /** The end of the memory as it starts, and so the far end of the new stack. */
  stackEnd: 160 * 65_536,
};

/** Room for the C code that recurses within bounds of its own, such as the parser. */
export const STACK_MARGIN = 2 * 2 ** 20;

/** The functions of ours that the module calls, in the order of their places in its table, with their types. */
export const HOOKS = {
  fstat: ["ii:i", 0],
  fstatat: ["iiii:i", 4],
  faccessat: ["iiii:i", 4],
  linuxErrno: [":i", 8],
  strerror: ["i:i", 2],
  zoneAt: ["liiii:", 120],
  zoneOfWallTime: ["liiii:", 120],
  setCreationMode: ["i:", 3],
} as const;

const EXPORTS = { PyBytes_FromStringAndSize: 640, trip_signal: 7415 };

export type Api = Record<keyof typeof EXPORTS | "_start", (...args: number[]) => number> & {
  __indirect_function_table: WebAssembly.Table;
  stackPointer: WebAssembly.Global;
};

const ERRNO = [...constant(ADDRESSES.errno), ...load()];

function hook(name: keyof typeof HOOKS): Code {
  return callTable(TABLE_SIZE + Object.keys(HOOKS).indexOf(name), HOOKS[name][1]);
}

function forward(name: keyof typeof HOOKS): Edit {
  const parameters = Array.from({ length: HOOKS[name][0].indexOf(":") }, (_, index) => local(index));
  return replaceBody([...parameters.flat(), ...hook(name)]);
}

/** WASI drops the mode of a new file. It is in the caller's frame, between PyEval_SaveThread and PyEval_RestoreThread. */
function passMode(offset: number): Edit[] {
  return [
    insertBefore(call(3630), [...local(0), ...load(offset), ...hook("setCreationMode")]),
    insertBefore(call(3631), [...constant(-1), ...hook("setCreationMode")]),
  ];
}

const IS_STACK_SPENT = [...STACK_POINTER, ...constant(ADDRESSES.stackEnd + STACK_MARGIN), BELOW, OR];
const USE_LINUX_ERRNO = swap(ERRNO, hook("linuxErrno"));
/** The keys of the table that gives each error its subclass of OSError, in its order. */
const MAPPED_ERRORS = [6, 7, 26, 6, 64, 12, 13, 14, 15, 20, 44, 31, 54, 27, 2, 63, 76, 71, 73];

/** Each key goes to PyLong_FromLong. A `nop` marks those that are done, since a Linux number may be a WASI one too. */
function remap(wasi: number): Edit {
  return swap([...constant(wasi), ...call(1496)], [...constant(linuxErrno(wasi)), 0x01, ...call(1496)]);
}

const EDITS = new Map<number, Edit[]>([
  // The look-up of the file system that is packed into the module. Without it, every path reaches the host.
  [11_302, [replaceBody(constant(0))]],
  // init_interp_main imports our module in place of `site`, even under -S.
  [
    3967,
    [
      insertAfter([...load(140), ...load(112)], [DROP, ...constant(1)]),
      swap(constant(653_385), constant(ADDRESSES.bootName)),
    ],
  ],
  // _Py_EnterRecursiveCallTstate counts levels. It is to look at the stack too, in both of its checks.
  [
    477,
    [
      insertAfter([...local(3), ...constant(0), AT_MOST], IS_STACK_SPENT),
      insertAfter([...load(24), ...constant(0), AT_MOST], IS_STACK_SPENT),
    ],
  ],
  [11_330, [REFUSE_EMPTY_PATH]],
  [11_153, [forward("fstat")]],
  [11_322, [forward("fstatat")]],
  [11_321, [forward("faccessat")]],
  // os.open and os.mkdir.
  [7324, passMode(76)],
  [7309, passMode(32)],
  // The C library's __secs_to_zone, and time.mktime, whose first call of that is with a local time.
  [11_477, [forward("zoneAt")]],
  [8090, [swap(call(11_477), hook("zoneOfWallTime"))]],
  [11_376, [forward("strerror")]],
  // PyErr_SetFromErrnoWithFilenameObjects, _PyIO_trap_eintr, _set_BlockingIOError and _PyExc_InitState.
  [3533, [USE_LINUX_ERRNO, swap([...load(68), ...constant(27)], [...load(68), ...constant(4)])]],
  [7663, [swap([...constant(27), EQUAL], [...constant(4), EQUAL])]],
  [7689, [USE_LINUX_ERRNO]],
  [3982, MAPPED_ERRORS.map(remap)],
  // The message "can't open file", in _start.
  [43, [swap([...ERRNO, 0x21, 7, ...local(0), ...ERRNO], [...hook("linuxErrno"), 0x21, 7, ...local(0), ...local(7)])]],
]);

export function patchPython(module: Uint8Array): Uint8Array {
  requireSize(module, MODULE_BYTES, "python");
  const edited = exposeTable(editFunctions(module.subarray(0, USEFUL_BYTES), IMPORTED_FUNCTIONS, EDITS));
  return addExports(addExports(edited, "function", EXPORTS), "global", { stackPointer: 0 });
}
