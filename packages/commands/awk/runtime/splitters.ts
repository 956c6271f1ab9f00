// The ways in which a text divides into fields.
import { characterCount, escapeRegex, type Regex, sliceCharacters } from "../../../text/index.js";
import { chargeSearch, compilePattern } from "./patterns.js";
import type { Runtime } from "./runtime.js";
import { Fatal } from "./values.js";

/**
 * Adds the fields of a text that is not empty, starting at `from`. It may stop once there are `wanted`, and then gives
 * the position to go on from; otherwise FINISHED. `gaps[n]` receives what follows the nth field.
 */
export type Splitter = (text: string, from: number, fields: string[], wanted: number, gaps?: string[]) => number;

export const FINISHED = -1;
/** How many fields are made between two looks at the budget. */
export const FIELDS_PER_BATCH = 4096;

function isBlank(code: number): boolean {
  return code <= 32 && (code === 32 || code === 9 || code === 10);
}

export const splitAtBlanks: Splitter = (text, from, fields, wanted, gaps) => {
  const { length } = text;
  let at = from;
  while (fields.length < wanted) {
    const gap = at;
    while (at < length && isBlank(text.charCodeAt(at))) at++;
    if (gaps !== undefined && at > gap) gaps[fields.length] = text.slice(gap, at);
    if (at === length) return FINISHED;
    const start = at++;
    while (at < length && !isBlank(text.charCodeAt(at))) at++;
    fields.push(text.slice(start, at));
  }
  return at;
};

const splitIntoCharacters: Splitter = (text, _from, fields, _wanted, gaps) => {
  for (const character of text) {
    if (gaps !== undefined && fields.length > 0) gaps[fields.length] = "";
    fields.push(character);
  }
  return FINISHED;
};

function literalSplitter(separator: string): Splitter {
  return (text, from, fields, wanted, gaps) => {
    let at = from;
    while (fields.length < wanted) {
      const end = text.indexOf(separator, at);
      fields.push(text.slice(at, end < 0 ? text.length : end));
      if (end < 0) return FINISHED;
      if (gaps !== undefined) gaps[fields.length] = separator;
      at = end + separator.length;
    }
    return at;
  };
}

export function regexSplitter(rt: Runtime, regex: Regex): Splitter {
  return (text, _from, fields, _wanted, gaps) => {
    chargeSearch(rt, regex, text);
    for (const field of regex.split(text)) fields.push(field);
    if (gaps === undefined) return FINISHED;
    let count = 0;
    for (let match = regex.exec(text); match; match = regex.next(text, match)) {
      if (match[0] !== "") gaps[++count] = match[0];
    }
    return FINISHED;
  };
}

const SPECIAL_IN_REGEX = /[\\^$.*+?()[\]{}|]/;

/** What a value of FS means. Between paragraphs, a newline separates wherever a single character does. */
export function fieldSplitter(rt: Runtime, separator: string, paragraphs = false): Splitter {
  if (separator === " ") return splitAtBlanks;
  if (separator === "") return splitIntoCharacters;
  if (separator.length === 1) {
    return paragraphs
      ? regexSplitter(rt, compilePattern(`${escapeRegex(separator)}|\n`, false))
      : literalSplitter(separator);
  }
  if (!rt.ignoreCase && !SPECIAL_IN_REGEX.test(separator)) return literalSplitter(separator);
  return regexSplitter(rt, compilePattern(separator, rt.ignoreCase));
}

/** What a value of FPAT means: the fields are the matches. */
export function patternSplitter(rt: Runtime, pattern: string): Splitter {
  const regex = compilePattern(pattern, rt.ignoreCase);
  return (text, _from, fields, _wanted, gaps) => {
    chargeSearch(rt, regex, text);
    let end = 0;
    for (let match = regex.exec(text); match; match = regex.next(text, match)) {
      if (gaps !== undefined) gaps[fields.length] = text.slice(end, match.index);
      fields.push(match[0]);
      end = match.index + match[0].length;
    }
    if (gaps !== undefined) gaps[fields.length] = text.slice(end);
    return FINISHED;
  };
}

/** What a value of FIELDWIDTHS means: widths, each perhaps after `SKIP:`, of which the last may be `*`. */
export function widthSplitter(widths: string): Splitter {
  const words = widths.split(/[ \t\n]+/).filter((word) => word !== "");
  const columns = words.map((word, index) => {
    const [, skip = "0", width] = /^(?:(\d+):)?(0*[1-9]\d*|\*)$/.exec(word) ?? [];
    if (width === undefined) throw new Fatal(`invalid FIELDWIDTHS value, for field ${index + 1}, near \`${word}'`);
    if (width === "*" && index < words.length - 1) throw new Fatal("`*' must be the last designator in FIELDWIDTHS");
    return { skip: Number(skip), width: width === "*" ? Infinity : Number(width) };
  });
  return (text, _from, fields) => {
    const length = characterCount(text);
    let at = 0;
    for (const { skip, width } of columns) {
      if (at >= length) break;
      fields.push(sliceCharacters(text, at + skip, at + skip + width));
      at += skip + width;
    }
    return FINISHED;
  };
}
