// Following keys and indexes, and deleting.
import { characterCount, compileRegex, escapeRegex, sliceCharacters } from "../../../text/index.js";
import { mergedValues } from "../aliases.js";
import { integerOf, map, type Node, nil, seq, str, YqError } from "../node.js";
import type { Scope } from "./scope.js";

/** Keys, and the right side of `==`, may have the wildcards `*` and `?`. */
export function matcher(pattern: string): (text: string) => boolean {
  if (!/[*?]/.test(pattern)) return (text) => text === pattern;
  const source = pattern.replace(/[*?]|[^*?]+/g, (part) =>
    part === "*" ? ".*" : part === "?" ? "." : escapeRegex(part),
  );
  const regex = compileRegex(`^${source}$`, { dialect: "extended" });
  return (text) => regex.test(text);
}

export function valuesOf(node: Node, scope: Scope): Node[] {
  const { target } = node;
  return target.kind === "map" ? mergedValues(target, scope.world.settings.mergesBySpec) : target.children;
}

function item(node: Node, key: Node, scope: Scope): Node {
  const { children } = node;
  const given = Number(key.value);
  const index = given < 0 ? children.length + given : given;
  if (index < 0) throw new YqError(`index [${given}] out of range, array size is ${children.length}`);
  if (index >= children.length && scope.isReadOnly) return nil();
  if (children.length === 0) node.style = "";
  while (children.length <= index) node.add(nil());
  return children[index];
}

export function follow(from: Node, key: Node, scope: Scope, isOptional = false): Node[] {
  const node = from.target;
  if (node.isNull && !scope.isReadOnly) node.assign(key.tag === "!!int" ? seq() : map());
  if (node.kind === "scalar") return [];
  if (node.kind === "seq") {
    if (/^-?\d+$/.test(key.value)) return [item(node, key, scope)];
    if (isOptional) return [];
    throw new YqError(`cannot index array with '${key.value}'`);
  }
  const matches = matcher(key.value);
  const found = (key.value === "<<" ? node.children : valuesOf(node, scope)).filter((child) => matches(child.name));
  if (found.length > 1) return [...new Map(found.map((child) => [child.name, child])).values()];
  if (found.length > 0 || scope.isReadOnly) return found;
  if (node.children.length === 0) node.style = "";
  return [node.add(nil(), Object.assign(key.emptyCopy(), { anchor: "" }))];
}

export function followPath(node: Node, path: Node, scope: Scope): Node[] {
  if (path.kind !== "seq") throw new YqError(`expected path array, but got ${path.tag} instead`);
  return path.children.reduce((nodes, key) => nodes.flatMap((from) => follow(from, key, scope)), [node]);
}

export function slice(node: Node, from: Node | undefined, to: Node | undefined): Node {
  const isText = node.kind === "scalar" && !node.isNull;
  const length = isText ? characterCount(node.value) : node.children.length;
  const place = (bound: Node | undefined, otherwise: number): number => {
    const index = bound === undefined ? otherwise : Number(integerOf(bound));
    return index < 0 ? Math.max(0, length + index) : index;
  };
  const [start, end] = [place(from, 0), place(to, length)];
  return node.derive(
    isText ? str(sliceCharacters(node.value, start, Math.max(start, end))) : seq(node.children.slice(start, end)),
  );
}

export function remove(nodes: readonly Node[]): void {
  const doomed = new Set(nodes);
  for (const parent of new Set(nodes.map((node) => node.parent))) {
    if (parent === undefined) continue;
    parent.children = parent.children.filter((child) => !doomed.has(child) && !doomed.has(child.key as Node));
    if (parent.kind === "seq")
      for (const [at, child] of parent.children.entries()) (child.key as Node).value = String(at);
  }
}
