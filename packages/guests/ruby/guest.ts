// Ruby's build is a library with no `main`. Its installation exports the functions of which `main` consists.
import { GATEWAY, gatewayTree } from "../wasi/gateway.js";
import { readWhole } from "../wasi/guest.js";
import { loadModule, MemoryFile, WasiInstance } from "../wasi/index.js";
import { type InterpreterRequest, newTexts } from "../wasm/interpreter.js";
import type { Imports } from "../wasm/module.js";
import type { Kernel } from "../worker/kernel.js";
import type { RUBY_FUNCTIONS } from "./functions.js";
import { SOURCES } from "./sources.js";

type Added = keyof typeof RUBY_FUNCTIONS;
type Asyncify = `asyncify_${"get_state" | "stop_unwind" | "start_rewind"}`;
type Api = Record<Added | Asyncify | "_initialize", (...args: number[]) => number> & {
  __indirect_function_table: WebAssembly.Table;
};

const UNWINDING = 1;
const [FALSE, TRUE] = [0, 6];
/** Where an instruction sequence points to its body, which starts with its type. */
const BODY_FIELD = 8;
const TOP_LEVEL_TYPE = 0;
/** Where the C library points to its locale's character type. Any locale stands for UTF-8, and none for ASCII. */
const LOCALE_POINTER = 21_186_256;
const LOCALE_BYTES = 64;

/** The build can call into JavaScript, through its `js` library. Here each such call ends the program. */
function refusedImports(module: WebAssembly.Module): Record<string, Imports> {
  const refuse = (): never => {
    throw new WebAssembly.RuntimeError("Ruby has no access to JavaScript here");
  };
  const groups: Record<string, Imports> = { "rb-js-abi-host": {}, canonical_abi: {} };
  for (const { module: group, name } of WebAssembly.Module.imports(module)) {
    if (Object.hasOwn(groups, group)) groups[group][name] = refuse;
  }
  return groups;
}

class Ruby {
  private readonly api: Api;
  /** Room for the results that C functions give through pointers. */
  private readonly cells: number;

  constructor(private readonly instance: WasiInstance) {
    this.api = instance.exports as Api;
    this.api._initialize();
    this.cells = this.api.malloc(32);
    // In place of `setlocale`, which was left out of the build.
    const locale = this.api.malloc(LOCALE_BYTES);
    instance.heap.bytes.fill(0, locale, locale + LOCALE_BYTES);
    instance.heap.setWord(LOCALE_POINTER, locale);
  }

  /** Ruby unwinds the whole stack to jump, to scan for garbage and to switch fibers, and its caller winds it up again. */
  private call(main: () => number): number {
    const { api, cells } = this;
    const { heap } = this.instance;
    let entry = main;
    for (;;) {
      const result = entry();
      if (api.asyncify_get_state() !== UNWINDING) return result;
      this.stopUnwinding();
      let stack = api.rb_wasm_handle_jmp_unwind() || api.rb_wasm_handle_scan_unwind();
      if (stack === 0) {
        stack = api.rb_wasm_handle_fiber_unwind(cells, cells + 4, cells + 8, cells + 12);
        const [pointer, first, second] = [0, 4, 8].map((at) => heap.word(cells + at));
        const fiber = api.__indirect_function_table.get(pointer) as (first: number, second: number) => number;
        entry = pointer === 0 ? main : () => fiber(first, second);
      }
      if (stack !== 0) api.asyncify_start_rewind(stack);
    }
  }

  /** This traps if the stack was too deep for the fixed room into which it was unwound. */
  private stopUnwinding(): void {
    try {
      this.api.asyncify_stop_unwind();
    } catch (cause) {
      throw new RangeError("the call stack is too deep to unwind", { cause });
    }
  }

  main(args: string[]): number {
    const { api } = this;
    const { heap } = this.instance;
    const [count, vector, state] = [this.cells + 16, this.cells + 20, this.cells + 24];
    const argv = api.malloc(4 * (args.length + 1));
    for (const [index, word] of [...newTexts(heap, api.malloc, args), 0].entries())
      heap.setWord(argv + 4 * index, word);
    heap.setWord(count, args.length);
    heap.setWord(vector, argv);
    api.ruby_sysinit(count, vector);
    this.call(() => api.ruby_init());
    const program = this.call(() => api.ruby_options(heap.word(count), heap.word(vector)));
    // An option such as --version, or a syntax error, gives an outcome in place of a program.
    if (program === FALSE || program === TRUE || program & 1) {
      this.call(() => api.ruby_cleanup(0));
      return program & 1 ? program >> 1 : Number(program === FALSE);
    }
    // The function that runs a main program was left out of the build. This one differs only in the type that it takes.
    heap.setWord(heap.word(program + BODY_FIELD), TOP_LEVEL_TYPE);
    const evaluate = api.__indirect_function_table.grow(1);
    api.__indirect_function_table.set(evaluate, api.rb_iseq_eval);
    this.call(() => api.rb_protect(evaluate, program, state));
    return this.call(() => api.ruby_cleanup(heap.word(state)));
  }
}

/** Where the arguments name a pipe as the script, or -1. WASI has no type for one, so Ruby would find it empty. */
function pipedScriptIndex(args: string[]): number {
  const index = args.findIndex((arg) => !arg.startsWith("-"));
  const isInline = args.slice(0, index).some((arg) => /^-[acdlnpsvwy]*e/.test(arg));
  return !isInline && /^\/dev\/(fd\/\d+|stdin)$/.test(args[index]) ? index : -1;
}

export function run(kernel: Kernel, { hostPath, args, env }: InterpreterRequest): number {
  const [name, ...rest] = args;
  const gateway = gatewayTree(kernel, SOURCES);
  const piped = pipedScriptIndex(rest);
  if (piped >= 0 && kernel.attempt("stat", rest[piped]) !== undefined) {
    gateway.add("script", new MemoryFile(readWhole(kernel, rest[piped])));
    rest[piped] = `${GATEWAY}/script`;
  }
  const module = loadModule(kernel, { hostPath });
  const options = { args, env, trees: { [GATEWAY]: gateway }, imports: refusedImports(module) };
  const instance = new WasiInstance(kernel, module, options);
  // RubyGems takes most of the start. The first file puts the bundled gems on the path instead.
  const preset = ["-C", kernel.cwd, "--disable-gems", `-r${GATEWAY}/start.rb`];
  return instance.run(() => new Ruby(instance).main([name, ...preset, ...rest]) & 255);
}
