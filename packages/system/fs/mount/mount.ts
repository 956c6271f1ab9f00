// A source at a place in the tree. What scripts change there stays in memory, over the source, until it is saved. Only
// a writable host directory is changed at once, and only outside a run that may be undone.
import { SystemError } from "../../errors.js";
import { isDots, type Link, type Node, residentChildren } from "../memfs.js";
import { time } from "../moment.js";
import type { Quota } from "../quota.js";
import { Changes } from "./changes.js";
import { differencesOf } from "./differences.js";
import { HostDirectory } from "./host-directory.js";
import { HostFile } from "./host-file.js";
import { isLocal, Mirror, type MirroredLink, unwatch } from "./mirror.js";
import { childPath, type Source } from "./source.js";

/** "overlay" keeps writes in memory, "ro" refuses them, and "rw" also makes them in the source. */
export type MountMode = "overlay" | "ro" | "rw";

/** A directory's entries, those that a mount's source has included. */
export function childrenOf({ children }: Link): Link[] {
  return [...children.keys()].flatMap((name) => (isDots(name) ? [] : (children.get(name) ?? [])));
}

/** A link and all that is below it, each directory before what it holds. */
export function treeOf(top: Link): Link[] {
  const links = [top];
  for (const link of links) for (const child of childrenOf(link)) links.push(child);
  return links;
}

export class Mount {
  readonly changes = new Changes();
  readonly mirror: Mirror;
  /** Settles when the source is no longer being listed or saved to. */
  busy: Promise<unknown> | undefined = undefined;
  private readonly presumed: string[] = [];

  constructor(
    readonly top: Link,
    readonly source: Source,
    readonly mode: MountMode,
    /** The host's path or the Storage that it was made from. */
    readonly origin: unknown,
    quota: Quota,
  ) {
    this.mirror = new Mirror(top, source, this.changes, quota);
    for (const link of mode === "rw" ? residentChildren(top) : []) this.mirror.drop(link);
    // What was in the directory stays, over the source.
    for (const link of residentChildren(top)) this.receive(link);
    for (const path of this.changes.paths.keys()) this.changes.set(path, { base: undefined, wasRemoved: false });
    this.mirror.reviseTop();
  }

  /** The directory to make changes in at once, if they are to be. */
  get disk(): HostDirectory | undefined {
    const { source, changes } = this;
    const isDirect = this.mode === "rw" && changes.paths.size === 0 && changes.onUndo === undefined;
    return isDirect && source instanceof HostDirectory && !this.mirror.isPaused ? source : undefined;
  }

  private pathIn(directory: Link, name: string): string {
    return childPath(this.mirror.pathOf(directory), name);
  }

  /** Refuses beforehand what could not be saved afterwards. */
  private check(path: string, node: Node | undefined): void {
    if (this.mode === "rw") this.source.check(path, node && { mode: node.mode, target: node.symlink });
  }

  /** Adds an entry through `add`. `existing` is another name of the node. */
  create(directory: Link, name: string, node: Node, existing: Link | undefined, add: () => Link): Link {
    const { disk, mirror } = this;
    const path = this.pathIn(directory, name);
    this.check(path, node);
    if (existing === undefined) disk?.create(path, node.mode, node.symlink);
    else if (!isLocal(node)) disk?.link(mirror.pathOf(existing), path);
    const link = add();
    if (existing !== undefined) mirror.share(link, existing);
    if (disk === undefined) this.receive(link);
    else if (!isLocal(node)) {
      const entry = disk.entry(path);
      if (entry === undefined) throw new SystemError("ESTALE", { path });
      mirror.follow(link, path, entry);
    }
    return link;
  }

  /** Notes that an entry and what is below it have come from memory. */
  receive(link: Link): void {
    const path = this.mirror.pathOf(link);
    if (!this.mirror.isPaused) this.changes.claim(path, undefined);
    if (link.node.isDirectory()) this.mirror.watch(link, path);
    for (const child of residentChildren(link)) this.receive(child);
  }

