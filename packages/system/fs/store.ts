import { createRequire } from "node:module";
import type { Volume } from "memfs";
import { SystemError } from "../errors.js";
import { USER } from "../identity.js";
import { Pipe } from "../io/pipe.js";
import type { Limits } from "../limits.js";
import { grants, type Inode, S_IFDIR, S_IFLNK, Stats, VOLUME_DEVICE } from "./stats.js";

type Core = Volume["_core"];
/** A name in a directory. */
export type Link = Core["root"];
/** A file's content and attributes, which several links may share. */
export type Node = Link["node"];
type VolumeEvent = Parameters<Core["changes"]["emit"]>[0];

/** memfs's numbers for the events behind `volume.watch`. */
const EVENTS = { create: 0, delete: 1, modify: 2, attributes: 3, move: 4 } as const;

export interface Attributes {
  permissions?: number;
  atime?: Date;
  mtime?: Date;
}

/** The fields in which memfs keeps a file's bytes. */
interface Content {
  buf: Buffer;
  capacity: number;
  size: number;
}

const LARGE_FILE_BYTES = 16 * 2 ** 20;
const LARGE_CAPACITY = 512 * 2 ** 20;

function createVolume(): Volume {
  // Loading memfs takes 35 ms, which a script that touches no file need not pay.
  const memfs: typeof import("memfs") = createRequire(import.meta.url)("memfs");
  return new memfs.Volume();
}

/**
 * A memfs volume and the only code that changes it. It keeps the quotas and tells the volume's watchers; paths and
 * permissions are the business of FileSystem. The volume is made when first needed.
 */
export class Store {
  private opened: Volume | undefined = undefined;
  private core: Core | undefined = undefined;
  /** memfs stamps nodes with the host's ids and checks the host's own calls against them. Scripts see them as `user`. */
  private hostUid = 0;
  private hostGid = 0;
  private usedBytes = 0;
  private usedFiles = 0;
  /** Whether the host may have changed the volume since it was last counted. */
  private isStale = false;
  private fifos: WeakMap<Node, Pipe> | undefined = undefined;

  constructor(
    readonly limits: Readonly<Limits>,
    private readonly given?: Volume,
  ) {}

  /** Whether the volume holds more than a new shell's empty directories. */
  get isInUse(): boolean {
    return this.core !== undefined || this.given !== undefined;
  }

  get volume(): Volume {
    return this.opened ?? this.open();
  }

  get root(): Link {
    return (this.core ?? this.open()._core).root;
  }

  private open(): Volume {
    const volume = this.given ?? createVolume();
    const core = volume._core;
    this.opened = volume;
    this.core = core;
    this.hostUid = core.process.getuid?.() ?? 0;
    this.hostGid = core.process.getgid?.() ?? 0;
    if (this.given === undefined) core.root.node.mode = S_IFDIR | 0o755;
    else this.recount();
    for (const path of ["/tmp", USER.home]) {
      let directory = core.root;
      for (const name of path.slice(1).split("/")) {
        if (directory.node.isDirectory())
          directory = directory.children.get(name) ?? this.attach(directory, name, core.createNode(S_IFDIR | 0o755));
      }
    }
    return volume;
  }

  /** Notes that the host has had the chance to change the volume. */
  expectOutsideChanges(): void {
    this.isStale = true;
  }

  get usage(): { bytes: number; files: number } {
    this.recount();
    return { bytes: this.usedBytes, files: this.usedFiles };
  }

  private recount(): void {
    const shared = new Set<Node>();
    this.usedBytes = this.usedFiles = 0;
    for (const pending = [this.root]; pending.length > 0; ) {
      for (const [name, link] of (pending.pop() as Link).children) {
        if (link === undefined || name === "." || name === "..") continue;
        const { node } = link;
        this.usedFiles++;
        if (node.isDirectory()) pending.push(link);
        else if (node.nlink === 1 || shared.size < shared.add(node).size) this.usedBytes += node.getSize();
      }
    }
    this.isStale = false;
  }

  private reserve(bytes: number, files: number, subject: SystemError["subject"]): void {
    if (!this.fits(bytes, files)) {
      if (this.isStale) this.recount();
      if (!this.fits(bytes, files)) throw new SystemError("ENOSPC", subject);
    }
    this.usedBytes += bytes;
  }

  private fits(bytes: number, files: number): boolean {
    const { fileSystemBytes, fileCount } = this.limits;
    return (
      (bytes <= 0 || this.usedBytes + bytes <= fileSystemBytes) && (files === 0 || this.usedFiles + files <= fileCount)
    );
  }

