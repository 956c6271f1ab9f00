// Evaluates XPath 1.0. It is written here because the libraries for it cannot pause, and a short query can take hours.

import { costOfHandling, costOfMoving, costOfVisiting, sortInSteps, TextError, type Work } from "../../../kit/index.js";
import { characterCount, sliceCharacters } from "../../../kit/low-level.js";
import { isNamespace, type Node } from "./tree.js";
import type { Expression, Step } from "./xpath-syntax.js";

export type Value = Node[] | Atom;
type Atom = string | number | boolean;

interface Focus {
  readonly node: Node;
  readonly position: number;
  readonly size: number;
}

const LONGEST_STRING = 2 ** 24;

function descendants(node: Node, found: Node[] = []): Node[] {
  for (const child of node.children) {
    found.push(child);
    descendants(child, found);
  }
  return found;
}

function lineage(node: Node | undefined): Node[] {
  return node === undefined ? [] : [node, ...lineage(node.parent)];
}

function siblings(node: Node, areAfter: boolean): Node[] {
  const all = node.type === "attribute" ? [] : (node.parent?.children ?? []);
  return areAfter
    ? all.filter(({ order }) => order > node.order)
    : all.filter(({ order }) => order < node.order).reverse();
}

/** Each gives the nearest nodes first. */
const AXES = new Map<string, (node: Node) => Node[]>(
  Object.entries({
    self: (node) => [node],
    child: (node) => node.children,
    parent: (node) => (node.parent ? [node.parent] : []),
    attribute: (node) => node.attributes.filter((attribute) => !isNamespace(attribute)),
    descendant: (node) => descendants(node),
    "descendant-or-self": (node) => descendants(node, [node]),
    ancestor: (node) => lineage(node.parent),
    "ancestor-or-self": lineage,
    "following-sibling": (node) => siblings(node, true),
    "preceding-sibling": (node) => siblings(node, false),
    following: (node) =>
      lineage(node).flatMap((above) => siblings(above, true).flatMap((next) => descendants(next, [next]))),
    preceding: (node) =>
      lineage(node).flatMap((above) => siblings(above, false).flatMap((next) => descendants(next, [next]).reverse())),
  } satisfies Record<string, (node: Node) => Node[]>),
);

function namespaceOf(node: Node): string {
  const prefix = node.name.includes(":") ? `:${node.name.split(":")[0]}` : "";
  if (node.type !== "element" && prefix === "") return "";
  for (const { attributes } of lineage(node)) {
    const declaration = attributes.find(({ name }) => name === `xmlns${prefix}`);
    if (declaration !== undefined) return declaration.text;
  }
  return "";
}

/** A name without a prefix matches only what is in no namespace. */
function passes(node: Node, { axis, test }: Step): boolean {
  if (test.endsWith("()"))
    return test === "node()" ? node.type !== "doctype" : test === `${node.type === "cdata" ? "text" : node.type}()`;
  if (node.type !== (axis === "attribute" ? "attribute" : "element")) return false;
  return test === "*" || (test === node.name && (test.includes(":") || namespaceOf(node) === ""));
}

function* stringOf(value: Value | undefined): Work<string> {
  if (!Array.isArray(value))
    return typeof value === "number" ? String(Number(value.toPrecision(15))) : String(value ?? "");
  if (value.length === 0 || value[0].children.length === 0) return value[0]?.text ?? "";
  const nodes = descendants(value[0]);
  const text = nodes.map((node) => (node.type === "text" || node.type === "cdata" ? node.text : "")).join("");
  yield 1 + costOfHandling(nodes.length) + costOfMoving(text.length);
  return text;
}

function toNumber(atom: Atom): number {
  return typeof atom !== "string" || /^-?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(atom.trim())
    ? Number(atom)
    : Number.NaN;
}

function* atomOf(value: Value): Work<Atom> {
  return Array.isArray(value) ? yield* stringOf(value) : value;
}

function isTrue(value: Value): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

function nodesOf(value: Value | undefined): Node[] {
  if (Array.isArray(value)) return value;
  throw new TextError("Invalid type");
}

function* atomsOf(value: Value, other: Value): Work<Atom[]> {
  if (!Array.isArray(value)) return [value];
  if (typeof other === "boolean") return [isTrue(value)];
  const atoms: Atom[] = [];
  for (const node of value) atoms.push(yield* stringOf([node]));
  return atoms;
}

function areEqual(left: Atom, right: Atom): boolean {
  if (typeof left === "boolean" || typeof right === "boolean") return Boolean(left) === Boolean(right);
  return typeof left === typeof right ? left === right : toNumber(left) === toNumber(right);
}

const NUMERIC: Readonly<Record<string, (left: number, right: number) => number | boolean>> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  div: (left, right) => left / right,
  mod: (left, right) => left % right,
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
};

function* operate(operator: string, left: Value, right: Value): Work<Value> {
  if (operator === "|") return yield* inOrder(new Set(nodesOf(left).concat(nodesOf(right))));
  if (!/[<=>]/.test(operator)) return NUMERIC[operator](toNumber(yield* atomOf(left)), toNumber(yield* atomOf(right)));
  const others = yield* atomsOf(right, left);
  for (const atom of yield* atomsOf(left, right)) {
    const holds = (other: Atom): unknown =>
      NUMERIC[operator]?.(toNumber(atom), toNumber(other)) ?? areEqual(atom, other) === (operator === "=");
    if (others.some(holds)) return true;
    yield 1 + costOfHandling(others.length);
  }
  return false;
}

