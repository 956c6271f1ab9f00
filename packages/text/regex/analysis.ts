// Proves two things about a backtracking search, as the native engine does it: a bound on its steps, and that the
// first match it finds is also the longest. Both come from one walk of the tree, from its end to its start.
import { ANYTHING, type CharSet, NEWLINE, NOTHING, overlaps, union, unionAll } from "./char-set.js";
import { children, type Node, type Repeat, sequence, some, spine, width } from "./tree.js";

/**
 * A number of steps, as the coefficients of 1, n, k, kn, k², k²n and so on. Here n is the longest stretch of text that
 * a loop can cover, and k is the number of gates in it: places where a loop could either go on or hand over.
 */
export type Cost = readonly number[];

const UNBOUNDED: Cost = [Infinity];
/** Counts as a character of its own. */
const END_OF_TEXT: CharSet = [-1, 0];
const EVERYTHING = union(END_OF_TEXT, ANYTHING);
const MOST_TERMS = 24;
/** Counted repeats up to this are analysed as if written out. */
const FEW = 8;

function merge(left: Cost, right: Cost, combine: (a: number, b: number) => number): Cost {
  if (left.length < right.length) return merge(right, left, combine);
  return left.map((term, degree) => (degree < right.length ? combine(term, right[degree]) : term));
}

const plus = (left: Cost, right: Cost): Cost => merge(left, right, (a, b) => a + b);
const either = (left: Cost, right: Cost): Cost => merge(left, right, Math.max);
const atEachGate = (cost: Cost): Cost => (cost.length > MOST_TERMS ? UNBOUNDED : plus(cost, [0, 0, ...cost]));

export function evaluate(cost: Cost, stretch: number, gates: number): number {
  let sum = 0;
  for (let term = 0, power = 1; term < cost.length; term += 2, power *= gates) {
    sum += power * (cost[term] + stretch * (cost[term + 1] ?? 0));
  }
  return sum;
}

/** What is known of the rest of a pattern, from some point on. */
interface Tail {
  /** The characters it can consume first. */
  readonly first: CharSet;
  /** The steps it takes before any other character. */
  readonly refusal: number;
  /** The characters that count as gates. */
  readonly gates: CharSet;
  /** Steps it may waste, which is all of them but those that consume the final match. */
  readonly cost: Cost;
  /** Whether it may match without consuming anything, and before the end of the line. */
  readonly skippable: boolean;
  /** Whether it always matches. */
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
  refusal: 0,
  gates: NOTHING,
  cost: [0],
  skippable: true,
  certain: true,
  decided: true,
  longest: true,
  monotone: true,
  pinned: false,
};

/** One more thing that may fail, in front of `next`. */
function step(next: Tail, changes: Partial<Tail>, cost: Cost = [1]): Tail {
  return { ...next, certain: false, refusal: next.refusal + cost[0], cost: plus(next.cost, cost), ...changes };
}

function beforeCharacters(first: CharSet, count: number, next: Tail): Tail {
  const { gates, decided, longest, monotone, pinned } = next;
  const cost = plus(next.cost, [count]);
  return { first, refusal: 1, gates, cost, skippable: false, certain: false, decided, longest, monotone, pinned };
}

function beforeSequence(items: readonly Node[], next: Tail): Tail {
  let tail = next;
  for (let end = items.length; end > 0; ) {
    let start = end - 1;
    while (start > 0 && items[start].kind === "set" && items[start - 1].kind === "set") start--;
    const item = items[start];
    tail = item.kind === "set" ? beforeCharacters(item.set, end - start, tail) : before(item, tail);
    end = start;
  }
  return tail;
}

function before(node: Node, next: Tail): Tail {
  switch (node.kind) {
    case "set":
      return beforeCharacters(node.set, 1, next);
    case "sequence":
      return beforeSequence(node.items, next);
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
      const { cost, gates } = before(node.body, step(ACCEPT, {}));
      return step(
        next,
        cost.length === 1 ? {} : { first: EVERYTHING, decided: false, gates: union(gates, next.gates) },
        cost,
      );
    }
    case "reference":
      return step(next, { first: EVERYTHING, decided: false, monotone: false }, [1, 1]);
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
    refusal: options.reduce((sum, option) => sum + option.refusal, 1),
    gates: unionAll(options.map((option) => option.gates)),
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

function onlySet(node: Node): CharSet | undefined {
  const items = spine(node);
  return items.length === 1 && items[0].kind === "set" ? items[0].set : undefined;
}

function beforeRepeat(node: Repeat, next: Tail): Tail {
  const { body, min, max } = node;
  const single = onlySet(body) !== undefined;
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
  const merged = { ...next, first: union(first, next.first), refusal: round.refusal + next.refusal };
  if (width(body)[0] === 0 || !round.decided) {
    return { ...merged, cost: UNBOUNDED, decided: false, longest: false, monotone: false };
  }
  // There is now one way to reach each position, and one of them at most suits a tail that starts differently.
  const decided = !overlaps(first, next.first) && before(body, { ...again, first: merged.first }).decided;
  const rounds: Cost = [0, round.cost[0] + next.refusal];
  let cost = plus(rounds, decided ? next.cost : atEachGate(next.cost));
  if (next.certain) cost = single ? next.cost : plus(next.cost, round.cost);
  const descending = single || width(body)[0] === width(body)[1];
  return {
    ...merged,
    gates: decided || next.certain ? next.gates : union(next.gates, next.first),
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
  if (node.kind === "set") return 1;
  const inner = children(node).reduce((most, child) => Math.max(most, analysisPasses(child)), 1);
  return node.kind === "repeat" && node.max - node.min > FEW ? 4 * inner : inner;
}

/** What a search may waste. */
export interface Bound {
  /** For each starting position. */
  readonly cost: Cost;
  readonly gates: CharSet;
  /** The number of starting positions at which a match can get under way: one, one for each gate, or all. */
  readonly starts: "one" | "gates" | "all";
  /** The steps at any other position. */
  readonly refusal: number;
}

export function analyse(tree: Node): { bound: Bound; findsLongest: boolean } {
  const { cost, gates, refusal, longest, pinned } = before(tree, ACCEPT);
  const starts = startsAtTextStart(tree) ? "one" : "all";
  return { bound: { cost: plus(cost, [1]), gates, starts, refusal }, findsLongest: longest || pinned };
}

/**
 * If a pattern starts with a loop over one set, as `.*` does, a search that fails from one position fails from the
 * rest of that run of characters too. This gives the set, and the cost for each position once those are left out.
 */
export function analyseLeadingLoop(tree: Node): { set: CharSet; bound: Bound } | undefined {
  const [head, ...rest] = spine(tree);
  const set = head?.kind === "repeat" && head.max === Infinity && head.min <= 1 ? onlySet(head.body) : undefined;
  if (!set || some(tree, (node) => node.kind === "reference")) return undefined;
  const tail = before(sequence(rest), ACCEPT);
  if (tail.certain) return undefined;
  const gates = union(tail.gates, tail.first);
  return { set, bound: { cost: plus(tail.cost, [1]), gates, starts: "gates", refusal: tail.refusal + 2 } };
}
