// Numbers as bc reads and prints them, in any base.
import { absolute, type Decimal, formatDecimal, powerOfTen } from "../decimal.js";

function digitsValue(digits: string, base: number): bigint {
  if (digits.length <= 1) return BigInt(Math.min(Number.parseInt(digits || "0", 36), base - 1));
  const half = digits.length >> 1;
  return (
    digitsValue(digits.slice(0, -half), base) * BigInt(base) ** BigInt(half) + digitsValue(digits.slice(-half), base)
  );
}

/** A lone digit has its own value in any base. Among others, a digit that is too high counts as the highest. */
export function readNumber(text: string, base: number): Decimal {
  const [whole, fraction = ""] = text.split(".");
  const scale = fraction.length;
  if (base === 10 && !/[A-Z]/.test(text)) return { units: BigInt(whole + fraction), scale };
  const significant = whole.replace(/^0+/, "");
  const wholePart = digitsValue(significant, significant.length === 1 && scale === 0 ? 36 : base);
  const unit = powerOfTen(scale);
  return { units: wholePart * unit + (digitsValue(fraction, base) * unit) / BigInt(base) ** BigInt(scale), scale };
}

/** At least `count` digits of `value`, highest first. Halving keeps it from taking quadratic time. */
function toDigits(value: bigint, base: bigint, count: number, digits: number[] = []): number[] {
  if (count === 1) digits.push(Number(value));
  else if (count > 1) {
    const half = count >> 1;
    const divisor = base ** BigInt(half);
    const high = value / divisor;
    toDigits(high, base, count - half, digits);
    toDigits(value - high * divisor, base, half, digits);
  }
  return digits;
}

/** The least number of digits in which every value below `limit` can be written. */
function digitsBelow(limit: bigint, base: bigint): number {
  let count = Math.floor(((limit.toString(16).length - 1) * 4) / Math.log2(Number(base)) - 1e-9);
  for (count = Math.max(count, 0); base ** BigInt(count) < limit; ) count++;
  return count;
}

export function printNumber(value: Decimal, radix: number): string {
  if (value.units === 0n) return "0";
  if (radix === 10) return formatDecimal(value).replace(/^(-?)0/, "$1");
  const base = BigInt(radix);
  const spell = (number: bigint, count: number): string => {
    if (radix <= 16) return count === 0 ? "" : number.toString(radix).toUpperCase().padStart(count, "0");
    const width = `${radix - 1}`.length;
    return toDigits(number, base, count)
      .map((digit) => ` ${`${digit}`.padStart(width, "0")}`)
      .join("");
  };
  const unit = powerOfTen(value.scale);
  const [whole, fraction] = [absolute(value.units) / unit, absolute(value.units) % unit];
  const start = (value.units < 0n ? "-" : "") + spell(whole, digitsBelow(whole + 1n, base));
  if (value.scale === 0) return start;
  const places = digitsBelow(unit, base);
  return `${start}.${spell((fraction * base ** BigInt(places)) / unit, places).trimStart()}`;
}
