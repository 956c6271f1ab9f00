// Showing a source in the tree. Its entries are ordinary links and nodes, made when they are looked at, and compared
// with the source again in each moment. A file is either the source's, at the source's own path, or wholly in memory.
import { SystemError } from "../../errors.js";
import { chargeOf } from "../body.js";
import { createNode, detach, isDots, type Link, type Node, residentChildren, setBody } from "../memfs.js";
import { time } from "../moment.js";
import type { Quota } from "../quota.js";
import { S_IFIFO, S_IFMT, S_IFREG } from "../stats.js";
import { Glimpse, Numbering } from "./glimpse.js";
import { HostDirectory, HostEntry } from "./host-directory.js";
import { childPath, isDirectoryEntry, type Source, type SourceEntry } from "./source.js";

/** A link with what the source had at its path when that was last looked at. */
export type MirroredLink = Link & { seen?: SourceEntry; checkedAt?: number };

/** What a mirror must know of the changes in memory, which hide the source. */
export interface Overlay {
  readonly isEmpty: boolean;
  has(path: string): boolean;
  /** Whether what the source has below a path is hidden too. */
  hidesBelow(path: string): boolean;
  /** How many names of a file with several have been removed. */
  removedNames(entry: SourceEntry): number;
  /** Notes that the entry at a path is now memory's own. */
  claim(path: string, base: SourceEntry | undefined): void;
}

/** A FIFO joins the processes of one shell, and is never a source's. */
export function isLocal(node: Node): boolean {
  return (node.mode & S_IFMT) === S_IFIFO;
}

/** A mounted directory's entries. `get`, `has` and `keys` first bring them up to date; Map's other methods do not. */
export class MountedChildren extends Map<string, Link | undefined> {
  /** Whether the source's entries at `path` show here. */
  showsSource = false;

  constructor(
    private readonly mirror: Mirror,
    readonly directory: Link,
    public path: string,
  ) {
    super(directory.children);
  }

  resident(name: string): MirroredLink | undefined {
    return super.get(name);
  }

  override get(name: string): Link | undefined {
    const link = this.resident(name);
    return link?.checkedAt === time.moment || isDots(name) ? link : this.mirror.revise(this, name, link);
  }

  override has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  /** `get` for a caller that changes nothing, and keeps nothing. */
  glance(name: string): Link | Glimpse | undefined {
    return super.has(name) ? this.get(name) : this.mirror.glance(this, name);
  }

  /** The names, each with whether the listing alone shows it to be a regular file of the host's. */
  list(): Map<string, boolean> {
    const listed = this.mirror.namesIn(this);
    for (const name of [...super.keys()]) if (!listed.has(name) && this.has(name)) listed.set(name, false);
    return listed;
  }

  override keys(): MapIterator<string> {
    return this.list().keys();
  }
}

/** The entry of a name as it is in memory. */
export function residentChild({ children }: Link, name: string): Link | undefined {
  return children instanceof MountedChildren ? children.resident(name) : children.get(name);
}

export function isAttached(link: Link): boolean {
  return link.parent !== undefined && link.parent.node.nlink > 0 && residentChild(link.parent, link.name) === link;
}

/** Makes a directory an ordinary one, with the entries that it has now. */
export function unwatch(directory: Link): void {
  if (directory.children instanceof MountedChildren) directory.children = new Map(directory.children);
}

export class Mirror {
  /** While set, the source is not looked at. */
  isPaused = false;
  /** A name of each file that has been seen, by the file's identity. */
  private readonly firstNames = new Map<string, MirroredLink>();
  /** All the names of the files that have several. */
  private readonly sharedNames = new WeakMap<Node, Set<Link>>();
  private readonly numbering: Numbering;
  /** A file is often measured and then opened. */
  private lastGlimpse: Glimpse | undefined = undefined;
  private glimpsedAt = 0;

  constructor(
    private readonly top: MirroredLink,
    private readonly source: Source,
    private readonly overlay: Overlay,
    private readonly quota: Quota,
  ) {
    this.numbering = new Numbering(top.vol);
    this.watch(top, "").showsSource = true;
  }

