// The index. isomorphic-git does not export its own, which also trusts file times to the second.

import { createHash } from "../../../kit/hash.js";
import { type Context, compareText, decode, encode, type Stats, sortInSteps, type Work } from "../../../kit/index.js";
import { STRIDE_MASK } from "../../../kit/low-level.js";
import { fatal } from "../errors.js";
import { unsupported } from "../unsupported.js";
import type { Version } from "./formats.js";

/** The numbers that git keeps from `lstat`, as they are stored: times of change and modification, inode and size. */
type Stamp = readonly number[];

export interface IndexEntry extends Version {
  readonly stamp?: Stamp;
  /** Set by `add -N`. */
  readonly isIntent?: boolean;
  readonly assumesUnchanged?: boolean;
  readonly skipsWorkTree?: boolean;
}

/** The base, our and their versions of a path in conflict. */
export type Stages = readonly [Version | undefined, Version | undefined, Version | undefined];

/** Files by their paths from the top of the tree. */
export type Snapshot = Map<string, Version>;

const CLOCK_STEP_MS = 16;
const ENTRY_BYTES = 62;
const STAMP_OFFSETS = [0, 4, 8, 12, 20, 36];
const [ASSUME_VALID, EXTENDED, SKIP_WORKTREE, INTENT_TO_ADD] = [0x8000, 0x4000, 0x4000, 0x2000];

function numbersOf({ ctimeMs, mtimeMs, diskIno, size }: Stats): Stamp {
  return [ctimeMs / 1000, (ctimeMs % 1000) * 1e6, mtimeMs / 1000, (mtimeMs % 1000) * 1e6, diskIno, size].map(
    (n) => n >>> 0,
  );
}

function timeIn(stamp: Stamp, at: number): number {
  return stamp[at] * 1000 + stamp[at + 1] / 1e6;
}

/** Whether a change after `now` would give a file other times. A disk's clock moves in steps, and a storage's may be seconds. */
function isSettled(ctimeMs: number, mtimeMs: number, now: number): boolean {
  const last = Math.max(ctimeMs, mtimeMs);
  return last + (last % 1000 === 0 ? 2000 : CLOCK_STEP_MS) < now;
}

/**
 * Take this before reading the file. One that has only just changed gets no stamp: it could change again and look the
 * same, so its content is compared every time. So is each under a virtual clock, which says nothing of a disk's times.
 */
export function stampOf(stats: Stats, ctx: Context): Stamp | undefined {
  return !ctx.hasVirtualClock && isSettled(stats.ctimeMs, stats.mtimeMs, ctx.now()) ? numbersOf(stats) : undefined;
}

/** The real git's times have nanoseconds, and ours are rounded. */
export function matchesStamp({ stamp }: IndexEntry, { ctimeMs, mtimeMs, diskIno, size }: Stats): boolean {
  if (stamp === undefined || stamp[4] !== diskIno >>> 0 || stamp[5] !== size >>> 0) return false;
  return Math.abs(timeIn(stamp, 0) - ctimeMs) < 1 && Math.abs(timeIn(stamp, 2) - mtimeMs) < 1;
}

/** Each key once. The maps keep their order, which is mostly sorted, so that a sort has little to do. */
function keysOf(maps: readonly ReadonlyMap<string, unknown>[]): string[] {
  const keys = [...maps[0].keys()];
  for (let at = 1; at < maps.length; at++) {
    const isNew = (key: string): boolean => maps.findIndex((map) => map.has(key)) === at;
    for (const key of maps[at].keys()) if (isNew(key)) keys.push(key);
  }
  return keys;
}

export function sortedPaths(...maps: ReadonlyMap<string, unknown>[]): string[] {
  return keysOf(maps).sort(compareText);
}

/** The directories above a path, the outermost first. */
export function ancestors(path: string): string[] {
  const found: string[] = [];
  for (let at = path.indexOf("/"); at >= 0; at = path.indexOf("/", at + 1)) found.push(path.slice(0, at));
  return found;
}

