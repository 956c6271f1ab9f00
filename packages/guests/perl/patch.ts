// What is changed in the pinned build of Perl as it loads. It has no names: in `wasm-objdump -d`, each function is found
// from an export, or by the WASI call that it makes.
import {
  type Code,
  call,
  constant,
  type Edit,
  editFunctions,
  ifZero,
  insertBefore,
  LOAD_BYTE,
  load,
  local,
  OR,
  RETURN,
  replaceBody,
  requireSize,
  SET_STACK_POINTER,
  STACK_POINTER,
  store,
  swap,
} from "../wasi/code-edits.js";

const MODULE_BYTES = 25_358_252;
const IMPORTED_FUNCTIONS = 32;

export const ADDRESSES = {
  cwdPointer: 29_956_128,
  exitStatus: 29_990_256,
  errno: 30_059_032,
  environ: 30_056_632,
  localTime: 30_058_984,
};

/** The build's one import beside WASI takes three numbers. The first chooses among these. */
export const HOOKS = ["fstat", "stat", "lstat", "linuxErrno", "localtime"] as const;

const [AND, ADD, SUBTRACT] = [0x71, 0x6a, 0x6b];
const BLOCK = [0x02, 0x40];
const hookNumber = (name: (typeof HOOKS)[number]): Code => constant(HOOKS.indexOf(name));
const CALL_HOOK = call(0);
const PERL_DESTRUCT = 213;
const DESTRUCT_END = 2;

/** Of a `jmp_buf`. The last word of its room for the unwound stack is taken for the stack pointer. */
const [ROOM_END, SPARE_FIELD, STATE_FIELD] = [32_776, 32_772, 32_788];
const ifState = (state: number, code: Code): Code => [
  ...local(0),
  ...load(STATE_FIELD),
  ...constant(state),
  SUBTRACT,
  ...ifZero(code),
];

const EDITS = new Map<number, Edit[]>([
  // setjmp leaves the stack pointer where longjmp was called, so each `die` that is caught would lose some stack.
  [
    34,
    [
      swap([...constant(ROOM_END), ADD], [...constant(SPARE_FIELD), ADD]),
      insertBefore(STACK_POINTER, [
        ...ifState(0, [...local(0), ...STACK_POINTER, ...store(SPARE_FIELD)]),
        ...ifState(3, [...local(0), ...load(SPARE_FIELD), ...SET_STACK_POINTER]),
      ]),
    ],
  ],
  // my_failure_exit makes errno the status of `die`.
  [
    951,
    [
      swap(
        [...constant(ADDRESSES.errno), ...load()],
        [...hookNumber("linuxErrno"), ...constant(0), ...constant(0), ...CALL_HOOK],
      ),
    ],
  ],
  // What zeroperl_init_with_args runs. As in Perl's own main, END blocks are to be left to perl_destruct.
  [2304, [swap([...constant(255 - DESTRUCT_END), AND], [...constant(DESTRUCT_END), OR])]],
  // What zeroperl_reset runs. No other export calls perl_destruct where it can use setjmp.
  [2325, [replaceBody([...call(PERL_DESTRUCT), ...constant(0)])]],
  // fstat, once it has looked among the library's files, and fstatat. WASI's own give no permissions.
  [2353, [insertBefore(STACK_POINTER, [...hookNumber("fstat"), ...local(0), ...local(1), ...CALL_HOOK, RETURN])]],
  [2371, [replaceBody([...hookNumber("stat"), ...local(3), ADD, ...local(1), ...local(2), ...CALL_HOOK])]],
  // localtime, which knows only UTC. It and gmtime are the two functions that use the C library's text "UTC".
  [2470, [replaceBody([...hookNumber("localtime"), ...local(0), ...constant(ADDRESSES.localTime), ...CALL_HOOK])]],
  // __wasilibc_find_relpath takes an empty path for the working directory, which `remove_tree("")` would then empty.
  [2370, [insertBefore(BLOCK, [...local(0), ...LOAD_BYTE, ...ifZero([...constant(-1), RETURN])])]],
]);

export function patchPerl(module: Uint8Array): Uint8Array {
  requireSize(module, MODULE_BYTES, "perl");
  return editFunctions(module, IMPORTED_FUNCTIONS, EDITS);
}
