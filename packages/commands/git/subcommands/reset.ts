import { unstagedChanges } from "../diff/changes.js";
import { fatal } from "../errors.js";
import { oneLine } from "../history/recording.js";
import { resolveCommit, splitOperands } from "../history/revisions.js";
import { clearMergeState } from "../merge/state.js";
import type { Repository } from "../store/repository.js";
import { defineSubcommand, quiet } from "../subcommand.js";
import { forceFiles, resetEntries, switchFiles, unmergeFiles, WouldOverwrite } from "../tree/checkout.js";
import { Pathspec } from "../tree/pathspec.js";
import { readSnapshot } from "../tree/snapshot.js";

const MODES = ["soft", "mixed", "hard", "merge", "keep"] as const;

async function resetFiles(repo: Repository, mode: string, target: string | undefined, spec: Pathspec): Promise<void> {
  const files = await readSnapshot(repo, target);
  if (mode === "hard") return forceFiles(repo, files);
  if (mode === "merge") return unmergeFiles(repo, files);
  if (mode === "keep") await switchFiles(repo, await readSnapshot(repo, repo.refs.head), files, "reset");
  resetEntries(repo, files, spec);
  await repo.saveIndex();
}

export const reset = defineSubcommand({
  name: "reset",
  summary: "Move the current branch, or unstage files",
  usage: "[COMMIT] [--] [PATH]...",
  options: {
    soft: { help: "keep the index and the work tree" },
    mixed: { help: "reset the index and keep the work tree, as is the default" },
    hard: { help: "reset the index and the work tree" },
    merge: { help: "reset both, but keep edits that were never staged" },
    keep: { help: "reset both, but keep local changes" },
    quiet,
  },
  lastWins: [MODES],
  async run(git, { flags, operands, paths: given }) {
    const { repo } = git;
    const { head } = repo.refs;
    const mode = MODES.find((name) => flags[name]) ?? "mixed";
    const isUnborn = head === undefined && operands[0] === "HEAD" && (operands.length > 1 || given !== undefined);
    const { groups, paths } = await splitOperands(repo, { operands: operands.slice(isUnborn ? 1 : 0), paths: given });
    const { name, oid } = groups[0]?.[0] ?? { name: "HEAD", oid: head };
    if (paths.length > 0 && mode !== "mixed") fatal(`Cannot do ${mode} reset with paths.`);
    if (mode === "soft" && (repo.has("MERGE_HEAD") || repo.index.conflicts.size > 0))
      fatal("Cannot do a soft reset in the middle of a merge.");
    if (mode !== "soft" && repo.root === undefined) fatal(`${mode} reset is not allowed in a bare repository`);
    const commit =
      paths.length > 0 || oid === undefined
        ? undefined
        : await resolveCommit(repo, oid, `Could not parse object '${name}'.`);
    try {
      if (mode !== "soft") await resetFiles(repo, mode, oid, Pathspec.parse(repo, paths));
    } catch (error) {
      if (!(error instanceof WouldOverwrite)) throw error;
      git.warn(error.message);
      fatal(`Could not reset index file to revision '${name}'.`);
    }
    if (commit !== undefined) {
      if (head !== undefined) repo.refs.update("ORIG_HEAD", head);
      repo.refs.update("HEAD", commit.oid, `reset: moving to ${name}`);
      clearMergeState(repo);
      if (mode === "hard" && !flags.quiet) git.print(`HEAD is now at ${oneLine(repo, commit)}\n`);
    }
    const left = mode === "mixed" && !flags.quiet ? await unstagedChanges(repo) : [];
    if (left.length > 0)
      git.print(`Unstaged changes after reset:\n${left.map(({ status, path }) => `${status}\t${path}\n`).join("")}`);
  },
});