function checksum(bytes: Buffer): Buffer {
  return createHash("sha1").update(bytes).digest();
}

function entryBytes(path: string, entry: IndexEntry, stage: number): Buffer {
  const name = encode(path);
  const extended = (entry.isIntent ? INTENT_TO_ADD : 0) | (entry.skipsWorkTree ? SKIP_WORKTREE : 0);
  const nameStart = ENTRY_BYTES + (extended ? 2 : 0);
  const bytes = Buffer.alloc((nameStart + name.length + 8) & ~7);
  for (const [at, number] of (entry.stamp ?? []).entries()) bytes.writeUInt32BE(number, STAMP_OFFSETS[at]);
  bytes.writeUInt32BE(entry.mode, 24);
  bytes.write(entry.oid, 40, "hex");
  const flags = (entry.assumesUnchanged ? ASSUME_VALID : 0) | (extended ? EXTENDED : 0) | (stage << 12);
  bytes.writeUInt16BE(flags | Math.min(name.length, 0xfff), 60);
  if (extended) bytes.writeUInt16BE(extended, ENTRY_BYTES);
  name.copy(bytes, nameStart);
  return bytes;
}

/** The first record of the TREE extension is the top's: no name, its count of files or -1, that of its trees, and its id. */
function notedTree(extension: Buffer, files: number): string | undefined {
  const [head, count] = /^\0(\d+) \d+\n/.exec(extension.toString("latin1", 0, 32)) ?? [];
  return head !== undefined && Number(count) === files
    ? extension.toString("hex", head.length, head.length + 20)
    : undefined;
}

export class Index {
  readonly entries = new Map<string, IndexEntry>();
  readonly conflicts = new Map<string, Stages>();
  /** The id of the tree that the entries make, if the real git has noted it and nothing has changed since. */
  tree: string | undefined = undefined;
  /** Every directory that has held an entry; made when first needed. */
  private directories: Set<string> | undefined = undefined;

  /** `writtenMs` is the time of its file. */
  static *parse(bytes: Buffer, writtenMs: number): Work<Index> {
    const isWhole = bytes.length >= 32 && checksum(bytes.subarray(0, -20)).equals(bytes.subarray(-20));
    if (!isWhole || bytes.toString("latin1", 0, 4) !== "DIRC") fatal("index file corrupt");
    if (bytes.readUInt32BE(4) > 3) fatal(`index file version ${bytes.readUInt32BE(4)} is not supported`);
    const index = new Index();
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let at = 12;
    for (let left = bytes.readUInt32BE(8); left > 0; left--) {
      at = index.parseEntry(bytes, view, at, writtenMs);
      if ((left & STRIDE_MASK) === 0) yield STRIDE_MASK;
    }
    // An extension whose name starts with a small letter changes what the entries mean.
    for (; at + 8 <= bytes.length - 20; at += 8 + bytes.readUInt32BE(at + 4)) {
      const name = bytes.toString("latin1", at, at + 4);
      if (!/^[A-Z]/.test(name))
        unsupported(`an index with the '${name}' extension`, "turn off core.splitIndex and index.sparse");
      if (name === "TREE") index.tree = notedTree(bytes.subarray(at + 8, -20), index.entries.size);
    }
    return index;
  }

  private parseEntry(bytes: Buffer, view: DataView, at: number, writtenMs: number): number {
    if (at + ENTRY_BYTES + 22 > bytes.length) fatal("index file corrupt");
    const flags = view.getUint16(at + 60);
    const extended = flags & EXTENDED ? bytes.readUInt16BE(at + ENTRY_BYTES) : 0;
    const nameStart = at + ENTRY_BYTES + (flags & EXTENDED ? 2 : 0);
    const nameEnd = bytes.indexOf(0, nameStart);
    if (nameEnd < 0) fatal("index file corrupt");
    const path = decode(bytes, nameStart, nameEnd);
    const stamp = STAMP_OFFSETS.map((offset) => view.getUint32(at + offset));
    const entry: IndexEntry = {
      mode: view.getUint32(at + 24),
      oid: bytes.toString("hex", at + 40, at + 60),
      // The real git stamps a file however lately it changed.
      stamp: isSettled(timeIn(stamp, 0), timeIn(stamp, 2), writtenMs) ? stamp : undefined,
      isIntent: (extended & INTENT_TO_ADD) !== 0,
      skipsWorkTree: (extended & SKIP_WORKTREE) !== 0,
      assumesUnchanged: (flags & ASSUME_VALID) !== 0,
    };
    const stage = (flags >> 12) & 3;
    if (stage === 0) this.entries.set(path, entry);
    else {
      const [base, ours, theirs] = (this.conflicts.get(path) ?? [undefined, undefined, undefined]).with(
        stage - 1,
        entry,
      );
      this.conflicts.set(path, [base, ours, theirs]);
    }
    return at + ((nameEnd - at + 8) & ~7);
  }

