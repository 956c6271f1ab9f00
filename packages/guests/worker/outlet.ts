import { type Chunk, joinBytes, joinText } from "../../text/bytes.js";
import type { Kernel } from "./kernel.js";

/** So many writes in a row are passed on one by one. */
const BURST_WRITES = 256;
const HELD_BYTES = 65_536;
const HELD_MS = 10;

/** A program's stdout. Writes leave at once, but for those of a long burst, which are joined to spare messages. */
export class Outlet {
  private chunks: Chunk[] = [];
  private length = 0;
  private burst = 0;
  private sentAt = 0;

  constructor(private readonly kernel: Kernel) {}

  /** Keeps the chunk, which must not change afterwards. */
  write(chunk: Chunk): void {
    this.chunks.push(chunk);
    this.length += chunk.length;
    const waited = Date.now() - this.sentAt;
    if (waited >= HELD_MS && this.chunks.length === 1) this.burst = 0;
    if (this.burst++ < BURST_WRITES || this.length >= HELD_BYTES || waited >= HELD_MS) this.flush();
  }

  /** Call it before anything that could wait, or that another process could see. */
  flush(): void {
    const { chunks } = this;
    if (chunks.length === 0) return;
    this.chunks = [];
    this.length = 0;
    this.kernel.write(1, chunks.some(Buffer.isBuffer) ? joinBytes(chunks) : joinText(chunks));
    this.sentAt = Date.now();
  }
}
