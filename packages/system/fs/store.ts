import type { Volume } from "memfs";
import { type Chunk, NO_BYTES, toBytes } from "../../text/index.js";
import { type Awaitable, andThen, detach } from "../awaitable.js";
import { SystemError } from "../errors.js";
import { USER } from "../identity.js";
import { Pipe } from "../io/pipe.js";
import type { Limits } from "../limits.js";
import { type Change, ChangeLog } from "./change-log.js";
import { adopt, type Link, makeRoom, type Node, residentSize, setContent } from "./content.js";
import { createTree, forgetNode, type Tree, volumeOver } from "./memfs.js";
import { Mount, type MountMode } from "./mount.js";
import { Quota } from "./quota.js";
import { grants, type Inode, S_IFDIR, S_IFLNK, S_IFMT, Stats, VOLUME_DEVICE } from "./stats.js";
import { Transaction } from "./transaction.js";

type VolumeEvent = Parameters<Tree["changes"]["emit"]>[0];

/** memfs's numbers for the events behind `volume.watch`. */
const EVENTS = { create: 0, delete: 1, write: 2, attributes: 3, move: 4 } as const;

export interface Attributes {
  permissions?: number;
  atime?: Date;
  mtime?: Date;
}

function announce(type: keyof typeof EVENTS, link: Link, oldSteps?: string[]): void {
  const { changes } = link.vol;
  if (changes.listeners.size === 0) return;
  changes.emit({ type: EVENTS[type], steps: link.steps, node: link.node, link, oldSteps } as VolumeEvent);
}

function attach(link: Link, directory: Link): void {
  directory.setChild(link.name, link);
  link.vol.inodes[link.ino] = link.node;
  announce("create", link);
}

function takeOut(link: Link): void {
  const { node } = link;
  announce("delete", link);
  link.parent?.deleteChild(link);
  node.nlink = node.isDirectory() ? 0 : node.nlink - 1;
  if (node.nlink > 0) return;
  node.del();
  forgetNode(link.vol, node.ino);
}

function relink(link: Link, directory: Link, name: string): void {
  const oldSteps = link.steps;
  link.parent?.deleteChild(link);
  link.name = name;
  link.steps = [...directory.steps, name];
  directory.setChild(name, link);
  link.node.ctime = new Date();
  announce("move", link, oldSteps);
}

/**
 * A memfs volume and the only code that changes it. Each change passes the quota, reaches the disk if it is in a
 * writable mount, is noted for undoing and is logged. Paths and permissions are the business of FileSystem. The
 * volume is made when first needed.
 */
export class Store {
  readonly quota: Quota;
  epoch = 0;
  hasSuppliedFiles = false;
  /** Off while the files that a shell starts with are laid out. */
  logsChanges = true;
  /** Whether a file has ever had two names, so that a change may show at a path that the log does not give. */
  hasHardLinks = false;
  /** Told of each regular file that is opened for reading. */
  onRead: ((path: string) => void) | undefined = undefined;
  private opened: Tree | undefined = undefined;
  private shown: Volume | undefined = undefined;
  /** memfs stamps nodes with the host's ids and checks the host's own calls against them. Scripts see them as `user`. */
  private hostUid = 0;
  private hostGid = 0;
  private fifos: WeakMap<Node, Pipe> | undefined = undefined;
  private mounts: Map<Link, Mount> | undefined = undefined;
  private log: ChangeLog | undefined = undefined;
  private transaction: Transaction | undefined = undefined;

  constructor(
    readonly limits: Readonly<Limits>,
    /** Called when the records of changes have outgrown the memory limit. */
    private readonly onOverflow: () => void,
    private readonly given?: Volume,
  ) {
    this.quota = new Quota(limits, this);
  }

  /** Whether the volume holds more than a new shell's empty directories. */
  get isInUse(): boolean {
    return this.opened !== undefined || this.given !== undefined;
  }

  get volume(): Volume {
    const tree = this.opened ?? this.open();
    this.shown ??= this.given ?? volumeOver(tree);
    return this.shown;
  }

  get root(): Link {
    return (this.opened ?? this.open()).root;
  }

  private open(): Tree {
    const core = this.given?._core ?? createTree();
    this.opened = core;
    const { node } = core.root;
    const host = this.given?._core.process;
    this.hostUid = host === undefined ? node.uid : (host.getuid?.() ?? 0);
    this.hostGid = host === undefined ? node.gid : (host.getgid?.() ?? 0);
    this.provideDirectory(core.root, "tmp");
    this.provideDirectory(this.provideDirectory(core.root, "home"), USER.name);
    if (this.given !== undefined) this.quota.recount();
    return core;
  }

  private provideDirectory(parent: Link, name: string): Link {
    const existing = parent.node.isDirectory() ? parent.children.get(name) : parent;
    if (existing === undefined) this.quota.add(0, 1);
    return existing ?? parent.createChild(name, parent.vol.createNode(S_IFDIR | 0o755));
  }

  /** Notes that the host has had the chance to change the volume and the mounted directories. */
  expectOutsideChanges(): void {
    this.quota.isStale = true;
    this.epoch++;
  }

