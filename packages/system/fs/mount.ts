// A host directory inside the volume. Its entries are ordinary links and nodes, made when their directory is looked
// at, and compared with the disk again in each run. File content is read from the disk until a script changes it.
import { SystemError } from "../errors.js";
import { defer, type Link, type Node } from "./content.js";
import { HostDirectory, type HostPath, type HostStats } from "./host-directory.js";
import { forgetNode } from "./memfs.js";

/** "overlay" keeps writes in memory, "ro" refuses them, and "rw" also makes them on the disk. */
export type MountMode = "overlay" | "ro" | "rw";

/** Where an entry is on the disk. */
export interface Origin {
  parent: Origin | undefined;
  name: string;
  /** The disk's version that the node was made from. */
  stamp: string;
  /** The ctime that the node was given then. A script that sets its mode or times changes it. */
  ctime?: Date;
}

/** What a mount needs of the store. */
export interface MountHost {
  /** Changes at the start of each run. */
  readonly epoch: number;
  admitEntries(count: number): boolean;
}

function stampOf({ ino, size, mtimeMs, ctimeMs }: HostStats): string {
  return `${ino}:${size}:${mtimeMs}:${ctimeMs}`;
}

/** A directory's entries. Reading them through any of Map's methods first brings them up to date. */
export class MountedChildren extends Map<string, Link | undefined> {
  /** Why the disk could not be listed. */
  error: SystemError | undefined = undefined;
  /** The disk's names that have been shown. One that is no longer an entry was deleted in the overlay. */
  readonly shown = new Set<string>();
  private epoch = -1;

  constructor(
    private readonly host: MountHost,
    private readonly refresh: () => void,
  ) {
    super();
  }

  private current(): void {
    if (this.epoch === this.host.epoch) return;
    this.epoch = this.host.epoch;
    this.refresh();
  }

  override get(name: string): Link | undefined {
    this.current();
    return super.get(name);
  }

  override has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  override keys(): MapIterator<string> {
    this.current();
    return super.keys();
  }
}

/** A directory's entries as they are in memory, with no look at any disk. */
export function residentChildren(directory: Link): Link[] {
  const links: Link[] = [];
  for (const [name, link] of directory.children)
    if (link !== undefined && name !== "." && name !== "..") links.push(link);
  return links;
}

export class Mount {
  readonly disk: HostDirectory;
  private readonly origins = new WeakMap<Link, Origin>();

  constructor(
    private readonly host: MountHost,
    readonly top: Link,
    source: string,
    readonly mode: MountMode,
  ) {
    this.disk = new HostDirectory(source);
    this.mirror(top, { parent: undefined, name: "", stamp: "" }, this.disk.stat([]));
  }

  pathOf(link: Link): HostPath {
    const names: string[] = [];
    for (let origin = this.origins.get(link); origin?.parent !== undefined; origin = origin.parent)
      names.push(origin.name);
    return names.reverse();
  }

  /** Notes that an entry is now at this place on the disk. */
  place(link: Link, directory: Link, name: string): void {
    const parent = this.origins.get(directory);
    const origin = this.origins.get(link) ?? { parent, name, stamp: "" };
    this.origins.set(link, Object.assign(origin, { parent, name }));
    if (link.node.isDirectory()) this.watch(link);
  }

  /** Whether an entry is still where the disk has it and, if it is a file, has the disk's content. */
  isPristine(link: Link): boolean {
    const origin = this.origins.get(link);
    if (origin === undefined || (link.node.isFile() && (link.node as Node).deferred === undefined)) return false;
    return link === this.top || (origin.name === link.name && origin.parent === this.origins.get(link.parent as Link));
  }

  hasOwnAttributes(link: Link): boolean {
    return this.origins.get(link)?.ctime !== link.node.ctime;
  }

  private watch(directory: Link): void {
    if (directory.children instanceof MountedChildren) return;
    const children = new MountedChildren(this.host, () => this.refresh(directory, children));
    for (const [name, link] of directory.children) children.set(name, link);
    directory.children = children;
  }

  private mirror(link: Link, origin: Origin, stats: HostStats): void {
    const { node } = link;
    this.origins.set(link, origin);
    origin.stamp = stampOf(stats);
    origin.ctime = stats.ctime;
    Object.assign(node, {
      mode: stats.mode,
      atime: stats.atime,
      mtime: stats.mtime,
      ctime: stats.ctime,
      btime: stats.birthtime,
    });
    if (stats.isDirectory()) this.watch(link);
    else if (stats.isSymbolicLink()) node.symlink = this.disk.readLink(this.pathOf(link));
    else {
      const readAt = (position: number, length: number): Buffer => this.disk.read(this.pathOf(link), position, length);
      defer(node, { readAt, load: () => readAt(0, stats.size) }, stats.size);
    }
  }

  private refresh(directory: Link, children: MountedChildren): void {
    const { mtime, ctime } = directory.node;
    children.error = undefined;
    try {
      const onDisk = this.disk.list(this.pathOf(directory));
      for (const link of residentChildren(directory)) this.revise(link, onDisk.get(link.name), children);
      const added = [...onDisk].filter(
        ([name]) => !children.has(name) && (this.mode === "rw" || !children.shown.has(name)),
      );
      if (!this.host.admitEntries(added.length)) throw new SystemError("ENOSPC", { path: directory.getPath() });
      for (const [name, stats] of added) {
        const link = directory.createChild(name, directory.vol.createNode(stats.mode));
        children.shown.add(name);
        this.mirror(link, { parent: this.origins.get(directory), name, stamp: "" }, stats);
      }
    } catch (error) {
      if (!(error instanceof SystemError)) throw error;
      children.error = error;
    }
    Object.assign(directory.node, { mtime, ctime });
  }

  /** Follows the disk, unless the overlay has its own version. */
  private revise(link: Link, stats: HostStats | undefined, siblings: MountedChildren): void {
    const origin = this.origins.get(link);
    if (origin === undefined || (this.mode !== "rw" && !this.isPristine(link))) return;
    if (
      stats !== undefined &&
      stats.isDirectory() === link.node.isDirectory() &&
      stats.isFile() === link.node.isFile()
    ) {
      if (origin.stamp !== stampOf(stats)) this.mirror(link, origin, stats);
    } else if (this.mode === "rw" || !this.holdsChanges(link)) {
      link.parent?.deleteChild(link);
      forgetNode(link.vol, link.ino);
      siblings.shown.delete(link.name);
    }
  }

  private holdsChanges(link: Link): boolean {
    return !this.isPristine(link) || residentChildren(link).some((child) => this.holdsChanges(child));
  }
}
