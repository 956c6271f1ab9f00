import { named } from "../../../kit/index.js";
import { fatal } from "../errors.js";
import { hiddenFrom } from "../history/ancestry.js";
import { Decorations } from "../history/decorations.js";
import { lineHistory } from "../history/line-log.js";
import { type LogFlags, LogOutput, logOptions, type Prepared } from "../history/log-output.js";
import { refNamed, resolveCommit } from "../history/revisions.js";
import {
  commitFilter,
  commitIds,
  type LogEntry,
  limitEntries,
  parseSelection,
  type Selection,
  selectCommits,
} from "../history/selection.js";
import { outline } from "../history/walk.js";
import { DIALECTS } from "../patterns.js";
import type { Commit } from "../store/formats.js";
import type { Repository } from "../store/repository.js";
import { defineSubcommand, type Subcommand } from "../subcommand.js";
import { Pathspec } from "../tree/pathspec.js";

async function* reflogEntries(repo: Repository, flags: LogFlags, { revisions }: Selection): AsyncGenerator<LogEntry> {
  const passes = commitFilter(repo, flags);
  for (const { name } of revisions) {
    const [, ref, start = "0"] = /^(.*?)(?:@\{(\d+)\})?$/s.exec(name) ?? [];
    const full = refNamed(repo, ref) ?? ref;
    for (const [position, entry] of [...repo.refs.reflog(full).entries()].slice(Number(start))) {
      const commit = repo.objects.has(entry.to) ? await repo.objects.commit(entry.to) : undefined;
      if (commit !== undefined && passes(commit))
        yield { commit, reflog: { ...entry, ref: ref === "stash" ? full : ref, position } };
    }
  }
}

async function* decorated(
  repo: Repository,
  entries: AsyncIterable<LogEntry>,
  names: Decorations,
): AsyncGenerator<LogEntry> {
  const commits: Commit[] = [];
  for await (const { commit } of entries) commits.push(commit);
  for (const commit of await outline(repo, commits, (oid) => names.has(oid))) yield { commit };
}

/** Tells whether the graph leads to a parent, which it does if that parent passes the filters. */
async function graphTest(
  repo: Repository,
  flags: LogFlags,
  selection: Selection,
): Promise<(oid: string) => Promise<boolean>> {
  const side = (excludes: boolean): Promise<string[]> =>
    commitIds(
      repo,
      selection.revisions.filter(({ isExcluded = false }) => isExcluded === excludes),
    );
  const hidden = await hiddenFrom(repo, await side(false), await side(true));
  const passes = commitFilter(repo, flags);
  return async (oid) => !hidden.has(oid) && passes(await repo.objects.commit(oid));
}

export const log = defineSubcommand({
  name: "log",
  summary: "Show commits",
  usage: "[REVISION]... [--] [PATH]...",
  options: {
    ...logOptions,
    lines: { short: "L", long: false, value: named("RANGE:FILE"), many: true, help: "follow some lines of a file" },
  },
  bareNumber: "maxCount",
  errorStatus: 128,
  lastWins: [["noPatch", "patch"], DIALECTS],
  rewrite: (args) => args.flatMap((arg) => (arg === "--oneline" ? [arg, "--pretty=oneline"] : arg)),
  async run(git, parsed) {
    const { repo } = git;
    const flags = { ...parsed.flags };
    const selection = await parseSelection(repo, parsed);
    const mayFollow = selection.spec.items.length === 1 && !parsed.args.includes("--no-follow");
    flags.follow ||= mayFollow && repo.config.flag("log.follow") === true;
    if (flags.follow && selection.spec.items.length !== 1) fatal("--follow requires exactly one pathspec");
    if (flags.graph && flags.reverse) fatal("options '--reverse' and '--graph' cannot be used together");
    const output = await LogOutput.create(repo, flags, selection.spec);
    if (flags.lines.length > 0) {
      if (flags.lines.length > 1 || selection.revisions.length > 1 || flags.graph)
        fatal("-L follows one range from one commit, with no graph");
      const tip = await resolveCommit(repo, selection.revisions[0].oid);
      for await (const { commit, patch } of limitEntries(lineHistory(repo, tip, flags.lines[0]), flags)) {
        await output.printer.prepare(commit);
        output.printer.print({ commit });
        if (!flags.noPatch) git.print(`\n${patch}`);
      }
      return;
    }
    const decorations = flags.simplifyByDecoration ? await Decorations.load(repo) : undefined;
    const rewritesParents = flags.graph || flags.parents;
    const entries = flags.walkReflogs
      ? reflogEntries(repo, flags, selection)
      : selectCommits(repo, flags, selection, {
          ...(flags.follow && { spec: Pathspec.ALL }),
          order: flags.graph || decorations ? "graph" : rewritesParents ? "date" : undefined,

          rewritesParents,
        });
    async function* prepared(): AsyncGenerator<Prepared> {
      for await (const entry of decorations ? decorated(repo, entries, decorations) : entries) {
        const ready = await output.prepare(entry);
        if (ready !== undefined) yield ready;
      }
    }
    const leadsTo = flags.graph ? await graphTest(repo, flags, selection) : undefined;
    for await (const entry of limitEntries(prepared(), flags)) {
      const parents: string[] = [];
      if (leadsTo !== undefined)
        for (const parent of entry.commit.parents.slice(0, flags.firstParent ? 1 : undefined))
          if (await leadsTo(parent)) parents.push(parent);
      await output.print(entry, parents);
      await git.pace(10);
    }
  },
});

export const whatchanged: Subcommand = {
  name: "whatchanged",
  run: (git, args) => log.run(git, ["--raw", "--no-merges", ...args]),
};
