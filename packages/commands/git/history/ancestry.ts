import type { Commit } from "../store/formats.js";
import type { Repository } from "../store/repository.js";

/** These commits and all that come before them. */
export async function reachable(repo: Repository, tips: readonly string[]): Promise<Set<string>> {
  const seen = new Set(tips);
  for (const oid of seen) for (const parent of (await repo.objects.commit(oid)).parents) seen.add(parent);
  return seen;
}

/** A commit counts as its own ancestor. */
export async function isAncestor(repo: Repository, ancestor: string, descendant: string): Promise<boolean> {
  const seen = new Set([descendant]);
  for (const oid of seen) {
    if (oid === ancestor) return true;
    for (const parent of (await repo.objects.commit(oid)).parents) seen.add(parent);
  }
  return false;
}

/** The best common ancestors of two groups of commits, the newest first. */
export async function mergeBases(
  repo: Repository,
  left: readonly string[],
  right: readonly string[],
): Promise<string[]> {
  const inRight = await reachable(repo, right);
  const common: Commit[] = [];
  for (const oid of await reachable(repo, left)) if (inRight.has(oid)) common.push(await repo.objects.commit(oid));
  const superseded = new Set(common.flatMap((commit) => commit.parents));
  const best = common.filter(({ oid }) => !superseded.has(oid));
  return best.sort((a, b) => b.committer.time - a.committer.time).map(({ oid }) => oid);
}

/** How many commits each side has that the other lacks. */
export async function divergence(repo: Repository, ours: string, theirs: string): Promise<[number, number]> {
  const [left, right] = [await reachable(repo, [ours]), await reachable(repo, [theirs])];
  const shared = [...left].filter((oid) => right.has(oid)).length;
  return [left.size - shared, right.size - shared];
}
