// POSIX's rules for opening, creating, removing and renaming: who may do what, and which error says why not.
import { type ErrorCode, SystemError } from "../errors.js";
import type { Channel } from "../io/channel.js";
import { ContentSource } from "../io/memory.js";
import { PipeEnd } from "../io/pipe.js";
import type { Process } from "../process.js";
import { allows, find, glance, isDirectory, isOutside, type Location, locate, type Obstacle } from "./lookup.js";
import { isDots, type Link } from "./memfs.js";
import { time } from "./moment.js";
import type { Glimpse } from "./mount/glimpse.js";
import { OpenFile, type OpenMode } from "./open-file.js";
import { isWithin, PATH_MAX, stripTrailingSlashes } from "./path.js";
import { R_OK, S_IFDIR, S_IFIFO, S_IFMT, S_IFREG, W_OK, X_OK } from "./stats.js";
import type { Store } from "./store.js";
import { type Entry, VirtualEntry, virtualNames } from "./virtual.js";

/** Each of memfs's links lists all its ancestors, so the cost of depth is quadratic. */
const MAX_DEPTH = PATH_MAX / 4;
const SET_GROUP_ID = 0o2000;
const OWNER_READS_AND_WRITES = 0o600;
const RACES: readonly ErrorCode[] = ["EEXIST", "ESTALE", "ENOENT"];
const MAX_OPEN_TRIES = 8;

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

function refuse(process: Process, code: ErrorCode, path: string, reason: string): never {
  process.wasRefused = true;
  throw new SystemError(code, { path }, `refused by policy: ${reason}`);
}

function obstruct(process: Process, obstacle: Obstacle, path: string): never {
  return obstacle === "outside"
    ? refuse(process, "EACCES", path, `outside ${process.machine.policy.root}`)
    : fail(obstacle, path);
}

/** The directories above the policy's root can be passed through, and no more. */
export function requireInside(process: Process, entry: Entry, path: string): void {
  if (isOutside(process, entry)) obstruct(process, "outside", path);
}

/** Every change passes here. */
function requireChangeable(process: Process, entry: Entry, path: string): void {
  const { policy, store } = process.machine;
  if (policy.readOnly) refuse(process, "EROFS", path, "files are read-only");
  if (entry instanceof VirtualEntry) return;
  requireInside(process, entry, path);
  if (store.mountOf(entry)?.mode === "ro") fail("EROFS", path);
}

/** A process that has been stopped may still be running code, which must not touch the files any more. */
export function requireAlive(process: Process): void {
  if (process.interruption !== undefined) throw process.interruption;
}

function located(process: Process, path: string, followLast: boolean): Location {
  requireAlive(process);
  const location = locate(process, path, followLast);
  return typeof location === "string" ? obstruct(process, location, path) : location;
}

export function existing(process: Process, path: string, followLast: boolean): Entry {
  requireAlive(process);
  const entry = find(process, path, followLast);
  return typeof entry === "string" ? obstruct(process, entry, path) : entry;
}

/** `existing` for a caller that changes nothing, and keeps nothing. */
export function glanced(process: Process, path: string, followLast: boolean): Entry | Glimpse {
  requireAlive(process);
  const entry = glance(process, path, followLast);
  return typeof entry === "string" ? obstruct(process, entry, path) : entry;
}

/** A directory in which entries may be added and removed. A virtual one enters the volume for that. */
function writableDirectory(process: Process, directory: Entry, path: string): Link {
  requireChangeable(process, directory, path);
  if (!allows(process, directory, W_OK | X_OK)) fail("EACCES", path);
  if (!(directory instanceof VirtualEntry)) return directory;
  const parent = writableDirectory(process, directory.parent, path);
  const { store } = process.machine;
  return parent.children.get(directory.name) ?? store.create(parent, directory.name, directory.node.mode, path);
}

/** A file of /etc enters the volume when it is changed. */
function copyToVolume(process: Process, entry: VirtualEntry, path: string): Link {
  const { store } = process.machine;
  const link = store.create(writableDirectory(process, entry.parent, path), entry.name, entry.node.mode, path);
  store.contents.replace(link, entry.text());
  return link;
}

