// The one place where bytes become text and text becomes bytes. The encoding is always UTF-8. A byte that is not
// part of a valid sequence becomes the lone surrogate U+DC00 + byte, so that it survives the round trip.
import { decodeUtf8, encodeUtf8, isUtf8 } from "../platform/index.js";

/** What streams carry. Text stays text from writer to reader, which saves converting it twice. */
export type Chunk = string | Buffer;

export const NO_BYTES = Buffer.alloc(0);

const ESCAPE_BASE = 0xdc00;
const PAIR_START = /[\ud800-\udbff]/;
const ASCII_RUN = /[\0-\x7f]*/y;
const NOTHING = /(?!)/y;
/** Below this length, looking through a string costs less than making a Buffer. */
export const SHORT_TEXT = 256;
/** From this length, the platform's own conversion is the faster. */
const LONG_TEXT = 2048;

/** Decodes `bytes[start, end)`. */
export function decode(data: Uint8Array, start = 0, end = data.length): string {
  const bytes = toBytes(data);
  if (end - start >= LONG_TEXT) return decodeLong(bytes.subarray(start, end));
  const text = bytes.toString("utf8", start, end);
  if (!text.includes("\ufffd")) return text;
  const span = bytes.subarray(start, end);
  return isUtf8(span) ? text : decodeEscaping(span);
}

function decodeLong(bytes: Buffer): string {
  return decodeUtf8(bytes) ?? decodeEscaping(bytes);
}

function decodeEscaping(bytes: Buffer): string {
  const units = Buffer.allocUnsafe(bytes.length * 2);
  let filled = 0;
  const put = (unit: number): void => {
    units[filled++] = unit;
    units[filled++] = unit >> 8;
  };
  for (let at = 0; at < bytes.length; ) {
    const length = validSequenceLength(bytes, at);
    if (length <= 1) {
      put(bytes[at++] + (length === 0 ? ESCAPE_BASE : 0));
      continue;
    }
    const point = sequenceValue(bytes, at, length);
    at += length;
    if (point > 0xffff) put(0xd7c0 + (point >> 10));
    put(point > 0xffff ? 0xdc00 + (point & 0x3ff) : point);
  }
  return units.toString("utf16le", 0, filled);
}

