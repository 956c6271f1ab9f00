// The object database. isomorphic-git stores loose objects, through a call that takes none of its process-wide locks.
// It would inflate without any bound, so reading is done here, and commands that only read never load it.

import { createHash, hexDigest } from "../../../kit/hash.js";
import { type Awaitable, costOfMoving, costOfScanning, costOfVisiting, perform, toBytes } from "../../../kit/index.js";
import { andThen } from "../../../kit/low-level.js";
import { fatal } from "../errors.js";
import type { Session } from "../session.js";
import { compress, decompress, decompressStart, FASTEST_LEVEL } from "./compression.js";
import type { GitObject } from "./formats.js";
import {
  type Commit,
  EMPTY_TREE,
  isObjectId,
  OBJECT_TYPES,
  type ObjectType,
  parseCommit,
  parseTag,
  type Tag,
  type TreeEntry,
} from "./formats.js";
import { PackFile } from "./pack-file.js";
import { entryHeader, ID_BYTES } from "./pack-format.js";
import { indexOf, type Pack, PackWriter } from "./pack-writer.js";
import { Recent } from "./recent.js";
import { parseTree } from "./tree-format.js";

/** Enough compressed bytes to hold an object's header, whatever tables come before it. */
const HEADER_BYTES = 1024;
/** A pack is made in memory, so more than this is stored as several. */
const LARGEST_PACK = 32 * 2 ** 20;

/** With this many in one of the 256 directories, git packs its loose objects unasked. */
const LOOSE_SAMPLE = 27;

/** Up to this size, copying an object behind its header costs less than hashing the two apart. */
const SMALL_OBJECT_BYTES = 4000;

function header(type: ObjectType, content: Buffer): string {
  return `${type} ${content.length}\0`;
}

function wrap(type: ObjectType, content: Buffer): Buffer {
  const head = header(type, content);
  const wrapped = Buffer.allocUnsafe(head.length + content.length);
  wrapped.set(content, wrapped.write(head, "latin1"));
  return wrapped;
}

export function hashObject(type: ObjectType, content: Buffer): string {
  if (content.length <= SMALL_OBJECT_BYTES) return hexDigest("sha1", wrap(type, content));
  return createHash("sha1").update(header(type, content)).update(content).digest("hex");
}

/** An object that is not what its id says could make history or a tree contain itself. */
function verified(oid: string, object: GitObject | undefined): GitObject {
  return object !== undefined && hashObject(object.type, object.content) === oid
    ? object
    : fatal(`object ${oid} is corrupt`);
}

export class ObjectStore {
  private readonly commits = new Map<string, Commit>();
  private readonly trees = new Map<string, TreeEntry[]>();
  private readonly treeContents: Recent<string, Buffer>;
  private readonly listedIds = new Map<string, string[]>();
  private knownPacks: PackFile[] | undefined = undefined;
  private looseCount: number | undefined = undefined;
  private shallow: Set<string> | undefined = undefined;

  /** `checks` fail for a repository whose objects are not all here as they seem. */
  constructor(
    private readonly git: Session,
    private readonly gitDir: string,
    private readonly checks: { beforeReading(): void; beforeWriting(): void; onMissing(): void },
  ) {
    this.treeContents = new Recent(git.ctx);
  }

  loosePath(oid: string): string {
    return `${this.gitDir}/objects/${oid.slice(0, 2)}/${oid.slice(2)}`;
  }

  private list(directory: string): string[] {
    const path = `${this.gitDir}/objects/${directory}`;
    return this.git.fs.existsSync(path) ? this.git.fs.readdirSync(path) : [];
  }

  private get packs(): PackFile[] {
    if (this.knownPacks === undefined) this.checks.beforeReading();
    this.knownPacks ??= this.list("pack")
      .filter((name) => name.endsWith(".idx"))
      .map((name) => new PackFile(this.git, `${this.gitDir}/objects/pack/${name.slice(0, -".idx".length)}`));
    return this.knownPacks;
  }

  looseIds(prefix = ""): string[] {
    const directories = prefix.length < 2 ? this.list("").filter((name) => name.length === 2) : [prefix.slice(0, 2)];
    const ids = directories.flatMap((directory) => this.list(directory).map((name) => directory + name));
    return ids.filter((oid) => oid.startsWith(prefix) && isObjectId(oid));
  }

