// Reading and writing the files that are checked out.

import { costOfMoving, decode, encode, isWithin, type Stats } from "../../../kit/index.js";
import { refuse } from "../errors.js";
import { entersDotGit } from "../store/checks.js";
import {
  EXECUTABLE,
  fileMode,
  GITLINK,
  isSameKind,
  isSameVersion,
  REGULAR,
  SYMLINK,
  type Version,
} from "../store/formats.js";
import { ancestors, type IndexEntry, matchesStamp, type Snapshot, stampOf } from "../store/index-file.js";
import { hashObject } from "../store/objects.js";
import { openRepository, type Repository } from "../store/repository.js";
import { noteChangedFile } from "./attributes.js";
import { type Reading, toRepository, toWorkTree } from "./conversion.js";
import { Pathspec } from "./pathspec.js";

/** Refuses a path from a tree or a patch that would leave the work tree or reach into the repository's own files. */
export function checkPath(path: string): void {
  if (/(^|\/)\.{0,2}(\/|$)/.test(path) || entersDotGit(path)) refuse(`invalid path '${path}'`, 128);
}

/**
 * A path that leads through a symbolic link is not in the work tree. A caller that looks at many files and changes none
 * gives `direct`, in which the directories that have no link on their way are remembered.
 */
export function statWorkFile(repo: Repository, path: string, direct?: Set<string>): Stats | undefined {
  const { fs } = repo.git;
  const stats = fs.tryStat(repo.workFile(path), false);
  const directory = path.slice(0, path.lastIndexOf("/") + 1);
  if (stats === undefined || directory === "" || direct?.has(directory)) return stats;
  const place = repo.workFile(directory.slice(0, -1));
  const isDirectory = (name: string): boolean => fs.tryStat(repo.workFile(name), false)?.isDirectory() === true;
  if (fs.realpathSync(place) !== place && !ancestors(path).every(isDirectory)) return undefined;
  direct?.add(directory);
  return stats;
}

export function modeOf(stats: Stats): number {
  return stats.isSymbolicLink() ? SYMLINK : fileMode(stats.mode);
}

export async function contentOf(repo: Repository, { mode, oid, file }: Version, reading?: Reading): Promise<Buffer> {
  if (mode === GITLINK) return Buffer.from(`Subproject commit ${oid}\n`);
  if (file === undefined) return repo.objects.blob(oid);
  const { git } = repo;
  if (mode === SYMLINK)
    return git.fs.lstatSync(file).isFile() ? git.fs.readFile(file) : encode(git.fs.readlinkSync(file));
  const content = await git.fs.readFile(file);
  await git.pace(1 + costOfMoving(content.length));
  return toRepository(repo, repo.shownPath(file), content, reading);
}

function modeToStage({ config }: Repository, known: IndexEntry | undefined, stats: Stats): number {
  if (known?.mode === SYMLINK && config.flag("core.symlinks") === false) return SYMLINK;
  if (modeOf(stats) === known?.mode || !stats.isFile() || config.flag("core.fileMode") !== false) return modeOf(stats);
  return known?.mode === EXECUTABLE ? EXECUTABLE : REGULAR;
}

/** Whether a file's status shows that it has not changed since it was staged. */
function isAsStaged(repo: Repository, known: IndexEntry, stats: Stats): boolean {
  const isContent = stats.isFile() || stats.isSymbolicLink();
  return isContent && matchesStamp(known, stats) && modeToStage(repo, known, stats) === known.mode;
}

/** What is at a path now. With `stores`, the content goes into the object store, ready for the index. */
export async function workVersion(
  repo: Repository,
  path: string,
  stores = false,
  renormalizes = false,
): Promise<IndexEntry | undefined> {
  await repo.git.pace(2);
  const known = repo.index.get(path);
  if (known?.assumesUnchanged || known?.skipsWorkTree) return known;
  const stats = statWorkFile(repo, path);
  const file = repo.workFile(path);
  if (stats?.isDirectory()) {
    const oid = openRepository(repo.git, file)?.refs.head;
    return oid !== undefined ? { mode: GITLINK, oid } : known?.mode === GITLINK ? known : undefined;
  }
  if (stats === undefined || !(stats.isFile() || stats.isSymbolicLink())) return undefined;
  const mode = modeToStage(repo, known, stats);
  const isFresh = known !== undefined && isAsStaged(repo, known, stats) && !renormalizes;
  if (isFresh && (!stores || repo.objects.isStored(known.oid))) return known;
  const stamp = stampOf(stats, repo.git.ctx);
  const content = await contentOf(repo, { mode, oid: "", file }, { stores, renormalizes });
  if (stores) return { mode, oid: await repo.objects.write("blob", content), stamp };
  const oid = hashObject("blob", content);
  return oid === known?.oid && !known.isIntent ? { mode, oid } : { mode, oid, file };
}

