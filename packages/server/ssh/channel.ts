// One SSH channel: a command, a script on stdin, or a terminal.
import { PassThrough, Writable } from "node:stream";
import type { ServerChannel, Session } from "ssh2";
import { Console } from "../console.js";
import { Refusal } from "../errors.js";
import type { Sessions } from "../sessions.js";
import type { Host } from "../threads/protocol.js";

/** What OpenSSH's client gives for a fault of its own. */
const REFUSED = 255;

interface Pty {
  term: string;
  columns: number;
  rows: number;
}

function write(stream: Writable, bytes: Uint8Array | string, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    // ssh2 never calls back a write that its channel closed on.
    const done = (): void => {
      signal.removeEventListener("abort", done);
      resolve();
    };
    if (signal.aborted || !stream.writable) return resolve();
    signal.addEventListener("abort", done);
    stream.write(bytes, done);
  });
}

export class Channel {
  private readonly closed = new AbortController();
  private readonly stopped = new AbortController();
  private pty: Pty | undefined = undefined;
  private console: Console | undefined = undefined;
  private hasStarted = false;

  constructor(
    private readonly sessions: Sessions,
    private readonly id: string,
    session: Session,
  ) {
    session.on("pty", (accept, _, info) => {
      this.pty = { term: (info as { term?: string }).term ?? "", columns: info.cols, rows: info.rows };
      accept?.();
    });
    session.on("window-change", (accept, _, { cols, rows }) => {
      this.console?.resize(cols, rows);
      accept?.();
    });
    session.on("signal", (accept) => {
      this.stop();
      accept?.();
    });
    session.on("shell", (accept, reject) => (this.hasStarted ? reject?.() : this.start(accept())));
    session.on("exec", (accept, reject, { command }) => (this.hasStarted ? reject?.() : this.start(accept(), command)));
    session.on("close", () => this.close());
  }

  get isTerminal(): boolean {
    return this.console !== undefined;
  }

  stop(): void {
    this.stopped.abort();
    this.console?.close();
  }

  close(): void {
    this.closed.abort();
    this.stop();
  }

  private async start(stream: ServerChannel, command?: string): Promise<void> {
    this.hasStarted = true;
    stream.on("close", () => this.close()).on("error", () => this.close());
    const status = await (this.pty ? this.attend(stream, this.pty, command) : this.execute(stream, command));
    if (this.closed.signal.aborted) return;
    stream.exit(status);
    stream.end();
  }

  private async attend(stream: ServerChannel, pty: Pty, command: string | undefined): Promise<number> {
    const { signal } = this.closed;
    const output = new Writable({ write: (bytes, _, done) => void write(stream, bytes, signal).then(() => done()) });
    this.console = new Console(this.sessions, this.id, { input: stream, output, ...pty });
    const status = await this.console.run(command);
    await new Promise((resolve) => output.end(resolve));
    // ssh2 finishes closing a channel only once its input has been read.
    stream.resume();
    return status;
  }

  private async execute(stream: ServerChannel, command: string | undefined): Promise<number> {
    const { signal } = this.closed;
    // Iterating over the channel itself would destroy it at the end of input, with output still to come.
    const input = stream.pipe(new PassThrough())[Symbol.asyncIterator]();
    const host: Host = {
      async write(pieces) {
        for (const [fd, bytes] of pieces) await write(fd === 1 ? stream : stream.stderr, bytes, signal);
      },
      read: async () => (await input.next()).value,
    };
    const script = { script: command ?? "", scriptOnStdin: command === undefined };
    try {
      const request = { kind: "run", ...script, isLive: true, readsHost: true } as const;
      const ran = await this.sessions.perform(this.id, request, { signal: this.stopped.signal, host, creates: true });
      if (ran.refusal !== undefined) throw new Refusal(429, ran.refusal);
      return ran.exitCode;
    } catch (error) {
      await write(stream.stderr, `memsh: ${this.sessions.explain(error).message}\n`, signal);
      return REFUSED;
    } finally {
      stream.unpipe().resume();
    }
  }
}
