// The object database. isomorphic-git finds, stores, packs and unpacks objects, through calls that take none of its
// process-wide locks. Loose objects are compressed here, since it would inflate one without any bound.
import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { constants, deflate, deflateSync, inflate, inflateSync } from "node:zlib";
import { indexPack, type PromiseFsClient, packObjects, readObject, writeObject } from "isomorphic-git";
import { toBytes } from "../../../text/index.js";
import { fatal } from "../errors.js";
import type { Session } from "../session.js";
import {
  type Commit,
  EMPTY_TREE,
  isObjectId,
  OBJECT_TYPES,
  type ObjectType,
  parseCommit,
  parseTag,
  parseTree,
  type Tag,
  type TreeEntry,
} from "./formats.js";
import { volumeFor } from "./volume.js";

export interface GitObject {
  readonly type: ObjectType;
  readonly content: Buffer;
}

/** Above this, compression leaves the main thread. */
export const BACKGROUND_BYTES = 256 * 1024;
/** Enough compressed bytes to hold an object's header, whatever tables come before it. */
const HEADER_BYTES = 1024;
const FANOUT_START = 8;
const IDS_START = FANOUT_START + 256 * 4;

function header(type: ObjectType, content: Buffer): Buffer {
  return Buffer.from(`${type} ${content.length}\0`);
}

export function hashObject(type: ObjectType, content: Buffer): string {
  return createHash("sha1").update(header(type, content)).update(content).digest("hex");
}

/** The ids in a pack's index that start with `prefix`. */
function idsInPack(index: Buffer, prefix: string): string[] {
  const idAt = (position: number): string =>
    index.toString("hex", IDS_START + position * 20, IDS_START + position * 20 + 20);
  let low = 0;
  let high = index.length < IDS_START ? 0 : index.readUInt32BE(IDS_START - 4);
  const total = high;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (idAt(middle) < prefix) low = middle + 1;
    else high = middle;
  }
  const ids: string[] = [];
  for (; low < total && idAt(low).length === 40 && idAt(low).startsWith(prefix); low++) ids.push(idAt(low));
  return ids;
}

export class ObjectStore {
  /** What every call to isomorphic-git takes. The cache is this store's own. */
  private readonly location: { fs: PromiseFsClient; gitdir: string; cache: object };
  private readonly commits = new Map<string, Commit>();
  private readonly trees = new Map<string, TreeEntry[]>();
  private indexes: Buffer[] | undefined = undefined;
  private shallow: Set<string> | undefined = undefined;

  constructor(
    private readonly git: Session,
    private readonly gitDir: string,
  ) {
    this.location = { fs: volumeFor(git), gitdir: gitDir, cache: {} };
  }

  loosePath(oid: string): string {
    return `${this.gitDir}/objects/${oid.slice(0, 2)}/${oid.slice(2)}`;
  }

  private list(directory: string): string[] {
    const path = `${this.gitDir}/objects/${directory}`;
    return this.git.fs.existsSync(path) ? this.git.fs.readdirSync(path) : [];
  }

  private packIndexFiles(): string[] {
    return this.list("pack")
      .filter((name) => name.endsWith(".idx"))
      .map((name) => `${this.gitDir}/objects/pack/${name}`);
  }

  private packedIds(prefix: string): string[] {
    this.indexes ??= this.packIndexFiles().map((file) => this.git.fs.readFileSync(file));
    return this.indexes.flatMap((index) => idsInPack(index, prefix));
  }

  looseIds(prefix = ""): string[] {
    const directories = prefix.length < 2 ? this.list("").filter((name) => name.length === 2) : [prefix.slice(0, 2)];
    const ids = directories.flatMap((directory) => this.list(directory).map((name) => directory + name));
    return ids.filter((oid) => oid.startsWith(prefix) && isObjectId(oid));
  }

  idsStartingWith(prefix: string): string[] {
    return [...new Set([...this.looseIds(prefix), ...this.packedIds(prefix)])];
  }

  isStored(oid: string): boolean {
    return isObjectId(oid) && (this.git.fs.existsSync(this.loosePath(oid)) || this.packedIds(oid).length > 0);
  }

  has(oid: string): boolean {
    return oid === EMPTY_TREE || this.isStored(oid);
  }

  async read(oid: string): Promise<GitObject> {
    await this.git.pace(20);
    if (oid === EMPTY_TREE) return { type: "tree", content: Buffer.alloc(0) };
    if (!this.isStored(oid)) fatal(`bad object ${oid}`);
    const found = await readObject({ ...this.location, oid, format: "deflated" });
    const content = toBytes(found.object as Uint8Array);
    const object =
      found.format === "deflated" ? await this.unwrap(content) : { type: found.type as ObjectType, content };
    // An object that is not what its id says could make history or a tree contain itself.
    return object !== undefined && hashObject(object.type, object.content) === oid
      ? object
      : fatal(`object ${oid} is corrupt`);
  }

