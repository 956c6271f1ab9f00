import type { EventEmitter } from "node:events";
import { Worker } from "node:worker_threads";
import { messageOf, Refusal } from "../errors.js";
import {
  batching,
  type FromWorker,
  type Host,
  type HostCall,
  type Outcome,
  type Task,
  type ToWorker,
  type WorkerSetup,
} from "./protocol.js";

// A worker cannot load TypeScript, so the sources use the bundled one too.
const WORKER_FILE = new URL(
  import.meta.url.endsWith(".ts") ? "../../../dist/session-worker.js" : "./session-worker.js",
  import.meta.url,
);
const HEAP_MB = 2048;
const PING_MS = 1000;

export interface ThreadOptions extends Omit<WorkerSetup, "started"> {
  /** A thread that answers nothing for this long is stopped. */
  readonly stuckMs: number;
}

/** The caller's end of a task. */
export interface Client {
  readonly signal?: AbortSignal;
  readonly host?: Host;
  /** Emits "interrupt" for Ctrl-C. */
  readonly keys?: EventEmitter;
}

/** The thread ended before it answered. */
export class Crash extends Refusal {
  constructor(
    readonly reason: string,
    /** "alone" if no other task had started and not ended, so that this one is taken to be the cause. */
    readonly stage: "waiting" | "running" | "alone",
  ) {
    super(500, `the thread that ran the script crashed (${reason}); the session is as it was before`);
  }
}

interface Pending {
  readonly host: Host | undefined;
  resolve(outcome: Outcome): void;
  reject(error: Error): void;
}

export class Thread {
  isAlive = true;
  /** How many sessions have their shell here. */
  residents = 0;
  private readonly worker: Worker;
  private readonly post: (message: ToWorker) => void;
  private readonly pending = new Map<number, Pending>();
  /** The last terminal of each session, to which its jobs write between runs. */
  private readonly screens = new Map<string | undefined, Host | undefined>();
  private readonly started = new Float64Array(new SharedArrayBuffer(8));
  private readonly watchdog: NodeJS.Timeout;
  private lastId = 0;
  private unansweredPings = 0;

  constructor({ options, modules, stuckMs }: ThreadOptions) {
    this.worker = new Worker(WORKER_FILE, {
      execArgv: [],
      workerData: { options, modules, started: this.started } satisfies WorkerSetup,
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
    });
    this.post = batching(this.worker);
    this.worker.on("message", (batch: FromWorker[]) => {
      this.unansweredPings = 0;
      for (const message of batch) this.receive(message);
    });
    this.worker.on("error", (error) => this.stop(messageOf(error)));
    this.worker.on("exit", (status) => this.stop(`it exited with status ${status}`));
    this.worker.unref();
    this.watchdog = setInterval(() => {
      if (this.unansweredPings++ * PING_MS > stuckMs) this.stop("it stopped answering");
      else this.post({ type: "ping" });
    }, PING_MS).unref();
  }

  get load(): number {
    return this.pending.size;
  }

  async send(task: Task, { signal, host, keys }: Client): Promise<Outcome> {
    if (!this.isAlive) throw new Crash("it had stopped", "waiting");
    const id = ++this.lastId;
    const abort = (): void => this.post({ type: "abort", id });
    const interrupt = (): void => this.post({ type: "interrupt", id });
    if (task.session !== undefined && keys !== undefined) this.screens.set(task.session.id, host);
    keys?.on("interrupt", interrupt);
    if (this.pending.size === 0) this.worker.ref();
    this.post({ type: "task", id, task });
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    try {
      return await new Promise((resolve, reject) => this.pending.set(id, { host, resolve, reject }));
    } finally {
      signal?.removeEventListener("abort", abort);
      keys?.off("interrupt", interrupt);
      if (this.pending.size === 0) this.worker.unref();
    }
  }

  evict(session: string): void {
    this.screens.delete(session);
    this.post({ type: "evict", session });
  }

  async stop(reason = "the server is shutting down"): Promise<void> {
    if (!this.isAlive) return;
    this.isAlive = false;
    clearInterval(this.watchdog);
    await this.worker.terminate();
    const hasStarted = (id: number): boolean => id <= this.started[0];
    const stage = [...this.pending.keys()].filter(hasStarted).length === 1 ? "alone" : "running";
    for (const [id, { reject }] of this.pending) reject(new Crash(reason, hasStarted(id) ? stage : "waiting"));
    this.pending.clear();
  }

  private receive(message: FromWorker): void {
    if (message.type === "pong") return;
    if (message.type === "call") return void this.answer(message);
    const pending = this.pending.get(message.id);
    this.pending.delete(message.id);
    if (message.type === "done") pending?.resolve(message.outcome);
    else pending?.reject(new Refusal(message.status, message.message));
  }

  private async answer({ id, session, call, method, argument }: HostCall): Promise<void> {
    const host = this.pending.get(id)?.host ?? this.screens.get(session);
    // A client that has gone takes no output and gives no input, and its signal stops the run.
    const value = await Promise.resolve(host?.[method]?.(argument as never)).catch(() => undefined);
    this.post({ type: "reply", call, value });
  }
}