  idsStartingWith(prefix: string): string[] {
    return [...new Set([...this.looseIds(prefix), ...this.packs.flatMap((pack) => pack.idsStartingWith(prefix))])];
  }

  /** `idsStartingWith` for making ids short, which lists each directory once. `prefix` has at least two digits. */
  rivals(prefix: string): string[] {
    const directory = prefix.slice(0, 2);
    const loose = this.listedIds.get(directory) ?? this.looseIds(directory);
    this.listedIds.set(directory, loose);
    return loose
      .filter((oid) => oid.startsWith(prefix))
      .concat(...this.packs.map((pack) => pack.idsStartingWith(prefix)));
  }

  /** An empty file, which a full volume could leave in earlier releases, does not count. */
  isStored(oid: string): boolean {
    return (
      isObjectId(oid) && (this.packOf(oid) !== undefined || Boolean(this.git.fs.tryStat(this.loosePath(oid))?.size))
    );
  }

  /** `isStored`, at the cost of making sure that a loose object is not cut short. */
  async isWhole(oid: string): Promise<boolean> {
    if (this.packOf(oid) !== undefined) return true;
    return this.isStored(oid) && (await this.unwrap(await this.git.fs.readFile(this.loosePath(oid)))) !== undefined;
  }

  packOf(oid: string): PackFile | undefined {
    return this.packs.find((pack) => pack.offsetOf(oid) !== undefined);
  }

  /** Loose objects count only once a sample shows thousands, as a clone leaves them here and git would have packed them. */
  get roughCount(): number {
    this.looseCount ??= this.list("17").length < LOOSE_SAMPLE ? 0 : this.looseIds().length;
    return this.packs.reduce((sum, pack) => sum + pack.count, this.looseCount);
  }

  has(oid: string): boolean {
    return oid === EMPTY_TREE || this.isStored(oid);
  }

  /** A packed object has zlib's checksum, so one of the `trusted` type is not checked against its id, as in git. */
  read(oid: string, trusted?: ObjectType): Awaitable<GitObject> {
    for (const pack of this.packs) {
      const offset = pack.offsetOf(oid);
      if (offset === undefined) continue;
      const check = (object: GitObject): GitObject => (object.type === trusted ? object : verified(oid, object));
      return andThen(this.git.pace(5), () => andThen(pack.read(offset), check));
    }
    return this.readLoose(oid);
  }

  async sizeOf(oid: string): Promise<number> {
    await this.git.pace(5);
    for (const pack of this.packs) {
      const offset = pack.offsetOf(oid);
      if (offset !== undefined) return pack.sizeAt(offset);
    }
    return (await this.readLoose(oid)).content.length;
  }

  private async readLoose(oid: string): Promise<GitObject> {
    const { git } = this;
    await git.pace(20);
    if (oid === EMPTY_TREE) return { type: "tree", content: Buffer.alloc(0) };
    if (!isObjectId(oid)) fatal(`bad object ${oid}`);
    const path = this.loosePath(oid);
    if (git.fs.existsSync(path)) return verified(oid, await this.unwrap(await git.fs.readFile(path)));
    this.checks.onMissing();
    return fatal(`bad object ${oid}`);
  }

  private async unwrap(deflated: Buffer): Promise<GitObject | undefined> {
    const start = decompressStart(deflated.subarray(0, HEADER_BYTES));
    const [head, type, size] = /^(\w+) (\d+)\0/.exec(start?.toString("latin1", 0, 32) ?? "") ?? [];
    if (head === undefined || !OBJECT_TYPES.includes(type)) return undefined;
    const length = head.length + Number(size);
    this.git.ctx.admit(length);
    const whole = start?.length === length ? start : (await decompress(deflated, length))?.data;
    return whole && { type: type as ObjectType, content: whole.subarray(head.length) };
  }

  async write(type: ObjectType, data: string | Buffer): Promise<string> {
    const content = toBytes(data);
    await this.git.pace(20 + costOfScanning(content.length));
    const oid = hashObject(type, content);
    if (await this.isWhole(oid)) return oid;
    this.checks.beforeWriting();
    const object = await compress(wrap(type, content), { level: FASTEST_LEVEL });
    this.git.fs.mkdirSync(`${this.gitDir}/objects/${oid.slice(0, 2)}`, { recursive: true });
    this.git.fs.rmSync(this.loosePath(oid), { force: true });
    this.listedIds.delete(oid.slice(0, 2));
    const { storeLoose } = await import("./volume.js");
    return storeLoose(this.git, this.gitDir, oid, object);
  }

