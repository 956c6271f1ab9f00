import { escapeUnprintable } from "../../../kit/formats.js";
import {
  type Awaitable,
  CHUNK_BYTES,
  type Input,
  joinPath,
  type Stats,
  stripTrailingSlashes,
  type WalkEntry,
  type WalkStep,
  walk,
} from "../../../kit/index.js";
import { andThen, NO_BYTES, recover } from "../../../kit/low-level.js";
import { accountName } from "../../shared/file-details.js";
import { orFatal } from "./archive.js";
import { encodeHeader, type Member, padding, TYPES } from "./header.js";
import { markerExclusion } from "./markers.js";
import type { Name } from "./names.js";
import { compileOverrides, readMoment } from "./overrides.js";
import type { Session } from "./session.js";
import type { TarWriter } from "./writer.js";

export function typeOf(stats: Stats): string {
  if (stats.isFile()) return TYPES.file;
  if (stats.isDirectory()) return TYPES.directory;
  return stats.isSymbolicLink() ? TYPES.symlink : stats.isFIFO() ? TYPES.fifo : TYPES.character;
}

/** Stores the named files. */
export class Packer {
  /** Whether a file could be opened, but its content could not be had. */
  hasFailedRead = false;
  private readonly override: (member: Member) => void;
  private readonly isMarked: ((entry: WalkEntry) => boolean) | undefined;
  private readonly since: number;
  /** The first name of each file that has several. */
  private readonly firstNames = new Map<number, string>();
  private readonly stored: { path: string; isDirectory: boolean }[] = [];

  /** For an update, `present` has the time of each member that is already there. */
  constructor(
    private readonly session: Session,
    private readonly writer: TarWriter,
    private readonly archive: Stats | undefined,
    private readonly present?: ReadonlyMap<string, number>,
  ) {
    const { ctx, flags } = session;
    const since = flags.newer ?? flags.newerMtime;
    this.override = compileOverrides(ctx, flags);
    this.isMarked = markerExclusion(ctx, flags);
    this.since = since === undefined ? -Infinity : readMoment(ctx, since);
  }

  async addAll(): Promise<void> {
    const { ctx, flags, list } = this.session;
    const home = ctx.cwd;
    for (const name of list.names) {
      const { directory, text } = name;
      orFatal(directory, "open", () => ctx.fs.chdir(directory.startsWith("/") ? directory : joinPath(home, directory)));
      await walk(ctx, stripTrailingSlashes(text), {
        follow: flags.dereference ? "always" : "never",
        enter: (entry) =>
          andThen(this.isMarked && ctx.fs.patiently(() => this.isMarked?.(entry)), (isMarked) =>
            isMarked ? "skip" : this.visit(entry, name),
          ),
        onError: (path, error, during) => this.session.failOn(error, path, during === "stat" ? "stat" : "open"),
      });
    }
    if (list.idle.length === 0 || list.names.length === 0) return;
    ctx.fail(
      "The following options were used after any non-optional arguments in archive create or update mode.  These options are positional and affect only arguments that follow them.  Please, rearrange them properly.",
    );
    for (const option of list.idle) ctx.fail(`${option} has no effect`);
  }

  /** For `--remove-files`, once the archive is whole. */
  async removeStored(): Promise<void> {
    const { ctx } = this.session;
    for (const { path, isDirectory } of this.stored.reverse()) {
      try {
        if (isDirectory) ctx.fs.rmdirSync(path);
        else ctx.fs.unlinkSync(path);
      } catch (error) {
        this.session.failOn(error, path, isDirectory ? "rmdir" : "unlink");
      }
      await ctx.tick();
    }
  }

  private visit(entry: WalkEntry, name: Name): Awaitable<WalkStep> {
    const { session } = this;
    const { flags, list, ctx } = session;
    const { path, stats, parent } = entry;
    ctx.charge(name.exclusions);
    for (let index = 0; index < name.exclusions; index++) if (list.exclusions[index](path)) return "skip";
    if (stats.isSameFile(this.archive)) {
      return session.warn("ignore-archive", `${escapeUnprintable(path)}: file is the archive; not dumped`);
    }
    const changed = Math.max(stats.mtimeMs, flags.newer === undefined ? -Infinity : stats.ctimeMs) / 1000;
    if (changed < this.since && !stats.isDirectory()) return undefined;
    const isForeign = flags.oneFileSystem && parent !== undefined && parent.stats.dev !== stats.dev;
    const storing = this.store(path, stats);
    return andThen(storing, () => (name.matching.recurses && !isForeign ? undefined : "skip"));
  }

