// jq's own `main`, run on an instance whose memory is put back as it was before each call.
import type { Environment } from "../../system/index.js";
import { encode } from "../../text/bytes.js";
import { resizeHeap, runtimeImports, type Tenant } from "../wasm/emscripten.js";
import { Heap } from "../wasm/heap.js";
import { Exit, instantiate, readPackageFile } from "../wasm/module.js";
import type { Kernel } from "../worker/kernel.js";
import { Library } from "./library.js";
import { Streams, streamImports } from "./streams.js";
import { strptime } from "./strptime.js";

export interface JqRequest {
  args: string[];
  env: Environment;
  /** The filter's text, from which the builtins that it needs are worked out. */
  filter: string;
  /** A path that jq is going to look for, and that does not exist. */
  absent?: string;
  /** Whether stdout is written after each result. */
  unbuffered?: boolean;
}

interface Exports {
  memory: WebAssembly.Memory;
  __wasm_call_ctors(): void;
  __main_argc_argv(count: number, pointers: number): number;
  _emscripten_stack_restore(pointer: number): void;
  emscripten_stack_get_current(): number;
}

/** The module's own stack, of 64 KB, overflows at 100 levels of nesting. This one lies between it and the heap. */
const STACK_BYTES = 6 * 2 ** 20;

const module = new WebAssembly.Module(readPackageFile("jq-web/jq.wasm"));
let library: Library | undefined;

class Engine implements Tenant {
  readonly heap: Heap;
  kernel!: Kernel;
  env!: Environment;
  streams!: Streams;
  private readonly exports: Exports;
  private readonly image: Buffer;
  private readonly initialSize: number;
  /** Where `sbrk` keeps the end of the heap. */
  private readonly breakAddress: number;

  constructor() {
    this.exports = instantiate(module, {
      ...runtimeImports(this),
      ...streamImports(this),
      strptime: (text: number, format: number, time: number) => strptime(this.heap, text, format, time),
    }) as unknown as Exports;
    this.heap = new Heap(this.exports.memory);
    this.initialSize = this.heap.bytes.length;
    const heapStart = this.exports.emscripten_stack_get_current();
    this.image = Buffer.from(this.heap.bytes.subarray(0, heapStart));
    this.breakAddress = 4 * new Int32Array(this.exports.memory.buffer, 0, heapStart / 4).lastIndexOf(heapStart);
  }

  /** Memory never shrinks, so an instance that has grown is not kept. */
  get hasGrown(): boolean {
    return this.heap.bytes.length > this.initialSize;
  }

  run(kernel: Kernel, request: JqRequest): number {
    this.kernel = kernel;
    this.env = request.env;
    this.streams = new Streams(kernel, request);
    library ??= new Library(this.image);
    const argv = ["jq", ...request.args].map((arg) => encode(`${arg}\0`));
    const pointers = this.load(argv);
    library.install(this.heap.bytes, request.filter, request.absent === undefined);
    try {
      this.exports.__wasm_call_ctors();
      return this.exports.__main_argc_argv(argv.length, pointers);
    } catch (error) {
      if (error instanceof Exit) return error.status;
      throw error;
    } finally {
      this.streams.flush();
    }
  }

  /** Clears what the last call left, and lays out the stack, the arguments and the heap. Gives the address of argv. */
  private load(argv: Buffer[]): number {
    const { heap, image } = this;
    const stackTop = image.length + STACK_BYTES;
    heap.bytes.fill(0, stackTop, Math.max(stackTop, heap.word(this.breakAddress)));
    heap.bytes.set(image);
    let at = stackTop + 4 * (argv.length + 1);
    const end = argv.reduce((sum, arg) => sum + arg.length, at);
    if (end > heap.bytes.length) resizeHeap(this, end);
    for (const [index, arg] of argv.entries()) {
      heap.setWord(stackTop + 4 * index, at);
      at += arg.copy(heap.bytes, at);
    }
    heap.setWord(this.breakAddress, (end + 15) & ~15);
    this.exports._emscripten_stack_restore(stackTop);
    return stackTop;
  }
}

let engine: Engine | undefined;

export function run(kernel: Kernel, request: JqRequest): number {
  engine ??= new Engine();
  try {
    return engine.run(kernel, request);
  } finally {
    if (engine.hasGrown) engine = undefined;
  }
}
