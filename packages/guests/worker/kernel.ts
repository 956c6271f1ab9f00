import { type Awaitable, andThen, detach, recover, repeat } from "../../system/awaitable.js";
import { type Chance, chanceFrom, drawBytes, REAL_CHANCE } from "../../system/chance.js";
import { REAL_CLOCK } from "../../system/clock.js";
import type { ErrorCode } from "../../system/index.js";
import { encode, toBytes } from "../../text/bytes.js";
import type { SystemCalls } from "../host/system-calls.js";
import { type CallName, type EngineForm, isolated, type Job, MAX_WRITE_BYTES, type Reply } from "../protocol.js";
import type { Journal } from "./journal.js";

/** A system call failed. The message is the text of `strerror`. */
export class CallError {
  constructor(
    readonly code: ErrorCode,
    readonly reason: string = code,
  ) {}
}

/** The guest must stop, and every later call throws this again. Code that catches errors must let it pass. */
export class Cancelled {}

/** How a runner carries a guest's calls to its process. */
export interface Link {
  /** In a worker this never gives a promise. Nor does `write`, `hold` or `release` anywhere. */
  call(name: CallName, args: unknown[]): Awaitable<Reply>;
  post(name: CallName, args: unknown[]): void;
  print(bytes: Uint8Array): void;
  tick(steps: number): Promise<void> | undefined;
  /** Stops a guest that cannot pause, which starts again from its journal when its last call is answered. */
  restart(): never;
  /** What the guest's objects take at most, or Infinity where they share the host's heap. */
  heapBytes(): number;
}

type Arguments<Name extends CallName> = Parameters<SystemCalls[Name]>;
type Answer<Name extends CallName> = Awaited<ReturnType<SystemCalls[Name]>>;

/** The calls that are always answered at once. */
export type PromptCall = {
  [Name in CallName]: Promise<never> extends ReturnType<SystemCalls[Name]> ? never : Name;
}[CallName];

const READ_BYTES = 2 ** 20;
/** Memory is charged in steps of at least this, to save calls. The first is free. */
const MEMORY_STEP = 2 ** 20;
/** How long calls may be put off: a few milliseconds. */
const DEFERRAL_STEPS = 2 ** 20;
const DONE: Reply = { value: undefined };

function unwrap(reply: Reply): never {
  if ("code" in reply) throw new CallError(reply.code, reply.reason);
  return reply.value as never;
}

function undefinedIfFailed(error: unknown): undefined {
  if (!(error instanceof CallError)) throw error;
}

/**
 * A guest's only way to its process. A guest that can pause makes the calls that may wait by `request`, and takes a
 * `Kernel<PromptCall>`, which lets it make no such call by `call`.
 */
export class Kernel<Callable extends CallName = CallName> {
  cwd: string;
  readonly memoryBytes: number;
  readonly hasVirtualClock: boolean;
  private readonly seed: number | undefined;
  private chance: Chance;
  readonly engineForm: EngineForm;
  private mayWait = true;
  private credit = MEMORY_STEP;
  private deferral: { work(): void; stepsLeft: number } | undefined = undefined;

  constructor(
    private readonly link: Link,
    private readonly journal: Journal,
    job: Job,
  ) {
    this.cwd = job.cwd;
    this.engineForm = job.engineForm;
    this.memoryBytes = job.memoryBytes;
    this.hasVirtualClock = job.hasVirtualClock;
    this.seed = job.seed;
    this.chance = chanceFrom(job.seed);
  }

  /** Throws a CallError if the call fails. */
  request<Name extends CallName>(name: Name, ...args: Arguments<Name>): Awaitable<Answer<Name>> {
    if (name !== "readAt") this.settle();
    const reply = this.journal.answer(name, () => this.link.call(name, args));
    if (this.mayWait || !(reply instanceof Promise)) return andThen(reply, unwrap);
    detach(reply);
    return this.link.restart();
  }

  /** `request`, which gives undefined if the call fails. */
  tryRequest<Name extends CallName>(name: Name, ...args: Arguments<Name>): Awaitable<Answer<Name> | undefined> {
    return recover(() => this.request(name, ...args), undefinedIfFailed, undefined);
  }

  /** `request`, for a caller that cannot pause. */
  call<Name extends Callable>(name: Name, ...args: Arguments<Name>): Answer<Name> {
    return this.withoutWaiting(() => this.request(name, ...args));
  }

  /** `call`, which gives undefined if the call fails. */
  attempt<Name extends Callable>(name: Name, ...args: Arguments<Name>): Answer<Name> | undefined {
    return this.withoutWaiting(() => this.tryRequest(name, ...args));
  }

