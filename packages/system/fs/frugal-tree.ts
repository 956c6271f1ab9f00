// memfs's tree, made more cheaply. For each file its own constructors make four system calls, eight dates and two event
// emitters that nothing listens to. These classes set the same fields, and inherit every other method.
import type { Volume } from "memfs";
import { NO_BYTES } from "../../text/index.js";
import { SystemError } from "../errors.js";
import type { Link } from "./content.js";
import { S_IFDIR, S_IFREG } from "./stats.js";

/** What links and the store use of memfs's `Superblock`. */
export type Tree = Pick<Volume["_core"], "root" | "inodes" | "changes" | "createNode">;
type Node = Link["node"];

const UNHEARD = { listeners: new Set(), emit(): void {} } as unknown as Tree["changes"];

/** Shared by all links but directories, since a Map is a third of a small file's memory. */
const NO_CHILDREN: Map<string, FrugalLink> = Object.assign(new Map(), {
  set(name: string): never {
    throw new SystemError("ENOTDIR", { path: name });
  },
});

class FrugalNode {
  _atime: Date;
  _mtime: Date;
  _ctime: Date;
  _btime: Date;
  buf = NO_BYTES;
  capacity = 0;
  size = 0;
  rdev = 0;
  _nlink = 1;
  declare isDirectory: Node["isDirectory"];

  constructor(
    public ino: number,
    public mode: number,
    public _uid: number,
    public _gid: number,
  ) {
    this._atime = this._mtime = this._ctime = this._btime = new Date();
  }

  touch(): void {
    this._mtime = this._ctime = new Date();
  }
}

class FrugalLink {
  children = NO_CHILDREN;
  parent: FrugalLink;
  _steps: string[];
  ino: number;
  length = 0;

  /** The root is its own parent. */
  constructor(
    public vol: Tree,
    parent: FrugalLink | undefined,
    public name: string,
    public node: FrugalNode,
  ) {
    this.parent = parent ?? this;
    // A spread would leave room for 16 more.
    this._steps = parent === undefined ? [name] : parent._steps.toSpliced(parent._steps.length, 0, name);
    this.ino = node.ino;
    if (!node.isDirectory()) return;
    this.children = new Map<string, FrugalLink>().set(".", this).set("..", this.parent);
    node._nlink++;
  }

  createChild(name: string, node = this.vol.createNode(S_IFREG | 0o666)): FrugalLink {
    const link = new FrugalLink(this.vol, this, name, node as never);
    if (node.isDirectory()) this.node._nlink++;
    this.children.set(name, link);
    this.length++;
    this.node.touch();
    return link;
  }
}

export class FrugalTree implements Tree {
  inodes: Tree["inodes"] = {};
  changes = UNHEARD;
  root: Link;
  private lastIno = 0;
  private readonly uid = process.getuid?.() ?? 0;
  private readonly gid = process.getgid?.() ?? 0;

  constructor() {
    this.root = new FrugalLink(this, undefined, "", this.createNode(S_IFDIR | 0o755) as never) as never;
    // memfs counts the dots of the root as entries, so that it is never empty enough to remove.
    this.root.length = 2;
  }

  createNode(mode: number): Node {
    const node = new FrugalNode(++this.lastIno, mode, this.uid, this.gid) as never;
    this.inodes[this.lastIno] = node;
    return node;
  }
}

/** Call it once, before a tree is made. */
export function inheritFrom(core: Record<"Node" | "Link", { prototype: object }>): void {
  // `volume.watch` listens to the tree, and never to a node or a link.
  Object.setPrototypeOf(FrugalNode.prototype, core.Node.prototype).changes = UNHEARD;
  Object.setPrototypeOf(FrugalLink.prototype, core.Link.prototype).changes = UNHEARD;
}
