// An instance of sql.js's build of SQLite.
import { type Awaitable, andThen, ensure } from "../../../system/awaitable.js";
import type { Environment } from "../../../system/index.js";
import { encode } from "../../../text/bytes.js";
import { runtimeImports, type Tenant } from "../../wasm/emscripten.js";
import type { Heap } from "../../wasm/heap.js";
import { Image } from "../../wasm/image.js";
import { type Api, Instance } from "../../wasm/instance.js";
import type { PausingKernel } from "../../worker/kernel.js";
import { Files, fileImports } from "./files.js";

const NAP_MS = 2;

type Callback = (context: number, count: number, values: number) => Awaitable<void>;

export class Engine implements Tenant {
  readonly heap: Heap;
  readonly api: Api;
  kernel!: PausingKernel;
  env!: Environment;
  files!: Files;
  /** Room for two results that C gives through pointers. */
  scratch = 0;
  private readonly instance: Instance;
  private readonly image: Image;

  constructor(module: WebAssembly.Module) {
    const now = (): number => this.kernel.now();
    const imports = {
      ...runtimeImports(this),
      ...fileImports(this),
      warnLegacyFunction: () => undefined,
      clock_time_get: (_clock: number, _precision: bigint, result: number) => this.heap.setLong(result, now() * 1e6),
      // The C library sleeps by spinning on this clock, which nothing else reads.
      emscripten_get_now: () => andThen(this.kernel.request("sleep", NAP_MS), () => this.kernel.elapsedMs()),
      __handle_stack_overflow() {
        throw new RangeError("Maximum call stack size exceeded");
      },
    };
    this.instance = new Instance(module, imports, this);
    this.heap = this.instance.heap;
    this.api = this.instance.api;
    this.api.emscripten_stack_init();
    const [stackTop, stackEnd] = [this.api.emscripten_stack_get_base(), this.api.emscripten_stack_get_end()];
    this.api.__set_stack_limits(stackTop, stackEnd);
    this.image = new Image(this.heap, stackEnd, stackTop);
  }

  get isReusable(): boolean {
    return this.instance.isAtRest && !this.image.isOutgrown;
  }

  /** Calls a function that may open a file, wait for a lock or take long. */
  call(name: string, ...args: number[]): Awaitable<number> {
    // Between two calls, even the metered form can give the event loop a turn.
    return andThen(this.kernel.tick(0), () => this.instance.call(this.api[name], ...args));
  }

  /** Makes the instance as good as new, for a call. */
  reset(kernel: PausingKernel, env: Environment): void {
    Object.assign(this, { kernel, env, files: new Files(kernel) });
    this.instance.forgetCallbacks();
    this.image.restore();
    this.api._emscripten_stack_restore(this.api.emscripten_stack_get_base());
    this.api.__wasm_call_ctors();
    this.scratch = this.api.malloc(8);
  }

  /** Lends C a terminated copy of some text or bytes, until `use` has ended or its promise has settled. */
  withCopy<T>(data: string | Buffer, use: (address: number, length: number) => T): T {
    const bytes = typeof data === "string" ? encode(data) : data;
    const address = this.api.malloc(bytes.length + 1);
    if (address === 0) throw new Error("out of memory");
    this.heap.bytes.set(bytes, address);
    this.heap.bytes[address + bytes.length] = 0;
    const free = (): unknown => this.api.free(address);
    return ensure(() => use(address, bytes.length), free, undefined) as T;
  }

  /** A pointer through which C can call a function. */
  pointerTo(callback: Callback): number {
    return this.instance.addCallback("iii:", callback);
  }
}
