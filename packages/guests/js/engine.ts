// QuickJS, hosted without its own JavaScript, which reads the host's time zone and cannot charge memory to a run.
import type { Environment } from "../../system/index.js";
import { addCallback } from "../wasm/callback.js";
import { runtimeImports, type Tenant } from "../wasm/emscripten.js";
import { ERRNO } from "../wasm/errno.js";
import { Heap, PAGE_BYTES } from "../wasm/heap.js";
import { type Imports, readPackageFile } from "../wasm/module.js";
import { exposeTable, TABLE_EXPORT } from "../wasm/sections.js";
import type { Kernel } from "../worker/kernel.js";

/** The build shortens every name. These are the short ones of the pinned version. */
const EXPORTS = {
  construct: "u",
  malloc: "v",
  memoryUsage: "z",
  setMaxStackSize: "D",
  getUndefined: "E",
  newRuntime: "K",
  free: "M",
  newContext: "N",
  freeValue: "P",
  freeCString: "S",
  newArrayBuffer: "X",
  newString: "_",
  getString: "$",
  getArrayBuffer: "aa",
  getArrayBufferLength: "ba",
  isJobPending: "fa",
  executePendingJob: "ga",
  call: "ma",
  resolveException: "na",
  evaluate: "pa",
  promiseState: "wa",
  promiseResult: "xa",
  newFunction: "Da",
  enableInterruptHandler: "Fa",
  enableModuleLoader: "Ha",
  restoreStack: "Ma",
  saveStack: "Oa",
} as const;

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

const INITIAL_PAGES = 256;
const MAX_PAGES = 32_768;

export type Api = Record<keyof typeof EXPORTS, (...args: number[]) => number>;

/** What QuickJS asks of its embedder. Values are addresses. */
export interface Callbacks {
  call(count: number, values: number): number;
  resolveModule(parent: string, specifier: string): number;
  loadModule(name: string): number;
  trackRejection(promise: bigint, reason: bigint, isHandled: boolean): void;
}

const module = new WebAssembly.Module(exposeTable(readPackageFile("@jitl/quickjs-wasmfile-release-sync/wasm")));

export class Engine implements Tenant {
  readonly heap = new Heap(new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum: MAX_PAGES }));
  readonly api: Api;
  /** A `JSHostPromiseRejectionTracker`. */
  readonly rejectionTracker: number;
  kernel!: Kernel;
  env: Environment = {};
  callbacks!: Callbacks;
  /** The time that the engine sees, in place of the present. */
  fixedTime: number | undefined = undefined;
  private readonly stackTop: number;

  constructor() {
    const { exports } = new WebAssembly.Instance(module, { a: { ...this.imports(), a: this.heap.memory } });
    this.api = Object.fromEntries(Object.entries(EXPORTS).map(([name, short]) => [name, exports[short]])) as Api;
    this.stackTop = this.api.saveStack();
    this.rejectionTracker = addCallback(
      exports[TABLE_EXPORT] as WebAssembly.Table,
      "illii:",
      (_context: number, promise: bigint, reason: bigint, isHandled: number) =>
        this.callbacks.trackRejection(promise, reason, isHandled !== 0),
    );
  }

  /** Memory never shrinks, so an instance that has grown is not worth keeping. */
  get isOutgrown(): boolean {
    return this.heap.bytes.length > INITIAL_PAGES * PAGE_BYTES;
  }

  /** Replaces the whole of memory, and forgets any call that was under way. */
  restore(image: Buffer): void {
    this.heap.bytes.set(image);
    this.api.restoreStack(this.stackTop);
  }

  private imports(): Imports {
    const library = runtimeImports(this);
    const { heap } = this;
    const refuse = (): number => ERRNO.EIO;
    return {
      ...Object.fromEntries(Object.entries(LIBRARY_IMPORTS).map(([short, name]) => [short, library[name]])),
      // fd_write, fd_close, _setitimer_js and fd_seek serve only a debugging build.
      c: refuse,
      d: refuse,
      j: refuse,
      o: refuse,
      p: () => this.fixedTime ?? Date.now(),
      g: (_runtime: number, _context: number, parent: number, specifier: number) =>
        this.callbacks.resolveModule(heap.text(parent), heap.text(specifier)),
      h: (_runtime: number, _context: number, name: number) => this.callbacks.loadModule(heap.text(name)),
      // The interrupt handler never stops the program: its worker is terminated instead.
      i: () => 0,
      s: (_context: number, _this: number, count: number, values: number) => this.callbacks.call(count, values),
      // The one host function is never freed.
      t: () => undefined,
    };
  }
}
