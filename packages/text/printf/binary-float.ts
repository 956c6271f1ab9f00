// Exact values of binary floating-point numbers: doubles, and the 64-bit-mantissa `long double` of x86.

/** The finite value ±mantissa × 2^exponent. */
export interface BinaryFloat {
  readonly negative: boolean;
  readonly mantissa: bigint;
  readonly exponent: number;
}

const LONG_MANTISSA_BITS = 64;
const LONG_LOWEST_EXPONENT = -16445;
const LONG_OVERFLOW_BITS = 16384;
/** No decimal exponent beyond this one gives a finite `long double` other than zero. */
const LONG_DECIMAL_RANGE = 4960;
/** Digits after this many cannot change how a `long double` rounds, except by not all being zero. */
const DECISIVE_DIGITS = 12_000;

const bits = new DataView(new ArrayBuffer(8));

export function exactDouble(value: number): BinaryFloat {
  bits.setFloat64(0, value);
  const biased = (bits.getUint16(0) >> 4) & 0x7ff;
  const fraction = BigInt.asUintN(52, bits.getBigUint64(0));
  return {
    negative: bits.getInt8(0) < 0,
    mantissa: biased === 0 ? fraction : fraction | (1n << 52n),
    exponent: Math.max(biased, 1) - 1075,
  };
}

export function toDouble(value: BinaryFloat | number): number {
  if (typeof value === "number") return value;
  return (value.negative ? -1 : 1) * (Number(value.mantissa) / 2 ** 63) * 2 ** (value.exponent + 63);
}

export function bitLength(value: bigint): number {
  const hex = value.toString(16);
  return (hex.length - 1) * 4 + 32 - Math.clz32(Number.parseInt(hex[0], 16));
}

/** numerator / denominator × 2^shift, rounded to the nearest integer and on a tie to the even one. */
export function roundQuotient(numerator: bigint, denominator: bigint, shift: number): bigint {
  const dividend = shift > 0 ? numerator << BigInt(shift) : numerator;
  const divisor = shift < 0 ? denominator << BigInt(-shift) : denominator;
  const quotient = dividend / divisor;
  const twiceRest = (dividend - quotient * divisor) << 1n;
  return twiceRest > divisor || (twiceRest === divisor && (quotient & 1n) === 1n) ? quotient + 1n : quotient;
}

/** The `long double` nearest to ±numerator / denominator × 2^shift. Zero and infinity are plain numbers. */
export function nearestLongDouble(
  negative: boolean,
  numerator: bigint,
  denominator: bigint,
  shift = 0,
): BinaryFloat | number {
  const zero = negative ? -0 : 0;
  let length = bitLength(numerator) - bitLength(denominator);
  if (length >= 0 ? numerator >= denominator << BigInt(length) : numerator << BigInt(-length) >= denominator) length++;
  if (numerator === 0n || length + shift < LONG_LOWEST_EXPONENT) return zero;
  if (length + shift > LONG_OVERFLOW_BITS) return 1 / zero;
  const exponent = Math.max(length + shift - LONG_MANTISSA_BITS, LONG_LOWEST_EXPONENT);
  const mantissa = roundQuotient(numerator, denominator, shift - exponent);
  if (mantissa >> 64n) return { negative, mantissa: mantissa >> 1n, exponent: exponent + 1 };
  return mantissa === 0n ? zero : { negative, mantissa, exponent };
}

const FLOAT =
  /^[ \t-\r]*([-+]?)(?:(inf(?:inity)?)|(nan(?:\(\w*\))?)|0x(?=\.?[\da-f])([\da-f]*)\.?([\da-f]*)(?:p([-+]?\d+))?|(?=\.?\d)(\d*)\.?(\d*)(?:e([-+]?\d+))?)/i;

/** C's `strtold`: the number at the start of `text` and how many characters it took, which is 0 if there is none. */
export function parseLongDouble(text: string): { value: BinaryFloat | number; length: number; inRange: boolean } {
  const match = FLOAT.exec(text);
  if (!match) return { value: 0, length: 0, inRange: true };
  const [{ length }, sign, infinite, nan, hexWhole, hexFraction, twos = "0", whole, fraction, tens = "0"] = match;
  const negative = sign === "-";
  if (infinite || nan) return { value: nan ? Number.NaN : negative ? -Infinity : Infinity, length, inRange: true };
  const isHex = hexWhole !== undefined;
  const digits = (isHex ? hexWhole + hexFraction : whole + fraction).replace(/^0+/, "");
  if (digits === "") return { value: negative ? -0 : 0, length, inRange: true };
  const value = isHex
    ? nearestLongDouble(negative, BigInt(`0x${digits}`), 1n, Number(twos) - 4 * hexFraction.length)
    : fromDecimal(negative, digits, Number(tens) - fraction.length);
  return { value, length, inRange: typeof value !== "number" };
}

function fromDecimal(negative: boolean, digits: string, exponent: number): BinaryFloat | number {
  const magnitude = digits.length + exponent;
  if (Math.abs(magnitude) > LONG_DECIMAL_RANGE) return (negative ? -1 : 1) * (magnitude > 0 ? Infinity : 0);
  const sticky = /[1-9]/.test(digits.slice(DECISIVE_DIGITS)) ? "1" : "";
  const kept = digits.slice(0, DECISIVE_DIGITS) + sticky;
  const tens = magnitude - kept.length;
  const power = 10n ** BigInt(Math.abs(tens));
  return tens < 0
    ? nearestLongDouble(negative, BigInt(kept), power)
    : nearestLongDouble(negative, BigInt(kept) * power, 1n);
}
