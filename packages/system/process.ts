import { costOfMoving, PIECE_LENGTH, type Pieces, pieceCost, searchEffort } from "../text/index.js";
import { type Awaitable, andThen, detach, ensure, ignore, repeat } from "./awaitable.js";
import type { Budget } from "./budget.js";
import { type Interruption, Killed, SystemError } from "./errors.js";
import { time } from "./fs/moment.js";
import { FileSystem } from "./fs/promises.js";
import type { Channel } from "./io/channel.js";
import type { Machine } from "./machine.js";
import { REFUSED } from "./policy.js";
import { defaultAction, SIGCONT, SIGKILL, SIGSTOP } from "./signals.js";

/** Exported variables. The object has no prototype, so any name is an ordinary key. */
export type Environment = Readonly<Record<string, string | undefined>>;

/** What a new process takes over from the one before it. */
export interface Inheritance {
  /** An absolute path without symbolic links. */
  cwd: string;
  umask: number;
  fds: (Channel | undefined)[];
  /** Built when first asked for, since most commands never look. */
  environment: { exported(): Environment };
}

/** Infinity means that there is no limit. */
export interface ResourceLimit {
  readonly soft: bigint | number;
  readonly hard: bigint | number;
}

/** Charged for each process, so that a fork bomb meets the memory limit. */
const PROCESS_BYTES = 16_384;
/** A deep recursion continues on a fresh JavaScript stack after this many levels. */
const LEVELS_PER_STACK = 64;
/** How long a silent stdin or terminal holds up a virtual clock. */
const SILENCE_MS = 250;

export class Process implements Inheritance {
  cwd: string;
  umask: number;
  readonly fds: (Channel | undefined)[];
  environment: Inheritance["environment"];
  argv: readonly string[];
  depth: number;
  niceness: number;
  readonly startedAt: number;
  /** Whether it runs in the background, and so survives a signal that ends its parent. */
  detached = false;
  /** Signals that have no effect. Children inherit them. */
  ignoredSignals: ReadonlySet<number> | undefined;
  /** What `ulimit` has changed, by option letter. Children inherit it. */
  resourceLimits: ReadonlyMap<string, ResourceLimit> | undefined;
  /** Offered each catchable signal; returns whether it took it. */
  onSignal: ((signal: number) => boolean) | undefined = undefined;
  /** What holds its variables, for `Budget.grow` to measure. What is in `seen` has been counted for another process. */
  memory: { measure(seen: Set<object>): number } | undefined = undefined;
  /** Once set, each step that the process tries throws this. */
  interruption: Interruption | undefined = undefined;
  /** Set when the policy refuses it a file, so that its failure then has the status of a refusal. */
  wasRefused = false;
  /** Set while its pauses come at no fixed points, so that under a virtual clock they must not let others run. */
  keepsTurn = false;
  stopped = false;
  exited = false;
  older: Process | undefined;

  private newer: Process | undefined = undefined;
  private held = 0;
  private waits: ((error: unknown) => void)[] | undefined = undefined;
  private continuations: (() => void)[] | undefined = undefined;
  private owned: Set<Channel> | undefined = undefined;
  private controller: AbortController | undefined = undefined;
  private files: FileSystem | undefined = undefined;

  constructor(
    readonly machine: Machine,
    readonly budget: Budget,
    readonly pid: number,
    from: Inheritance,
    readonly parent?: Process,
  ) {
    this.startedAt = machine.clock.now();
    this.cwd = from.cwd;
    this.umask = from.umask;
    this.environment = from.environment;
    this.fds = from.fds.slice();
    for (let fd = 0; fd < this.fds.length; fd++) this.fds[fd]?.retain();
    this.argv = parent?.argv ?? ["bash"];
    this.depth = parent?.depth ?? 0;
    this.niceness = parent?.niceness ?? 0;
    this.ignoredSignals = parent?.ignoredSignals;
    this.resourceLimits = parent?.resourceLimits;
    this.older = machine.newest;
    if (this.older !== undefined) this.older.newer = this;
    machine.newest = this;
    time.moment++;
  }

  fork(): Process {
    if (this.interruption !== undefined) throw this.interruption;
    this.budget.hold(PROCESS_BYTES);
    const child = new Process(this.machine, this.budget, this.machine.nextPid(), this, this);
    child.held = PROCESS_BYTES;
    return child;
  }

  /** Closes all that the process has open and frees what it holds. */
  exit(): void {
    if (this.exited) return;
    this.exited = true;
    time.moment++;
    if (this.waits?.length) this.interrupt(KILLED);
    this.interruption ??= KILLED;
    if (this.older !== undefined) this.older.newer = this.newer;
    if (this.newer === undefined) this.machine.newest = this.older;
    else this.newer.older = this.older;
    this.older = this.newer = undefined;
    this.release(this.held);
    for (let fd = 0; fd < this.fds.length; fd++) this.fds[fd]?.release();
    this.fds.length = 0;
    if (this.owned !== undefined) for (const channel of this.owned) this.disown(channel);
  }

