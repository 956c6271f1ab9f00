// What has changed in a shell since a whole snapshot and the increments after it. docs/server.md describes the format;
// a change to it needs a new version of the stored session.
import type { StateImage } from "../interpreter/index.js";
import {
  joinPath,
  type MountImage,
  type NodeChange,
  type StoredCopy,
  Tracker,
  type VolumeChanges,
} from "../system/index.js";
import type { Shell } from "./shell.js";
import { readContent, type Snapshot, type SnapshotFile, writeFile } from "./snapshot.js";
import { arrayOf, fields, flag, integer, matching, oneOf, optional, pair, SnapshotError, text } from "./validation.js";

const FORMAT = "memsh-increment";

type Attributes = Omit<SnapshotFile, "path">;

interface StoredChange extends Attributes {
  readonly id: number;
  readonly kept?: number;
  readonly patches?: readonly { position: number; size: number; content: string }[];
  readonly names?: NodeChange["names"];
}

/** A JSON value. */
export interface Increment {
  readonly format: typeof FORMAT;
  readonly nodes: readonly StoredChange[];
  readonly mounts?: VolumeChanges["mounts"];
  /** If it has changed. */
  readonly shell?: StateImage;
}

/** Follows how a shell's files come to differ from a stored copy, if that can be done. */
export function track(shell: Shell, copy: StoredCopy): Tracker | undefined {
  return Tracker.start(shell.store, copy);
}

const count = integer(0, Number.MAX_SAFE_INTEGER);
/** The rest is checked with the snapshot that it becomes part of. */
const INCREMENT = fields({
  format: oneOf([FORMAT]),
  nodes: arrayOf(
    fields({
      id: count,
      kept: optional(count),
      patches: optional(arrayOf(fields({ position: count, size: count, content: text }))),
      names: optional(arrayOf(pair(matching(/^[^/]+$/, "a file's name"), optional(count)))),
    }),
  ),
  mounts: optional(arrayOf(fields({ path: text, paths: arrayOf(pair(text, optional(fields({ wasRemoved: flag })))) }))),
});

export function isIncrement(part: Snapshot | Increment): part is Increment {
  return part.format === FORMAT;
}

export function writeIncrement(changes: VolumeChanges, shell: StateImage | undefined): Increment {
  const nodes = changes.nodes.map(({ id, entry, kept, patches, names }): StoredChange => {
    const { path: _, ...attributes } = writeFile(entry);
    const written = patches.map(([position, bytes]) => ({
      position,
      size: bytes.length,
      content: bytes.toString("base64"),
    }));
    return { id, ...attributes, ...(kept > 0 && { kept, patches: written }), ...(names.length > 0 && { names }) };
  });
  return { format: FORMAT, nodes, ...(changes.mounts.length > 0 && { mounts: changes.mounts }), shell };
}

/** In a whole snapshot, a node's id is the index of its first entry. */
export function numberingOf({ files, mounts = [] }: Snapshot): StoredCopy {
  const ids = new Map<string, number>();
  for (const [index, { path, type, target }] of files.entries())
    ids.set(path, (type === "hardlink" ? ids.get(target as string) : undefined) ?? index);
  return { ids, nextId: files.length, mounts };
}

class StoredNode {
  readonly names = new Map<string, number>();
  /** Once it has been edited, its content is the first `size` bytes of `room`. */
  private edited: { room: Buffer; size: number } | undefined = undefined;

  constructor(private attributes: Attributes) {}

  change({ id, kept = 0, patches = [], names = [], ...attributes }: StoredChange): void {
    for (const [name, child] of names) {
      if (child === null) this.names.delete(name);
      else this.names.set(name, child);
    }
    if (kept === 0) this.edited = undefined;
    else {
      const path = `node ${id}`;
      let room = this.edited?.room ?? readContent({ ...this.attributes, path });
      if (kept > (this.edited?.size ?? room.length) || patches.some(({ position, size }) => position + size > kept))
        throw new SnapshotError(`a change to ${path} lies beyond its end`);
      const tail = readContent({ ...attributes, path });
      const size = kept + tail.length;
      if (size > room.length) room = Buffer.concat([room], Math.ceil(1.25 * size));
      room.set(tail, kept);
      for (const patch of patches) room.set(readContent({ ...patch, path }), patch.position);
      this.edited = { room, size };
    }
    this.attributes = attributes;
  }

