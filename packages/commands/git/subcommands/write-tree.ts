import { fatal } from "../errors.js";
import { defineSubcommand } from "../subcommand.js";
import { writeSnapshot } from "../tree/snapshot.js";

export const writeTree = defineSubcommand({
  name: "write-tree",
  summary: "Store the index as a tree, and print its id",
  async run(git) {
    const { repo } = git;
    if (repo.index.conflicts.size > 0) fatal("git-write-tree: error building trees");
    git.print(`${await writeSnapshot(repo, repo.index.snapshot())}\n`);
  },
});
