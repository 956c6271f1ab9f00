// C's `%e %f %g %a`. JavaScript's own conversions are exact except on ties, which C rounds to even, and past
// 100 digits; those cases are worked out with integers.
import { type BinaryFloat, bitLength, exactDouble, roundQuotient } from "./binary-float.js";
import { padNumber } from "./fields.js";
import type { Conversion } from "./format.js";

/** A finite value whose sign is ignored. */
type Magnitude = number | BinaryFloat;

const NATIVE_DIGITS = 100;
const DEFAULT_PRECISION = 6;
const HALF_UNITS = Array.from({ length: NATIVE_DIGITS + 1 }, (_, decimals) => 2 ** (decimals + 1));

/** Formats a double, or a `long double` from `parseLongDouble`. */
export function formatFloat(conversion: Conversion, value: number | BinaryFloat): string {
  const { letter, alternate } = conversion;
  const upper = letter < "a";
  const negative = typeof value === "number" ? value < 0 || Object.is(value, -0) : value.negative;
  let prefix = negative ? "-" : conversion.sign;
  const magnitude = typeof value === "number" ? Math.abs(value) : value;
  const finite = typeof magnitude !== "number" || Number.isFinite(magnitude);
  const precision = conversion.precision < 0 ? DEFAULT_PRECISION : conversion.precision;
  let digits: string;
  if (!finite) digits = Number.isNaN(magnitude) ? "nan" : "inf";
  else if (letter === "f" || letter === "F") digits = withPoint(fixed(magnitude, precision), alternate);
  else if (letter === "g" || letter === "G") digits = general(magnitude, precision || 1, alternate);
  else if (letter === "e" || letter === "E") {
    const [significand, exponent] = scientific(magnitude, precision);
    digits = withPoint(significand, alternate) + exponentSuffix(exponent);
  } else {
    digits = hexadecimal(magnitude, conversion.precision, alternate);
    prefix += upper ? "0X" : "0x";
  }
  return padNumber(conversion, prefix, upper ? digits.toUpperCase() : digits, conversion.zero && finite);
}

function withPoint(digits: string, always: boolean): string {
  return always && !digits.includes(".") ? `${digits}.` : digits;
}

function exponentSuffix(exponent: number): string {
  return `${exponent < 0 ? "e-" : "e+"}${Math.abs(exponent) < 10 ? "0" : ""}${Math.abs(exponent)}`;
}

/** Whether `value` may lie exactly between two numbers with that many decimals. */
function mayTie(value: number, decimals: number): boolean {
  if (decimals < 0) return Number.isInteger(value);
  return decimals > NATIVE_DIGITS || (value * HALF_UNITS[decimals]) % 2 === 1;
}

function exact(value: Magnitude): BinaryFloat {
  return typeof value === "number" ? exactDouble(value) : value;
}

/** The digits of value × 10^decimals, rounded. */
function scaledDigits({ mantissa, exponent }: BinaryFloat, decimals: number): string {
  if (decimals < 0) return roundQuotient(mantissa, 10n ** BigInt(-decimals), exponent).toString();
  const computed = Math.min(decimals, Math.max(-exponent, 0));
  return roundQuotient(mantissa * 10n ** BigInt(computed), 1n, exponent) + "0".repeat(decimals - computed);
}

function placePoint(digits: string, decimals: number): string {
  if (decimals === 0) return digits;
  const padded = digits.padStart(decimals + 1, "0");
  return `${padded.slice(0, -decimals)}.${padded.slice(-decimals)}`;
}

function fixed(value: Magnitude, decimals: number): string {
  if (typeof value === "number" && value < 1e21 && !mayTie(value, decimals)) return value.toFixed(decimals);
  return placePoint(scaledDigits(exact(value), decimals), decimals);
}

function scientific(value: Magnitude, decimals: number): [significand: string, exponent: number] {
  if (value === 0) return [placePoint("0", decimals), 0];
  if (typeof value === "number" && decimals <= NATIVE_DIGITS) {
    const text = value.toExponential(decimals);
    const mark = decimals === 0 ? 1 : decimals + 2;
    const exponent = Number(text.slice(mark + 1));
    if (!mayTie(value, decimals - exponent)) return [text.slice(0, mark), exponent];
  }
  const float = exact(value);
  for (let exponent = Math.floor((bitLength(float.mantissa) + float.exponent - 1) * Math.log10(2)); ; exponent++) {
    const digits = scaledDigits(float, decimals - exponent);
    if (digits.length <= decimals + 1) return [placePoint(digits, decimals), exponent];
  }
}

function general(value: Magnitude, significant: number, alternate: boolean): string {
  const [significand, exponent] = scientific(value, significant - 1);
  const isPlain = exponent >= -4 && exponent < significant;
  const digits = isPlain ? placePoint(significand[0] + significand.slice(2), significant - 1 - exponent) : significand;
  return (alternate ? withPoint(digits, true) : trimFraction(digits)) + (isPlain ? "" : exponentSuffix(exponent));
}

function trimFraction(digits: string): string {
  if (!digits.includes(".")) return digits;
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return digits.slice(0, digits[end - 1] === "." ? end - 1 : end);
}

/** glibc puts one bit of a double before the point, and four of a `long double`. */
function hexadecimal(value: Magnitude, precision: number, alternate: boolean): string {
  const float = exact(value);
  const available = typeof value === "number" ? 13 : 15;
  const kept = precision < 0 ? available : Math.min(precision, available);
  let exponent = float.mantissa === 0n ? 0 : float.exponent + 4 * available;
  let digits = roundQuotient(float.mantissa, 1n, 4 * (kept - available)).toString(16);
  if (digits.length > kept + 1) {
    digits = digits.slice(0, -1);
    exponent += 4;
  }
  const text =
    precision < 0
      ? trimFraction(placePoint(digits, kept))
      : placePoint(digits + "0".repeat(precision - kept), precision);
  return `${withPoint(text, alternate)}p${exponent < 0 ? "" : "+"}${exponent}`;
}
