import { localChanges, stagedChanges } from "../diff/changes.js";
import { plumbingOptions, printPlumbing } from "../diff/plumbing.js";
import { splitOperands } from "../history/revisions.js";
import { defineSubcommand, usageError } from "../subcommand.js";
import { Pathspec } from "../tree/pathspec.js";

export const diffIndex = defineSubcommand({
  name: "diff-index",
  summary: "Compare a tree with the work tree or the index",
  usage: "TREE [--] [PATH]...",
  options: { cached: { help: "compare with the index" }, ...plumbingOptions },
  async run(git, parsed) {
    const { repo } = git;
    const { groups, paths } = await splitOperands(repo, parsed);
    const { oid } = groups[0]?.[0] ?? usageError("diff-index [<options>] <tree-ish> [<path>...]");
    const spec = Pathspec.parse(repo, paths);
    return printPlumbing(
      git,
      await (parsed.flags.cached ? stagedChanges(repo, spec, oid) : localChanges(repo, oid, spec)),
      parsed.flags,
    );
  },
});