function isReplaceable(entry: Entry | undefined): entry is VirtualEntry {
  return entry instanceof VirtualEntry && entry.isReplaceable;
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
  if (directory.steps.length > MAX_DEPTH) fail("ENAMETOOLONG", path);
  // A slice would keep the whole text that it was cut from alive.
  return { directory, name: location.name.length < 13 ? location.name : ` ${location.name}`.slice(1) };
}

/** The place for a new entry. */
export function vacancy(process: Process, path: string, forDirectory: boolean): { directory: Link; name: string } {
  return claim(process, locatedName(process, path), path, forDirectory);
}

export function createEntry(process: Process, path: string, mode: number): void {
  const makesDirectory = (mode & S_IFMT) === S_IFDIR;
  const { directory, name } = vacancy(process, path, makesDirectory);
  const inherited = makesDirectory ? directory.node.mode & SET_GROUP_ID : 0;
  process.machine.store.create(directory, name, (mode & ~process.umask) | inherited, path);
}

/** An entry whose attributes the user may set. */
export function ownedLink(process: Process, path: string, followLast: boolean): Link {
  const entry = existing(process, path, followLast);
  requireChangeable(process, entry, path);
  if (isReplaceable(entry)) return copyToVolume(process, entry, path);
  return entry instanceof VirtualEntry || !process.machine.store.owns(entry.node) ? fail("EPERM", path) : entry;
}

/** Whether an entry is `ancestor` or lies below it. In memfs the root is its own parent. */
function isBelow(entry: Entry, ancestor: Entry | undefined): boolean {
  let above = entry;
  while (above !== ancestor && above.parent !== undefined && above.parent !== above) above = above.parent;
  return above === ancestor;
}

/** The number of levels in a tree. */
function heightOf(process: Process, top: Link): number {
  let height = 0;
  for (let level = [top]; level.length > 0; height++) {
    const next: Link[] = [];
    for (const { children } of level) {
      process.budget.fuel -= children.size;
      for (const [name, link] of children) if (link !== undefined && !isDots(name)) next.push(link);
    }
    level = next;
  }
  return height;
}

function detachable(process: Process, { directory, name, entry }: Location, path: string): Link {
  if (entry === undefined) fail("ENOENT", path);
  if (isDots(name)) fail("EBUSY", path);
  requireChangeable(process, directory, path);
  if (!(entry instanceof VirtualEntry) && process.machine.store.mountOf(entry)?.top === entry) fail("EBUSY", path);
  if (entry instanceof VirtualEntry || !allows(process, directory, W_OK | X_OK)) fail("EACCES", path);
  return entry;
}

function requireEmpty(process: Process, directory: Link, path: string): void {
  for (const name of directory.children.keys()) if (!isDots(name)) fail("ENOTEMPTY", path);
  if (virtualNames(process, directory).length > 0) fail("ENOTEMPTY", path);
}

/** Where a name that is to be made or removed is. A final slash does not lead through it, and is judged later. */
function locatedName(process: Process, path: string): Location {
  const location = located(process, stripTrailingSlashes(path), false);
  location.slashed = path.endsWith("/");
  return location;
}

export function removable(process: Process, path: string, asDirectory: boolean): Link {
  const location = locatedName(process, path);
  const { entry, name, slashed } = location;
  if (entry === undefined) fail("ENOENT", path);
  if (!asDirectory && (slashed || isDots(name))) fail(isDirectory(entry) ? "EISDIR" : "ENOTDIR", path);
  if (isDots(name) && stripTrailingSlashes(path) !== "/") fail(name === "." ? "EINVAL" : "ENOTEMPTY", path);
  const link = detachable(process, location, path);
  if (isDirectory(link) !== asDirectory) fail(asDirectory ? "ENOTDIR" : "EISDIR", path);
  if (asDirectory) requireEmpty(process, link, path);
  return link;
}

