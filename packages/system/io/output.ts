import { flatten, fromByteString, toByteString, toBytes } from "../../text/index.js";
import { type Awaitable, detach } from "../awaitable.js";
import { OpenFile } from "../fs/open-file.js";
import { type Stats, withStartTime } from "../fs/stats.js";
import type { Process } from "../process.js";
import { CHUNK_BYTES, type Channel } from "./channel.js";
import { PipeEnd } from "./pipe.js";

/** Where a command writes: stdout, stderr, a file or a pipe. */
export class Output {
  private queued = "";
  private isByteString = false;

  /** @internal */
  constructor(
    private readonly process: Process,
    /** @internal */
    readonly channel: Channel | undefined,
  ) {}

  /**
   * Await the result: it is a promise while the reader is behind. Throws once the reader has gone, which ends the
   * command quietly. Bytes are not copied, so do not change them afterwards.
   */
  write(data: string | Uint8Array): Awaitable<void> {
    if (this.isByteString) return this.writeAfterByteString(data);
    if (typeof data === "string") {
      // A reader may keep the text, whose many small pieces would take several times its size.
      const text = this.queued === "" ? data : flatten(this.queued) + data;
      this.queued = "";
      return detach(this.process.writeTo(this.channel, text));
    }
    if (this.queued !== "") this.flush();
    return detach(this.process.writeTo(this.channel, toBytes(data)));
  }

  private writeAfterByteString(data: string | Uint8Array): Awaitable<void> {
    const bytes = fromByteString(this.queued);
    this.queued = "";
    this.isByteString = false;
    const writing = detach(this.process.writeTo(this.channel, bytes));
    return data.length === 0 ? writing : this.write(data);
  }

  /**
   * Adds text to be written later, for commands that produce many small pieces. When it returns true, await
   * `flush()`. What is queued for stdout goes out before a message, a child command and the command's end.
   */
  queue(text: string): boolean {
    this.queued += this.isByteString ? toByteString(text) : text;
    return this.queued.length >= CHUNK_BYTES;
  }

  /** `queue` for a string with one unit for each byte, which is then written without being encoded. */
  queueByteString(units: string): boolean {
    if (!this.isByteString) this.queued = toByteString(this.queued);
    this.isByteString = true;
    this.queued += units;
    return this.queued.length >= CHUNK_BYTES;
  }

  flush(): Awaitable<void> {
    return this.queued === "" ? undefined : this.write("");
  }

  /** Writes many small pieces, making each only once there is room for it. */
  async writeAll(pieces: Iterable<string>): Promise<void> {
    for (const piece of pieces) if (this.queue(piece)) await this.flush();
    await this.flush();
  }

  get isTerminal(): boolean {
    return this.channel?.isTerminal ?? false;
  }

  /** Whether it is a pipe that nobody reads any more. */
  get isBroken(): boolean {
    return this.channel instanceof PipeEnd && this.channel.pipe.readers === 0;
  }

  /** The regular file behind it, for random access. */
  get file(): OpenFile | undefined {
    return this.channel instanceof OpenFile ? this.channel : undefined;
  }

  stat(): Stats | undefined {
    return withStartTime(this.channel?.stat(), this.process.machine.clock);
  }

  /** Closes what the command opened itself, ahead of its end. Await `flush()` first if text is queued. */
  close(): void {
    if (this.channel !== undefined) this.process.disown(this.channel);
  }
}
