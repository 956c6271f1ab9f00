// The volume as a flat list and back: for the files that a shell starts with, for snapshots and for forks.
import type { Chunk } from "../../text/index.js";
import { SystemError } from "../errors.js";
import { contentOf, type Deferred, defer, type Link, type Node } from "./content.js";
import { MountedChildren, residentChildren } from "./mount.js";
import { S_IFDIR, S_IFMT } from "./stats.js";
import type { Store } from "./store.js";

export type { Deferred };

export interface FileTimes {
  readonly atime: Date;
  readonly mtime: Date;
  readonly ctime: Date;
  readonly btime: Date;
}

export interface ImageEntry {
  /** Absolute and normalised. */
  readonly path: string;
  /** With the type. */
  readonly mode: number;
  readonly times?: FileTimes;
  readonly content?: Chunk | Deferred;
  /** Of a symbolic link. */
  readonly target?: string;
  /** An earlier entry of which this is a hard link. */
  readonly sameAs?: string;
  /** An owner other than the user. */
  readonly owner?: { readonly uid: number; readonly gid: number };
}

export interface Image {
  /** A directory comes before what is in it. */
  readonly entries: readonly ImageEntry[];
  /** Paths of mounted files that were deleted in the overlay. */
  readonly removed: readonly string[];
  /** If it is partial: it has what is at or below these paths, and the directories above them. */
  readonly only?: readonly string[];
}

/** For each path and each directory above it, whether all that is below is wanted too. */
function selection(paths: readonly string[]): Map<string, boolean> {
  const wanted = new Map<string, boolean>();
  for (const path of paths) {
    for (let end = path.indexOf("/", 1); end > 0; end = path.indexOf("/", end + 1))
      wanted.set(path.slice(0, end), false);
  }
  for (const path of paths) wanted.set(path, true);
  return wanted;
}

/** The part of the volume at `paths`, or all of it where mounts or hard links tie those paths to others. */
export function capturePart(store: Store, paths: readonly string[]): Image {
  if (paths.length === 0) return { entries: [], removed: [], only: paths };
  if (store.hasMounts || store.hasHardLinks || paths.includes("/")) return captureImage(store);
  const wanted = selection(paths);
  const entries: ImageEntry[] = [];
  const visit = (link: Link, path: string, isWhole: boolean): void => {
    entries.push(describe(store, link.node, path || "/", undefined));
    for (const child of residentChildren(link)) {
      const isChildWhole = isWhole || wanted.get(`${path}/${child.name}`);
      if (isChildWhole !== undefined) visit(child, `${path}/${child.name}`, isChildWhole);
    }
  };
  visit(store.root, "", false);
  return { entries, removed: [], only: paths };
}

/** The content in it is not copied. Of a mount it has only what was changed in memory. */
export function captureImage(store: Store): Image {
  const entries: ImageEntry[] = [];
  const removed: string[] = [];
  const firstPaths = new Map<Node, string>();
  const visit = (link: Link, isMoved: boolean): void => {
    const mount = store.mountOf(link);
    const node: Node = link.node;
    const path = link.getPath() || "/";
    if (mount !== undefined && mount.mode !== "overlay") return;
    const isOnDisk = !isMoved && mount?.isPristine(link) === true;
    if (!isOnDisk || node.isDirectory() || mount?.hasOwnAttributes(link))
      entries.push(describe(store, node, path, firstPaths.get(node)));
    if (node.nlink > 1 && !node.isDirectory() && !firstPaths.has(node)) firstPaths.set(node, path);
    const { children } = link;
    // A directory that was moved in the overlay has to be read whole.
    if (!isOnDisk) children.keys();
    else if (children instanceof MountedChildren)
      removed.push(...[...children.shown].filter((name) => !children.has(name)).map((name) => `${path}/${name}`));
    for (const child of residentChildren(link).sort((a, b) => (a.name < b.name ? -1 : 1)))
      visit(child, mount !== undefined && !isOnDisk);
  };
  visit(store.root, false);
  return { entries, removed };
}