/** The functions whose arguments are all taken as strings, by their least and greatest number. */
const TEXTUAL = new Map<string, [number, number, (...args: string[]) => Atom]>([
  ["string", [0, 1, (text) => text]],
  ["concat", [2, Infinity, (...texts) => texts.join("")]],
  ["contains", [2, 2, (text, part) => text.includes(part)]],
  ["starts-with", [2, 2, (text, part) => text.startsWith(part)]],
  ["substring-before", [2, 2, (text, part) => text.slice(0, Math.max(text.indexOf(part), 0))]],
  [
    "substring-after",
    [2, 2, (text, part) => (text.includes(part) ? text.slice(text.indexOf(part) + part.length) : "")],
  ],
  [
    "substring",
    [
      2,
      3,
      (text, start, length) => {
        const from = Math.round(Number(start)) - 1;
        const end = length === undefined ? Infinity : from + Math.round(Number(length));
        return end > Math.max(from, 0) ? sliceCharacters(text, Math.max(from, 0), end) : "";
      },
    ],
  ],
  ["string-length", [0, 1, characterCount]],
  ["normalize-space", [0, 1, (text) => text.match(/[^ \t\r\n]+/g)?.join(" ") ?? ""]],
  [
    "translate",
    [
      3,
      3,
      (text, from, to) => {
        const replacements = [...to];
        const table = new Map([...from].map((character, at) => [character, replacements[at] ?? ""] as const).reverse());
        return text.replace(/./gsu, (character) => table.get(character) ?? character);
      },
    ],
  ],
]);

const ROUNDING = new Map(Object.entries({ number: Number, floor: Math.floor, ceiling: Math.ceil, round: Math.round }));

function* call(name: string, given: Value[], { node, position, size }: Focus): Work<Value> {
  const args = given.length > 0 ? given : [[node]];
  const [least, most, textual] = TEXTUAL.get(name) ?? [0, 1];
  if (given.length < least || given.length > most) throw new TextError("Invalid number of arguments");
  if (textual !== undefined) {
    const texts: string[] = [];
    let length = 0;
    for (const argument of args) {
      length += texts[texts.push(yield* stringOf(argument)) - 1].length;
      if (length > LONGEST_STRING)
        throw new TextError(`a string is too long: the limit is ${LONGEST_STRING} characters`);
    }
    yield costOfVisiting(length);
    return textual(...texts);
  }
  const round = ROUNDING.get(name);
  if (round !== undefined) return round(toNumber(yield* atomOf(args[0])));
  switch (name) {
    case "last":
      return size;
    case "position":
      return position;
    case "true":
    case "false":
      return name === "true";
    case "boolean":
    case "not":
      return isTrue(args[0]) === (name === "boolean");
    case "count":
      return nodesOf(args[0]).length;
    case "sum":
      return (yield* atomsOf(nodesOf(args[0]), 0)).reduce((sum: number, atom) => sum + toNumber(atom), 0);
    case "name":
      return nodesOf(args[0])[0]?.name ?? "";
    case "local-name":
      return nodesOf(args[0])[0]?.name.split(":").at(-1) ?? "";
    case "namespace-uri":
      return nodesOf(args[0]).slice(0, 1).map(namespaceOf).join("");
    default:
      throw new TextError(`Unregistered function ${name}`);
  }
}

function inOrder(nodes: ReadonlySet<Node>): Work<Node[]> {
  return sortInSteps([...nodes], (left, right) => left.order - right.order);
}

function* select(candidates: Node[], predicates: readonly Expression[]): Work<Node[]> {
  let nodes = candidates;
  for (const predicate of predicates) {
    const kept: Node[] = [];
    for (const [at, node] of nodes.entries()) {
      const value = yield* evaluate(predicate, { node, position: at + 1, size: nodes.length });
      if (typeof value === "number" ? value === at + 1 : isTrue(value)) kept.push(node);
    }
    nodes = kept;
  }
  return nodes;
}

function* follow(nodes: readonly Node[], step: Step): Work<Node[]> {
  const axis = AXES.get(step.axis);
  if (axis === undefined) throw new TextError(`Unsupported axis ${step.axis}`);
  if (/^(?!xml:).*:/.test(step.test)) throw new TextError("Undefined namespace prefix; write *[local-name()='NAME']");
  const found = new Set<Node>();
  for (const node of nodes) {
    const near = axis(node);
    yield 1 +
      ((near.length + (/sibling|following|preceding/.test(step.axis) ? (node.parent?.children.length ?? 0) : 0)) >> 2);
    for (const each of yield* select(
      near.filter((candidate) => passes(candidate, step)),
      step.predicates,
    ))
      found.add(each);
  }
  return yield* inOrder(found);
}

export function* evaluate(expression: Expression, focus: Focus): Work<Value> {
  yield 1;
  switch (expression.type) {
    case "literal":
      return expression.value;
    case "call": {
      const args: Value[] = [];
      for (const argument of expression.args) args.push(yield* evaluate(argument, focus));
      return yield* call(expression.name, args, focus);
    }
    case "binary": {
      const { operator } = expression;
      const left = yield* evaluate(expression.left, focus);
      if (operator !== "and" && operator !== "or")
        return yield* operate(operator, left, yield* evaluate(expression.right, focus));
      return isTrue(isTrue(left) === (operator === "or") ? left : yield* evaluate(expression.right, focus));
    }
    case "filter":
      return yield* select(nodesOf(yield* evaluate(expression.source, focus)), expression.predicates);
    case "path": {
      const { start, steps } = expression;
      let nodes =
        start === "context"
          ? [focus.node]
          : start === "root"
            ? lineage(focus.node).slice(-1)
            : nodesOf(yield* evaluate(start, focus));
      for (const step of steps) nodes = yield* follow(nodes, step);
      return nodes;
    }
  }
}