  private async unwrap(deflated: Buffer): Promise<GitObject | undefined> {
    const start = await attemptInflate(() =>
      inflateSync(deflated.subarray(0, HEADER_BYTES), { finishFlush: constants.Z_SYNC_FLUSH }),
    );
    const [head, type, size] = /^(\w+) (\d+)\0/.exec(start?.toString("latin1", 0, 32) ?? "") ?? [];
    if (head === undefined || !OBJECT_TYPES.includes(type)) return undefined;
    const length = head.length + Number(size);
    this.git.ctx.admit(length);
    const inflater = length > BACKGROUND_BYTES ? promisify(inflate) : inflateSync;
    const whole =
      start?.length === length ? start : await attemptInflate(() => inflater(deflated, { maxOutputLength: length }));
    return whole && { type: type as ObjectType, content: whole.subarray(head.length) };
  }

  async write(type: ObjectType, data: string | Buffer): Promise<string> {
    const content = toBytes(data);
    await this.git.pace(20 + (content.length >> 6));
    const oid = hashObject(type, content);
    if (this.isStored(oid)) return oid;
    const wrapped = Buffer.concat([header(type, content), content]);
    const deflater = wrapped.length > BACKGROUND_BYTES ? promisify(deflate) : deflateSync;
    const object = await deflater(wrapped, { level: constants.Z_BEST_SPEED });
    this.git.fs.mkdirSync(`${this.gitDir}/objects/${oid.slice(0, 2)}`, { recursive: true });
    return writeObject({ ...this.location, object, oid, format: "deflated" });
  }

  async pack(oids: string[]): Promise<void> {
    // isomorphic-git builds the pack in memory, and keeps what it inflates while indexing it.
    for (const oid of oids) this.git.ctx.hold(2 * (await this.read(oid)).content.length);
    const { filename } = await packObjects({ ...this.location, oids, write: true });
    await indexPack({
      ...this.location,
      onProgress: () => this.git.pace(100),
      dir: this.gitDir,
      filepath: `objects/pack/${filename}`,
    });
    this.indexes = undefined;
  }

  private async contentOf(oid: string, wanted: ObjectType): Promise<Buffer> {
    const { type, content } = await this.read(oid);
    if (type !== wanted) fatal(`object ${oid} is a ${type}, not a ${wanted}`);
    if (type !== "blob") this.git.ctx.hold(content.length * 3);
    return content;
  }

  async typeOf(oid: string): Promise<ObjectType> {
    return this.commits.has(oid) ? "commit" : (await this.read(oid)).type;
  }

  /** The commits whose parents a shallow clone left out. */
  get boundary(): Set<string> {
    this.shallow ??= new Set(this.git.readText(`${this.gitDir}/shallow`)?.split("\n").filter(Boolean));
    return this.shallow;
  }

  async commit(oid: string): Promise<Commit> {
    let commit = this.commits.get(oid);
    if (commit === undefined) {
      commit = parseCommit(oid, await this.contentOf(oid, "commit"));
      if (this.boundary.has(oid)) commit = { ...commit, parents: [] };
      this.commits.set(oid, commit);
    } else await this.git.pace();
    return commit;
  }

  async tree(oid: string): Promise<TreeEntry[]> {
    let entries = this.trees.get(oid);
    if (entries === undefined) {
      entries = parseTree(await this.contentOf(oid, "tree"));
      this.trees.set(oid, entries);
    }
    await this.git.pace(1 + entries.length);
    return entries;
  }

  async tag(oid: string): Promise<Tag> {
    return parseTag(await this.contentOf(oid, "tag"));
  }

  blob(oid: string): Promise<Buffer> {
    return this.contentOf(oid, "blob");
  }

  /** Follows tags, and a commit to its tree, to an object of the wanted type; by default, to the first that is no tag. */
  async peel(oid: string, wanted?: string): Promise<string | undefined> {
    const type = await this.typeOf(oid);
    if (type === wanted) return oid;
    if (type === "tag") return this.peel((await this.tag(oid)).object, wanted);
    if (wanted === undefined) return oid;
    return type === "commit" && wanted === "tree" ? (await this.commit(oid)).tree : undefined;
  }
}

/** Gives undefined for data that zlib refuses. */
export async function attemptInflate(run: () => Buffer | Promise<Buffer>): Promise<Buffer | undefined> {
  try {
    return await run();
  } catch (error) {
    if (/^(Z_|ERR_BUFFER_TOO_LARGE)/.test((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}