  at(path: string): SnapshotFile {
    const { attributes, edited } = this;
    const content = edited && { size: edited.size, content: edited.room.toString("base64", 0, edited.size) };
    return { ...attributes, path, ...content };
  }
}

function nodesOf({ files }: Snapshot, { ids }: StoredCopy): Map<number, StoredNode> {
  const nodes = new Map<number, StoredNode>();
  for (const [index, file] of files.entries()) {
    const { path } = file;
    nodes.set(index, new StoredNode(file));
    if (path === "/") continue;
    const slash = path.lastIndexOf("/");
    const directory = nodes.get(ids.get(path.slice(0, slash) || "/") ?? -1);
    if (directory === undefined) throw new SnapshotError(`${path} lies in no earlier directory`);
    directory.names.set(path.slice(slash + 1), ids.get(path) as number);
  }
  return nodes;
}

function applyToMounts(whole: Snapshot, changes: VolumeChanges["mounts"]): Snapshot {
  if (changes.length === 0) return whole;
  const removed = new Set(whole.removed);
  const byPath = new Map(
    whole.mounts?.map(({ path, mode, bases }) => [path, { mode, bases: new Map(bases.map((row) => [row[0], row])) }]),
  );
  for (const { path: top, mode, paths } of changes) {
    const { bases = new Map() } = byPath.get(top) ?? {};
    byPath.set(top, { mode, bases });
    for (const [path, change] of paths) {
      if (change === null) bases.delete(path);
      else bases.set(path, change.base === undefined ? [path] : [path, change.base]);
      if (change?.wasRemoved) removed.add(joinPath(top, path));
      else removed.delete(joinPath(top, path));
    }
  }
  const mounts = [...byPath].map(([path, { mode, bases }]): MountImage => ({ path, mode, bases: [...bases.values()] }));
  return { ...whole, removed: [...removed], mounts: mounts.filter(({ bases }) => bases.length > 0) };
}

/** The snapshot that a whole one and its increments add up to. */
export function applyIncrements(start: Snapshot, increments: readonly Increment[]): [Snapshot, StoredCopy] {
  for (const increment of increments) INCREMENT(increment, "increment");
  const whole = applyToMounts(
    start,
    increments.flatMap(({ mounts }) => mounts ?? []),
  );
  const shell = increments.reduce((state, increment) => increment.shell ?? state, whole.shell);
  const changes = increments.flatMap(({ nodes }) => nodes);
  const first = numberingOf(whole);
  if (changes.length === 0) return [{ ...whole, shell }, first];
  const nodes = nodesOf(whole, first);
  let { nextId } = first;
  for (const change of changes) {
    const node = nodes.get(change.id) ?? new StoredNode({ type: change.type });
    node.change(change);
    nodes.set(change.id, node);
    nextId = Math.max(nextId, change.id + 1);
  }
  const files: SnapshotFile[] = [];
  const firstPaths = new Map<number, string>();
  // The loop adds each directory's children, and so visits them too.
  const ids = new Map([["/", first.ids.get("/") ?? -1]]);
  for (const [path, id] of ids) {
    const [node, target] = [nodes.get(id), firstPaths.get(id)];
    if (node === undefined) throw new SnapshotError(`${path} leads to no stored node`);
    files.push(target === undefined ? node.at(path) : { path, type: "hardlink", target });
    if (target !== undefined) continue;
    firstPaths.set(id, path);
    for (const [name, child] of node.names) ids.set(`${path === "/" ? "" : path}/${name}`, child);
  }
  return [
    { ...whole, files, shell },
    { ...first, ids, nextId },
  ];
}