  /** The signal that ended it, if one did. */
  get killedBy(): number | undefined {
    return this.interruption instanceof Killed && this.interruption !== KILLED ? this.interruption.signal : undefined;
  }

  get fs(): FileSystem {
    this.files ??= new FileSystem(this);
    return this.files;
  }

  /** Puts a channel, or nothing, at a descriptor, and closes what was there. */
  setFd(fd: number, channel: Channel | undefined): void {
    const previous = this.fds[fd];
    channel?.retain();
    this.fds[fd] = channel;
    previous?.release();
    while (this.fds.length > 3 && this.fds.at(-1) === undefined) this.fds.pop();
  }

  /** Keeps a channel open without a descriptor, until `disown` or the end of the process. */
  own(channel: Channel): void {
    // Only a channel that has a peer cares about being closed.
    if (!channel.signalsClose) return;
    this.owned ??= new Set();
    if (this.owned.size < this.owned.add(channel).size) channel.retain();
  }

  disown(channel: Channel): void {
    if (this.owned?.delete(channel)) channel.release();
  }

  /** Writes to a descriptor. */
  write(fd: number, chunk: string | Buffer): Awaitable<void> {
    return this.writeTo(this.fds[fd], chunk);
  }

  /** Writes a text that is made as it goes, so is never whole in memory. */
  writePieces(fd: number, pieces: Pieces): Awaitable<void> {
    const iterator = pieces[Symbol.iterator]();
    let queued = "";
    const step = (): Awaitable<null | void> => {
      const { done, value } = iterator.next();
      if (!done) queued += value;
      if (!done && queued.length < PIECE_LENGTH) return this.tick(pieceCost(value));
      const writing = this.write(fd, queued);
      queued = "";
      return done ? andThen(writing, () => null) : (writing ?? this.tick(pieceCost(value)));
    };
    return andThen(repeat(step, undefined), ignore);
  }

  /** Writes a diagnostic. One that cannot be written is lost, as with a real program. */
  writeQuietly(fd: number, text: string): void {
    try {
      detach(this.write(fd, text));
    } catch (error) {
      if (!(error instanceof SystemError)) throw error;
    }
  }

  /** The status for a command that has ended with `status`. */
  settleStatus(status: number): number {
    if (!this.wasRefused) return status;
    this.wasRefused = false;
    return status > 0 ? REFUSED : status;
  }

  writeTo(channel: Channel | undefined, chunk: string | Buffer): Awaitable<void> {
    if (this.interruption !== undefined) throw this.interruption;
    if (channel === undefined) throw new SystemError("EBADF", "write");
    if (chunk.length === 0) return undefined;
    return channel.write(chunk, this) ?? this.tick(1 + costOfMoving(chunk.length));
  }

  /** Charges work to the budget. Gives a promise when the process must let others run first. */
  tick(work = 1): Promise<void> | undefined {
    if (this.interruption !== undefined) throw this.interruption;
    const { budget } = this;
    budget.fuel -= work;
    return budget.fuel > 0 && !this.stopped && !searchEffort.wasHeavy ? undefined : this.checkpoint();
  }

  private checkpoint(): Promise<void> | undefined {
    searchEffort.wasHeavy = false;
    if (this.stopped) {
      this.continuations ??= [];
      return this.rest((resume) => this.continuations?.push(resume));
    }
    return this.budget.checkClock() ? this.yieldTurn() : undefined;
  }

  /** Lets the host and the other processes run. */
  yieldTurn(): Promise<void> {
    const turn = this.keepsTurn ? undefined : this.requeue();
    // Detached, so that a plugin which forgets to await a tick cannot crash the host.
    return detach(turn ?? this.block((resume) => this.budget.pause(resume))) as Promise<void>;
  }

  /** Under a virtual clock, goes to the back of the queue. Call it where real time would otherwise decide what runs next. */
  requeue(): Promise<void> | undefined {
    return this.machine.clock.scheduler?.rest(this, (resume) => resume());
  }

  /** Goes one call deeper, within the depth limit; the caller lowers `depth` again. Await the promise, if any. */
  descend(): Promise<void> | undefined {
    if (++this.depth > this.budget.limits.depth) throw this.budget.exceed("depth");
    return this.tick() ?? (this.depth % LEVELS_PER_STACK === 0 ? Promise.resolve() : undefined);
  }

  /** Ends the run unless `bytes` more would fit in memory. */
  admit(bytes: number): void {
    this.budget.admit(bytes);
  }

  /** Counts memory against the run until `release` or the end of the process. */
  hold(bytes: number): void {
    if (this.interruption !== undefined) throw this.interruption;
    this.budget.hold(bytes);
    this.held += bytes;
  }

  release(bytes: number): void {
    const freed = Math.min(bytes, this.held);
    this.budget.release(freed);
    this.held -= freed;
  }

