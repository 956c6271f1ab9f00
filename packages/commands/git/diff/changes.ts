// Which files differ between two states.

import { compareText, mapInSteps, perform, sortInSteps } from "../../../kit/index.js";
import type { Session } from "../session.js";
import {
  EMPTY_TREE,
  GITLINK,
  isSameKind,
  isSameVersion,
  sortName,
  TREE,
  type TreeEntry,
  type Version,
} from "../store/formats.js";
import type { Snapshot } from "../store/index-file.js";
import type { Repository } from "../store/repository.js";
import { differingEntries } from "../store/tree-format.js";
import { Pathspec } from "../tree/pathspec.js";
import { PATH_OVERHEAD, readSnapshot, treeOf } from "../tree/snapshot.js";
import { contentOf, workSnapshot } from "../tree/work-tree.js";
import { checkSupported } from "../unsupported.js";

export interface Change {
  /** Added, deleted, modified, changed in type, renamed, copied or unmerged. */
  readonly status: "A" | "D" | "M" | "T" | "R" | "C" | "U";
  readonly path: string;
  readonly oldPath: string;
  readonly before?: Version;
  readonly after?: Version;
  /** The similarity of a rename or copy, in percent. */
  readonly score?: number;
}

export function changeOf(path: string, before: Version | undefined, after: Version | undefined): Change {
  const status =
    before === undefined ? "A" : after === undefined ? "D" : isSameKind(before.mode, after.mode) ? "M" : "T";
  return { status, path, oldPath: path, before, after };
}

export function byPath(left: { path: string }, right: { path: string }): number {
  return compareText(left.path, right.path);
}

export function checkSubmodules(
  git: Session,
  changes: readonly Change[],
  occasion: `${"comparing" | "describing" | "showing"} a submodule`,
): void {
  if (changes.some(({ before, after }) => (after ?? before)?.mode === GITLINK)) checkSupported(git.repo, occasion);
}

export async function loadContent(git: Session, version: Version | undefined): Promise<Buffer> {
  return version === undefined ? Buffer.alloc(0) : (version.content ?? contentOf(git.repo, version));
}

export async function snapshotChanges({ git }: Repository, from: Snapshot, to: Snapshot): Promise<Change[]> {
  const changes: Change[] = [];
  const compare = (path: string): void => {
    if (!isSameVersion(from.get(path), to.get(path))) changes.push(changeOf(path, from.get(path), to.get(path)));
  };
  const add = (path: string): void => {
    if (!from.has(path)) compare(path);
  };
  await perform(mapInSteps([...from.keys()], compare), git.ctx);
  await perform(mapInSteps([...to.keys()], add), git.ctx);
  return perform(sortInSteps(changes, byPath), git.ctx);
}

/** Never reads a directory that both trees share. */
export async function treeChanges(repo: Repository, from: string, to: string, spec = Pathspec.ALL): Promise<Change[]> {
  const changes: Change[] = [];
  let bytes = 0;
  const { objects, git } = repo;
  const compare = async (oldTree = EMPTY_TREE, newTree = EMPTY_TREE, base = ""): Promise<void> => {
    const differing = differingEntries(await objects.treeContent(oldTree), await objects.treeContent(newTree));
    for (const [before, after] of await perform(differing, git.ctx)) {
      const path = base + sortName((before ?? after) as TreeEntry);
      bytes += path.length + 2 * PATH_OVERHEAD;
      git.ctx.admit(bytes);
      if ((before ?? after)?.mode === TREE) {
        if (spec.reaches(path)) await compare(before?.oid, after?.oid, path);
      } else if (spec.matches(path)) changes.push(changeOf(path, before, after));
    }
  };
  if (from !== to) await compare(from, to);
  return changes;
}

function withConflicts({ index }: Repository, changes: Change[], spec: Pathspec): Change[] {
  const conflicts = [...index.conflicts.keys()].filter((path) => spec.matches(path));
  const unmerged = conflicts.map((path): Change => ({ status: "U", path, oldPath: path }));
  return [...unmerged, ...changes.filter(({ path }) => !index.conflicts.has(path))].sort(byPath);
}

function indexSnapshot(repo: Repository, spec: Pathspec): Snapshot {
  return repo.index.snapshot((path) => spec.matches(path));
}

/** Whether the index is known to hold just what a commit or tree does. */
async function isIndexed(repo: Repository, base: string | undefined): Promise<boolean> {
  const { tree } = repo.index;
  return tree !== undefined && base !== undefined && tree === (await treeOf(repo, base));
}

/** From a commit or tree, by default HEAD, to the index. */
export async function stagedChanges(repo: Repository, spec = Pathspec.ALL, base = repo.refs.head): Promise<Change[]> {
  if (spec.isEmpty && (await isIndexed(repo, base))) return withConflicts(repo, [], spec);
  return withConflicts(
    repo,
    await snapshotChanges(repo, await readSnapshot(repo, base, spec), indexSnapshot(repo, spec)),
    spec,
  );
}

/** From the index to the work tree. */
export async function unstagedChanges(repo: Repository, spec = Pathspec.ALL): Promise<Change[]> {
  return withConflicts(
    repo,
    await snapshotChanges(repo, indexSnapshot(repo, spec), await workSnapshot(repo, spec)),
    spec,
  );
}

/** From a commit or tree to the work tree. */
export async function localChanges(repo: Repository, base: string | undefined, spec = Pathspec.ALL): Promise<Change[]> {
  const old = (await isIndexed(repo, base)) ? indexSnapshot(repo, spec) : await readSnapshot(repo, base, spec);
  return snapshotChanges(repo, old, await workSnapshot(repo, spec));
}
