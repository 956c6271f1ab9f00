// The only code that touches the host's disk. It never follows a link there: scripts see links as links, and resolve
// them inside the volume.
import type * as NodeFs from "node:fs";
import { createRequire } from "node:module";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { decode, encode } from "../../text/index.js";
import { isErrorCode, SystemError } from "../errors.js";

export type HostStats = NodeFs.Stats;

/** Names from the mounted directory down. */
export type HostPath = readonly string[];

export class HostDirectory {
  private readonly fs: typeof NodeFs = createRequire(import.meta.url)("node:fs");
  private readonly root: string;

  constructor(path: string) {
    try {
      this.root = this.fs.realpathSync(path);
      this.fs.opendirSync(this.root).closeSync();
    } catch (cause) {
      throw new Error(`cannot mount ${path}: ${translate(cause, []).reason}`, { cause });
    }
  }

  /** Runs a call on the place of a name, provided that the way there has not become a link meanwhile. */
  private at<T>(names: HostPath, call: (path: Buffer) => T): T {
    const path = join(this.root, ...names);
    try {
      const isPlain = sep === "/" || !names.some((name) => /[\\:]/.test(name));
      const parent = encode(names.length === 0 ? path : dirname(path));
      if (!isPlain || !this.fs.realpathSync.native(parent, "buffer").equals(parent)) throw { code: "EACCES" };
      return call(encode(path));
    } catch (cause) {
      throw translate(cause, names);
    }
  }

  private withFile<T>(names: HostPath, flags: number, use: (fd: number) => T, mode?: number): T {
    const { O_NOFOLLOW = 0, O_NONBLOCK = 0 } = this.fs.constants;
    return this.at(names, (path) => {
      const fd = this.fs.openSync(path, flags | O_NOFOLLOW | O_NONBLOCK, mode);
      try {
        return use(fd);
      } finally {
        this.fs.closeSync(fd);
      }
    });
  }

  stat(names: HostPath): HostStats {
    return this.at(names, (path) => this.fs.lstatSync(path));
  }

  /** Files, directories and links. Devices, sockets and FIFOs would lead to the host itself, and are left out. */
  list(names: HostPath): Map<string, HostStats> {
    return this.at(names, (path) => {
      const entries = new Map<string, HostStats>();
      if (!this.fs.lstatSync(path).isDirectory()) return entries;
      for (const name of this.fs.readdirSync(path, "buffer")) {
        const stats = this.fs.lstatSync(Buffer.concat([path, Buffer.from(sep), name]), { throwIfNoEntry: false });
        if (stats?.isFile() || stats?.isDirectory() || stats?.isSymbolicLink()) entries.set(decode(name), stats);
      }
      return entries;
    });
  }

  /** An absolute target inside the directory is made relative, so that it works at the mount point too. */
  readLink(names: HostPath): string {
    const target = decode(this.at(names, (path) => this.fs.readlinkSync(path, "buffer")));
    const isInside = isAbsolute(target) && `${target}${sep}`.startsWith(join(this.root, sep));
    return (isInside ? relative(join(this.root, ...names.slice(0, -1)), target) || "." : target).replaceAll(sep, "/");
  }

  read(names: HostPath, position: number, length: number): Buffer {
    return this.withFile(names, this.fs.constants.O_RDONLY, (fd) => {
      const bytes = Buffer.alloc(length);
      let filled = 0;
      for (let count = 1; count > 0 && filled < length; filled += count) {
        count = this.fs.readSync(fd, bytes, filled, length - filled, position + filled);
      }
      return bytes.subarray(0, filled);
    });
  }

  write(names: HostPath, bytes: Buffer, position: number, isWhole: boolean): void {
    this.withFile(names, this.fs.constants.O_WRONLY, (fd) => {
      for (let done = 0; done < bytes.length; )
        done += this.fs.writeSync(fd, bytes, done, bytes.length - done, position + done);
      if (isWhole) this.fs.ftruncateSync(fd, position + bytes.length);
    });
  }

  createFile(names: HostPath, mode: number): void {
    const { O_CREAT, O_EXCL, O_WRONLY } = this.fs.constants;
    this.withFile(names, O_CREAT | O_EXCL | O_WRONLY, () => {}, mode & 0o777);
  }

  createDirectory(names: HostPath, mode: number): void {
    this.at(names, (path) => this.fs.mkdirSync(path, mode & 0o777));
  }

  createSymlink(names: HostPath, target: string): void {
    this.at(names, (path) => this.fs.symlinkSync(encode(target), path));
  }

  remove(names: HostPath, isDirectory: boolean): void {
    this.at(names, (path) => (isDirectory ? this.fs.rmdirSync(path) : this.fs.unlinkSync(path)));
  }

  rename(from: HostPath, to: HostPath): void {
    this.at(from, (source) => this.at(to, (target) => this.fs.renameSync(source, target)));
  }

  /** The set-id bits never reach the disk. */
  setAttributes(
    names: HostPath,
    permissions: number | undefined,
    atime: Date | undefined,
    mtime: Date | undefined,
  ): void {
    this.at(names, (path) => {
      const old = this.fs.lstatSync(path);
      if (permissions !== undefined && !old.isSymbolicLink()) this.fs.chmodSync(path, permissions & 0o777);
      if (atime ?? mtime) this.fs.lutimesSync(path, atime ?? old.atime, mtime ?? old.mtime);
    });
  }
}

/** Node's own message would show the host's path to the script. */
function translate(cause: unknown, names: HostPath): SystemError {
  const { code } = cause as { code?: string };
  return new SystemError(isErrorCode(code) ? code : "EIO", { path: names.join("/") });
}
