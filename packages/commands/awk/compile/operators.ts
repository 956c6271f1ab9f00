// Each operator has a closure of its own, so that the engine compiles each for what it does.
import type { Evaluate } from "../runtime/program.js";
import { Fatal } from "../runtime/values.js";
import type { Arithmetic, Comparison } from "../syntax/ast.js";

type Operand = Evaluate<number>;

function divide(left: number, right: number): number {
  if (right === 0) throw new Fatal("division by zero attempted");
  return left / right;
}

function remainder(left: number, right: number): number {
  if (right === 0) throw new Fatal("division by zero attempted in `%'");
  return left % right;
}

/** gawk multiplies out whole exponents, which rounds differently from `pow`. */
function power(base: number, exponent: number): number {
  if ((exponent | 0) !== exponent) return base === 1 ? 1 : base ** exponent;
  let result = 1;
  for (let left = Math.abs(exponent), square = base; left > 0; left >>>= 1, square *= square) {
    if (left & 1) result *= square;
  }
  return exponent < 0 ? 1 / result : result;
}

export const COMBINE: Record<Arithmetic, (left: number, right: number) => number> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": divide,
  "%": remainder,
  "^": power,
};

export const ARITHMETIC: Record<Arithmetic, (left: Operand, right: Operand) => Operand> = {
  "+": (left, right) => (rt) => left(rt) + right(rt),
  "-": (left, right) => (rt) => left(rt) - right(rt),
  "*": (left, right) => (rt) => left(rt) * right(rt),
  "/": (left, right) => (rt) => divide(left(rt), right(rt)),
  "%": (left, right) => (rt) => remainder(left(rt), right(rt)),
  "^": (left, right) => (rt) => power(left(rt), right(rt)),
};

export const COMPARISON: Record<Comparison, (left: Operand, right: Operand) => Evaluate<boolean>> = {
  "<": (left, right) => (rt) => left(rt) < right(rt),
  "<=": (left, right) => (rt) => left(rt) <= right(rt),
  "==": (left, right) => (rt) => left(rt) === right(rt),
  "!=": (left, right) => (rt) => left(rt) !== right(rt),
  ">=": (left, right) => (rt) => left(rt) >= right(rt),
  ">": (left, right) => (rt) => left(rt) > right(rt),
};
