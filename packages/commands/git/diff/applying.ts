// Applying patches to the work tree or the index, for apply and am. Nothing is written unless every file fits.

import {
  applyHunks,
  type FilePatch,
  lineKey,
  markLine,
  parsePatch,
  reversePatch,
  stripComponents,
  unifiedHeader,
} from "../../../kit/diff.js";
import { decode, encode, perform } from "../../../kit/index.js";
import { plural } from "../../shared/wording.js";
import { GitError, refuse } from "../errors.js";
import { mergeContents } from "../merge/contents.js";
import { NULL_ID, REGULAR, type Version } from "../store/formats.js";
import { ancestors, type Stages } from "../store/index-file.js";
import { hashObject } from "../store/objects.js";
import type { Repository } from "../store/repository.js";
import {
  checkPath,
  contentOf,
  hasLocalEdits,
  modeOf,
  removeWorkFile,
  statWorkFile,
  writeWorkFile,
} from "../tree/work-tree.js";
import { checkConflict } from "../unsupported.js";
import { applyBinaryPatch } from "./binary.js";
import { linesOf } from "./lines.js";
import { WhitespaceRules } from "./whitespace.js";

export interface ApplyOptions {
  /** Changes the index only. */
  readonly cached?: boolean;
  /** Changes the index as well as the work tree. */
  readonly index?: boolean;
  readonly check?: boolean;
  readonly threeWay?: boolean;
  readonly reject?: boolean;
  readonly reverse?: boolean;
  readonly verbose?: boolean;
  readonly ignoreWhitespace?: boolean;
  /** Takes the size of each hunk from its lines, not from its header. */
  readonly recount?: boolean;
  readonly strip?: number;
  readonly directory?: string;
}

/** A patch with its paths from the top of the work tree. */
export interface Located {
  readonly patch: FilePatch;
  readonly oldPath: string;
  readonly path: string;
}

interface Content {
  readonly mode: number;
  readonly bytes: Buffer;
  readonly stages?: Stages;
}

/** Puts the true numbers of lines in each hunk's header. */
function recount(lines: string[]): string {
  const endsHunk = (at: number): boolean =>
    !/^[-+ \\\r\n]/.test(lines[at] ?? "") || (lines[at].startsWith("--- ") && lines[at + 1]?.startsWith("+++ "));
  const fix = (line: string, start: number): string =>
    line.replace(/^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/, (_, oldLine, newLine) => {
      let [old, now] = [0, 0];
      for (let at = start + 1; !endsHunk(at); at++) {
        if (!"+\\".includes(lines[at][0])) old++;
        if (!"-\\".includes(lines[at][0])) now++;
      }
      return `@@ -${oldLine},${old} +${newLine},${now} @@`;
    });
  return lines.map(fix).join("");
}

/** How many blank lines a patch adds at the end of its file, which is where a hunk's context stops short. */
function blankLinesAtEnd({ hunks, before }: FilePatch): number {
  const lines = hunks.at(-1)?.lines ?? [];
  if (!before.isAbsent && !lines.some((line) => line[0] === " ")) return 0;
  return lines.length - 1 - lines.findLastIndex((line) => !/^\+[ \t\r]*\n$/.test(line));
}

/** Reports added lines with whitespace errors, and under "fix" mends them. */
export async function checkAddedLines({ git }: Repository, patches: readonly Located[], action: string): Promise<void> {
  const fixes = action === "fix" || action === "strip";
  let found = 0;
  for (const { patch, path } of action === "nowarn" ? [] : patches) {
    const rules = await WhitespaceRules.of(git, path);
    for (const { lines } of patch.hunks) {
      for (const [at, line] of lines.entries()) {
        const text = line.slice(1).replace(/\r?\n$/, "");
        if (line[0] !== "+" || rules.errorsIn(text) === "") continue;
        found++;
        if (fixes) lines[at] = `+${rules.fixed(text)}${line.slice(1 + text.length)}`;
      }
    }
    const blanks = rules.has("blank-at-eof") ? blankLinesAtEnd(patch) : 0;
    if (blanks === 0) continue;
    found++;
    if (fixes) patch.hunks.at(-1)?.lines.splice(-blanks);
  }
  const news = `${plural(found, "line")} ${fixes ? "applied after fixing" : found === 1 ? "adds" : "add"} whitespace errors.`;
  if (found > 0) action.startsWith("error") ? refuse(news, 128) : git.warn(`warning: ${news}`);
}

