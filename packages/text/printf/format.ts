// The syntax of a printf format. What each letter means, and which are allowed, is for the caller to say.

import { memoize } from "../cache.js";
import { limitSyntax } from "../limits.js";

/** One `%` directive. */
export interface Conversion {
  /** The directive as it was written. */
  readonly source: string;
  /** The character that ends it, or "" if the format ended first. */
  readonly letter: string;
  /** The `-` flag. */
  readonly left: boolean;
  /** The `0` flag. */
  readonly zero: boolean;
  /** The `#` flag. */
  readonly alternate: boolean;
  /** What precedes a number that is not negative: "+", " " or "". */
  readonly sign: string;
  /** 0 if there is none. */
  readonly width: number;
  /** -1 if there is none. */
  readonly precision: number;
  /** Whether the width is `*`. */
  readonly takesWidth: boolean;
  /** Whether the precision is `*`. */
  readonly takesPrecision: boolean;
  /** The FORMAT of bash's `%(FORMAT)T`. */
  readonly timeFormat: string | undefined;
}

/** Literal text, in which `%%` has become `%` and backslashes are untouched, or a directive. */
export type FormatPart = string | Conversion;

const DIRECTIVE = /%([-+ #0']*)(\*|\d*)(?:\.(\*|\d*))?([hjlLtz]*)/y;

/** Reads the directive whose `%` is at `start`. For formats whose letters include `hjlLtz`, turn `modifiers` off. */
export function parseConversion(format: string, start = 0, modifiers = true): Conversion {
  DIRECTIVE.lastIndex = start;
  const [head, flags, width, precision, modifier] = DIRECTIVE.exec(format) as RegExpExecArray;
  const letterAt = start + head.length - (modifiers ? 0 : modifier.length);
  const closing = format[letterAt] === "(" ? closingParenthesis(format, letterAt) : -1;
  const timed = closing >= 0 && format[closing + 1] === "T";
  const letter = timed ? "T" : format.charAt(letterAt);
  return {
    source: format.slice(start, timed ? closing + 2 : letterAt + 1),
    letter,
    left: flags.includes("-"),
    zero: flags.includes("0"),
    alternate: flags.includes("#"),
    sign: flags.includes("+") ? "+" : flags.includes(" ") ? " " : "",
    width: Number(width) || 0,
    precision: precision === undefined || precision === "*" ? -1 : Number(precision),
    takesWidth: width === "*",
    takesPrecision: precision === "*",
    timeFormat: timed ? format.slice(letterAt + 1, closing) : undefined,
  };
}

/** Bounds the search for `)`, so that a format full of `%(` is still read in linear time. */
const DEEPEST_PARENTHESES = 8;

function closingParenthesis(format: string, opening: number): number {
  for (let at = opening, depth = 0; at < format.length; at++) {
    if (format[at] === ")" && --depth === 0) return at;
    if (format[at] === "(" && ++depth > DEEPEST_PARENTHESES) break;
  }
  return -1;
}

function limitFormat(format: string): void {
  limitSyntax(format, /[%\\]/, "the format");
}

/** Splits a format into its parts. Recent results are remembered. */
export const parseFormat: (format: string) => readonly FormatPart[] = memoize((format) => {
  limitFormat(format);
  const parts: FormatPart[] = [];
  let literal = "";
  let from = 0;
  for (let at = format.indexOf("%"); at >= 0; at = format.indexOf("%", from)) {
    if (format[at + 1] === "%") {
      literal += format.slice(from, at + 1);
      from = at + 2;
      continue;
    }
    literal += format.slice(from, at);
    if (literal !== "") parts.push(literal);
    literal = "";
    const conversion = parseConversion(format, at);
    parts.push(conversion);
    from = at + conversion.source.length;
  }
  literal += format.slice(from);
  if (literal !== "") parts.push(literal);
  return parts;
});

/** Fills in each `*` with a number from `next`. A negative width aligns left; a negative precision is none. */
export function resolveStars(conversion: Conversion, stars: { size(): number }): Conversion {
  if (!conversion.takesWidth && !conversion.takesPrecision) return conversion;
  const width = conversion.takesWidth ? Math.trunc(stars.size()) || 0 : conversion.width;
  const precision = conversion.takesPrecision ? Math.max(Math.trunc(stars.size()) || 0, -1) : conversion.precision;
  return { ...conversion, left: conversion.left || width < 0, width: Math.abs(width), precision };
}

/** The room that a width and a precision can ask for. Admit it against the budget before formatting. */
export function requestedSize(conversion: Conversion): number {
  return Math.max(conversion.width, conversion.letter === "s" ? 0 : conversion.precision);
}
