// A directory of the host as a mount's source.
import type { Dirent } from "node:fs";
import { randomBytes } from "../../../platform/index.js";
import { decode, encode } from "../../../text/index.js";
import { SystemError } from "../../errors.js";
import type { Body } from "../body.js";
import { isWithin, resolveLexically } from "../path.js";
import { S_IFDIR, S_IFIFO, S_IFLNK, S_IFMT, S_IFREG } from "../stats.js";
import { HostDisk, type HostPath, type HostStats, identityOf, translate } from "./host-disk.js";
import { HostFile } from "./host-file.js";
import { isLockName, removeLocks } from "./host-locks.js";
import { childPath, isDirectoryEntry, parentPath, type Replacement, type Source, type SourceEntry } from "./source.js";

/** The set-id bits never reach the disk. */
const STORED_PERMISSIONS = 0o1777;

function depthOf(path: string): number {
  return path.split("/").length;
}

/** Whether a relative target stays inside from a link at this depth, whatever links it passes. */
function staysInside(target: string, depth: number): boolean {
  const climbs = /^(\.\.\/+)*(\.\.$)?/.exec(target)?.[0] ?? "";
  return !target.slice(climbs.length).split("/").includes("..") && climbs.split("..").length - 1 < depth;
}

function refuseLink(path: string): never {
  throw new SystemError("EPERM", { path }, "a link on the host's disk must stay inside the mount");
}

/** The texts are made when they are asked for, which for most files is never. */
export class HostEntry implements SourceEntry {
  readonly mode: number;
  readonly size: number;
  readonly nlink: number;
  readonly atime: Date;
  readonly mtime: Date;
  readonly ctime: Date;
  readonly btime: Date;
  readonly device: number;
  readonly inode: number;
  private readonly mtimeMs: number;
  private readonly ctimeMs: number;

  constructor(
    stats: HostStats,
    readonly target: string | undefined,
  ) {
    this.mode = stats.mode;
    this.size = stats.size;
    this.nlink = stats.nlink;
    this.atime = stats.atime;
    this.mtime = stats.mtime;
    this.ctime = stats.ctime;
    this.btime = stats.birthtime;
    this.device = stats.dev;
    this.inode = stats.ino;
    this.mtimeMs = stats.mtimeMs;
    this.ctimeMs = stats.ctimeMs;
  }

  get identity(): string {
    return identityOf({ dev: this.device, ino: this.inode });
  }

  get version(): string {
    return `${this.inode}:${this.mode}:${this.size}:${this.mtimeMs}:${this.ctimeMs}`;
  }
}

export class HostDirectory implements Source {
  readonly isRemote = false;
  readonly disk: HostDisk;

  constructor(
    path: string,
    /** Where the mount is in the volume. */
    private readonly mountPoint: () => string,
  ) {
    this.disk = new HostDisk(path);
  }

  refresh(): void {}

  finish(): void {}

  namesOf(): string[] {
    return [];
  }

  /** Devices, sockets and FIFOs would lead to the host itself, and are left out. */
  entry(path: string): HostEntry | undefined {
    let stats: HostStats | undefined;
    try {
      stats = this.disk.fs.lstatSync(this.disk.place(path), { throwIfNoEntry: false });
    } catch (cause) {
      const error = translate(cause, path);
      if (error.code !== "ENOTDIR" && error.code !== "ENAMETOOLONG") throw error;
    }
    if (stats === undefined || !(stats.isFile() || stats.isDirectory() || stats.isSymbolicLink())) return undefined;
    if (stats.isDirectory() && isLockName(path.slice(path.lastIndexOf("/") + 1))) return undefined;
    return new HostEntry(stats, stats.isSymbolicLink() ? this.readLink(path) : undefined);
  }

  names(directory: string): string[] {
    return [...this.list(directory).keys()];
  }

