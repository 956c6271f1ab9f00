import { checkBranchName } from "../history/branches.js";
import { isValidRefName } from "../store/refs.js";
import { defineSubcommand, usageError } from "../subcommand.js";

export const checkRefFormat = defineSubcommand({
  name: "check-ref-format",
  summary: "See whether a name may be a ref's",
  usage: "NAME",
  options: {
    branch: { help: "check a branch's short name, and print it" },
    allowOnelevel: { help: "allow a name with no slash" },
  },
  run(git, { flags, words: [name = usageError("check-ref-format [--branch] <name>")] }) {
    if (!flags.branch) return isValidRefName(name) && (flags.allowOnelevel || name.includes("/")) ? 0 : 1;
    checkBranchName(name);
    return git.print(`${name}\n`);
  },
});
