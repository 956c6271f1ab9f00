// The tree that every dialect is parsed into, and what can be read off it directly.
import { type CharSet, onlyMember } from "./char-set.js";

export type Node =
  | { readonly kind: "set"; readonly set: CharSet }
  | { readonly kind: "sequence"; readonly items: readonly Node[] }
  | { readonly kind: "choice"; readonly items: readonly Node[] }
  | Repeat
  | { readonly kind: "group"; readonly body: Node; readonly index: number }
  | { readonly kind: "atomic"; readonly body: Node }
  | { readonly kind: "look"; readonly body: Node; readonly behind: boolean; readonly negated: boolean }
  | { readonly kind: "anchor"; readonly at: Anchor }
  | Boundary
  | { readonly kind: "reference"; readonly index: number; readonly ignoreCase: boolean }
  | { readonly kind: "keep" };

export type Anchor = "textStart" | "textEnd" | "lineStart" | "lineEnd";

export interface Repeat {
  readonly kind: "repeat";
  readonly body: Node;
  readonly min: number;
  readonly max: number;
  readonly lazy: boolean;
}

export interface Boundary {
  readonly kind: "boundary";
  readonly side: "start" | "end" | "either" | "neither";
  readonly word: CharSet;
}

const NO_NODES: readonly Node[] = [];
export const EMPTY: Node = { kind: "sequence", items: [] };

export function sequence(items: readonly Node[]): Node {
  return items.length === 1 ? items[0] : { kind: "sequence", items };
}

export function choice(items: readonly Node[]): Node {
  return items.length === 1 ? items[0] : { kind: "choice", items };
}

export function repeat(body: Node, min: number, max: number, lazy = false): Node {
  return { kind: "repeat", body, min, max, lazy };
}

export function notBeside(set: CharSet, behind: boolean): Node {
  return { kind: "look", body: { kind: "set", set }, behind, negated: true };
}

export function children(node: Node): readonly Node[] {
  return node.kind === "set" ? NO_NODES : "items" in node ? node.items : "body" in node ? [node.body] : NO_NODES;
}

export function some(node: Node, test: (node: Node) => boolean): boolean {
  return test(node) || (node.kind !== "set" && children(node).some((child) => some(child, test)));
}

/** The number of nodes once counted repeats are written out. A large set counts as several. */
export function size(node: Node): number {
  if (node.kind === "set") return 1 + (node.set.length >> 5);
  if (node.kind === "boundary") return 1 + (node.word.length >> 3);
  const inner = children(node).reduce((sum, child) => sum + size(child), 0);
  return 1 + (node.kind === "repeat" ? inner * (node.max === Infinity ? node.min + 1 : node.max) : inner);
}

const ONE_WIDE = [1, 1] as const;

/** The fewest and the most characters that a match has. */
export function width(node: Node): readonly [min: number, max: number] {
  switch (node.kind) {
    case "set":
      return ONE_WIDE;
    case "sequence": {
      const total: [number, number] = [0, 0];
      for (let at = 0; at < node.items.length; at++) {
        const part = width(node.items[at]);
        total[0] += part[0];
        total[1] += part[1];
      }
      return total;
    }
    case "choice":
      return node.items.map(width).reduce((a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])]);
    case "repeat": {
      const [min, max] = width(node.body);
      return [min * node.min, max && node.max && max * node.max];
    }
    case "group":
    case "atomic":
      return width(node.body);
    case "reference":
      return [0, Infinity];
    default:
      return [0, 0];
  }
}

/** The nodes that every match passes through, in order, without the sequences and groups around them. */
export function spine(node: Node): readonly Node[] {
  const nodes: Node[] = [];
  const add = (item: Node): void => {
    if (item.kind === "sequence" || item.kind === "group") children(item).forEach(add);
    else nodes.push(item);
  };
  add(node);
  return nodes;
}

/** The longest literal text that every match contains. */
export function requiredText(node: Node): string {
  let longest = "";
  let run = "";
  for (const item of spine(node)) {
    const character = item.kind === "set" ? onlyMember(item.set) : undefined;
    run = character === undefined ? "" : run + character;
    if (run.length > longest.length) longest = run;
  }
  return longest;
}

/** Whether a group may sit out a round of a repeat. JavaScript then clears it, while glibc and PCRE keep its text. */
export function hasLingeringGroup(node: Node, repeated = false, optional = false): boolean {
  if (node.kind === "group" && optional) return true;
  const mayBeSkipped = optional || (repeated && (node.kind === "choice" || (node.kind === "repeat" && node.min === 0)));
  const repeats = repeated || (node.kind === "repeat" && node.max > 1);
  return children(node).some((child) => hasLingeringGroup(child, repeats, mayBeSkipped));
}

const DEEPEST_FACTORING = 64;

/**
 * A choice whose branches share their common beginnings, the empty one last: `a|ab|abc` becomes `a(b(c|)|)`. The
 * next character then decides the branch, which makes a list of words fast and its first match the longest.
 */
export function factoredChoice(branches: readonly Node[], inGroup = false): Node {
  if (branches.length === 1) return branches[0];
  if (branches.some((branch) => some(branch, (node) => node.kind === "group"))) return choice(branches);
  return factor(branches.map(spine), 0, inGroup);
}

function factor(branches: readonly (readonly Node[])[], from: number, inGroup: boolean): Node {
  if (branches.length === 1 || from > DEEPEST_FACTORING) {
    return choice(branches.map((items) => sequence(items.slice(from))));
  }
  const families = new Map<unknown, (readonly Node[])[]>();
  let hasEmpty = false;
  for (const items of branches) {
    const head = items[from];
    if (!head) hasEmpty = true;
    else {
      const key = head.kind === "set" ? (onlyMember(head.set) ?? head.set.join()) : items;
      if (!families.get(key)?.push(items)) families.set(key, [items]);
    }
  }
  const factored = [...families.values()].map((family) =>
    sequence([family[0][from], factor(family, from + 1, inGroup)]),
  );
  // Between matches of one length, the order of the branches decides what a group holds.
  if (inGroup && !branches[0][from]) return choice([EMPTY, ...factored]);
  return choice(hasEmpty ? [...factored, EMPTY] : factored);
}
