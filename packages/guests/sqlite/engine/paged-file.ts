import type { LockKind } from "../../../system/index.js";
import type { FileStatus } from "../../host/system-calls.js";
import { MAX_WRITE_BYTES } from "../../protocol.js";
import { CallError, type PausingKernel } from "../../worker/kernel.js";
import { FatalError } from "../errors.js";

const BLOCK_BYTES = 4096;
export const MIN_WINDOW_BYTES = 16_384;
const MAX_WINDOW_BYTES = 2 ** 20;
/** Two bytes of a database's header: 1 for a rollback journal, 2 for a write-ahead log. */
const FORMAT_OFFSET = 18;
const MAGIC = "SQLite format 3\0";
const EMPTY: Uint8Array = new Uint8Array();
const MAX_SPARE_BLOCKS = 16;
/** After another process was refused a lock, so many commits give theirs back at once, which lets it in. */
const COURTEOUS_COMMITS = 1000;

type Blocks = Map<number, Buffer>;

interface Lock {
  kind: LockKind;
  start: number;
  end: number;
}

/**
 * A commit takes four calls, each slower than a small statement. So its locks are kept for a moment, in which further
 * commits gather in the guest. One that changes the file's size is never kept back, since the volume may be full.
 */
interface Lease {
  locks: Lock[];
  size: number;
  committed: Blocks;
}

/** A small commit uses and drops five blocks, and allocating them would take longer than its SQL. */
const spareBlocks: Buffer[] = [];

function recycle(block: Buffer | undefined): void {
  if (block !== undefined && spareBlocks.length < MAX_SPARE_BLOCKS) spareBlocks.push(block);
}

/** Neighbouring blocks are joined. Many go in shared memory, so that the host has only one copy to make. */
function runsOf(blocks: Blocks, fileSize: number): [position: number, bytes: Uint8Array][] {
  const indexes = Float64Array.from(blocks.keys()).sort();
  const total = indexes.length * BLOCK_BYTES;
  const shares = total > MAX_WRITE_BYTES && typeof SharedArrayBuffer !== "undefined";
  const all = new Uint8Array(shares ? new SharedArrayBuffer(total) : new ArrayBuffer(total));
  const runs: [number, Uint8Array][] = [];
  let first = 0;
  for (const [at, index] of indexes.entries()) {
    all.set(blocks.get(index) as Buffer, at * BLOCK_BYTES);
    if (indexes[at + 1] === index + 1) continue;
    const position = indexes[first] * BLOCK_BYTES;
    runs.push([position, all.subarray(first * BLOCK_BYTES, (at + 1) * BLOCK_BYTES).subarray(0, fileSize - position)]);
    first = at + 1;
  }
  return runs;
}

function asksForLog(start: Uint8Array): boolean {
  return start[FORMAT_OFFSET] === 2 && String.fromCharCode(...start.subarray(0, MAGIC.length)) === MAGIC;
}

/**
 * A file whose changes stay in the guest until `commit` applies them all at once. The volume therefore holds a
 * committed state at every moment, however the guest ends. One without `fd` never reaches the volume.
 */
export class PagedFile {
  size: number;
  /** Whether the header asks for a write-ahead log. The engine, which has no shared memory for one, never sees that. */
  usesLog = false;
  /** Whether it was on the host's disk when it was last locked, where a process can die in the middle of a commit. */
  isOnDisk = false;
  /** What the engine has written to undo the changes with, if anything. */
  journal: PagedFile | undefined = undefined;
  private readonly changed: Blocks = new Map();
  /** How much of the volume's copy is still part of the file. */
  private storedSize: number;
  private isDirty = false;
  /** If so, the engine most likely has the pages that it needs, and reads the header only to make sure. */
  private hasSaved = false;
  /** As the engine knows them. Under a lease, the process holds more. */
  private locks: Lock[] = [];
  private lease: Lease | undefined = undefined;
  private courteousCommits = 0;
  private window = EMPTY;
  private windowStart = 0;

  constructor(
    private readonly kernel: PausingKernel,
    readonly path: string,
    readonly status: FileStatus,
    readonly fd?: number,
  ) {
    this.size = this.storedSize = status.size;
  }

  read(position: number, target: Uint8Array): number {
    const length = Math.max(0, Math.min(target.length, this.size - position));
    for (let done = 0; done < length; ) {
      const index = Math.floor((position + done) / BLOCK_BYTES);
      const offset = (position + done) % BLOCK_BYTES;
      const count = Math.min(BLOCK_BYTES - offset, length - done);
      const part = (this.changed.get(index) ?? this.stored(index)).subarray(offset, offset + count);
      target.set(part, done);
      if (part.length < count) target.fill(0, done + part.length, done + count);
      done += count;
    }
    return length;
  }

  write(position: number, source: Buffer): number {
    for (let done = 0; done < source.length; ) {
      const block = this.editable(
        Math.floor((position + done) / BLOCK_BYTES),
        source.length - done >= BLOCK_BYTES && (position + done) % BLOCK_BYTES === 0,
      );
      done += source.copy(block, (position + done) % BLOCK_BYTES, done);
    }
    this.size = Math.max(this.size, position + source.length);
    return source.length;
  }

  truncate(size: number): void {
    this.drop(Math.ceil(size / BLOCK_BYTES));
    this.changed.get(Math.floor(size / BLOCK_BYTES))?.fill(0, size % BLOCK_BYTES);
    this.size = size;
    this.storedSize = Math.min(this.storedSize, size);
    this.isDirty = true;
  }

