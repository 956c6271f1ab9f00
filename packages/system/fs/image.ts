// The volume as a flat list and back: for the files that a shell starts with, for snapshots and for forks.
import type { Chunk } from "../../text/index.js";
import { SystemError } from "../errors.js";
import { Body } from "./body.js";
import { type Link, type Node, residentChildren } from "./memfs.js";
import { time } from "./moment.js";
import type { Base } from "./mount/changes.js";
import { residentChild } from "./mount/mirror.js";
import type { Mount, MountMode } from "./mount/mount.js";
import { parentPath } from "./mount/source.js";
import { isWithin, joinPath } from "./path.js";
import { S_IFDIR, S_IFMT } from "./stats.js";
import type { Store } from "./store.js";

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
  readonly content?: Chunk | Body;
  /** Of a symbolic link. */
  readonly target?: string;
  /** An earlier entry of which this is a hard link. */
  readonly sameAs?: string;
  /** An owner other than the user. */
  readonly owner?: { readonly uid: number; readonly gid: number };
}

/** A mount that has changes in memory. */
export interface MountImage {
  readonly path: string;
  readonly mode: MountMode;
  /** Each changed path in it, with the version that the source had then, if that is known, or null for nothing. */
  readonly bases: readonly (readonly [path: string, base?: Base])[];
}

export interface Image {
  /** A directory comes before what is in it. */
  readonly entries: readonly ImageEntry[];
  /** Paths of mounted files that were deleted in memory. An entry may have taken their place. */
  readonly removed: readonly string[];
  readonly mounts?: readonly MountImage[];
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
    entries.push(describe(store, link.node, path || "/"));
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
  const firstPaths = new Map<Node, string>();
  const visit = (link: Link, outer: Mount | undefined): void => {
    const mount = outer ?? store.mountOf(link);
    const { node } = link;
    const path = link.getPath() || "/";
    const isOwn = mount?.changes.has(mount.mirror.pathOf(link)) ?? true;
    if (!isOwn && !node.isDirectory()) return;
    const count = entries.push(describe(store, node, path, firstPaths.get(node)));
    if (node.nlink > 1 && !node.isDirectory() && !firstPaths.has(node)) firstPaths.set(node, path);
    if (mount?.changes.paths.size !== 0)
      for (const child of residentChildren(link).sort((a, b) => (a.name < b.name ? -1 : 1))) visit(child, mount);
    if (!isOwn && entries.length === count) entries.pop();
  };
  visit(store.root, undefined);
  const changed = store.mounts.filter(({ changes }) => changes.paths.size > 0);
  const removed = changed.flatMap(({ top, changes }) =>
    [...changes.paths].filter(([, { wasRemoved }]) => wasRemoved).map(([path]) => joinPath(top.getPath(), path)),
  );
  const mounts = changed.map(({ top, mode, changes }): MountImage => {
    const bases = [...changes.paths].map(([path, { base }]) =>
      base === undefined ? ([path] as const) : ([path, base] as const),
    );
    return { path: top.getPath(), mode, bases };
  });
  return { entries, removed, ...(mounts.length > 0 && { mounts }) };
}

export function describe(store: Store, node: Node, path: string, sameAs?: string): ImageEntry {
  const { mode, atime, mtime, ctime, btime, symlink, body, uid, gid } = node;
  if (sameAs !== undefined) return { path, mode, sameAs };
  return {
    path,
    mode: symlink === undefined ? mode : mode | 0o777,
    times: { atime, mtime, ctime, btime },
    content: node.isFile() ? (body ?? node.buf.subarray(0, node.getSize())) : undefined,
    target: symlink,
    owner: store.owns(node) ? undefined : { uid, gid },
  };
}

export function namesOf(path: string): string[] {
  return path.split("/").filter(Boolean);
}

export function findLink(store: Store, path: string): Link | undefined {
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
  for (const child of residentChildren(link)) removeTree(store, child);
  store.remove(link);
}

