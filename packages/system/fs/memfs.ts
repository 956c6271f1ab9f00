// memfs in two parts, each loaded on first use. Scripts need only its tree. `Volume`, the API of `node:fs` over that
// tree, takes longer to load and to construct than the tree does, and many shells are never asked for it.
import { createRequire } from "node:module";
import type { Volume } from "memfs";

export type Tree = Volume["_core"];
type Node = ReturnType<Tree["createNode"]>;

interface Core {
  Superblock: new () => Tree;
  Node: { prototype: Node };
}

const EMPTY = Buffer.alloc(0);

let FrugalTree: (new () => Tree) | undefined;
let memfs: typeof import("memfs") | undefined;

/** memfs's own `createNode` makes four system calls and four dates, which is a third of the cost of a new file. */
function withFrugalNodes(core: Core): new () => Tree {
  function FrugalNode(this: Record<string, unknown>, tree: Frugal, mode: number): void {
    this.changes = new (tree.changes.constructor as new () => unknown)();
    this._uid = tree.uid;
    this._gid = tree.gid;
    this._atime = this._mtime = this._ctime = this._btime = new Date();
    this.buf = EMPTY;
    this.capacity = this.size = this.rdev = 0;
    this._nlink = 1;
    this.mode = mode;
    this.ino = ++tree.ino;
  }
  FrugalNode.prototype = core.Node.prototype;

  class Frugal extends core.Superblock {
    declare uid: number;
    declare gid: number;

    override createNode(mode: number): Node {
      // The first call comes from the constructor of the superclass.
      this.uid ??= process.getuid?.() ?? 0;
      this.gid ??= process.getgid?.() ?? 0;
      const node = new (FrugalNode as unknown as new (tree: Frugal, mode: number) => Node)(this, mode);
      this.inodes[node.ino] = node;
      return node;
    }
  }
  return Frugal;
}

export function createTree(): Tree {
  // By way of memfs, so that it is the very copy which `Volume` uses.
  FrugalTree ??= withFrugalNodes(
    createRequire(createRequire(import.meta.url).resolve("memfs"))("@jsonjoy.com/fs-core"),
  );
  return new FrugalTree();
}

export function volumeOver(tree: Tree): Volume {
  memfs ??= createRequire(import.meta.url)("memfs") as typeof import("memfs");
  return new memfs.Volume(tree);
}
