// The functions of `bc -l`. Each sums a series in fixed point with spare digits, and yields between terms.
import { bitLength } from "../../../text/index.js";
import { absolute, type Decimal, powerOfTen, unitsAt } from "../decimal.js";
import { integerRoot, toInteger } from "./arithmetic.js";

/** Work that pauses, and ends with a number that is multiplied by `one`. */
type Series = Generator<void, bigint>;

export interface LibraryFunction {
  readonly arity: number;
  /** The digits that the result, or cancellation on the way to it, may use up beyond the scale. */
  spareDigits(args: readonly Decimal[]): number;
  compute(one: bigint, ...args: bigint[]): Series;
}

export const GUARD_DIGITS = 24;

/** Adds up terms, each made from the one before and divided by its `weight`, until they vanish. */
function* sum(first: bigint, next: (term: bigint, n: bigint) => bigint, weight?: (n: bigint) => bigint): Series {
  let total = first;
  for (let n = 1n, term = next(first, n); term !== 0n; term = next(term, ++n)) {
    total += weight ? term / weight(n) : term;
    yield;
  }
  return total;
}

/** atan with `sign` -1, atanh with 1. Both need a small `x`. */
function oddSeries(one: bigint, x: bigint, sign: bigint): Series {
  const square = (sign * x * x) / one;
  return sum(
    x,
    (term) => (term * square) / one,
    (n) => 2n * n + 1n,
  );
}

function* arctangent(one: bigint, value: bigint): Series {
  let x = value;
  let halvings = 0n;
  for (; absolute(x) > one / 100n; halvings++) {
    x = (x * one) / (one + integerRoot(one * one + x * x));
    yield;
  }
  return (yield* oddSeries(one, x, -1n)) << halvings;
}

function* logarithm(one: bigint, value: bigint): Series {
  let x = value;
  let roots = 1n;
  for (; absolute(x - one) > one / 100n; roots++) {
    x = integerRoot(x * one);
    yield;
  }
  return (yield* oddSeries(one, ((x - one) * one) / (x + one), 1n)) << roots;
}

function* exponential(one: bigint, x: bigint): Series {
  const halvings = bitLength(absolute(x) / one + 1n) + 4;
  const small = absolute(x) >> BigInt(halvings);
  let result = yield* sum(one, (term, n) => (term * small) / one / n);
  // Past one², the reciprocal is zero at this scale.
  for (let left = halvings; left > 0 && (x > 0n || result <= one * one); left--) {
    result = (result * result) / one;
    yield;
  }
  return x < 0n ? (one * one) / result : result;
}

/** The sine if `start` is 1, the cosine if it is 0. */
function* wave(one: bigint, value: bigint, start: bigint): Series {
  const x = absolute(value) < 7n * one ? value : value % (8n * (yield* arctangent(one, one)));
  const square = (x * x) / one;
  return yield* sum(
    start === 1n ? x : one,
    (term, n) => -((term * square) / one) / ((2n * n + start) * (2n * n + start - 1n)),
  );
}

function* bessel(one: bigint, order: bigint, x: bigint): Series {
  const n = absolute(order / one);
  let first = order < 0n && n % 2n === 1n ? -one : one;
  for (let k = 1n; k <= n && first !== 0n; k++) {
    first = (first * x) / one / (2n * k);
    yield;
  }
  const square = (x * x) / one;
  return yield* sum(first, (term, k) => -((term * square) / one) / (4n * k * (k + n)));
}

const wholeDigits = ([x]: readonly Decimal[]): number => `${unitsAt(x, 0)}`.length;

export const LIBRARY: ReadonlyMap<string, LibraryFunction> = new Map(
  Object.entries<LibraryFunction>({
    s: { arity: 1, spareDigits: wholeDigits, compute: (one, x) => wave(one, x, 1n) },
    c: { arity: 1, spareDigits: wholeDigits, compute: (one, x) => wave(one, x, 0n) },
    a: { arity: 1, spareDigits: () => 0, compute: arctangent },
    l: { arity: 1, spareDigits: ([x]) => x.scale, compute: logarithm },
    e: { arity: 1, spareDigits: ([x]) => Math.ceil(Math.max(toInteger(x), 0) / 2), compute: exponential },
    j: { arity: 2, spareDigits: ([, x]) => Math.abs(toInteger(x)), compute: bessel },
  }),
);

/** Works with `digits` decimals, and truncates to `scale`. */
export function* evaluate(
  name: string,
  args: readonly Decimal[],
  scale: number,
  digits: number,
): Generator<void, Decimal> {
  // GNU bc answers an impossible logarithm with a large negative number.
  if (name === "l" && args[0].units <= 0n) return { units: (1n - powerOfTen(scale)) * powerOfTen(scale), scale };
  const { compute } = LIBRARY.get(name) as LibraryFunction;
  const units = yield* compute(powerOfTen(digits), ...args.map((arg) => unitsAt(arg, digits)));
  return { units: unitsAt({ units, scale: digits }, scale), scale };
}
