// memfs's tree, with cheaper entries. For each file its own constructors make four system calls, eight dates and two
// event emitters that nothing listens to. These classes set the same fields, and inherit every other method.
import type { Volume } from "memfs";

export type Tree = Volume["_core"];
type Link = Tree["root"];
type Node = Link["node"];

export interface Core {
  Superblock: new () => Tree;
  Node: { prototype: Node };
  Link: { prototype: Link };
}

const EMPTY = Buffer.alloc(0);
/** `volume.watch` listens to the tree, and never to a node or a link. */
const UNHEARD = { changes: { emit(): void {} } };

class FrugalNode {
  _atime: Date;
  _mtime: Date;
  _ctime: Date;
  _btime: Date;
  buf = EMPTY;
  capacity = 0;
  size = 0;
  rdev = 0;
  _nlink = 1;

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
  children = new Map<string, FrugalLink>();
  _steps: string[];
  ino: number;
  length = 0;

  constructor(
    public vol: Tree,
    public parent: FrugalLink | undefined,
    public name: string,
    public node: Node,
  ) {
    this._steps = parent === undefined ? [name] : [...parent._steps, name];
    this.ino = node?.ino;
  }

  createChild(name: string, node = this.vol.createNode(0o100666)): FrugalLink {
    const link = new FrugalLink(this.vol, this, name, node);
    if (node.isDirectory()) {
      link.children.set(".", link).set("..", this);
      (node as unknown as FrugalNode)._nlink++;
      (this.node as unknown as FrugalNode)._nlink++;
    }
    this.children.set(name, link);
    this.length++;
    this.node.touch();
    return link;
  }
}

export function frugalTree({ Superblock, Node, Link }: Core): new () => Tree {
  Object.assign(Object.setPrototypeOf(FrugalNode.prototype, Node.prototype), UNHEARD);
  Object.assign(Object.setPrototypeOf(FrugalLink.prototype, Link.prototype), UNHEARD);

  return class extends Superblock {
    declare uid: number;
    declare gid: number;

    override createNode(mode: number): Node {
      // The first call comes from the constructor of the superclass.
      this.uid ??= process.getuid?.() ?? 0;
      this.gid ??= process.getgid?.() ?? 0;
      const node = new FrugalNode(++this.ino, mode, this.uid, this.gid) as unknown as Node;
      this.inodes[node.ino] = node;
      return node;
    }

    override createLink(parent?: Link, name?: string, isDirectory?: boolean, mode?: number): Link {
      if (parent !== undefined) return super.createLink(parent, name as string, isDirectory, mode);
      // The superclass gives a root its node.
      return new FrugalLink(this, undefined, "", undefined as never) as unknown as Link;
    }
  };
}
