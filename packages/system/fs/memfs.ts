// memfs in two parts, each loaded on first use. Scripts need only its tree. `Volume`, the API of `node:fs` over that
// tree, takes longer to load and to construct than the tree does, and many shells are never asked for it.
import { createRequire } from "node:module";
import type { Volume } from "memfs";
import { type Core, frugalTree, type Tree } from "./frugal-tree.js";

export type { Tree };

let FrugalTree: (new () => Tree) | undefined;
let memfs: typeof import("memfs") | undefined;

export function createTree(): Tree {
  // By way of memfs, so that it is the very copy which `Volume` uses.
  FrugalTree ??= frugalTree(
    createRequire(createRequire(import.meta.url).resolve("memfs"))("@jsonjoy.com/fs-core") as Core,
  );
  return new FrugalTree();
}

export function volumeOver(tree: Tree): Volume {
  memfs ??= createRequire(import.meta.url)("memfs") as typeof import("memfs");
  return new memfs.Volume(tree);
}
