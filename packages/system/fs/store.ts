import type { Volume } from "memfs";
import type { Clock } from "../clock.js";
import { SystemError } from "../errors.js";
import { USER } from "../identity.js";
import { Pipe } from "../io/pipe.js";
import type { Limits } from "../limits.js";
import { chargeOf } from "./body.js";
import { type Change, ChangeLog } from "./change-log.js";
import { Contents } from "./contents.js";
import {
  announce,
  createNode,
  createTree,
  detach,
  type Link,
  type Node,
  overhear,
  relink,
  type Tree,
  treeBehind,
  volumeOver,
} from "./memfs.js";
import { time } from "./moment.js";
import { type Mount, treeOf } from "./mount/mount.js";
import { Mounts } from "./mount/mounts.js";
import { Quota } from "./quota.js";
import { Stamps } from "./stamps.js";
import { grants, type Inode, S_IFDIR, Stats, VOLUME_DEVICE } from "./stats.js";
import type { Tracker } from "./tracker.js";
import { Transaction } from "./transaction.js";
import { Turns } from "./turns.js";

export interface Attributes {
  permissions?: number;
  atime?: Date;
  mtime?: Date;
}

/** What the shells on one volume have in common. */
class Commons {
  readonly turns = new Turns();
  mounts: Mounts | undefined = undefined;
  /** Whether a file's content may have to be fetched. */
  hasRemoteFiles = false;
  /** Changed files of mounts whose old content is still to come from the source. */
  borrowers: Set<Link> | undefined = undefined;
}

const commonsByVolume = new WeakMap<Volume, Commons>();

function takeOut(link: Link): void {
  announce("delete", link);
  detach(link);
}

function place(link: Link, directory: Link, name: string): void {
  const oldSteps = link.steps;
  relink(link, directory, name);
  time.moment++;
  announce("move", link, oldSteps);
}

/**
 * A memfs volume and the only code that changes it. Each change passes the quota, is told to its mount, is noted for
 * undoing and is logged. Paths and permissions are the business of FileSystem. The volume is made when first needed.
 */
export class Store {
  readonly quota: Quota;
  readonly commons: Commons;
  readonly contents: Contents = new Contents(this);
  transaction: Transaction | undefined = undefined;
  tracker: Tracker | undefined = undefined;
  /** Whether the volume is the application's own. */
  readonly isBorrowed: boolean;
  /** Off while the files that a shell starts with are laid out. */
  logsChanges = true;
  /** Whether a file has ever had two names, so that a change may show at a path that the log does not give. */
  hasHardLinks = false;
  /** Told of each regular file that is opened for reading. */
  onRead: ((path: string) => void) | undefined = undefined;
  readonly stamps: Stamps | undefined;
  private opened: Tree | undefined = undefined;
  /** memfs stamps nodes with the host's ids and checks the host's own calls against them. Scripts see them as `user`. */
  private hostUid = 0;
  private hostGid = 0;
  private fifos: WeakMap<Node, Pipe> | undefined = undefined;
  private log: ChangeLog | undefined = undefined;

  constructor(
    readonly limits: Readonly<Limits>,
    /** Called when the records of changes have outgrown the memory limit. */
    private readonly onOverflow: () => void,
    readonly clock: Clock,
    private shown?: Volume,
  ) {
    this.stamps = clock.scheduler && new Stamps(clock, (link) => this.mountOf(link)?.disk !== undefined);
    this.quota = new Quota(limits, this);
    this.isBorrowed = shown !== undefined;
    this.commons = (shown && commonsByVolume.get(shown)) ?? new Commons();
    if (shown !== undefined) commonsByVolume.set(shown, this.commons);
  }

  /** Whether the volume holds more than a new shell's empty directories. */
  get isInUse(): boolean {
    return this.opened !== undefined || this.shown !== undefined;
  }

  /** Whether other shells may be using the volume. */
  get isShared(): boolean {
    return this.shown !== undefined;
  }

  get volume(): Volume {
    const tree = this.opened ?? this.open();
    this.shown ??= volumeOver(tree);
    commonsByVolume.set(this.shown, this.commons);
    time.moment++;
    return this.shown;
  }

