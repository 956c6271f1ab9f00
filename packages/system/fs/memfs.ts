// The adapter for memfs: the only file that makes its objects or relies on more than the types of their public members.
// Scripts need only its tree. `Volume`, the API of `node:fs` over that tree, takes longer to load and to construct, and
// many shells are never asked for it.
import type { Volume } from "memfs";
import { loadMemfs, loadMemfsCore, volumeProcess } from "../../platform/index.js";
import { NO_BYTES } from "../../text/index.js";
import type { Body } from "./body.js";

export type Tree = Volume["_core"];
/** A name in a directory. */
export type Link = Tree["root"];
/** A file's content and attributes, which several links may share. Its content is in `body` if it has one. */
export type Node = Link["node"] & { body?: Body };

/** memfs's numbers for the events behind `volume.watch`. */
const EVENTS = ["create", "delete", "write", "attributes", "move"] as const;
const LARGE_FILE_BYTES = 16 * 2 ** 20;
const LARGE_CAPACITY = 512 * 2 ** 20;

export type TreeEvent = (typeof EVENTS)[number];

let host: Tree["process"] | undefined;

export function createTree(): Tree {
  host ??= volumeProcess();
  const tree = new (loadMemfsCore().Superblock)({ process: host });
  tree.root.node.perm = 0o755;
  // memfs counts each of the root's dots twice.
  tree.root.node.nlink = 2;
  return tree;
}

export function treeBehind(volume: Volume): Tree {
  return volume._core;
}

/** Whether a value is a `Volume`, of any copy of memfs. */
export function isVolume(value: unknown): boolean {
  return treeBehind(Object(value)) !== undefined;
}

/** A volume whose files are those of `tree`. */
export function volumeOver(tree: Tree): Volume {
  const volume = new (loadMemfs().Volume)(tree);
  // memfs's own asks for the size, and takes a file whose size is not known yet as missing.
  volume.existsSync = (path) => {
    try {
      volume.accessSync(path);
      return true;
    } catch {
      return false;
    }
  };
  return volume;
}

export function isDots(name: string): boolean {
  return name === "." || name === "..";
}

/** A directory's entries as they are in memory, with no look at a mount's source. */
export function residentChildren(directory: Link): Link[] {
  const links: Link[] = [];
  for (const [name, link] of directory.children) if (link !== undefined && !isDots(name)) links.push(link);
  return links;
}

/** memfs's table of nodes serves only its mock of `statfs`, and removing from a large one is slow, so ours stay out. */
export function createNode(tree: Tree, mode: number): Node {
  const node = tree.createNode(mode);
  delete tree.inodes[node.ino];
  return node;
}

export function detach(link: Link): void {
  const { node } = link;
  link.parent?.deleteChild(link);
  node.nlink = node.isDirectory() ? 0 : node.nlink - 1;
  // Not `deleteNode`: that would hand the number to a new file while this one may still be open.
  if (node.nlink <= 0) delete link.vol.inodes[node.ino];
}

export function relink(link: Link, directory: Link, name: string): void {
  link.parent?.deleteChild(link);
  link.name = name;
  directory.setChild(name, link);
  link.syncSteps();
  // biome-ignore lint/plugin: as memfs does; a virtual clock stamps it again
  link.node.ctime = new Date();
}

/** How close to the real time a date is if memfs has just made it. */
const FRESH_MS = 2000;

/** Gives a new node its times. memfs would go on to note the real time of each read by the application. */
export function setBirth(node: Node, birth: Date): void {
  let atime = birth;
  Object.assign(node, { btime: birth, mtime: birth, ctime: birth });
  Object.defineProperty(node, "atime", {
    configurable: true,
    get: () => atime,
    set(date: Date) {
      // biome-ignore lint/plugin: memfs reads the real clock
      if (Math.abs(date.getTime() - Date.now()) > FRESH_MS) atime = date;
    },
  });
}

let isAnnouncing = false;

/** Tells `volume.watch` of a change that did not go through the volume's methods. */
export function announce(type: TreeEvent, link: Link, oldSteps?: string[]): void {
  const { changes } = link.vol;
  if (changes.listeners.size === 0) return;
  isAnnouncing = true;
  try {
    changes.emit({ type: EVENTS.indexOf(type), steps: link.steps, node: link.node, link, oldSteps });
  } finally {
    isAnnouncing = false;
  }
}

/** Hears of each change that the application has made through the volume's methods. */
export function overhear(tree: Tree, listener: (type: TreeEvent, link: Link, oldSteps?: string[]) => void): void {
  tree.changes.listen(({ type, link, oldSteps }) => {
    if (!isAnnouncing) listener(EVENTS[type], link, oldSteps);
  });
}

/** Gives a file the first `size` bytes of `bytes`, which it may keep. The rest is room to grow. */
export function adopt(node: Node, bytes: Buffer, size = bytes.length): void {
  const { mtime, ctime } = node;
  if (node.body !== undefined) node.body = undefined;
  // `setBuffer` calls `Buffer.from`, which copies a Buffer but not an ArrayBuffer.
  const fillsMemory = bytes.length === bytes.buffer.byteLength;
  node.setBuffer(fillsMemory ? (bytes.buffer as unknown as Buffer) : bytes.subarray(0, size));
  if (size < node.getSize()) node.truncate(size);
  node.mtime = mtime;
  node.ctime = ctime;
}

/**
 * memfs doubles a buffer that is full, and copying a large one would hold the event loop. So a large file gets all
 * the room that it may need at once, as zeroed pages that take no memory until they are written. The file is
 * extended to `zeroedEnd`.
 */
export function makeRoom(node: Node, needed: number, zeroedEnd: number, free: number): void {
  if (needed <= node.buf.length || needed <= LARGE_FILE_BYTES) return;
  const room = Buffer.alloc(Math.min(needed + free, Math.max(LARGE_CAPACITY, 2 * needed)));
  const size = node.buf.copy(room, 0, 0, node.getSize());
  // An empty file has no room in memfs, so a write that follows must cover this first byte.
  adopt(node, room, Math.max(size, zeroedEnd, 1));
}

/** What the application's calls on a file with a body come to. The other methods of a node are made of these. */
const BODY_METHODS = {
  getSize(this: Node): number {
    return this.body === undefined ? inherited(this).getSize.call(this) : this.body.size;
  },
  getBuffer(this: Node): Buffer {
    return this.body === undefined ? inherited(this).getBuffer.call(this) : this.body.readAll();
  },
  read(this: Node, target: Buffer, offset = 0, length = target.byteLength, position = 0): number {
    if (this.body === undefined) return inherited(this).read.call(this, target, offset, length, position);
    const bytes = this.body.readAt(position, length);
    new Uint8Array(target.buffer, target.byteOffset, target.byteLength).set(bytes, offset);
    return bytes.length;
  },
  write(this: Node, ...args: Parameters<Node["write"]>): number {
    if (this.body !== undefined) adopt(this, this.body.readAll());
    return inherited(this).write.apply(this, args);
  },
  truncate(this: Node, size = 0): void {
    if (this.body !== undefined) adopt(this, size > 0 ? this.body.readAll() : NO_BYTES);
    inherited(this).truncate.call(this, size);
  },
};

function inherited(node: Node): Node {
  return Object.getPrototypeOf(node);
}

/** From now on the file's content is that of `body`, for the application too. */
export function setBody(node: Node, body: Body): void {
  if (node.buf.length > 0) adopt(node, NO_BYTES);
  Object.assign(node, BODY_METHODS).body = body;
}