  owns(node: Inode): boolean {
    return node.uid === this.hostUid || node.uid === USER.uid;
  }

  allows(node: Inode, rights: number): boolean {
    return grants(node.mode, this.owns(node), node.gid === this.hostGid || node.gid === USER.gid, rights);
  }

  stat(node: Inode): Stats {
    const uid = node.uid === this.hostUid ? USER.uid : node.uid;
    return new Stats(node, VOLUME_DEVICE, uid, node.gid === this.hostGid ? USER.gid : node.gid);
  }

  /** The queue behind a FIFO. */
  fifo(node: Node): Pipe {
    this.fifos ??= new WeakMap();
    const pipe = this.fifos.get(node) ?? new Pipe();
    this.fifos.set(node, pipe);
    return pipe;
  }

  mount(directory: Link, source: string, mode: MountMode): void {
    this.mounts ??= new Map();
    this.mounts.set(directory, new Mount(this, directory, source, mode));
  }

  get hasMounts(): boolean {
    return this.mounts !== undefined;
  }

  admitEntries(count: number): boolean {
    return this.quota.tryReserve(0, count);
  }

  /** The mount that an entry is in, or is the top of. */
  mountOf(link: Link): Mount | undefined {
    if (this.mounts === undefined) return undefined;
    for (let above = link; ; above = above.parent) {
      const mount = this.mounts.get(above);
      if (mount !== undefined || above.parent === undefined || above.parent === above) return mount;
    }
  }

  /** Makes a change on the disk if `link` is in a writable mount: now, or at the commit. */
  private onDisk(link: Link, change: (mount: Mount) => void, bytes = 0): void {
    const mount = this.mountOf(link);
    if (mount?.mode !== "rw" || link.node.nlink === 0) return;
    if (this.transaction === undefined) return change(mount);
    this.transaction.effects.push(() => change(mount));
    this.transaction.bytes += bytes;
  }

  private record(): ChangeLog | undefined {
    if (!this.logsChanges) return undefined;
    this.log ??= new ChangeLog();
    if (this.log.bytes + (this.transaction?.bytes ?? 0) > this.limits.memoryBytes) this.onOverflow();
    return this.log;
  }

  /** What has changed since this was last called. */
  takeChanges(): Change[] {
    return this.log?.take() ?? [];
  }

  begin(): void {
    this.transaction = new Transaction();
  }

  /** Throws a SystemError if the disk refuses a change. Those before it have been made. */
  commit(): void {
    const effects = this.transaction?.effects ?? [];
    this.transaction = undefined;
    for (const effect of effects) effect();
  }

  rollback(): void {
    const { transaction } = this;
    this.transaction = undefined;
    if (transaction === undefined) return;
    transaction.rollback();
    this.quota.add(-transaction.addedBytes, -transaction.addedFiles);
    this.quota.isStale = true;
  }

  private reserve(bytes: number, files: number, subject: SystemError["subject"]): void {
    if (!this.quota.tryReserve(bytes, files)) throw new SystemError("ENOSPC", subject);
    if (this.transaction !== undefined) {
      this.transaction.addedBytes += bytes;
      this.transaction.addedFiles += files;
    }
  }

  /** `mode` holds the type too. `path` is for messages. */
  create(directory: Link, name: string, mode: number, path: string, target?: string): Link {
    const node = directory.vol.createNode(mode);
    if (target !== undefined) node.symlink = target;
    try {
      return this.addEntry(directory, name, node, path);
    } catch (error) {
      forgetNode(directory.vol, node.ino);
      throw error;
    }
  }

  addLink(directory: Link, name: string, node: Node, path: string): void {
    this.addEntry(directory, name, node, path, 1);
    this.hasHardLinks = true;
  }

  private addEntry(directory: Link, name: string, node: Node, path: string, moreLinks = 0): Link {
    const { transaction } = this;
    this.reserve(0, 1, { path });
    if (this.mounts !== undefined) this.createOnDisk(directory, name, node);
    transaction?.touch(directory.node);
    if (moreLinks > 0) {
      transaction?.touch(node);
      node.nlink += moreLinks;
    }
    const link = directory.createChild(name, node);
    if (this.mounts !== undefined) this.onDisk(directory, (mount) => mount.place(link, directory, name));
    transaction?.onRollback(() => takeOut(link));
    announce("create", link);
    this.record()?.created(link);
    return link;
  }

  private createOnDisk(directory: Link, name: string, { mode, symlink }: Node): void {
    this.onDisk(directory, (mount) => {
      const place = [...mount.pathOf(directory), name];
      if ((mode & S_IFMT) === S_IFDIR) mount.disk.createDirectory(place, mode);
      else if ((mode & S_IFMT) === S_IFLNK) mount.disk.createSymlink(place, symlink);
      else mount.disk.createFile(place, mode);
    });
  }

