import { byteLength, type Chunk } from "../../text/index.js";
import { SystemError } from "../errors.js";
import { CHUNK_BYTES, Channel } from "../io/channel.js";
import { type Link, type Node, residentSize } from "./content.js";
import type { Stats } from "./stats.js";
import type { Store } from "./store.js";

export interface OpenMode {
  read?: boolean;
  write?: boolean;
  append?: boolean;
  create?: boolean;
  truncate?: boolean;
  /** Fail if the name exists. */
  exclusive?: boolean;
}

/** An open regular file or directory. */
export class OpenFile extends Channel {
  /** The offset of the next read or write. Set it to seek. */
  position = 0;
  /** Called when its last descriptor closes, which is when a lock on it ends. @internal */
  onClose: (() => void) | undefined = undefined;

  /** @internal */
  constructor(
    private readonly store: Store,
    /** @internal */
    readonly link: Link,
    readonly mode: Readonly<OpenMode>,
  ) {
    super();
  }

  get size(): number {
    return this.link.node.getSize();
  }

  /** A file that has been removed no longer counts against the volume. */
  override get heldBytes(): number {
    return this.link.node.nlink === 0 ? residentSize(this.link.node) : 0;
  }

  /** Where the file is now, or was when it was removed. */
  get path(): string {
    return this.link.getPath() || "/";
  }

  override read(_process?: unknown, delimiter?: number): Buffer | null {
    let length = Math.min(CHUNK_BYTES, this.size - this.position);
    if (delimiter !== undefined && (this.link.node as Node).deferred === undefined) {
      const { buf } = this.link.node;
      const end = this.position + length;
      let at = this.position;
      while (at < end && buf[at] !== delimiter) at++;
      length = Math.min(length, at + 1 - this.position);
    }
    if (length <= 0 && this.mode.read && this.link.node.isFile()) return null;
    const bytes = this.readAt(this.position, length);
    this.position += bytes.length;
    return bytes.length === 0 ? null : bytes;
  }

  /**
   * The whole lines in the next chunk, as a view of the file's own memory that the caller must be done with before
   * it waits. Undefined if there are none, or if the content is elsewhere. @internal
   */
  lendLines(delimiter: number): Buffer | undefined {
    const node: Node = this.link.node;
    const { position, size } = this;
    if (!this.mode.read || node.deferred !== undefined) return undefined;
    const { buf } = node;
    let end = Math.min(size, position + CHUNK_BYTES);
    while (end > position && buf[end - 1] !== delimiter) end--;
    if (end <= position) return undefined;
    this.position = end;
    return end - position === buf.length ? buf : buf.subarray(position, end);
  }

  /** A copy of up to `length` bytes. The offset stays where it is. */
  readAt(position: number, length: number): Buffer {
    const node: Node = this.link.node;
    if (!this.mode.read) throw new SystemError("EBADF", "read");
    if (node.isDirectory()) throw new SystemError("EISDIR", "read");
    const count = Math.max(0, Math.min(length, node.getSize() - position));
    if (node.deferred?.readAt !== undefined) return node.deferred.readAt(position, count);
    const bytes = Buffer.allocUnsafe(count);
    if (count > 0) node.buf.copy(bytes, 0, position, position + count);
    return bytes;
  }

  override unread(chunk: Chunk): void {
    this.position -= byteLength(chunk);
  }

  override write(chunk: Chunk): undefined {
    this.position = this.writeAt(this.mode.append ? this.size : this.position, chunk);
  }

  /** Gives the position after what it wrote. The offset stays where it is. */
  writeAt(position: number, data: Chunk): number {
    if (!this.mode.write) throw new SystemError("EBADF", "write");
    return data.length > 0 ? this.store.write(this.link, data, position) : position;
  }

  truncate(size: number): void {
    if (!this.mode.write) throw new SystemError("EINVAL", "write");
    this.store.truncate(this.link, size);
  }

  protected override close(): void {
    this.onClose?.();
  }

  override stat(): Stats {
    return this.store.stat(this.link.node);
  }
}
