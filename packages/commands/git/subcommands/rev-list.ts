import { PLAIN } from "../colors.js";
import { isAncestor } from "../history/ancestry.js";
import { CommitPrinter, prettyOptions } from "../history/printer.js";
import { limitEntries, parseSelection, type Selection, selectCommits, selectionOptions } from "../history/selection.js";
import { type Commit, TREE } from "../store/formats.js";
import type { Repository } from "../store/repository.js";
import { defineSubcommand, usageError } from "../subcommand.js";

const { pretty, oneline, abbrevCommit, abbrev, date, parents } = prettyOptions;

/** Lists the objects of the commits, but for those in the trees at which an excluded history begins. */
async function printObjects(repo: Repository, commits: readonly Commit[], { revisions }: Selection): Promise<void> {
  const seen = new Set<string>();
  const visit = async (oid: string, path: string, isTree: boolean, isShown: boolean): Promise<void> => {
    if (seen.has(oid)) return;
    seen.add(oid);
    if (isShown) repo.git.print(`${oid} ${path}\n`);
    for (const entry of isTree ? await repo.objects.tree(oid) : [])
      await visit(entry.oid, path === "" ? entry.name : `${path}/${entry.name}`, entry.mode === TREE, isShown);
  };
  const listed = new Set(commits.map(({ oid }) => oid));
  const edges = new Set(commits.flatMap(({ parents }) => parents).filter((oid) => !listed.has(oid)));
  for (const { oid } of revisions.filter(({ isExcluded }) => isExcluded)) {
    const tip = await repo.objects.peel(oid, "commit");
    if (tip === undefined) continue;
    for (const edge of edges)
      if (await isAncestor(repo, edge, tip)) await visit((await repo.objects.commit(edge)).tree, "", true, false);
  }
  for (const { tree } of commits) await visit(tree, "", true, true);
}

export const revList = defineSubcommand({
  name: "rev-list",
  summary: "List commit ids",
  usage: "REVISION... [--] [PATH]...",
  options: {
    ...selectionOptions,
    ...{ pretty, oneline, abbrevCommit, abbrev, date, parents },
    count: { help: "only count the commits" },
    objects: { help: "list their trees and files too" },
    noCommitHeader: { help: "with a custom format, leave out the 'commit' lines" },
  },
  bareNumber: "maxCount",
  async run(git, parsed) {
    const { repo } = git;
    const { flags, operands } = parsed;
    if (operands.length === 0 && !flags.all && (flags.branches ?? flags.tags ?? flags.remotes) === undefined)
      usageError("rev-list [<options>] <commit>... [--] [<path>...]");
    const printer =
      flags.pretty === undefined && !flags.oneline ? undefined : await CommitPrinter.create(repo, flags, PLAIN);
    const counts = { "<": 0, ">": 0 };
    const commits: Commit[] = [];
    const selection = await parseSelection(repo, parsed);
    for await (const entry of limitEntries(selectCommits(repo, flags, selection), flags)) {
      const { commit, mark = ">" } = entry;
      counts[mark]++;
      commits.push(commit);
      if (flags.count) continue;
      const id =
        (flags.leftRight ? mark : "") + (flags.abbrevCommit ? repo.abbreviate(commit.oid, flags.abbrev) : commit.oid);
      const line = `${[id, ...(flags.parents ? commit.parents : [])].join(" ")}\n`;
      await printer?.prepare(entry.commit);
      const header = printer?.format.name === "custom" && !flags.noCommitHeader ? `commit ${line}` : "";
      git.print(printer === undefined ? line : `${header}${printer.text(entry)}\n`);
    }
    if (flags.count) return git.print(`${flags.leftRight ? `${counts["<"]}\t${counts[">"]}` : commits.length}\n`);
    if (flags.objects) await printObjects(repo, commits, selection);
  },
});
