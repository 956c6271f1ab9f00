// The options with which log, rev-list and their relatives choose commits.
import { compileRegex, count, type Flags, integer, named } from "../../../kit/index.js";
import type { Matcher } from "../../shared/patterns.js";
import { compileWildcard } from "../../shared/patterns.js";
import { patchId } from "../diff/patch-id.js";
import { fatal } from "../errors.js";
import { dialectOf, dialectOptions } from "../patterns.js";
import { address, type Commit, type Person } from "../store/formats.js";
import { HEADS, REMOTES, type ReflogEntry, TAGS } from "../store/refs.js";
import type { Repository } from "../store/repository.js";
import { Pathspec } from "../tree/pathspec.js";
import { between, isAncestor } from "./ancestry.js";
import { parseApproximateDate } from "./dates.js";
import { type Revision, splitOperands, tryCommit } from "./revisions.js";
import { commitsByDate, type WalkOptions } from "./walk.js";

const pattern = named("PATTERN");

export const selectionOptions = {
  maxCount: { short: "n", value: integer(), help: "stop after NUM commits" },
  skip: { value: count, default: 0, help: "leave out the first NUM commits" },
  since: { long: ["since", "after"], value: named("DATE"), help: "only commits made at or after DATE" },
  until: { long: ["until", "before"], value: named("DATE"), help: "only commits made at or before DATE" },
  author: { value: pattern, many: true, help: "only commits whose author matches" },
  committer: { value: pattern, many: true, help: "only commits whose committer matches" },
  grep: { value: pattern, many: true, help: "only commits whose message matches" },
  allMatch: { help: "every --grep must match" },
  invertGrep: { help: "no --grep may match" },
  regexpIgnoreCase: { short: "i", help: "match without regard to case" },
  ...dialectOptions,
  merges: { help: "only merges" },
  noMerges: { help: "no merges" },
  minParents: { value: count, help: "only commits with at least NUM parents" },
  maxParents: { value: count, help: "only commits with at most NUM parents" },
  firstParent: { help: "follow only the first parent of merges" },
  all: { help: "start from every ref" },
  branches: { value: pattern, implied: "", help: "start from branches" },
  tags: { value: pattern, implied: "", help: "start from tags" },
  remotes: { value: pattern, implied: "", help: "start from remote-tracking branches" },
  not: { help: "reverse the meaning of the revisions that follow" },
  noWalk: { help: "show the given commits without their ancestors" },
  reverse: { help: "oldest first" },
  topoOrder: { help: "keep lines of history together" },
  dateOrder: { help: "by date, but no parent before its children" },
  fullHistory: { help: "with paths, follow every side of a merge" },
  ancestryPath: { help: "only descendants of the excluded commits" },
  leftRight: { help: "mark the side of A...B that a commit is on" },
  leftOnly: { help: "only the left side of A...B" },
  rightOnly: { help: "only the right side of A...B" },
  cherryPick: { help: "leave out commits that both sides of A...B have as patches" },
} as const;

export type SelectionFlags = Flags<typeof selectionOptions>;

export interface SelectionArguments {
  readonly flags: SelectionFlags;
  readonly operands: readonly string[];
  readonly paths: readonly string[] | undefined;
  readonly given: readonly { key: string; value: unknown; position: number }[];
}

export interface Selection {
  readonly revisions: Revision[];
  readonly spec: Pathspec;
}

/** A commit, with what the way that it was reached adds. */
export interface LogEntry {
  readonly commit: Commit;
  readonly mark?: "<" | ">";
  /** The revision that it was reached from. */
  readonly source?: string;
  readonly reflog?: ReflogEntry & { ref: string; position: number };
}

export const REF_GROUPS = new Map(Object.entries({ all: "refs/", branches: HEADS, tags: TAGS, remotes: REMOTES }));

