// tar's 512-byte headers, in GNU's format.
import { byteLength, decode, encode, toByteString } from "../../../kit/index.js";

export const BLOCK = 512;

export const TYPES = { file: "0", hardLink: "1", symlink: "2", character: "3", block: "4", directory: "5", fifo: "6" };

export type Format = "gnu" | "oldgnu" | "ustar" | "pax" | "posix";

export interface Member {
  name: string;
  type: string;
  mode: number;
  uid: number;
  gid: number;
  user: string;
  group: string;
  size: number;
  /** In seconds. */
  mtime: number;
  link: string;
  /** A device's major and minor numbers. */
  device: [number, number];
}

interface Field {
  readonly offset: number;
  readonly length: number;
}

const NAME: Field = { offset: 0, length: 100 };
const MODE: Field = { offset: 100, length: 8 };
const UID: Field = { offset: 108, length: 8 };
const GID: Field = { offset: 116, length: 8 };
const SIZE: Field = { offset: 124, length: 12 };
const MTIME: Field = { offset: 136, length: 12 };
const CHECKSUM: Field = { offset: 148, length: 8 };
/** A space follows their NUL. */
const CHECKSUM_DIGITS: Field = { offset: 148, length: 7 };
const TYPE = 156;
const LINK: Field = { offset: 157, length: 100 };
const MAGIC: Field = { offset: 257, length: 8 };
const USER: Field = { offset: 265, length: 32 };
const GROUP: Field = { offset: 297, length: 32 };
const MAJOR: Field = { offset: 329, length: 8 };
const MINOR: Field = { offset: 337, length: 8 };
const PREFIX: Field = { offset: 345, length: 155 };
const ZERO = 0x30;

export function padding(size: number): number {
  return (BLOCK - (size % BLOCK)) % BLOCK;
}

function readText(block: Buffer, { offset, length }: Field): string {
  let end = offset;
  while (end < offset + length && block[end] !== 0) end++;
  return end === offset ? "" : decode(block, offset, end);
}

/** Octal, or base 256 if the first bit is set. */
function readNumber(block: Buffer, { offset, length }: Field): number {
  const end = offset + length;
  let at = offset;
  let value = 0;
  if (block[at] & 0x80) for (value = (block[at++] << 25) >> 25; at < end; at++) value = value * 256 + block[at];
  while (at < end && block[at] === 0x20) at++;
  for (; at < end && block[at] >= ZERO && block[at] < ZERO + 8; at++) value = value * 8 + block[at] - ZERO;
  return value;
}

function writeNumber(block: Buffer, { offset, length }: Field, value: number): void {
  let left = value;
  for (let at = offset + length - 2; at >= offset; at--, left = Math.floor(left / 8)) block[at] = ZERO + (left & 7);
  if (left === 0) return;
  left = value;
  for (let at = offset + length - 1; at >= offset; at--, left = Math.floor(left / 256)) block[at] = left;
  block[offset] |= 0x80;
}

function writeText(block: Buffer, { offset, length }: Field, text: string): void {
  const units = text && toByteString(text);
  for (let at = 0; at < units.length && at < length; at++) block[offset + at] = units.charCodeAt(at);
}

/** The checksum's own field counts as spaces. */
function checksumOf(block: Buffer): number {
  let sum = CHECKSUM.length * 0x20;
  for (let at = 0; at < BLOCK; at += 4) sum += block[at] + block[at + 1] + block[at + 2] + block[at + 3];
  for (let at = 0; at < CHECKSUM.length; at++) sum -= block[CHECKSUM.offset + at];
  return sum;
}

export function isHeader(block: Buffer): boolean {
  return block.length >= BLOCK && readNumber(block, CHECKSUM) === checksumOf(block) && readNumber(block, SIZE) >= 0;
}

export function parseHeader(block: Buffer): Member {
  const prefix = readText(block, MAGIC) === "ustar" ? readText(block, PREFIX) : "";
  return {
    name: (prefix && `${prefix}/`) + readText(block, NAME),
    type: String.fromCharCode(block[TYPE] || ZERO),
    mode: readNumber(block, MODE) & 0o7777,
    uid: readNumber(block, UID),
    gid: readNumber(block, GID),
    user: readText(block, USER),
    group: readText(block, GROUP),
    size: readNumber(block, SIZE),
    mtime: readNumber(block, MTIME),
    link: readText(block, LINK),
    device: [readNumber(block, MAJOR), readNumber(block, MINOR)],
  };
}