  /** Removes a name, which is not that of a directory with entries. `isReplaced` leaves the disk to the move that follows. */
  remove(link: Link, isReplaced = false): void {
    const { node } = link;
    const directory = link.parent as Link;
    if (this.mounts !== undefined && !isReplaced)
      this.onDisk(link, (mount) => mount.disk.remove(mount.pathOf(link), node.isDirectory()));
    this.transaction?.touch(directory.node);
    this.transaction?.touch(node);
    this.transaction?.onRollback(() => attach(link, directory));
    takeOut(link);
    this.reserve(node.nlink > 0 ? 0 : -residentSize(node), -1, "write");
    this.record()?.deleted(link);
  }

  /** Gives a link a new place in the same mount, instead of `replaced`. */
  move(link: Link, directory: Link, name: string, replaced: Link | undefined): void {
    const [from, oldDirectory, oldName] = [link.getPath(), link.parent as Link, link.name];
    this.onDisk(link, (mount) => {
      mount.disk.rename(mount.pathOf(link), [...mount.pathOf(directory), name]);
      mount.place(link, directory, name);
    });
    if (replaced !== undefined) this.remove(replaced, true);
    for (const { node } of [link, oldDirectory, directory]) this.transaction?.touch(node);
    this.transaction?.onRollback(() => relink(link, oldDirectory, oldName));
    relink(link, directory, name);
    this.record()?.moved(link, from);
  }

  /** Brings deferred content into memory. It is no change, unless the content is a mounted file's. */
  load(node: Node): Awaitable<void> {
    const { deferred } = node;
    if (deferred === undefined) return undefined;
    if (!this.quota.fits(node.getSize(), 0)) throw new SystemError("ENOSPC", "write");
    return andThen(deferred.load(), (bytes) => {
      if (node.deferred !== deferred) return;
      if (!this.quota.tryReserve(bytes.length, 0)) throw new SystemError("ENOSPC", "read");
      adopt(node, Buffer.from(bytes));
      this.quota.isStale = true;
    });
  }

  /** Makes ready to give a file this size. `keepsContent` is false if all that it holds is about to go. */
  private resize(node: Node, size: number, keepsContent: boolean): void {
    this.transaction?.touch(node);
    if (keepsContent && node.deferred !== undefined) detach(this.load(node));
    const growth = size - residentSize(node);
    // A file that was removed while open is outside the count, but still may not outgrow the free space.
    if (node.nlink === 0 && !this.quota.fits(size, 0)) throw new SystemError("ENOSPC", "write");
    if (node.nlink > 0) this.reserve(growth, 0, "write");
  }

  private written(link: Link): void {
    announce("write", link);
    this.record()?.changed(link, "write");
  }

  private writeOnDisk(link: Link, bytes: Buffer, position: number, isEnd: boolean): void {
    const kept = this.transaction === undefined ? bytes : Buffer.from(bytes);
    this.onDisk(link, (mount) => mount.disk.write(mount.pathOf(link), kept, position, isEnd), bytes.length);
  }

  /** Gives the position after what it wrote. */
  write(link: Link, data: Chunk, position: number): number {
    const { node } = link;
    const bytes = toBytes(data);
    const end = position + bytes.length;
    this.resize(node, Math.max(node.getSize(), end), true);
    const size = node.getSize();
    if (this.mounts !== undefined) this.writeOnDisk(link, bytes, position, false);
    this.transaction?.overwrite(node, Math.min(position, size), end);
    // Most files are written in one piece, and this way get no spare capacity.
    if (size === 0 && position === 0) setContent(node, bytes, data);
    else {
      makeRoom(node, end, position, this.quota.freeBytes);
      node.write(bytes, 0, bytes.length, position);
    }
    this.written(link);
    return end;
  }

  truncate(link: Link, size: number): void {
    const { node } = link;
    this.resize(node, size, size > 0);
    if (this.mounts !== undefined) this.writeOnDisk(link, NO_BYTES, size, true);
    this.transaction?.overwrite(node, node.getSize(), size);
    makeRoom(node, size, size, this.quota.freeBytes);
    // memfs would keep the whole buffer, which the quota no longer counts.
    if (size > 0 && size < node.getSize() / 2) node.setBuffer(node.buf.subarray(0, size));
    else node.truncate(size);
    this.written(link);
  }

  /** Swaps a file's whole content, or fails and leaves it as it was. */
  replace(link: Link, data: Chunk): void {
    const bytes = toBytes(data);
    this.resize(link.node, bytes.length, false);
    if (this.mounts !== undefined) this.writeOnDisk(link, bytes, 0, true);
    setContent(link.node, bytes, data);
    this.written(link);
  }

  setAttributes(link: Link, { permissions, atime, mtime }: Attributes): void {
    const { node } = link;
    this.onDisk(link, (mount) => mount.disk.setAttributes(mount.pathOf(link), permissions, atime, mtime));
    this.transaction?.touch(node);
    if (permissions !== undefined) node.perm = permissions;
    if (atime !== undefined) node.atime = atime;
    if (mtime !== undefined) node.mtime = mtime;
    announce("attributes", link);
    this.record()?.changed(link, "attributes");
  }
}
