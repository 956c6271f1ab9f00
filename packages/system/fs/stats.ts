import type { Clock } from "../clock.js";
import { USER } from "../identity.js";

export const S_IFMT = 0o170000;
export const S_IFIFO = 0o010000;
export const S_IFCHR = 0o020000;
export const S_IFDIR = 0o040000;
export const S_IFREG = 0o100000;
export const S_IFLNK = 0o120000;

export const R_OK = 4;
export const W_OK = 2;
export const X_OK = 1;

const BLOCK_BYTES = 4096;
export const VOLUME_DEVICE = 1;
export const VIRTUAL_DEVICE = 2;

/** What memfs's nodes and our virtual ones have in common. */
export interface Inode {
  readonly mode: number;
  readonly ino: number;
  readonly nlink: number;
  readonly uid: number;
  readonly gid: number;
  readonly rdev: number;
  readonly atime: Date;
  readonly mtime: Date;
  readonly ctime: Date;
  readonly btime: Date;
  readonly symlink?: string;
  readonly body?: { readonly knownSize: number | undefined; readonly size: number; readonly inode?: number };
  getSize(): number;
}

// A Date stops at milliseconds. The rest of a time that a script set exactly is kept beside that Date.
const exactNanoseconds = new WeakMap<Date, number>();

/** A file time whose fraction of a second is `nanoseconds`. */
export function exactDate(ms: number, nanoseconds: number): Date {
  const date = new Date(ms);
  if (nanoseconds % 1e6 !== 0) exactNanoseconds.set(date, nanoseconds);
  return date;
}

/** The fraction of a second in a file time. */
export function nanosecondsOf(date: Date): number {
  return exactNanoseconds.get(date) ?? date.getUTCMilliseconds() * 1e6;
}

export function compareDates(left: Date, right: Date): number {
  return left.getTime() - right.getTime() || nanosecondsOf(left) - nanosecondsOf(right);
}

/** A file's status at one moment, shaped like Node's `fs.Stats`. */
export class Stats {
  readonly mode: number;
  readonly ino: number;
  /** The host's own number for a file that is read from its disk, which is the same in every shell. Otherwise `ino`. */
  readonly diskIno: number;
  readonly nlink: number;
  readonly rdev: number;
  readonly size: number;
  readonly atime: Date;
  readonly mtime: Date;
  readonly ctime: Date;
  readonly birthtime: Date;

  /** @internal */
  constructor(
    node: Inode,
    readonly dev: number,
    readonly uid: number,
    readonly gid: number,
  ) {
    this.mode = node.mode;
    this.ino = node.ino;
    this.diskIno = node.body?.inode ?? node.ino;
    this.nlink = node.nlink;
    this.rdev = node.rdev;
    const { body } = node;
    this.size = this.isDirectory() ? BLOCK_BYTES : body === undefined ? node.getSize() : (body.knownSize as number);
    // Most callers never ask, and so need not have the file fetched.
    if (this.size === undefined) Object.defineProperty(this, "size", { get: () => body?.size });
    this.atime = node.atime;
    this.mtime = node.mtime;
    this.ctime = node.ctime;
    this.birthtime = node.btime;
    if (node.symlink !== undefined) {
      this.mode |= 0o777;
      this.size = Buffer.byteLength(node.symlink);
    }
  }

  /** @internal */
  static ofStream(mode: number, rdev = 0): Stats {
    const owner = rdev === 0 ? USER.uid : 0;
    return new Stats(syntheticInode(mode, rdev, { rdev }), VIRTUAL_DEVICE, owner, owner);
  }

  get atimeMs(): number {
    return this.atime.getTime();
  }

  get mtimeMs(): number {
    return this.mtime.getTime();
  }

  get ctimeMs(): number {
    return this.ctime.getTime();
  }

  get blksize(): number {
    return BLOCK_BYTES;
  }

  /** In units of 512 bytes, as a disk with 4 KiB blocks would use. */
  get blocks(): number {
    return this.isSymbolicLink() ? 0 : Math.ceil(this.size / BLOCK_BYTES) * (BLOCK_BYTES / 512);
  }

  isFile(): boolean {
    return (this.mode & S_IFMT) === S_IFREG;
  }

  isDirectory(): boolean {
    return (this.mode & S_IFMT) === S_IFDIR;
  }

  isSymbolicLink(): boolean {
    return (this.mode & S_IFMT) === S_IFLNK;
  }

  isFIFO(): boolean {
    return (this.mode & S_IFMT) === S_IFIFO;
  }

  isCharacterDevice(): boolean {
    return (this.mode & S_IFMT) === S_IFCHR;
  }

  isSameFile(other: Stats | undefined): boolean {
    return other !== undefined && this.ino !== 0 && this.ino === other.ino && this.dev === other.dev;
  }

  /** Whether the user has all the rights in a mask of R_OK, W_OK and X_OK. */
  allows(rights: number): boolean {
    return grants(this.mode, this.uid === USER.uid, this.gid === USER.gid, rights);
  }
}

export function grants(mode: number, isOwner: boolean, isMember: boolean, rights: number): boolean {
  return ((mode >> (isOwner ? 6 : isMember ? 3 : 0)) & rights) === rights;
}

// biome-ignore lint/plugin: `withStartTime` replaces it
const LOAD_TIME = new Date();

/** What no volume holds, such as a device or a pipe, is as old as a virtual clock. */
export function withStartTime<Found extends Stats | undefined>(stats: Found, clock: Clock): Found {
  if (clock.scheduler === undefined || stats?.mtime !== LOAD_TIME) return stats;
  const start = new Date(clock.now() - Math.floor(clock.elapsedMs()));
  return Object.assign(stats, { atime: start, mtime: start, ctime: start, birthtime: start });
}

/** An inode that no volume holds. */
export function syntheticInode(mode: number, ino: number, fields: Partial<Inode> = {}): Inode {
  const times = { atime: LOAD_TIME, mtime: LOAD_TIME, ctime: LOAD_TIME, btime: LOAD_TIME };
  return { mode, ino, nlink: 1, uid: 0, gid: 0, rdev: 0, ...times, getSize: () => 0, ...fields };
}

/** The status of a regular file of which only the type was asked for. */
export const SOME_FILE = new Stats(syntheticInode(S_IFREG, 0), VOLUME_DEVICE, USER.uid, USER.gid);