  /** Waits until `register` calls back. Every wait goes through here, so that signals and limits can end it. */
  block<T = void>(register: (resume: (value: T) => void, fail: (error: unknown) => void) => void): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      if (this.interruption !== undefined) throw this.interruption;
      this.waits ??= [];
      const { waits } = this;
      const forget = (): void => {
        const at = waits.indexOf(reject);
        if (at === waits.length - 1) waits.pop();
        else if (at >= 0) waits.splice(at, 1);
      };
      waits.push(reject);
      register(
        (value) => {
          const wake = (): void => {
            if (!this.machine.admits(this)) return this.machine.turns.wait(wake);
            time.moment++;
            forget();
            resolve(value);
          };
          wake();
        },
        (error) => {
          forget();
          reject(error);
        },
      );
    });
  }

  /** Waits for work that knows nothing of processes, such as a library's promise. */
  waitFor<T>(work: PromiseLike<T>): Promise<T> {
    work.then(undefined, ignore);
    return this.block((resume, fail) => work.then(resume, fail));
  }

  /** `waitFor`, for a promise that may itself be waiting for this process or a child, as a plugin's may. */
  oversee<T>(work: PromiseLike<T>): Promise<T> {
    const waiting = this.waitFor(work);
    this.machine.clock.scheduler?.discount(this, waiting);
    return waiting;
  }

  /** `waitFor`, for input from outside that may never come. */
  listenFor<T>(input: PromiseLike<T>): Promise<T> {
    const waiting = this.waitFor(input);
    this.machine.clock.scheduler?.restAfter(this, waiting, SILENCE_MS);
    return waiting;
  }

  /** `block`, for what only another process or the clock brings about. A virtual clock moves when all processes rest. */
  rest(register: (resume: () => void) => void): Promise<void> {
    return this.machine.clock.scheduler?.rest(this, register) ?? this.block(register);
  }

  /** Ends early if `onStart` calls the function that it is given. */
  sleep(ms: number, onStart?: (wake: () => void) => void): Promise<void> {
    let cancel = ignore;
    const register = (resume: () => void): void => {
      cancel = this.machine.clock.after(ms, resume);
      onStart?.(resume);
    };
    return ensure(
      () => this.rest(register),
      () => cancel(),
      undefined,
    ) as Promise<void>;
  }

  /**
   * Sleeps between two looks at something that others change. Under a virtual clock nothing can change until another
   * process has run, so it waits for that instead, or for `mostMs`.
   */
  poll(everyMs: number, mostMs = Infinity, onStart?: (wake: () => void) => void): Promise<void> {
    const { scheduler } = this.machine.clock;
    return scheduler?.poll(this, mostMs, onStart) ?? this.sleep(Math.min(everyMs, mostMs), onStart);
  }

  get waitCount(): number {
    return this.waits?.length ?? 0;
  }

  /** Makes the waits now in progress throw. The process itself carries on. */
  cancelWaits(error: unknown): void {
    for (const reject of this.waits?.splice(0) ?? []) reject(error);
  }

  interrupt(reason: Interruption): void {
    if (this.interruption !== undefined) return;
    this.interruption = reason;
    this.cancelWaits(reason);
    this.controller?.abort(reason);
  }

  /** Aborts when the process is interrupted. */
  get signal(): AbortSignal {
    this.controller ??= new AbortController();
    if (this.interruption !== undefined) this.controller.abort(this.interruption);
    return this.controller.signal;
  }

  /** Delivers a signal. Unless it is caught or ignored, it also reaches the commands that the process waits for. */
  kill(signal: number): void {
    if (signal === SIGCONT) this.eachInForeground((process) => process.resume());
    const catchable = signal !== SIGKILL && signal !== SIGSTOP;
    if (catchable && (this.onSignal?.(signal) || this.ignoredSignals?.has(signal))) return;
    const action = defaultAction(signal);
    if (action === "ignore") return;
    const killed = new Killed(signal);
    this.eachInForeground((process) => {
      if (action === "stop") process.stopped = true;
      else process.interrupt(killed);
    });
  }

  /** Delivers a signal to the process and to each descendant, as to a process group. */
  killGroup(signal: number): void {
    const members = this.machine.processes().filter((process) => process.descendsFrom(this, true));
    for (const member of members.reverse()) member.kill(signal);
  }

  private resume(): void {
    this.stopped = false;
    for (const resume of this.continuations?.splice(0) ?? []) resume();
  }

  private eachInForeground(act: (process: Process) => void): void {
    for (const process of this.machine.processes()) if (process.descendsFrom(this, false)) act(process);
  }

  private descendsFrom(ancestor: Process, throughJobs: boolean): boolean {
    for (let at: Process | undefined = this; at !== undefined; at = at.parent) {
      if (at === ancestor) return true;
      if (at.detached && !throughJobs) return false;
    }
    return false;
  }
}

const KILLED = new Killed(SIGKILL);
