// Strings as sequences of characters, which JavaScript's indices and case mappings are not.
import { byteToText, decode, encode, isSingleUnit, normalizeBytes } from "../../text/index.js";
import { getScalar } from "../state/access.js";
import type { State } from "../state/state.js";

const NON_ASCII = /[^\0-\x7f]/;
const SHORT = 64;

export interface CharacterIndex {
  readonly text: string;
  /** The text itself if its indices count characters. */
  readonly characters: string | readonly string[];
  readonly isAscii: boolean;
}

export function usesByteLocale(shell: State): boolean {
  const locale = getScalar(shell, "LC_ALL") || getScalar(shell, "LC_CTYPE") || getScalar(shell, "LANG");
  return locale === "C" || locale === "POSIX";
}

/** Remembers its answer for a long string, so that `${s:i:1}` in a loop is not quadratic. */
export function charactersOf(shell: State, text: string): string | readonly string[] {
  if (text.length < SHORT && !NON_ASCII.test(text)) return text;
  if (shell.characters?.text !== text) {
    shell.admit(text.length);
    const isAscii = !NON_ASCII.test(text);
    shell.characters = { text, isAscii, characters: isAscii || isSingleUnit(text) ? text : [...normalizeBytes(text)] };
  }
  const { isAscii, characters } = shell.characters;
  return isAscii || !usesByteLocale(shell) ? characters : Array.from(encode(text), byteToText);
}

export function sliceOf(characters: string | readonly string[], start: number, end: number): string {
  return typeof characters === "string"
    ? characters.slice(start, end)
    : decode(encode(characters.slice(start, end).join("")));
}

/** As C's towupper and towlower do, this leaves a character alone if its mapping is several, such as ß to SS. */
function mapCase(text: string, map: (text: string) => string): string {
  if (!NON_ASCII.test(text)) return map(text);
  return text.replace(/./gsu, (character) => (map(character).length === character.length ? map(character) : character));
}

export function toUpperCase(text: string): string {
  return mapCase(text, (part) => part.toUpperCase());
}

export function toLowerCase(text: string): string {
  return mapCase(text, (part) => part.toLowerCase());
}
