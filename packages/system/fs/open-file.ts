import { byteLength, type Chunk } from "../../text/index.js";
import { type Awaitable, andThen, detach } from "../awaitable.js";
import { SystemError } from "../errors.js";
import { CHUNK_BYTES, Channel } from "../io/channel.js";
import type { Process } from "../process.js";
import { type Access, type Body, chargeOf } from "./body.js";
import { awaitRelease, type LockKind, LockOwner } from "./locks.js";
import type { Link, Node } from "./memfs.js";
import type { Stats } from "./stats.js";
import type { Store } from "./store.js";

export interface OpenMode extends Access {
  create?: boolean;
  truncate?: boolean;
  /** Fail if the name exists. */
  exclusive?: boolean;
}

/** What a reader that wants one line takes of a file outside memory. The rest would only be given back. */
const LINE_BYTES = 1024;

/** An open regular file or directory. */
export class OpenFile extends Channel {
  /** The offset of the next read or write. Set it to seek. */
  position = 0;
  private readonly node: Node;
  private retained: Body | undefined;
  private locks: LockOwner | undefined = undefined;

  /** @internal */
  constructor(
    private readonly store: Store,
    /** @internal */
    readonly link: Link,
    readonly mode: Readonly<OpenMode>,
    empties = false,
  ) {
    super();
    this.node = link.node;
    this.retained = this.node.body;
    this.retained?.retain(store.contents.onDisk(link) === undefined ? { read: mode.read } : mode);
    try {
      if (empties) store.contents.truncate(link, 0);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  override get signalsClose(): boolean {
    return this.retained !== undefined;
  }

  get size(): number {
    return this.node.getSize();
  }

  /** Whether its content can be read without waiting. */
  get isAtHand(): boolean {
    return this.node.body?.isAtHand !== false;
  }

  override get isExhausted(): boolean {
    const { node } = this;
    return node.body === undefined && this.position >= node.getSize() && this.mode.read === true && node.isFile();
  }

  override get givesBytes(): boolean {
    return true;
  }

  /** A file that has been removed no longer counts against the volume. */
  override get heldBytes(): number {
    return this.node.nlink === 0 ? chargeOf(this.node) : 0;
  }

  /** Where the file is now, or was when it was removed. */
  get path(): string {
    return this.link.getPath() || "/";
  }

  /** Fetches what may be read. */
  override connected(process: Process): Awaitable<void> {
    if (!this.mode.read || this.isAtHand) return undefined;
    const fetching = detach(this.store.contents.fetch(this.node));
    return fetching && andThen(process.waitFor(fetching), () => this.connected(process));
  }

  override read(process: Process, delimiter?: number): Awaitable<Buffer | null> {
    if (this.isExhausted) return null;
    const { body, buf } = this.node;
    const fetching = body && this.connected(process);
    if (fetching !== undefined) return fetching.then(() => this.read(process, delimiter));
    let length = body !== undefined && delimiter !== undefined ? LINE_BYTES : CHUNK_BYTES;
    if (body === undefined) {
      const end = Math.min(this.position + length, this.size);
      let at = delimiter === undefined ? end : this.position;
      while (at < end && buf[at] !== delimiter) at++;
      length = Math.min(end, at + 1) - this.position;
    }
    const bytes = this.readAt(this.position, length);
    this.position += bytes.length;
    return bytes.length === 0 ? null : bytes;
  }

  /**
   * The next chunk, or the whole lines in it, as a view of the file's own memory that the caller must be done with
   * before it waits. Undefined if there is nothing to give, or if the content is elsewhere. @internal
   */
  lend(delimiter?: number): Buffer | undefined {
    const { position, node } = this;
    if (!this.mode.read || node.body !== undefined) return undefined;
    const { buf } = node;
    let end = Math.min(this.size, position + CHUNK_BYTES);
    while (delimiter !== undefined && end > position && buf[end - 1] !== delimiter) end--;
    if (end <= position) return undefined;
    this.position = end;
    return end - position === buf.length ? buf : buf.subarray(position, end);
  }

  /** A copy of up to `length` bytes. The offset stays where it is. */
  readAt(position: number, length: number): Buffer {
    const { node } = this;
    if (!this.mode.read) throw new SystemError("EBADF", "read");
    if (node.isDirectory()) throw new SystemError("EISDIR", "read");
    if (node.body !== undefined) return node.body.readAt(position, length);
    const count = Math.max(0, Math.min(length, node.getSize() - position));
    const bytes = Buffer.allocUnsafe(count);
    if (count > 0) node.buf.copy(bytes, 0, position, position + count);
    return bytes;
  }

  override unread(chunk: Chunk): void {
    this.position -= byteLength(chunk);
  }

  override write(chunk: Chunk): undefined {
    this.position = this.writeAt(this.mode.append ? undefined : this.position, chunk);
  }

  /** Without a position it writes at the end. Gives the position after what it wrote. The offset stays where it is. */
  writeAt(position: number | undefined, data: Chunk): number {
    if (!this.mode.write) throw new SystemError("EBADF", "write");
    return data.length > 0 ? this.store.contents.write(this.link, data, position) : (position ?? this.position);
  }

  truncate(size: number): void {
    if (!this.mode.write) throw new SystemError("EINVAL", "write");
    this.store.contents.truncate(this.link, size);
  }

  /** Replaces its locks within a range. Gives false, and changes nothing, if another's is in the way. @internal */
  lock(kind: LockKind, start: number, end: number): boolean {
    if (kind === "none" && this.locks === undefined) return true;
    this.locks ??= new LockOwner(this.node);
    return this.locks.set(kind, start, end, this.store.contents.onDisk(this.link));
  }

  /** Whether its locks have been in another's way since this was last asked. @internal */
  takeContention(): boolean {
    if (!this.locks?.hasBlocked) return false;
    this.locks.hasBlocked = false;
    return true;
  }

  /** Waits until a lock on the file ends, or for `ms`. @internal */
  lockChange(process: Process, ms: number): Promise<void> {
    return awaitRelease(this.node, process, ms);
  }

  /** Whether what is written goes straight to the host's disk. @internal */
  get isOnDisk(): boolean {
    return this.store.contents.onDisk(this.link) !== undefined;
  }

  protected override close(): void {
    this.locks?.set("none", -Infinity, Infinity);
    this.retained?.release();
    this.retained = undefined;
  }

  override stat(): Stats {
    return this.store.stat(this.node);
  }
}