  /** Notes that a file's content or attributes are about to change in memory. */
  claim(link: Link): void {
    if (this.mirror.isPaused || (isLocal(link.node) && this.disk !== undefined)) return;
    for (const name of this.mirror.namesOf(link))
      this.changes.claim(this.mirror.pathOf(name), (name as MirroredLink).seen);
  }

  /** Call before an entry leaves the tree. `isReplaced` leaves the disk to the move that follows. */
  remove(link: MirroredLink, isReplaced: boolean): void {
    const { disk } = this;
    const node: Node = link.node;
    const path = this.mirror.pathOf(link);
    if (disk !== undefined) {
      if (node.body instanceof HostFile && !isReplaced) node.body.holdAll();
      if (!isReplaced && !isLocal(node)) disk.remove(path, node);
      this.mirror.doubt(link);
      this.mirror.doubt(link.parent as Link);
    } else if (!this.mirror.isPaused) {
      if (!isReplaced && this.changes.paths.get(path)?.base !== null) this.check(path, undefined);
      this.changes.remove(path, link.seen);
    }
  }

  /** Throws if the source could not take the move. */
  checkMove(link: Link, directory: Link, name: string): void {
    const path = this.mirror.pathOf(link);
    if (this.changes.paths.get(path)?.base !== null) this.check(path, undefined);
    this.check(this.pathIn(directory, name), link.node);
  }

  moveOnDisk(disk: HostDirectory, link: Link, directory: Link, name: string, replaced: Link | undefined): void {
    const [from, to] = [this.mirror.pathOf(link), this.pathIn(directory, name)];
    const loser: Node | undefined = replaced?.node;
    if (loser?.body instanceof HostFile) loser.body.holdAll();
    if (!isLocal(link.node)) disk.rename(from, to, link.node.isDirectory());
    else if (loser !== undefined && !isLocal(loser)) disk.remove(to, loser);
    const rename = (moved: Link, path: string): void => {
      const { body }: Node = moved.node;
      if (body instanceof HostFile) body.path = path;
      for (const child of residentChildren(moved)) rename(child, childPath(path, child.name));
    };
    rename(link, to);
  }

  replaceOnDisk(link: MirroredLink, file: HostFile, content: Buffer, isInPlace: boolean): void {
    this.disk?.replace(file, content, isInPlace);
    link.seen &&= { ...link.seen, version: link.seen.version, identity: file.identity };
    time.moment++;
  }

  setAttributesOnDisk(link: Link, permissions: number | undefined, atime?: Date, mtime?: Date): void {
    if (isLocal(link.node) || this.mirror.namesOf(link).length === 0) return;
    this.disk?.setAttributes(this.mirror.pathOf(link), permissions, atime, mtime);
    this.mirror.doubt(link);
  }

  /** Notes that the entries of a tree, all of them in `links`, leave the place `from`. */
  release(links: readonly MirroredLink[], from: string): void {
    const depth = links[0].steps.length;
    for (const link of links) {
      this.changes.remove([from, ...link.steps.slice(depth)].join("/"), link.seen);
      unwatch(link);
    }
  }

  /** Keeps a directory in the tree until the source has been listed. */
  presume(directory: Link): void {
    const path = this.mirror.pathOf(directory);
    if (this.changes.has(path)) return;
    this.changes.set(path, { base: undefined, wasRemoved: false });
    this.presumed.push(path);
  }

  /** Call once the source is up to date. Changes that came without their bases take what it has now. */
  catchUp(): void {
    this.mirror.reviseTop();
    for (const path of this.presumed.splice(0))
      if (this.mode === "ro" || this.source.entry(path) !== undefined) this.changes.set(path, undefined);
    for (const { base } of this.changes.paths.values()) if (base === undefined) return void differencesOf(this);
  }

  /** Forgets the changes in memory. */
  discard(): void {
    for (const link of residentChildren(this.top)) this.mirror.drop(link);
    for (const path of [...this.changes.paths.keys()]) this.changes.set(path, undefined);
    (this.top as MirroredLink).seen = undefined;
    this.mirror.reviseTop();
  }
}
