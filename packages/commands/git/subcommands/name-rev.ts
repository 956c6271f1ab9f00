import { nameFrom, namingOrder } from "../history/naming.js";
import { resolveCommit } from "../history/revisions.js";
import { TAGS } from "../store/refs.js";
import { defineSubcommand } from "../subcommand.js";

export const nameRev = defineSubcommand({
  name: "name-rev",
  summary: "Name commits from the refs that contain them",
  usage: "COMMIT...",
  options: { nameOnly: { help: "print only the names" }, tags: { help: "use only tags" } },
  async run(git, { flags, words }) {
    const { repo } = git;
    const refs = await namingOrder(repo, repo.refs.list(flags.tags ? TAGS : undefined));
    for (const word of words) {
      const name = (await nameFrom(repo, refs, (await resolveCommit(repo, word)).oid)) ?? "undefined";
      git.print(
        `${flags.nameOnly ? name.slice(flags.tags && name.startsWith("tags/") ? "tags/".length : 0) : `${word} ${name}`}\n`,
      );
    }
  },
});
