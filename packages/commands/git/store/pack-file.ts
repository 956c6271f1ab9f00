import { crc32 } from "../../../kit/deflate.js";
import { type Awaitable, costOfMoving, type Input } from "../../../kit/index.js";
import { andThen, each } from "../../../kit/low-level.js";
import { fatal } from "../errors.js";
import type { Session } from "../session.js";
import type { GitObject } from "./formats.js";
import {
  applyDelta,
  ByteCursor,
  type EntryHeader,
  entryHeader,
  ID_BYTES,
  IDS_START,
  readEntryData,
  readEntryHeader,
} from "./pack-format.js";
import { Recent } from "./recent.js";

const LONGEST_ENTRY_HEADER = 32;
/** git makes none longer than 4,095. This also ends a chain that leads back to itself. */
const LONGEST_CHAIN = 10_000;
/** Neighbours in a pack are read together, so it is read in windows. They overlap, so that few entries fall between two. */
const WINDOW_BYTES = 32_768;
const WINDOW_OVERLAP = 4096;
/** Charged for finding an object by its offset. */
const POSITION_BYTES = 48;

/** An entry whose header has been read. Its data begins at `start`. */
interface Entry {
  readonly offset: number;
  readonly start: number;
  readonly header: EntryHeader;
}

/** A pack in the repository, of which only the entries that are asked for are read. */
export class PackFile {
  private readonly index: Buffer;
  private readonly numbers: DataView;
  readonly count: number;
  private input: Input | undefined = undefined;
  /** Objects by their offsets, since neighbours in history share most of a chain of deltas. */
  private readonly cache: Recent<number, GitObject>;
  private readonly windows: Recent<number, Buffer>;

  /** `stem` is the path without .idx or .pack. */
  constructor(
    private readonly git: Session,
    private readonly stem: string,
  ) {
    this.cache = new Recent(git.ctx);
    this.windows = new Recent(git.ctx);
    this.index = git.fs.readFileSync(`${stem}.idx`);
    this.numbers = new DataView(this.index.buffer, this.index.byteOffset, this.index.length);
    git.ctx.hold(this.index.length);
    const claimed = this.index.length < IDS_START ? 0 : this.index.readUInt32BE(IDS_START - 4);
    this.count = claimed * (ID_BYTES + 8) <= this.index.length - IDS_START ? claimed : 0;
  }

  private readonly corrupt = (): never => fatal(`packfile ${this.stem}.pack is corrupt`);

  private idAt(position: number): string {
    const start = IDS_START + position * ID_BYTES;
    return position < this.count ? this.index.toString("hex", start, start + ID_BYTES) : "";
  }

