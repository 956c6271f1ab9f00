// The ways in which bash and coreutils quote text, so that it can be read back or read safely.

import { encode } from "./bytes.js";
import { C_LETTERS } from "./c-escapes.js";

const UNPRINTABLE_SET = "\\p{Cc}\\p{Cs}\\p{Cn}\\u2028\\u2029";
const UNPRINTABLE = new RegExp(`[${UNPRINTABLE_SET}]`, "u");
const UNPRINTABLE_RUNS = new RegExp(`([${UNPRINTABLE_SET}]+)`, "u");
const UNPRINTABLE_OR_BACKSLASH = new RegExp(`[${UNPRINTABLE_SET}\\\\]`, "gu");
const BEYOND_PLAIN_ASCII = /[^ -~]/;

const ESCAPE_LETTERS = new Map([...C_LETTERS, ["\\", "\\"]]);

/** Whether text holds a control character, an unassigned one, or a byte that is not UTF-8. */
export function hasUnprintable(text: string): boolean {
  return BEYOND_PLAIN_ASCII.test(text) && UNPRINTABLE.test(text);
}

function escapeCharacter(character: string): string {
  const letter = ESCAPE_LETTERS.get(character);
  if (letter) return `\\${letter}`;
  return Array.from(encode(character), (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
}

/** Writes backslashes and unprintable characters as a C string would. */
export function escapeUnprintable(text: string): string {
  return text.replace(UNPRINTABLE_OR_BACKSLASH, escapeCharacter);
}

function ansiQuote(text: string): string {
  const escaped = text.replace(UNPRINTABLE_OR_BACKSLASH, (found) =>
    found === "\x1b" ? "\\E" : escapeCharacter(found),
  );
  return `$'${escaped.replaceAll("'", "\\'")}'`;
}

function inSingleQuotes(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** bash's `printf %q`. */
export function backslashQuote(text: string): string {
  if (text === "") return "''";
  if (hasUnprintable(text)) return ansiQuote(text);
  return text.replace(/[ !"$&'()*,;<>?[\\\]^`{|}]|^#|(?<=^|[:=])~/g, "\\$&");
}

/** As `alias` and `trap -p` print. */
export function singleQuote(text: string): string {
  return text === "'" ? "\\'" : inSingleQuotes(text);
}

/** `${x@Q}`. */
export function reusableQuote(text: string): string {
  return hasUnprintable(text) ? ansiQuote(text) : singleQuote(text);
}

const SHELL_SYNTAX = /[ \t\n!"$&'()*;<>?[\\\]^`{|}]|^#|(?:^|[:=])~/;

/** A word as xtrace shows it. */
export function quoteIfNeeded(text: string): string {
  if (text === "" || SHELL_SYNTAX.test(text)) return singleQuote(text);
  return hasUnprintable(text) ? ansiQuote(text) : text;
}

/** A value as `set` lists it. Unlike xtrace, it leaves an empty one bare and prefers `$'...'`. */
export function quoteListedValue(text: string): string {
  return hasUnprintable(text) || SHELL_SYNTAX.test(text) ? reusableQuote(text) : text;
}

/** A value as `declare -p` prints it. */
export function doubleQuote(text: string): string {
  return hasUnprintable(text) ? ansiQuote(text) : `"${text.replace(/["$\\`]/g, "\\$&")}"`;
}

const UNFIT_FOR_DOUBLE_QUOTES = /[!"$&()*;<=>?[\\^`{|}]|.[#~]/;
const NEEDS_QUOTES = /[ !"$&'()*;<=>?[\\^`|]|^[#~]|^[{}]?$/;

/** A file name as in "cannot stat 'x'". */
export function quoteName(name: string): string {
  if (!hasUnprintable(name)) {
    return name.includes("'") && !UNFIT_FOR_DOUBLE_QUOTES.test(name) ? `"${name}"` : inSingleQuotes(name);
  }
  const quoteRun = (run: string, at: number): string => {
    if (at % 2 === 1) return `$'${escapeUnprintable(run)}'`;
    if (at === 0) return inSingleQuotes(run);
    return run === "" ? "" : inSingleQuotes(run).slice(run[0] === "'" ? 2 : 0);
  };
  return name.split(UNPRINTABLE_RUNS).map(quoteRun).join("");
}

/** coreutils' `shell-escape` style: `ls` on a terminal, and its `printf %q`. */
export function shellEscape(name: string): string {
  return NEEDS_QUOTES.test(name) || hasUnprintable(name) ? quoteName(name) : name;
}

/** A file name as in "cat: x: No such file or directory", where a colon would mislead. */
export function quoteNameIfNeeded(name: string): string {
  return name.includes(":") ? quoteName(name) : shellEscape(name);
}

/** An argument as in "invalid number of lines: ‘x’". */
export function quoteValue(text: string): string {
  return `‘${escapeUnprintable(text).replaceAll("’", "\\’")}’`;
}

/** A byte in ^ and M- notation. */
export function caretNotation(character: string): string {
  const byte = character.charCodeAt(0);
  if (byte >= 0x80) return `M-${caretNotation(String.fromCharCode(byte - 0x80))}`;
  return byte < 0x20 || byte === 0x7f ? `^${String.fromCharCode(byte ^ 0x40)}` : character;
}
