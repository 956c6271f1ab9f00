// A person's terminal on a session. Lines are edited on this thread, so a busy session never holds up the keys.
import { EventEmitter } from "node:events";
import type { Readable, Writable } from "node:stream";
import {
  type Completion,
  type Outline,
  type RunOptions,
  type RunResult,
  Shell,
  type Terminal,
} from "../shell/index.js";
import { type SessionShell, TerminalSession } from "../terminal/index.js";
import { describeExit } from "../terminal/page-link.js";
import { Refusal } from "./errors.js";
import type { Sessions } from "./sessions.js";
import { COLUMNS, HAS_LINE, type Host, type Ran, ROWS, type RunRequest } from "./threads/protocol.js";

const INTERRUPTED = 130;
const KEEP_MS = 60_000;
/** A shorter wait for the session is not worth a message. */
const BUSY_MS = 1000;
const GONE = "the session has expired or was deleted";
const KEPT_HISTORIES = 256;
const KEPT_CHARACTERS = 2 ** 16;
/** What was typed in each session on this server, for its next terminal. */
const HISTORIES = new WeakMap<Sessions, Map<string, string[]>>();

export interface ConsoleOptions {
  readonly input: Readable;
  readonly output: Writable;
  readonly term: string;
  readonly columns: number;
  readonly rows: number;
  /** Whether the session must be there already. Otherwise a missing one is made. */
  readonly joins?: boolean;
}

function failure(exitCode: number): Ran {
  return { stdout: "", stderr: "", exitCode, cwd: "", changes: [] };
}

/** The session's shell, which is on another thread, as the line editor wants it. */
class RemoteShell implements SessionShell {
  private readonly gauges = new Int32Array(new SharedArrayBuffer(12));
  private readonly keys = new EventEmitter();
  private readonly reads = new Map<number, AbortController>();
  private readonly parser = new Shell();
  private terminal: Terminal | undefined = undefined;
  private waiting: AbortController | undefined = undefined;
  /** Why the server ended the terminal, if it did. */
  fault: string | undefined = undefined;

  private readonly host: Host = {
    write: async (pieces) => {
      const bytes = Buffer.concat(pieces.map(([, piece]) => piece));
      await new Promise<void>((resolve) => this.show(bytes, () => resolve()) && resolve());
    },
    readKeys: async ({ id, mode }) => {
      const read = new AbortController();
      this.reads.set(id, read);
      const text = await this.terminal?.read(mode, read.signal);
      this.reads.delete(id);
      this.measure();
      return text ?? null;
    },
    cancelRead: (id) => this.reads.get(id)?.abort(),
  };

  constructor(
    private readonly sessions: Sessions,
    private readonly id: string,
    private creates: boolean,
    private readonly show: (data: string | Uint8Array, done?: () => void) => boolean,
  ) {}

  get history(): string[] | undefined {
    return this.terminal?.history;
  }

  /** Brings up to date what the other thread knows of the terminal. */
  measure(): void {
    if (this.terminal === undefined) return;
    this.gauges[COLUMNS] = this.terminal.columns;
    this.gauges[ROWS] = this.terminal.rows;
    this.gauges[HAS_LINE] = Number(this.terminal.hasLine);
  }

  outline(text: string): Outline {
    return this.parser.outline(text);
  }

  complete(line: string): Promise<Completion> {
    const none = { prefix: line, token: "", completions: [] };
    this.announceWait();
    return this.sessions.perform(this.id, { kind: "complete", line }).catch(() => none);
  }

  /** A command that is still waiting for the session is called off instead. */
  interrupt(): void {
    if (!this.keys.emit("interrupt")) this.waiting?.abort();
  }

  /** The editor reads only the fields that a Ran has too. */
  async run(script: string | Uint8Array, options: RunOptions = {}): Promise<RunResult> {
    const ran = await this.perform({ kind: "run", script: String(script), args: options.args }, options);
    return ran as RunResult;
  }

  async prompt(...[name, options]: Parameters<Shell["prompt"]>): ReturnType<Shell["prompt"]> {
    const ran = await this.perform(
      { kind: "run", script: "", prompt: name, afterCancel: options.afterCancel },
      options,
    );
    return { ...ran, text: ran.prompt, historyIgnore: ran.historyIgnore ?? [], exited: ran.exited === true };
  }

  private announceWait(): void {
    const notice = "memsh: waiting for the session, which is busy with another terminal or request\n";
    const timer = setTimeout(() => this.show(notice), BUSY_MS).unref();
    void this.sessions.whenFree(this.id).then(() => clearTimeout(timer));
  }