  /** Every entry with its stage, in order. */
  *rows(paths = this.paths()): Generator<{ path: string; entry: IndexEntry; stage: number }> {
    for (const path of paths) {
      for (const [stage, entry] of [this.entries.get(path), ...(this.conflicts.get(path) ?? [])].entries())
        if (entry !== undefined) yield { path, entry, stage };
    }
  }

  *toBytes(): Work<Buffer> {
    const head = Buffer.from("DIRC........");
    head.writeUInt32BE(2, 4);
    const pieces: Buffer[] = [head];
    let batch: Buffer[] = [];
    let count = 0;
    for (const { path, entry, stage } of this.rows(
      yield* sortInSteps(keysOf([this.entries, this.conflicts]), compareText),
    )) {
      if (entry.isIntent || entry.skipsWorkTree) head.writeUInt32BE(3, 4);
      batch.push(entryBytes(path, entry, stage));
      if ((++count & STRIDE_MASK) > 0) continue;
      pieces.push(Buffer.concat(batch));
      batch = [];
      yield STRIDE_MASK;
    }
    head.writeUInt32BE(count, 8);
    const body = Buffer.concat([...pieces, ...batch]);
    return Buffer.concat([body, checksum(body)]);
  }

  paths(): string[] {
    return sortedPaths(this.entries, this.conflicts);
  }

  /** Every directory that holds an entry. */
  directoriesInUse(): Set<string> {
    const found = new Set<string>();
    for (const paths of [this.entries.keys(), this.conflicts.keys()]) {
      for (const path of paths) {
        let end = path.lastIndexOf("/");
        while (end > 0 && found.size < found.add(path.slice(0, end)).size) end = path.lastIndexOf("/", end - 1);
      }
    }
    return found;
  }

  has(path: string): boolean {
    return this.entries.has(path) || this.conflicts.has(path);
  }

  /** The entry, or for a path in conflict the version that stands in for it. */
  get(path: string): IndexEntry | undefined {
    const stages = this.conflicts.get(path);
    return stages === undefined ? this.entries.get(path) : (stages[1] ?? stages[2] ?? stages[0]);
  }

  /** Replaces the path's entries, and any that a file there would clash with. */
  set(path: string, entry: IndexEntry): void {
    this.directories ??= this.directoriesInUse();
    if (this.directories.delete(path)) {
      for (const inner of this.paths()) if (inner.startsWith(`${path}/`)) this.delete(inner);
    }
    for (const directory of ancestors(path)) {
      this.delete(directory);
      this.directories.add(directory);
    }
    this.tree = undefined;
    this.conflicts.delete(path);
    this.entries.set(path, entry);
  }

  setConflict(path: string, stages: Stages): void {
    this.tree = undefined;
    this.entries.delete(path);
    this.conflicts.set(path, stages);
  }

  delete(path: string): void {
    this.tree = undefined;
    this.entries.delete(path);
    this.conflicts.delete(path);
  }

  /** What a commit would hold. */
  snapshot(includes: (path: string) => boolean = () => true): Snapshot {
    const files: Snapshot = new Map();
    for (const [path, entry] of this.entries) if (!entry.isIntent && includes(path)) files.set(path, entry);
    return files;
  }
}