  lock(kind: LockKind, start: number, end: number): void {
    if (this.fd === undefined) return;
    if (this.lease === undefined) this.lockOnVolume(this.fd, { kind, start, end });
    this.locks = this.locks.filter((lock) => lock.start < start || lock.end > end);
    if (kind !== "none") this.locks.push({ kind, start, end });
  }

  private lockOnVolume(fd: number, { kind, start, end }: Lock): void {
    if (kind === "exclusive") this.kernel.call("lock", fd, kind, start, end);
    else if (kind === "none" || this.locks.length > 0) this.kernel.post("lock", fd, kind, start, end);
    else {
      // Another process may have changed the file while no lock was held.
      const fresh = this.kernel.call("lock", fd, kind, start, end, this.hasSaved ? BLOCK_BYTES : MIN_WINDOW_BYTES);
      this.size = this.storedSize = fresh.size;
      this.isOnDisk = fresh.isOnDisk;
      this.setStart(fresh.start);
    }
  }

  commit(): void {
    const { fd, lease, changed } = this;
    if (fd === undefined || !this.isDirty) return;
    if (lease?.size === this.size && lease.size === this.storedSize) {
      const before = lease.committed.size + changed.size;
      for (const [index, block] of changed) {
        recycle(lease.committed.get(index));
        lease.committed.set(index, block);
      }
      changed.clear();
      this.isDirty = false;
      this.kernel.charge((lease.committed.size - before) * BLOCK_BYTES);
      return;
    }
    const journal = this.isOnDisk && this.journal?.size ? new Uint8Array(this.journal.size) : undefined;
    if (journal !== undefined) this.journal?.read(0, journal);
    this.save(fd, changed, this.size, journal);
    this.drop(0);
    this.storedSize = this.size;
    this.isDirty = false;
    if (this.courteousCommits > 0) this.courteousCommits--;
    else this.startLease(fd);
  }

  private save(fd: number, blocks: Blocks, size: number, journal?: Uint8Array): void {
    const pieces = runsOf(blocks, size);
    if (this.usesLog && blocks.has(0)) pieces.push([FORMAT_OFFSET, Uint8Array.of(2, 2)]);
    if (this.kernel.call("patch", fd, size, pieces, journal)) this.courteousCommits = COURTEOUS_COMMITS;
    this.hasSaved = true;
    this.window = EMPTY;
  }

  private startLease(fd: number): void {
    // A writer holds both of the ranges that SQLite locks. On the host's disk, a commit must outlast a crash.
    const isWriter = this.locks.filter(({ kind }) => kind === "exclusive").length === 2;
    if (!isWriter || this.isOnDisk || !this.kernel.mayDefer) return;
    const lease = { locks: [...this.locks], size: this.size, committed: new Map() };
    this.kernel.defer(() => this.endLease(fd, lease));
    this.lease = lease;
  }

  private endLease(fd: number, { locks, size, committed }: Lease): void {
    this.lease = undefined;
    try {
      if (committed.size > 0) this.save(fd, committed, size);
    } catch (error) {
      throw this.unsaved(error);
    }
    this.kernel.charge(-committed.size * BLOCK_BYTES);
    for (const { start, end } of locks) {
      const kind = this.locks.find((lock) => lock.start === start)?.kind ?? "none";
      if (kind !== "exclusive") this.kernel.post("lock", fd, kind, start, end);
    }
  }

  /** What to throw for a failure to save what the engine believes it has committed. */
  unsaved(error: unknown): unknown {
    return error instanceof CallError ? new FatalError(`cannot save ${this.path}: ${error.reason}`) : error;
  }

  /** Forgets the changed blocks from an index on. */
  drop(first: number): void {
    const before = this.changed.size;
    for (const [index, block] of this.changed) {
      if (index < first) continue;
      this.changed.delete(index);
      recycle(block);
    }
    this.kernel.charge((this.changed.size - before) * BLOCK_BYTES);
  }

  private editable(index: number, isReplaced: boolean): Buffer {
    this.isDirty = true;
    let block = this.changed.get(index);
    if (block === undefined) {
      this.kernel.charge(BLOCK_BYTES);
      block = spareBlocks.pop()?.fill(0) ?? Buffer.alloc(BLOCK_BYTES);
      if (!isReplaced) block.set(this.stored(index));
      this.changed.set(index, block);
    }
    return block;
  }

  private stored(index: number): Uint8Array {
    const start = index * BLOCK_BYTES;
    if (this.fd === undefined || start >= this.storedSize) return EMPTY;
    const committed = this.lease?.committed.get(index);
    if (committed !== undefined) return committed.subarray(0, this.storedSize - start);
    const windowEnd = this.windowStart + this.window.length;
    if (start < this.windowStart || start >= windowEnd) {
      // A scan reads ever further ahead.
      const ahead = start === windowEnd ? Math.min(16 * this.window.length, MAX_WINDOW_BYTES) : 0;
      this.setWindow(start, this.kernel.call("readAt", this.fd, start, Math.max(ahead, MIN_WINDOW_BYTES)));
    }
    const end = Math.min(start + BLOCK_BYTES, this.storedSize);
    return this.window.subarray(start - this.windowStart, end - this.windowStart);
  }

  /** Takes in the start of the volume's copy, which another process may have written. */
  setStart(bytes: Uint8Array): void {
    if (bytes.length > FORMAT_OFFSET) this.usesLog = asksForLog(bytes);
    this.setWindow(0, bytes);
  }

  private setWindow(start: number, bytes: Uint8Array): void {
    this.window = bytes;
    this.windowStart = start;
    if (start === 0 && asksForLog(bytes)) bytes.fill(1, FORMAT_OFFSET, FORMAT_OFFSET + 2);
  }
}
