// Taking in a pack that a remote has sent.

import { crc32 } from "../../../kit/deflate.js";
import { type Awaitable, costOfMoving } from "../../../kit/index.js";
import { fatal } from "../errors.js";
import type { Session } from "../session.js";
import type { GitObject } from "../store/formats.js";
import { hashObject } from "../store/objects.js";
import {
  applyDelta,
  ByteCursor,
  ID_BYTES,
  PACK_HEADER_BYTES,
  readEntryData,
  readEntryHeader,
} from "../store/pack-format.js";
import { checksum, type Place, UNPACK_LIMIT } from "../store/pack-writer.js";
import type { Repository } from "../store/repository.js";

/** Charged for remembering where an object was. */
const ENTRY_BYTES = 320;

interface Entry {
  readonly offset: number;
  readonly crc: number;
  /** Where its compressed data starts, and its size when inflated. */
  readonly start: number;
  readonly size: number;
}

function corrupt(): never {
  return fatal("the remote sent a corrupt pack");
}

/** Finds the objects of a pack. `take` is given each, and tells its id. */
class Resolver {
  readonly places: Place[] = [];
  /** Those not yet applied, by the offset or the id of their base. */
  readonly deltas = new Map<number | string, Entry[]>();

  constructor(
    private readonly git: Session,
    private readonly body: Buffer,
    private readonly take: (object: GitObject) => string | Promise<string>,
  ) {}

  private dataOf({ start, size }: Entry): Awaitable<Buffer> {
    return readEntryData(this.git, new ByteCursor(this.body, corrupt, start), size);
  }

  private async place({ offset, crc }: Entry, object: GitObject): Promise<string> {
    const oid = await this.take(object);
    this.places.push({ oid, offset, crc });
    await this.git.pace(5 + costOfMoving(object.content.length));
    return oid;
  }

  async run(): Promise<this> {
    const { git, body, deltas } = this;
    const cursor = new ByteCursor(body, corrupt, PACK_HEADER_BYTES);
    const wholes: [Entry, GitObject["type"], string][] = [];
    for (let left = body.readUInt32BE(8); left > 0; left--) {
      git.ctx.hold(ENTRY_BYTES);
      const offset = cursor.at;
      const header = readEntryHeader(cursor, offset);
      const start = cursor.at;
      const content = await readEntryData(git, cursor, header.size);
      const entry = { offset, start, size: header.size, crc: crc32(body.subarray(offset, cursor.at)) };
      if (header.base === undefined)
        wholes.push([entry, header.type, await this.place(entry, { type: header.type, content })]);
      else if (deltas.get(header.base)?.push(entry) === undefined) deltas.set(header.base, [entry]);
    }
    if (cursor.at !== body.length) corrupt();
    for (const [entry, type, oid] of wholes)
      if (deltas.has(entry.offset) || deltas.has(oid))
        await this.applyTo({ type, content: await this.dataOf(entry) }, [entry.offset, oid]);
    return this;
  }

  /** Applies all that rests on an object. Depth first, so that only one chain of bases is in memory. */
  async applyTo(root: GitObject, rootNames: (number | string)[]): Promise<void> {
    const { git, deltas } = this;
    const chain: { base: GitObject; waiting: Entry[] }[] = [];
    const enter = (base: GitObject, names: (number | string)[]): void => {
      const waiting = names.flatMap((name) => deltas.get(name) ?? []);
      for (const name of names) deltas.delete(name);
      if (waiting.length === 0) return;
      git.ctx.hold(base.content.length);
      chain.push({ base, waiting });
    };
    enter(root, rootNames);
    for (let link = chain.pop(); link !== undefined; link = chain.pop()) {
      const { base, waiting } = link;
      const entry = waiting.pop() as Entry;
      if (waiting.length > 0) chain.push(link);
      else git.ctx.release(base.content.length);
      const content = await applyDelta(git, base.content, await this.dataOf(entry), corrupt);
      const object = { type: base.type, content };
      enter(object, [entry.offset, await this.place(entry, object)]);
    }
  }
}

/** As git does, keeps a large pack as it is, and stores each object of a small one. */
export async function receivePack({ objects, git }: Repository, bytes: Buffer): Promise<void> {
  const body = bytes.subarray(0, -ID_BYTES);
  if (body.length < PACK_HEADER_BYTES || !(await checksum(git, body)).equals(bytes.subarray(-ID_BYTES))) corrupt();
  const count = body.readUInt32BE(8);
  if (count >= UNPACK_LIMIT) {
    const { places } = await new Resolver(git, body, ({ type, content }) => hashObject(type, content)).run();
    // A stored pack has each object once, and none of its bases outside it.
    if (new Set(places.map(({ oid }) => oid)).size === count) return objects.storePack({ bytes, places });
  }
  const resolver = await new Resolver(git, body, ({ type, content }) => objects.write(type, content)).run();
  for (const base of resolver.deltas.keys())
    if (typeof base === "string" && objects.has(base)) await resolver.applyTo(await objects.read(base), [base]);
  if (resolver.deltas.size > 0) corrupt();
}
