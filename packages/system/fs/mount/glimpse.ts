// A look at a file on the host's disk that leaves nothing in the tree. Most files of a large directory are only listed,
// measured or read once, and a link with its node costs more than the system calls do.
import { SystemError } from "../../errors.js";
import { USER } from "../../identity.js";
import type { Tree } from "../memfs.js";
import type { Inode } from "../stats.js";
import type { HostDirectory, HostEntry } from "./host-directory.js";

/** Each device of each mount has this many inode numbers, above those that memfs counts out. */
const RANGE = 2 ** 40;
/** Keeps every inode number a few bits below the largest exact integer. */
const MOST_RANGES = 1024;

const rangesUsed = new WeakMap<Tree, number>();

/** Numbers a mount's files after the host's numbers, so that a glimpse has the number that the file's node will have. */
export class Numbering {
  private readonly starts = new Map<number, number>();
  /** A node may outlive its file, whose number the host then gives to another. */
  private readonly taken = new Set<number>();

  constructor(private readonly tree: Tree) {}

  /** Undefined if a node has had the file's number, or if it does not fit. */
  of({ device, inode }: HostEntry): number | undefined {
    const start = this.starts.get(device) ?? this.addRange(device);
    const fits = start <= MOST_RANGES * RANGE && inode > 0 && inode < RANGE;
    return fits && !this.taken.has(start + inode) ? start + inode : undefined;
  }

  /** The number for a new node. */
  take(entry: HostEntry): number | undefined {
    const number = this.of(entry);
    if (number !== undefined) this.taken.add(number);
    return number;
  }

  private addRange(device: number): number {
    const count = (rangesUsed.get(this.tree) ?? 0) + 1;
    rangesUsed.set(this.tree, count);
    this.starts.set(device, count * RANGE);
    return count * RANGE;
  }
}

/** A regular file. It stands for both the link and the node, as far as a status and a reading need them. */
export class Glimpse implements Inode {
  readonly mode: number;
  readonly nlink: number;
  readonly uid = USER.uid;
  readonly gid = USER.gid;
  readonly rdev = 0;
  readonly atime: Date;
  readonly mtime: Date;
  readonly ctime: Date;
  readonly btime: Date;
  readonly body: Inode["body"];

  constructor(
    private readonly source: HostDirectory,
    readonly path: string,
    readonly entry: HostEntry,
    readonly ino: number,
  ) {
    this.mode = entry.mode;
    this.nlink = entry.nlink;
    this.atime = entry.atime;
    this.mtime = entry.mtime;
    this.ctime = entry.ctime;
    this.btime = entry.btime;
    this.body = { knownSize: entry.size, size: entry.size, inode: entry.inode };
  }

  get node(): Inode {
    return this;
  }

  getSize(): number {
    return this.entry.size;
  }

  /** Its content, by way of the same checks as any opening. Undefined if they fail, or if its size has changed. */
  read(): Buffer | undefined {
    const { source, path, entry } = this;
    const file = source.body(path, entry, undefined);
    try {
      const bytes = file.readAt(0, entry.size);
      return file.knownSize === entry.size ? bytes : undefined;
    } catch (error) {
      if (error instanceof SystemError) return undefined;
      throw error;
    }
  }
}
