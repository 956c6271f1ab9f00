// Channels whose other side is a value in memory rather than a process.
import { assembleText, type Chunk, concat, joinBytes, splitChunk } from "../../text/index.js";
import type { Awaitable } from "../awaitable.js";
import type { Process } from "../process.js";
import { CHUNK_BYTES, Channel, Condition } from "./channel.js";
import { unshareChunk } from "./pipe.js";

/** Gives fixed content, as a here-document does. */
export class ContentSource extends Channel {
  private readonly pending: Chunk[];

  private readonly size: number;

  constructor(content: Chunk) {
    super();
    this.size = content.length;
    this.pending = content.length === 0 ? [] : [content];
  }

  override get heldBytes(): number {
    return this.size;
  }

  override get isExhausted(): boolean {
    return this.pending.length === 0;
  }

  override get givesBytes(): boolean {
    return typeof this.pending[0] === "object";
  }

  override read(): Chunk | null {
    const chunk = this.pending.pop();
    if (chunk === undefined || chunk.length <= 2 * CHUNK_BYTES) return chunk ?? null;
    const [head, rest] = splitChunk(chunk, CHUNK_BYTES);
    this.pending.push(rest);
    return unshareChunk(head);
  }

  override unread(chunk: Chunk): void {
    this.pending.push(chunk);
  }
}

/** Keeps all that is written, as a command substitution does. The memory is charged to `owner`. */
export class Collector extends Channel {
  private readonly chunks: Chunk[] = [];
  private size = 0;
  private isClosed = false;
  private closing: Condition | undefined = undefined;

  constructor(private readonly owner: Process) {
    super();
  }

  override write(chunk: Chunk): undefined {
    // Twice, because the pieces and the joined whole exist together at the end.
    this.owner.hold(2 * chunk.length);
    this.size += 2 * chunk.length;
    const { chunks } = this;
    const last = chunks.at(-1);
    if (typeof chunk === "string" && typeof last === "string") chunks[chunks.length - 1] = concat(last, chunk);
    else chunks.push(chunk);
  }

  protected override close(): void {
    this.isClosed = true;
    this.closing?.notify();
  }

  /** Waits until the last writer has closed it. */
  finished(): Awaitable<void> {
    if (this.isClosed) return undefined;
    this.closing ??= new Condition();
    return this.closing.wait(this.owner);
  }

  text(): Awaitable<string> {
    this.owner.release(this.size);
    return assembleText(this.chunks, this.owner);
  }

  bytes(): Buffer {
    this.owner.release(this.size);
    return joinBytes(this.chunks);
  }
}
