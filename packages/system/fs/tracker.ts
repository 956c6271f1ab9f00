// How the volume differs from a stored copy of it. It goes by nodes and not by paths, so that a file with two names
// changes once, and what is moved stays as it is.
import { describe, type ImageEntry, type MountImage } from "./image.js";
import { type Link, type Node, residentChildren } from "./memfs.js";
import type { Mount } from "./mount/mount.js";
import { type MountChange, MountTracker, type Names } from "./mount-tracker.js";
import { isWithin } from "./path.js";
import type { Store } from "./store.js";

const BLOCK_BYTES = 4096;
/** A script can make and remove names without end. Past this many, the tracker gives up. */
const MOST_NAMES = 2 ** 16;

export interface NodeChange {
  readonly id: number;
  /** Its path is empty, and its content is what follows the bytes that are kept. */
  readonly entry: ImageEntry;
  /** How many of the stored bytes stay, but for `patches`. */
  readonly kept: number;
  readonly patches: readonly (readonly [position: number, bytes: Buffer])[];
  /** Those of a directory that have changed, each with the node that it now leads to. */
  readonly names: Readonly<Names>;
}

export interface VolumeChanges {
  readonly nodes: readonly NodeChange[];
  readonly mounts: readonly MountChange[];
}

export interface StoredCopy {
  /** The node at each path. A directory comes before what is in it. */
  readonly ids: ReadonlyMap<string, number>;
  /** All ids are below it. */
  readonly nextId: number;
  readonly mounts: readonly MountImage[];
}

/** What has happened to a node since it was stored. */
interface Marks {
  readonly link: Link;
  readonly names: Set<string>;
  readonly blocks: Set<number>;
  kept: number;
}

export class Tracker {
  /** No fewer than the volume has, as of the last `take`. */
  private entryCount = 0;
  private longestPath = 0;
  private markedNames = 0;
  private readonly ids = new WeakMap<Node, number>();
  /** Only stored nodes are marked. A new one is found through its directory, and taken whole. */
  private readonly marked = new Map<Node, Marks>();
  private readonly mounts = new Map<Mount | undefined, MountTracker>();

  private constructor(
    private readonly store: Store,
    private nextId: number,
  ) {}

  /** Undefined if the volume has other paths than the copy, or can change without the store. */
  static start(store: Store, copy: StoredCopy): Tracker | undefined {
    store.tracker = undefined;
    if (isSaving(store) || store.isBorrowed || store.mountOf(store.root) !== undefined) return undefined;
    const tracker = new Tracker(store, copy.nextId);
    if (tracker.followMounts(copy) && tracker.followRest(copy)) store.tracker = tracker;
    return store.tracker;
  }

  private followMounts({ ids, mounts }: StoredCopy): boolean {
    const unmatched = new Map(mounts.map((image) => [image.path, image]));
    for (const mount of this.store.mounts) {
      const tracker = new MountTracker(mount);
      const { topPath } = tracker;
      if (!tracker.hasChanges(unmatched.get(topPath))) return false;
      unmatched.delete(topPath);
      this.mounts.set(mount, tracker);
      mount.changes.onChange = (path) => this.store.tracker?.markInMount(mount, path);
      for (const [path, id] of ids) {
        if (!isWithin(topPath, path)) continue;
        const link = tracker.learn(path.slice(topPath.length + 1), id);
        if (link === undefined) return false;
        if (!link.node.isDirectory()) this.ids.set(link.node, id);
        this.count(path);
      }
    }
    return unmatched.size === 0;
  }

  private followRest({ ids }: StoredCopy): boolean {
    const links = [this.store.root];
    for (const link of links) {
      const path = link.getPath() || "/";
      const id = ids.get(path);
      if (id === undefined) return false;
      this.ids.set(link.node, id);
      this.count(path);
      for (const child of residentChildren(link)) if (this.store.mountOf(child) === undefined) links.push(child);
    }
    return this.entryCount === ids.size;
  }

  private count(path: string): void {
    this.entryCount++;
    this.longestPath = Math.max(this.longestPath, path.length);
  }

  /** The number of paths, and the length of the longest, are no more than these. */
  get extent(): { entryCount: number; longestPath: number } {
    return { entryCount: this.entryCount, longestPath: this.longestPath };
  }

  /** Call before a node changes. */
  touch(link: Link): Marks | undefined {
    const node: Node = link.node;
    const mount = node.isDirectory() ? this.store.mountOf(link) : undefined;
    if (mount !== undefined) this.markInMount(mount, mount.mirror.pathOf(link));
    let marks = this.marked.get(node);
    if (marks === undefined && this.ids.has(node)) {
      const kept = node.isFile() && node.body === undefined ? node.getSize() : 0;
      marks = { link, names: new Set(), blocks: new Set(), kept };
      this.marked.set(node, marks);
    }
    return marks;
  }