export async function readPatches(repo: Repository, given: string, options: ApplyOptions): Promise<Located[]> {
  const text = options.recount ? recount(await linesOf(repo.git, encode(given))) : given;
  const { strip = 1, directory } = options;
  const parsed = (await perform(parsePatch(text), repo.git.ctx)).filter(({ format }) => format === "unified");
  return (options.reverse ? parsed.reverse().map(reversePatch) : parsed).map((patch) => {
    const locate = (name: string = refuse("unable to find filename in patch", 128)): string => {
      const stripped =
        stripComponents(name, strip) ??
        (patch.isGit
          ? refuse(`git diff header lacks filename information when removing ${strip} leading pathname component`, 128)
          : name);
      return (directory ? directory.replace(/\/?$/, "/") : patch.isGit ? "" : repo.prefix) + stripped;
    };
    const path = locate(patch.after.name ?? patch.before.name);
    return { patch, path, oldPath: patch.move === undefined ? path : locate(patch.before.name) };
  });
}

/** The ids of the content before and after, which may be short or missing. */
function indexIds({ preamble }: FilePatch, isReversed = false): string[] {
  const ids = /^index (\w+)\.\.(\w+)/m.exec(preamble.join(""))?.slice(1) ?? [];
  return isReversed ? ids.reverse() : ids;
}

class Application {
  /** What each path is to hold; undefined for one to remove. */
  private readonly results = new Map<string, Content | undefined>();
  private readonly usesIndex: boolean;
  hasRejects = false;

  constructor(
    private readonly repo: Repository,
    private readonly options: ApplyOptions,
  ) {
    this.usesIndex = Boolean(options.cached || options.index || options.threeWay);
  }

  private async read(path: string): Promise<Content | undefined> {
    const { repo } = this;
    if (this.results.has(path)) return this.results.get(path);
    const stats = this.usesIndex ? undefined : statWorkFile(repo, path);
    const onDisk =
      stats === undefined || stats.isDirectory()
        ? undefined
        : { mode: modeOf(stats), oid: "", file: repo.workFile(path) };
    const version: Version | undefined = this.usesIndex ? repo.index.entries.get(path) : onDisk;
    if (version && this.usesIndex && !this.options.cached && (await hasLocalEdits(repo, path)))
      refuse(`${path}: does not match index`);
    return version && { mode: version.mode, bytes: await contentOf(repo, version) };
  }

  private async requireVacant(path: string): Promise<void> {
    const { repo } = this;
    const isOnDisk = !this.options.cached && !this.results.has(path) && statWorkFile(repo, path) !== undefined;
    if (isOnDisk || (await this.read(path)))
      refuse(`${path}: already exists in ${this.usesIndex && repo.index.has(path) ? "index" : "working directory"}`);
    const blocks = (name: string): boolean =>
      this.results.has(name) ? this.results.get(name) !== undefined : statWorkFile(repo, name)?.isDirectory() === false;
    if (ancestors(path).some(blocks)) refuse(`affected file '${path}' is beyond a symbolic link or a file`);
  }

  private async fit(bytes: Buffer, { hunks, hadCarriageReturns }: FilePatch): ReturnType<typeof fitHunks> {
    return fitHunks(this.repo, bytes, hunks, this.options.ignoreWhitespace || hadCarriageReturns);
  }

  /** Patches the version that the patch was made from, and merges the outcome with ours. */
  private async mergeThreeWay({ patch, path }: Located, current: Content): Promise<Content | undefined> {
    const { repo } = this;
    const [id] = indexIds(patch, this.options.reverse);
    const [oid] = id === undefined ? [] : repo.objects.idsStartingWith(id);

    const theirs = oid === undefined ? undefined : await this.fit(await repo.objects.blob(oid), patch);
    if (theirs === undefined || theirs.rejected.length > 0) return undefined;
    const { mode } = current;
    const store = async (data: string | Buffer): Promise<Version> => ({
      mode,
      oid: await repo.objects.write("blob", data),
    });
    const stages: Stages = [{ mode, oid }, await store(current.bytes), await store(theirs.text)];
    const merged = await mergeContents(repo, path, stages, { labels: ["base", "ours", "theirs"] });
    if (merged === undefined) return undefined;
    repo.git.warn(`Applied patch to '${path}' ${merged.isClean ? "cleanly" : "with conflicts"}.`);
    return { mode: patch.after.mode ?? mode, bytes: encode(merged.text), stages: merged.isClean ? undefined : stages };
  }

