// Proves two things about a backtracking search, as the native engine does it: a bound on its steps, and that the
// first match it finds is also the longest. Both come from one walk of the tree, from its end to its start.
import { ANYTHING, type CharSet, NEWLINE, NOTHING, overlaps, union, unionAll } from "./char-set.js";
import { children, type Node, type Repeat, spine, width } from "./tree.js";

/** A number of steps, as the coefficients of a polynomial in the longest stretch of text that a loop can cover. */
export type Cost = readonly number[];

const UNBOUNDED: Cost = [Infinity];
/** Counts as a character of its own. */
const END_OF_TEXT: CharSet = [-1, 0];
const HIGHEST_DEGREE = 8;
/** Counted repeats up to this are analysed as if written out. */
const FEW = 8;

function merge(left: Cost, right: Cost, combine: (a: number, b: number) => number): Cost {
  const [long, short] = left.length < right.length ? [right, left] : [left, right];
  return long.map((term, degree) => combine(term, short[degree] ?? 0));
}

const plus = (left: Cost, right: Cost): Cost => merge(left, right, (a, b) => a + b);
const either = (left: Cost, right: Cost): Cost => merge(left, right, Math.max);
const atEachPosition = (cost: Cost): Cost => (cost.length > HIGHEST_DEGREE ? UNBOUNDED : plus(cost, [0, ...cost]));

export function evaluate(cost: Cost, stretch: number): number {
  return cost.reduceRight((sum, term) => sum * stretch + term, 0);
}

/** What is known of the rest of a pattern, from some point on. */
interface Tail {
  /** The characters it can consume first. Before any other, it ends in a few steps. */
  readonly first: CharSet;
  /** Steps it may waste, which is all of them but those that consume the final match. */
  readonly cost: Cost;
  /** It may match without consuming anything, and before the end of the line. */
  readonly skippable: boolean;
  /** It cannot fail. */
  readonly certain: boolean;
  /** The next character settles each of its choices. */
  readonly decided: boolean;
  /** Its first match is its longest. */
  readonly longest: boolean;
  /** Where it matches from two starts, the later start reaches at least as far. */
  readonly monotone: boolean;
  /** All its matches end at the same place. */
  readonly pinned: boolean;
}

const ACCEPT: Tail = {
  first: NOTHING,
  cost: [0],
  skippable: true,
  certain: true,
  decided: true,
  longest: true,
  monotone: true,
  pinned: false,
};

function step(next: Tail, changes: Partial<Tail>, cost: Cost = [1]): Tail {
  return { ...next, certain: false, cost: plus(next.cost, cost), ...changes };
}

function before(node: Node, next: Tail): Tail {
  switch (node.kind) {
    case "set":
      return step(next, { first: node.set, skippable: false });
    case "sequence":
      return node.items.reduceRight((tail, item) => before(item, tail), next);
    case "group":
    case "atomic":
      return before(node.body, next);
    case "choice":
      return beforeChoice(node, next);
    case "repeat":
      return beforeRepeat(node, next);
    case "anchor":
      if (node.at === "textEnd") return step(next, { first: END_OF_TEXT, skippable: false, pinned: true });
      return step(next, node.at === "lineEnd" ? { first: union(END_OF_TEXT, NEWLINE), skippable: false } : {});
    case "look": {
      const { cost } = before(node.body, step(ACCEPT, {}));
      return step(next, { decided: next.decided && cost.length === 1 }, cost);
    }
    case "reference":
      return step(next, { first: union(END_OF_TEXT, ANYTHING), decided: false, monotone: false }, [1, 1]);
    case "boundary":
      return step(next, {});
    case "keep":
      return next;
  }
}