const PAX_TEXTS = new Map([
  ["path", "name"],
  ["linkpath", "link"],
  ["uname", "user"],
  ["gname", "group"],
] as const);
const PAX_NUMBERS = ["size", "mtime", "uid", "gid"] as const;
/** GNU's type for a sparse file. */
const SPARSE = "S";

/** The fields that an extended header sets. Undefined if it is malformed. */
export function parsePax(body: Buffer): Partial<Member> | undefined {
  const fields: Partial<Member> = {};
  for (let at = 0; at < body.length && body[at] !== 0; ) {
    const end = at + Number.parseInt(toByteString(body.subarray(at, at + 20)), 10);
    const [, key, value] = (end > at && /^\d+ ([^=]+)=(.*)\n$/s.exec(decode(body, at, end))) || [];
    if (key === undefined) return undefined;
    const text = PAX_TEXTS.get(key as "path");
    const number = PAX_NUMBERS.find((name) => name === key);
    if (text !== undefined) fields[text] = value.split("\0", 1)[0];
    else if (key.startsWith("GNU.sparse.")) fields.type = SPARSE;
    else if (number !== undefined) {
      if (!(number === "mtime" ? /^-?\d+(\.\d*)?$/ : /^\d+$/).test(value)) return undefined;
      fields[number] = Number(value);
    }
    at = end;
  }
  return fields;
}

function encodeBlock(member: Member, isGnu: boolean, prefix = ""): Buffer {
  const block = Buffer.allocUnsafe(BLOCK).fill(0);
  writeText(block, NAME, member.name);
  writeNumber(block, MODE, member.mode);
  writeNumber(block, UID, member.uid);
  writeNumber(block, GID, member.gid);
  writeNumber(block, SIZE, member.size);
  writeNumber(block, MTIME, Math.floor(member.mtime));
  block[TYPE] = member.type.charCodeAt(0);
  writeText(block, LINK, member.link);
  writeText(block, MAGIC, isGnu ? "ustar  " : "ustar\x0000");
  writeText(block, USER, member.user);
  writeText(block, GROUP, member.group);
  if (member.type === TYPES.character) {
    writeNumber(block, MAJOR, member.device[0]);
    writeNumber(block, MINOR, member.device[1]);
  }
  writeText(block, PREFIX, prefix);
  writeNumber(block, CHECKSUM_DIGITS, checksumOf(block));
  block[TYPE - 1] = 0x20;
  return block;
}

/** A member that only says something about the next one. */
function encodeNote(name: string, type: string, text: string, isGnu: boolean): Buffer[] {
  const body = encode(text);
  const owner = { uid: 0, gid: 0, user: "root", group: "root" };
  const note: Member = { name, type, mode: 0o644, ...owner, size: body.length, mtime: 0, link: "", device: [0, 0] };
  return [encodeBlock(note, isGnu), body, Buffer.alloc(padding(body.length))];
}

function paxRecord(key: string, value: string): string {
  const record = ` ${key}=${value}\n`;
  const size = byteLength(record);
  return size + String(size + String(size).length).length + record;
}

/** Undefined if the format cannot hold the member's names. */
export function encodeHeader(member: Member, format: Format): Buffer | undefined {
  const { name, link } = member;
  const isGnu = format === "gnu" || format === "oldgnu";
  const isLongName = byteLength(name) > NAME.length;
  const isLongLink = link !== "" && byteLength(link) > LINK.length;
  if (!isLongName && !isLongLink) return encodeBlock(member, isGnu);
  if (format === "ustar") {
    const bytes = encode(name);
    const slash = bytes.lastIndexOf("/", Math.min(PREFIX.length, bytes.length - 2));
    if (isLongLink || slash <= 0 || bytes.length - slash - 1 > NAME.length) return undefined;
    return encodeBlock({ ...member, name: decode(bytes, slash + 1) }, false, decode(bytes, 0, slash));
  }
  const notes = isGnu
    ? [
        ...(isLongLink ? encodeNote("././@LongLink", "K", `${link}\0`, true) : []),
        ...(isLongName ? encodeNote("././@LongLink", "L", `${name}\0`, true) : []),
      ]
    : encodeNote("./PaxHeaders/member", "x", paxRecord("path", name) + (link && paxRecord("linkpath", link)), false);
  return Buffer.concat([...notes, encodeBlock(member, isGnu)]);
}
