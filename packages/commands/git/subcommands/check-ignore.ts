import { fatal } from "../errors.js";
import { defineSubcommand } from "../subcommand.js";
import { Ignores } from "../tree/ignore.js";
import { pathLine } from "../tree/names.js";
import { treePath } from "../tree/pathspec.js";
import { statWorkFile } from "../tree/work-tree.js";

export const checkIgnore = defineSubcommand({
  name: "check-ignore",
  summary: "Tell which paths are ignored",
  usage: "PATH...",
  options: {
    verbose: { short: "v", help: "show the rule that decides" },
    nonMatching: { short: "n", help: "with -v, show the other paths too" },
    quiet: { short: "q", help: "print nothing" },
    stdin: { help: "read the paths from stdin" },
    noIndex: { help: "judge tracked files too" },
  },
  async run(git, { flags, words }) {
    const { repo } = git;
    if (words.length === 0 && !flags.stdin) fatal("no path specified");
    if (flags.nonMatching && !flags.verbose) fatal("--non-matching is only valid with --verbose");
    const ignores = new Ignores(repo);
    let status = 1;
    for await (const word of flags.stdin ? git.ctx.stdin.lines() : words) {
      const path = treePath(repo, word).replace(/\/$/, "");
      const isDirectory = word.endsWith("/") || statWorkFile(repo, path)?.isDirectory() === true;
      const rule = !flags.noIndex && repo.index.has(path) ? undefined : ignores.ruleFor(path, isDirectory);
      const counts = rule !== undefined && (flags.verbose || !rule.isNegated);
      const origin = flags.verbose ? `${rule?.source ?? ""}:${rule?.line ?? ""}:${rule?.text ?? ""}\t` : "";
      if (counts) status = 0;
      if ((counts || flags.nonMatching) && !flags.quiet)
        await git.ctx.stdout.write(origin + pathLine(git, word, false));
    }
    return status;
  },
});