  pathOf(link: Link): string {
    return link.steps.slice(this.top.steps.length).join("/");
  }

  /** What scripts see at a path. Links are not followed. */
  find(path: string): MirroredLink | undefined {
    let link: Link | undefined = this.top;
    if (path !== "") for (const name of path.split("/")) link = link?.children.get(name);
    return link;
  }

  /** The names that a file has in the tree. */
  namesOf(link: Link): Link[] {
    return [...(this.sharedNames.get(link.node) ?? [link])].filter((name) => name === this.top || isAttached(name));
  }

  /** Has a file's names compared with the source again, and nothing else: the directories above them have not changed. */
  doubt(link: Link): void {
    for (const name of this.namesOf(link)) (name as MirroredLink).checkedAt = undefined;
  }

  share(link: Link, other: Link): void {
    this.sharedNames.set(link.node, (this.sharedNames.get(link.node) ?? new Set([other])).add(link));
  }

  watch(directory: Link, path: string): MountedChildren {
    const { children } = directory;
    if (children instanceof MountedChildren) return Object.assign(children, { path });
    const watched = new MountedChildren(this, directory, path);
    directory.children = watched;
    return watched;
  }

  reviseTop(): void {
    const entry = this.source.entry("");
    if (entry !== undefined && !this.overlay.has("")) this.follow(this.top, "", entry);
  }

  namesIn({ path, showsSource }: MountedChildren): Map<string, boolean> {
    const { source, overlay } = this;
    if (!showsSource || this.isPaused) return new Map();
    const listed =
      source instanceof HostDirectory
        ? source.list(path)
        : new Map([...source.names(path)].map((name) => [name, false]));
    if (!overlay.isEmpty) for (const name of listed.keys()) if (overlay.has(childPath(path, name))) listed.delete(name);
    return listed;
  }

  private glimpseOf(path: string): Glimpse | undefined {
    return this.glimpsedAt === time.moment && this.lastGlimpse?.path === path ? this.lastGlimpse : undefined;
  }

  /** `revise` for a name that has no link, which a regular file of the host's then does without. */
  glance(siblings: MountedChildren, name: string): Link | Glimpse | undefined {
    const { source, overlay } = this;
    const path = childPath(siblings.path, name);
    if (!(source instanceof HostDirectory) || !siblings.showsSource || this.isPaused || overlay.has(path))
      return this.revise(siblings, name, undefined);
    const known = this.glimpseOf(path);
    if (known !== undefined) return known;
    const entry = source.entry(path);
    if (entry === undefined) return undefined;
    const isUntouched = entry.nlink === 1 || !(this.firstNames.has(entry.identity) || overlay.removedNames(entry) > 0);
    const ino = (entry.mode & S_IFMT) === S_IFREG && isUntouched ? this.numbering.of(entry) : undefined;
    if (ino === undefined) return this.revise(siblings, name, undefined, entry);
    this.lastGlimpse = new Glimpse(source, path, entry, ino);
    this.glimpsedAt = time.moment;
    return this.lastGlimpse;
  }

  /** Follows the source, unless memory has its own version. `found` is the source's entry, if that is at hand. */
  revise(
    siblings: MountedChildren,
    name: string,
    known: MirroredLink | undefined,
    found?: SourceEntry,
  ): Link | undefined {
    if (this.isPaused || (known !== undefined && isLocal(known.node))) return known;
    const path = childPath(siblings.path, name);
    const isOwn = this.overlay.has(path);
    if (isOwn && !known?.node.isDirectory()) return known;
    const entry = siblings.showsSource ? (found ?? this.glimpseOf(path)?.entry ?? this.source.entry(path)) : undefined;
    // From now on the file has a node, which may be changed through any of its names.
    this.lastGlimpse = undefined;
    const link = isOwn ? known : this.reconcile(siblings.directory, name, path, known, entry);
    if (link === undefined) return undefined;
    if (link.node.isDirectory())
      this.watch(link, path).showsSource = isDirectoryEntry(entry) && !this.overlay.hidesBelow(path);
    link.checkedAt = time.moment;
    return link;
  }

