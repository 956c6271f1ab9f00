// A QuickJS context with the runtime of ./runtime/ in it. The two talk through one function each way, in JSON.
import { randomFillSync } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Environment } from "../../system/index.js";
import { encode } from "../../text/bytes.js";
import { CallError, type Kernel } from "../worker/kernel.js";
import { type Callbacks, Engine } from "./engine.js";
import { Services } from "./services.js";

/** What the module's own stack, of 5 MB, may hold before a script gets an error. */
const STACK_BYTES = 2 ** 21;
const VALUE_BYTES = 8;
const EXCEPTION_TAG = 6;
/** More than the size of a `JSRuntime`, and of a `JSContext`. */
const STRUCT_BYTES = 512;
/** In a `JSRuntime`, the rejection tracker follows the interrupt handler and its argument. */
const TRACKER_DISTANCE = 8;
const PROMISE_STATES = ["pending", "fulfilled", "rejected"];

/** Memory as it is once the runtime has been loaded, and the addresses in it that matter. */
interface Snapshot {
  image: Buffer;
  runtime: number;
  context: number;
  /** The runtime's function for the host to call. */
  entry: number;
  /** The state of `Math.random`. */
  seed: number;
}

export class Realm implements Callbacks {
  private engine = new Engine();
  private services!: Services;
  private readonly snapshot = {} as Snapshot;

  constructor(kernel: Kernel) {
    this.admit(kernel, {});
    this.createContext();
    const { api, heap } = this.engine;
    const { context } = this.snapshot;
    const source = readFileSync(new URL("./js-runtime.js", import.meta.url), "utf8");
    const boot = this.expect(this.evaluate(source, "node:internal", false));
    const host = api.newFunction(context, this.newText("host"), 2, 0, 1);
    this.snapshot.entry = this.expect(this.invoke(boot, [host]));
    this.snapshot.image = Buffer.from(heap.bytes);
  }

  /** Runs a program in memory that no other has touched. It ends by throwing an Exit. */
  run(kernel: Kernel, env: Environment, request: unknown): void {
    this.admit(kernel, env);
    const { engine, snapshot } = this;
    engine.restore(snapshot.image);
    randomFillSync(engine.heap.bytes, snapshot.seed, 8);
    try {
      this.expect(this.enter("main", request));
    } finally {
      if (engine.isOutgrown) this.engine = new Engine();
    }
  }

  call(count: number, values: number): number {
    const [name, ...args] = JSON.parse(this.textOf(values));
    const operand = values + VALUE_BYTES;
    const { api } = this.engine;
    const { context } = this.snapshot;
    switch (name) {
      case "evaluate":
        return this.evaluate(String(args[0]), String(args[1]), args[2] === true);
      case "runJobs":
        return this.runJobs();
      case "memoryUsage":
        return api.memoryUsage(this.snapshot.runtime, context);
      case "promiseState":
        return this.newValue(PROMISE_STATES[api.promiseState(context, operand)]);
      case "promiseResult":
        return api.promiseResult(context, operand);
      default:
        return this.serve(name, count > 1 ? [...args, this.bytesOf(operand)] : args);
    }
  }

  resolveModule(parent: string, specifier: string): number {
    return this.askForText("resolveModule", parent, specifier);
  }

  loadModule(name: string): number {
    // A specifier that failed to resolve arrives as an empty name, with its exception still pending.
    return name === "" ? 0 : this.askForText("loadModule", name);
  }

  trackRejection(promise: bigint, reason: bigint, isHandled: boolean): void {
    const { api, heap } = this.engine;
    const values = api.malloc(2 * VALUE_BYTES);
    heap.bytes.writeBigInt64LE(promise, values);
    heap.bytes.writeBigInt64LE(reason, values + VALUE_BYTES);
    const name = this.newValue([isHandled ? "handled" : "rejected"]);
    this.release(this.invoke(this.snapshot.entry, [name, values, values + VALUE_BYTES]));
    this.release(name);
    api.free(values);
  }

  private admit(kernel: Kernel, env: Environment): void {
    this.services = new Services(kernel, env);
    Object.assign(this.engine, { kernel, env, callbacks: this });
  }

