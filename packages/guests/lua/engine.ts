import type { Environment } from "../../system/index.js";
import { encode } from "../../text/bytes.js";
import { addCallback } from "../wasm/callback.js";
import { runtimeImports, type Tenant } from "../wasm/emscripten.js";
import { Heap } from "../wasm/heap.js";
import { instantiate, readPackageFile } from "../wasm/module.js";
import type { Kernel } from "../worker/kernel.js";
import { Files, fileImports } from "./files.js";
import { timeImports } from "./time.js";

/** Lua's C API. A `lua_Integer` is a bigint. */
export type Api = Record<string, (...args: (number | bigint)[]) => number>;

const module = new WebAssembly.Module(readPackageFile("wasmoon/dist/glue.wasm"));

const NO_SHELL = 127;

/** What `longjmp` throws. */
const JUMP = Symbol("longjmp");

/** An instance of Lua, for one call. */
export class Engine implements Tenant {
  readonly heap: Heap;
  readonly api: Api;
  readonly files: Files;
  private readonly table: WebAssembly.Table;
  private readonly constants = new Map<string, number>();

  constructor(
    readonly kernel: Kernel,
    readonly env: Environment,
  ) {
    this.files = new Files(kernel);
    const common = runtimeImports(this);
    const exports = instantiate(module, {
      ...common,
      ...fileImports(this),
      ...timeImports(this),
      abort: common._abort_js,
      system: (command: number) =>
        command === 0 ? 1 : this.waitForShell(this.startShell(this.heap.text(command), [0, 1, 2])),
      invoke_vii: (pointer: number, first: number, second: number) => this.protect(pointer, first, second),
      _emscripten_throw_longjmp() {
        throw JUMP;
      },
    });
    this.heap = new Heap(exports.memory as WebAssembly.Memory);
    this.table = exports.__indirect_function_table as WebAssembly.Table;
    this.api = exports as Api;
    this.api.emscripten_stack_init();
    this.api.__wasm_call_ctors();
  }

  /** Copies a string to the C heap. */
  newText(text: string): number {
    const address = this.api.malloc(encode(text).length + 1);
    this.heap.setText(address, text);
    return address;
  }

  /** `newText`, for a string that is used again and again. */
  constant(text: string): number {
    const address = this.constants.get(text) ?? this.newText(text);
    this.constants.set(text, address);
    return address;
  }

  /** Makes a `lua_CFunction`. */
  newFunction(body: (state: number) => number): number {
    return addCallback(this.table, "i:i", body);
  }

  call(pointer: number, ...args: number[]): number {
    return (this.table.get(pointer) as Api[string])(...args);
  }

  /** Starts a command line with three descriptors, once all that came before it has been written. */
  startShell(command: string, stdio: number[]): number {
    this.api.fflush(0);
    return this.files.kernel.call("spawn", ["/bin/sh", "-c", command], stdio);
  }

  waitForShell(child: number): number {
    // Lua would report a stale `errno` in place of the status.
    this.heap.setWord(this.api.__errno_location(), 0);
    return this.files.kernel.attempt("wait", child) ?? NO_SHELL;
  }

  private protect(pointer: number, first: number, second: number): void {
    const stack = this.api.stackSave();
    try {
      this.call(pointer, first, second);
    } catch (error) {
      if (error !== JUMP) throw error;
      this.api.stackRestore(stack);
      this.api.setThrew(1, 0);
    }
  }
}
