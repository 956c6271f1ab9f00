// POSIX's rules for opening, creating, removing and renaming: who may do what, and which error says why not.
import { type ErrorCode, SystemError } from "../errors.js";
import type { Channel } from "../io/channel.js";
import { ContentSource } from "../io/memory.js";
import { PipeEnd } from "../io/pipe.js";
import type { Process } from "../process.js";
import { allows, find, isDirectory, type Location, locate, PATH_MAX } from "./lookup.js";
import { OpenFile, type OpenMode } from "./open-file.js";
import { isWithin, stripTrailingSlashes } from "./path.js";
import { R_OK, S_IFDIR, S_IFIFO, S_IFMT, S_IFREG, W_OK, X_OK } from "./stats.js";
import type { Link } from "./store.js";
import { commandFileText, type Entry, VirtualEntry, virtualNames } from "./virtual.js";

function openMode(...properties: (keyof OpenMode)[]): Readonly<OpenMode> {
  const mode = { read: false, write: false, append: false, create: false, truncate: false, exclusive: false };
  for (const property of properties) mode[property] = true;
  return mode;
}

export const OPEN_MODES = {
  r: openMode("read"),
  "r+": openMode("read", "write"),
  w: openMode("write", "create", "truncate"),
  "w+": openMode("read", "write", "create", "truncate"),
  wx: openMode("write", "create", "exclusive"),
  a: openMode("write", "create", "append"),
  c: openMode("write", "create"),
  "c+": openMode("read", "write", "create"),
};

export type OpenFlags = keyof typeof OPEN_MODES;

export function fail(code: ErrorCode, path: string): never {
  throw new SystemError(code, { path });
}

/** A process that has been stopped may still be running code, which must not touch the files any more. */
function requireAlive(process: Process): void {
  if (process.interruption !== undefined) throw process.interruption;
}

function located(process: Process, path: string, followLast: boolean): Location {
  requireAlive(process);
  const location = locate(process, path, followLast);
  return typeof location === "string" ? fail(location, path) : location;
}

export function existing(process: Process, path: string, followLast: boolean): Entry {
  requireAlive(process);
  const entry = find(process, path, followLast);
  return typeof entry === "string" ? fail(entry, path) : entry;
}

/** A directory in which entries may be added and removed. A virtual one enters the volume for that. */
function writableDirectory(process: Process, directory: Entry, path: string): Link {
  if (!allows(process, directory, W_OK | X_OK)) fail("EACCES", path);
  if (!(directory instanceof VirtualEntry)) return directory;
  const parent = writableDirectory(process, directory.parent, path);
  const { store } = process.machine;
  return parent.children.get(directory.name) ?? store.create(parent, directory.name, directory.node.mode, path);
}

function claim(
  process: Process,
  location: Location,
  path: string,
  forDirectory: boolean,
): { directory: Link; name: string } {
  if (location.entry !== undefined) fail("EEXIST", path);
  if (location.slashed && !forDirectory) fail("ENOENT", path);
  const directory = writableDirectory(process, location.directory, path);
  // Each of memfs's links lists all its ancestors, so the cost of depth is quadratic.
  if (directory.steps.length > PATH_MAX / 4) fail("ENAMETOOLONG", path);
  // A slice would keep the whole text that it was cut from alive.
  return { directory, name: location.name.length < 13 ? location.name : ` ${location.name}`.slice(1) };
}

/** The place for a new entry. */
export function vacancy(process: Process, path: string, forDirectory: boolean): { directory: Link; name: string } {
  const location = located(process, stripTrailingSlashes(path), false);
  location.slashed = path.endsWith("/");
  return claim(process, location, path, forDirectory);
}

export function createEntry(process: Process, path: string, mode: number): void {
  const { directory, name } = vacancy(process, path, (mode & S_IFMT) === S_IFDIR);
  process.machine.store.create(directory, name, mode & ~process.umask, path);
}

/** An entry whose attributes the user may set. */
export function ownedLink(process: Process, path: string, followLast: boolean): Link {
  const entry = existing(process, path, followLast);
  return entry instanceof VirtualEntry || !process.machine.store.owns(entry.node) ? fail("EPERM", path) : entry;
}

