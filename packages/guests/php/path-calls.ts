// The calls on names.
import { USER } from "../../system/identity.js";
import { linkImports, openModeOf, writeStatus } from "../wasm/emscripten.js";
import { linuxCall } from "../wasm/errno.js";
import type { Imports } from "../wasm/module.js";
import { CallError } from "../worker/kernel.js";
import type { Php } from "./guest.js";

const ONLY_DIRECTORY = 0o200000;
const NO_FOLLOW = 0x100;
const REMOVE_DIRECTORY = 0x200;
/** In place of the nanoseconds of a time. */
const [TIME_NOW, TIME_UNCHANGED] = [2 ** 30 - 1, 2 ** 30 - 2];

function open(php: Php, path: string, flags: number, extra: number): number {
  const { files } = php;
  const promised = files.promised.get(path);
  files.promised.delete(path);
  if (promised !== undefined) return files.add(promised);
  const mode = openModeOf(flags);
  if (mode.create) php.passUmask();
  const { fd, status } = files.kernel.call("open", path, mode, mode.create ? php.heap.word(extra) & 0o7777 : undefined);
  if ((flags & ONLY_DIRECTORY) === 0 || status.isDirectory) return files.addKernel(fd, flags);
  files.kernel.call("close", fd);
  throw new CallError("ENOTDIR");
}

function timeAt({ heap, kernel }: Php, address: number): number | undefined {
  const nanoseconds = heap.word(address + 8);
  if (nanoseconds === TIME_UNCHANGED) return undefined;
  return nanoseconds === TIME_NOW
    ? kernel.now()
    : 1000 * Number(heap.bytes.readBigInt64LE(address)) + nanoseconds / 1e6;
}

/** There is one user, so only a change that changes nothing is allowed. */
function checkOwner(uid: number, gid: number): void {
  if ((uid !== -1 && uid !== USER.uid) || (gid !== -1 && gid !== USER.gid)) throw new CallError("EPERM");
}

export function pathCalls(php: Php): Imports {
  const { files } = php;
  const text = (address: number): string => php.heap.text(address);
  const at = (directory: number, address: number): string => files.resolve(directory, text(address));
  const stat = (path: string, result: number, follow: boolean): void =>
    writeStatus(php.heap, result, files.kernel.call("stat", path, follow));
  const calls: Record<string, (...args: number[]) => number | void> = {
    openat: (from, path, flags, extra) => open(php, at(from, path), flags, extra),
    stat64: (path, result) => stat(text(path), result, true),
    lstat64: (path, result) => stat(text(path), result, false),
    newfstatat: (from, path, result, flags) => stat(at(from, path), result, (flags & NO_FOLLOW) === 0),
    faccessat: (from, path, rights) => files.kernel.call("access", at(from, path), rights),
    mkdirat(from, path, mode) {
      php.passUmask();
      files.kernel.call("mkdir", at(from, path), mode & 0o7777);
    },
    rmdir: (path) => files.kernel.call("rmdir", text(path)),
    unlinkat: (from, path, flags) => files.kernel.call(flags & REMOVE_DIRECTORY ? "rmdir" : "unlink", at(from, path)),
    renameat: (from, path, to, newPath) => files.kernel.call("rename", at(from, path), at(to, newPath)),
    symlinkat: (target, from, path) => files.kernel.call("symlink", text(target), at(from, path)),
    chmod: (path, mode) => files.kernel.call("chmod", text(path), mode & 0o7777),
    fchmod: (fd, mode) => files.kernel.call("chmod", files.pathOf(fd), mode & 0o7777),
    fchown32: (_fd, uid, gid) => checkOwner(uid, gid),
    fchownat: (_from, _path, uid, gid) => checkOwner(uid, gid),
    chdir(path) {
      php.kernel.cwd = files.kernel.call("chdir", text(path));
    },
    utimensat(from, path, times, flags) {
      const [atime, mtime] = [0, 16].map((offset) => (times === 0 ? php.kernel.now() : timeAt(php, times + offset)));
      files.kernel.call("utimes", at(from, path), atime, mtime, (flags & NO_FOLLOW) === 0);
    },
  };
  return {
    ...Object.fromEntries(Object.entries(calls).map(([name, call]) => [`__syscall_${name}`, linuxCall(call)])),
    ...linkImports(php, (path) => files.kernel.call("readlink", path)),
  };
}
