// How a mount's changes differ from a stored copy of them. That copy has the paths at which memory decides, and the
// directories on the way to them. The mirror makes and drops directories as it likes, so they are known by their paths.
import type { MountImage } from "./image.js";
import type { Link } from "./memfs.js";
import type { PathChange } from "./mount/changes.js";
import { residentChild } from "./mount/mirror.js";
import type { Mount, MountMode } from "./mount/mount.js";
import { parentPath } from "./mount/source.js";

export interface MountChange {
  readonly path: string;
  readonly mode: MountMode;
  /** With null for one at which the source decides again. */
  readonly paths: readonly (readonly [path: string, change: PathChange | null])[];
}

export type Names = (readonly [name: string, id: number | null])[];

/** How a mount's tracker has nodes stored. */
export interface NodeKeeper {
  /** Gives its id. */
  keepFile(link: Link): number;
  /** Gives its id, which is a new one unless it had one. */
  keepDirectory(link: Link, id: number | undefined, names: Names): number;
}

interface StoredDirectory {
  id: number | undefined;
  readonly names: Map<string, number>;
}

const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export class MountTracker {
  /** The paths that may have changed. They are relative to the mount, as all here are. */
  readonly marked = new Set<string>();
  readonly topPath: string;
  private readonly directories = new Map<string, StoredDirectory>();

  constructor(readonly mount: Mount) {
    this.topPath = mount.top.getPath();
  }

  /** Null if nothing of the mount is stored. */
  get topId(): number | null {
    return this.directories.get("")?.id ?? null;
  }

  /** Whether the mount has the very changes that were stored. */
  hasChanges(stored: MountImage | undefined): boolean {
    const { paths } = this.mount.changes;
    const { bases = [], mode = this.mount.mode } = stored ?? {};
    const isSame = bases.every(([path, base]) => paths.has(path) && paths.get(path)?.base === base);
    return isSame && mode === this.mount.mode && bases.length === paths.size;
  }

  /** Notes a stored entry, after its directory. Gives its link, if it has one. */
  learn(path: string, id: number): Link | undefined {
    const link = this.find(path);
    if (link?.node.isDirectory()) this.directories.set(path, { id, names: new Map() });
    if (path !== "") this.directories.get(parentPath(path))?.names.set(nameOf(path), id);
    return link;
  }

  /** What has changed, which from now on counts as stored. */
  take(keeper: NodeKeeper): MountChange {
    const { changes, mode } = this.mount;
    const paths = [...this.marked].map((path) => [path, changes.paths.get(path) ?? null] as const);
    for (const path of this.marked) this.marked.add(parentPath(path));
    const changedNames = new Map<string, Names>();
    // A directory comes after what is in it.
    for (const path of [...this.marked].sort((a, b) => b.length - a.length)) {
      const id = this.keep(path, changedNames.get(path) ?? [], keeper);
      if (path === "") break;
      const [parent, name] = [parentPath(path), nameOf(path)];
      const directory = this.directories.get(parent) ?? { id: undefined, names: new Map() };
      if ((directory.names.get(name) ?? null) === id) continue;
      this.directories.set(parent, directory);
      if (id === null) directory.names.delete(name);
      else directory.names.set(name, id);
      if (!changedNames.has(parent)) changedNames.set(parent, []);
      changedNames.get(parent)?.push([name, id]);
    }
    this.marked.clear();
    return { path: this.topPath, mode, paths };
  }

  private keep(path: string, changedNames: Names, keeper: NodeKeeper): number | null {
    const link = this.find(path);
    const isOwn = this.mount.changes.has(path);
    const { id, names = new Map() } = this.directories.get(path) ?? {};
    this.directories.delete(path);
    if (link === undefined) return null;
    if (!link.node.isDirectory()) return isOwn ? keeper.keepFile(link) : null;
    if (!isOwn && names.size === 0) return null;
    const kept = keeper.keepDirectory(link, id, changedNames);
    this.directories.set(path, { id: kept, names });
    return kept;
  }

  /** Looks only at what is in memory. */
  private find(path: string): Link | undefined {
    return path
      .split("/")
      .filter(Boolean)
      .reduce((link: Link | undefined, name) => link && residentChild(link, name), this.mount.top);
  }
}
