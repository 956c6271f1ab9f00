// Visiting commits in git's order.
import { treeChanges } from "../diff/changes.js";
import { type Commit, EMPTY_TREE } from "../store/formats.js";
import type { Repository } from "../store/repository.js";
import type { Pathspec } from "../tree/pathspec.js";
import { DateQueue, hiddenFrom, isAncestor } from "./ancestry.js";

export interface WalkOptions {
  excluded?: readonly string[];
  firstParent?: boolean;
  /** As in git, nothing is reached through a commit from before this time. */
  since?: number;
  /** Leaves out commits that change none of these paths. */
  spec?: Pathspec;

  /** Follows every parent of a merge, even when one of them explains the paths' content. */
  fullHistory?: boolean;
  /** No parent comes before its children. "graph" also keeps lines of history together. */
  order?: "graph" | "date";
  /** Gives each commit its nearest shown ancestors as parents. Needs an `order`. */
  rewritesParents?: boolean;
  /** The names of the tips. Each commit that is reached is added, with the name that it was reached from. */
  sources?: Map<string, string>;
}

interface Step {
  /** With only the parents that the walk followed. */
  readonly commit: Commit;
  readonly isShown: boolean;
}

async function simplify(repo: Repository, commit: Commit, options: WalkOptions, hidden: Set<string>): Promise<Step> {
  const { spec } = options;
  const differs = async (tree: string): Promise<boolean> =>
    (await treeChanges(repo, tree, commit.tree, spec)).length > 0;
  if (commit.parents.length === 0) return { commit, isShown: await differs(EMPTY_TREE) };
  const parents = commit.parents.slice(0, options.firstParent ? 1 : undefined);
  const relevant = parents.filter((parent) => !hidden.has(parent) || options.excluded?.includes(parent));
  let isShown = false;
  for (const parent of relevant.length > 0 ? relevant : parents) {
    if (await differs((await repo.objects.commit(parent)).tree)) isShown = true;
    else if (!options.fullHistory && relevant.length > 0)
      return { commit: { ...commit, parents: [parent] }, isShown: false };
  }
  return { commit, isShown };
}

/** Gives the next step each time that it is called, and undefined at the end. */
async function stepper(
  repo: Repository,
  tips: readonly string[],
  options: WalkOptions,
): Promise<() => Promise<Step | undefined>> {
  const { spec, sources, firstParent, since = -Infinity } = options;
  const hidden = await hiddenFrom(repo, tips, options.excluded ?? []);
  const seen = new Set(hidden);
  const queue = new DateQueue();
  let reached = tips;
  return async () => {
    for (const oid of reached) if (seen.size < seen.add(oid).size) queue.push(await repo.objects.commit(oid));
    const commit = queue.pop();
    if (commit === undefined || commit.committer.time < since) return undefined;
    const step = spec?.isEmpty === false ? await simplify(repo, commit, options, hidden) : { commit, isShown: true };
    const { parents } = step.commit;
    for (const parent of parents)
      if (sources?.has(parent) === false) sources.set(parent, sources.get(commit.oid) ?? "");
    reached = firstParent ? parents.slice(0, 1) : parents;
    return step;
  };
}

function sortTopologically(all: Map<string, Step>, order: "graph" | "date"): Step[] {
  const children = new Map<string, number>();
  const commits = [...all.values()].map((step) => step.commit);
  for (const parent of commits.flatMap((commit) => commit.parents))
    children.set(parent, (children.get(parent) ?? 0) + 1);
  const tips = commits.filter(({ oid }) => !children.has(oid));
  const ready = order === "date" ? new DateQueue() : ([] as Commit[]);
  for (const tip of order === "date" ? tips : tips.reverse()) ready.push(tip);
  const sorted: Step[] = [];
  for (let commit = ready.pop(); commit !== undefined; commit = ready.pop()) {
    sorted.push(all.get(commit.oid) as Step);
    for (const parent of commit.parents) {
      const step = all.get(parent);
      children.set(parent, (children.get(parent) ?? 0) - 1);
      if (step !== undefined && children.get(parent) === 0) ready.push(step.commit);
    }
  }
  return sorted;
}

export async function* commitsByDate(
  repo: Repository,
  tips: readonly string[],
  options: WalkOptions = {},
): AsyncGenerator<Commit> {
  const all = new Map<string, Step>();
  const next = await stepper(repo, tips, options);
  for (let step = await next(); step !== undefined; step = await next()) {
    if (options.order !== undefined) all.set(step.commit.oid, step);
    else if (step.isShown) yield step.commit;
  }
  const nearestShown = (oid: string): string[] => {
    let current: string | undefined = oid;
    while (current !== undefined && all.get(current)?.isShown === false) current = all.get(current)?.commit.parents[0];
    return current === undefined ? [] : [current];
  };
  for (const { commit, isShown } of sortTopologically(all, options.order ?? "date")) {
    if (!isShown) continue;
    yield options.rewritesParents ? { ...commit, parents: [...new Set(commit.parents.flatMap(nearestShown))] } : commit;
  }
}

/** Keeps the marked commits, roots, and the merges that join them. The commits come children first. */
export async function outline(
  repo: Repository,
  commits: Commit[],
  isMarked: (oid: string) => boolean,
): Promise<Commit[]> {
  const standIns = new Map<string, string>();
  const kept: Commit[] = [];
  for (const commit of commits.toReversed()) {
    const nearest = [...new Set(commit.parents.map((parent) => standIns.get(parent) ?? parent))];
    const parents: string[] = [];
    for (const parent of nearest) {
      let isImplied = false;
      for (const other of nearest) isImplied ||= other !== parent && (await isAncestor(repo, parent, other));
      if (!isImplied) parents.push(parent);
    }
    if (parents.length === 1 && !isMarked(commit.oid)) standIns.set(commit.oid, parents[0]);
    else kept.push({ ...commit, parents });
  }
  return kept.reverse();
}

export async function listCommits(repo: Repository, tips: readonly string[], options?: WalkOptions): Promise<Commit[]> {
  const commits: Commit[] = [];
  for await (const commit of commitsByDate(repo, tips, options)) commits.push(commit);
  return commits;
}
