import { findDelimiter } from "../../system/index.js";
import { type Chunk, SHORT_TEXT, toBytes } from "../../text/index.js";

/** How often a one-byte delimiter occurs. */
export function countDelimiters(chunk: Chunk, delimiter: string): number {
  if (chunk.length >= SHORT_TEXT) return countByte(toBytes(chunk), delimiter.charCodeAt(0) & 0xff);
  let count = 0;
  for (let at = findDelimiter(chunk, delimiter); at >= 0; at = findDelimiter(chunk, delimiter, at + 1)) count++;
  return count;
}

/** Looks at four bytes at a time, which beats a search for each line unless lines are very long. */
function countByte(bytes: Buffer, byte: number): number {
  const first = -bytes.byteOffset & 3;
  const words = new Int32Array(bytes.buffer, bytes.byteOffset + first, (bytes.length - first) >> 2);
  const pattern = Math.imul(byte, 0x01010101);
  let count = 0;
  for (let at = 0; at < words.length; at++) {
    const difference = words[at] ^ pattern;
    const zeros = ~(((difference & 0x7f7f7f7f) + 0x7f7f7f7f) | difference) & 0x80808080;
    count += Math.imul(zeros >>> 7, 0x01010101) >>> 24;
  }
  for (let at = 0; at < first; at++) if (bytes[at] === byte) count++;
  for (let at = first + words.byteLength; at < bytes.length; at++) if (bytes[at] === byte) count++;
  return count;
}
