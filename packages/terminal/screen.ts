import type { Writable } from "node:stream";

const NEWLINE = 10;

export type Output = Writable & { isTTY?: boolean; columns?: number; rows?: number };

/** The output side of a terminal. */
export class Screen {
  columns = 80;
  rows = 24;
  /** False if the cursor may be anywhere. */
  isAtLineStart = true;

  constructor(
    private readonly output: Output,
    /** Whether it understands no escape sequences. */
    readonly isDumb: boolean,
  ) {}

  write(data: string | Uint8Array, done?: (error?: Error | null) => void): boolean {
    const bytes = Buffer.from(data);
    if (!this.output.writable) {
      if (done !== undefined) queueMicrotask(() => done(new Error("the terminal has gone")));
      return false;
    }
    if (bytes.length > 0) this.isAtLineStart = bytes.at(-1) === NEWLINE;
    // A terminal's driver adds the carriage returns, but there is none behind a network stream.
    const sent = this.output.isTTY ? bytes : Buffer.from(bytes.toString("latin1").replaceAll("\n", "\r\n"), "latin1");
    return this.output.write(sent, done);
  }

  /** Writes a sequence that does not move the cursor. */
  control(sequence: string): void {
    if (this.output.writable) this.output.write(sequence);
  }

  /** Goes to a new line unless this one is empty: a screen's width of spaces wraps only if it starts past the edge. */
  startLine(): void {
    if (!this.isAtLineStart) this.write(this.isDumb ? "\n" : `${" ".repeat(this.columns)}\r`);
    this.isAtLineStart = true;
  }
}
