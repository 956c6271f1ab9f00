// An instance of sql.js's build of SQLite. Its "debug" module is as fast as the other, keeps the names of its imports
// and exports, and checks its stack.
import type { Environment } from "../../../system/index.js";
import { encode } from "../../../text/bytes.js";
import { runtimeImports, type Tenant } from "../../wasm/emscripten.js";
import { Heap } from "../../wasm/heap.js";
import { Image } from "../../wasm/image.js";
import { instantiate, readPackageFile } from "../../wasm/module.js";
import type { Kernel } from "../../worker/kernel.js";
import { Files, fileImports } from "./files.js";

/** C functions by name. Pointers are numbers. */
export type Api = Record<string, (...args: (number | bigint)[]) => number>;

const module = new WebAssembly.Module(readPackageFile("sql.js/dist/sql-wasm-debug.wasm"));

/** A table takes only WebAssembly functions. This module exports its import `e.f`, of three i32 and no result, as `f`. */
const adapter = new WebAssembly.Module(
  Buffer.from(["0061736d01000000", "01070160037f7f7f00", "020701016501660000", "07050101660000"].join(""), "hex"),
);

const NEVER_SIGNALLED = new Int32Array(new SharedArrayBuffer(4));

type Callback = (context: number, count: number, values: number) => void;

export class Engine implements Tenant {
  readonly heap: Heap;
  readonly api: Api;
  readonly image: Image;
  kernel!: Kernel;
  env!: Environment;
  files!: Files;
  /** Room for two results that C gives through pointers. */
  scratch = 0;
  private readonly table: WebAssembly.Table;
  private readonly pointers: number[] = [];
  private callbacks: Callback[] = [];

  constructor() {
    const exports = instantiate(module, {
      ...runtimeImports(this),
      ...fileImports(this),
      warnLegacyFunction: () => undefined,
      clock_time_get: (_clock: number, _precision: bigint, result: number) =>
        this.heap.setLong(result, Date.now() * 1e6),
      // The C library sleeps by spinning on this clock, which nothing else reads.
      emscripten_get_now() {
        Atomics.wait(NEVER_SIGNALLED, 0, 0, 0.5);
        return performance.now();
      },
      __handle_stack_overflow() {
        throw new RangeError("Maximum call stack size exceeded");
      },
    });
    this.heap = new Heap(exports.memory as WebAssembly.Memory);
    this.table = exports.__indirect_function_table as WebAssembly.Table;
    this.api = exports as Api;
    this.api.emscripten_stack_init();
    const [stackTop, stackEnd] = [this.api.emscripten_stack_get_base(), this.api.emscripten_stack_get_end()];
    this.api.__set_stack_limits(stackTop, stackEnd);
    this.image = new Image(this.heap, stackEnd, stackTop);
  }

  /** Makes the instance as good as new, for a call. */
  reset(kernel: Kernel, env: Environment): void {
    Object.assign(this, { kernel, env, files: new Files(kernel), callbacks: [] });
    this.image.restore();
    this.api._emscripten_stack_restore(this.api.emscripten_stack_get_base());
    this.api.__wasm_call_ctors();
    this.scratch = this.api.malloc(8);
  }

  /** Lends C a terminated copy of some text or bytes. */
  withCopy<T>(data: string | Buffer, use: (address: number, length: number) => T): T {
    const bytes = typeof data === "string" ? encode(data) : data;
    const address = this.api.malloc(bytes.length + 1);
    if (address === 0) throw new Error("out of memory");
    this.heap.bytes.set(bytes, address);
    this.heap.bytes[address + bytes.length] = 0;
    try {
      return use(address, bytes.length);
    } finally {
      this.api.free(address);
    }
  }

  /** A pointer through which C can call a function. */
  pointerTo(callback: Callback): number {
    const index = this.callbacks.push(callback) - 1;
    if (index === this.pointers.length) {
      const f: Callback = (context, count, values) => this.callbacks[index](context, count, values);
      this.pointers.push(this.table.grow(1));
      this.table.set(this.pointers[index], new WebAssembly.Instance(adapter, { e: { f } }).exports.f);
    }
    return this.pointers[index];
  }
}
