// A run's streams inside a thread, whose other ends are the host's.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Sink, Terminal } from "../../shell/index.js";
import { Refusal } from "../errors.js";
import { COLUMNS, HAS_LINE, type Host, type Piece, ROWS, type TerminalState } from "./protocol.js";

const NO_BYTES = new Uint8Array(0);
const STALLED_MS = 60_000;
const ABORTED_MS = 1000;
const ROOM_BYTES = 2 ** 16;

/** Keeps stdout and stderr in order, and joins what is written while an earlier write is under way. */
export class Outlet {
  private runs: [fd: number, chunks: Uint8Array[]][] = [];
  private waiting: (() => void)[] = [];
  private size = 0;
  private pumping: Promise<void> | undefined = undefined;

  constructor(private readonly host: Host) {}

  sink(fd: number): Sink {
    return { write: (bytes, done) => this.write(fd, bytes, done) };
  }

  /** Resolves once the host has all that was written. */
  async flush(): Promise<void> {
    // A job may never stop writing, so this waits for a place in the line and not for the line to end.
    if (this.pumping !== undefined) await new Promise<void>((resolve) => this.write(1, NO_BYTES, resolve));
  }

  /** `flush`, unless the client has gone or has stopped reading, which must not keep its session from others. */
  async finish(signal: AbortSignal): Promise<void> {
    if (this.pumping === undefined) return;
    const flushed = new AbortController();
    const until = { signal: flushed.signal };
    const aborted = signal.aborted ? Promise.resolve() : once(signal, "abort", until);
    const givingUp = [sleep(STALLED_MS, true, until), aborted.then(() => sleep(ABORTED_MS, false, until))];
    const isStalled = await Promise.race([this.flush(), ...givingUp]);
    flushed.abort();
    if (isStalled) throw new Refusal(409, "the client stopped reading, so the run was undone");
  }

  write(fd: number, bytes: Uint8Array, done?: () => void): boolean {
    const last = this.runs.at(-1);
    if (last?.[0] === fd) last[1].push(bytes);
    else this.runs.push([fd, [bytes]]);
    this.size += bytes.length;
    if (done !== undefined) this.waiting.push(done);
    this.pumping ??= this.pump();
    return this.size < ROOM_BYTES;
  }

  private async pump(): Promise<void> {
    while (this.runs.length > 0) {
      const { runs, waiting } = this;
      [this.runs, this.waiting] = [[], []];
      // A Buffer may be a view of a far larger one, all of which would be copied to the other thread.
      const pieces = runs.map(([fd, chunks]): Piece => [fd, new Uint8Array(Buffer.concat(chunks))]);
      await this.host.write(pieces);
      for (const [, bytes] of pieces) this.size -= bytes.length;
      for (const done of waiting) done();
    }
    this.pumping = undefined;
  }
}

export async function* hostInput(host: Host): AsyncIterable<Uint8Array> {
  for (let bytes = await host.read?.(); bytes !== undefined; bytes = await host.read?.()) yield bytes;
}

export function hostTerminal(host: Host, outlet: Outlet, { history, gauges }: TerminalState): Terminal {
  let lastRead = 0;
  return {
    history,
    get columns() {
      return gauges[COLUMNS];
    },
    get rows() {
      return gauges[ROWS];
    },
    get hasLine() {
      return gauges[HAS_LINE] === 1;
    },
    write: (bytes, done) => outlet.write(1, bytes, done),
    async read(mode, signal) {
      // What is typed is echoed at the host's end, and must come after the question.
      await outlet.flush();
      if (signal.aborted) return null;
      const id = ++lastRead;
      const cancel = (): void => host.cancelRead?.(id);
      signal.addEventListener("abort", cancel);
      const text = await host.readKeys?.({ id, mode });
      signal.removeEventListener("abort", cancel);
      return text ?? null;
    },
  };
}