  /** Call when a name comes, goes or leads elsewhere. */
  rename(directory: Link, name: string): void {
    const names = this.touch(directory)?.names;
    if (names?.has(name) === false && ++this.markedNames <= MOST_NAMES) names.add(name);
  }

  /** What a writable mount changes is its source's to keep. */
  private markInMount(mount: Mount, path: string): void {
    const marked = mount.mode === "rw" ? undefined : this.mounts.get(mount)?.marked;
    if (marked?.has(path) === false && ++this.markedNames <= MOST_NAMES) marked.add(path);
  }

  /** Call before bytes are written at a position. */
  overwrite(link: Link, start: number, length: number): void {
    const marks = this.touch(link);
    if (marks === undefined || start >= marks.kept) return;
    const end = Math.min(start + length, marks.kept);
    for (let block = Math.floor(start / BLOCK_BYTES); block * BLOCK_BYTES < end; block++) marks.blocks.add(block);
  }

  /** Call before all but the first `size` bytes are dropped. */
  cut(link: Link, size: number): void {
    const marks = this.touch(link);
    if (marks !== undefined) marks.kept = Math.min(marks.kept, size);
  }

  /**
   * What has changed, which from now on counts as stored. The content is not copied. Undefined if it has given up, or if
   * a mount has moved or has changes yet to save.
   */
  take(): VolumeChanges | undefined {
    const trackers = [...this.mounts.values()];
    const hasMoved = trackers.some(({ mount, topPath }) => mount.top.getPath() !== topPath);
    if (this.markedNames > MOST_NAMES || hasMoved || isSaving(this.store)) return undefined;
    const nodes: NodeChange[] = [];
    const pending: Marks[] = [];
    for (const [node, marks] of this.marked) {
      if (node.nlink === 0 && node.isFile()) this.ids.delete(node);
      else pending.push(marks);
    }
    this.marked.clear();
    this.markedNames = 0;
    const idOf = (link: Link): number => {
      const isNew = !this.ids.has(link.node);
      if (isNew) {
        this.ids.set(link.node, this.nextId++);
        pending.push({
          link,
          names: new Set(residentChildren(link).map(({ name }) => name)),
          blocks: new Set(),
          kept: 0,
        });
      }
      this.entryCount++;
      this.measure(link, link.getPath().length, !isNew);
      return this.ids.get(link.node) as number;
    };
    const keepDirectory = (link: Link, known: number | undefined, names: Names): number => {
      const id = known ?? this.nextId++;
      this.count(link.getPath());
      nodes.push({ id, names, entry: describe(this.store, link.node, ""), kept: 0, patches: [] });
      return id;
    };
    const mounts: MountChange[] = [];
    for (const tracker of trackers.filter(({ marked }) => marked.size > 0)) {
      const { topId, mount } = tracker;
      mounts.push(tracker.take({ keepFile: idOf, keepDirectory }));
      if (tracker.topId === topId) continue;
      const link = mount.top.parent as Link;
      pending.push({ link, names: new Set([mount.top.name]), blocks: new Set(), kept: 0 });
    }
    for (const marks of pending) {
      const { node, children } = marks.link;
      const names = [...marks.names].map((name) => {
        const child = children.get(name);
        const mounted = child && this.mounts.get(this.store.mountOf(child));
        return [name, child === undefined ? null : mounted === undefined ? idOf(child) : mounted.topId] as const;
      });
      const entry = describe(this.store, node, "");
      nodes.push({ id: this.ids.get(node) as number, names, ...withoutKept(entry, marks) });
    }
    return { nodes, mounts };
  }

  private measure(link: Link, length: number, hasMoved: boolean): void {
    this.longestPath = Math.max(this.longestPath, length);
    if (hasMoved) for (const child of residentChildren(link)) this.measure(child, length + 1 + child.name.length, true);
  }
}

/** What a mount has yet to save stops being a change of its own accord. */
function isSaving({ mounts }: Store): boolean {
  return mounts.some(({ mode, changes }) => mode === "rw" && !changes.isEmpty);
}

function withoutKept(entry: ImageEntry, marks: Marks): Pick<NodeChange, "entry" | "kept" | "patches"> {
  const { content } = entry;
  if (!(content instanceof Uint8Array)) return { entry, kept: 0, patches: [] };
  const kept = Math.min(marks.kept, content.length);
  const patches = [...marks.blocks]
    .map((block) => block * BLOCK_BYTES)
    .filter((start) => start < kept)
    .map((start) => [start, content.subarray(start, Math.min(start + BLOCK_BYTES, kept))] as const);
  return { entry: { ...entry, content: content.subarray(kept) }, kept, patches };
}
