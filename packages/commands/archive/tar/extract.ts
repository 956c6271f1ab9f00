import { escapeUnprintable } from "../../../kit/formats.js";
import { baseName, joinPath, quoteValue, type Stats, SystemError, stripTrailingSlashes } from "../../../kit/index.js";
import { Target } from "../target.js";
import { orFatal } from "./archive.js";
import { type Member, TYPES } from "./header.js";
import type { TarReader } from "./reader.js";
import type { Session } from "./session.js";
import type { NameKind } from "./transform.js";

const SET_ID = 0o7000;
const KNOWN_TYPES = new Set(Object.values(TYPES));

/** Where a member goes, after every option that changes names. Empty if nothing is left of it. */
export function localName(session: Session, name: string, kind: NameKind = "r"): string {
  const { flags, archive } = session;
  const safe = session.safeName(name, kind === "h" ? "hard link targets" : undefined);
  const stripped = flags.stripComponents === 0 ? safe : safe.split(/\/+/).slice(flags.stripComponents).join("/");
  if (stripped === "") return "";
  const local = session.transform(stripTrailingSlashes(stripped), kind);
  if (flags.oneTopLevel === undefined) return local;
  const top = flags.oneTopLevel || baseName(archive).replace(/\.(tar(\.\w+)?|t[gbx]z2?)$/, "");
  return `${local.replace(/^\.\//, "")}/`.startsWith(`${top}/`) ? local : joinPath(top, local);
}

export function shownName({ flags }: Session, { name, type }: Member, local: string): string {
  return flags.showTransformedNames ? (type === TYPES.directory ? joinPath(local, "") : local) : name;
}

function climbs(name: string): boolean {
  return name.includes("..") && name.split("/").includes("..");
}

function verbFor({ type, link }: Member): string {
  if (type === TYPES.file) return "open";
  if (type === TYPES.directory) return "mkdir";
  if (type === TYPES.symlink) return `create symlink to ${quoteValue(link)}`;
  return type === TYPES.hardLink ? `hard link to ${quoteValue(link)}` : type === TYPES.fifo ? "mkfifo" : "mknod";
}

export class Unpacker {
  private readonly targets = new Map<string, Target>();

  constructor(
    private readonly session: Session,
    private readonly reader: TarReader,
  ) {}

  private targetAt(directory: string): Target {
    const { ctx, flags } = this.session;
    let target = this.targets.get(directory);
    if (target === undefined) {
      const root = orFatal(directory, "open", () => ctx.fs.realpathSync(joinPath(directory, ".")));
      target = new Target(ctx, root, !flags.absoluteNames);
      this.targets.set(directory, target);
    }
    return target;
  }

  async finish(): Promise<void> {
    for (const target of this.targets.values()) await target.finish();
  }

  async unpack(member: Member, directory: string): Promise<void> {
    const { session } = this;
    const { ctx, flags } = session;
    const local = localName(session, member.name);
    if (!flags.absoluteNames && (climbs(member.name) || climbs(local))) {
      return ctx.fail(`${escapeUnprintable(member.name)}: Member name contains '..'`);
    }
    if (local === "") return;
    const pause = session.show(member, shownName(session, member, local));
    if (pause) await pause;
    if (!KNOWN_TYPES.has(member.type)) {
      return ctx.fail(`${escapeUnprintable(member.name)}: Cannot extract a member of type '${member.type}'`);
    }
    if (flags.toStdout) return this.reader.copyBody(ctx.stdout);
    if (flags.toCommand !== undefined) return this.pipe(member, local, flags.toCommand);
    try {
      await this.create(member, this.targetAt(directory), session.safeName(local));
    } catch (error) {
      session.failOn(
        error,
        local,
        error instanceof SystemError && error.subject === "write" ? "write" : verbFor(member),
      );
    }
  }

  private async pipe(member: Member, name: string, command: string): Promise<void> {
    const { ctx } = this.session;
    if (member.type !== TYPES.file) return;
    const facts = { FILENAME: name, REALNAME: member.name, FILETYPE: "f", SIZE: member.size, MTIME: member.mtime };
    const owner = {
      MODE: `0${member.mode.toString(8)}`,
      UNAME: member.user,
      GNAME: member.group,
      UID: member.uid,
      GID: member.gid,
    };
    const variables = Object.entries({ ...facts, ...owner }).map(([key, value]) => [`TAR_${key}`, String(value)]);
    const { input, output } = ctx.pipe();
    const child = ctx.spawn(["/bin/sh", "-c", command], {
      stdin: input,
      env: { ...ctx.env, ...Object.fromEntries(variables) },
    });
    const discardRest = async (): Promise<number> => {
      const status = await child.status;
      while ((await input.readChunk()) !== null);
      input.close();
      return status;
    };
    const [status] = await Promise.all([discardRest(), this.reader.copyBody(output).finally(() => output.close())]);
    if (status !== 0) ctx.fail(`${child.pid}: Child returned status ${status}`);
  }

  /** Deals with what is in a member's way. Tells whether to go on. */
  private clear(member: Member, target: Target, path: string, existing: Stats): boolean {
    const { flags } = this.session;
    if (flags.skipOldFiles) return false;
    if (flags.keepOldFiles) throw new SystemError("EEXIST", { path });
    if (flags.keepNewerFiles && existing.mtimeMs >= 1000 * member.mtime) {
      this.session.warn("ignore-newer", `Current ${quoteValue(member.name)} is newer or same age`);
      return false;
    }
    if (!(flags.overwrite && existing.isFile() && member.type === TYPES.file)) target.remove(path, existing);
    return true;
  }

  private async create(member: Member, target: Target, name: string): Promise<void> {
    const { session } = this;
    const { ctx, flags } = session;
    const { fs } = ctx;
    const { type } = member;
    if (type === TYPES.character || type === TYPES.block) throw new SystemError("EPERM", { path: name });
    const path = target.prepare(name);
    const existing = fs.tryStat(path, false);
    const mode = flags.preservePermissions ? member.mode : member.mode & ~ctx.umask & ~SET_ID;
    const mtime = flags.touch || !(Math.abs(member.mtime) < 8e12) ? undefined : new Date(1000 * member.mtime);
    if (type === TYPES.directory) {
      if (existing?.isSymbolicLink() && flags.keepDirectorySymlink && fs.tryStat(path)?.isDirectory()) return;
      if (!existing?.isDirectory()) {
        if (existing && !this.clear(member, target, path, existing)) return;
        fs.mkdirSync(path);
      } else if (flags.noOverwriteDir || flags.skipOldFiles || flags.keepOldFiles) return;
      return target.settleLater(path, mode, mtime);
    }
    const source =
      type === TYPES.hardLink ? target.find(session.safeName(localName(session, member.link, "h"))) : undefined;
    if (source !== undefined && fs.lstatSync(source).isSameFile(existing)) return;
    if (existing && !this.clear(member, target, path, existing)) return;
    if (source !== undefined) return fs.linkSync(source, path);
    if (type === TYPES.symlink) fs.symlinkSync(session.transform(member.link, "s"), path);
    else if (type === TYPES.fifo) fs.mkfifoSync(path, mode);
    else {
      const output = fs.openOutput(path, "w", mode);
      await this.reader.copyBody(output);
      output.close();
    }
    if (type !== TYPES.symlink && (flags.preservePermissions || flags.overwrite)) fs.chmodSync(path, mode);
    if (mtime !== undefined) fs.utimesSync(path, undefined, mtime, false);
  }
}
