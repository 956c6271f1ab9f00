import { patchId } from "../diff/patch-id.js";
import { subjectOf } from "../history/message.js";
import { resolveCommit } from "../history/revisions.js";
import { listCommits } from "../history/walk.js";
import { defineSubcommand } from "../subcommand.js";

export const cherry = defineSubcommand({
  name: "cherry",
  summary: "Mark commits with - if upstream has their change, and with + if not",
  usage: "[UPSTREAM [HEAD [LIMIT]]]",
  options: { verbose: { short: "v", help: "show subjects" } },
  async run(git, { flags, words: [base = "@{upstream}", tip = "HEAD", limit = base] }) {
    const { repo } = git;
    const idOf = async (name: string): Promise<string> =>
      (await resolveCommit(repo, name, `unknown commit ${name}`)).oid;
    const [upstream, head] = [await idOf(base), await idOf(tip)];
    const theirs = new Set<string>();
    for (const commit of await listCommits(repo, [upstream], { excluded: [head] }))
      theirs.add(await patchId(repo, commit));
    for (const commit of (await listCommits(repo, [head], { excluded: [upstream, await idOf(limit)] })).reverse()) {
      if (commit.parents.length > 1) continue;
      git.print(
        `${theirs.has(await patchId(repo, commit)) ? "-" : "+"} ${commit.oid}${flags.verbose ? ` ${subjectOf(commit)}` : ""}\n`,
      );
    }
  },
});
