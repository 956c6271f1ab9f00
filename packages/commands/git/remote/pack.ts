// Packs as they travel. They are unpacked here because isomorphic-git would inflate a server's data without any bound.
import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { constants, deflate, deflateSync, inflate, inflateSync } from "node:zlib";
import { fatal } from "../errors.js";
import type { Session } from "../session.js";
import type { ObjectType } from "../store/formats.js";
import { BACKGROUND_BYTES, type GitObject } from "../store/objects.js";
import type { Repository } from "../store/repository.js";

/** By their number in a pack, less one. */
const TYPES: readonly ObjectType[] = ["commit", "tree", "blob", "tag"];
const OFFSET_DELTA = 6;
const ID_DELTA = 7;
const HEADER_BYTES = 12;
const ID_BYTES = 20;
/** Charged for remembering where an object was. */
const ENTRY_BYTES = 160;

interface Entry {
  readonly offset: number;
  readonly kind: number;
  /** For a delta, the offset or id of what it applies to. */
  readonly base: number | string | undefined;
  readonly data: Buffer;
}

function corrupt(): never {
  return fatal("the remote sent a corrupt pack");
}

async function checksum(git: Session, bytes: Buffer): Promise<Buffer> {
  const hash = createHash("sha1");
  for (let at = 0; at < bytes.length; at += BACKGROUND_BYTES) {
    hash.update(bytes.subarray(at, at + BACKGROUND_BYTES));
    await git.pace(500);
  }
  return hash.digest();
}

class Cursor {
  constructor(
    readonly bytes: Buffer,
    public at = 0,
  ) {}

  byte(): number {
    return this.bytes[this.at++] ?? corrupt();
  }

  take(length: number): Buffer {
    this.at += length;
    return this.at <= this.bytes.length ? this.bytes.subarray(this.at - length, this.at) : corrupt();
  }

  /** Seven bits a byte, lowest first. */
  size(): number {
    let value = 0;
    for (let scale = 1; scale < 2 ** 49; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    return corrupt();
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
    for (let place = 0; present >> place > 0; place++) if ((present >> place) & 1) value += this.byte() * 256 ** place;
    return value;
  }
}

async function applyDelta({ git }: Repository, base: Buffer, delta: Buffer): Promise<Buffer> {
  const cursor = new Cursor(delta);
  if (cursor.size() !== base.length) corrupt();
  const size = cursor.size();
  git.ctx.admit(2 * size + base.length);
  const result = Buffer.alloc(size);
  let filled = 0;
  while (cursor.at < delta.length) {
    const code = cursor.byte();
    const piece =
      code < 128
        ? cursor.take(code || corrupt())
        : new Cursor(base, cursor.sparse(code & 15)).take(cursor.sparse((code >> 4) & 7) || 65_536);
    if (filled + piece.length > size) corrupt();
    filled += piece.copy(result, filled);
    const pause = git.ctx.tick(1 + (piece.length >> 12));
    if (pause) await pause;
  }
  return filled === size ? result : corrupt();
}

async function inflateAt(cursor: Cursor, size: number): Promise<Buffer> {
  const options = { info: true, maxOutputLength: size + 1, chunkSize: Math.max(constants.Z_MIN_CHUNK, size + 1) };
  const inflater = size > BACKGROUND_BYTES ? promisify(inflate) : inflateSync;
  const run = async (): Promise<unknown> => inflater(cursor.bytes.subarray(cursor.at), options);
  const { buffer, engine } = (await run().catch(corrupt)) as { buffer: Buffer; engine: { bytesWritten: number } };
  cursor.at += engine.bytesWritten;
  return buffer.length === size ? buffer : corrupt();
}

async function readEntry({ git }: Repository, cursor: Cursor): Promise<Entry> {
  const offset = cursor.at;
  const first = cursor.byte();
  const kind = (first >> 4) & 7;
  const size = (first & 15) + (first < 128 ? 0 : 16 * cursor.size());
  const base =
    kind === OFFSET_DELTA
      ? offset - cursor.distance()
      : kind === ID_DELTA
        ? cursor.take(ID_BYTES).toString("hex")
        : undefined;
  git.ctx.admit(2 * size);
  git.ctx.hold(ENTRY_BYTES);
  await git.pace(20);
  return { offset, kind, base, data: await inflateAt(cursor, size) };
}

/** Stores each object of a pack. */
export async function unpack(repo: Repository, pack: Buffer): Promise<void> {
  const { objects, git } = repo;
  const body = pack.subarray(0, -ID_BYTES);
  if (body.length < HEADER_BYTES || !(await checksum(git, body)).equals(pack.subarray(-ID_BYTES))) corrupt();
  const ids = new Map<number, string>();
  const resolve = async ({ kind, base, data }: Entry): Promise<GitObject | undefined> => {
    if (base === undefined) return { type: TYPES[kind - 1] ?? corrupt(), content: data };
    const oid = typeof base === "string" ? base : ids.get(base);
    if (oid === undefined || !objects.has(oid)) return undefined;
    const { type, content } = await objects.read(oid);
    return { type, content: await applyDelta(repo, content, data) };
  };
  // A delta may come before its base.
  const waiting: Entry[] = [];
  const store = async (entry: Entry): Promise<void> => {
    const object = await resolve(entry);
    if (object !== undefined) return void ids.set(entry.offset, await objects.write(object.type, object.content));
    git.ctx.hold(entry.data.length);
    waiting.push(entry);
    await git.pace(5);
  };
  const cursor = new Cursor(body, HEADER_BYTES);
  for (let left = body.readUInt32BE(8); left > 0; left--) await store(await readEntry(repo, cursor));
  while (waiting.length > 0) {
    const round = waiting.splice(0);
    for (const entry of round) {
      git.ctx.release(entry.data.length);
      await store(entry);
    }
    if (waiting.length === round.length) corrupt();
  }
}

function entryHeader({ type, content }: GitObject): Buffer {
  const bytes = [((TYPES.indexOf(type) + 1) << 4) | (content.length & 15)];
  for (let rest = Math.floor(content.length / 16); rest > 0; rest >>>= 7) {
    bytes[bytes.length - 1] |= 128;
    bytes.push(rest & 127);
  }
  return Buffer.from(bytes);
}

/** A pack of these objects, without deltas. */
export async function buildPack({ objects, git }: Repository, oids: readonly string[]): Promise<Buffer> {
  const header = Buffer.from("PACK\0\0\0\x02\0\0\0\0");
  header.writeUInt32BE(oids.length, 8);
  const pieces: Buffer[] = [header];
  for (const oid of oids) {
    const object = await objects.read(oid);
    const deflater = object.content.length > BACKGROUND_BYTES ? promisify(deflate) : deflateSync;
    const piece = Buffer.concat([entryHeader(object), await deflater(object.content)]);
    git.ctx.hold(3 * piece.length);
    pieces.push(piece);
  }
  const body = Buffer.concat(pieces);
  return Buffer.concat([body, await checksum(git, body)]);
}