  /** Runs code that cannot pause. Nothing in it is given a promise: if it must wait, the guest is started again. */
  withoutWaiting<T>(work: () => Awaitable<T>): T {
    const { mayWait } = this;
    this.mayWait = false;
    try {
      return work() as T;
    } finally {
      this.mayWait = mayWait;
    }
  }

  /** Makes a call without waiting for it. If it fails, the command ends. */
  post<Name extends CallName>(name: Name, ...args: Arguments<Name>): void {
    this.settle();
    this.journal.answer(name, () => this.link.post(name, args) ?? DONE);
  }

  /** A guest that may start again must repeat its calls in order, and its count of steps does not repeat exactly. */
  get mayDefer(): boolean {
    return this.journal.isClosed;
  }

  /**
   * Puts off some calls until the guest does anything that another process could notice, or has worked for a few
   * milliseconds. To be stopped before that is the same as to have been stopped a little earlier.
   */
  defer(work: () => void): void {
    this.settle();
    this.deferral = { work, stepsLeft: DEFERRAL_STEPS };
  }

  /** Does what was put off. A guest that defers calls this last, however it ends. */
  settle(): void {
    const { deferral } = this;
    this.deferral = undefined;
    deferral?.work();
  }

  /** The rest of a stream. Each byte is charged `weight` times, and stays so. */
  requestAll(fd: number, weight: number): Awaitable<Buffer> {
    const chunks: Uint8Array[] = [];
    const take = (chunk: Uint8Array): Awaitable<Buffer | undefined> => {
      if (chunk.length === 0) return chunks.length === 1 ? toBytes(chunks[0]) : Buffer.concat(chunks);
      this.charge(weight * chunk.length);
      chunks.push(chunk);
      return this.tick(0) as Promise<undefined> | undefined;
    };
    return repeat(() => andThen(this.request("read", fd, READ_BYTES), take), undefined);
  }

  /** Writes to a descriptor. A write to stdout is not waited for: if it fails, the command ends. */
  write(fd: number, data: string | Uint8Array): void {
    const bytes = typeof data === "string" ? encode(data) : data;
    this.settle();
    if (fd === 1) this.journal.answer("print", () => this.link.print(bytes) ?? DONE);
    else
      for (let at = 0; at < bytes.length; at += MAX_WRITE_BYTES)
        this.request("write", fd, isolated(bytes.subarray(at, at + MAX_WRITE_BYTES)));
  }

  /** Milliseconds since 1970, by the shell's clock. */
  now(): number {
    return this.hasVirtualClock ? (this.request("now") as number) : this.observe(REAL_CLOCK.now);
  }

  /** Milliseconds by the shell's clock, on a scale that never goes back. */
  elapsedMs(): number {
    return this.hasVirtualClock ? (this.request("elapsedMs") as number) : this.observe(REAL_CLOCK.elapsedMs);
  }

  /** They follow the shell's seed, which gives the same ones to a guest that starts again. */
  randomBytes(count: number): Buffer {
    const draw = (): Buffer => drawBytes(this.chance, count);
    return this.chance === REAL_CHANCE ? toBytes(this.observe(draw)) : draw();
  }

  /** Makes what a seed gives from now on independent of what was drawn before, as by a compiler that may not have run. */
  restartChance(): void {
    this.chance = chanceFrom(this.seed);
  }

  /** Whatever differs from run to run comes through this, so that a guest can be started again. */
  private observe<T>(look: () => T): T {
    this.tick(1);
    return unwrap(this.journal.answer("observe", () => ({ value: look() })) as Reply);
  }

  /**
   * Counts work, in steps of about 4 ns; call it before a large piece. Gives a promise when the guest should let others
   * run, or wait for its reader.
   */
  tick(steps: number): Promise<void> | undefined {
    if (this.deferral !== undefined) {
      this.deferral.stepsLeft -= steps;
      if (this.deferral.stepsLeft < 0) this.settle();
    }
    const pause = this.link.tick(steps);
    return this.mayWait ? pause : undefined;
  }

  /** Charges memory that is about to be used, or, if negative, that has been freed. Past the limit, the run ends. */
  charge(bytes: number): void {
    this.credit -= bytes;
    if (this.credit >= 0 && this.credit <= 8 * MEMORY_STEP) return;
    this.settle();
    const change = MEMORY_STEP - this.credit;
    this.link.call(change > 0 ? "hold" : "release", [Math.abs(change)]);
    this.credit = MEMORY_STEP;
  }

  /** Ends the run unless this much more would fit. */
  admit(bytes: number): void {
    this.charge(bytes);
    this.charge(-bytes);
  }

  heapBytes(): number {
    return this.link.heapBytes();
  }
}

export type PausingKernel = Kernel<PromptCall>;
