// Backslash escapes. Each place that reads them has slightly different rules, which the table below spells out.

import { byteToText, encode, normalizeBytes } from "./bytes.js";
import { C_CONTROLS } from "./c-escapes.js";
import { TextError } from "./errors.js";

/** bash's `echo -e`, printf format, `%b` and `$'...'`, then the same for the programs of coreutils. */
export type EscapeDialect = keyof typeof ESCAPES;

const BASH_NUMBERS = "x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8}";
const GNU_NUMBERS = "x[0-9a-fA-F]{0,2}|u[0-9a-fA-F]{0,4}|U[0-9a-fA-F]{0,8}";

const afterBackslash = (alternatives: string): RegExp => new RegExp(`\\\\(${alternatives})`, "gsu");

const ESCAPES = {
  echo: afterBackslash(`[abceEfnrtv\\\\]|0[0-7]{0,3}|${BASH_NUMBERS}`),
  printf: afterBackslash(`[abeEfnrtv\\\\'"?]|[0-7]{1,3}|${BASH_NUMBERS}`),
  "printf-b": afterBackslash(`[abceEfnrtv\\\\]|0?[0-7]{1,3}|${BASH_NUMBERS}`),
  "ansi-c": afterBackslash(`[abeEfnrtv\\\\'"?]|[0-7]{1,3}|x\\{[0-9a-fA-F]*\\}?|${BASH_NUMBERS}|c\\\\\\\\|c.`),
  "gnu-echo": afterBackslash("[abcefnrtv\\\\]|0?[0-7]{1,3}|x[0-9a-fA-F]{1,2}"),
  "gnu-printf": afterBackslash(`[abcefnrtv\\\\"]|[0-7]{1,3}|${GNU_NUMBERS}`),
  "gnu-printf-b": afterBackslash(`[abcefnrtv\\\\"]|0?[0-7]{1,3}|${GNU_NUMBERS}`),
};

const CONTROLS = new Map([...C_CONTROLS, ["e", "\x1b"], ["E", "\x1b"]]);

/** `stopped` says that `\c` asked for no further output. `$'...'` ends at a NUL, as every word does. */
export function expandEscapes(text: string, dialect: EscapeDialect): { text: string; stopped: boolean } {
  if (!text.includes("\\")) return { text, stopped: false };
  const pattern = ESCAPES[dialect];
  let expanded = "";
  let from = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    expanded += text.slice(from, match.index);
    from = pattern.lastIndex;
    if (match[1] === "c") return { text: normalizeBytes(expanded), stopped: true };
    if (dialect.startsWith("gnu-printf")) checkStrictly(match[1]);
    const meaning = meaningOf(match[1]);
    if (meaning === "\0" && dialect === "ansi-c") return { text: normalizeBytes(expanded), stopped: false };
    expanded += meaning;
  }
  return { text: normalizeBytes(expanded + text.slice(from)), stopped: false };
}

function meaningOf(body: string): string {
  const kind = body[0];
  if (kind >= "0" && kind <= "7") return byteToText(Number.parseInt(body, 8) & 0xff);
  if (kind === "x") return byteToText(Number.parseInt(body.replace(/[x{}]/g, "").slice(-2), 16) || 0);
  if (kind === "u" || kind === "U") return codePointToText(Number.parseInt(body.slice(1), 16));
  if (kind === "c") return controlCharacter(body === "c\\\\" ? "\\" : body.slice(1));
  return CONTROLS.get(kind) ?? kind;
}

function controlCharacter(character: string): string {
  if (character === "?") return "\x7f";
  return Array.from(encode(character), (byte, at) => byteToText(at === 0 ? byte & 0x1f : byte)).join("");
}

/** bash extends UTF-8's pattern to surrogates and to all of 31 bits; such sequences stay raw bytes. */
function codePointToText(point: number): string {
  if (point < 0xd800 || (point > 0xdfff && point <= 0x10ffff)) return String.fromCodePoint(point);
  if (point > 0x7fffffff) return "";
  const length = point < 0x10000 ? 3 : point < 0x200000 ? 4 : point < 0x4000000 ? 5 : 6;
  let text = byteToText(((0xff00 >> length) & 0xff) | (point >> (6 * (length - 1))));
  for (let shift = 6 * (length - 2); shift >= 0; shift -= 6) text += byteToText(0x80 | ((point >> shift) & 0x3f));
  return text;
}

function checkStrictly(body: string): void {
  const digits = body[0] === "u" ? 4 : body[0] === "U" ? 8 : 0;
  if (body === "x" || body.length <= digits) throw new TextError("missing hexadecimal number in escape");
  if (digits === 0) return;
  const point = Number.parseInt(body.slice(1), 16);
  const isBasic = point < 0xa0 && !"$@`".includes(String.fromCharCode(point));
  if (isBasic || (point >= 0xd800 && point <= 0xdfff))
    throw new TextError(`invalid universal character name \\${body}`);
}

const ECHO_OPTION = /^-[neE]+$/;

/** What `echo` prints for these arguments. */
export function echoText(
  args: readonly string[],
  escapesByDefault: boolean,
  dialect: "echo" | "gnu-echo" = "echo",
): string {
  let escapes = escapesByDefault;
  let ending = "\n";
  let at = 0;
  for (; at < args.length && args[at].charCodeAt(0) === 45 && ECHO_OPTION.test(args[at]); at++) {
    for (const letter of args[at].slice(1)) {
      if (letter === "n") ending = "";
      else escapes = letter === "e";
    }
  }
  let text = at < args.length ? args[at] : "";
  while (++at < args.length) text += ` ${args[at]}`;
  if (!escapes) return text + ending;
  const expanded = expandEscapes(text, dialect);
  return expanded.stopped ? expanded.text : expanded.text + ending;
}
