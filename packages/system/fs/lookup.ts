// Path resolution as Linux does it: one component at a time, with `..` taken after links are followed.
import { unshare } from "../../text/index.js";
import { type ErrorCode, SystemError } from "../errors.js";
import type { Process } from "../process.js";
import { isDots } from "./memfs.js";
import type { Glimpse } from "./mount/glimpse.js";
import { MountedChildren } from "./mount/mirror.js";
import { isWithin, NAME_MAX, PATH_MAX } from "./path.js";
import { grants, S_IFDIR, S_IFMT, X_OK } from "./stats.js";
import { type Entry, VirtualEntry, virtualChild } from "./virtual.js";

const MAX_LINK_HOPS = 40;
const SLASH = 47;
/** A directory with all of these may be searched whoever owns it. */
const SEARCH_BITS = 0o111;

/** Where a path leads. */
export interface Location<Last = Entry> {
  directory: Entry;
  /** The last component: "." for the root. */
  name: string;
  /** Undefined if the directory has no such name. */
  entry: Last | undefined;
  /** Whether the path ends in a slash, and so can only mean a directory. */
  slashed: boolean;
}

export function isDirectory(entry: Entry | Glimpse): boolean {
  return (entry.node.mode & S_IFMT) === S_IFDIR;
}

export function allows(process: Process, entry: Entry, rights: number): boolean {
  if (!(entry instanceof VirtualEntry)) return process.machine.store.allows(entry.node, rights);
  return grants(entry.node.mode, entry.node.uid !== 0, false, rights);
}

function childOf(process: Process, directory: Entry, name: string): Entry | undefined {
  if (name === ".") return directory;
  if (name === "..") return directory.parent ?? directory;
  return directory.children?.get(name) ?? virtualChild(process, directory, name);
}

/** `childOf` for a caller that changes nothing, and keeps nothing. */
export function glanceAt(process: Process, directory: Entry, name: string): Entry | Glimpse | undefined {
  const { children } = directory;
  if (!(children instanceof MountedChildren) || isDots(name)) return childOf(process, directory, name);
  return children.glance(name) ?? virtualChild(process, directory, name);
}

// Commands look up many paths from one cwd, so its components are kept.
let lastCwd = "/";
let lastCwdNames: string[] = [];

function workingDirectory(process: Process): Entry | undefined {
  if (process.cwd !== lastCwd) {
    lastCwd = process.cwd;
    lastCwdNames = lastCwd.split("/").filter(Boolean);
  }
  let entry: Entry | undefined = process.machine.store.root;
  for (let at = 0; entry !== undefined && at < lastCwdNames.length; at++)
    entry = childOf(process, entry, lastCwdNames[at]);
  return entry;
}

/** Why a path leads nowhere: an error, or "outside" the policy's root. */
export type Obstacle = ErrorCode | "outside";

/** Whether the policy's root leaves an entry out. Virtual entries are never left out. */
export function isOutside({ machine: { policy } }: Process, entry: Entry): boolean {
  return (
    policy.root !== undefined && !(entry instanceof VirtualEntry) && !isWithin(policy.root, entry.getPath() || "/")
  );
}

/** From above the root, a path may only go on towards it or to what is virtual, and learns nothing of the rest. */
function childFromOutside(process: Process, directory: Entry, name: string): Entry | undefined {
  const leadsIn =
    name === "." || name === ".." || isWithin(`${directory.getPath()}/${name}`, process.machine.policy.root as string);
  return leadsIn ? childOf(process, directory, name) : virtualChild(process, directory, name);
}

/** How the last name of a path is looked up. */
type Finder<Last> = (process: Process, directory: Entry, name: string) => Entry | Last | undefined;

/** Gives an obstacle rather than throwing, since a missing file is often the expected answer. */
export function locate<Last extends Entry | Glimpse = Entry>(
  process: Process,
  path: string,
  followLast: boolean,
  findLast: Finder<Last> = childOf,
): Location<Entry | Last> | Obstacle {
  try {
    return resolve(process, path, followLast, findLast);
  } catch (error) {
    // From a mount's source.
    if (error instanceof SystemError) return error.code;
    throw error;
  }
}

function resolve<Last extends Entry | Glimpse>(
  process: Process,
  path: string,
  followLast: boolean,
  findLast: Finder<Last>,
): Location<Entry | Last> | Obstacle {
  if (path === "") return "ENOENT";
  if (path.length >= PATH_MAX) return "ENAMETOOLONG";
  if (path.includes("\0")) return "EINVAL";
  const { root } = process.machine.store;
  let directory = path.charCodeAt(0) === SLASH ? root : workingDirectory(process);
  if (directory === undefined) return "ENOENT";
  process.budget.fuel--;
  const hasRoot = process.machine.policy.root !== undefined;
  let rest = path;
  let hops = 0;
  let start = skipSlashes(rest, 0);
  while (start < rest.length) {
    if ((directory.node.mode & (S_IFMT | SEARCH_BITS)) !== (S_IFDIR | SEARCH_BITS)) {
      if (!isDirectory(directory)) return "ENOTDIR";
      if (!allows(process, directory, X_OK)) return "EACCES";
    }
    const slash = rest.indexOf("/", start);
    const end = slash < 0 ? rest.length : slash;
    const name = rest.slice(start, end);
    start = skipSlashes(rest, end);
    const isLast = start === rest.length;
    const isFenced: boolean = hasRoot && isOutside(process, directory);
    const entry: Entry | Last | undefined = isFenced
      ? childFromOutside(process, directory, name)
      : (isLast ? findLast : childOf)(process, directory, name);
    if (entry === undefined) {
      if (isFenced) return "outside";
      if (name.length > NAME_MAX / 3 && Buffer.byteLength(name) > NAME_MAX) return "ENAMETOOLONG";
      return isLast ? { directory, name: unshare(name), entry, slashed: slash >= 0 } : "ENOENT";
    }
    const target: string | undefined = entry.node.symlink;
    if (target !== undefined && (followLast || !isLast)) {
      if (++hops > MAX_LINK_HOPS) return "ELOOP";
      if (target.charCodeAt(0) === SLASH) directory = root;
      rest = target + rest.slice(end);
      start = skipSlashes(rest, 0);
    } else if (!isLast) directory = entry as Entry;
    else return slash >= 0 && !isDirectory(entry) ? "ENOTDIR" : { directory, name, entry, slashed: slash >= 0 };
  }
  return { directory, name: ".", entry: directory, slashed: true };
}

function skipSlashes(path: string, from: number): number {
  let at = from;
  while (at < path.length && path.charCodeAt(at) === SLASH) at++;
  return at;
}

/** The entry that a path names. A final slash makes a link to a directory mean the directory. */
export function find(process: Process, path: string, followLast: boolean): Entry | Obstacle {
  const location = locate(process, path, followLast || path.endsWith("/"));
  return typeof location === "string" ? location : (location.entry ?? "ENOENT");
}

/** `find` for a caller that changes nothing, and keeps nothing. */
export function glance(process: Process, path: string, followLast: boolean): Entry | Glimpse | Obstacle {
  const location = locate(process, path, followLast || path.endsWith("/"), glanceAt);
  return typeof location === "string" ? location : (location.entry ?? "ENOENT");
}
