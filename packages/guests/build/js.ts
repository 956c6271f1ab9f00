// Compiling and running the core of js/runtime takes QuickJS far longer than a small script does. So that is done here,
// and the memory that results is shipped.
import { type Api, apiOf, EXCEPTION_TAG, type Layout } from "../js/binary.js";
import { instantiate } from "../wasm/module.js";

/** What the module's own stack, of 5 MB, may hold before a script gets an error. */
const STACK_BYTES = 2 ** 21;
/** `Math.random` is seeded with the time, so its state is where this turns up. */
const TELLTALE_TIME = 1_234_567_890_123;
/** More than the size of a `JSRuntime`, and of a `JSContext`. */
const STRUCT_BYTES = 512;
/** In a `JSRuntime`, the rejection tracker follows the interrupt handler and its argument. */
const TRACKER_DISTANCE = 8;
const BLOCK_BYTES = 4096;

/** What the runtime learned as it loaded would hold for every later program, so it can learn nothing. */
function start(engine: Uint8Array): { api: Api; memory: Buffer } {
  const module = new WebAssembly.Module(engine);
  const refusals = WebAssembly.Module.imports(module).map(({ name }) => [
    name,
    () => {
      throw new Error(`js's runtime called the import "${name}" as it loaded`);
    },
  ]);
  // The time, the interrupt handler, and `environ_sizes_get`, whose failure leaves the C library with no variables.
  const allowed = { p: () => TELLTALE_TIME, i: () => 0, f: () => 1 };
  const exports = instantiate(module, { ...Object.fromEntries(refusals), ...allowed });
  return { api: apiOf(exports), memory: Buffer.from((exports.memory as WebAssembly.Memory).buffer) };
}

/** The module has no calls to track rejections or to seed `Math.random`, so this finds their fields. */
function createContext(api: Api, memory: Buffer): Omit<Layout, "entry" | "ranges"> {
  const stackTop = api.saveStack();
  const heapEnd = 4 * new Int32Array(memory.buffer, 0, stackTop / 4).lastIndexOf(stackTop);
  api.construct();
  const runtime = api.newRuntime();
  api.setMaxStackSize(runtime, STACK_BYTES);
  api.enableModuleLoader(runtime, 1);
  const before = Buffer.from(memory.subarray(runtime, runtime + STRUCT_BYTES));
  api.enableInterruptHandler(runtime);
  const handler = before.findIndex((byte, index) => byte !== memory[runtime + index]) & ~3;
  const context = api.newContext(runtime, 0);
  const microseconds = new Uint8Array(BigUint64Array.of(BigInt(TELLTALE_TIME) * 1000n).buffer);
  const seed = memory.subarray(context, context + STRUCT_BYTES).indexOf(microseconds);
  if (Math.min(heapEnd, handler, seed) < 0) throw new Error("QuickJS's memory is not laid out as expected");
  return { runtime, context, heapEnd, seed: context + seed, tracker: runtime + handler + TRACKER_DISTANCE };
}

/** Gives the runtime's entry. */
function runCore(api: Api, memory: Buffer, context: number, core: string): number {
  const copy = (bytes: Uint8Array): number => {
    const address = api.malloc(bytes.length + 1);
    memory.set(bytes, address);
    memory[address + bytes.length] = 0;
    return address;
  };
  const expect = (value: number): number => {
    if (memory.readInt32LE(value + 4) !== EXCEPTION_TAG) return value;
    const text = api.getString(context, api.resolveException(context, value));
    throw new Error(`js's runtime failed to load: ${memory.toString("utf8", text, memory.indexOf(0, text))}`);
  };
  const source = Buffer.from(core);
  const code = copy(source);
  const boot = expect(api.evaluate(context, code, source.length, copy(Buffer.from("node:internal")), 0, 0));
  api.free(code);
  const host = api.newFunction(context, copy(Buffer.from("host")), 2, 0, 1);
  const args = copy(new Uint8Array(Uint32Array.of(host).buffer));
  const entry = expect(api.call(context, boot, api.getUndefined(), 1, args));
  api.freeValue(context, boot);
  return entry;
}

/** What the compiler has freed would be shipped too. This takes it all, clears it and gives it back. */
function clearFreed(api: Api, memory: Buffer, heapEnd: number): void {
  const taken: number[] = [];
  const end = memory.readInt32LE(heapEnd);
  for (let size = BLOCK_BYTES; size >= 16; ) {
    const address = api.malloc(size);
    memory.fill(0, address, address + size);
    taken.push(address);
    if (address >= end) size /= 2;
  }
  for (const address of taken) api.free(address);
}

function usedRanges(memory: Buffer): Layout["ranges"] {
  const ranges: Layout["ranges"] = [];
  const blank = Buffer.alloc(BLOCK_BYTES);
  for (let at = 0; at < memory.length; at += BLOCK_BYTES) {
    if (blank.equals(memory.subarray(at, at + BLOCK_BYTES))) continue;
    const last = ranges.at(-1);
    if (last?.[1] === at) last[1] += BLOCK_BYTES;
    else ranges.push([at, at + BLOCK_BYTES]);
  }
  return ranges;
}

/** `engine` is the form that does not count its steps. The image, which is the layout's ranges, serves both forms. */
export function loadRuntime(engine: Uint8Array, core: string): { layout: Layout; image: Buffer } {
  const { api, memory } = start(engine);
  const places = createContext(api, memory);
  const entry = runCore(api, memory, places.context, core);
  clearFreed(api, memory, places.heapEnd);
  const ranges = usedRanges(memory);
  return {
    layout: { ...places, entry, ranges },
    image: Buffer.concat(ranges.map((range) => memory.subarray(...range))),
  };
}
