// The three-way merge of whole trees, with the results and messages of git's "ort" strategy.
import { mergeLines } from "../../../text/diff/index.js";
import { compareText, perform } from "../../../text/index.js";
import { snapshotChanges } from "../diff/changes.js";
import { linesOf } from "../diff/lines.js";
import { findRenames } from "../diff/renames.js";
import { fatal } from "../errors.js";
import { mergeBases } from "../history/ancestry.js";
import { EMPTY_BLOB, isSameKind, isSameVersion, REGULAR, type Version } from "../store/formats.js";
import { ancestors, type Snapshot, type Stages, sortedPaths } from "../store/index-file.js";
import type { Repository } from "../store/repository.js";
import { attributeOf, isBinary } from "../tree/attributes.js";
import { switchFiles } from "../tree/checkout.js";
import { readSnapshot } from "../tree/snapshot.js";

export type Favor = "ours" | "theirs" | "union";

export interface MergeOptions {
  /** What conflict markers and messages call the base, our side and theirs. */
  readonly labels: readonly [string, string, string];
  /** Whose lines win a conflict. */
  readonly favor?: Favor;
}

export interface MergeResult {
  /** What the work tree gets, conflict markers included. */
  readonly files: Snapshot;
  readonly conflicts: Map<string, Stages>;
  readonly report: string;
}

/** Reads the values of -X. */
export function favorOf(options: readonly string[]): Favor | undefined {
  const unknown = options.find((option) => option !== "ours" && option !== "theirs");
  if (unknown !== undefined) fatal(`unknown strategy option: -X${unknown}`);
  return options.at(-1) as Favor | undefined;
}

/** Merges the contents of one file. Gives undefined if they are binary. */
export async function mergeContents(
  repo: Repository,
  path: string,
  stages: Stages,
  { labels, favor }: MergeOptions,
  style = repo.config.get("merge.conflictStyle"),
): Promise<{ text: string; isClean: boolean } | undefined> {
  const contents: Buffer[] = [];
  for (const version of stages)
    contents.push(version === undefined ? Buffer.alloc(0) : await repo.objects.blob(version.oid));
  const driver = attributeOf(repo, path, "merge");
  if (driver === false || driver === "binary" || contents.some(isBinary)) return undefined;
  const [base, ours, theirs] = await Promise.all(contents.map((content) => linesOf(repo.git, content)));
  const options = {
    labels: { base: labels[0], ours: labels[1], theirs: labels[2] },
    favor: driver === "union" ? driver : favor,
    showBase: style?.endsWith("diff3"),
  } as const;
  const { text, conflicts } = await perform(mergeLines(base, ours, theirs, options), repo.git.ctx);
  return { text, isClean: conflicts === 0 };
}

class TreeMerge {
  private readonly files: Snapshot = new Map();
  private readonly conflicts = new Map<string, Stages>();
  private readonly notes: [path: string, text: string][] = [];
  /** For a renamed file, its path in the base and on each side. */
  private readonly origins = new Map<string, string[]>();

  /** `sides` are the base, ours and theirs; renamed files are moved within them. */
  constructor(
    private readonly repo: Repository,
    private readonly sides: Snapshot[],
    private readonly options: MergeOptions,
  ) {}

  async run(): Promise<MergeResult> {
    await this.followRenames();
    for (const path of sortedPaths(...this.sides)) {
      const [base, ours, theirs] = this.sides.map((side) => side.get(path));
      const merged = await this.mergePath(path, [base, ours, theirs]);
      if (merged !== undefined) this.files.set(path, merged);
      await this.repo.git.pace();
    }
    this.moveAsideForDirectories();
    const report = this.notes.sort(([a], [b]) => compareText(a, b)).map(([, text]) => `${text}\n`);
    return { files: this.files, conflicts: this.conflicts, report: report.join("") };
  }

  private async renamesOn(side: number): Promise<Map<string, string>> {
    const changes = (await snapshotChanges(this.repo, this.sides[0], this.sides[side])).filter(
      ({ before }) => before?.oid !== EMPTY_BLOB,
    );
    const renames = (await findRenames(this.repo.git, changes)).filter(({ status }) => status === "R");
    return new Map(renames.map(({ oldPath, path }) => [oldPath, path]));
  }

  /** Lines up the three versions of each renamed file under its new name. */
  private async followRenames(): Promise<void> {
    const { sides, options } = this;
    const [byUs, byThem] = [await this.renamesOn(1), await this.renamesOn(2)];
    for (const old of sortedPaths(byUs, byThem)) {
      const paths = [old, byUs.get(old) ?? old, byThem.get(old) ?? old];
      const [side, other] = byUs.has(old) ? [1, 2] : [2, 1];
      const path = paths[side];
      if (paths[other] !== old && paths[other] !== path) this.conflictOfNames(paths);
      else if (paths[other] === old && !sides[other].has(old)) {
        const [here, there] = [options.labels[side], options.labels[other]];
        this.notes.push([
          path,
          `CONFLICT (rename/delete): ${old} renamed to ${path} in ${here}, but deleted in ${there}.`,
        ]);
        this.conflicts.set(path, [sides[0].get(old), sides[1].get(path), sides[2].get(path)]);
      } else if (paths[other] === path || !sides[other].has(path)) {
        for (const [at, files] of sides.entries()) {
          const version = files.get(paths[at]) as Version;
          files.delete(paths[at]);
          files.set(path, version);
        }
        this.origins.set(path, paths);
      }
    }
  }

