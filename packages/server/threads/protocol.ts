// What the server and its threads say to each other.
import type {
  Change,
  Completion,
  LimitName,
  NetworkUsage,
  PagerView,
  ShellOptions,
  TerminalMode,
} from "../../shell/index.js";
import type { RefusalStatus } from "../errors.js";
import type { Checkpoint } from "../store/journal.js";

export interface WorkerSetup {
  readonly options: ShellOptions;
  /** The URLs of modules whose default exports adjust the options. */
  readonly modules: readonly string[];
  /** The thread keeps the id of the last task that it started here, where it outlasts a crash. */
  readonly started: Float64Array;
}

export const [COLUMNS, ROWS, HAS_LINE] = [0, 1, 2];

export interface TerminalState {
  readonly history: string[];
  /** Shared memory, by the indexes above, since a command asks for these without waiting. */
  readonly gauges: Int32Array;
}

export interface RunRequest {
  readonly kind: "run";
  readonly script: string;
  readonly stdin?: string;
  readonly args?: readonly string[];
  /** Output goes to the host as it is written. */
  readonly isLive?: boolean;
  /** The host gives stdin. */
  readonly readsHost?: boolean;
  readonly scriptOnStdin?: boolean;
  /** For the server's own scripts, which should not be the ones to read /.memshrc. */
  readonly skipsRc?: boolean;
  /** The host is a terminal. */
  readonly terminal?: TerminalState;
  /** On a terminal, expands this prompt instead of running the script. */
  readonly prompt?: "PS1" | "PS2";
  readonly afterCancel?: boolean;
}

export type Request =
  | RunRequest
  | { readonly kind: "complete"; readonly line: string }
  /** Gives what background jobs have changed, for the store. The last one ends them first. */
  | { readonly kind: "collect"; readonly isLast: boolean }
  | { readonly kind: "export"; readonly forGo: boolean }
  | { readonly kind: "import"; readonly bytes: Uint8Array };

export interface Ran {
  readonly stdout: string;
  readonly stderr: string;
  /** Left out where it is simply stdout and then stderr. */
  readonly output?: string;
  readonly exitCode: number;
  readonly cwd: string;
  readonly changes: readonly Change[];
  readonly limit?: LimitName;
  /** Which of the session's quotas the run met. */
  readonly refusal?: string;
  readonly pager?: PagerView;
  /** These four come of a run on a terminal. */
  readonly exited?: boolean;
  readonly prompt?: string;
  readonly historyIgnore?: readonly string[];
  readonly history?: string[];
}

export interface Answers {
  run: Ran;
  complete: Completion;
  collect: undefined;
  export: Uint8Array;
  import: undefined;
}

export interface SessionRef {
  readonly id: string;
  /** Given unless the thread has the shell already. */
  readonly parts: readonly Uint8Array[] | undefined;
  readonly cwd: string;
  readonly network: NetworkUsage;
  readonly hasReadRc: boolean;
  readonly hasEnabledAliases: boolean;
}

export interface Task {
  readonly request: Request;
  readonly timeoutMs: number;
  /** Without it, a new shell is used once. */
  readonly session?: SessionRef;
}

/** What a task changed in its session. */
export interface Effects {
  readonly checkpoint?: Checkpoint;
  readonly runtimeMs: number;
  readonly network: NetworkUsage;
  readonly fields: { cwd?: string; hasReadRc?: boolean; hasEnabledAliases?: boolean; crontab?: string };
  /** Whether jobs are still running, and so may change more. */
  readonly hasJobs?: boolean;
  /** Whether the thread has let go of the shell. */
  readonly isEvicted?: boolean;
}

export interface Outcome<Answer = unknown> {
  readonly answer: Answer;
  readonly effects?: Effects;
}

export type Piece = readonly [fd: number, bytes: Uint8Array];

/** What a task may ask of the client's end while it runs. */
export interface Host {
  /** Resolves once there is room for more. */
  write(pieces: readonly Piece[]): Promise<void>;
  /** Undefined at the end of input. */
  read?(): Promise<Uint8Array | undefined>;
  readKeys?(read: { id: number; mode: TerminalMode }): Promise<string | null>;
  cancelRead?(id: number): void;
}

export interface HostCall {
  readonly type: "call";
  /** Of the task, which may have ended if a background job is calling. */
  readonly id: number;
  readonly session: string | undefined;
  readonly call: number;
  readonly method: keyof Host;
  readonly argument: unknown;
}

export type ToWorker =
  | { readonly type: "task"; readonly id: number; readonly task: Task }
  | { readonly type: "abort" | "interrupt"; readonly id: number }
  | { readonly type: "reply"; readonly call: number; readonly value: unknown }
  | { readonly type: "evict"; readonly session: string }
  | { readonly type: "ping" };

export type FromWorker =
  | { readonly type: "done"; readonly id: number; readonly outcome: Outcome }
  | { readonly type: "failed"; readonly id: number; readonly status: RefusalStatus; readonly message: string }
  | HostCall
  | { readonly type: "pong" };

/** Sends what one turn of the event loop has to say as one message, which saves waking the other thread for each. */
export function batching<T>(port: { postMessage(batch: T[]): void }): (message: T) => void {
  let batch: T[] = [];
  const flush = (): void => {
    const full = batch;
    batch = [];
    port.postMessage(full);
  };
  return (message) => {
    if (batch.push(message) === 1) setImmediate(flush);
  };
}
