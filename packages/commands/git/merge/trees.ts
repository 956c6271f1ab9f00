import { compareText } from "../../../kit/index.js";
import { snapshotChanges } from "../diff/changes.js";
import { findRenames } from "../diff/renames.js";
import { mergeBases } from "../history/ancestry.js";
import { EMPTY_BLOB, isSameKind, isSameVersion, REGULAR, type Version } from "../store/formats.js";
import { ancestors, type Snapshot, type Stages, sortedPaths } from "../store/index-file.js";
import type { Repository } from "../store/repository.js";
import { switchFiles } from "../tree/checkout.js";
import { readSnapshot } from "../tree/snapshot.js";
import { checkConflict } from "../unsupported.js";
import { type MergeOptions, mergeContents } from "./contents.js";
import { directoryRenames, relocate } from "./directories.js";

export interface MergeResult {
  /** What the work tree gets, conflict markers included. */
  readonly files: Snapshot;
  readonly conflicts: Map<string, Stages>;
  readonly report: string;
  /** A conflict over a directory may leave no file in conflict. */
  readonly isClean: boolean;
}

class TreeMerge {
  private readonly files: Snapshot = new Map();
  private readonly conflicts = new Map<string, Stages>();
  private readonly notes: [path: string, text: string][] = [];
  /** For a renamed file, its path in the base and on each side. */
  private readonly origins = new Map<string, string[]>();

  /** The files that went along with a renamed directory, for the user to confirm. */
  private readonly suggested: string[] = [];
  private isClean = true;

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
    for (const path of this.suggested) {
      const [base, ours, theirs] = this.sides.map((side) => side.get(path));
      if (!this.conflicts.has(path)) this.conflicts.set(path, [base, ours, theirs]);
    }
    this.moveAsideForDirectories();
    const report = this.notes.sort(([a], [b]) => compareText(a, b)).map(([, text]) => `${text}\n`);
    return {
      files: this.files,
      conflicts: this.conflicts,
      report: report.join(""),
      isClean: this.isClean && this.conflicts.size === 0,
    };
  }

  private async renamesOn(side: number): Promise<Map<string, string>> {
    const { config } = this.repo;
    if ((config.choice("merge.renames") ?? config.choice("diff.renames")) === "false") return new Map();
    const changes = (await snapshotChanges(this.repo, this.sides[0], this.sides[side])).filter(
      ({ before }) => before?.oid !== EMPTY_BLOB,
    );
    const renames = (await findRenames(this.repo.git, changes, undefined, false, "merge")).filter(
      ({ status }) => status === "R",
    );
    return new Map(renames.map(({ oldPath, path }) => [oldPath, path]));
  }

  private objectTo(path: string, text: string): void {
    this.notes.push([path, text]);
    this.isClean = false;
  }

  /** Moves what each side put into a directory that the other renamed. `renames` are ours and theirs. */
  private followDirectories(renames: Map<string, string>[]): void {
    const { sides, options } = this;
    const policy = options.isInner ? "false" : this.repo.config.choice("merge.directoryRenames");
    if (policy === "false") return;
    const moves = [1, 2].map((side) => directoryRenames(sides[0], sides[side], sides[3 - side], renames[side - 1]));
    for (const side of [1, 2]) {
      const [own, others] = [moves[side - 1], moves[2 - side]];
      for (const [directory, to] of others) {
        if (to !== undefined) continue;
        const cause =
          "it was renamed to multiple other directories, with no destination getting a majority of the files";
        this.objectTo(
          directory,
          `CONFLICT (directory rename split): Unclear where to rename ${directory} to; ${cause}.`,
        );
      }
      const arrivals = new Map<string, string[]>();
      for (const path of others.size === 0 ? [] : sortedPaths(sides[side])) {
        const found = sides[0].has(path) ? undefined : relocate(path, others);
        if (found === undefined) continue;
        const { from, to, moved } = found;
        if (own.get(to) === undefined) arrivals.set(moved, [...(arrivals.get(moved) ?? []), path]);
        else
          this.notes.push([
            from,
            `WARNING: Avoiding applying ${from} -> ${to} rename to ${path}, because ${to} itself was renamed.`,
          ]);
      }
      const sources = new Map([...renames[side - 1]].map(([old, path]) => [path, old]));
      const directories = new Set(arrivals.size === 0 ? [] : [...sides[side].keys()].flatMap(ancestors));
      for (const [moved, paths] of arrivals) {
        const isTaken = sides[side].has(moved) || directories.has(moved);
        const problem = isTaken
          ? `Existing file/dir at ${moved} in the way of implicit directory rename(s) putting the following path(s) there: ${paths.join(", ")}.`
          : `Cannot map more than one path to ${moved}; implicit directory renames tried to put these paths there: ${paths.join(", ")}`;
        if (isTaken || paths.length > 1) this.objectTo(moved, `CONFLICT (implicit dir rename): ${problem}`);
        else {
          const old = sources.get(paths[0]);
          this.moveAlong(side, paths[0], moved, old, policy === "true");
          if (old !== undefined) renames[side - 1].set(old, moved);
        }
      }
    }
  }

  /** `old` is the file's path in the base, if it was renamed. */
  private moveAlong(side: number, path: string, moved: string, old: string | undefined, isSure: boolean): void {
    const files = this.sides[side];
    files.set(moved, files.get(path) as Version);
    files.delete(path);
    this.origins.set(moved, [moved, moved, moved].with(side, path));
    const [here, there] = [this.options.labels[side], this.options.labels[3 - side]];
    const deed = old === undefined ? `${path} added in ${here}` : `${old} renamed to ${path} in ${here},`;
    const news = `${deed} inside a directory that was renamed in ${there}`;
    if (!isSure) this.suggested.push(moved);
    this.notes.push([
      moved,
      isSure
        ? `Path updated: ${news}; moving it to ${moved}.`
        : `CONFLICT (file location): ${news}, suggesting it should perhaps be moved to ${moved}.`,
    ]);
  }

  /** Lines up the three versions of each renamed file under its new name. */
  private async followRenames(): Promise<void> {
    const { sides, options } = this;
    const [byUs, byThem] = [await this.renamesOn(1), await this.renamesOn(2)];
    this.followDirectories([byUs, byThem]);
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

/** What conflict markers call the base. */
export function baseLabel(repo: Repository, bases: readonly string[]): string {
  return bases.length === 1 ? repo.abbreviate(bases[0]) : bases.length === 0 ? "empty tree" : "merged common ancestors";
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
    files = (await mergeSnapshots(repo, sides, { labels, isInner: true })).files;
    merged.push(other);
  }
  return files;
}

/** Puts the result into the index and the work tree, which held `ours`. Changes nothing if work would be lost. */
export async function applyMerge(repo: Repository, ours: Snapshot, result: MergeResult): Promise<void> {
  if (result.conflicts.size > 0) checkConflict(repo);
  await switchFiles(repo, ours, result.files, "merge");
  for (const [path, stages] of result.conflicts) repo.index.setConflict(path, stages);
  await repo.saveIndex();
}
