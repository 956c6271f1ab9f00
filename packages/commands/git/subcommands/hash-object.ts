import { costOfMoving, oneOf, perform } from "../../../kit/index.js";
import { fatal } from "../errors.js";
import { parseCommit } from "../store/formats.js";
import { hashObject } from "../store/objects.js";
import { parseTree } from "../store/tree-format.js";
import { defineSubcommand } from "../subcommand.js";
import { toRepository } from "../tree/conversion.js";

export const hashObjectCommand = defineSubcommand({
  name: "hash-object",
  summary: "Print the id that content has as an object",
  usage: "[FILE]...",
  options: {
    type: {
      short: "t",
      long: false,
      value: oneOf("TYPE", ["blob", "tree", "commit", "tag"]),
      default: "blob",
      help: "the object's type",
    },
    write: { short: "w", long: false, help: "store the object" },
    stdin: { help: "read the content from stdin" },
    stdinPaths: { help: "read file names from stdin" },
    literally: { help: "take a tree or a commit however malformed it is" },
    noFilters: { help: "take the bytes as they are, whatever the attributes" },
  },
  async run(git, { flags, words }) {
    const { stdin } = git.ctx;
    const repo = flags.noFilters ? undefined : git.findRepository();
    const report = async (content: Buffer): Promise<void> => {
      if (flags.type === "tree" && !flags.literally) await perform(parseTree(content), git.ctx);
      if (flags.type === "commit" && !flags.literally) parseCommit("to be hashed", content);
      git.print(
        `${flags.write ? await git.repo.objects.write(flags.type, content) : hashObject(flags.type, content)}\n`,
      );
      await git.pace(10 + costOfMoving(content.length));
    };
    if (flags.stdin) await report(await stdin.bytes());
    for (const name of flags.stdinPaths ? await stdin.allLines() : words) {
      if (!git.fs.existsSync(git.path(name))) fatal(`could not open '${name}' for reading: No such file or directory`);
      const content = await git.fs.readFile(git.path(name));
      await report(
        repo === undefined ? content : await toRepository(repo, repo.prefix + name, content, { renormalizes: true }),
      );
    }
  },
});