  /** The position of the first id whose first eight digits are not below these. */
  private search(digits: string): number {
    const start = Number.parseInt(digits, 16);
    let low = 0;
    for (let high = this.count; low < high; ) {
      const middle = (low + high) >>> 1;
      if (this.numbers.getUint32(IDS_START + middle * ID_BYTES) < start) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  idsStartingWith(prefix: string): string[] {
    const ids: string[] = [];
    const digits = prefix.slice(0, 8);
    for (let at = this.search(digits.padEnd(8, "0")); at < this.count && this.idAt(at).startsWith(digits); at++)
      if (this.idAt(at).startsWith(prefix)) ids.push(this.idAt(at));
    return ids;
  }

  private offsetAt(position: number): number {
    return this.numbers.getUint32(IDS_START + this.count * (ID_BYTES + 4) + position * 4);
  }

  /** Where an object is, if it is here. */
  offsetOf(oid: string): number | undefined {
    for (let at = this.search(oid.slice(0, 8)); at < this.count; at++) {
      const found = this.idAt(at);
      if (found >= oid) return found === oid ? this.offsetAt(at) : undefined;
    }
    return undefined;
  }

  private async open(): Promise<void> {
    this.input ??= this.git.fs.openInput(`${this.stem}.pack`);
    if (this.input.file === undefined) await this.input.fetch();
  }

  /**
   * The entries of the wanted objects, in the pack's order and still compressed, for another pack. A delta has no entry
   * unless its base `isThere` by then.
   */
  async *entries(wanted: ReadonlySet<string>, isThere: (oid: string) => boolean): AsyncGenerator<[string, Buffer?]> {
    const { git, count } = this;
    await this.open();
    git.ctx.hold(count * POSITION_BYTES);
    const positions = new Map<number, number>();
    for (let position = 0; position < count; position++) {
      positions.set(this.offsetAt(position), position);
      if (position % 1024 === 0) await git.pace(100);
    }
    const offsets = Uint32Array.from(positions.keys()).sort();
    if (offsets.length < count) this.corrupt();
    const end = git.fs.statSync(`${this.stem}.pack`).size - ID_BYTES;
    for (const [at, offset] of offsets.entries()) {
      const position = positions.get(offset) as number;
      const oid = this.idAt(position);
      if (at % 256 === 0) await git.pace(100);
      if (!wanted.has(oid)) continue;
      const length = Math.min(offsets[at + 1] ?? end, end) - offset;
      git.ctx.admit(length > 0 ? 2 * length : this.corrupt());
      const window = this.cursorAt(offset, length);
      const cursor = new ByteCursor(window.take(length), this.corrupt);
      await git.pace(5 + costOfMoving(length));
      if (crc32(cursor.bytes) !== this.numbers.getUint32(IDS_START + count * ID_BYTES + position * 4)) this.corrupt();
      const { base, size } = readEntryHeader(cursor, offset);
      const baseId = typeof base === "number" ? this.idAt(positions.get(base) ?? this.corrupt()) : base;
      if (baseId === undefined) yield [oid, Buffer.from(cursor.bytes)];
      else if (!isThere(baseId)) yield [oid];
      else yield [oid, Buffer.concat([entryHeader({ base: baseId }, size), cursor.bytes.subarray(cursor.at)])];
    }
    git.ctx.release(count * POSITION_BYTES);
  }

  /** A cursor at `offset`, with at least `length` bytes before it unless the pack ends. */
  private cursorAt(offset: number, length: number): ByteCursor {
    const file = this.input?.file;
    if (offset < 0 || file === undefined) return this.corrupt();
    const within = offset % WINDOW_BYTES;
    const size = WINDOW_BYTES + WINDOW_OVERLAP;
    if (within + length > size) return new ByteCursor(file.readAt(offset, length), this.corrupt);
    const start = offset - within;
    const window = this.windows.get(start) ?? this.windows.keep(start, file.readAt(start, size), size);
    return new ByteCursor(window, this.corrupt, within);
  }

  private entryAt(offset: number): Entry {
    const cursor = this.cursorAt(offset, LONGEST_ENTRY_HEADER);
    const from = cursor.at;
    const header = readEntryHeader(cursor, offset);
    return { offset, start: offset + cursor.at - from, header };
  }

  private dataOf({ start, header }: Entry): Awaitable<Buffer> {
    // Data that does not compress grows by an eighth at the most.
    const longest = header.size + Math.ceil(header.size / 8) + 1024;
    this.git.ctx.admit(header.size + longest);
    return readEntryData(this.git, this.cursorAt(start, longest), header.size);
  }

  /** The object in an entry. A delta needs its `base`. */
  private objectIn(entry: Entry, base: GitObject | undefined): Awaitable<GitObject> {
    const { git, corrupt } = this;
    const { header } = entry;
    return andThen(this.dataOf(entry), (data) => {
      if (header.base === undefined) return { type: header.type, content: data };
      const { type, content: old } = base as GitObject;
      return andThen(applyDelta(git, old, data, corrupt), (content) => ({ type, content }));
    });
  }

  /** The object at an offset. */
  read(offset: number): Awaitable<GitObject> {
    if (this.input?.file === undefined) return this.open().then(() => this.resolve(offset));
    return this.resolve(offset);
  }

  /** The size of the object at an offset, which a delta gives without its base. */
  async sizeAt(offset: number): Promise<number> {
    await this.open();
    const entry = this.entryAt(offset);
    if (entry.header.base === undefined) return entry.header.size;
    const delta = new ByteCursor(await this.dataOf(entry), this.corrupt);
    delta.size();
    return delta.size();
  }

  private resolve(offset: number): Awaitable<GitObject> {
    const chain: Entry[] = [];
    let object = this.cache.get(offset);
    for (let at = offset; object === undefined; object = this.cache.get(at)) {
      const entry = this.entryAt(at);
      const { base } = entry.header;
      if (chain.push(entry) > LONGEST_CHAIN) this.corrupt();
      if (base === undefined) break;
      at = typeof base === "number" ? base : (this.offsetOf(base) ?? this.corrupt());
    }
    const advance = (entry: Entry): Awaitable<void> =>
      andThen(this.objectIn(entry, object), (next) => {
        // A commit is kept once it has been parsed, and is seldom a base.
        object =
          next.type === "commit" && chain.length === 1
            ? next
            : this.cache.keep(entry.offset, next, next.content.length);
      });
    return andThen(each(chain.reverse(), advance, undefined), () => object as GitObject);
  }
}
