// memfs in two parts, each loaded on first use. Scripts need only its tree. `Volume`, the API of `node:fs` over that
// tree, takes longer to load and to construct than the tree does, and many shells are never asked for it.
import { createRequire } from "node:module";
import type { Volume } from "memfs";
import { FrugalTree, inheritFrom, type Tree } from "./frugal-tree.js";

export type { Tree };

let isCoreLoaded = false;
let memfs: typeof import("memfs") | undefined;

function loadCore(): void {
  // By way of memfs, so that it is the very copy which `Volume` uses.
  const require = createRequire(createRequire(import.meta.url).resolve("memfs"));
  inheritFrom({ ...require("@jsonjoy.com/fs-core/lib/Node.js"), ...require("@jsonjoy.com/fs-core/lib/Link.js") });
  isCoreLoaded = true;
}

export function createTree(): Tree {
  if (!isCoreLoaded) loadCore();
  return new FrugalTree();
}

const sparseTables = new WeakSet<Tree["inodes"]>();
const FAR_INDEX = 2 ** 30;

/** Not `deleteNode`: that would hand the number to a new file while this one may still be open. */
export function forgetNode({ inodes }: Tree, ino: number): void {
  // V8 keeps consecutive numbers in a list, which it shortens and copies whenever the last one goes and another comes.
  // One far index turns the list into a hash table for good.
  if (!sparseTables.has(inodes)) {
    sparseTables.add(inodes);
    inodes[FAR_INDEX] = inodes[ino];
    delete inodes[FAR_INDEX];
  }
  delete inodes[ino];
}

/** A volume whose files are those of `tree`, from now on too. */
export function volumeOver(tree: Tree): Volume {
  memfs ??= createRequire(import.meta.url)("memfs") as typeof import("memfs");
  const volume = new memfs.Volume();
  const shared = (name: keyof Tree): PropertyDescriptor => ({
    get: () => tree[name],
    set: (value) => Object.assign(tree, { [name]: value }),
  });
  Object.assign(tree, { changes: volume._core.changes });
  Object.defineProperties(volume._core, {
    root: shared("root"),
    inodes: shared("inodes"),
    createNode: { value: tree.createNode.bind(tree) },
  });
  return volume;
}
