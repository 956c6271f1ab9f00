// Ruby's build is a library with no `main`. Its installation exports the functions of which `main` consists.

import { GATEWAY, gatewayTree } from "../wasi/gateway.js";
import { readWhole } from "../wasi/guest.js";
import { loadModule, MemoryFile, WasiInstance } from "../wasi/index.js";
import { CZone, otherOffset } from "../wasi/local-time.js";
import type { Program } from "../wasi/program.js";
import { addCallback } from "../wasm/callback.js";
import type { Heap } from "../wasm/heap.js";
import { type InterpreterRequest, newTexts } from "../wasm/interpreter.js";
import type { Imports } from "../wasm/module.js";
import type { Kernel } from "../worker/kernel.js";
import { adaptRuby, HOOKS } from "./patch.js";
import { SOURCES } from "./sources.js";
import { type Api, Unwinder } from "./unwinder.js";

const [FALSE, TRUE] = [0, 6];
/** Where an instruction sequence points to its body, which starts with its type. */
const BODY_FIELD = 8;
const TOP_LEVEL_TYPE = 0;
/** Where the C library points to its locale's character type. Any locale stands for UTF-8, and none for ASCII. */
const LOCALE_POINTER = 21_186_256;
const LOCALE_BYTES = 64;
/** Where the execution context is pointed to, and where it keeps the size of the C stack, which the build leaves unset. */
const CONTEXT_POINTER = 21_129_336;
const STACK_SIZE_FIELD = 84;
/** Some 600 levels of `each`. The worker's own stack holds 600 to 1,000, and its overflow cannot be rescued. */
const STACK_BYTES = 290_000;
/** Where the C library keeps `environ`, as its `getenv` shows. */
const ENVIRON = 21_185_940;

/** Gives the C library what WASI lacks: the umask, the modes of new files, and time zones. */
function addHooks(api: Api, program: Program): void {
  const zone = new CZone(program.heap, ENVIRON, api.malloc);
  const hooks: Record<keyof typeof HOOKS, (...args: never[]) => unknown> = {
    umask: (mask: number) => program.kernel.call("umask", mask),
    setCreationMode(mode: number) {
      program.creationMode = mode & 0o7777;
    },
    zoneAt(seconds: bigint, isLocal: number, isSummer: number, offset: number, other: number, name: number) {
      const { clock } = zone;
      const state = isLocal ? clock.stateOfWallTime(Number(seconds), false) : clock.stateAt(Number(seconds));
      zone.write(state, isSummer, offset, name);
      if (other !== 0) program.heap.setWord(other, otherOffset(state));
    },
  };
  for (const [name, [signature]] of Object.entries(HOOKS))
    addCallback(api.__indirect_function_table, signature, hooks[name as keyof typeof HOOKS]);
}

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

/** In place of `setlocale`, which was left out of the build. */
function useUtf8(api: Api, heap: Heap): void {
  const locale = api.malloc(LOCALE_BYTES);
  heap.bytes.fill(0, locale, locale + LOCALE_BYTES);
  heap.setWord(LOCALE_POINTER, locale);
}

function newWords(api: Api, heap: Heap, words: number[]): number {
  const address = api.malloc(4 * words.length);
  for (const [index, word] of words.entries()) heap.setWord(address + 4 * index, word);
  return address;
}

function main(api: Api, heap: Heap, args: string[]): number {
  api._initialize();
  useUtf8(api, heap);
  const unwinder = new Unwinder(api, heap);
  const argv = newWords(api, heap, [...newTexts(heap, api.malloc, args), 0]);
  const [count, vector, state] = [args.length, argv, 0].map((word) => newWords(api, heap, [word]));
  api.ruby_sysinit(count, vector);
  unwinder.call(() => api.ruby_init());
  heap.setWord(heap.word(CONTEXT_POINTER) + STACK_SIZE_FIELD, STACK_BYTES);
  const program = unwinder.call(() => api.ruby_options(heap.word(count), heap.word(vector)));
  // An option such as --version, or a syntax error, gives an outcome in place of a program.
  if (program === FALSE || program === TRUE || program & 1) {
    unwinder.call(() => api.ruby_cleanup(0));
    return program & 1 ? program >> 1 : Number(program === FALSE);
  }
  // The function that runs a main program was left out of the build. This one differs only in the type that it takes.
  heap.setWord(heap.word(program + BODY_FIELD), TOP_LEVEL_TYPE);
  const evaluate = api.__indirect_function_table.grow(1);
  api.__indirect_function_table.set(evaluate, api.rb_iseq_eval);
  unwinder.call(() => api.rb_protect(evaluate, program, state));
  return unwinder.call(() => api.ruby_cleanup(heap.word(state)));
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
  const module = loadModule(kernel, { hostPath }, { edit: adaptRuby });
  const options = { args, env, trees: { [GATEWAY]: gateway }, imports: refusedImports(module) };
  const instance = new WasiInstance(kernel, module, options);
  addHooks(instance.exports as Api, instance.program);
  // RubyGems takes most of the start. The first file puts the bundled gems on the path instead.
  const preset = ["-C", kernel.cwd, "--disable-gems", `-r${GATEWAY}/start.rb`];
  return instance.run(() => main(instance.exports as Api, instance.heap, [name, ...preset, ...rest]) & 255);
}
