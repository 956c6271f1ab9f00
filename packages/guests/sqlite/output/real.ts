// Where SQLite 3.40 must not lose precision it prints 20 digits, worked out in x87 arithmetic. The last few are
// artefacts of that arithmetic, and show in every dump and JSON result, so it is followed here.

/** The number `mantissa * 2 ** exponent`, which is not negative. */
type Extended = [mantissa: bigint, exponent: number];

const DIGITS = 20;
const MANTISSA_BITS = 64;

function rounded(mantissa: bigint, exponent: number): Extended {
  const excess = mantissa.toString(2).length - MANTISSA_BITS;
  if (excess <= 0) return [mantissa, exponent];
  const shift = BigInt(excess);
  const tieToEven = (1n << (shift - 1n)) - 1n + ((mantissa >> shift) & 1n);
  return [(mantissa + tieToEven) >> shift, exponent + excess];
}

function extend(value: number): Extended {
  const bits = new BigUint64Array(Float64Array.of(value).buffer)[0];
  const biased = Number(bits >> 52n);
  return [BigInt.asUintN(52, bits) | (biased > 0 ? 1n << 52n : 0n), Math.max(biased, 1) - 1075];
}

function times([a, x]: Extended, [b, y]: Extended): Extended {
  return rounded(a * b, x + y);
}

function over([a, x]: Extended, [b, y]: Extended): Extended {
  return rounded((a << 256n) / b, x - y - 256);
}

function aligned([a, x]: Extended, [b, y]: Extended): [bigint, bigint, number] {
  const least = Math.min(x, y);
  return [a << BigInt(x - least), b << BigInt(y - least), least];
}

function isLess(left: Extended, right: Extended): boolean {
  const [a, b] = aligned(left, right);
  return a < b;
}

const ONE = extend(1);
const TEN = extend(10);
const HALF_LAST_DIGIT = extend(5e-10 * 1e-10);

/** Brings a positive value to between 1 and 10, and gives the power of ten that it took. */
function normalize(value: number): [Extended, number] {
  let [rest, scale, power] = [extend(value), ONE, 0];
  for (const [factor, step] of [
    [1e100, 100],
    [1e10, 10],
    [10, 1],
  ]) {
    for (; !isLess(rest, times(scale, extend(factor))); power += step) scale = times(scale, extend(factor));
  }
  rest = over(rest, scale);
  for (; isLess(rest, extend(1e-8)); power -= 8) rest = times(rest, extend(1e8));
  for (; isLess(rest, ONE); power--) rest = times(rest, TEN);
  const [a, b, exponent] = aligned(rest, HALF_LAST_DIGIT);
  rest = rounded(a + b, exponent);
  return isLess(rest, TEN) ? [rest, power] : [times(rest, extend(0.1)), power + 1];
}

/** SQLite 3.40's `%!.20g`, with an infinity as a literal that reads back. */
export function exactReal(value: number): string {
  if (value < 0) return `-${exactReal(-value)}`;
  if (value === Infinity) return "1e999";
  if (value === 0) return "0.0";
  let [rest, power] = normalize(value);
  let digits = "";
  while (digits.length < DIGITS) {
    const [mantissa, unit, exponent] = aligned(rest, ONE);
    digits += mantissa / unit;
    rest = times([mantissa % unit, exponent], TEN);
  }
  const pointed = (text: string, at: number): string =>
    `${text.slice(0, at)}.${text.slice(at).replace(/0+$/, "") || 0}`;
  if (power >= -4 && power < DIGITS) return pointed("0".repeat(Math.max(0, -power)) + digits, Math.max(0, power) + 1);
  return `${pointed(digits, 1)}e${power < 0 ? "-" : "+"}${String(Math.abs(power)).padStart(2, "0")}`;
}
