import type { Chunk } from "../../text/index.js";
import { type Awaitable, andThen, detach } from "../awaitable.js";
import { Channel } from "../io/channel.js";
import type { Process } from "../process.js";
import type { OpenFile } from "./open-file.js";
import type { Stats } from "./stats.js";

/** A file that was opened while an async function was still fetching its content. Meanwhile it is like a pipe. */
export class PendingFile extends Channel {
  private loading: Promise<void> | undefined;

  constructor(
    private readonly file: OpenFile,
    loading: Promise<void>,
  ) {
    super();
    this.loading = detach(
      loading.then(() => {
        this.loading = undefined;
      }),
    ) as Promise<void>;
  }

  override connected(process: Process): Awaitable<void> {
    return this.loading && process.waitFor(this.loading);
  }

  override read(process: Process, delimiter?: number): Awaitable<Chunk | null> {
    return andThen(this.connected(process), () => this.file.read(process, delimiter));
  }

  override unread(chunk: Chunk): void {
    this.file.unread(chunk);
  }

  override write(chunk: Chunk, process: Process): Promise<void> | undefined {
    return andThen(this.connected(process), () => this.file.write(chunk)) as Promise<void> | undefined;
  }

  override stat(): Stats {
    return this.loading === undefined ? this.file.stat() : super.stat();
  }
}
