import { Sequencer, sequencerOptions } from "../merge/sequencer.js";
import { defineSubcommand } from "../subcommand.js";

export const cherryPick = defineSubcommand({
  name: "cherry-pick",
  summary: "Apply the changes of other commits",
  usage: "COMMIT...",
  options: {
    recordOrigin: { short: "x", long: false, help: "name the original commit in the message" },
    ff: { help: "reuse a commit whose parent is HEAD" },
    allowEmpty: { help: "keep commits that change nothing" },
    keepRedundantCommits: { help: "keep commits that no longer change anything" },
    ...sequencerOptions,
  },
  run: ({ repo }, { flags, words }) => new Sequencer(repo, "cherry-pick", flags).run(words),
});