  private announce(type: keyof typeof EVENTS, link: Link, oldSteps?: string[]): void {
    const { changes } = link.vol;
    if (changes.listeners.size === 0) return;
    changes.emit({ type: EVENTS[type], steps: link.steps, node: link.node, link, oldSteps } as VolumeEvent);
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

  private attach(directory: Link, name: string, node: Node): Link {
    const link = directory.createChild(name, node);
    this.usedFiles++;
    this.announce("create", link);
    return link;
  }

  /** `mode` holds the type too. `path` is for messages. */
  create(directory: Link, name: string, mode: number, path: string): Link {
    this.reserve(0, 1, { path });
    return this.attach(directory, name, directory.vol.createNode(mode));
  }

  createSymlink(directory: Link, name: string, target: string, path: string): void {
    this.create(directory, name, S_IFLNK | 0o777, path).node.symlink = target;
  }

  addLink(directory: Link, name: string, node: Node, path: string): void {
    this.reserve(0, 1, { path });
    node.nlink++;
    this.attach(directory, name, node);
  }

  /** Removes a name, which is not that of a directory with entries. */
  remove(link: Link): void {
    const { node } = link;
    this.announce("delete", link);
    link.parent?.deleteChild(link);
    this.usedFiles--;
    node.nlink = node.isDirectory() ? 0 : node.nlink - 1;
    if (node.nlink > 0) return;
    this.usedBytes -= node.getSize();
    // Not `deleteNode`: it would hand the number to a new file while this one may still be open.
    node.del();
    delete link.vol.inodes[node.ino];
  }

  /** Gives a link a new place, which is free. */
  move(link: Link, directory: Link, name: string): void {
    const oldSteps = link.steps;
    link.parent?.deleteChild(link);
    link.name = name;
    link.steps = [...directory.steps, name];
    directory.setChild(name, link);
    link.node.ctime = new Date();
    this.announce("move", link, oldSteps);
  }

  /** A file that was removed while open is outside the count, but still may not outgrow the free space. */
  private resize(node: Node, size: number): void {
    if (node.nlink > 0) this.reserve(size - node.getSize(), 0, "write");
    else if (!this.fits(size, 0)) throw new SystemError("ENOSPC", "write");
  }

  /**
   * memfs doubles a buffer that is full, and copying a large one would hold the event loop. So a large file gets
   * all the room that it may need at once, as zeroed pages that take no memory until they are written.
   * The file is extended to `zeroedEnd`.
   */
  private makeRoom(node: Node, needed: number, zeroedEnd: number): void {
    const content = node as unknown as Content;
    if (needed <= content.capacity || needed <= LARGE_FILE_BYTES) return;
    const free = Math.max(0, this.limits.fileSystemBytes - this.usedBytes);
    const buffer = Buffer.alloc(Math.min(needed + free, Math.max(LARGE_CAPACITY, 2 * needed)));
    content.buf.copy(buffer, 0, 0, content.size);
    Object.assign(content, { buf: buffer, capacity: buffer.length, size: Math.max(content.size, zeroedEnd) });
  }

  write(link: Link, bytes: Buffer, position: number): void {
    const { node } = link;
    const size = node.getSize();
    if (position + bytes.length > size) this.resize(node, position + bytes.length);
    // Most files are written in one piece, and this way get no spare capacity.
    if (size === 0 && position === 0) node.setBuffer(bytes);
    else {
      this.makeRoom(node, position + bytes.length, position);
      node.write(bytes, 0, bytes.length, position);
    }
    this.announce("modify", link);
  }

  truncate(link: Link, size: number): void {
    const { node } = link;
    this.resize(node, size);
    this.makeRoom(node, size, size);
    // memfs would keep the whole buffer, which the quota no longer counts.
    if (size > 0 && size < node.getSize() / 2) node.setBuffer(node.buf.subarray(0, size));
    else node.truncate(size);
    this.announce("modify", link);
  }

  /** Swaps a file's whole content, or fails and leaves it as it was. */
  replace(link: Link, bytes: Buffer): void {
    this.resize(link.node, bytes.length);
    link.node.setBuffer(bytes);
    this.announce("modify", link);
  }

  setAttributes(link: Link, { permissions, atime, mtime }: Attributes): void {
    const { node } = link;
    if (permissions !== undefined) node.perm = permissions;
    if (atime !== undefined) node.atime = atime;
    if (mtime !== undefined) node.mtime = mtime;
    this.announce("attributes", link);
  }

  /** The queue behind a FIFO. */
  fifo(node: Node): Pipe {
    this.fifos ??= new WeakMap();
    const pipe = this.fifos.get(node) ?? new Pipe();
    this.fifos.set(node, pipe);
    return pipe;
  }
}