/** The tail that tries each of `options` in turn. Each of them ends with `next`. */
function branch(options: readonly Tail[], next: Tail, node: Node): Tail {
  const first = unionAll(options.map((option) => option.first));
  const exclusive = options.reduce((sum, option) => sum + population(option.first), 0) === population(first);
  const skippable = options.filter((option) => option.skippable);
  const costs = options.map((option) => option.cost);
  const decided = exclusive && skippable.length <= 1;
  const [min, max] = width(node);
  const ordered = min === max || (exclusive && skippable.every((option) => option === options[options.length - 1]));
  return {
    first,
    cost: plus(costs.reduce(decided || next.certain ? either : plus), [options.length]),
    skippable: skippable.length > 0,
    certain: options.some((option) => option.certain),
    decided: decided && options.every((option) => option.decided),
    longest: ordered && options.every((option) => option.longest) && (min !== max || next.monotone || exclusive),
    monotone: min === max && next.monotone,
    pinned: options.every((option) => option.pinned),
  };
}

function population(set: CharSet): number {
  return set.reduce((sum, point, at) => (at % 2 ? sum + point : sum - point), 0);
}

function beforeChoice(node: Node, next: Tail): Tail {
  const options = children(node).map((item) => before(item, next));
  const tail = branch(options, next, node);
  // With nothing after them the branches share no steps, so each may waste its own.
  return next.certain && !tail.decided ? { ...tail, cost: options.map(({ cost }) => cost).reduce(plus, [1]) } : tail;
}

function beforeRepeat(node: Repeat, next: Tail): Tail {
  const { body, min, max } = node;
  const single = spine(body).length === 1 && spine(body)[0].kind === "set";
  let tail = next;
  if (max - min > FEW) tail = beforeLoop(body, next, single);
  else {
    for (let count = min; count < max; count++) {
      const option = before(body, tail);
      tail = branch([option, next], next, node);
      if (single) tail = { ...tail, longest: tail.longest || (next.longest && next.monotone), monotone: next.monotone };
      if (width(body)[0] === 0) tail = { ...tail, decided: false, longest: false };
    }
  }
  for (let count = 0; count < min; count++) tail = before(body, tail);
  return tail;
}

function beforeLoop(body: Node, next: Tail, single: boolean): Tail {
  const { first } = before(body, ACCEPT);
  const again = step(ACCEPT, { first, skippable: false });
  const round = before(body, again);
  const merged = { ...next, first: union(first, next.first) };
  if (width(body)[0] === 0 || !round.decided) {
    return { ...merged, cost: UNBOUNDED, decided: false, longest: false, monotone: false };
  }
  // There is now one way to reach each position, and one of them at most suits a tail that starts differently.
  const decided = !overlaps(first, next.first) && before(body, { ...again, first: merged.first }).decided;
  const rounds: Cost = [0, round.cost[0]];
  let cost = plus(rounds, decided ? next.cost : atEachPosition(next.cost));
  if (next.certain) cost = single ? next.cost : plus(next.cost, round.cost);
  const descending = single || width(body)[0] === width(body)[1];
  return {
    ...merged,
    cost,
    decided: decided && next.decided,
    longest:
      next.longest && ((decided && (descending || before(body, merged).longest)) || (descending && next.monotone)),
    monotone: single && next.monotone,
  };
}

function startsAtTextStart(node: Node): boolean {
  const head = spine(node)[0];
  if (head?.kind === "choice") return head.items.every(startsAtTextStart);
  return head?.kind === "anchor" && head.at === "textStart";
}

/** The characters that loops can cover. */
export function loopCharacters(node: Node, inLoop = false): CharSet {
  if (node.kind === "set") return inLoop ? node.set : NOTHING;
  const looping = inLoop || (node.kind === "repeat" && node.max - node.min > FEW);
  return unionAll(children(node).map((child) => loopCharacters(child, looping)));
}

/** How many times the analysis may visit a node, since it goes through a loop's body up to four times. */
export function analysisPasses(node: Node): number {
  const inner = children(node).reduce((most, child) => Math.max(most, analysisPasses(child)), 1);
  return node.kind === "repeat" && node.max - node.min > FEW ? 4 * inner : inner;
}

export interface Analysis {
  /** The steps that may be wasted at each starting position. */
  readonly cost: Cost;
  /** Only the start of the text is a starting position. */
  readonly anchored: boolean;
  readonly findsLongest: boolean;
}

export function analyse(tree: Node): Analysis {
  const { cost, longest, pinned } = before(tree, ACCEPT);
  return { cost: plus(cost, [1]), anchored: startsAtTextStart(tree), findsLongest: longest || pinned };
}