/** The tracked files as they are now. */
export async function workSnapshot(repo: Repository, spec = Pathspec.ALL, stores = false): Promise<Snapshot> {
  const files: Snapshot = new Map();
  const direct = new Set<string>();
  for (const path of repo.index.paths()) {
    if (!spec.matches(path)) continue;
    const pause = repo.git.pace(4);
    if (pause) await pause;
    const known = repo.index.entries.get(path);
    const stats = stores || known?.stamp === undefined ? undefined : statWorkFile(repo, path, direct);
    const version = known && stats && isAsStaged(repo, known, stats) ? known : await workVersion(repo, path, stores);
    if (version !== undefined) files.set(path, version);
  }
  return files;
}

/** Whether a tracked file holds what the index, or the object behind it, does not. One that is missing has nothing to lose. */
export async function hasLocalEdits(repo: Repository, path: string): Promise<boolean> {
  const current = await workVersion(repo, path);
  if (current === undefined || current.mode === GITLINK) return false;
  return !isSameVersion(current, repo.index.get(path)) || !(await repo.objects.isWhole(current.oid));
}

/** Makes the index agree with the work tree about a path. */
export async function stageFile(repo: Repository, path: string): Promise<void> {
  const version = await workVersion(repo, path, true);
  if (version === undefined) repo.index.delete(path);
  else {
    checkPath(path);
    repo.index.set(path, version);
  }
}

/** Puts content at a path, in place of whatever is in the way. */
export async function writeWorkFile(repo: Repository, path: string, given: number, stored: Buffer): Promise<void> {
  checkPath(path);
  const { git } = repo;
  const content = isSameKind(given, REGULAR) ? await toWorkTree(repo, path, stored) : stored;
  const mode = given === SYMLINK && repo.config.flag("core.symlinks") === false ? REGULAR : given;
  noteChangedFile(repo, path);
  for (const directory of ancestors(path).map((name) => repo.workFile(name))) {
    if (git.fs.tryStat(directory, false)?.isDirectory()) continue;
    git.writer.remove(directory);
    git.fs.mkdirSync(directory);
  }
  const file = repo.workFile(path);
  const old = git.fs.tryStat(file, false);
  if (mode === GITLINK && old?.isDirectory()) return;
  // Written in place where possible, since that keeps the old content if there is no room for the new.
  if (!(old?.isFile() && old.nlink === 1 && old.mode & 0o200 && modeOf(old) === mode)) git.writer.remove(file);
  if (isSameKind(mode, REGULAR)) git.writer.write(file, content, mode === EXECUTABLE ? 0o777 : 0o666);
  else if (mode === SYMLINK) git.fs.symlinkSync(decode(content), file);
  else git.fs.mkdirSync(file);
}

export async function checkOutFile(repo: Repository, path: string, version: Version): Promise<void> {
  await writeWorkFile(repo, path, version.mode, await contentOf(repo, version));
}

/** Files are removed in order, so the last name in a directory mostly shows that it is not empty without a new listing. */
const lastNames = new WeakMap<Repository, Map<string, string | undefined>>();

function hasEntries(repo: Repository, directory: string): boolean {
  const { fs } = repo.git;
  const names = lastNames.get(repo) ?? new Map<string, string | undefined>();
  lastNames.set(repo, names);
  const known = names.get(directory);
  if (known === undefined || !fs.tryStat(`${directory}/${known}`, false))
    names.set(directory, fs.readdirSync(directory).at(-1));
  return names.get(directory) !== undefined;
}

/** Also removes the directories that this leaves empty, except the cwd. */
export function removeWorkFile(repo: Repository, path: string): void {
  checkPath(path);
  noteChangedFile(repo, path);
  const { fs, cwd } = repo.git;
  const stats = statWorkFile(repo, path);
  if (stats !== undefined && !stats.isDirectory()) fs.unlinkSync(repo.workFile(path));
  for (const name of [path, ...ancestors(path).reverse()]) {
    const directory = repo.workFile(name);
    if (!statWorkFile(repo, name)?.isDirectory()) continue;
    if (isWithin(directory, cwd) || hasEntries(repo, directory)) return;
    fs.rmdirSync(directory);
  }
}
