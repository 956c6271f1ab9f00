// How commits are related. Walks go from new to old and end where the histories meet, so their cost is that of the
// commits in between.
import type { Commit } from "../store/formats.js";
import type { Repository } from "../store/repository.js";

const [LEFT, RIGHT, BOTH, STALE] = [1, 2, 3, 4];
/** As in git, a walk goes this many commits further than their dates call for, in case a clock was wrong. */
const SLOP = 5;

/** The newest commit comes out first; among equals, the one that went in first. */
export class DateQueue {
  private readonly commits: Commit[] = [];

  get next(): Commit | undefined {
    return this.commits.at(-1);
  }

  push(commit: Commit): void {
    const { commits } = this;
    let at = commits.length;
    while (at > 0 && commits[at - 1].committer.time >= commit.committer.time) at--;
    if (at === commits.length) commits.push(commit);
    else commits.splice(at, 0, commit);
  }

  pop(): Commit | undefined {
    return this.commits.pop();
  }
}

/** Hands marks down from commits to their parents, the newest commit first. */
class Painter {
  readonly marks = new Map<string, number>();
  /** The queued commits that lack the mark `settled`. */
  private readonly open = new Set<string>();
  private readonly queued = new Set<string>();
  readonly queue = new DateQueue();

  constructor(
    private readonly repo: Repository,
    private readonly settled: number,
  ) {}

  get isSettled(): boolean {
    return this.open.size === 0;
  }

  /** A commit that gains a mark is queued, even if it has been before. */
  async paint(oids: readonly string[], added: number): Promise<void> {
    for (const oid of oids) {
      const old = this.marks.get(oid) ?? 0;
      const marks = old | added;
      if (marks === old) continue;
      this.marks.set(oid, marks);
      if (marks & this.settled) this.open.delete(oid);
      else this.open.add(oid);
      if (this.queued.size < this.queued.add(oid).size) this.queue.push(await this.repo.objects.commit(oid));
    }
  }

  take(): [commit: Commit, marks: number] {
    const commit = this.queue.pop() as Commit;
    this.queued.delete(commit.oid);
    this.open.delete(commit.oid);
    return [commit, this.marks.get(commit.oid) as number];
  }
}

/** These commits and all that come before them, short of the `hidden` ones. */
export async function reachable(
  repo: Repository,
  tips: readonly string[],
  hidden: ReadonlySet<string> = new Set(),
): Promise<Set<string>> {
  const seen = new Set(tips.filter((oid) => !hidden.has(oid)));
  for (const oid of seen)
    for (const parent of (await repo.objects.commit(oid)).parents) if (!hidden.has(parent)) seen.add(parent);
  return seen;
}

/** Enough of the `excluded` commits' history for a walk from `tips` to stop wherever it meets that history. */
export async function hiddenFrom(
  repo: Repository,
  tips: readonly string[],
  excluded: readonly string[],
): Promise<Set<string>> {
  if (excluded.length === 0) return new Set();
  const painter = new Painter(repo, RIGHT);
  await painter.paint(excluded, RIGHT);
  await painter.paint(tips, LEFT);
  let oldestShown = Infinity;
  for (let slop = SLOP; slop > 0 && painter.queue.next !== undefined; ) {
    const [{ parents, committer }, marks] = painter.take();
    if (marks === LEFT) oldestShown = Math.min(oldestShown, committer.time);
    await painter.paint(parents, marks);
    const mayHideMore = !painter.isSettled || (painter.queue.next?.committer.time ?? 0) >= oldestShown;
    slop = mayHideMore ? SLOP : slop - 1;
  }
  return new Set([...painter.marks.keys()].filter((oid) => painter.marks.get(oid) !== LEFT));
}

/** The commits that `tips` have and `excluded` lack. */
export async function between(
  repo: Repository,
  tips: readonly string[],
  excluded: readonly string[],
): Promise<Set<string>> {
  return tips.length === 0 ? new Set() : reachable(repo, tips, await hiddenFrom(repo, tips, excluded));
}

/** Common ancestors. The best are all among them whatever the dates are, but wrong dates can add others. */
async function* meetings(repo: Repository, left: readonly string[], right: readonly string[]): AsyncGenerator<Commit> {
  const painter = new Painter(repo, STALE);
  await painter.paint(left, LEFT);
  await painter.paint(right, RIGHT);
  while (!painter.isSettled) {
    const [commit, marks] = painter.take();
    if (marks === BOTH) yield commit;
    await painter.paint(commit.parents, marks === BOTH ? BOTH | STALE : marks);
  }
}

/** A commit counts as its own ancestor. */
export async function isAncestor(repo: Repository, ancestor: string, descendant: string): Promise<boolean> {
  if (ancestor === descendant) return true;
  // A remote may name what is not here, and a ref what is no commit.
  if (!repo.objects.has(ancestor) || (await repo.objects.typeOf(ancestor)) !== "commit") return false;
  for await (const { oid } of meetings(repo, [ancestor], [descendant])) if (oid === ancestor) return true;
  return false;
}

/** The best common ancestors of two groups of commits, the newest first. */
export async function mergeBases(
  repo: Repository,
  left: readonly string[],
  right: readonly string[],
): Promise<string[]> {
  const common: Commit[] = [];
  for await (const commit of meetings(repo, left, right)) common.push(commit);
  const best: Commit[] = [];
  for (const commit of common) {
    let isSuperseded = false;
    for (const other of common) isSuperseded ||= other !== commit && (await isAncestor(repo, commit.oid, other.oid));
    if (!isSuperseded) best.push(commit);
  }
  return best.sort((a, b) => b.committer.time - a.committer.time).map(({ oid }) => oid);
}

/** How many commits each side has that the other lacks. */
export async function divergence(repo: Repository, ours: string, theirs: string): Promise<[number, number]> {
  if (ours === theirs) return [0, 0];
  return [(await between(repo, [ours], [theirs])).size, (await between(repo, [theirs], [ours])).size];
}
