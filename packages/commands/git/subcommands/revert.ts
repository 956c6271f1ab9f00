import { Sequencer, sequencerOptions } from "../merge/sequencer.js";
import { defineSubcommand } from "../subcommand.js";

export const revert = defineSubcommand({
  name: "revert",
  summary: "Undo commits with new ones",
  usage: "COMMIT...",
  options: sequencerOptions,
  run: ({ repo }, { flags, words }) => new Sequencer(repo, "revert", flags).run(words),
});