  private describe(path: string, stats: Stats): Member {
    const { session } = this;
    const { transform, ctx } = session;
    const name = transform(session.safeName(path), "r") || ".";
    const { uid, gid, ino, rdev } = stats;
    const member: Member = {
      name: stats.isDirectory() ? joinPath(name, "") : name,
      type: typeOf(stats),
      mode: stats.mode & 0o7777,
      uid,
      gid,
      user: accountName(uid) ?? "",
      group: accountName(gid) ?? "",
      size: 0,
      mtime: stats.mtimeMs / 1000,
      link: stats.isSymbolicLink() ? transform(ctx.fs.readlinkSync(path), "s") : "",
      device: [rdev >> 8, rdev & 0xff],
    };
    const first = this.firstNames.get(ino);
    if (first !== undefined) Object.assign(member, { type: TYPES.hardLink, link: transform(first, "h") });
    this.override(member);
    return member;
  }

  private store(path: string, stats: Stats): Awaitable<void> {
    const { session } = this;
    const member = this.describe(path, stats);
    if (Math.floor(stats.mtimeMs / 1000) <= (this.present?.get(member.name) ?? -Infinity)) return;
    if (member.type !== TYPES.file) return this.write(member, path, stats);
    let input: Input;
    try {
      input = session.ctx.fs.openInput(path);
    } catch (error) {
      return session.failOn(error, path, "open");
    }
    // A file that does not arrive is left out. Zeros in its place would be unpacked over the real one.
    const arrived = recover(
      () => andThen(input.fetch(), () => true),
      (error) => this.failRead(error, path),
      undefined,
    );
    const written = andThen(arrived, (isAtHand) => (isAtHand ? this.write(member, path, stats, input) : undefined));
    return andThen(written, () => input.close());
  }

  private failRead(error: unknown, path: string): false {
    this.session.failOn(error, path, "read");
    this.hasFailedRead = true;
    return false;
  }

  private write(member: Member, path: string, stats: Stats, input?: Input): Awaitable<void> {
    const { session, writer } = this;
    const { ctx, flags } = session;
    if (input !== undefined) member.size = stats.size;
    const header = encodeHeader(member, flags.posix ? "pax" : flags.format);
    if (header === undefined)
      return ctx.fail(`${escapeUnprintable(path)}: file name is too long (cannot be split); not dumped`);
    const isDirectory = stats.isDirectory();
    const mayHaveLinks = (stats.nlink > 1 || flags.dereference) && !isDirectory && !flags.hardDereference;
    if (mayHaveLinks && member.type !== TYPES.hardLink) this.firstNames.set(stats.ino, session.safeName(path));
    const shown = flags.showTransformedNames ? member.name : isDirectory ? joinPath(path, "") : path;
    const begun = andThen(session.show(member, shown), () => writer.write(header));
    const copied = andThen(begun, () => input === undefined || this.copy(input, member.size, 0, true));
    return andThen(copied, (isWhole) => {
      if (isWhole && flags.removeFiles && !/(^|\/)\.$/.test(path))
        this.stored.push({ path: path.startsWith("/") ? path : joinPath(ctx.cwd, path), isDirectory });
    });
  }

  /** Writes exactly `size` bytes, since the header has promised them. Tells whether they were all the file's own. */
  private copy(input: Input, size: number, done: number, isWhole: boolean): Awaitable<boolean> {
    const wanted = Math.min(CHUNK_BYTES, size - done);
    // What is not in the volume, such as /etc/passwd, can only be read in order.
    const read = (): Awaitable<Buffer> => input.file?.readAt(done, wanted) ?? input.readBytes(wanted);
    const reading = isWhole && recover<Input, Buffer | false>(read, (error) => this.failRead(error, input.name), input);
    return andThen(reading, (result) => {
      const bytes = result || NO_BYTES;
      if (result && bytes.length < wanted)
        this.session.ctx.fail(`${escapeUnprintable(input.name)}: File shrank; padding with zeros`, 1);
      const isStillWhole = result && bytes.length === wanted;
      const isLast = done + wanted === size;
      const writing = this.writer.write(bytes, wanted - bytes.length + (isLast ? padding(size) : 0));
      if (isLast) return andThen(writing, () => isStillWhole);
      return Promise.resolve(writing).then(() => this.copy(input, size, done + wanted, isStillWhole));
    });
  }
}
