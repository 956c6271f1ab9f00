// jq's own `main`, run on an instance whose memory is put back as it was before each call.
import { type Awaitable, ensure, recover } from "../../system/awaitable.js";
import type { Environment } from "../../system/index.js";
import { encode } from "../../text/bytes.js";
import { resizeHeap, runtimeImports, type Tenant } from "../wasm/emscripten.js";
import { type Heap, PAGE_BYTES } from "../wasm/heap.js";
import { Image } from "../wasm/image.js";
import { type Api, Instance } from "../wasm/instance.js";
import { exitStatus, type Imports } from "../wasm/module.js";
import type { PausingKernel } from "../worker/kernel.js";
import { lowerFilter } from "./grammar.js";
import { Library } from "./library.js";
import { STACK_PAGES } from "./stack.js";
import { type FileKind, Streams, streamImports } from "./streams.js";
import { strptime } from "./strptime.js";

export interface JqRequest {
  /** As jq 1.7 takes them. */
  options: readonly string[];
  filter: string;
  /** What follows the filter. */
  operands: readonly string[];
  env: Environment;
  /** Whether there is a ~/.jq. */
  hasStartupFile: boolean;
}

interface Exports {
  libraryLength: { value: number };
  __wasm_call_ctors(): void;
  __main_argc_argv: Api[string];
  _emscripten_stack_restore(pointer: number): void;
  emscripten_stack_get_current(): number;
}

/** As many calls as it has room for, where the engine can pause and so outlast the thread's stack. */
const MAX_FRAMES = 100_000;

let library: Library | undefined;

function kindOf({ options, operands }: JqRequest, path: string): FileKind {
  if (options.includes(path)) return "bytes";
  if (operands.includes(path)) return options.includes("--raw-input") ? "bytes" : "json";
  return path.endsWith(".jq") ? "module" : "bytes";
}

export class Engine implements Tenant {
  readonly heap: Heap;
  kernel!: PausingKernel;
  env!: Environment;
  streams!: Streams;
  private readonly instance: Instance;
  private readonly exports: Exports;
  private readonly image: Image;

  constructor(module: WebAssembly.Module) {
    const imports: Imports = {
      ...runtimeImports(this),
      ...streamImports(this),
      strptime: (text: number, format: number, time: number) => strptime(this.heap, text, format, time),
    };
    this.instance = new Instance(module, imports, this, MAX_FRAMES);
    this.exports = this.instance.api as unknown as Exports;
    this.heap = this.instance.heap;
    const stackTop = this.exports.emscripten_stack_get_current();
    this.image = new Image(this.heap, stackTop, stackTop);
  }

  get isReusable(): boolean {
    return this.instance.isAtRest && !this.image.isOutgrown;
  }

  run(kernel: PausingKernel, request: JqRequest): Awaitable<number> {
    this.kernel = kernel;
    this.env = request.env;
    const usesModules = request.hasStartupFile || /\b(?:import|include|modulemeta)\b/.test(request.filter);
    this.streams = new Streams(kernel, usesModules, (path) => kindOf(request, path));
    library ??= new Library(this.image.data);
    // A filter that starts with a dash would be taken for an option.
    const filter = lowerFilter(request.filter).replace(/^-/, " -");
    const argv = ["jq", ...request.options, filter, ...request.operands].map((arg) => encode(`${arg}\0`));
    const pointers = this.load(argv);
    this.exports.libraryLength.value = library.install(this.heap.bytes, filter, usesModules, request.env.TZ ?? "");
    this.exports.__wasm_call_ctors();
    const main = (): Awaitable<number> => this.instance.call(this.exports.__main_argc_argv, argv.length, pointers);
    return ensure(
      () => recover(main, exitStatus, undefined),
      () => this.streams.flush(),
      undefined,
    );
  }

  /** Clears what the last call left, and lays out the stack, the arguments and the heap. Gives the address of argv. */
  private load(argv: Buffer[]): number {
    const { heap, image } = this;
    const stackTop = image.data.length + STACK_PAGES * PAGE_BYTES;
    image.restore(stackTop);
    let at = stackTop + 4 * (argv.length + 1);
    const end = argv.reduce((sum, arg) => sum + arg.length, at);
    if (end > heap.bytes.length) resizeHeap(this, end);
    for (const [index, arg] of argv.entries()) {
      heap.setWord(stackTop + 4 * index, at);
      at += arg.copy(heap.bytes, at);
    }
    image.moveHeap(end);
    this.exports._emscripten_stack_restore(stackTop);
    return stackTop;
  }
}
