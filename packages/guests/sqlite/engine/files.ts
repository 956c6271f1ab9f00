// The system calls of SQLite's Unix layer. Journals and temporary files live in the guest, but for `patch`.
import { type Awaitable, andThen } from "../../../system/awaitable.js";
import type { FileStatus } from "../../host/system-calls.js";
import { linkImports, openModeOf, type Tenant, writeStatus } from "../../wasm/emscripten.js";
import { linuxCall, wasiCall } from "../../wasm/errno.js";
import type { Imports } from "../../wasm/module.js";
import { CallError, type PausingKernel } from "../../worker/kernel.js";
import { FatalError } from "../errors.js";
import { MIN_WINDOW_BYTES, PagedFile } from "./paged-file.js";

const PRIVATE_NAME = /(?:-journal|-mj[0-9A-F]{9}|\/etilqs_\w+)$/;
const RANDOM_DEVICE = "/dev/urandom";
const O_CREAT = 0o100;
const F_GETLK = [5, 12];
const F_SETLK = [6, 13];
const F_UNLCK = 2;
/** A lock on this byte alone only keeps new readers from starving a writer, which is not worth three calls. */
const PENDING_BYTE = 0x40000000;
const LOCK_KINDS = ["shared", "exclusive", "none"] as const;

let lastInode = 0;

function privateStatus(): FileStatus {
  const ino = ++lastInode;
  return { dev: 0, ino, mode: 0o100600, nlink: 1, uid: 0, gid: 0, size: 0, atimeMs: 0, mtimeMs: 0, ctimeMs: 0 };
}

export class Files {
  /** Whether files are opened for reading only, and never created. */
  readonly = false;
  private readonly descriptors = new Map<number, { file: PagedFile; position: number }>();
  private readonly privateFiles = new Map<string, PagedFile>();
  /** Journals and logs that the volume was seen not to have. Only on the host's disk can another sqlite3 leave one. */
  private readonly absent = new Set<string>();
  private lastFd = 2;

  constructor(private readonly kernel: PausingKernel) {}

  /** The open file at an absolute path. */
  find(path: string): PagedFile | undefined {
    for (const { file } of this.descriptors.values()) if (file.path === path) return file;
    return undefined;
  }

  private databaseOf(journal: string): PagedFile | undefined {
    return journal.endsWith("-journal") ? this.find(journal.slice(0, -"-journal".length)) : undefined;
  }

  at(fd: number): { file: PagedFile; position: number } {
    const descriptor = this.descriptors.get(fd);
    if (descriptor === undefined) throw new CallError("EBADF");
    return descriptor;
  }

  open(path: string, flags: number): Awaitable<number> {
    return andThen(this.privateFiles.get(path) ?? this.load(path, flags), (file) => {
      this.descriptors.set(++this.lastFd, { file, position: 0 });
      return this.lastFd;
    });
  }

  private load(path: string, flags: number): Awaitable<PagedFile> {
    const { kernel } = this;
    if (path === RANDOM_DEVICE || (flags & O_CREAT && PRIVATE_NAME.test(path))) {
      const file = new PagedFile(kernel, path, privateStatus());
      if (path === RANDOM_DEVICE) file.write(0, kernel.randomBytes(256));
      else this.privateFiles.set(path, file);
      const database = this.databaseOf(path);
      if (database !== undefined) database.journal = file;
      return file;
    }
    if (path.endsWith("-wal") && this.find(path.slice(0, -4))) {
      throw new FatalError(`cannot use the write-ahead log "${path}": checkpoint the database first`);
    }
    // A directory is opened only to sync it, which SQLite skips if it cannot.
    if ([...this.privateFiles.keys()].some((name) => name.startsWith(`${path}/`))) throw new CallError("EISDIR");
    const mode = openModeOf(flags);
    if (this.readonly && mode.write) throw new CallError("EROFS");
    return andThen(kernel.request("open", path, mode, 0o644, MIN_WINDOW_BYTES), ({ fd, status, start }) => {
      const file = new PagedFile(kernel, path, status, fd);
      file.setStart(start);
      return file;
    });
  }

  close(fd: number): void {
    const { file } = this.at(fd);
    this.descriptors.delete(fd);
    if (file.fd !== undefined) this.kernel.post("close", file.fd);
    if (this.privateFiles.get(file.path) !== file) file.drop(0);
  }

  stat(path: string, follow: boolean): Awaitable<FileStatus> {
    const file = this.privateFiles.get(path) ?? this.find(path);
    if (file !== undefined) return { ...file.status, size: file.size };
    // SQLite looks for links along each path, and the working directory has none.
    if (`${this.kernel.cwd}/`.startsWith(`${path}/`)) return { ...privateStatus(), mode: 0o040755 };
    if (!/-(?:journal|wal)$/.test(path)) return this.kernel.request("stat", path, follow);
    const isAbsent = this.absent.has(path) && !this.databaseOf(path)?.isOnDisk;
    return andThen(isAbsent ? undefined : this.kernel.tryRequest("stat", path, follow), (status) => {
      if (status !== undefined) return status;
      this.absent.add(path);
      throw new CallError("ENOENT");
    });
  }

