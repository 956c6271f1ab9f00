// strftime as GNU date has it, in the C locale.
import { memoize } from "../cache.js";
import { TextError } from "../errors.js";
import { type CivilTime, civilFromSeconds, isoWeek, MONTH_NAMES, modulo, WEEKDAY_NAMES } from "./calendar.js";
import { findTimeZone, type ZoneState } from "./zone.js";

interface Moment {
  readonly time: CivilTime;
  readonly zone: ZoneState;
  readonly seconds: number;
  readonly nanoseconds: number;
}

/** `pad` is the last of the flags `_ - 0 +`, or "". `width` is -1 if there is none. */
interface Layout {
  readonly pad: string;
  readonly width: number;
}

interface Directive {
  readonly source: string;
  readonly flags: string;
  readonly letter: string;
  readonly layout: Layout;
}

type NumberField = [digits: number, pad: string, read: (time: CivilTime) => number];

const DIRECTIVE = /%([-_0+^#]*)([1-9]\d*)?[EO]?(:{1,3}z|[^:]|)/g;
const LONGEST_FORMAT = 1 << 16;
const LONGEST_RESULT = 1 << 24;
/** C keeps the year in an `int`. */
const LAST_SECOND = 67_768_036_191_676_800;

const twelveHour = (time: CivilTime): number => time.hour % 12 || 12;

const NUMBERS = new Map(
  Object.entries<NumberField>({
    C: [2, "0", (time) => Math.trunc(time.year / 100)],
    d: [2, "0", (time) => time.day],
    e: [2, "_", (time) => time.day],
    g: [2, "0", (time) => Math.abs(isoWeek(time).year % 100)],
    G: [4, "0", (time) => isoWeek(time).year],
    H: [2, "0", (time) => time.hour],
    I: [2, "0", twelveHour],
    j: [3, "0", (time) => time.yearDay + 1],
    k: [2, "_", (time) => time.hour],
    l: [2, "_", twelveHour],
    m: [2, "0", (time) => time.month],
    M: [2, "0", (time) => time.minute],
    q: [1, "0", (time) => Math.ceil(time.month / 3)],
    S: [2, "0", (time) => time.second],
    u: [1, "0", (time) => time.weekday || 7],
    U: [2, "0", (time) => Math.floor((time.yearDay + 7 - time.weekday) / 7)],
    V: [2, "0", (time) => isoWeek(time).week],
    w: [1, "0", (time) => time.weekday],
    W: [2, "0", (time) => Math.floor((time.yearDay + 7 - ((time.weekday + 6) % 7)) / 7)],
    y: [2, "0", (time) => Math.abs(time.year % 100)],
    Y: [4, "0", (time) => time.year],
  }),
);

const composite =
  (format: string) =>
  (moment: Moment): string =>
    formatMoment(format, moment);

const TEXTS = new Map(
  Object.entries<(moment: Moment) => string>({
    a: ({ time }) => WEEKDAY_NAMES[time.weekday].slice(0, 3),
    A: ({ time }) => WEEKDAY_NAMES[time.weekday],
    b: ({ time }) => MONTH_NAMES[time.month - 1].slice(0, 3),
    B: ({ time }) => MONTH_NAMES[time.month - 1],
    c: composite("%a %b %e %H:%M:%S %-Y"),
    D: composite("%m/%d/%y"),
    h: composite("%b"),
    n: () => "\n",
    p: ({ time }) => (time.hour < 12 ? "AM" : "PM"),
    P: ({ time }) => (time.hour < 12 ? "am" : "pm"),
    r: composite("%I:%M:%S %p"),
    R: composite("%H:%M"),
    t: () => "\t",
    T: composite("%H:%M:%S"),
    x: composite("%m/%d/%y"),
    X: composite("%H:%M:%S"),
    Z: ({ zone }) => zone.abbreviation,
    "%": () => "%",
  }),
);

/** `timeZone` is a value of TZ. `nanoseconds` counts from the start of the second, and replaces the milliseconds. */
export function strftime(format: string, epochMs: number, timeZone: string, nanoseconds?: number): string {
  const seconds = Math.floor(epochMs / 1000);
  if (!(Math.abs(seconds) < LAST_SECOND)) throw new TextError(`time ‘${seconds}’ is out of range`);
  const zone = findTimeZone(timeZone)(seconds);
  return formatMoment(format, {
    time: civilFromSeconds(seconds + zone.offset),
    zone,
    seconds,
    nanoseconds: nanoseconds ?? Math.min(Math.round(modulo(epochMs, 1000) * 1000), 999_999) * 1000,
  });
}

const parseFormat = memoize((format): (string | Directive)[] => {
  if (format.length > LONGEST_FORMAT)
    throw new TextError(`a date format may have at most ${LONGEST_FORMAT} characters`);
  const parts: (string | Directive)[] = [];
  let padding = 0;
  let copied = 0;
  for (const { 0: source, 1: flags, 2: width, 3: letter, index } of format.matchAll(DIRECTIVE)) {
    padding += Number(width ?? 0);
    if (padding > LONGEST_RESULT) throw new TextError("field width too large in date format");
    const layout = { pad: flags.replace(/[\^#]/g, "").slice(-1), width: Number(width ?? -1) };
    parts.push(format.slice(copied, index), { source, flags, letter, layout });
    copied = index + source.length;
  }
  parts.push(format.slice(copied));
  return parts;
});

/** Formats a time whose fields are known already. */
export function formatMoment(format: string, moment: Moment): string {
  let text = "";
  for (const part of parseFormat(format)) text += typeof part === "string" ? part : formatField(part, moment);
  return text;
}

function formatField({ source, flags, letter, layout }: Directive, moment: Moment): string {
  return numericField(letter, layout, moment) ?? textField(letter, flags, layout, moment) ?? padText(source, layout);
}

function padText(text: string, { pad, width }: Layout): string {
  return pad === "-" ? text : text.padStart(width, pad === "0" || pad === "+" ? "0" : " ");
}

function textField(letter: string, flags: string, layout: Layout, moment: Moment): string | undefined {
  const text = TEXTS.get(letter)?.(moment);
  if (text === undefined) return undefined;
  const swapped = flags.includes("#");
  if (letter === "P" || (swapped && "pZ".includes(letter))) return padText(text.toLowerCase(), layout);
  return padText(flags.includes("^") || (swapped && "aAbBh".includes(letter)) ? text.toUpperCase() : text, layout);
}

function padSigned(sign: string, digits: string, pad: string, width: number): string {
  if (pad === "-") return sign + digits;
  return pad === "_" ? (sign + digits).padStart(width) : sign + digits.padStart(width - sign.length, "0");
}

function numericField(letter: string, layout: Layout, moment: Moment): string | undefined {
  const { pad, width } = layout;
  const field = letter === "s" ? ([1, "0", () => moment.seconds] as NumberField) : NUMBERS.get(letter);
  if (field) {
    const [usual, usualPad, read] = field;
    const value = read(moment.time);
    const digits = String(Math.abs(value));
    const plus = pad === "+" && "CgGyY".includes(letter) && Math.max(width, digits.length) > usual;
    return padSigned(value < 0 ? "-" : plus ? "+" : "", digits, pad || usualPad, width < 0 ? usual : width);
  }
  if (letter === "F") {
    const yearLayout = pad === "" && width < 0 ? { pad: "+", width: 4 } : { pad, width: Math.max(width - 6, 0) };
    return numericField("Y", yearLayout, moment) + formatMoment("-%m-%d", moment);
  }
  if (letter === "N") return fractionField(layout, moment.nanoseconds);
  return letter.endsWith("z") ? offsetField(letter.length - 1, layout, moment.zone.offset) : undefined;
}

function fractionField({ pad, width }: Layout, nanoseconds: number): string {
  const wanted = width < 0 ? 9 : width;
  const digits = String(nanoseconds).padStart(9, "0").slice(0, wanted);
  if (pad !== "_" && (pad !== "-" || width < 0)) return digits.padEnd(wanted, "0");
  return digits.replace(/(?<!^)0+$/, "").padEnd(pad === "_" ? wanted : 0);
}

function offsetField(colons: number, { pad, width }: Layout, offset: number): string {
  const { hour, minute, second } = civilFromSeconds(Math.abs(offset));
  const hours = Math.abs(offset) >= 86_400 ? hour + 24 : hour;
  const parts = colons < 3 ? colons : second ? 2 : minute ? 1 : 0;
  const tail = [minute, second].slice(0, parts).map((part) => `:${String(part).padStart(2, "0")}`);
  const digits = colons === 0 ? String(hours * 100 + minute) : hours + tail.join("");
  return padSigned(offset < 0 ? "-" : "+", digits, pad, width >= 0 ? width : colons === 0 ? 5 : 3 + 3 * parts);
}
