import { byPath, type Change, changeOf, treeChanges } from "../diff/changes.js";
import { plumbingOptions, printPlumbing } from "../diff/plumbing.js";
import { resolveCommit, splitOperands } from "../history/revisions.js";
import { EMPTY_TREE } from "../store/formats.js";
import type { Repository } from "../store/repository.js";
import { defineSubcommand, usageError } from "../subcommand.js";
import { Pathspec } from "../tree/pathspec.js";
import { entryAt, treeOf } from "../tree/snapshot.js";

async function topLevel(repo: Repository, changes: Change[], from: string, to: string): Promise<Change[]> {
  const names = new Set(changes.map(({ path }) => path.split("/")[0]));
  const top: Change[] = [];
  for (const name of names) top.push(changeOf(name, await entryAt(repo, from, name), await entryAt(repo, to, name)));
  return top.sort(byPath);
}

export const diffTree = defineSubcommand({
  name: "diff-tree",
  summary: "Compare two trees, or a commit with its parent",
  usage: "TREE [TREE] [--] [PATH]...",
  options: {
    recursive: { short: "r", long: false, help: "go into directories" },
    root: { help: "show a first commit as adding everything" },
    noCommitId: { help: "do not print the commit's id" },
    ...plumbingOptions,
  },
  async run(git, parsed) {
    const { repo } = git;
    const { flags } = parsed;
    const { groups, paths } = await splitOperands(repo, parsed);
    const [first = usageError("diff-tree [<options>] <tree-ish> [<tree-ish>] [<path>...]"), second] = groups.flat();
    const commit = second === undefined ? await resolveCommit(repo, first.oid) : undefined;
    if (commit !== undefined && (commit.parents.length > 1 || (commit.parents.length === 0 && !flags.root))) return 0;
    const [from, to] = [
      await treeOf(repo, commit ? (commit.parents[0] ?? EMPTY_TREE) : first.oid),
      await treeOf(repo, (commit ?? second).oid),
    ];
    const changes = await treeChanges(repo, from, to, Pathspec.parse(repo, paths));
    if (commit !== undefined && changes.length > 0 && !flags.noCommitId && !flags.quiet) git.print(`${commit.oid}\n`);
    const descends = flags.recursive || flags.patch || flags.stat !== undefined || flags.numstat || flags.shortstat;
    return printPlumbing(git, descends ? changes : await topLevel(repo, changes, from, to), flags);
  },
});