  /** The names in a directory, each with whether it is that of a regular file. */
  list(directory: string): Map<string, boolean> {
    const { fs } = this.disk;
    const read = (place: HostPath): Dirent<string | Buffer>[] => {
      const entries = fs.readdirSync(place, { withFileTypes: true });
      const isDamaged = entries.some(({ name }) => name.includes("\ufffd"));
      return isDamaged ? fs.readdirSync(place, { encoding: "buffer", withFileTypes: true }) : entries;
    };
    const listed = new Map<string, boolean>();
    for (const entry of this.disk.at(directory, read, directory)) {
      const name = typeof entry.name === "string" ? entry.name : decode(entry.name);
      const isFile = entry.isFile();
      if ((isFile || entry.isDirectory() || entry.isSymbolicLink()) && !isLockName(name)) listed.set(name, isFile);
    }
    return listed;
  }

  body(path: string, { identity, size }: SourceEntry, held: Body | undefined): HostFile {
    if (!(held instanceof HostFile)) return new HostFile(this.disk, path, identity, size);
    held.path = path;
    held.note(size);
    return held;
  }

  /** An absolute target inside the directory leads to the same file at the mount point. */
  private readLink(path: string): string {
    const { fs, paths, root } = this.disk;
    const target = decode(this.disk.at(path, (place) => fs.readlinkSync(place, "buffer")));
    const isInside = `${target}${paths.sep}`.startsWith(paths.join(root, paths.sep));
    const shown = isInside ? resolveLexically(this.mountPoint(), paths.relative(root, target)) : target;
    return shown.replaceAll(paths.sep, "/");
  }

  /** What a link is to say on the disk. It may not point out of the mount, where it could mislead other programs. */
  private linkText(path: string, target: string): string {
    if (!target.startsWith("/")) return staysInside(target, depthOf(path)) ? target : refuseLink(path);
    const top = this.mountPoint();
    if (!isWithin(top, target) || target.split("/").includes("..")) refuseLink(path);
    return this.disk.spell(target.slice(top.length + 1));
  }

  check(path: string, next: Pick<Replacement, "mode" | "target"> | undefined): void {
    if (next?.target !== undefined) this.linkText(path, next.target);
    if (isLockName(path.slice(path.lastIndexOf("/") + 1)))
      throw new SystemError("EPERM", { path }, "memsh keeps its locks under such names");
  }

  /** Makes an entry that does not exist. The host's umask plays no part. */
  create(path: string, mode: number, target?: string, content?: Buffer): void {
    const { disk } = this;
    const { fs } = disk;
    const type = mode & S_IFMT;
    if (type === S_IFLNK) {
      const text = encode(this.linkText(path, target as string));
      disk.at(path, (place) => fs.symlinkSync(text, place));
    } else if (type === S_IFDIR) {
      disk.at(path, (place) => fs.mkdirSync(place, mode & 0o777));
      this.setAttributes(path, mode);
    } else if (type !== S_IFIFO) {
      const { O_CREAT, O_EXCL, O_WRONLY } = fs.constants;
      disk.using(disk.open(path, O_CREAT | O_EXCL | O_WRONLY, mode & 0o777), path, (fd) => {
        if ((fs.fstatSync(fd).mode & 0o7777) !== (mode & STORED_PERMISSIONS))
          fs.fchmodSync(fd, mode & STORED_PERMISSIONS);
        if (content !== undefined) disk.writeAll(fd, content, 0);
      });
    }
  }

  link(existing: string, path: string): void {
    const { disk } = this;
    disk.at(existing, (from) => disk.at(path, (to) => disk.fs.linkSync(from, to)));
  }

  remove(path: string, previous: Pick<SourceEntry, "mode">): void {
    const { disk } = this;
    if (!isDirectoryEntry(previous)) return disk.at(path, (place) => disk.fs.unlinkSync(place));
    removeLocks(disk, path);
    disk.at(path, (place) => disk.fs.rmdirSync(place));
  }

  rename(from: string, to: string, isDirectory: boolean): void {
    const { disk } = this;
    if (isDirectory && depthOf(to) < depthOf(from)) this.requireContained(from, to);
    disk.at(from, (source) => disk.at(to, (target) => disk.fs.renameSync(source, target)));
  }

