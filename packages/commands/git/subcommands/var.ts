import { personText } from "../store/formats.js";
import { identity } from "../store/identity.js";
import { defineSubcommand, usageError } from "../subcommand.js";

export const variable = defineSubcommand({
  name: "var",
  summary: "Print who a commit would be by",
  usage: "GIT_AUTHOR_IDENT | GIT_COMMITTER_IDENT",
  run(git, { words }) {
    const role = /^GIT_(AUTHOR|COMMITTER)_IDENT$/.exec(words.join(" "))?.[1];
    if (role === undefined) usageError("var (GIT_AUTHOR_IDENT | GIT_COMMITTER_IDENT)");
    git.print(`${personText(identity({ git, config: git.config }, role === "AUTHOR" ? "author" : "committer"))}\n`);
  },
});
