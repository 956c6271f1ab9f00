// QuickJS, hosted without its own JavaScript, which reads the host's time zone and cannot charge memory to a run.
import { layout } from "engine:js-runtime";
import { elapsedMs } from "../../platform/index.js";
import type { Awaitable, Environment } from "../../system/index.js";
import { wasiErrno } from "../error-numbers.js";
import { runtimeImports, type Tenant } from "../wasm/emscripten.js";
import type { Heap } from "../wasm/heap.js";
import { Instance } from "../wasm/instance.js";
import type { Imports } from "../wasm/module.js";
import type { PausingKernel } from "../worker/kernel.js";
import { type Api, apiOf, EXPORTS } from "./binary.js";
import { writeImage } from "./shipped.js";

const LIBRARY_IMPORTS = {
  b: "__assert_fail",
  e: "environ_get",
  f: "environ_sizes_get",
  k: "emscripten_resize_heap",
  l: "_emscripten_runtime_keepalive_clear",
  m: "_localtime_js",
  n: "_tzset_js",
  q: "_abort_js",
  r: "proc_exit",
};

/** What QuickJS asks of its embedder. Values are addresses. */
export interface Callbacks {
  call(count: number, values: number): Awaitable<number>;
  resolveModule(parent: string, specifier: string): Awaitable<number>;
  loadModule(name: string): Awaitable<number>;
  trackRejection(promise: bigint, reason: bigint, isHandled: boolean): Awaitable<void>;
}

export class Engine implements Tenant {
  private readonly instance: Instance;
  readonly heap: Heap;
  readonly api: Api;
  kernel!: PausingKernel;
  env: Environment = {};
  callbacks!: Callbacks;
  /** When the script that `vm` is running must end. */
  deadline = Infinity;
  private isUsed = false;
  /** A `JSHostPromiseRejectionTracker`. */
  private readonly rejectionTracker: number;
  private readonly initialSize: number;
  private readonly stackTop: number;

  constructor(module: WebAssembly.Module) {
    this.instance = new Instance(module, this.imports(), this);
    this.heap = this.instance.heap;
    this.initialSize = this.heap.bytes.length;
    this.api = apiOf(this.instance.api);
    this.stackTop = this.api.saveStack();
    this.rejectionTracker = this.instance.addCallback(
      "illii:",
      (_context: number, promise: bigint, reason: bigint, isHandled: number) =>
        this.callbacks.trackRejection(promise, reason, isHandled !== 0),
    );
  }

  /** Memory never shrinks, so an instance that has grown is not worth keeping. */
  get isReusable(): boolean {
    return this.instance.isAtRest && this.heap.bytes.length === this.initialSize;
  }

  /** Calls a function that may run a script's code. */
  call(name: keyof Api, ...args: number[]): Awaitable<number> {
    return this.instance.call(this.instance.api[EXPORTS[name]], ...args);
  }

  /** Gives a program memory that holds only the runtime and a new seed, and forgets any call that was under way. */
  reset(): void {
    const { heap } = this;
    writeImage(heap.bytes, this.isUsed ? heap.word(layout.heapEnd) : 0);
    this.isUsed = true;
    this.api.restoreStack(this.stackTop);
    heap.setWord(layout.tracker, this.rejectionTracker);
    heap.bytes.set(this.kernel.randomBytes(8), layout.seed);
  }

  private imports(): Imports {
    const library = runtimeImports(this);
    const text = (address: number): string => this.heap.text(address);
    const refuse = (): number => wasiErrno("EIO");
    return {
      ...Object.fromEntries(Object.entries(LIBRARY_IMPORTS).map(([short, name]) => [short, library[name]])),
      // fd_write, fd_close, _setitimer_js and fd_seek serve only a debugging build.
      c: refuse,
      d: refuse,
      j: refuse,
      o: refuse,
      p: () => this.kernel.now(),
      g: (_runtime: number, _context: number, parent: number, specifier: number) =>
        this.callbacks.resolveModule(text(parent), text(specifier)),
      h: (_runtime: number, _context: number, name: number) => this.callbacks.loadModule(text(name)),
      // The interrupt handler serves only `vm`. The program itself is stopped by its runner.
      i: () => Number(this.deadline < Infinity && elapsedMs() > this.deadline),
      s: (_context: number, _this: number, count: number, values: number) => this.callbacks.call(count, values),
      // The one host function is never freed.
      t: () => undefined,
    };
  }
}
