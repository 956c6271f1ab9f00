import { type Chunk, concat, costOfMoving, splitChunk, unshare } from "../../text/index.js";
import type { Awaitable } from "../awaitable.js";
import { SystemError } from "../errors.js";
import type { Process } from "../process.js";
import { SIGPIPE } from "../signals.js";
import { CHUNK_BYTES, Channel, Condition } from "./channel.js";

/** A bounded queue between processes: an anonymous pipe, or the inside of a FIFO. */
export class Pipe {
  readers = 0;
  writers = 0;
  /** How often each side has been opened. An end that opens alone waits for the other count to change. */
  readerOpens = 0;
  writerOpens = 0;
  readonly changed = new Condition();
  /** Whether the last chunk that was written was bytes. */
  hasBytes = false;
  private chunks: Chunk[] = [];
  private size = 0;

  /** The reading end and the writing end of a new pipe. Each closes when its last holder releases it. */
  static open(): [PipeEnd, PipeEnd] {
    const pipe = new Pipe();
    return [new PipeEnd(pipe, true, false), new PipeEnd(pipe, false, true)];
  }

  get isEmpty(): boolean {
    return this.size === 0;
  }

  get isFull(): boolean {
    return this.size > CHUNK_BYTES;
  }

  put(chunk: Chunk): void {
    const last = this.chunks.length - 1;
    if (last >= 0 && typeof chunk === "string" && typeof this.chunks[last] === "string")
      this.chunks[last] = concat(this.chunks[last], chunk);
    else this.chunks.push(chunk);
    this.hasBytes = typeof chunk !== "string";
    this.size += chunk.length;
    this.changed.notify();
  }

  putBack(chunk: Chunk): void {
    this.chunks.unshift(chunk);
    this.size += chunk.length;
  }

  take(): Chunk {
    let chunk = this.chunks.shift() as Chunk;
    // A reader works through a chunk without pausing, so a huge one is handed over in parts.
    if (chunk.length > 4 * CHUNK_BYTES) {
      const [head, rest] = splitChunk(chunk, CHUNK_BYTES);
      this.chunks.unshift(rest);
      chunk = unshareChunk(head);
    }
    this.size -= chunk.length;
    if (!this.isFull) this.changed.notify();
    return chunk;
  }

  discard(): void {
    this.chunks = [];
    this.size = 0;
  }
}

/** The part of a huge text that a reader is given must not keep the whole alive. */
export function unshareChunk(chunk: Chunk): Chunk {
  return typeof chunk === "string" ? unshare(chunk) : chunk;
}

export class PipeEnd extends Channel {
  /** The peer's count of opens when this end opened alone, or -1 if it had a peer. */
  private readonly aloneAt: number;

  constructor(
    readonly pipe: Pipe,
    private readonly reads: boolean,
    private readonly writes: boolean,
  ) {
    super();
    if (reads) {
      pipe.readers++;
      pipe.readerOpens++;
    }
    if (writes) {
      pipe.writers++;
      pipe.writerOpens++;
    }
    this.aloneAt = (reads ? pipe.writers : pipe.readers) > 0 ? -1 : this.peerOpens;
    pipe.changed.notify();
  }

  private get peerOpens(): number {
    return this.reads ? this.pipe.writerOpens : this.pipe.readerOpens;
  }

  private get isAlone(): boolean {
    return this.aloneAt === this.peerOpens;
  }

  override get signalsClose(): boolean {
    return true;
  }

  override get isReady(): boolean {
    return !this.pipe.isEmpty || (this.pipe.writers === 0 && !this.isAlone);
  }

  override get isExhausted(): boolean {
    return this.reads && this.pipe.isEmpty && this.isReady;
  }

  override get givesBytes(): boolean {
    return this.pipe.hasBytes;
  }

  override connected(process: Process): Awaitable<void> {
    return this.isAlone ? this.waitWhile(process, () => this.isAlone) : undefined;
  }

  override read(process: Process): Awaitable<Chunk | null> {
    if (!this.reads) return super.read(process);
    if (!this.isReady) return this.readLater(process);
    return this.pipe.isEmpty ? null : this.pipe.take();
  }

  private async readLater(process: Process): Promise<Chunk | null> {
    while (!this.isReady) await this.pipe.changed.wait(process);
    return this.read(process);
  }

  override unread(chunk: Chunk): void {
    this.pipe.putBack(chunk);
  }

  override write(chunk: Chunk, process: Process): Promise<void> | undefined {
    if (!this.writes) return super.write(chunk, process);
    this.requireReader(process);
    this.pipe.put(chunk);
    return this.pipe.isFull || this.isAlone ? this.drain(process) : undefined;
  }

  private async drain(process: Process): Promise<void> {
    const { pipe } = this;
    await this.waitWhile(process, () => this.isAlone || (pipe.isFull && pipe.readers > 0));
    if (pipe.isFull) this.requireReader(process);
    await process.tick(costOfMoving(CHUNK_BYTES));
  }

  private requireReader(process: Process): void {
    if (this.pipe.readers > 0 || this.isAlone) return;
    process.kill(SIGPIPE);
    throw process.interruption ?? new SystemError("EPIPE", "write");
  }

  private async waitWhile(process: Process, isBlocked: () => boolean): Promise<void> {
    while (isBlocked()) await this.pipe.changed.wait(process);
  }

  protected override close(): void {
    const { pipe } = this;
    if (this.reads) pipe.readers--;
    if (this.writes) pipe.writers--;
    if (pipe.readers === 0 && pipe.writers === 0) pipe.discard();
    pipe.changed.notify();
  }
}
