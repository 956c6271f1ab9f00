import type { Chunk } from "../../text/index.js";
import type { Awaitable } from "../awaitable.js";
import { SystemError } from "../errors.js";
import { S_IFIFO, Stats } from "../fs/stats.js";
import type { Process } from "../process.js";

/** The most that a read gives at once, and about what a pipe holds. */
export const CHUNK_BYTES = 65_536;

/** An open file description: what a descriptor refers to. Descriptors that share one share its offset. */
export abstract class Channel {
  private references = 0;

  /** Whether closing it has an effect that others can see. */
  get signalsClose(): boolean {
    return false;
  }

  get isTerminal(): boolean {
    return false;
  }

  /** Whether a read would return at once. */
  get isReady(): boolean {
    return true;
  }

  /** Whether a read is known to give the end. */
  get isExhausted(): boolean {
    return false;
  }

  /** Whether the next chunk is likely to be bytes rather than text. */
  get givesBytes(): boolean {
    return false;
  }

  /** Whether it stands for input that the caller of the run did not give. */
  get isAbsent(): boolean {
    return false;
  }

  /** The memory that it alone keeps alive. */
  get heldBytes(): number {
    return 0;
  }

  /** Gives a chunk that is not empty, or null at the end. It may stop early after `delimiter`, a byte. */
  read(_process: Process, _delimiter?: number): Awaitable<Chunk | null> {
    throw new SystemError("EBADF", "read");
  }

  /** Takes back the end of what `read` last gave. */
  unread(_chunk: Chunk): void {}

  /** Takes the whole chunk at once, and owns it from then on. A promise asks the writer to wait before the next. */
  write(_chunk: Chunk, _process: Process): Promise<void> | undefined {
    throw new SystemError("EBADF", "write");
  }

  /** Waits until the other side is there too, as opening a FIFO does. */
  connected(_process: Process): Awaitable<void> {}

  stat(): Stats {
    return Stats.ofStream(S_IFIFO | 0o600);
  }

  retain(): void {
    this.references++;
  }

  release(): void {
    if (--this.references === 0) this.close();
  }

  protected close(): void {}
}

/** A place to wait for a change that another process makes. Waiters check again after they wake. */
export class Condition {
  private waiters: (() => void)[] | undefined = undefined;

  wait(process: Process): Promise<void> {
    return process.rest((resume) => this.once(resume));
  }

  once(listener: () => void): void {
    if (this.waiters === undefined) this.waiters = [listener];
    else this.waiters.push(listener);
  }

  notify(): void {
    const { waiters } = this;
    if (waiters === undefined) return;
    this.waiters = undefined;
    for (const resume of waiters) resume();
  }
}
