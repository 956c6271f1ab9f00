// The kinds of value that options take.
import { quoteValue } from "../../text/index.js";
import { CommandError, UsageError } from "../errors.js";

export interface ValueType<T> {
  /** What help calls it, such as NUM. */
  readonly name: string;
  /** `option` is the option's name with its dashes. Throws a CommandError if the text will not do. */
  parse(text: string, option: string): T;
  /** What completion offers: file names, or these words. */
  readonly complete?: "path" | readonly string[];
}

/** Any text, which help calls `name`. */
export function named(name: string): ValueType<string> {
  return { name, parse: (text) => text };
}

export const text: ValueType<string> = named("TEXT");
export const path: ValueType<string> = { ...named("FILE"), complete: "path" };

const UNITS = "KMGTPEZY";

/** Reads a size as GNU does: digits, then b, or K, M, G and so on, alone or with iB (1024) or B (1000). */
export function parseSize(size: string): number | undefined {
  const [matched, digits, unit, base] = /^\s*\+?(\d*)(?:(b|[kKmMgGtTPEZY])(iB|B)?)?$/.exec(size) ?? [];
  if (matched === undefined || (digits === "" && unit === undefined) || (unit === "b" && base)) return undefined;
  const scale =
    unit === undefined
      ? 1
      : unit === "b"
        ? 512
        : (base === "B" ? 1000 : 1024) ** (UNITS.indexOf(unit.toUpperCase()) + 1);
  return Number(digits || 1) * scale;
}

export interface NumberRules {
  /** Finishes the message "invalid ...", such as "number of lines". */
  what?: string;
  min?: number;
  max?: number;
}

function numeric(name: string, read: (text: string) => number | undefined, rules: NumberRules): ValueType<number> {
  const { what = "number", min = -Infinity, max = Infinity } = rules;
  return {
    name,
    parse(given) {
      const value = read(given);
      if (value !== undefined && value >= min && value <= max) return value;
      throw new CommandError(
        `invalid ${what}: ${quoteValue(given)}${value === undefined ? "" : ": Numerical result out of range"}`,
      );
    },
  };
}

/** A whole number, perhaps with a sign. */
export function integer(rules: NumberRules = {}): ValueType<number> {
  return numeric("NUM", (given) => (/^\s*[-+]?\d+$/.test(given) ? Number(given) : undefined), rules);
}

/** A whole number, perhaps with a unit such as K or MB. */
export function size(rules: NumberRules = {}): ValueType<number> {
  return numeric("SIZE", parseSize, rules);
}

/** A whole number that is not negative. */
export const count: ValueType<number> = integer({ min: 0 });

/** One of the words, or the start of only one. */
export function oneOf<const T extends string>(name: string, words: readonly T[]): ValueType<T> {
  return {
    name,
    complete: words,
    parse(given, option) {
      const candidates = words.includes(given as T) ? [given as T] : words.filter((word) => word.startsWith(given));
      if (candidates.length === 1) return candidates[0];
      const problem = candidates.length === 0 ? "invalid" : "ambiguous";
      const valid = words.map((word) => `\n  - ${quoteValue(word)}`).join("");
      throw new UsageError(
        `${problem} argument ${quoteValue(given)} for ${quoteValue(option)}\nValid arguments are:${valid}`,
      );
    },
  };
}

/** An option's value that is one of several words, some of which mean the same. */
export function synonyms<const T>(name: string, meanings: Readonly<Record<string, T>>): ValueType<T> {
  const words = oneOf(name, Object.keys(meanings));
  return { ...words, parse: (given, option) => meanings[words.parse(given, option)] };
}
