import { isAsciiText, SHORT_TEXT } from "../bytes.js";
import { ASCII, type CharSet, intersect, propertySet, subtract, union } from "./char-set.js";

const LETTERS = "\\p{Alphabetic}\\p{Nd}";
const BLANKS = "\\u1680\\u2000-\\u2006\\u2008-\\u200a\\u205f\\u3000";
const SPACES = `${BLANKS}\\u2028\\u2029`;
const CONTROLS = "\\p{Cc}\\u2028\\u2029";

type Definition = readonly [ascii: CharSet, others?: string, except?: string];

/** The classes of the C.UTF-8 locale: the ASCII members, then native classes that describe the rest. */
const CLASSES = new Map<string, Definition>([
  ["alpha", [[65, 91, 97, 123], LETTERS]],
  ["alnum", [[48, 58, 65, 91, 97, 123], LETTERS]],
  ["word", [[48, 58, 65, 91, 95, 96, 97, 123], LETTERS]],
  ["upper", [[65, 91], "\\p{Uppercase}\\p{Lt}"]],
  ["lower", [[97, 123], "\\p{Lowercase}"]],
  ["digit", [[48, 58]]],
  ["xdigit", [[48, 58, 65, 71, 97, 103]]],
  ["ascii", [ASCII]],
  ["blank", [[9, 10, 32, 33], BLANKS]],
  ["space", [[9, 14, 32, 33], SPACES]],
  ["cntrl", [[0, 32, 127, 128], CONTROLS]],
  ["print", [[32, 127], "\\p{Assigned}", CONTROLS]],
  ["graph", [[33, 127], "\\p{Assigned}", CONTROLS + SPACES]],
  ["punct", [[33, 48, 58, 65, 91, 97, 123, 127], "\\p{Assigned}", CONTROLS + SPACES + LETTERS]],
]);

export function asciiClass(name: string): CharSet | undefined {
  return CLASSES.get(name)?.[0];
}

/**
 * Gives a parser its named classes. Unicode's are costly to build and to compile, so a pattern is first read with
 * only their ASCII members, and read again if it ever meets text that is not ASCII.
 */
export class Alphabet {
  /** Whether anything was left out. */
  abridged = false;

  constructor(readonly unicode: boolean) {}

  named(name: string): CharSet | undefined {
    const definition = CLASSES.get(name);
    if (!definition) return undefined;
    const [ascii, others, except] = definition;
    if (!others) return ascii;
    if (!this.unicode) {
      this.abridged = true;
      return ascii;
    }
    return union(ascii, subtract(propertySet(others), except ? union(ASCII, propertySet(except)) : ASCII));
  }

  get word(): CharSet {
    return this.named("word") as CharSet;
  }

  /** A Unicode general category, binary property or script. */
  property(name: string): CharSet | undefined {
    if (!/^[\w=]+$/.test(name)) return undefined;
    for (const body of [`\\p{${name}}`, `\\p{Script=${name}}`]) {
      try {
        new RegExp(body, "u");
      } catch {
        continue;
      }
      this.abridged = !this.unicode;
      return this.unicode ? propertySet(body) : intersect(propertySet(body), ASCII);
    }
    return undefined;
  }
}

let lastText = "";
let lastWasAscii = true;

/**
 * Whether the abridged classes will do for a text. The answer for a long one is remembered, since a caller that steps
 * from match to match asks many times.
 */
export function isNarrow(text: string): boolean {
  if (text.length < SHORT_TEXT) return isAsciiText(text);
  if (text !== lastText) lastWasAscii = isAsciiText(text);
  lastText = text;
  return lastWasAscii;
}