  /** Moving a directory up must not make a link in it lead outside. */
  private requireContained(from: string, to: string): void {
    for (const name of this.names(from)) {
      const [path, moved] = [childPath(from, name), childPath(to, name)];
      const { target, mode = 0 } = this.entry(path) ?? {};
      if (isDirectoryEntry({ mode })) this.requireContained(path, moved);
      else if (target?.startsWith("..") && staysInside(target, depthOf(path))) this.linkText(moved, target);
    }
  }

  setAttributes(path: string, permissions: number | undefined, atime?: Date, mtime?: Date): void {
    const { fs } = this.disk;
    this.disk.at(path, (place) => {
      const old = fs.lstatSync(place);
      const wanted = permissions === undefined || old.isSymbolicLink() ? old.mode : permissions;
      // A directory keeps the set-group-id bit that the host gave it.
      const kept = old.isDirectory() ? wanted & old.mode & 0o2000 : 0;
      if (wanted !== old.mode && ((wanted & STORED_PERMISSIONS) | kept) !== (old.mode & 0o7777))
        fs.chmodSync(place, (wanted & STORED_PERMISSIONS) | kept);
      if (atime ?? mtime) fs.lutimesSync(place, atime ?? old.atime, mtime ?? old.mtime);
    });
  }

  /** Puts what `make` makes in a path's place in one step, so that a crash leaves the old entry or the new. */
  private swap(path: string, make: (temporary: string) => void): void {
    const { disk } = this;
    // biome-ignore lint/plugin: it must be unique on the host
    const temporary = childPath(parentPath(path), `.memsh-${randomBytes(6).toString("hex")}`);
    try {
      make(temporary);
      this.rename(temporary, path, false);
    } catch (error) {
      disk.fs.rmSync(disk.place(temporary), { force: true });
      throw error instanceof SystemError ? new SystemError(error.code, { path }) : error;
    }
  }

  /**
   * Gives a file new content, whole or not at all where the disk allows. It is written in place if it has other names,
   * or if a new file could not be made beside it with the same owner.
   */
  replace(file: HostFile, content: Buffer, isInPlace = false): void {
    const { disk } = this;
    const { path } = file;
    const stats = disk.at(path, (place) => disk.fs.lstatSync(place, { throwIfNoEntry: false }));
    if (
      !isInPlace &&
      stats !== undefined &&
      identityOf(stats) === file.identity &&
      stats.nlink === 1 &&
      stats.size > 0
    ) {
      const make = (temporary: string): void => {
        this.create(temporary, stats.mode, undefined, content);
        const made = disk.fs.lstatSync(disk.place(temporary));
        if (made.uid !== stats.uid || made.gid !== stats.gid)
          disk.at(temporary, (place) => disk.fs.lchownSync(place, stats.uid, stats.gid));
      };
      try {
        return file.follow(() => {
          this.swap(path, make);
          return this.entry(path)?.identity ?? "";
        });
      } catch (error) {
        if (!(error instanceof SystemError && ["EACCES", "EPERM", "EBUSY"].includes(error.code))) throw error;
      }
    }
    file.write(content, 0);
    file.truncate(content.length);
  }

  put(path: string, next: Replacement, previous: SourceEntry | undefined): void {
    const { mode, content, target, sameAs, isInPlace, mtime } = next;
    // The change has come through the other name.
    if (sameAs !== undefined && isInPlace) return;
    const make = (at: string): void =>
      sameAs === undefined ? this.create(at, mode, target, content) : this.link(sameAs, at);
    const isRewritten = content !== undefined && sameAs === undefined && ((previous?.mode ?? 0) & S_IFMT) === S_IFREG;
    if (previous === undefined && (content === undefined || sameAs !== undefined)) make(path);
    else if (isRewritten && previous !== undefined && (isInPlace || previous.nlink === 1))
      this.replace(this.body(path, previous, undefined), content);
    else if (content !== undefined || target !== undefined || sameAs !== undefined) this.swap(path, make);
    this.setAttributes(path, mode, undefined, mtime);
  }
}