  private conflictOfNames(paths: string[]): void {
    const [old, ours, theirs] = paths;
    const [, us, them] = this.options.labels;
    this.notes.push([old, `CONFLICT (rename/rename): ${old} renamed to ${ours} in ${us} and to ${theirs} in ${them}.`]);
    this.conflicts.set(old, [this.sides[0].get(old), undefined, undefined]);
    this.conflicts.set(ours, [undefined, this.sides[1].get(ours), undefined]);
    this.conflicts.set(theirs, [undefined, undefined, this.sides[2].get(theirs)]);
  }

  private async mergePath(path: string, stages: Stages): Promise<Version | undefined> {
    const [base, ours, theirs] = stages;
    if (isSameVersion(ours, theirs) || isSameVersion(base, theirs)) return ours;
    if (isSameVersion(base, ours)) return theirs;
    if (ours === undefined || theirs === undefined) {
      const [, us, them] = this.options.labels;
      const [deleter, editor] = ours === undefined ? [us, them] : [them, us];
      const outcome = `Version ${editor} of ${path} left in tree.`;
      this.notes.push([
        path,
        `CONFLICT (modify/delete): ${path} deleted in ${deleter} and modified in ${editor}.  ${outcome}`,
      ]);
      this.conflicts.set(path, stages);
      return ours ?? theirs;
    }
    const { oid, isClean } = await this.mergeBlobs(path, base, ours, theirs);
    if (!isClean || (ours.mode !== theirs.mode && base?.mode !== ours.mode && base?.mode !== theirs.mode)) {
      this.notes.push([path, `CONFLICT (${base === undefined ? "add/add" : "content"}): Merge conflict in ${path}`]);
      this.conflicts.set(path, stages);
    }
    return { oid, mode: base?.mode === ours.mode && isSameKind(ours.mode, theirs.mode) ? theirs.mode : ours.mode };
  }

  private async mergeBlobs(
    path: string,
    base: Version | undefined,
    ours: Version,
    theirs: Version,
  ): Promise<{ oid: string; isClean: boolean }> {
    const { repo, options } = this;
    const chosen = { oid: (options.favor === "theirs" ? theirs : ours).oid, isClean: options.favor !== undefined };
    if (!isSameKind(ours.mode, theirs.mode)) return { oid: ours.oid, isClean: false };
    if (ours.oid === theirs.oid || base?.oid === theirs.oid) return { oid: ours.oid, isClean: true };
    if (base?.oid === ours.oid) return { oid: theirs.oid, isClean: true };
    if (!isSameKind(ours.mode, REGULAR)) return chosen;
    const origins = this.origins.get(path);
    const [old, us, them] = options.labels.map((label, at) =>
      origins === undefined ? label : `${label}:${origins[at]}`,
    );
    const merged = await mergeContents(repo, path, [base, ours, theirs], { ...options, labels: [old, us, them] });
    if (merged === undefined && !chosen.isClean)
      this.notes.push([path, `warning: Cannot merge binary files: ${path} (${us} vs. ${them})`]);
    this.notes.push([path, `Auto-merging ${path}`]);
    return merged === undefined
      ? chosen
      : { oid: await repo.objects.write("blob", merged.text), isClean: merged.isClean };
  }

  private moveAsideForDirectories(): void {
    const { files, conflicts, sides } = this;
    for (const path of new Set([...files.keys()].flatMap(ancestors))) {
      const version = files.get(path);
      if (version === undefined) continue;
      const label = this.options.labels[sides[1].has(path) ? 1 : 2];
      const aside = `${path}~${label.replaceAll("/", "_")}`;
      this.notes.push([
        aside,
        `CONFLICT (file/directory): directory in the way of ${path} from ${label}; moving it to ${aside} instead.`,
      ]);
      files.delete(path);
      conflicts.delete(path);
      files.set(aside, version);
      conflicts.set(aside, [sides[0].get(path), sides[1].get(path), sides[2].get(path)]);
    }
  }
}

export function mergeSnapshots(
  repo: Repository,
  sides: readonly Snapshot[],
  options: MergeOptions,
): Promise<MergeResult> {
  return new TreeMerge(
    repo,
    sides.map((side) => new Map(side)),
    options,
  ).run();
}

/** The base for a merge: where there are several common ancestors, the merge of them all. */
export async function baseSnapshot(repo: Repository, bases: readonly string[]): Promise<Snapshot> {
  const [first, ...others] = bases.toReversed();
  const merged = [first];
  let files = await readSnapshot(repo, first);
  for (const other of others) {
    const sides = [
      await baseSnapshot(repo, await mergeBases(repo, merged, [other])),
      files,
      await readSnapshot(repo, other),
    ];
    const labels = ["merged common ancestors", "Temporary merge branch 1", "Temporary merge branch 2"] as const;
    files = (await mergeSnapshots(repo, sides, { labels })).files;
    merged.push(other);
  }
  return files;
}

/** Puts the result into the index and the work tree, which held `ours`. Changes nothing if work would be lost. */
export async function applyMerge(repo: Repository, ours: Snapshot, result: MergeResult): Promise<void> {
  await switchFiles(repo, ours, result.files, "merge");
  for (const [path, stages] of result.conflicts) repo.index.setConflict(path, stages);
  await repo.saveIndex();
}
