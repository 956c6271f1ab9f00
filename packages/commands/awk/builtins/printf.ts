import {
  type Conversion,
  formatFloat,
  formatInteger,
  formatString,
  parseConversion,
  requestedSize,
  resolveStars,
} from "../../../kit/formats.js";
import { limitSyntax } from "../../../kit/index.js";
import { byteToText, memoize, sliceCharacters } from "../../../kit/low-level.js";
import type { Runtime } from "../runtime/runtime.js";
import { stepsToParse } from "../runtime/steps.js";
import { Fatal, isText, type Scalar, toNumber } from "../runtime/values.js";

interface Directive {
  readonly conversion: Conversion;
  /** The argument that `%2$s` picks, from 0; otherwise undefined. */
  readonly position: number | undefined;
  /** Where it ends in the format. */
  readonly end: number;
}

const POSITION = /([1-9]\d*)\$/y;
const LETTERS = /^[cdiouxXeEfFgGaAs]$/;

/** A directive with an unknown letter is literal text. */
const parseDirectives = memoize((format): (string | Directive)[] => {
  limitSyntax(format, /%/, "the format");
  const parts: (string | Directive)[] = [];
  let from = 0;
  for (let at = format.indexOf("%"); at >= 0; at = format.indexOf("%", from)) {
    if (at > from) parts.push(format.slice(from, at));
    POSITION.lastIndex = at + 1;
    const [picker = "", position] = POSITION.exec(format) ?? [];
    const conversion =
      picker === "" ? parseConversion(format, at) : parseConversion(`%${format.slice(POSITION.lastIndex)}`);
    from = at + picker.length + conversion.source.length;
    if (!LETTERS.test(conversion.letter)) parts.push(conversion.letter === "%" ? "%" : format.slice(at, from));
    else parts.push({ conversion, position: position === undefined ? undefined : Number(position) - 1, end: from });
  }
  if (from < format.length) parts.push(format.slice(from));
  return parts;
});

function nonFinite(value: number): string {
  return value === Infinity ? "+inf" : value === -Infinity ? "-inf" : "-nan";
}

/** A number as text: an integer in full, and anything else by `format`, which is CONVFMT or OFMT. */
export function formatNumber(rt: Runtime, value: number, format: string): string {
  if (Number.isSafeInteger(value)) return `${value}`;
  if (!Number.isFinite(value)) return nonFinite(value);
  return Number.isInteger(value) ? `${BigInt(value)}` : sprintf(rt, format, [value], "%.6g");
}

function character(rt: Runtime, value: Scalar): string {
  if (isText(value)) return sliceCharacters(rt.text(value).slice(0, 2), 0, 1) || "\0";
  const code = Math.trunc(toNumber(value));
  const isCharacter = !rt.mode.bytes && code >= 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
  return isCharacter ? String.fromCodePoint(code) : byteToText(code & 0xff);
}

function pad(conversion: Conversion, text: string): string {
  return conversion.width === 0 ? text : formatString({ ...conversion, precision: -1 }, text, "characters");
}

function convert(rt: Runtime, conversion: Conversion, value: Scalar, numberFormat: string): string {
  const { letter } = conversion;
  if (letter === "s") {
    const text = typeof value === "number" ? formatNumber(rt, value, numberFormat) : rt.text(value);
    return formatString(conversion, text, "characters");
  }
  if (letter === "c") return pad(conversion, character(rt, value));
  const number = toNumber(value);
  if (!Number.isFinite(number))
    return pad(conversion, letter < "a" ? nonFinite(number).toUpperCase() : nonFinite(number));
  if (letter === "d" || letter === "i") return formatInteger(conversion, number);
  if (!"ouxX".includes(letter)) return formatFloat(conversion, number);
  const fits = number >= -(2 ** 63) && number < 2 ** 64;
  return fits ? formatInteger(conversion, number) : formatFloat({ ...conversion, letter: "g" }, number);
}

function ranOut(format: string, end: number): never {
  const caret = `${" ".repeat(end - 1)}^ ran out for this one`;
  throw new Fatal(`not enough arguments to satisfy format string\n\t\`${format}'\n\t${caret}`);
}

/** `numberFormat` is how `%s` shows a fraction. */
export function sprintf(
  rt: Runtime,
  format: string,
  args: readonly Scalar[],
  numberFormat = rt.conversionFormat,
): string {
  let result = "";
  let used = 0;
  for (const part of parseDirectives(format)) {
    if (typeof part === "string") {
      result += part;
      continue;
    }
    let { conversion } = part;
    if (conversion.takesWidth || conversion.takesPrecision) {
      const stars = args.slice(used, used + 2).map(toNumber);
      used += Number(conversion.takesWidth) + Number(conversion.takesPrecision);
      conversion = resolveStars(conversion, { size: () => stars.shift() ?? 0 });
    }
    const position = part.position ?? used++;
    if (position >= args.length) ranOut(format, part.end);
    rt.memory.admitText(result.length + requestedSize(conversion));
    result += convert(rt, conversion, args[position], numberFormat);
  }
  rt.stepsLeft -= 4 + stepsToParse(result.length);
  return result;
}