  private async perform(request: RunRequest, { terminal, signal }: RunOptions): Promise<Ran> {
    const waiting = new AbortController();
    const { creates } = this;
    const isFirst = this.waiting === undefined;
    this.waiting = waiting;
    this.terminal = terminal;
    this.creates = false;
    this.measure();
    if (signal?.aborted) return failure(INTERRUPTED);
    signal?.addEventListener("abort", () => waiting.abort());
    const state = terminal && { history: terminal.history, gauges: this.gauges };
    this.announceWait();
    try {
      const call = { signal: waiting.signal, host: this.host, keys: this.keys, creates };
      const ran = await this.sessions.perform(this.id, { ...request, terminal: state, skipsRc: !terminal }, call);
      if (ran.refusal !== undefined) this.show(`memsh: ${ran.refusal}\n`);
      if (ran.history !== undefined) terminal?.history.splice(0, Infinity, ...ran.history);
      return ran;
    } catch (error) {
      if (waiting.signal.aborted) return failure(INTERRUPTED);
      const { status, message } = this.sessions.explain(error);
      const reason = status === 404 ? GONE : message;
      if (isFirst) throw new Refusal(status, reason);
      this.show(`memsh: ${reason}\n`);
      // After a crash the session goes on. Any other refusal would meet every command, or every prompt.
      if (status !== 500 || request.prompt !== undefined) this.fault = reason;
      return { ...failure(1), exited: this.fault !== undefined };
    } finally {
      for (const read of this.reads.values()) read.abort();
    }
  }
}

export class Console {
  private readonly editor: TerminalSession;
  private readonly shell: RemoteShell;
  private readonly histories: Map<string, string[]>;

  constructor(
    private readonly sessions: Sessions,
    private readonly id: string,
    private readonly options: ConsoleOptions,
  ) {
    const { input, output, term, columns, rows } = options;
    this.histories = HISTORIES.get(sessions) ?? new Map();
    HISTORIES.set(sessions, this.histories);
    this.shell = new RemoteShell(sessions, id, !options.joins, (data, done) => this.editor.write(data, done));
    this.editor = new TerminalSession(this.shell, { input, output, term, history: this.histories.get(id) });
    input.on("data", () => this.shell.measure());
    this.resize(columns, rows);
  }

  resize(columns: number, rows: number): void {
    this.editor.resize(columns, rows);
    this.shell.measure();
  }

  /** Runs `command`, or else prompts until the person leaves. Gives the exit status. */
  async run(command?: string): Promise<number> {
    const keeper = setInterval(() => this.keep(), Math.min(this.sessions.settings.ttlMs / 4, KEEP_MS)).unref();
    try {
      if (command === undefined) return await this.editor.run();
      const { stderr } = await this.shell.run('export TERM="$1"', { args: [this.options.term] });
      if (stderr !== "") this.editor.write(stderr);
      return (await this.editor.execute(command)).exitCode;
    } catch (error) {
      this.fail(this.sessions.explain(error).message);
      return 1;
    } finally {
      clearInterval(keeper);
      this.close();
    }
  }

  /** Says why `run` ended with `status`. */
  async explainEnd(status: number): Promise<string> {
    if (this.shell.fault !== undefined) return this.shell.fault;
    if (this.editor.fault !== undefined) return this.editor.fault;
    return describeExit(status, async (script) => {
      const ran = await this.sessions.perform(this.id, { kind: "run", script, skipsRc: true }).catch(() => undefined);
      return ran?.exitCode === 0;
    });
  }

  private async keep(): Promise<void> {
    const isThere = await this.sessions.keep(this.id).catch(this.sessions.settings.onError);
    if (isThere === false) this.fail(GONE);
  }

  private fail(reason: string): void {
    if (this.shell.fault === undefined) this.editor.write(`memsh: ${reason}\n`);
    this.shell.fault ??= reason;
    this.editor.close(1);
  }

  close(): void {
    this.editor.close();
    const { histories, id, shell } = this;
    if (shell.history === undefined) return;
    let size = 0;
    const isTooMuch = (entry: string): boolean => {
      size += entry.length;
      return size > KEPT_CHARACTERS;
    };
    histories.delete(id);
    histories.set(id, shell.history.slice(shell.history.findLastIndex(isTooMuch) + 1));
    if (histories.size > KEPT_HISTORIES) histories.delete(histories.keys().next().value as string);
  }
}
