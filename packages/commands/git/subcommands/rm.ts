import { fatal, GitError } from "../errors.js";
import { isSameVersion } from "../store/formats.js";
import type { Repository } from "../store/repository.js";
import { defineSubcommand, quiet } from "../subcommand.js";
import { indentedList } from "../tree/names.js";
import { Pathspec } from "../tree/pathspec.js";
import { readSnapshot } from "../tree/snapshot.js";
import { hasLocalEdits, removeWorkFile, statWorkFile } from "../tree/work-tree.js";

async function requireNothingLost(repo: Repository, paths: string[], keepsFiles: boolean): Promise<void> {
  const head = await readSnapshot(repo, repo.refs.head);
  const [both, staged, edited]: string[][] = [[], [], []];
  for (const path of paths) {
    const entry = repo.index.entries.get(path);
    if (entry === undefined || statWorkFile(repo, path) === undefined || (entry.isIntent && keepsFiles)) continue;
    const [isStaged, isEdited] = [!isSameVersion(entry, head.get(path)), await hasLocalEdits(repo, path)];
    if (isStaged && isEdited) both.push(path);
    else if (!keepsFiles && (isStaged || isEdited)) (isStaged ? staged : edited).push(path);
  }
  const complaint = (list: string[], what: string, remedy: string): string[] =>
    list.length === 0
      ? []
      : [
          `error: the following ${list.length === 1 ? "file has" : "files have"} ${what}:\n${indentedList(list, "    ")}(use ${remedy}-f to force removal)`,
        ];
  const complaints = [
    ...complaint(both, "staged content different from both the\nfile and the HEAD", ""),
    ...complaint(staged, "changes staged in the index", "--cached to keep the file, or "),
    ...complaint(edited, "local modifications", "--cached to keep the file, or "),
  ];
  if (complaints.length > 0) throw new GitError(complaints.join("\n"), 1);
}

export const rm = defineSubcommand({
  name: "rm",
  summary: "Remove files from the index and the work tree",
  usage: "PATH...",
  options: {
    cached: { help: "keep the files in the work tree" },
    force: { short: "f", help: "remove files with uncommitted changes too" },
    recursive: { short: "r", long: false, help: "remove directories" },
    dryRun: { short: "n", help: "only say what would be removed" },
    ignoreUnmatch: { help: "succeed even if nothing matches" },
    quiet,
  },
  async run(git, { flags, words }) {
    const { repo } = git;
    if (words.length === 0) fatal("No pathspec was given. Which files should I remove?");
    const spec = Pathspec.parse(repo, words);
    const paths = repo.index.paths().filter((path) => spec.matches(path));
    const [unused] = spec.unused();
    if (unused !== undefined && !flags.ignoreUnmatch) fatal(`pathspec '${unused.given}' did not match any files`);
    for (const { given, pattern, stem, test } of flags.recursive ? [] : spec.items) {
      if (stem === pattern && !repo.index.has(pattern) && paths.some(test))
        fatal(`not removing '${given}' recursively without -r`);
    }
    if (!flags.force) await requireNothingLost(repo, paths, flags.cached);
    for (const path of paths) {
      if (!flags.quiet) git.print(`rm '${path}'\n`);
      repo.index.delete(path);
      if (!flags.cached && !flags.dryRun) removeWorkFile(repo, path);
      await git.pace(4);
    }
    if (!flags.dryRun) await repo.saveIndex();
  },
});