function announcedLength(lead: number): number {
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  return lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

/** The length of the UTF-8 sequence that starts at `at`, or 0 if there is no valid one. */
export function validSequenceLength(bytes: Uint8Array, at: number): number {
  const lead = bytes[at];
  const length = announcedLength(lead);
  if (length <= 1) return length;
  const lowest = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
  const highest = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
  if (!(bytes[at + 1] >= lowest && bytes[at + 1] <= highest)) return 0;
  for (let next = 2; next < length; next++) if ((bytes[at + next] & 0xc0) !== 0x80) return 0;
  return length;
}

/** The code point of the valid sequence of `length` bytes that starts at `at`. */
export function sequenceValue(bytes: Uint8Array, at: number, length: number): number {
  let point = length === 1 ? bytes[at] : bytes[at] & (0x7f >> length);
  for (let next = 1; next < length; next++) point = (point << 6) | (bytes[at + next] & 0x3f);
  return point;
}

/** Where to cut `bytes` so that a sequence which the next chunk may complete is left out. */
export function characterBoundary(bytes: Uint8Array): number {
  for (let at = bytes.length - 1; at >= 0 && at >= bytes.length - 3; at--) {
    if ((bytes[at] & 0xc0) !== 0x80) return announcedLength(bytes[at]) > bytes.length - at ? at : bytes.length;
  }
  return bytes.length;
}

export function encode(text: string): Buffer {
  if (text.isWellFormed()) return text.length < LONG_TEXT ? Buffer.from(text) : encodeUtf8(text);
  const bytes = Buffer.allocUnsafe(Buffer.byteLength(text));
  let filled = 0;
  for (let at = 0; at < text.length; at++) {
    const point = text.codePointAt(at) as number;
    if (point < 0x80 || isEscapedByte(point)) {
      bytes[filled++] = point;
      continue;
    }
    const valid = point >= 0xd800 && point <= 0xdfff ? 0xfffd : point;
    const trailing = valid < 0x800 ? 1 : valid < 0x10000 ? 2 : 3;
    bytes[filled++] = (0xff80 >> trailing) | (valid >> (6 * trailing));
    for (let left = trailing - 1; left >= 0; left--) bytes[filled++] = 0x80 | ((valid >> (6 * left)) & 0x3f);
    if (trailing === 3) at++;
  }
  return bytes.subarray(0, filled);
}

/** The text that stands for one byte, as `\xff` in an escape does. */
export function byteToText(byte: number): string {
  return String.fromCharCode(byte < 0x80 ? byte : ESCAPE_BASE + byte);
}

/** Whether a code point stands for a byte that was not UTF-8. Its low eight bits are that byte. */
export function isEscapedByte(point: number): boolean {
  return point >= 0xdc80 && point <= 0xdcff;
}

/** Joins escaped bytes that, side by side, form valid characters. */
export function normalizeBytes(text: string): string {
  return text.isWellFormed() ? text : decode(encode(text));
}

export function toBytes(data: string | Uint8Array): Buffer {
  if (typeof data === "string") return encode(data);
  return Buffer.isBuffer(data) ? data : Buffer.from(data.buffer, data.byteOffset, data.byteLength);
}

export function toText(chunk: string | Uint8Array): string {
  return typeof chunk === "string" ? chunk : decode(chunk);
}

export function isAsciiText(text: string): boolean {
  // Taking the run is twice as fast as searching for what ends it.
  ASCII_RUN.lastIndex = 0;
  return ASCII_RUN.test(text) && ASCII_RUN.lastIndex === text.length;
}

/** A string with one unit for each byte, for tools that count and compare bytes. ASCII text is its own byte string. */
export function toByteString(chunk: string | Uint8Array): string {
  return typeof chunk === "string" && isAsciiText(chunk) ? chunk : toBytes(chunk).toString("latin1");
}

/** The inverse of `toByteString`, in whichever form is cheaper to make. */
export function fromByteString(units: string): Chunk {
  return units.length < SHORT_TEXT && isAsciiText(units) ? units : Buffer.from(units, "latin1");
}

/** Text in which each byte is a character, as in the C locale. It encodes to the same bytes. */
export function splitIntoBytes(text: string): string {
  if (isAsciiText(text)) return text;
  const bytes = encode(text);
  const units = Buffer.allocUnsafe(2 * bytes.length);
  for (let at = 0; at < bytes.length; at++) {
    units[2 * at] = bytes[at];
    units[2 * at + 1] = bytes[at] < 0x80 ? 0 : ESCAPE_BASE >> 8;
  }
  return units.toString("utf16le");
}

export function joinBytes(chunks: readonly (string | Uint8Array)[]): Buffer {
  return chunks.length === 1 ? toBytes(chunks[0]) : Buffer.concat(chunks.map(toBytes));
}

/** The text of consecutive chunks, which may divide a character between them. */
export function joinText(chunks: readonly Chunk[]): string {
  let text = "";
  for (const chunk of chunks) {
    if (typeof chunk !== "string") return decode(joinBytes(chunks));
    text += chunk;
  }
  return normalizeBytes(text);
}

export function byteLength(chunk: string | Uint8Array): number {
  if (typeof chunk !== "string") return chunk.length;
  return chunk.isWellFormed() ? Buffer.byteLength(chunk) : encode(chunk).length;
}

/** Whether each character is one UTF-16 unit, so that string indices count characters. */
export function isSingleUnit(text: string): boolean {
  return !PAIR_START.test(text);
}

export function characterCount(text: string): number {
  if (isSingleUnit(text)) return text.length;
  let count = 0;
  for (let at = 0; at < text.length; at += (text.codePointAt(at) as number) > 0xffff ? 2 : 1) count++;
  return count;
}

/** The long text that was last measured. `concat` keeps this up to date, since looking at a text makes V8 copy it whole. */
let measured = { text: "", count: 0 };

/** `characterCount` for a text that may be growing in a loop. Undefined if it holds bytes that are not UTF-8. */
export function wellFormedLength(text: string): number | undefined {
  if (text === measured.text) return measured.count;
  if (!text.isWellFormed()) return undefined;
  const count = characterCount(text);
  if (text.length >= SHORT_TEXT) measured = { text, count };
  return count;
}

/** `String.prototype.slice` with non-negative positions counted in characters. */
export function sliceCharacters(text: string, start: number, end = Infinity): string {
  if (isSingleUnit(text)) return text.slice(start, end);
  const skip = (from: number, count: number): number => {
    let at = from;
    for (let left = count; left > 0 && at < text.length; left--) at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
    return at;
  };
  const first = skip(0, start);
  return text.slice(first, skip(first, end - start));
}

/** Orders texts as their bytes are ordered, which is the collation of the C.UTF-8 locale. */
export function compareText(left: string, right: string): number {
  const shared = Math.min(left.length, right.length);
  let at = 0;
  while (shared - at > LONG_TEXT && left.slice(at, at + LONG_TEXT) === right.slice(at, at + LONG_TEXT)) at += LONG_TEXT;
  for (; at < shared; at++) {
    const a = left.charCodeAt(at);
    const b = right.charCodeAt(at);
    if (a === b) continue;
    return a < 0xd800 && b < 0xd800 ? a - b : compareAround(left, right, at);
  }
  return left.length - right.length;
}

function compareAround(left: string, right: string, at: number): number {
  const [start, end] = [Math.max(0, at - 1), at + 5];
  return Buffer.compare(encode(left.slice(start, end)), encode(right.slice(start, end)));
}

/** Source code as an editor on Windows saves it loses its BOM, and its CRs if every line ends in CRLF. */
export function cleanSource(source: string): string {
  const text = source.charCodeAt(0) === 0xfeff ? source.slice(1) : source;
  return text.includes("\r\n") && !/(?<!\r)\n/.test(text) ? text.replace(/\r(?=\n|$)/g, "") : text;
}

/** Makes V8 store a string that was built from many small ones in one piece, which takes far less memory. */
export function flatten(text: string): string {
  // A search has that effect, even one that fails at once. The optimiser drops most other looks at a text.
  NOTHING.test(text);
  return text;
}

/** From this length on, V8 makes a slice point into the string that it was cut from, and so keeps all of that alive. */
export const SHORTEST_SHARED_SLICE = 13;

/** A copy that keeps no longer string alive. */
export function unshare(text: string): string {
  return text.length < SHORTEST_SHARED_SLICE ? text : [text[0], text.slice(1)].join("");
}

/**
 * A part of `whole` that is fit to be kept. It is copied only when its length falls below a power of two, so it holds
 * at most twice its size however often it is cut again, and eating a string bit by bit takes linear time.
 */
export function partOf(whole: string, part: string): string {
  return whole.length < SHORT_TEXT / 2 || Math.clz32(part.length) <= Math.clz32(whole.length) ? part : unshare(part);
}

/**
 * `left + right`, for a string that a script may keep adding to. V8 only links the two, at 32 bytes a link, so the
 * result is flattened before the links take twice its own size: after growing by a sixteenth in single characters, or
 * by a half in pieces of eight or more.
 */
export function concat(left: string, right: string): string {
  const whole = left + right;
  if (whole.length < SHORT_TEXT) return whole;
  if (left === measured.text && right.length < left.length && right.isWellFormed())
    measured = { text: whole, count: measured.count + characterCount(right) };
  if (whole.length < 4096) return whole;
  const longer = Math.max(left.length, right.length);
  const added = whole.length - longer;
  const shift = 27 - Math.clz32(whole.length) + Math.min(3, 31 - Math.clz32(added));
  return added < 1024 && whole.length >> shift !== longer >> shift ? flatten(whole) : whole;
}