  /** Gives these objects to `take` as packs of about `mostBytes`. What is packed already keeps its deltas. */
  async makePacks(oids: Iterable<string>, take: (pack: Pack) => unknown, mostBytes = LARGEST_PACK): Promise<void> {
    let writer = new PackWriter(this.git);
    const add = async (oid: string, entry?: Buffer): Promise<void> => {
      writer.add(oid, entry ?? (await this.entryFor(oid)));
      if (writer.size < mostBytes) return;
      await take(await writer.finish());
      writer.release();
      writer = new PackWriter(this.git);
    };
    const packed = new Map<PackFile, Set<string>>();
    for (const oid of oids) {
      const pack = this.packOf(oid);
      if (pack === undefined) await add(oid);
      else packed.set(pack, (packed.get(pack) ?? new Set<string>()).add(oid));
      await this.git.pace();
    }
    for (const [pack, wanted] of packed)
      for await (const [oid, entry] of pack.entries(wanted, (base) => writer.places.has(base))) await add(oid, entry);
    await take(await writer.finish());
  }

  private async entryFor(oid: string): Promise<Buffer> {
    const { type, content } = await this.read(oid);
    await this.git.pace(costOfVisiting(content.length));
    return Buffer.concat([entryHeader({ type }, content.length), await compress(content)]);
  }

  async storePack(pack: Pack): Promise<void> {
    if (pack.places.length === 0) return;
    this.checks.beforeWriting();
    const index = await indexOf(this.git, pack);
    const { writer } = this.git;
    const stem = `${this.gitDir}/objects/pack/pack-${pack.bytes.toString("hex", pack.bytes.length - ID_BYTES)}`;
    writer.atomically(() => {
      writer.makeDirectory(`${this.gitDir}/objects/pack`);
      writer.write(`${stem}.pack`, pack.bytes);
      writer.write(`${stem}.idx`, index);
    });
    this.knownPacks?.push(new PackFile(this.git, stem));
  }

  private contentOf(oid: string, wanted: ObjectType, isTrusted = false): Awaitable<Buffer> {
    return andThen(this.read(oid, isTrusted ? wanted : undefined), ({ type, content }) =>
      type === wanted ? content : fatal(`object ${oid} is a ${type}, not a ${wanted}`),
    );
  }

  /** Counts what is made of an object and kept. */
  private held(content: Buffer): Buffer {
    this.git.ctx.hold(content.length * 3);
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

  commit(oid: string): Awaitable<Commit> {
    const cut = (commit: Commit): Commit => (this.boundary.has(oid) ? { ...commit, parents: [] } : commit);
    const known = this.commits.get(oid);
    if (known !== undefined) return andThen(this.git.pace(), () => cut(known));
    return andThen(this.contentOf(oid, "commit"), (content) => {
      const commit = parseCommit(oid, this.held(content));
      this.commits.set(oid, commit);
      return cut(commit);
    });
  }

  /** A forged tree may contain itself, so a caller must bound its descent. `tree` does check the id. */
  treeContent(oid: string): Awaitable<Buffer> {
    const known = this.treeContents.get(oid);
    if (known !== undefined) return andThen(this.git.pace(1 + costOfMoving(known.length)), () => known);
    return andThen(this.contentOf(oid, "tree", true), (content) => {
      this.git.ctx.charge(costOfMoving(content.length));
      return this.treeContents.keep(oid, content, content.length);
    });
  }

  async tree(oid: string): Promise<TreeEntry[]> {
    let entries = this.trees.get(oid);
    if (entries === undefined) {
      entries = await perform(parseTree(this.held(await this.contentOf(oid, "tree"))), this.git.ctx);
      this.trees.set(oid, entries);
    }
    await this.git.pace(1 + entries.length);
    return entries;
  }

  async tag(oid: string): Promise<Tag> {
    return parseTag(await this.contentOf(oid, "tag"));
  }

  blob(oid: string): Awaitable<Buffer> {
    return this.contentOf(oid, "blob", true);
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
