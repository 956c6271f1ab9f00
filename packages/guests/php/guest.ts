// PHP's own command line, from an Emscripten build. Every import is ours, so it reaches only the guest's process.

import type { Environment } from "../../system/index.js";
import { wasiErrno } from "../error-numbers.js";
import { strptime } from "../jq/strptime.js";
import { MAX_DESCRIPTORS } from "../protocol.js";
import { ENOSYS, IMPORT_GROUP, toNanoseconds } from "../wasi/abi.js";
import { damaged } from "../wasi/code-edits.js";
import { parseEnvironment } from "../wasi/gateway.js";
import { loadModule } from "../wasi/modules.js";
import { fillRandom } from "../wasi/process-calls.js";
import { fineNow } from "../wasi/time-calls.js";
import { addCallback } from "../wasm/callback.js";
import { runtimeImports, type Tenant } from "../wasm/emscripten.js";
import { Heap } from "../wasm/heap.js";
import { type InterpreterRequest, newTexts } from "../wasm/interpreter.js";
import { Exit, type Imports } from "../wasm/module.js";
import type { Kernel } from "../worker/kernel.js";
import { Descriptors } from "./descriptors.js";
import { pathCalls } from "./path-calls.js";
import { processCalls } from "./process-calls.js";
import { streamCalls } from "./stream-calls.js";

type Procedure = (...args: (number | bigint)[]) => number;

interface Api {
  memory: WebAssembly.Memory;
  __indirect_function_table: WebAssembly.Table;
  __heap_base: WebAssembly.Global;
  __wasm_call_ctors(): void;
  emscripten_stack_get_current(): number;
  _emscripten_stack_restore(pointer: number): void;
  setThrew(threw: number, value: number): void;
  malloc(size: number): number;
  wasm_add_cli_arg(word: number): void;
  run_cli(): number;
}

/** The run's own limit on memory applies instead of PHP's. */
const SETTINGS = ["memory_limit=-1", "enable_dl=0"];
/** The module's own stack overflows into its data unnoticed. This one outlasts the worker's, whose overflow is caught. */
const STACK_BYTES = 24 * 2 ** 20;
const NO_SUCH_HOST = -2;
/** What `longjmp` throws. */
const JUMP = Symbol("longjmp");

/** The C library's `umask` only keeps its value, at the address that the function named `zif_umask` writes to. */
const UMASK = 15_424_664;
const FIRST_UMASK = 0o22;

/** Imports that fail, by what they give. PHP reports that as it does on a system without them. */
const REFUSED: [result: number, names: string][] = [
  [-wasiErrno("EACCES"), "__syscall_socket"],
  [-ENOSYS, "__syscall_accept4 __syscall_bind __syscall_connect __syscall_listen __syscall_recvfrom __syscall_sendto"],
  [-ENOSYS, "__syscall_getpeername __syscall_getsockname __syscall_getsockopt __syscall_ioctl __syscall_statfs64"],
  [-ENOSYS, "__syscall_fallocate _mmap_js _munmap_js _setitimer_js _emscripten_system"],
  [-1, "wasm_close wasm_shutdown wasm_setsockopt __asyncjs__js_module_onMessage"],
  [NO_SUCH_HOST, "getaddrinfo getnameinfo"],
  [0, "_emscripten_lookup_name getprotobyname getprotobynumber _dlopen_js _dlsym_js js_wasm_trace"],
];

/** Imports that end the program, by the reason. */
const FATAL: [reason: string, names: string][] = [
  ["this build of PHP has no fibers", "getcontext makecontext swapcontext"],
  ["an extension threw a C++ exception", "__cxa_find_matching_catch_2 __resumeException"],
];

function missingCalls(): Imports {
  const imports: Imports = {};
  for (const [result, names] of REFUSED) for (const name of names.split(" ")) imports[name] = () => result;
  for (const [reason, names] of FATAL) {
    for (const name of names.split(" ")) {
      imports[name] = () => {
        throw new WebAssembly.RuntimeError(reason);
      };
    }
  }
  return imports;
}

function newWord(): WebAssembly.Global {
  return new WebAssembly.Global({ value: "i32", mutable: true }, 0);
}

/** The address of C's `environ`, which is not exported: the first static word that points to the list as it is filled. */
let environPointer: number | undefined;

export class Php implements Tenant {
  readonly heap: Heap;
  readonly files: Descriptors;
  private umask: number;
  private readonly api: Api;
  /** Looking a function up in the table is slow. */
  private readonly procedures: Procedure[] = [];

