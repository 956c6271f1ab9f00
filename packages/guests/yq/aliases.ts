// Aliases and merge keys (`<<`).
import { type Node, YqError } from "./node.js";

/** The most nodes that the aliases of one value may stand for. */
const MAX_EXPANSION = 1_000_000;

const isMerge = (child: Node): boolean => child.key?.tag === "!!merge";

/**
 * A map's values, with those that it merges. By the YAML specification a map's own keys and earlier merges win;
 * yq, unless told otherwise, lets whatever comes later win.
 */
export function mergedValues(node: Node, bySpec: boolean, seen = new Map<Node, Node[]>()): Node[] {
  if (!node.children.some(isMerge)) return node.children;
  const known = seen.get(node);
  if (known !== undefined) return known;
  seen.set(node, []);
  const values = new Map<string, Node>();
  for (const child of node.children) {
    if (!isMerge(child)) {
      values.set(child.name, child);
      continue;
    }
    for (const { target } of child.target.kind === "seq" ? child.target.children : [child]) {
      if (target.kind !== "map") throw new YqError(`can only use merge anchors with maps, but got ${target.tag}`);
      for (const value of mergedValues(target, bySpec, seen)) {
        if (!bySpec || !values.has(value.name)) values.set(value.name, value);
      }
    }
  }
  const result = [...values.values()];
  seen.set(node, result);
  return result;
}

/** How many nodes there would be without aliases. `sizes` keeps the count linear, and shows cycles. */
function expandedSize(node: Node, sizes: Map<Node, number>, added: { nodes: number }): number {
  const { alias } = node;
  if (alias === undefined) return node.children.reduce((sum, child) => sum + expandedSize(child, sizes, added), 1);
  if (sizes.get(alias) === 0) throw new YqError(`anchor '${node.value}' contains itself`);
  if (!sizes.has(alias)) {
    sizes.set(alias, 0);
    sizes.set(alias, expandedSize(alias, sizes, { nodes: 0 }));
  }
  const size = sizes.get(alias) as number;
  added.nodes += size;
  if (added.nodes > MAX_EXPANSION) throw new YqError(`aliases expand to more than ${MAX_EXPANSION} nodes`);
  return size;
}

function expand(node: Node, bySpec: boolean): void {
  node.anchor = "";
  const { alias } = node;
  if (alias !== undefined) {
    Object.assign(node, { kind: alias.kind, style: alias.style, tag: alias.tag, value: alias.value, alias: undefined });
    node.fill(alias.children);
  }
  if (node.kind === "map" && node.children.some(isMerge)) node.fill(mergedValues(node, bySpec));
  for (const child of node.children) {
    if (node.kind === "map") expand(child.key as Node, bySpec);
    expand(child, bySpec);
  }
}

/** Replaces aliases and merges by what they stand for, in place. */
export function explode(node: Node, bySpec: boolean): Node {
  expandedSize(node, new Map(), { nodes: 0 });
  expand(node, bySpec);
  return node;
}
