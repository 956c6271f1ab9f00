// jq's own `main`, run on an instance whose memory is put back as it was before each call.
import type { Environment } from "../../system/index.js";
import { encode } from "../../text/bytes.js";
import { resizeHeap, runtimeImports, type Tenant } from "../wasm/emscripten.js";
import { Heap, PAGE_BYTES } from "../wasm/heap.js";
import { Image } from "../wasm/image.js";
import { Exit, type Imports, instantiate } from "../wasm/module.js";
import { lowerFilter } from "./grammar.js";
import { Library } from "./library.js";
import { type FileKind, type Host, Streams, streamImports } from "./streams.js";
import { strptime } from "./strptime.js";
import type { Supply } from "./supply.js";

export interface JqRequest {
  /** As jq 1.7 takes them. */
  options: readonly string[];
  filter: string;
  /** What follows the filter. */
  operands: readonly string[];
  env: Environment;
  /** Whether there is a ~/.jq. */
  hasStartupFile: boolean;
  supply?: Supply;
}

interface Exports {
  memory: WebAssembly.Memory;
  libraryLength: { value: number };
  __wasm_call_ctors(): void;
  __main_argc_argv(count: number, pointers: number): number;
  _emscripten_stack_restore(pointer: number): void;
  emscripten_stack_get_current(): number;
}

/** The module's own stack, of 64 KB, overflows at 100 levels of nesting. This one lies between it and the heap.
 * Nothing guards its end, so it is larger than the worker's own stack, whose overflow is caught. */
const STACK_BYTES = 32 * 2 ** 20;

let library: Library | undefined;

function kindOf({ options, operands }: JqRequest, path: string): FileKind {
  if (options.includes(path)) return "bytes";
  if (operands.includes(path)) return options.includes("--raw-input") ? "bytes" : "json";
  return path.endsWith(".jq") ? "module" : "bytes";
}

function announcing(imports: Imports, announce: () => void): Imports {
  const wrap =
    (call: Imports[string]): Imports[string] =>
    (...args) => {
      announce();
      return call(...args);
    };
  return Object.fromEntries(Object.entries(imports).map(([name, call]) => [name, wrap(call)]));
}

export class Engine implements Tenant {
  readonly heap: Heap;
  kernel!: Host;
  env!: Environment;
  streams!: Streams;
  readonly exports: Exports;
  readonly image: Image;

  /** `beforeImport` runs whenever the module calls out. */
  constructor(module: WebAssembly.Module, beforeImport?: () => void) {
    const imports: Imports = {
      ...runtimeImports(this),
      ...streamImports(this),
      strptime: (text: number, format: number, time: number) => strptime(this.heap, text, format, time),
    };
    this.exports = instantiate(
      module,
      beforeImport ? announcing(imports, beforeImport) : imports,
    ) as unknown as Exports;
    this.heap = new Heap(this.exports.memory);
    this.heap.memory.grow(STACK_BYTES / PAGE_BYTES);
    const stackTop = this.exports.emscripten_stack_get_current();
    this.image = new Image(this.heap, stackTop, stackTop);
  }

  run(kernel: Host, request: JqRequest): number {
    this.kernel = kernel;
    this.env = request.env;
    const usesModules = request.hasStartupFile || /\b(?:import|include|modulemeta)\b/.test(request.filter);
    this.streams = new Streams(kernel, usesModules, request.supply, (path) => kindOf(request, path));
    library ??= new Library(this.image.data);
    // A filter that starts with a dash would be taken for an option.
    const filter = lowerFilter(request.filter).replace(/^-/, " -");
    const argv = ["jq", ...request.options, filter, ...request.operands].map((arg) => encode(`${arg}\0`));
    const pointers = this.load(argv);
    this.exports.libraryLength.value = library.install(this.heap.bytes, filter, usesModules, request.env.TZ ?? "");
    try {
      this.exports.__wasm_call_ctors();
      return this.exports.__main_argc_argv(argv.length, pointers);
    } catch (error) {
      if (error instanceof Exit) return error.status;
      throw error;
    } finally {
      this.streams.finish();
    }
  }

  /** Clears what the last call left, and lays out the stack, the arguments and the heap. Gives the address of argv. */
  private load(argv: Buffer[]): number {
    const { heap, image } = this;
    const stackTop = image.data.length + STACK_BYTES;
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