  constructor(
    readonly kernel: Kernel,
    readonly env: Environment,
    module: WebAssembly.Module,
  ) {
    this.files = new Descriptors(kernel);
    const calls = this.calls(module);
    const pointers = { exit: newWord(), __assert_fail: newWord() };
    // No call is asynchronous here, so these two stay 0.
    const asyncify = { __asyncify_state: newWord(), __asyncify_data: newWord() };
    const imports = { env: { ...calls, ...asyncify }, [IMPORT_GROUP]: calls, "GOT.func": pointers };
    this.api = new WebAssembly.Instance(module, imports).exports as unknown as Api;
    pointers.exit.value = addCallback(this.api.__indirect_function_table, "i:", calls.exit);
    pointers.__assert_fail.value = addCallback(this.api.__indirect_function_table, "iiii:", calls.__assert_fail);
    this.heap = new Heap(this.api.memory);
    kernel.charge(this.heap.bytes.length);
    if (this.heap.word(UMASK) !== FIRST_UMASK) throw damaged("php");
    this.umask = kernel.call("umask");
    this.heap.setWord(UMASK, this.umask);
  }

  /** Hands the process the mask that PHP's `umask` has set. Call it before anything is made or started. */
  passUmask(): void {
    const mask = this.heap.word(UMASK);
    if (mask !== this.umask) this.kernel.call("umask", mask);
    this.umask = mask;
  }

  /** As `putenv` has left it. */
  environment(): Environment {
    const { heap } = this;
    const entries: string[] = [];
    for (let at = heap.word(environPointer as number); heap.word(at) !== 0; at += 4)
      entries.push(heap.text(heap.word(at)));
    return parseEnvironment(entries);
  }

  main([name, ...args]: string[]): number {
    const { api } = this;
    const argv = [name, ...SETTINGS.map((setting) => `-d${setting}`), ...args];
    try {
      api.__wasm_call_ctors();
      api._emscripten_stack_restore((api.malloc(STACK_BYTES) + STACK_BYTES) & ~15);
      for (const word of newTexts(this.heap, api.malloc, argv)) api.wasm_add_cli_arg(word);
      return api.run_cli();
    } catch (error) {
      if (!(error instanceof Exit)) throw error;
      return error.status;
    }
  }

  /** Calls a function on behalf of one that has used `setjmp`. `zero` is of the type of its result. */
  private invoke(zero: number | bigint, pointer: number, args: (number | bigint)[]): number | bigint {
    const { api, procedures } = this;
    const stack = api.emscripten_stack_get_current();
    try {
      procedures[pointer] ??= api.__indirect_function_table.get(pointer) as Procedure;
      return procedures[pointer](...args);
    } catch (error) {
      if (error !== JUMP) throw error;
      api._emscripten_stack_restore(stack);
      api.setThrew(1, 0);
      return zero;
    }
  }

  private calls(module: WebAssembly.Module): Imports {
    const runtime = runtimeImports(this);
    const calls: Imports = {
      ...runtime,
      ...missingCalls(),
      ...streamCalls(this),
      ...pathCalls(this),
      ...processCalls(this),
      environ_get: (list: number, buffer: number) => {
        environPointer ??= 4 * new Int32Array(this.api.memory.buffer, 0, this.api.__heap_base.value / 4).indexOf(list);
        return Reflect.apply(runtime.environ_get, undefined, [list, buffer]);
      },
      getdtablesize: () => MAX_DESCRIPTORS,
      strptime: (text: number, format: number, time: number) => strptime(this.heap, text, format, time),
      emscripten_get_now: () => this.files.kernel.elapsedMs(),
      emscripten_sleep: (ms: number) => this.files.kernel.call("sleep", ms >>> 0),
      clock_time_get: (clock: number, _precision: bigint, result: number) => {
        const ms = clock === 0 ? fineNow(this.files.kernel) : this.files.kernel.elapsedMs();
        this.heap.bytes.writeBigInt64LE(toNanoseconds(ms), result);
      },
      random_get: (address: number, length: number) =>
        fillRandom(this.files.kernel, this.heap.bytes.subarray(address, address + length)),
      _emscripten_throw_longjmp() {
        throw JUMP;
      },
    };
    for (const { name } of WebAssembly.Module.imports(module)) {
      const zero = name.startsWith("invoke_j") ? 0n : 0;
      if (name.startsWith("invoke_"))
        calls[name] = (pointer: number, ...args: number[]) => this.invoke(zero, pointer, args);
    }
    return calls;
  }
}

export function run(kernel: Kernel, { hostPath, args, env }: InterpreterRequest): number {
  return new Php(kernel, env, loadModule(kernel, { hostPath })).main(args) & 255;
}
