// Exact decimal fractions, for the commands that must not show the errors of binary ones.

/** The value units / 10^scale. */
export interface Decimal {
  readonly units: bigint;
  readonly scale: number;
}

const SMALL_POWERS = Array.from({ length: 128 }, (_, exponent) => 10n ** BigInt(exponent));
let lastLarge = { exponent: 0, power: 1n };

export function powerOfTen(exponent: number): bigint {
  if (exponent < SMALL_POWERS.length) return SMALL_POWERS[exponent];
  if (lastLarge.exponent !== exponent) lastLarge = { exponent, power: 10n ** BigInt(exponent) };
  return lastLarge.power;
}

export function absolute(value: bigint): bigint {
  return value < 0n ? -value : value;
}

/** The units of the same value at another scale. Digits that do not fit are dropped. */
export function unitsAt({ units, scale }: Decimal, wanted: number): bigint {
  if (wanted === scale) return units;
  return wanted > scale ? units * powerOfTen(wanted - scale) : units / powerOfTen(scale - wanted);
}

/** With `scale` decimals, and with zeros in front up to `width`. */
export function formatDecimal({ units, scale }: Decimal, width = 0): string {
  const sign = units < 0n ? "-" : "";
  const digits = `${absolute(units)}`.padStart(Math.max(scale + 1, width - sign.length - Math.sign(scale)), "0");
  return sign + (scale === 0 ? digits : `${digits.slice(0, -scale)}.${digits.slice(-scale)}`);
}