  private reconcile(
    directory: Link,
    name: string,
    path: string,
    known: MirroredLink | undefined,
    entry: SourceEntry | undefined,
  ): MirroredLink | undefined {
    if (known !== undefined && entry !== undefined && isSameFile(known, entry)) return this.follow(known, path, entry);
    // A directory that the source has lost stays for the changes in it.
    if (known !== undefined && this.holdsChanges(known, path)) return known;
    // Finding out about the source is no change to the directory.
    const { node } = directory;
    const { mtime, ctime, nlink } = node;
    try {
      if (known !== undefined) this.drop(known);
      return entry && this.add(directory, name, path, entry);
    } finally {
      Object.assign(node, { nlink, mtime, ctime });
    }
  }

  private holdsChanges(link: Link, path: string): boolean {
    return residentChildren(link).some((child) => {
      const below = childPath(path, child.name);
      return this.overlay.has(below) || this.holdsChanges(child, below);
    });
  }

  private add(directory: Link, name: string, path: string, entry: SourceEntry): MirroredLink {
    if (!this.quota.tryReserve(0, 1))
      throw new SystemError("ENOSPC", { path }, "the mount has more than fileCount files");
    const first = entry.nlink > 1 && !isDirectoryEntry(entry) ? this.firstNames.get(entry.identity) : undefined;
    const isChanged = first !== undefined && this.namesOf(first).some((other) => this.overlay.has(this.pathOf(other)));
    const isShared =
      first !== undefined && (!isChanged || this.source.isRemote || first.seen?.version === entry.version);
    const node = isShared ? first.node : createNode(directory.vol, entry.mode);
    if (!isShared && node.isFile() && entry instanceof HostEntry) node.ino = this.numbering.take(entry) ?? node.ino;
    const link: MirroredLink = directory.createChild(name, node);
    if (isShared) this.share(link, first);
    if (!isShared || !isChanged) this.follow(link, path, entry);
    else {
      link.seen = entry;
      this.overlay.claim(path, entry);
    }
    // A change through one name has to be stored under each.
    if (!isShared) for (const other of this.source.namesOf(entry)) if (other !== path) this.find(other);
    return link;
  }

  /** Makes a link show what the source has. */
  follow(link: MirroredLink, path: string, entry: SourceEntry): MirroredLink {
    const node: Node = link.node;
    const { seen } = link;
    const held = seen?.identity === entry.identity || this.sharedNames.has(node) ? node.body : undefined;
    const body = node.isFile() ? this.source.body(path, entry, held) : undefined;
    link.seen = entry;
    const nlink = entry.nlink - (entry.nlink > 1 && node.isFile() ? this.overlay.removedNames(entry) : 0);
    if (
      body === node.body &&
      seen?.version === entry.version &&
      node.mode === entry.mode &&
      (node.nlink === nlink || node.isDirectory())
    )
      return link;
    if (body !== undefined && body !== node.body) {
      this.quota.add(-chargeOf(node), 0);
      setBody(node, body);
    }
    if (body !== undefined && !this.sharedNames.has(node)) this.firstNames.set(entry.identity, link);
    if (entry.target !== undefined) node.symlink = entry.target;
    const { mode, atime, mtime, ctime, btime } = entry;
    // In this order, since memfs's setters for the others also set the ctime.
    Object.assign(node, { mode, nlink, atime, mtime, btime, ctime });
    return link;
  }

  /** Forgets an entry and all that is below it. */
  drop(link: MirroredLink): void {
    for (const child of residentChildren(link)) this.drop(child);
    detach(link);
    this.forget(link);
    this.quota.add(link.node.nlink > 0 ? 0 : -chargeOf(link.node), -1);
  }

  /** Call when a file has lost a name in the source, which may give its identity to another. */
  forget({ seen, node }: MirroredLink): void {
    if (seen !== undefined && node.nlink <= 0 && this.firstNames.get(seen.identity)?.node === node)
      this.firstNames.delete(seen.identity);
  }
}

function isSameFile({ node, seen }: MirroredLink, entry: SourceEntry): boolean {
  if ((node.mode & S_IFMT) !== (entry.mode & S_IFMT)) return false;
  return node.isDirectory() || seen?.identity === entry.identity;
}
