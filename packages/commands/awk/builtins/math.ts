import type { Runtime } from "../runtime/runtime.js";
import { Fatal, isText, parseLiteral, toNumber } from "../runtime/values.js";
import { Random } from "./random.js";
import type { Builder, NumberBuiltins } from "./types.js";

const FIRST_SEED = 1;
const SIGNIFICAND_BITS = 53;

function unary(apply: (value: number, rt: Runtime) => number): Builder<number> {
  return (compiler, [arg]) => {
    const operand = compiler.number(arg);
    return (rt) => apply(operand(rt), rt);
  };
}

function ofPositive(name: string, apply: (value: number) => number): Builder<number> {
  return unary((value, rt) => {
    if (value < 0) rt.warn(`${name}: received negative argument ${rt.text(value)}`);
    return apply(value);
  });
}

function toBits(name: string, value: number): bigint {
  if (value < 0) throw new Fatal(`${name}: negative value ${value} is not allowed`);
  return Number.isFinite(value) ? BigInt.asUintN(64, BigInt(Math.trunc(value))) : 0n;
}

/** Drops the high bits that a double cannot hold, not counting trailing zeros. */
function fromBits(value: bigint): number {
  const bits = BigInt.asUintN(64, value);
  const lowest = bits & -bits;
  return bits === 0n ? 0 : Number(BigInt.asUintN(SIGNIFICAND_BITS, bits / lowest) * lowest);
}

function isSmall(value: number): boolean {
  return value >= 0 && value < 2 ** 31;
}

function bitwise(
  name: string,
  wide: (left: bigint, right: bigint) => bigint,
  small: (left: number, right: number) => number | undefined,
): Builder<number> {
  const combine = (left: number, right: number): number =>
    (isSmall(left) && isSmall(right) ? small(left, right) : undefined) ??
    fromBits(wide(toBits(name, left), toBits(name, right)));
  return (compiler, args) => {
    const [first, ...rest] = args.map((arg) => compiler.number(arg));
    return (rt) => {
      let result = first(rt);
      for (const operand of rest) result = combine(result, operand(rt));
      return result;
    };
  };
}

export const mathNumbers: NumberBuiltins = {
  int: unary(Math.trunc),
  sin: unary(Math.sin),
  cos: unary(Math.cos),
  exp: unary(Math.exp),
  log: ofPositive("log", Math.log),
  sqrt: ofPositive("sqrt", Math.sqrt),
  atan2(compiler, args) {
    const [y, x] = args.map((arg) => compiler.number(arg));
    return (rt) => Math.atan2(y(rt), x(rt));
  },
  rand: () => (rt) => {
    rt.random ??= new Random(FIRST_SEED);
    return rt.random.next();
  },
  srand(compiler, [arg]) {
    const seed = arg === undefined ? (rt: Runtime) => rt.ctx.now() / 1000 : compiler.number(arg);
    return (rt) => {
      const previous = rt.random?.seed ?? FIRST_SEED;
      rt.random = new Random(Math.trunc(seed(rt)));
      rt.stepsLeft -= 256;
      return previous;
    };
  },
  mkbool(compiler, [arg]) {
    const test = compiler.test(arg);
    return (rt) => Number(test(rt));
  },
  strtonum(compiler, [arg]) {
    const operand = compiler.value(arg);
    return (rt) => {
      const value = operand(rt);
      return isText(value) ? parseLiteral(rt.text(value)) : toNumber(value);
    };
  },
  and: bitwise(
    "and",
    (a, b) => a & b,
    (a, b) => a & b,
  ),
  or: bitwise(
    "or",
    (a, b) => a | b,
    (a, b) => a | b,
  ),
  xor: bitwise(
    "xor",
    (a, b) => a ^ b,
    (a, b) => a ^ b,
  ),
  lshift: bitwise(
    "lshift",
    (a, b) => a << (b & 63n),
    (a, b) => (b < 32 ? (a | 0) * 2 ** (b | 0) : undefined),
  ),
  rshift: bitwise(
    "rshift",
    (a, b) => a >> (b & 63n),
    (a, b) => (b < 32 ? a >> b : undefined),
  ),
  compl: unary((value) => fromBits(~toBits("compl", value))),
};
