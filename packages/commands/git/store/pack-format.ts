// The entries of a pack. They are read here because isomorphic-git would inflate them without any bound.
import { type Awaitable, costOfMoving, perform, type Work } from "../../../kit/index.js";
import { andThen } from "../../../kit/low-level.js";
import type { Session } from "../session.js";
import { decompress } from "./compression.js";
import type { ObjectType } from "./formats.js";

/** By their number in a pack, less one. */
const TYPES: readonly ObjectType[] = ["commit", "tree", "blob", "tag"];
const OFFSET_DELTA = 6;
const ID_DELTA = 7;
export const ID_BYTES = 20;
/** Applying a delta pauses after this much work. */
const DELTA_STEP = 256;
export const PACK_HEADER_BYTES = 12;
/** In an index of version 2: after the counts by first byte come the ids, then their checksums, then their offsets. */
export const IDS_START = 8 + 256 * 4;

export type EntryHeader =
  | { readonly size: number; readonly type: ObjectType; readonly base?: undefined }
  /** A delta, with the offset or the id of what it applies to. */
  | { readonly size: number; readonly base: number | string };

/** Reads git's numbers from bytes. `corrupt` is called if they make no sense. */
export class ByteCursor {
  constructor(
    readonly bytes: Buffer,
    readonly corrupt: () => never,
    public at = 0,
  ) {}

  byte(): number {
    return this.bytes[this.at++] ?? this.corrupt();
  }

  take(length: number): Buffer {
    this.at += length;
    return this.at <= this.bytes.length ? this.bytes.subarray(this.at - length, this.at) : this.corrupt();
  }

  /** Seven bits a byte, lowest first. */
  size(): number {
    let value = 0;
    for (let scale = 1; scale < 2 ** 49; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    return this.corrupt();
  }

  /** Seven bits a byte, highest first, with no two spellings of one number. */
  distance(): number {
    let byte = this.byte();
    let value = byte & 127;
    while (byte >= 128) {
      byte = this.byte();
      value = (value + 1) * 128 + (byte & 127);
    }
    return value;
  }

  /** A number of which only the bytes marked in `present` are stored. */
  sparse(present: number): number {
    let value = 0;
    for (let left = present, scale = 1; left > 0; left >>= 1, scale *= 256) if (left & 1) value += this.byte() * scale;
    return value;
  }
}

/** A delta is two sizes, then instructions that insert bytes or copy them from the base. */
export function applyDelta(git: Session, base: Buffer, delta: Buffer, corrupt: () => never): Awaitable<Buffer> {
  const cursor = new ByteCursor(delta, corrupt);
  if (cursor.size() !== base.length) corrupt();
  const size = cursor.size();
  git.ctx.admit(2 * size + base.length);
  return perform(followInstructions(cursor, base, Buffer.allocUnsafe(size)), git.ctx);
}

/** Fills all of `result`, or fails. */
function* followInstructions(cursor: ByteCursor, base: Buffer, result: Buffer): Work<Buffer> {
  const { bytes: delta, corrupt } = cursor;
  let filled = 0;
  for (let work = 0; cursor.at < delta.length; ) {
    const code = cursor.byte();
    const inserts = code < 128;
    const source = inserts ? delta : base;
    const start = inserts ? cursor.at : cursor.sparse(code & 15);
    const length = inserts ? code || corrupt() : cursor.sparse((code >> 4) & 7) || 65_536;
    if (start + length > source.length || filled + length > result.length) corrupt();
    if (inserts) cursor.at += length;
    filled += source.copy(result, filled, start, start + length);
    work += 1 + costOfMoving(length);
    if (work < DELTA_STEP) continue;
    yield work;
    work = 0;
  }
  return filled === result.length ? result : corrupt();
}

/** `offset` is where the entry starts in its pack. */
export function readEntryHeader(cursor: ByteCursor, offset: number): EntryHeader {
  const first = cursor.byte();
  const kind = (first >> 4) & 7;
  const size = (first & 15) + (first < 128 ? 0 : 16 * cursor.size());
  if (kind === OFFSET_DELTA) return { size, base: offset - cursor.distance() };
  if (kind === ID_DELTA) return { size, base: cursor.take(ID_BYTES).toString("hex") };
  return { size, type: TYPES[kind - 1] ?? cursor.corrupt() };
}

/** Inflates what follows an entry's header. */
export function readEntryData(git: Session, cursor: ByteCursor, size: number): Awaitable<Buffer> {
  git.ctx.admit(2 * size);
  return andThen(decompress(cursor.bytes.subarray(cursor.at), size), (inflated) => {
    const { data, used } = inflated ?? cursor.corrupt();
    cursor.at += used;
    return andThen(git.pace(10 + costOfMoving(size + used)), () => data);
  });
}

/** The header of a whole object, or of a delta on the object with the id `base`. */
export function entryHeader(kind: { type: ObjectType } | { base: string }, size: number): Buffer {
  const bytes = [(("type" in kind ? TYPES.indexOf(kind.type) + 1 : ID_DELTA) << 4) | (size & 15)];
  for (let rest = Math.floor(size / 16); rest > 0; rest >>>= 7) {
    bytes[bytes.length - 1] |= 128;
    bytes.push(rest & 127);
  }
  return Buffer.concat([Buffer.from(bytes), Buffer.from("base" in kind ? kind.base : "", "hex")]);
}
