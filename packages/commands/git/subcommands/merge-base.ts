import { isAncestor, mergeBases } from "../history/ancestry.js";
import { resolveCommit } from "../history/revisions.js";
import { defineSubcommand, usageError } from "../subcommand.js";

export const mergeBase = defineSubcommand({
  name: "merge-base",
  summary: "Find the best common ancestor",
  usage: "COMMIT COMMIT...",
  options: {
    all: { short: "a", help: "print every best ancestor" },
    octopus: { help: "find one that all the commits share" },
    isAncestor: { help: "only see whether the first is an ancestor of the second" },
  },
  async run(git, { flags, words }) {
    const { repo } = git;
    if (words.length < 2) usageError("merge-base [-a | --all] <commit> <commit>...");
    const ids: string[] = [];
    for (const word of words) ids.push((await resolveCommit(repo, word, `Not a valid object name ${word}`)).oid);
    if (flags.isAncestor) return (await isAncestor(repo, ids[0], ids[1])) ? 0 : 1;
    let bases = ids.slice(0, 1);
    for (const others of flags.octopus ? ids.slice(1).map((oid) => [oid]) : [ids.slice(1)])
      bases = await mergeBases(repo, bases, others);
    for (const oid of flags.all ? bases : bases.slice(0, 1)) git.print(`${oid}\n`);
    return bases.length > 0 ? 0 : 1;
  },
});
