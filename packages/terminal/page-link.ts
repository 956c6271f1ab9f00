// A session's end of its link to the page in page/, which may be a WebSocket or a worker's port. Messages are JSON
// both ways, but for the screen's bytes.
import { PassThrough, Writable } from "../platform/streams.js";

/** How far output may run ahead of what the page has drawn. It is also what must still be drawn after Ctrl-C. */
const WINDOW_BYTES = 2 ** 16;

/** Calls `done` once the message has left. */
type Send = (message: string | Uint8Array, done?: () => void) => void;

/** Any of the fields may be there. */
export interface PageMessage {
  input?: unknown;
  columns?: unknown;
  rows?: unknown;
  /** How many more bytes have been drawn. */
  drawn?: unknown;
}

class PacedOutput extends Writable {
  private undrawn = 0;
  private resume: (() => void) | undefined = undefined;

  constructor(private readonly send: Send) {
    super();
  }

  override _write(chunk: Buffer, _: string, done: () => void): void {
    this._writev([{ chunk }], done);
  }

  override _writev(writes: { chunk: Buffer }[], done: () => void): void {
    const bytes = Buffer.concat(writes.map(({ chunk }) => chunk));
    this.undrawn += bytes.length;
    this.send(bytes, () => {
      this.resume = done;
      this.acknowledge(0);
    });
  }

  acknowledge(bytes: number): void {
    const { resume } = this;
    this.undrawn -= bytes;
    if (this.undrawn >= WINDOW_BYTES && !this.destroyed) return;
    this.resume = undefined;
    resume?.();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.acknowledge(0);
    done(error);
  }
}

export class PageLink {
  readonly input = new PassThrough();
  readonly output: PacedOutput;

  /** The page keeps what is on its screen if it has shown the session `id` before. */
  constructor(
    private readonly send: Send,
    id: string,
  ) {
    this.output = new PacedOutput(send);
    send(JSON.stringify({ session_id: id }));
  }

  receive({ input, columns, rows, drawn }: PageMessage, window: { resize(columns: number, rows: number): void }): void {
    if (typeof input === "string" && this.output.writable)
      this.input.write(input, () => this.send(JSON.stringify({ taken: input.length })));
    if (typeof columns === "number" && typeof rows === "number") window.resize(columns, rows);
    if (typeof drawn === "number") this.output.acknowledge(drawn);
  }

  /** Tells the page why the terminal has ended. Calls `done` once all the output has been sent. */
  end(reason: string, done?: () => void): void {
    this.send(JSON.stringify({ ended: reason }));
    this.output.end(done);
  }
}

/** Words a shell's exit for the page. `succeeds` runs a script in that shell. */
export async function describeExit(status: number, succeeds: (script: string) => Promise<boolean>): Promise<string> {
  const ending = `the shell exited with status ${status}`;
  const isErrexit = status !== 0 && (await succeeds("[[ -o errexit ]]"));
  return isErrexit ? `${ending}; set -e is on, so a command that fails ends it` : ending;
}