function refGroup(repo: Repository, prefix: string, glob: unknown): Revision[] {
  const isNarrowed = typeof glob === "string" && glob !== "";
  const matches = isNarrowed ? compileWildcard(prefix + (/[*?[]/.test(glob) ? glob : `${glob}/*`)) : () => true;
  const refs = repo.refs.list(prefix).filter(({ name }) => matches(name));
  const { head } = repo.refs;
  return prefix === "refs/" && head !== undefined ? [...refs, { name: "HEAD", oid: head }] : refs;
}

export async function parseSelection(repo: Repository, parsed: SelectionArguments): Promise<Selection> {
  const { groups, paths } = await splitOperands(repo, parsed);
  const revisions: Revision[] = [];
  let isNegating = false;
  let taken = 0;
  const add = (group: Revision[]): void => {
    for (const revision of group)
      revisions.push(isNegating ? { ...revision, isExcluded: !revision.isExcluded } : revision);
  };
  for (const { key, value, position } of parsed.given) {
    add(groups.slice(taken, position).flat());
    taken = position;
    const prefix = REF_GROUPS.get(key);
    if (prefix !== undefined) add(refGroup(repo, prefix, value));
    if (key === "not") isNegating = !isNegating;
  }
  add(groups.slice(taken).flat());
  if (groups.length === 0 && !parsed.given.some(({ key }) => REF_GROUPS.has(key))) {
    const oid = repo.refs.head ?? fatal(`your current branch '${repo.refs.branch}' does not have any commits yet`);
    revisions.push({ oid, name: "HEAD" });
  }
  return { revisions, spec: Pathspec.parse(repo, paths) };
}

export function commitFilter({ git }: Repository, flags: SelectionFlags): (commit: Commit) => boolean {
  const compile = (source: string): Matcher => {
    const regex = compileRegex(source, {
      dialect: dialectOf(flags),
      withinLines: true,
      ignoreCase: flags.regexpIgnoreCase,
    });
    return (text) => regex.test(text);
  };
  const [authors, committers, messages] = [flags.author, flags.committer, flags.grep].map((list) => list.map(compile));
  const admits = (tests: Matcher[], who: Person): boolean =>
    tests.length === 0 || tests.some((test) => test(address(who)));
  const since = flags.since === undefined ? -Infinity : parseApproximateDate(git, flags.since);
  const until = flags.until === undefined ? Infinity : parseApproximateDate(git, flags.until);
  const fewest = flags.merges ? 2 : (flags.minParents ?? 0);
  const most = flags.noMerges ? 1 : (flags.maxParents ?? Infinity);
  return ({ author, committer, message, parents }) => {
    if (committer.time < since || committer.time > until || parents.length < fewest || parents.length > most)
      return false;
    if (!admits(authors, author) || !admits(committers, committer)) return false;
    if (messages.length === 0) return true;
    return messages[flags.allMatch ? "every" : "some"]((test) => test(message)) !== flags.invertGrep;
  };
}

export async function commitIds(repo: Repository, revisions: readonly Revision[]): Promise<string[]> {
  const ids: string[] = [];
  for (const { oid } of revisions) {
    if (!repo.objects.has(oid)) fatal(`bad object ${oid}`);
    const commit = await tryCommit(repo, oid);
    if (commit !== undefined) ids.push(commit.oid);
  }
  return ids;
}

/** The commits whose patch both sides of a symmetric range have. */
async function twins(repo: Repository, commits: AsyncIterable<Commit>, left: Set<string>): Promise<Set<string>> {
  const byPatch = new Map<string, string[]>();
  for await (const commit of commits) {
    const id = await patchId(repo, commit);
    byPatch.set(id, [...(byPatch.get(id) ?? []), commit.oid]);
  }
  return new Set([...byPatch.values()].filter((oids) => new Set(oids.map((oid) => left.has(oid))).size > 1).flat());
}

/** The commits that pass the filters, before `limitEntries` is applied. */
export async function* selectCommits(
  repo: Repository,
  flags: SelectionFlags,
  { revisions, spec }: Selection,
  overrides: WalkOptions = {},
): AsyncGenerator<LogEntry> {
  const tips = await commitIds(
    repo,
    revisions.filter(({ isExcluded }) => !isExcluded),
  );
  const excluded = await commitIds(
    repo,
    revisions.filter(({ isExcluded }) => isExcluded),
  );
  const leftTips = await commitIds(
    repo,
    revisions.filter(({ side }) => side === "left"),
  );
  const left = await between(repo, leftTips, excluded);
  const order = flags.dateOrder ? "date" : flags.topoOrder ? "graph" : overrides.order;
  const sources = new Map<string, string>();
  for (const { oid, name } of revisions.toReversed()) sources.set((await repo.objects.peel(oid)) ?? oid, name);
  const options = {
    sources,
    excluded,
    spec,
    firstParent: flags.firstParent,
    fullHistory: flags.fullHistory,
    since: flags.since === undefined ? undefined : parseApproximateDate(repo.git, flags.since),
    ...overrides,
    order,
  };
  const dropped = flags.cherryPick ? await twins(repo, commitsByDate(repo, tips, options), left) : new Set();
  const passes = commitFilter(repo, flags);
  const unseen = flags.noWalk && excluded.length === 0 ? new Set(tips) : undefined;
  for await (const commit of commitsByDate(repo, tips, options)) {
    const isLeft = left.has(commit.oid);
    if (unseen?.size === 0) return;
    if (unseen?.delete(commit.oid) === false) continue;
    if (!passes(commit) || dropped.has(commit.oid) || (isLeft ? flags.rightOnly : flags.leftOnly)) continue;
    if (flags.ancestryPath && !(await descendsFromAny(repo, commit.oid, excluded))) continue;
    yield { commit, mark: isLeft ? "<" : ">", source: sources.get(commit.oid) };
  }
}

async function descendsFromAny(repo: Repository, oid: string, ancestors: readonly string[]): Promise<boolean> {
  for (const ancestor of ancestors) if (await isAncestor(repo, ancestor, oid)) return true;
  return false;
}

/** Applies --skip, --max-count and --reverse. */
export async function* limitEntries<T>(entries: AsyncIterable<T>, flags: SelectionFlags): AsyncGenerator<T> {
  const end = flags.skip + (flags.maxCount === undefined || flags.maxCount < 0 ? Infinity : flags.maxCount);
  const held: T[] = [];
  let seen = 0;
  for await (const entry of end === flags.skip ? [] : entries) {
    if (seen++ < flags.skip) continue;
    if (flags.reverse) held.push(entry);
    else yield entry;
    if (seen >= end) break;
  }
  yield* held.reverse();
}
