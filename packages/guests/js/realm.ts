// A QuickJS context with the runtime of ./runtime/ in it. The two talk through one function each way, in JSON.
import { layout } from "engine:js-runtime";
import { elapsedMs } from "../../platform/index.js";
import { type Awaitable, andThen, recover } from "../../system/awaitable.js";
import type { Environment } from "../../system/index.js";
import { encode } from "../../text/bytes.js";
import { CallError, type PausingKernel } from "../worker/kernel.js";
import { EXCEPTION_TAG } from "./binary.js";
import type { Callbacks, Engine } from "./engine.js";
import { Services } from "./services.js";
import { sourceOfPart } from "./shipped.js";

const VALUE_BYTES = 8;
/** What a service is taken to spend on its arguments. */
const STEPS_PER_BYTE = 2;
const PROMISE_STATES = ["pending", "fulfilled", "rejected"];

export class Realm implements Callbacks {
  private readonly services: Services;
  /** The contexts that `vm` has made. */
  private readonly contexts: number[] = [];
  private hasTimedOut = false;

  constructor(
    private readonly engine: Engine,
    kernel: PausingKernel,
    env: Environment,
  ) {
    this.services = new Services(kernel, env);
    Object.assign(engine, { kernel, env, callbacks: this, deadline: Infinity });
  }

  /** Runs a program in memory that no other has touched. It ends by throwing an Exit. */
  async run(request: unknown): Promise<never> {
    this.engine.reset();
    this.expect(await this.enter("main", request));
    throw new Error("the runtime ended without a status");
  }

  call(count: number, values: number): Awaitable<number> {
    const message = this.textOf(values);
    this.engine.kernel.tick(STEPS_PER_BYTE * message.length);
    const [name, ...args] = JSON.parse(message);
    const operand = values + VALUE_BYTES;
    const { api } = this.engine;
    const { context } = layout;
    switch (name) {
      case "evaluate":
        return this.evaluate(String(args[0]), String(args[1]), args[2] === true);
      case "evaluatePart":
        return this.evaluate(sourceOfPart(String(args[0])), `node:internal/${args[0]}`, false);
      case "newRealm":
        return this.newValue(this.contexts.push(api.newContext(layout.runtime, 0)));
      case "evaluateIn":
        return this.evaluateIn(String(args[0]), String(args[1]), this.contexts[args[2] - 1] ?? context, args[3]);
      case "hasTimedOut":
        return this.newValue(this.hasTimedOut);
      case "runJobs":
        return this.runJobs();
      case "memoryUsage":
        return api.memoryUsage(layout.runtime, context);
      case "promiseState":
        return this.newValue(PROMISE_STATES[api.promiseState(context, operand)]);
      case "promiseResult":
        return api.promiseResult(context, operand);
      default:
        return this.serve(name, count > 1 ? [...args, this.bytesOf(operand)] : args);
    }
  }

  resolveModule(parent: string, specifier: string): Awaitable<number> {
    return this.askForText("resolveModule", parent, specifier);
  }

  loadModule(name: string): Awaitable<number> {
    // A specifier that failed to resolve arrives as an empty name, with its exception still pending.
    return name === "" ? 0 : this.askForText("loadModule", name);
  }

  trackRejection(promise: bigint, reason: bigint, isHandled: boolean): Awaitable<void> {
    const { api, heap } = this.engine;
    const values = api.malloc(2 * VALUE_BYTES);
    heap.bytes.writeBigInt64LE(promise, values);
    heap.bytes.writeBigInt64LE(reason, values + VALUE_BYTES);
    const name = this.newValue([isHandled ? "handled" : "rejected"]);
    return andThen(this.invoke(layout.entry, [name, values, values + VALUE_BYTES]), (result) => {
      this.release(result);
      this.release(name);
      api.free(values);
    });
  }

  private serve(name: string, args: unknown[]): Awaitable<number> {
    const give = (value: unknown): number => {
      if (value === undefined) return 0;
      return value instanceof Uint8Array ? this.newBytes(value) : this.newValue({ value });
    };
    const refuse = (error: unknown): number => {
      if (error instanceof CallError) return this.newValue({ code: error.code });
      if (!(error instanceof TypeError || error instanceof RangeError)) throw error;
      return this.newValue({ type: error.name, message: error.message });
    };
    return recover(() => andThen(this.services.perform(name, args), give), refuse, undefined);
  }

