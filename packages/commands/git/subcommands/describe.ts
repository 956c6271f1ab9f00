import { count, type Flags, named } from "../../../kit/index.js";
import { fatal } from "../errors.js";
import { nameFrom, namingOrder } from "../history/naming.js";
import { resolveCommit } from "../history/revisions.js";
import { commitsByDate, listCommits } from "../history/walk.js";
import { hasLocalChanges } from "../merge/stashes.js";
import { anyWildcard } from "../patterns.js";
import type { Commit } from "../store/formats.js";
import { shortName, TAGS } from "../store/refs.js";
import type { Repository } from "../store/repository.js";
import { defineSubcommand } from "../subcommand.js";

const options = {
  tags: { help: "use tags that are not annotated too" },
  all: { help: "use any ref" },
  contains: { help: "name the commit from a later tag instead" },
  long: { help: "add the count and id even at a tag" },
  always: { help: "give the id if no tag will do" },
  abbrev: { value: count, implied: undefined, help: "shorten the id to NUM digits; 0 gives only the tag" },
  dirty: { value: named("MARK"), implied: "-dirty", help: "add MARK if there are local changes" },
  match: { value: named("PATTERN"), many: true, help: "only these tags" },
  exclude: { value: named("PATTERN"), many: true, help: "not these tags" },
  exactMatch: { help: "only a tag at the commit itself" },
  firstParent: { help: "follow only the first parent of merges" },
  candidates: { value: count, default: 10, help: "weigh the NUM most recent tags" },
} as const;

type DescribeFlags = Flags<typeof options>;

interface Name {
  readonly text: string;
  /** 2 for an annotated tag, 1 for another tag, 0 for any other ref. */
  readonly rank: number;
  readonly time: number;
}

function isAllowed(ref: string, { match, exclude }: DescribeFlags): boolean {
  return anyWildcard(match)(shortName(ref)) && !(exclude.length > 0 && anyWildcard(exclude)(shortName(ref)));
}

/** The best name of each commit that has one. */
async function namesByCommit(repo: Repository, flags: DescribeFlags): Promise<Map<string, Name>> {
  const names = new Map<string, Name>();
  for (const { name, oid } of repo.refs.list(flags.all ? "refs/" : TAGS)) {
    const target = await repo.objects.peel(oid);
    if (target === undefined || !isAllowed(name, flags)) continue;
    const rank = target !== oid ? 2 : Number(name.startsWith(TAGS));
    const time = target === oid ? 0 : ((await repo.objects.tag(oid)).tagger?.time ?? 0);
    const rival = names.get(target);
    if (rival === undefined || (rank - rival.rank || time - rival.time) > 0)
      names.set(target, { text: flags.all ? name.slice("refs/".length) : shortName(name), rank, time });
  }
  return names;
}

async function describeCommit(
  repo: Repository,
  oid: string,
  names: Map<string, Name>,
  flags: DescribeFlags,
): Promise<string> {
  if (flags.contains) {
    const refs = await namingOrder(
      repo,
      repo.refs.list(flags.all ? "refs/" : TAGS).filter(({ name }) => isAllowed(name, flags)),
    );
    const name = (await nameFrom(repo, refs, oid))?.slice(flags.all ? 0 : "tags/".length);
    return name ?? (flags.always ? repo.abbreviate(oid) : fatal(`cannot describe '${oid}'`));
  }
  const { firstParent } = flags;
  const usable: Commit[] = [];
  let hasUnannotated = false;
  for await (const commit of names.size === 0 ? [] : commitsByDate(repo, [oid], { firstParent })) {
    const name = names.get(commit.oid);
    if (name === undefined) continue;
    if (!flags.tags && !flags.all && name.rank !== 2) hasUnannotated = true;
    else if (usable.push(commit) >= Math.min(flags.candidates, names.size) || commit.oid === oid) break;
  }
  if ((flags.exactMatch || flags.candidates === 0) && usable[0]?.oid !== oid) fatal(`no tag exactly matches '${oid}'`);
  let best: { text?: string; distance: number } = { distance: Infinity };
  for (const candidate of usable) {
    const distance = (await listCommits(repo, [oid], { firstParent, excluded: [candidate.oid] })).length;
    if (distance < best.distance) best = { text: names.get(candidate.oid)?.text, distance };
  }
  const id = repo.abbreviate(oid, flags.abbrev || undefined);
  if (best.text !== undefined)
    return flags.abbrev === 0 || (best.distance === 0 && !flags.long)
      ? best.text
      : `${best.text}-${best.distance}-g${id}`;
  if (flags.always) return id;
  if (hasUnannotated)
    fatal(`No annotated tags can describe '${oid}'.\nHowever, there were unannotated tags: try --tags.`);
  return fatal(`No tags can describe '${oid}'.\nTry --always, or create some tags.`);
}

export const describe = defineSubcommand({
  name: "describe",
  summary: "Name a commit after the nearest tag",
  usage: "[COMMIT]...",
  options,
  async run(git, { flags, words }) {
    const { repo } = git;
    const names = await namesByCommit(repo, flags);
    if (names.size === 0 && !flags.always) fatal("No names found, cannot describe anything.");
    if (flags.dirty !== undefined && words.length > 0)
      fatal("option '--dirty' and commit-ishes cannot be used together");
    const mark = flags.dirty !== undefined && (await hasLocalChanges(repo)) ? flags.dirty : "";
    for (const word of words.length > 0 ? words : ["HEAD"]) {
      const { oid } = await resolveCommit(repo, word, `Not a valid object name ${word}`);
      git.print(`${await describeCommit(repo, oid, names, flags)}${mark}\n`);
    }
  },
});
