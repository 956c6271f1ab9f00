// Runs guests in worker threads. A guest sleeps while this thread performs its calls.
import { clearTimeout, packageFile, setTimeout } from "../../platform/index.js";
import { CommandError } from "../../system/index.js";
import type { GuestName } from "../catalog.js";
import type { WorkerMessage } from "../protocol.js";
import { acquire, hasIdleWorkerFor, release } from "./pool.js";
import { CRASHED, invoke, replyTo, type Task, type WorkerRunner } from "./runner.js";
import type { Thread } from "./thread.js";

/** How long a cancelled guest has to unwind, which saves its worker, before the worker is terminated. */
const GRACE_MS = 15;
/** How long the output of a guest that goes on computing is left to gather. */
const GATHER_MS = 1;
/** A trial that fails is work lost, so it is about as long as the move would take, to a worker that is idle or new. */
const TRIAL_STEPS = { warm: 2 ** 20, cold: 2 ** 23 };

let isAvailable: boolean | undefined;

/** Undefined if a bundler has left the workers' file behind, or Node's permission model forbids them. */
export function workerRunner(): WorkerRunner | undefined {
  isAvailable ??=
    packageFile("guest-worker.js") !== undefined && globalThis.process.permission?.has("worker") !== false;
  return isAvailable ? { run, trialSteps } : undefined;
}

function trialSteps(guest: GuestName): number {
  // Loading its runtime is more than a trial allows.
  if (guest === "js") return 0;
  return hasIdleWorkerFor(guest) ? TRIAL_STEPS.warm : TRIAL_STEPS.cold;
}

async function run(task: Task): Promise<unknown> {
  const thread = await acquire(task.process, task.job.guest);
  const session = new Session(task, thread);
  try {
    thread.start(task.job);
    return await session.serve();
  } finally {
    session.leaveThread();
  }
}

/** Answers one guest's messages, in order. */
class Session {
  private readonly inbox: WorkerMessage[] = [];
  private wake: (() => void) | undefined = undefined;
  private hasEnded = false;
  /** Most guests end before this first look at their output, and so never have to announce it. */
  private readonly gathering = setTimeout(() => this.receive({ kind: "output" }), GATHER_MS).unref();

  constructor(
    private readonly task: Task,
    private readonly thread: Thread,
  ) {
    thread.listener = this;
  }

  onMessage(message: WorkerMessage): void {
    if (message.kind === "output") this.gathering.refresh();
    else this.receive(message);
  }

  private receive(message: WorkerMessage): void {
    this.hasEnded ||= isLast(message);
    this.inbox.push(message);
    this.wake?.();
  }

  async serve(): Promise<unknown> {
    const { process, calls } = this.task;
    for (;;) {
      if (this.inbox.length === 0) await process.block((resume) => (this.wake = resume));
      this.wake = undefined;
      const message = this.inbox.shift() as WorkerMessage;
      if (message.kind === "crash") this.thread.terminate();
      if (message.kind === "output") this.thread.output.acknowledge();
      const output = this.thread.output.take();
      // The last output may wait long for its reader, and needs no worker for that.
      if (message.kind === "result") this.leaveThread();
      else
        this.thread.activity = message.kind === "call" && /^(sleep|poll)$/.test(message.name) ? "sleeping" : "blocked";
      if (output !== undefined) await calls.write(1, output);
      if (message.kind === "result") return message.value;
      if (message.kind === "crash") throw new CommandError(message.message, CRASHED);
      if (message.kind === "post") await invoke(calls, message.name, message.args);
      if (message.kind === "call") this.thread.answer(await replyTo(calls, message.name, message.args));
      this.thread.activity = "computing";
      await process.tick();
    }
  }

  leaveThread(): void {
    const { thread } = this;
    clearTimeout(this.gathering);
    if (thread.listener !== this) return;
    if (this.hasEnded) release(thread);
    else cancel(thread);
  }
}

function isLast({ kind }: WorkerMessage): boolean {
  return kind === "result" || kind === "crash";
}

function cancel(thread: Thread): void {
  const timer = setTimeout(() => thread.terminate(), GRACE_MS).unref();
  thread.listener = {
    onMessage(message) {
      if (message.kind !== "result") return;
      clearTimeout(timer);
      release(thread);
    },
  };
  thread.cancel();
}
