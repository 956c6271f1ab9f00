// Reading and writing the files that are checked out.
import { isWithin, type Stats } from "../../../system/index.js";
import { decode, encode } from "../../../text/index.js";
import { refuse } from "../errors.js";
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
import { openRepository, type Repository, removeTree } from "../store/repository.js";
import { toRepositoryText, toWorkTreeText } from "./attributes.js";
import { Pathspec } from "./pathspec.js";

/** Refuses a path from a tree or a patch that would leave the work tree or reach into the repository's own files. */
export function checkPath(path: string): void {
  if (/(^|\/)(\.{0,2}|\.git)(\/|$)/i.test(path)) refuse(`invalid path '${path}'`, 128);
}

/** A path that leads through a symbolic link is not in the work tree. */
export function statWorkFile(repo: Repository, path: string): Stats | undefined {
  const lstat = (name: string): Stats | undefined => repo.git.fs.tryStat(repo.workFile(name), false);
  const stats = lstat(path);
  return stats !== undefined && ancestors(path).every((name) => lstat(name)?.isDirectory()) ? stats : undefined;
}

export function modeOf(stats: Stats): number {
  return stats.isSymbolicLink() ? SYMLINK : fileMode(stats.mode);
}

export async function contentOf(repo: Repository, { mode, oid, file }: Version): Promise<Buffer> {
  if (mode === GITLINK) return Buffer.from(`Subproject commit ${oid}\n`);
  if (file === undefined) return repo.objects.blob(oid);
  const { git } = repo;
  if (mode === SYMLINK) return encode(git.fs.readlinkSync(file));
  const content = git.fs.readFileSync(file);
  await git.pace(1 + (content.length >> 8));
  return toRepositoryText(repo, repo.shownPath(file), content);
}

/** What is at a path now. With `stores`, the content goes into the object store, ready for the index. */
export async function workVersion(repo: Repository, path: string, stores = false): Promise<IndexEntry | undefined> {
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
  const keepsMode = stats.isFile() && repo.config.flag("core.fileMode") === false;
  const mode = !keepsMode ? modeOf(stats) : known?.mode === EXECUTABLE ? EXECUTABLE : REGULAR;
  if (known?.mode === mode && matchesStamp(known, stats)) return known;
  const stamp = stampOf(stats);
  const content = await contentOf(repo, { mode, oid: "", file });
  if (stores) return { mode, oid: await repo.objects.write("blob", content), stamp };
  const oid = hashObject("blob", content);
  return oid === known?.oid && !known.isIntent ? { mode, oid } : { mode, oid, file };
}

/** The tracked files as they are now. */
export async function workSnapshot(repo: Repository, spec = Pathspec.ALL, stores = false): Promise<Snapshot> {
  const files: Snapshot = new Map();
  for (const path of repo.index.paths()) {
    const version = spec.matches(path) ? await workVersion(repo, path, stores) : undefined;
    if (version !== undefined) files.set(path, version);
  }
  return files;
}

/** Whether a tracked file holds what the index does not. One that is missing has nothing to lose. */
export async function hasLocalEdits(repo: Repository, path: string): Promise<boolean> {
  const current = await workVersion(repo, path);
  return current !== undefined && current.mode !== GITLINK && !isSameVersion(current, repo.index.get(path));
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
export function writeWorkFile(repo: Repository, path: string, mode: number, content: Buffer): void {
  checkPath(path);
  const { git } = repo;
  for (const directory of ancestors(path).map((name) => repo.workFile(name))) {
    if (git.fs.tryStat(directory, false)?.isDirectory()) continue;
    removeTree(git, directory);
    git.fs.mkdirSync(directory);
  }
  const file = repo.workFile(path);
  const old = git.fs.tryStat(file, false);
  if (mode === GITLINK && old?.isDirectory()) return;
  // Written in place where possible, since that keeps the old content if there is no room for the new.
  if (!(old?.isFile() && old.nlink === 1 && old.mode & 0o200 && modeOf(old) === mode)) removeTree(git, file);
  if (isSameKind(mode, REGULAR))
    git.fs.writeFile(file, toWorkTreeText(repo, path, content), mode === EXECUTABLE ? 0o777 : 0o666);
  else if (mode === SYMLINK) git.fs.symlinkSync(decode(content), file);
  else git.fs.mkdirSync(file);
}

export async function checkOutFile(repo: Repository, path: string, version: Version): Promise<void> {
  writeWorkFile(repo, path, version.mode, await contentOf(repo, version));
}

/** Also removes the directories that this leaves empty, except the cwd. */
export function removeWorkFile(repo: Repository, path: string): void {
  checkPath(path);
  const { fs, cwd } = repo.git;
  const stats = statWorkFile(repo, path);
  if (stats !== undefined && !stats.isDirectory()) fs.unlinkSync(repo.workFile(path));
  for (const name of [path, ...ancestors(path).reverse()]) {
    const directory = repo.workFile(name);
    if (!statWorkFile(repo, name)?.isDirectory()) continue;
    if (isWithin(directory, cwd) || fs.readdirSync(directory).length > 0) return;
    fs.rmdirSync(directory);
  }
}