  async add(located: Located): Promise<void> {
    const { repo, options, results } = this;
    const { patch, path, oldPath } = located;
    for (const name of [path, oldPath]) checkPath(name);
    if (options.verbose || options.reject) repo.git.warn(`Checking patch ${path}...`);

    const current = patch.before.isAbsent ? { mode: REGULAR, bytes: Buffer.alloc(0) } : await this.read(oldPath);
    if (current === undefined)
      refuse(`${oldPath}: ${this.usesIndex ? "does not exist in index" : "No such file or directory"}`);
    if (patch.before.isAbsent || path !== oldPath) await this.requireVacant(path);
    let result =
      options.threeWay && !patch.isBinary && !patch.before.isAbsent && !patch.after.isAbsent
        ? await this.mergeThreeWay(located, current)
        : undefined;
    if (patch.isBinary)
      result = { mode: patch.after.mode ?? current.mode, bytes: await this.patchBinary(located, current.bytes) };
    if (result === undefined) {
      const { text, rejected } = await this.fit(current.bytes, patch);
      const failure = `patch failed: ${oldPath}:${(rejected[0]?.oldStart ?? 0) + 1}`;
      if (rejected.length > 0 && !options.reject) refuse(`${failure}\nerror: ${oldPath}: patch does not apply`);
      if (rejected.length > 0) this.saveRejects(path, rejected, failure);
      if (patch.after.isAbsent && text !== "")
        refuse(`removal patch leaves file contents\nerror: ${oldPath}: patch does not apply`);
      result = {
        mode: patch.before.mode === patch.after.mode ? current.mode : (patch.after.mode ?? current.mode),
        bytes: encode(text),
      };
    }
    if (patch.move === "rename") results.set(oldPath, undefined);
    results.set(path, patch.after.isAbsent ? undefined : result);
    repo.git.ctx.hold(result.bytes.length);
  }

  private async patchBinary({ patch, path }: Located, old: Buffer): Promise<Buffer> {
    const { reverse = false } = this.options;
    const ids = indexIds(patch, reverse);
    const bytes = await applyBinaryPatch(this.repo.git, patch.preamble, old, reverse);
    const isAsStated = (content: Buffer, id = ""): boolean =>
      id === NULL_ID ? content.length === 0 : hashObject("blob", content) === id;
    if (bytes !== undefined && isAsStated(old, ids[0]) && isAsStated(bytes, ids[1])) return bytes;
    return refuse(`cannot apply binary patch to '${path}'\nerror: ${path}: patch does not apply`);
  }

  private saveRejects(path: string, hunks: FilePatch["hunks"], failure: string): void {
    const body = hunks.map(
      (hunk) => `${unifiedHeader(hunk)}${hunk.heading}\n${hunk.lines.map((line) => markLine("", line)).join("")}`,
    );
    this.repo.git.warn(`error: ${failure}`);
    this.results.set(`${path}.rej`, {
      mode: REGULAR,
      bytes: encode(`diff a/${path} b/${path}\t(rejected hunks)\n${body.join("")}`),
    });
    this.hasRejects = true;
  }

  /** Tells whether there were no conflicts. */
  async write(): Promise<boolean> {
    const { repo, options, usesIndex } = this;
    const removalsFirst = [...this.results].sort(([, a], [, b]) => Number(a !== undefined) - Number(b !== undefined));
    const isClean = removalsFirst.every(([, content]) => content?.stages === undefined);
    if (!isClean) checkConflict(repo);
    for (const [path, content] of removalsFirst) {
      await repo.git.pace(20);
      if (!options.cached)
        content === undefined
          ? removeWorkFile(repo, path)
          : await writeWorkFile(repo, path, content.mode, content.bytes);
      if (!usesIndex) continue;
      if (content === undefined) repo.index.delete(path);
      else if (content.stages !== undefined) repo.index.setConflict(path, content.stages);
      else repo.index.set(path, { mode: content.mode, oid: await repo.objects.write("blob", content.bytes) });
    }
    if (usesIndex) await repo.saveIndex();
    return isClean;
  }
}

async function fitHunks(
  repo: Repository,
  bytes: Buffer,
  hunks: FilePatch["hunks"],
  isLoose?: boolean,
): Promise<{ text: string; rejected: FilePatch["hunks"] }> {
  if (hunks.length === 0) return { text: decode(bytes), rejected: [] };
  return perform(
    applyHunks(await linesOf(repo.git, bytes), hunks, isLoose ? lineKey("amount") : undefined),
    repo.git.ctx,
  );
}

/** Tells whether everything applied cleanly. What did not is reported on stderr. */
export async function applyPatches(
  repo: Repository,
  patches: readonly Located[],
  options: ApplyOptions,
): Promise<boolean> {
  const application = new Application(repo, options);
  let fits = true;
  for (const patch of patches) {
    try {
      await application.add(patch);
    } catch (error) {
      if (!(error instanceof GitError) || error.status !== 1) throw error;
      repo.git.warn(error.message);
      fits = false;
    }
  }
  if (!fits || options.check) return fits;
  const isClean = (await application.write()) && !application.hasRejects;
  for (const { path } of options.verbose && isClean ? patches : []) repo.git.warn(`Applied patch ${path} cleanly.`);
  return isClean;
}