function describe(store: Store, node: Node, path: string, sameAs: string | undefined): ImageEntry {
  const { mode, atime, mtime, ctime, btime, symlink, deferred, uid, gid } = node;
  if (sameAs !== undefined) return { path, mode, sameAs };
  const content = !node.isFile()
    ? undefined
    : deferred?.readAt === undefined
      ? (deferred ?? node.buf.subarray(0, contentOf(node).size))
      : (deferred.load() as Buffer);
  const owner = store.owns(node) ? undefined : { uid, gid };
  return {
    path,
    mode: symlink === undefined ? mode : mode | 0o777,
    times: { atime, mtime, ctime, btime },
    content,
    target: symlink,
    owner,
  };
}

function namesOf(path: string): string[] {
  return path.split("/").filter(Boolean);
}

function findLink(store: Store, path: string): Link | undefined {
  return namesOf(path).reduce((link: Link | undefined, name) => link?.children.get(name), store.root);
}

/** The directory at `names`, made if need be. Links are not followed. */
export function ensureDirectory(store: Store, names: readonly string[], path: string): Link {
  let directory = store.root;
  for (const name of names) {
    directory = directory.children.get(name) ?? store.create(directory, name, S_IFDIR | 0o755, path);
    if (!directory.node.isDirectory()) throw new SystemError("ENOTDIR", { path });
  }
  return directory;
}

function removeTree(store: Store, link: Link): void {
  link.children.keys();
  for (const child of residentChildren(link)) removeTree(store, child);
  store.remove(link);
}

function place(store: Store, { path, mode, target, sameAs }: ImageEntry): Link {
  const names = namesOf(path);
  const name = names.pop();
  const directory = ensureDirectory(store, names, path);
  const existing = name === undefined ? directory : directory.children.get(name);
  if (existing?.node.isDirectory() && (mode & S_IFMT) === S_IFDIR) return existing;
  if (existing?.node.isDirectory() && store.mountOf(existing) === undefined) throw new SystemError("EISDIR", { path });
  if (existing !== undefined) removeTree(store, existing);
  if (sameAs === undefined) return store.create(directory, name as string, mode, path, target);
  store.addLink(directory, name as string, (findLink(store, sameAs) as Link).node, path);
  return directory.children.get(name as string) as Link;
}

/** Adds an image to the volume, within its quota but whatever the permissions. It never changes a host's disk. */
export function applyImage(store: Store, { entries, removed }: Image): void {
  const isInOverlay = (path: string): boolean => {
    const nearest = namesOf(path).reduce((link, name) => link.children.get(name) ?? link, store.root);
    return (store.mountOf(nearest)?.mode ?? "overlay") === "overlay";
  };
  for (const path of removed) {
    const link = findLink(store, path);
    if (link !== undefined && store.mountOf(link)?.mode === "overlay") removeTree(store, link);
  }
  const timed: [Node, FileTimes][] = [];
  for (const entry of entries) {
    const { path, mode, content, times, owner } = entry;
    if (store.hasMounts && !isInOverlay(path)) {
      if ((mode & S_IFMT) === S_IFDIR) continue;
      throw new SystemError("EROFS", { path }, "it lies in a mount that is not an overlay");
    }
    const link = place(store, entry);
    if (entry.sameAs !== undefined) continue;
    if (typeof content === "string" || Buffer.isBuffer(content)) store.replace(link, content);
    else if (content !== undefined) {
      defer(link.node, content, 0);
      store.hasSuppliedFiles = true;
    }
    link.node.mode = mode;
    if (owner !== undefined) Object.assign(link.node, owner);
    if (times !== undefined) timed.push([link.node, times]);
  }
  for (const [node, { atime, mtime, ctime, btime }] of timed) Object.assign(node, { atime, mtime, ctime, btime });
}