  get root(): Link {
    return (this.opened ?? this.open()).root;
  }

  private open(): Tree {
    const tree = this.shown === undefined ? createTree() : treeBehind(this.shown);
    this.opened = tree;
    this.hostUid = tree.process.getuid?.() ?? 0;
    this.hostGid = tree.process.getgid?.() ?? 0;
    if (this.stamps !== undefined) overhear(tree, this.stamps.note);
    if (this.shown === undefined) this.stamps?.note("create", tree.root);
    this.provideDirectory(tree.root, "tmp");
    this.provideDirectory(this.provideDirectory(tree.root, "home"), USER.name);
    if (this.shown !== undefined) this.quota.recount();
    return tree;
  }

  private provideDirectory(parent: Link, name: string): Link {
    const existing = parent.node.isDirectory() && !this.mountOf(parent) ? parent.children.get(name) : parent;
    if (existing !== undefined) return existing;
    const link = parent.createChild(name, createNode(parent.vol, S_IFDIR | 0o755));
    this.quota.add(0, 1);
    this.stamps?.note("create", link);
    return link;
  }

  /** Notes that the host has had the chance to change the volume and the mounts' sources. */
  expectOutsideChanges(): void {
    this.quota.isStale = true;
    time.moment++;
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

  mount(mount: Mount): void {
    this.commons.mounts ??= new Mounts(this.root.vol, (link) => this.contents.takeIn(link));
    this.commons.mounts.add(mount);
    this.commons.hasRemoteFiles ||= mount.source.isRemote;
  }

  get hasMounts(): boolean {
    return this.commons.mounts !== undefined;
  }

  get mounts(): Mount[] {
    return this.commons.mounts?.all ?? [];
  }

  mountOf(link: Link): Mount | undefined {
    return this.commons.mounts?.of(link);
  }

  record(): ChangeLog | undefined {
    if (!this.logsChanges) return undefined;
    this.log ??= new ChangeLog();
    if (this.log.bytes + (this.transaction?.bytes ?? 0) > this.limits.memoryBytes) this.onOverflow();
    return this.log;
  }

  /** What has changed since this was last called. */
  takeChanges(): Change[] {
    return this.log?.take() ?? [];
  }

  begin(isReviewed: boolean): Transaction {
    const transaction = new Transaction(isReviewed);
    this.transaction = transaction;
    for (const { changes } of this.mounts) changes.onUndo = (undo) => transaction.onRollback(undo);
    return transaction;
  }

  /** Ends the transaction. Kept changes to mounts are in memory, still to be saved. */
  end(keep: boolean): void {
    const { transaction } = this;
    this.transaction = undefined;
    for (const { changes } of this.mounts) changes.onUndo = undefined;
    if (keep || transaction === undefined) return;
    transaction.rollback();
    this.quota.add(-transaction.addedBytes, -transaction.addedFiles);
    this.quota.isStale = true;
    time.moment++;
  }

  reserve(bytes: number, files: number, subject: SystemError["subject"]): void {
    if (!this.quota.tryReserve(bytes, files)) throw new SystemError("ENOSPC", subject);
    if (this.transaction !== undefined) {
      this.transaction.addedBytes += bytes;
      this.transaction.addedFiles += files;
    }
  }

  /** Notes for a review what a link's path has now, or that it has nothing yet. */
  remember(link: Link, node: Node | undefined): void {
    if (this.transaction?.firstNodes !== undefined) this.transaction.remember(link.getPath(), node);
  }

  /** `mode` holds the type too. `path` is for messages. */
  create(directory: Link, name: string, mode: number, path: string, target?: string): Link {
    const node = createNode(directory.vol, mode);
    if (target !== undefined) node.symlink = target;
    return this.addEntry(directory, name, node, path, undefined);
  }

  addLink(directory: Link, name: string, existing: Link, path: string): void {
    if (this.mountOf(existing)?.disk === undefined) this.contents.changing(existing, true);
    this.addEntry(directory, name, existing.node, path, existing);
    this.hasHardLinks = true;
  }

  private addEntry(directory: Link, name: string, node: Node, path: string, existing: Link | undefined): Link {
    const { transaction } = this;
    if (!this.quota.fits(0, 1)) throw new SystemError("ENOSPC", { path });
    const add = (): Link => {
      this.reserve(0, 1, { path });
      transaction?.touch(directory.node);
      if (existing !== undefined) node.nlink++;
      return directory.createChild(name, node);
    };
    const link = this.mountOf(directory)?.create(directory, name, node, existing, add) ?? add();
    transaction?.onRollback(() => takeOut(link));
    this.remember(link, undefined);
    this.tracker?.touch(link);
    this.tracker?.rename(directory, name);
    this.stamps?.note("create", link);
    announce("create", link);
    this.record()?.created(link);
    return link;
  }

  /** Removes a name, which is not that of a directory with entries. `isReplaced` is for the target of a move. */
  remove(link: Link, isReplaced = false): void {
    const { node } = link;
    const directory = link.parent as Link;
    const mount = this.mountOf(link);
    mount?.remove(link, isReplaced);
    this.transaction?.touch(directory.node);
    this.transaction?.touch(node);
    this.transaction?.onRollback(() => {
      directory.setChild(link.name, link);
      announce("create", link);
    });
    this.remember(link, node);
    this.tracker?.touch(link);
    this.tracker?.rename(directory, link.name);
    takeOut(link);
    this.stamps?.note("delete", link);
    mount?.mirror.forget(link);
    this.reserve(node.nlink > 0 ? 0 : -chargeOf(node), -1, "write");
    this.record()?.deleted(link);
  }

  /** Gives a link a new place in the same mount, instead of `replaced`. */
  move(link: Link, directory: Link, name: string, replaced: Link | undefined): void {
    const [from, oldDirectory, oldName] = [link.getPath(), link.parent as Link, link.name];
    const mount = this.mountOf(link);
    const disk = mount?.disk;
    const overlay = disk === undefined ? mount : undefined;
    const moved = overlay !== undefined || this.transaction?.firstNodes !== undefined ? treeOf(link) : [];
    mount?.checkMove(link, directory, name);
    if (disk !== undefined) mount?.moveOnDisk(disk, link, directory, name, replaced);
    if (overlay !== undefined) {
      const bytes = moved.reduce(
        (sum, { node }: { node: Node }) => sum + (node.body?.staysOutside ? node.body.size : 0),
        0,
      );
      if (!this.quota.fits(bytes, 0))
        throw new SystemError("ENOSPC", { path: from }, "what is moved must fit in memory");
      this.release(overlay, moved);
    }
    if (replaced !== undefined) this.remove(replaced, true);
    for (const { node } of [link, oldDirectory, directory]) this.transaction?.touch(node);
    this.transaction?.onRollback(() => place(link, oldDirectory, oldName));
    for (const each of moved) this.remember(each, each.node);
    this.tracker?.touch(link);
    this.tracker?.rename(oldDirectory, oldName);
    this.tracker?.rename(directory, name);
    place(link, directory, name);
    this.stamps?.note("move", link, [...oldDirectory.steps, oldName]);
    for (const each of moved) this.remember(each, undefined);
    overlay?.receive(link);
    this.record()?.moved(link, from);
  }

  private release(mount: Mount, moved: readonly Link[]): void {
    // Each is in memory before any leaves its place, so a file that cannot be read stops the move and loses nothing.
    for (const link of moved) this.contents.changing(link, true);
    mount.release(moved, mount.mirror.pathOf(moved[0]));
  }

  setAttributes(link: Link, { permissions, atime, mtime }: Attributes): void {
    const { node } = link;
    const mount = this.mountOf(link);
    if (mount?.disk !== undefined) mount.setAttributesOnDisk(link, permissions, atime, mtime);
    else if (mount === undefined || (atime ?? mtime) !== undefined || permissions !== node.perm)
      this.contents.changing(link, true);
    this.transaction?.touch(node);
    this.tracker?.touch(link);
    if (permissions !== undefined) node.perm = permissions;
    if (atime !== undefined) node.atime = atime;
    if (mtime !== undefined) node.mtime = mtime;
    this.stamps?.note("attributes", link);
    announce("attributes", link);
    this.record()?.changed(link, "attributes");
  }
}
