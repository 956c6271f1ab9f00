// Strings as sequences of characters, which JavaScript's indices are not.
import { type Awaitable, andThen } from "../../system/index.js";
import {
  decode,
  encode,
  isSingleUnit,
  type Meter,
  normalize,
  normalizeBytes,
  splitIntoBytes,
  wellFormedLength,
} from "../../text/index.js";
import { getScalar } from "../state/access.js";
import type { State } from "../state/state.js";
import { widthAt } from "./separators.js";

const NON_ASCII = /[^\0-\x7f]/;
const SHORT = 64;

/** A string whose indices count characters is one of these as it stands. */
export interface Characters {
  readonly length: number;
  slice(start: number, end: number): string;
}

export interface CharacterIndex {
  readonly text: string;
  readonly inBytes: boolean;
  readonly characters: Characters;
}

export function usesByteLocale(shell: State): boolean {
  const locale = getScalar(shell, "LC_ALL") || getScalar(shell, "LC_CTYPE") || getScalar(shell, "LANG");
  return !locale || locale === "C" || locale === "POSIX";
}

/** Applies `change` to text whose characters are those of the shell's locale. */
export function inLocale(shell: State, text: string, change: (text: string) => string): string {
  return NON_ASCII.test(text) && usesByteLocale(shell) ? normalizeBytes(change(splitIntoBytes(text))) : change(text);
}

function indexCharacters(text: string, inBytes: boolean, meter: Meter): Awaitable<Characters> {
  if (!NON_ASCII.test(text)) return text;
  if (!inBytes) return andThen(normalize(text, meter), (whole) => indexNormal(whole, meter));
  const bytes = encode(text);
  return { length: bytes.length, slice: (start, end) => decode(bytes.subarray(start, end)) };
}

function indexNormal(whole: string, meter: Meter): Characters {
  if (isSingleUnit(whole)) return whole;
  meter.admit(Uint32Array.BYTES_PER_ELEMENT * whole.length);
  const offsets = new Uint32Array(whole.length + 1);
  let length = 0;
  for (let at = 0; at < whole.length; at += widthAt(whole, at)) offsets[length++] = at;
  offsets[length] = whole.length;
  return { length, slice: (start, end) => whole.slice(offsets[start], offsets[Math.min(end, length)]) };
}

/** Remembers its answer for a long string, so that `${s:i:1}` in a loop is not quadratic. */
export function charactersOf(shell: State, text: string): Awaitable<Characters> {
  if (text.length < SHORT && !NON_ASCII.test(text)) return text;
  const inBytes = usesByteLocale(shell);
  if (shell.characters?.text === text && shell.characters.inBytes === inBytes) return shell.characters.characters;
  shell.admit(text.length);
  return andThen(indexCharacters(text, inBytes, shell.process), (characters) => {
    shell.characters = { text, inBytes, characters };
    return characters;
  });
}

function lengthOf({ length }: Characters): number {
  return length;
}

export function characterLength(shell: State, text: string): Awaitable<number> {
  const isWorthKeeping = text.length >= SHORT && shell.characters?.text !== text && !usesByteLocale(shell);
  if (isWorthKeeping) shell.admit(text.length);
  return (isWorthKeeping ? wellFormedLength(text) : undefined) ?? andThen(charactersOf(shell, text), lengthOf);
}
