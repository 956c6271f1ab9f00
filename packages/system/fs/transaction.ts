import { adopt, type Content, contentOf, type Node, residentSize } from "./content.js";

/** A node as it was before the transaction first touched it. */
interface Original extends Content, Pick<Node, "mode" | "nlink" | "atime" | "mtime" | "ctime"> {
  /** How many of its bytes have been saved because they were overwritten. */
  savedBytes: number;
}

const STEP_BYTES = 256;

/** What is needed to take changes back. It grows with what changes, not with the size of the files. */
export class Transaction {
  /** The memory that it has added. Old content is not counted, since that was in memory already. */
  bytes = 0;
  /** What it has taken of the quota. */
  addedBytes = 0;
  addedFiles = 0;
  /** Changes to the host's disk, which wait for the commit. */
  readonly effects: (() => void)[] = [];
  private readonly undoing: (() => void)[] = [];
  private readonly originals = new Map<Node, Original>();

  /** Call before any change to a node. */
  touch(node: Node): Original {
    let original = this.originals.get(node);
    if (original === undefined) {
      const { buf, capacity, size, deferred } = contentOf(node);
      const { mode, nlink, atime, mtime, ctime } = node;
      // In this order, since memfs's setters for the others also set the ctime.
      original = { buf, capacity, size, deferred, mode, nlink, atime, mtime, ctime, savedBytes: 0 };
      this.originals.set(node, original);
      this.bytes += STEP_BYTES;
    }
    return original;
  }

  /** Call before bytes are changed in place. */
  overwrite(node: Node, start: number, end: number): void {
    const original = this.touch(node);
    const { buf, size } = original;
    if (node.buf !== buf || start >= Math.min(end, size)) return;
    if (original.savedBytes > size) {
      this.bytes += size;
      return adopt(node, Buffer.from(buf.subarray(0, residentSize(node))));
    }
    const saved = Buffer.from(buf.subarray(start, Math.min(end, size)));
    original.savedBytes += saved.length + STEP_BYTES;
    this.onRollback(() => saved.copy(buf, start), saved.length);
  }

  onRollback(undo: () => void, bytes = 0): void {
    this.undoing.push(undo);
    this.bytes += STEP_BYTES + bytes;
  }

  rollback(): void {
    for (const undo of this.undoing.reverse()) undo();
    for (const [node, { savedBytes: _, ...original }] of this.originals) Object.assign(node, original);
  }
}