export function rename(process: Process, from: string, to: string): void {
  const source = locatedName(process, from);
  const target = locatedName(process, to);
  if (isDots(source.name) || isDots(target.name)) fail("EBUSY", from);
  if (source.entry === undefined) fail("ENOENT", from);
  const movesDirectory = isDirectory(source.entry);
  if ((source.slashed || target.slashed) && !movesDirectory) fail("ENOTDIR", source.slashed ? from : to);
  if (isBelow(target.directory, source.entry)) fail("EINVAL", to);
  if (isBelow(source.directory, target.entry)) fail("ENOTEMPTY", to);
  if (target.entry?.node === source.entry.node) return;
  const link = detachable(process, source, from);
  const replaced = isReplaceable(target.entry) ? undefined : target.entry && detachable(process, target, to);
  if (replaced && isDirectory(replaced) !== movesDirectory) fail(movesDirectory ? "ENOTDIR" : "EISDIR", to);
  // A directory that changes its parent has its `..` rewritten.
  if (movesDirectory && source.directory !== target.directory && !allows(process, link, W_OK)) fail("EACCES", from);
  if (replaced && movesDirectory) requireEmpty(process, replaced, to);
  const { directory, name } = claim(process, { ...target, entry: undefined }, to, movesDirectory);
  if (movesDirectory && directory.steps.length + heightOf(process, link) > MAX_DEPTH + 1) fail("ENAMETOOLONG", to);
  const { machine } = process;
  const oldPath = link.getPath();
  if (machine.store.mountOf(link) !== machine.store.mountOf(directory)) fail("EXDEV", to);
  machine.store.move(link, directory, name, replaced);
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
  for (let tries = 1; ; tries++) {
    try {
      return open(process, path, mode, permissions, allowDirectory);
    } catch (error) {
      if (!(error instanceof SystemError) || !process.machine.store.hasMounts) throw error;
      // Another process of the host may have made, replaced or removed the file since it was looked up.
      const isRace = RACES.includes(error.code) && tries < (error.code === "ENOENT" ? 2 : MAX_OPEN_TRIES);
      if (!isRace) throw error.code === "ESTALE" ? new SystemError(error.code, { path }) : error;
      time.moment++;
    }
  }
}

function createFile(
  store: Store,
  directory: Link,
  name: string,
  mode: Readonly<OpenMode>,
  permissions: number,
  path: string,
): OpenFile {
  // The host's disk lets only the call that makes a file ignore its permissions.
  const needed = store.mountOf(directory)?.disk === undefined ? 0 : OWNER_READS_AND_WRITES;
  const link = store.create(directory, name, S_IFREG | permissions | needed, path);
  const file = new OpenFile(store, link, mode);
  if ((permissions & needed) !== needed) store.setAttributes(link, { permissions });
  return file;
}

function open(
  process: Process,
  path: string,
  mode: Readonly<OpenMode>,
  permissions: number,
  allowDirectory: boolean,
): Channel {
  if (mode.create && path.endsWith("/") && locatedName(process, path).slashed) fail("EISDIR", path);
  const location = located(process, path, !mode.exclusive);
  const { entry } = location;
  const { store } = process.machine;
  if (entry === undefined) {
    if (!mode.create) fail("ENOENT", path);
    if (location.slashed) fail("EISDIR", path);
    const { directory, name } = claim(process, location, path, false);
    return createFile(store, directory, name, mode, permissions & 0o7777 & ~process.umask, path);
  }
  if (mode.exclusive) fail("EEXIST", path);
  if (mode.write && isDirectory(entry)) fail("EISDIR", path);
  if (!allows(process, entry, (mode.read ? R_OK : 0) | (mode.write ? W_OK : 0))) fail("EACCES", path);
  if (isDirectory(entry) && (!allowDirectory || entry instanceof VirtualEntry)) fail("EISDIR", path);
  if (!(entry instanceof VirtualEntry)) return openLink(process, entry, mode, path);
  const { channel } = entry;
  if (channel === undefined)
    return mode.write
      ? openLink(process, copyToVolume(process, entry, path), mode, path)
      : new ContentSource(entry.text());
  // As on Linux, /dev/fd/N opens a file anew, with an offset of its own.
  if (!(channel instanceof OpenFile)) return channel;
  if (mode.write && !channel.mode.write && !allows(process, channel.link, W_OK)) fail("EACCES", path);
  return openLink(process, channel.link, mode, path);
}

function openLink(process: Process, link: Link, mode: Readonly<OpenMode>, path: string): Channel {
  const { store } = process.machine;
  const { node } = link;
  requireInside(process, link, path);
  if ((node.mode & S_IFMT) === S_IFIFO) return new PipeEnd(store.fifo(node), !!mode.read, !!mode.write);
  if (mode.write) requireChangeable(process, link, path);
  const file = new OpenFile(store, link, mode, mode.truncate);
  if (mode.read && node.isFile()) store.onRead?.(link.getPath());
  return file;
}