  unlink(path: string): void {
    // The end of a journal is the moment of a commit, even when nothing is synced.
    const database = this.databaseOf(path);
    database?.commit();
    if (database !== undefined) database.journal = undefined;
    const file = this.privateFiles.get(path);
    if (file === undefined) this.kernel.call("unlink", path);
    else if (this.find(path) !== file) file.drop(0);
    this.privateFiles.delete(path);
  }
}

function controlFile({ heap, files }: Tenant & { files: Files }, fd: number, command: number, rest: number): void {
  if (F_GETLK.includes(command)) heap.bytes.writeInt16LE(F_UNLCK, heap.word(rest));
  if (!F_SETLK.includes(command)) return;
  const lock = heap.word(rest);
  const kind = LOCK_KINDS[heap.bytes.readInt16LE(lock)];
  const [start, length] = [heap.word(lock + 8), heap.word(lock + 16)];
  if (start === PENDING_BYTE && length === 1) return;
  const { file } = files.at(fd);
  try {
    if (kind !== "exclusive") file.commit();
  } catch (error) {
    // With neither a journal nor syncing, the engine believes by now that it has committed.
    throw file.unsaved(error);
  }
  file.lock(kind, start, length === 0 ? Infinity : start + length);
}

export function fileImports(tenant: Tenant & { kernel: PausingKernel; files: Files }): Imports {
  const text = (address: number): string => tenant.heap.text(address);
  const stat = (path: number, address: number, follow: boolean): Awaitable<void> =>
    andThen(tenant.files.stat(text(path), follow), (status) => writeStatus(tenant.heap, address, status));
  const transfer = (direction: "read" | "write"): Imports[string] =>
    wasiCall((fd: number, vectors: number, count: number, result: number) => {
      const descriptor = tenant.files.at(fd);
      const start = descriptor.position;
      for (const buffer of tenant.heap.vectors(vectors, count)) {
        descriptor.position += descriptor.file[direction](descriptor.position, buffer);
      }
      tenant.heap.setWord(result, descriptor.position - start);
    });
  // These serve locking styles, memory maps and file attributes, all of which SQLite can do without.
  const refused = linuxCall(() => {
    throw new CallError("EPERM");
  });
  const unneeded = "fchmod chmod fchown32 mkdirat rmdir utimensat".split(" ").map((name) => `__syscall_${name}`);
  return {
    ...Object.fromEntries([...unneeded, "_mmap_js", "_munmap_js"].map((name) => [name, refused])),
    ...linkImports(tenant, (path) => tenant.kernel.call("readlink", path)),
    __syscall_geteuid32: () => 1000,
    // `fsync` asks only whether the descriptor is open.
    fd_fdstat_get: wasiCall((fd: number) => void tenant.files.at(fd)),
    __syscall_openat: linuxCall((_directory: number, path: number, flags: number) =>
      tenant.files.open(text(path), flags),
    ),
    __syscall_faccessat: linuxCall((_directory: number, path: number, rights: number) =>
      tenant.kernel.call("access", text(path), rights),
    ),
    __syscall_stat64: linuxCall((path: number, address: number) => stat(path, address, true)),
    __syscall_lstat64: linuxCall((path: number, address: number) => stat(path, address, false)),
    __syscall_newfstatat: linuxCall((_directory: number, path: number, address: number) => stat(path, address, true)),
    __syscall_fstat64: linuxCall((fd: number, address: number) => {
      const { status, size } = tenant.files.at(fd).file;
      writeStatus(tenant.heap, address, { ...status, size });
    }),
    __syscall_fcntl64: linuxCall((fd: number, command: number, rest: number) => controlFile(tenant, fd, command, rest)),
    __syscall_ftruncate64: linuxCall((fd: number, size: bigint) => tenant.files.at(fd).file.truncate(Number(size))),
    __syscall_unlinkat: linuxCall((_directory: number, path: number) => tenant.files.unlink(text(path))),
    fd_close: wasiCall((fd: number) => tenant.files.close(fd)),
    fd_sync: wasiCall((fd: number) => tenant.files.at(fd).file.commit()),
    // SQLite seeks only from the start.
    fd_seek: wasiCall((fd: number, offset: bigint, _whence: number, result: number) => {
      tenant.files.at(fd).position = Number(offset);
      tenant.heap.setLong(result, Number(offset));
    }),
    fd_read: transfer("read"),
    fd_write: transfer("write"),
  };
}
