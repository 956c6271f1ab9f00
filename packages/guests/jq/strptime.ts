// The one function of the C library that the module leaves to its host.
import { daysFromCivil, MONTH_NAMES, WEEKDAY_NAMES } from "../../text/time/index.js";
import { writeTime } from "../wasm/emscripten.js";
import type { Heap } from "../wasm/heap.js";

const SHORTHANDS: Record<string, string> = {
  c: "%a %b %e %H:%M:%S %Y",
  D: "%m/%d/%y",
  F: "%Y-%m-%d",
  h: "%b",
  r: "%I:%M:%S %p",
  R: "%H:%M",
  T: "%H:%M:%S",
  x: "%m/%d/%y",
  X: "%H:%M:%S",
  e: "%d",
  k: "%H",
  l: "%I",
  B: "%b",
  A: "%a",
  n: " ",
  t: " ",
};

/** The least and the greatest value of each numeric field. */
const RANGES: Record<string, [number, number]> = {
  C: [0, 99],
  d: [1, 31],
  G: [0, 9999],
  g: [0, 99],
  H: [0, 23],
  I: [1, 12],
  j: [1, 366],
  m: [1, 12],
  M: [0, 59],
  s: [0, 1e15],
  S: [0, 61],
  u: [1, 7],
  U: [0, 53],
  V: [0, 53],
  w: [0, 6],
  W: [0, 53],
  y: [0, 99],
  Y: [0, 9999],
};

const NAMES: Record<string, readonly string[]> = { a: WEEKDAY_NAMES, b: MONTH_NAMES, p: ["AM", "PM"] };
/** What is read and has no effect on the fields, as in glibc. */
const SKIPPED: Record<string, RegExp> = { z: /^\s*(?:Z|[-+]\d\d(?::?\d\d)?)/, Z: /^\s*\S*/, "%": /^%/ };

type Fields = Partial<Record<string, number>>;

/** Reads one conversion into `fields`, and gives the length that it took, or -1. */
function readField(letter: string, text: string, fields: Fields): number {
  if (letter in SKIPPED) return SKIPPED[letter].exec(text)?.[0].length ?? -1;
  if (letter in NAMES) {
    const starts = (name: string): boolean => text.slice(0, name.length).toLowerCase() === name.toLowerCase();
    const index = NAMES[letter].findIndex((name) => starts(name.slice(0, 3)));
    if (index < 0) return -1;
    fields[letter] = index;
    return starts(NAMES[letter][index]) ? NAMES[letter][index].length : 3;
  }
  if (!(letter in RANGES)) return -1;
  const [least, greatest] = RANGES[letter];
  const digits = new RegExp(`^\\s*\\d{1,${String(greatest).length}}`).exec(text)?.[0];
  if (digits === undefined || Number(digits) < least || Number(digits) > greatest) return -1;
  fields[letter] = Number(digits);
  return digits.length;
}

function secondsOf({ C, y, Y, b, m, d, j, H, I, p, M, S, s }: Fields): number {
  const century = C ?? (y !== undefined && y < 69 ? 20 : 19);
  const days = daysFromCivil(Y ?? century * 100 + (y ?? 0), m ?? (b ?? 0) + 1, d ?? j ?? 0);
  const hour = I === undefined ? (H ?? 0) : (I % 12) + 12 * (p ?? 0);
  return s ?? days * 86_400 + hour * 3600 + (M ?? 0) * 60 + (S ?? 0);
}

export function strptime(heap: Heap, textAddress: number, formatAddress: number, time: number): number {
  const read = (address: number): string => heap.bytes.toString("latin1", address, heap.bytes.indexOf(0, address));
  const text = read(textAddress);
  const expand = (format: string): string =>
    format.replace(/%[-_0^#EO]*(.)/g, (_, letter) => SHORTHANDS[letter] ?? `%${letter}`);
  const fields: Fields = {};
  let at = 0;
  for (const [item, letter] of expand(expand(read(formatAddress))).matchAll(/%(.)|./gs)) {
    const rest = text.slice(at);
    if (letter !== undefined) {
      const length = readField(letter, rest, fields);
      if (length < 0) return 0;
      at += length;
    } else if (/\s/.test(item)) at += rest.length - rest.trimStart().length;
    else if (text[at++] !== item) return 0;
  }
  writeTime(heap, time, secondsOf(fields));
  if (fields.s === undefined && fields.j === undefined) {
    // The fields stay as they were written, even if the month has no such day.
    const written = [fields.d ?? 0, fields.m === undefined ? (fields.b ?? 0) : fields.m - 1];
    const year = heap.word(time + 20) + Number(written[0] === 0 && written[1] === 0);
    for (const [index, value] of [...written, year].entries()) heap.setWord(time + 12 + 4 * index, value);
  }
  return textAddress + at;
}