  /** The build has no calls to track rejections or to seed `Math.random`, so this finds their fields. */
  private createContext(): void {
    const { engine } = this;
    const { api, heap } = engine;
    api.construct();
    const runtime = api.newRuntime();
    api.setMaxStackSize(runtime, STACK_BYTES);
    api.enableModuleLoader(runtime, 1);
    const before = Buffer.from(heap.bytes.subarray(runtime, runtime + STRUCT_BYTES));
    api.enableInterruptHandler(runtime);
    const handler = before.findIndex((byte, index) => byte !== heap.bytes[runtime + index]) & ~3;
    heap.setWord(runtime + handler + TRACKER_DISTANCE, engine.rejectionTracker);

    const now = Date.now();
    engine.fixedTime = now;
    const context = api.newContext(runtime, 0);
    engine.fixedTime = undefined;
    const microseconds = new Uint8Array(BigUint64Array.of(BigInt(now) * 1000n).buffer);
    const seed = heap.bytes.subarray(context, context + STRUCT_BYTES).indexOf(microseconds);
    if (handler < 0 || seed < 0) throw new Error("the engine's memory is not laid out as expected");
    Object.assign(this.snapshot, { runtime, context, seed: context + seed });
  }

  private serve(name: string, args: unknown[]): number {
    try {
      const value = this.services.perform(name, args);
      if (value === undefined) return 0;
      return value instanceof Uint8Array ? this.newBytes(value) : this.newValue({ value });
    } catch (error) {
      if (error instanceof CallError) return this.newValue({ code: error.code });
      if (!(error instanceof TypeError || error instanceof RangeError)) throw error;
      return this.newValue({ type: error.name, message: error.message });
    }
  }

  private runJobs(): number {
    const { api } = this.engine;
    const { runtime } = this.snapshot;
    if (api.isJobPending(runtime) === 0) return 0;
    const lastContext = api.malloc(4);
    this.release(api.executePendingJob(runtime, -1, lastContext));
    api.free(lastContext);
    return 0;
  }

  private evaluate(source: string, name: string, isModule: boolean): number {
    const { api } = this.engine;
    const bytes = encode(`${source}\0`);
    const [code, file] = [this.copy(bytes), this.newText(name)];
    const result = api.evaluate(this.snapshot.context, code, bytes.length - 1, file, 0, Number(isModule));
    api.free(code);
    api.free(file);
    return result;
  }

  private invoke(callee: number, args: number[]): number {
    const { api } = this.engine;
    const list = this.copy(new Uint8Array(Uint32Array.from(args).buffer));
    const result = api.call(this.snapshot.context, callee, api.getUndefined(), args.length, list);
    api.free(list);
    return result;
  }

  private enter(...message: unknown[]): number {
    const value = this.newValue(message);
    const result = this.invoke(this.snapshot.entry, [value]);
    this.release(value);
    return result;
  }

  /** Gives the runtime's answer as a C string, or a null pointer with its exception still pending. */
  private askForText(...message: string[]): number {
    const result = this.enter(...message);
    const text = this.isException(result) ? 0 : this.newText(JSON.parse(this.textOf(result)));
    this.release(result);
    return text;
  }

  /** The upper half of a value is its tag. */
  private isException(value: number): boolean {
    return this.engine.heap.word(value + 4) === EXCEPTION_TAG;
  }

  private expect(value: number): number {
    if (!this.isException(value)) return value;
    throw new Error(this.textOf(this.engine.api.resolveException(this.snapshot.context, value)));
  }

  private release(value: number): void {
    this.engine.api.freeValue(this.snapshot.context, value);
  }

  private copy(bytes: Uint8Array): number {
    const address = this.engine.api.malloc(bytes.length || 1);
    if (address === 0) throw new Error("out of memory");
    this.engine.heap.bytes.set(bytes, address);
    return address;
  }

  private newText(text: string): number {
    return this.copy(encode(`${text}\0`));
  }

  /** A string that holds JSON, in which neither NUL nor a lone surrogate is lost. */
  private newValue(value: unknown): number {
    const text = this.newText(JSON.stringify(value ?? null));
    const result = this.engine.api.newString(this.snapshot.context, text);
    this.engine.api.free(text);
    return result;
  }

  private newBytes(bytes: Uint8Array): number {
    return this.engine.api.newArrayBuffer(this.snapshot.context, this.copy(bytes), bytes.length);
  }

  private textOf(value: number): string {
    const { api, heap } = this.engine;
    const address = api.getString(this.snapshot.context, value);
    const text = heap.text(address);
    api.freeCString(this.snapshot.context, address);
    return text;
  }

  private bytesOf(value: number): Buffer {
    const { api, heap } = this.engine;
    const length = api.getArrayBufferLength(this.snapshot.context, value);
    const address = api.getArrayBuffer(this.snapshot.context, value);
    const bytes = Buffer.from(heap.bytes.subarray(address, address + length));
    api.free(address);
    return bytes;
  }
}
