import { baseName, joinPath } from "../../../kit/index.js";
import { fatal } from "../errors.js";
import type { Repository } from "../store/repository.js";
import { defineSubcommand, usageError } from "../subcommand.js";
import { parentOf } from "../tree/ignore.js";
import { treePath } from "../tree/pathspec.js";
import { checkPath, statWorkFile } from "../tree/work-tree.js";

function trackedAt({ index }: Repository, path: string): string[] {
  return index.has(path) ? [path] : index.paths().filter((name) => name.startsWith(`${path}/`));
}

function obstacle(repo: Repository, from: string, to: string, overwrites: boolean): string | undefined {
  const [source, target] = [statWorkFile(repo, from), statWorkFile(repo, to)];
  const tracked = trackedAt(repo, from);
  if (source === undefined) return "bad source";
  if (`${to}/`.startsWith(`${from}/`)) return "can not move directory into itself";
  if (source.isDirectory() && target !== undefined) return "cannot move directory over file";
  if (tracked.length === 0) return source.isDirectory() ? "source directory is empty" : "not under version control";
  if (tracked.some((path) => repo.index.conflicts.has(path))) return "conflicted";
  if (target !== undefined && !overwrites) return "destination exists";
  return to.endsWith("/") ? "destination directory does not exist" : undefined;
}

export const mv = defineSubcommand({
  name: "mv",
  summary: "Move or rename tracked files",
  usage: "SOURCE... DESTINATION",
  options: {
    force: { short: "f", help: "replace a file that exists" },
    skipErrors: { short: "k", long: false, help: "leave out what cannot be moved" },
    dryRun: { short: "n", help: "only say what would be moved" },
    verbose: { short: "v", help: "name each file" },
  },
  async run(git, { flags, words }) {
    const { repo } = git;
    if (words.length < 2) usageError("mv [<options>] <source>... <destination>");
    const sources = words.map((word) => treePath(repo, word));
    const destination = sources.pop() as string;
    const isDirectory = statWorkFile(repo, destination)?.isDirectory();
    if (!isDirectory && sources.length > 1) fatal(`destination '${destination}' is not a directory`);
    const moves = new Map<string, string>();
    for (const from of sources.map((source) => source.replace(/\/$/, ""))) {
      const renamed = repo.index.has(from) ? destination : destination.replace(/\/$/, "");
      const to = isDirectory ? joinPath(destination, baseName(from)) : renamed;
      if (flags.dryRun) git.print(`Checking rename of '${from}' to '${to}'\n`);
      const problem = moves.has(to) ? "multiple sources for the same target" : obstacle(repo, from, to, flags.force);
      if (problem !== undefined && !flags.skipErrors) fatal(`${problem}, source=${from}, destination=${to}`);
      if (problem !== undefined) continue;
      checkPath(to);
      if (!statWorkFile(repo, parentOf(to))?.isDirectory())
        fatal(`renaming '${from}' failed: No such file or directory`);
      moves.set(to, from);
    }
    for (const [to, from] of moves) {
      if (flags.dryRun || flags.verbose) git.print(`Renaming ${from} to ${to}\n`);
      if (!flags.dryRun) git.fs.renameSync(repo.workFile(from), repo.workFile(to));
      for (const path of trackedAt(repo, from)) {
        const moved = to + path.slice(from.length);
        if (path !== from && (flags.dryRun || flags.verbose)) git.print(`Renaming ${path} to ${moved}\n`);
        const entry = repo.index.entries.get(path);
        repo.index.delete(path);
        if (entry !== undefined) repo.index.set(moved, entry);
      }
      await git.pace(20);
    }
    if (!flags.dryRun) await repo.saveIndex();
  },
});
