// Children and signals, for `library/_memsh/processes.py`.

import { REAL_CLOCK } from "../../system/clock.js";
import type { Environment } from "../../system/index.js";
import { SIGPIPE } from "../../system/signals.js";
import { type Description, Handle, KernelHandle, PipeHandle } from "../wasi/handles.js";
import type { Program, SignalSource } from "../wasi/program.js";
import { CallError, type Kernel } from "../worker/kernel.js";

/** Python takes a signal when it next waits or calls out. One that only computes for this long is ended by it. */
const PATIENCE_MS = 2000;
const LOOK_EVERY_MS = 20;

/** As `pidfd_open` gives: it can be read once the child has ended. */
class ChildHandle extends Handle {
  constructor(
    private readonly kernel: Kernel,
    private readonly pid: number,
  ) {
    super({ read: true });
  }

  override describe(): Description {
    return { ...super.describe(), isReady: !this.kernel.call("isRunning", this.pid) };
  }
}

export class Processes implements SignalSource {
  /** The wait statuses of children that had ended as soon as they were started. */
  private readonly ended = new Map<number, number>();
  private readonly caught = new Set<number>();
  private readonly ignored = new Set<number>();
  private nextLook = 0;
  private idleSignal: number | undefined = undefined;

  constructor(
    private readonly program: Program,
    private readonly raise: (signal: number) => void,
  ) {}

  pipe(): number[] {
    const { program } = this;
    const { kernel } = program;
    // Real Python ignores SIGPIPE. Here that starts with its first pipe, so that `python3 | head` ends quietly.
    kernel.call("ignoreSignal", SIGPIPE, true);
    const modes = [{ read: true }, { write: true }];
    return kernel.call("pipe").map((fd, end) => program.install(() => new PipeHandle(kernel, fd, modes[end])));
  }

  /** `descriptors` become the child's, in order. A negative one is left closed. */
  spawn(argv: string[], descriptors: number[], cwd: string, env: Environment): number {
    const { program } = this;
    if (argv.length === 0) throw new CallError("EINVAL");
    const stdio = descriptors.map((fd) => {
      const handle = fd < 0 ? undefined : program.handle(fd);
      if (handle !== undefined && !(handle instanceof KernelHandle)) throw new CallError("EBADF");
      return handle?.fd ?? -1;
    });
    const pid = program.kernel.call("spawn", argv, stdio, { cwd, env, ignoredSignals: [...this.ignored] });
    // This fails if the program could not be started.
    const status = this.reap(pid, 0);
    if (status !== undefined) this.ended.set(pid, status);
    return pid;
  }

  /** Gives a wait status, or nothing if the child still runs after `ms`, or when a signal comes. */
  reap(pid: number, ms: number): number | undefined {
    const { program, ended } = this;
    const known = ended.get(pid);
    if (ended.delete(pid)) return known;
    const result = program.wait(() =>
      program.kernel.call("reap", pid, this.idleSignal === undefined ? ms : Math.min(ms, 1)),
    );
    program.signals?.deliver(ms > 0 && result === undefined);
    return result && (result.signal ?? result.status << 8);
  }

  watch(pid: number): number {
    return this.program.install(() => new ChildHandle(this.program.kernel, pid));
  }

  kill(pid: number, signal: number): boolean {
    const isFound = this.ended.has(Math.abs(pid)) || this.program.kernel.call("kill", pid, signal);
    this.program.signals?.deliver();
    return isFound;
  }

  /** `how` is "catch", "ignore" or anything else for the default. */
  handleSignal(signal: number, how: string): void {
    const { program, caught, ignored } = this;
    caught[how === "catch" ? "add" : "delete"](signal);
    ignored[how === "ignore" ? "add" : "delete"](signal);
    program.kernel.call("catchSignals", [...caught], PATIENCE_MS);
    program.kernel.call("ignoreSignal", signal, how === "ignore");
    this.signalWhenIdle(this.idleSignal);
  }

  /** The program is to get this signal whenever it waits for a stream, so that it can run its other threads. */
  signalWhenIdle(signal: number | undefined): void {
    this.idleSignal = signal;
    this.program.signals = this.caught.size > 0 || signal !== undefined ? this : undefined;
  }

  get wantsIdleTurns(): boolean {
    return this.idleSignal !== undefined;
  }

  deliver(isIdle = false): boolean {
    const signals = this.caught.size > 0 ? this.program.kernel.call("takeSignals") : [];
    if (isIdle && this.idleSignal !== undefined) signals.push(this.idleSignal);
    for (const signal of signals) this.raise(signal);
    this.nextLook = REAL_CLOCK.elapsedMs() + LOOK_EVERY_MS;
    return signals.length > 0;
  }

  deliverIfDue(): void {
    if (REAL_CLOCK.elapsedMs() >= this.nextLook) this.deliver();
  }
}
