import { fatal } from "../errors.js";
import type { Subcommand } from "../subcommand.js";
import { log } from "./log.js";

export const reflog: Subcommand = {
  name: "reflog",
  run(git, args) {
    const [verb, ref = ""] = args;
    if (verb === "exists") return git.repo.refs.reflog(ref).length > 0 ? 0 : 1;
    if (verb === "expire" || verb === "delete") fatal(`'git reflog ${verb}' is not supported`);
    return log.run(git, [
      "--walk-reflogs",
      "--abbrev-commit",
      "--pretty=oneline",
      ...args.slice(verb === "show" ? 1 : 0),
    ]);
  },
};
