import { perform } from "../../../kit/index.js";
import { fatal } from "../errors.js";
import { headerFault, treeFault } from "../store/checks.js";
import { EMPTY_TREE, GITLINK, TREE } from "../store/formats.js";
import type { Repository } from "../store/repository.js";
import { differingEntries } from "../store/tree-format.js";
import { checkSupported, unsupported } from "../unsupported.js";

export interface Closure {
  readonly oids: Set<string>;
  /** Those of them that are not blobs. */
  readonly linking: string[];
  /** The commits whose parents were left out for any other reason than being known. */
  readonly boundary: string[];
  /** The known commits at which the walk stopped. */
  readonly edge: string[];
}

/** A directory, with the tree that was last taken in there. The next one has few entries that this lacks. */
interface Place {
  tree: string;
  readonly inner: Map<string, Place>;
}

/** What an id costs in a set. */
const ID_BYTES = 96;

/** Every object that these need, themselves included, short of the `known` commits and within `depth` commits. */
export async function objectsFrom(
  { objects, git }: Repository,
  starts: readonly string[],
  known: ReadonlySet<string> = new Set(),
  depth = Infinity,
): Promise<Closure> {
  const oids = new Set<string>();
  const [linking, boundary]: string[][] = [[], []];
  const top: Place = { tree: EMPTY_TREE, inner: new Map() };
  const addTree = async (tree: string, place: Place): Promise<void> => {
    if (oids.size === oids.add(tree).size) return;
    linking.push(tree);
    // What is sent or stored must be what its id says.
    const { type, content } = await objects.read(tree);
    if (type !== "tree") fatal(`object ${tree} is a ${type}, not a tree`);
    const differing = differingEntries(await objects.treeContent(place.tree), content);
    for (const [, entry] of await perform(differing, git.ctx)) {
      if (entry === undefined || entry.mode === GITLINK) continue;
      if (entry.mode !== TREE) oids.add(entry.oid);
      else {
        const inner = place.inner.get(entry.name) ?? { tree: EMPTY_TREE, inner: new Map() };
        place.inner.set(entry.name, inner);
        await addTree(entry.oid, inner);
      }
    }
    place.tree = tree;
    git.ctx.admit(oids.size * ID_BYTES);
  };
  const levels = new Map(starts.map((oid) => [oid, 1]));
  for (const [oid, level] of levels) {
    if (known.has(oid)) continue;
    const type = await objects.typeOf(oid);
    if (type === "tree") await addTree(oid, top);
    else oids.add(oid);
    if (type === "commit" || type === "tag") linking.push(oid);
    if (type === "tag") levels.set((await objects.tag(oid)).object, level);
    if (type !== "commit") continue;
    const { tree, parents } = await objects.commit(oid);
    await addTree(tree, top);
    if (objects.boundary.has(oid) || (level >= depth && parents.length > 0)) boundary.push(oid);
    else for (const parent of parents) if (!levels.has(parent)) levels.set(parent, level + 1);
  }
  return { oids, linking, boundary, edge: [...levels.keys()].filter((oid) => known.has(oid)) };
}

/** Fails if `fsckObjects` is on for this way of getting objects, and one of them is not well formed. */
export async function checkReceived(repo: Repository, way: "fetch" | "receive", { linking }: Closure): Promise<void> {
  const { config, objects, git } = repo;
  const setting = [`${way}.fsckObjects`, "transfer.fsckObjects"].find((key) => config.flag(key) !== undefined);
  if (setting === undefined || !config.flag(setting)) return;
  checkSupported(repo, `checking what comes by ${way}`);
  const onName = (name: string): void => {
    if (/^(\.gitmodules|gitmod~\d)/i.test(name)) unsupported(`${setting} for a .gitmodules file`, "unset it to go on");
  };
  for (const oid of linking) {
    const { type, content } = await objects.read(oid);
    if (type === "blob") continue;
    const fault = type === "tree" ? await perform(treeFault(content, onName), git.ctx) : headerFault(type, content);
    if (fault !== undefined) fatal(`fsck error in object ${oid}: ${fault}`);
  }
}
