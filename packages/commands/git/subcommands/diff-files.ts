import { unstagedChanges } from "../diff/changes.js";
import { plumbingOptions, printPlumbing } from "../diff/plumbing.js";
import { defineSubcommand } from "../subcommand.js";
import { Pathspec } from "../tree/pathspec.js";

export const diffFiles = defineSubcommand({
  name: "diff-files",
  summary: "Compare the index with the work tree",
  usage: "[PATH]...",
  options: plumbingOptions,
  run: async (git, { flags, words }) =>
    printPlumbing(git, await unstagedChanges(git.repo, Pathspec.parse(git.repo, words)), flags),
});
