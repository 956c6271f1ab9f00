// Variables as `declare -p` and `set` print them.
import { doubleQuote, quoteIfNeeded } from "../../text/index.js";
import { AssociativeArray, type ShellArray } from "./arrays.js";
import {
  ASSOCIATIVE,
  CAPITALIZED,
  EXPORTED,
  INDEXED,
  INTEGER,
  LOWERCASE,
  NAMEREF,
  READONLY,
  TRACED,
  UPPERCASE,
  type VariableValue,
} from "./variables.js";

/** In the order in which bash prints them. */
export const ATTRIBUTES: ReadonlyMap<string, number> = new Map([
  ["a", INDEXED],
  ["A", ASSOCIATIVE],
  ["i", INTEGER],
  ["n", NAMEREF],
  ["r", READONLY],
  ["t", TRACED],
  ["x", EXPORTED],
  ["c", CAPITALIZED],
  ["l", LOWERCASE],
  ["u", UPPERCASE],
]);

export function attributeLetters(flags: number): string {
  return [...ATTRIBUTES.keys()].filter((letter) => flags & (ATTRIBUTES.get(letter) as number)).join("");
}

/** The keys and values of an array, each quoted so that it reads back. */
export function quotedPairs(array: ShellArray): [key: string, value: string][] {
  const values = array.values();
  return array.keys().map((key, index) => {
    const text = String(key);
    return [text === "@" || quoteIfNeeded(text) !== text ? doubleQuote(text) : text, doubleQuote(values[index])];
  });
}

export function arrayText(array: ShellArray): string {
  const elements = quotedPairs(array).map(([key, value]) => `[${key}]=${value}`);
  return `(${elements.join(" ")}${array instanceof AssociativeArray && array.size > 0 ? " " : ""})`;
}

export function declaration(name: string, flags: number, value: VariableValue): string {
  const shown = value === undefined ? "" : `=${typeof value === "string" ? doubleQuote(value) : arrayText(value)}`;
  return `declare -${attributeLetters(flags) || "-"} ${name}${shown}`;
}