/** Whether it is no more than a new shell has at /tmp or /home, where a saved shell may have had a file or a link. */
function isBare(store: Store, link: Link): boolean {
  const isPlain = link.node.isDirectory() && link !== store.root && store.mountOf(link) === undefined;
  return isPlain && residentChildren(link).every((child) => isBare(store, child));
}

function place(store: Store, { path, mode, times, target, sameAs }: ImageEntry): Link {
  const names = namesOf(path);
  const name = names.pop();
  const directory = ensureDirectory(store, names, path);
  const existing = name === undefined ? directory : residentChild(directory, name);
  if (existing?.node.isDirectory()) {
    if ((mode & S_IFMT) === S_IFDIR) return existing;
    const givesWay = (times ?? sameAs) !== undefined && isBare(store, existing);
    if (!givesWay && (store.mountOf(existing)?.top ?? existing) === existing) throw new SystemError("EISDIR", { path });
  }
  if (existing !== undefined) removeTree(store, existing);
  if (sameAs === undefined) return store.create(directory, name as string, mode, path, target);
  store.addLink(directory, name as string, findLink(store, sameAs) as Link, path);
  return directory.children.get(name as string) as Link;
}

/** Does `work` on what is in memory alone, since a mount's source may have to be waited for. */
export function withoutSources<T>(store: Store, work: () => T): T {
  const { mounts } = store;
  for (const { mirror } of mounts) mirror.isPaused = true;
  try {
    return work();
  } finally {
    for (const { mirror } of mounts) mirror.isPaused = false;
    time.moment++;
  }
}

/** Makes what an image has in a mount the mount's changes. Gives the entries that are left out. */
function claimIn(mount: Mount, { entries, removed, mounts }: Image): ImageEntry[] {
  const top = mount.top.getPath();
  const inside = entries.filter(({ path }) => isWithin(top, path));
  const saved = mounts?.find(({ path }) => path === top);
  // Only changes that were on their way to a source may go on to it.
  if (mount.mode === "ro" ? saved?.mode !== "ro" : mount.mode === "rw" && saved?.mode !== "rw") {
    const file = inside.find(({ mode }) => (mode & S_IFMT) !== S_IFDIR);
    if (file === undefined) return inside;
    throw new SystemError("EROFS", { path: file.path }, "it lies in a mount that is not an overlay");
  }
  const bases = new Map(saved?.bases.map(([path, base]) => [path, base]));
  const ways = new Set([...bases.keys()].map(parentPath));
  for (const path of ways) ways.add(parentPath(path));
  const claim = (absolute: string, wasRemoved: boolean): void => {
    const path = absolute.slice(top.length + 1);
    if (bases.has(path) || !ways.has(path))
      mount.changes.set(path, { base: bases.get(path), wasRemoved: wasRemoved || mount.changes.hidesBelow(path) });
  };
  for (const path of removed) if (path !== top && isWithin(top, path)) claim(path, true);
  for (const { path } of inside) claim(path, false);
  return [];
}

/** Adds an image to the volume, within its quota but whatever the permissions. It never changes a mount's source. */
export function applyImage(store: Store, image: Image): void {
  const leftOut = new Set(store.mounts.flatMap((mount) => claimIn(mount, image)));
  const timed: [Node, FileTimes][] = [];
  withoutSources(store, () => {
    for (const path of image.removed) {
      const link = findLink(store, path);
      const mount = link && store.mountOf(link);
      if (mount?.changes.hidesBelow(mount.mirror.pathOf(link as Link))) removeTree(store, link as Link);
    }
    for (const entry of image.entries) {
      const { mode, content, times, owner } = entry;
      const link = leftOut.has(entry) ? undefined : place(store, entry);
      if (link === undefined || entry.sameAs !== undefined) continue;
      if (content instanceof Body) store.contents.setBody(link, content);
      else if (content !== undefined) store.contents.replace(link, content);
      link.node.mode = mode;
      if (owner !== undefined) Object.assign(link.node, owner);
      if (times !== undefined) timed.push([link.node, times]);
    }
  });
  for (const [node, { atime, mtime, ctime, btime }] of timed) Object.assign(node, { atime, mtime, ctime, btime });
}