function detachable(process: Process, { directory, name, entry }: Location, path: string): Link {
  if (entry === undefined) fail("ENOENT", path);
  if (entry.parent === undefined || name === "." || name === "..") fail("EBUSY", path);
  if (entry instanceof VirtualEntry || !allows(process, directory, W_OK | X_OK)) fail("EACCES", path);
  return entry;
}

function requireEmpty(process: Process, directory: Link, path: string): void {
  if (directory.length > 0 || virtualNames(process, directory).length > 0) fail("ENOTEMPTY", path);
}

export function removable(process: Process, path: string, asDirectory: boolean): Link {
  const location = located(process, path, false);
  const { entry, name } = location;
  if (entry !== undefined && isDirectory(entry) !== asDirectory) fail(asDirectory ? "ENOTDIR" : "EISDIR", path);
  if (entry?.parent !== undefined && (name === "." || name === "..")) fail(name === "." ? "EINVAL" : "ENOTEMPTY", path);
  const link = detachable(process, location, path);
  if (asDirectory) requireEmpty(process, link, path);
  return link;
}

export function rename(process: Process, from: string, to: string): void {
  const link = detachable(process, located(process, from, false), from);
  const target = located(process, to, false);
  const movesDirectory = isDirectory(link);
  if (target.slashed && !movesDirectory) fail("ENOTDIR", to);
  if (target.entry?.node === link.node) return;
  for (let above: Entry | undefined = target.directory; above !== undefined; above = above.parent) {
    if (above === link) fail("EINVAL", to);
  }
  const replaced = target.entry && detachable(process, target, to);
  if (replaced !== undefined) {
    if (isDirectory(replaced) !== movesDirectory) fail(movesDirectory ? "ENOTDIR" : "EISDIR", to);
    if (movesDirectory) requireEmpty(process, replaced, to);
  }
  const { directory, name } = claim(process, { ...target, entry: undefined }, to, movesDirectory);
  const { machine } = process;
  const oldPath = link.getPath();
  if (replaced !== undefined) machine.store.remove(replaced);
  machine.store.move(link, directory, name);
  if (!movesDirectory) return;
  for (const other of machine.processes()) {
    if (isWithin(oldPath, other.cwd)) other.cwd = link.getPath() + other.cwd.slice(oldPath.length);
  }
}

/** Opens a path. The caller retains the channel. Only a redirection may open a directory. */
export function openChannel(
  process: Process,
  path: string,
  mode: Readonly<OpenMode>,
  permissions: number,
  allowDirectory: boolean,
): Channel {
  const location = located(process, path, !mode.exclusive);
  const { entry } = location;
  const { store } = process.machine;
  if (entry === undefined) {
    if (!mode.create) fail("ENOENT", path);
    if (location.slashed) fail("EISDIR", path);
    const { directory, name } = claim(process, location, path, false);
    return new OpenFile(
      store,
      store.create(directory, name, S_IFREG | (permissions & 0o7777 & ~process.umask), path),
      mode,
    );
  }
  if (mode.exclusive) fail("EEXIST", path);
  if (isDirectory(entry) && (mode.write || !allowDirectory || entry instanceof VirtualEntry)) fail("EISDIR", path);
  if (!allows(process, entry, (mode.read ? R_OK : 0) | (mode.write ? W_OK : 0))) fail("EACCES", path);
  if (!(entry instanceof VirtualEntry)) return openLink(process, entry, mode);
  const { channel } = entry;
  if (channel === undefined) return new ContentSource(commandFileText(entry.name));
  // As on Linux, /dev/fd/N opens a file anew, with an offset of its own.
  if (!(channel instanceof OpenFile)) return channel;
  if (mode.write && !channel.mode.write && !allows(process, channel.link, W_OK)) fail("EACCES", path);
  return openLink(process, channel.link, mode);
}

function openLink(process: Process, link: Link, mode: Readonly<OpenMode>): Channel {
  const { store } = process.machine;
  if ((link.node.mode & S_IFMT) === S_IFIFO) return new PipeEnd(store.fifo(link.node), !!mode.read, !!mode.write);
  if (mode.truncate) store.truncate(link, 0);
  return new OpenFile(store, link, mode);
}