  private runJobs(): Awaitable<number> {
    const { engine } = this;
    const { runtime } = layout;
    if (engine.api.isJobPending(runtime) === 0) return 0;
    const lastContext = engine.api.malloc(4);
    return andThen(
      this.freeing([lastContext], engine.call("executePendingJob", runtime, -1, lastContext)),
      (result) => {
        this.release(result);
        return 0;
      },
    );
  }

  /** No script can catch an interruption, so one for a timeout ends here. */
  private evaluateIn(source: string, name: string, context: number, timeout: unknown): Awaitable<number> {
    const { engine } = this;
    const outer = engine.deadline;
    const deadline = typeof timeout === "number" ? elapsedMs() + timeout : Infinity;
    engine.deadline = Math.min(outer, deadline);
    return andThen(this.evaluate(source, name, false, context), (result) => {
      engine.deadline = outer;
      this.hasTimedOut = this.isException(result) && elapsedMs() > deadline;
      if (!this.hasTimedOut) return result;
      this.release(engine.api.resolveException(context, result));
      return 0;
    });
  }

  private evaluate(source: string, name: string, isModule: boolean, context = layout.context): Awaitable<number> {
    const bytes = encode(`${source}\0`);
    const [code, file] = [this.copy(bytes), this.newText(name)];
    const result = this.engine.call("evaluate", context, code, bytes.length - 1, file, 0, Number(isModule));
    return this.freeing([code, file], result);
  }

  private invoke(callee: number, args: number[]): Awaitable<number> {
    const { engine } = this;
    const list = this.copy(new Uint8Array(Uint32Array.from(args).buffer));
    return this.freeing(
      [list],
      engine.call("call", layout.context, callee, engine.api.getUndefined(), args.length, list),
    );
  }

  /** Frees a call's arguments once it has ended. */
  private freeing(addresses: number[], call: Awaitable<number>): Awaitable<number> {
    return andThen(call, (result) => {
      for (const address of addresses) this.engine.api.free(address);
      return result;
    });
  }

  private enter(...message: unknown[]): Awaitable<number> {
    const value = this.newValue(message);
    return andThen(this.invoke(layout.entry, [value]), (result) => {
      this.release(value);
      return result;
    });
  }

  /** Gives the runtime's answer as a C string, or a null pointer with its exception still pending. */
  private askForText(...message: string[]): Awaitable<number> {
    return andThen(this.enter(...message), (result) => {
      const text = this.isException(result) ? 0 : this.newText(JSON.parse(this.textOf(result)));
      this.release(result);
      return text;
    });
  }

  /** The upper half of a value is its tag. */
  private isException(value: number): boolean {
    return this.engine.heap.word(value + 4) === EXCEPTION_TAG;
  }

  private expect(value: number): number {
    if (!this.isException(value)) return value;
    throw new Error(this.textOf(this.engine.api.resolveException(layout.context, value)));
  }

  private release(value: number): void {
    this.engine.api.freeValue(layout.context, value);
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
    const result = this.engine.api.newString(layout.context, text);
    this.engine.api.free(text);
    return result;
  }

  private newBytes(bytes: Uint8Array): number {
    return this.engine.api.newArrayBuffer(layout.context, this.copy(bytes), bytes.length);
  }

  private textOf(value: number): string {
    const { api, heap } = this.engine;
    const address = api.getString(layout.context, value);
    const text = heap.text(address);
    api.freeCString(layout.context, address);
    return text;
  }

  private bytesOf(value: number): Buffer {
    const { api, heap } = this.engine;
    const length = api.getArrayBufferLength(layout.context, value);
    this.engine.kernel.tick(STEPS_PER_BYTE * length);
    const address = api.getArrayBuffer(layout.context, value);
    const bytes = Buffer.from(heap.bytes.subarray(address, address + length));
    api.free(address);
    return bytes;
  }
}
