// What cherry-pick and revert share: a queue of commits that can stop at a conflict and go on later.

import { type Flags, integer, named } from "../../../kit/index.js";
import { stagedChanges } from "../diff/changes.js";
import { GitError, hintText } from "../errors.js";
import { appendTrailer } from "../history/message.js";
import { commitToHead, editMessage, oneLine, printCommitSummary, signOff } from "../history/recording.js";
import { parseRevision, resolveCommit } from "../history/revisions.js";
import { listCommits } from "../history/walk.js";
import type { Commit } from "../store/formats.js";
import type { Repository } from "../store/repository.js";
import { usageError } from "../subcommand.js";
import { commit as commitCommand } from "../subcommands/commit.js";
import { unmergeFiles, WouldOverwrite } from "../tree/checkout.js";
import { longStatus } from "../tree/long-status.js";
import { readSnapshot, writeSnapshot } from "../tree/snapshot.js";
import { readStatus } from "../tree/status.js";
import { Refusal } from "../unsupported.js";
import { favorOf } from "./contents.js";
import { replay, stoppedAt } from "./replay.js";
import { clearMergeState, EMPTY_PICK, instructionLines, requireResolved, saveMergeMessage } from "./state.js";

const REFUSED = "sequencer/refused";

export const sequencerOptions = {
  noCommit: { short: "n", help: "change the index and the work tree, and commit nothing" },
  edit: { short: "e", help: "edit each message" },
  noEdit: { help: "use each message as it is" },
  signoff: { short: "s", help: "add a Signed-off-by line" },
  mainline: { short: "m", value: integer({ min: 1 }), help: "measure a merge from its parent NUM" },
  strategyOption: { short: "X", value: named("SIDE"), many: true, help: "settle conflicts for 'ours' or 'theirs'" },
  continue: { help: "go on once the conflicts are resolved" },
  skip: { help: "leave out the current commit and go on" },
  abort: { help: "go back to where it all started" },
  quit: { help: "forget the remaining commits" },
} as const;

type Settings = Flags<typeof sequencerOptions> & {
  readonly recordOrigin?: boolean;
  readonly allowEmpty?: boolean;
  readonly keepRedundantCommits?: boolean;
  readonly ff?: boolean;
};

export class Sequencer {
  private readonly reverts: boolean;
  private readonly headFile: string;

  constructor(
    private readonly repo: Repository,
    private readonly command: "cherry-pick" | "revert",
    private settings: Settings,
  ) {
    this.reverts = command === "revert";
    this.headFile = this.reverts ? "REVERT_HEAD" : "CHERRY_PICK_HEAD";
  }

  private fail(message: string): never {
    throw new GitError(`${message}\nfatal: ${this.command} failed`, 128);
  }

  async run(words: string[]): Promise<number> {
    const { repo, settings } = this;
    if (settings.quit) return this.forget();
    if (settings.continue || settings.skip || settings.abort) return this.resume();
    if (words.length === 0) usageError(`${this.command} [<options>] <commit>...`);
    if (repo.has("sequencer")) this.fail(`error: ${this.command} is already in progress`);
    const commits = await this.commitsOf(words);
    if (commits.length === 0) this.fail("error: empty commit set passed");
    if (commits.length > 1)
      repo.writeState("sequencer", { head: `${repo.refs.head}\n`, settings: JSON.stringify(settings) });
    return this.pickAll(commits);
  }

  private forget(): number {
    this.repo.remove("sequencer");
    clearMergeState(this.repo);
    return 0;
  }

  private async commitsOf(words: string[]): Promise<Commit[]> {
    const { repo } = this;
    const [tips, excluded]: Commit[][] = [[], []];
    for (const word of words.map((given) => (given === "-" ? "@{-1}" : given))) {
      for (const { oid, isExcluded } of (await parseRevision(repo, word)) ?? [{ oid: word, name: word }]) {
        (isExcluded ? excluded : tips).push(await resolveCommit(repo, oid));
      }
    }
    if (excluded.length === 0) return tips;
    const commits = await listCommits(
      repo,
      tips.map(({ oid }) => oid),
      { excluded: excluded.map(({ oid }) => oid) },
    );
    return this.reverts ? commits : commits.reverse();
  }

  private async pickAll(commits: Commit[]): Promise<number> {
    const { repo } = this;
    const lines = commits.map((commit) => `${this.reverts ? "revert" : "pick"} ${oneLine(repo, commit)}\n`);
    for (const [at, commit] of commits.entries()) {
      if (repo.has("sequencer")) repo.write("sequencer/todo", lines.slice(at).join(""));
      try {
        if (!(await this.pick(commit))) return 1;
      } catch (error) {
        // --continue must not take this commit as done.
        if (error instanceof Refusal && repo.has("sequencer")) repo.write(REFUSED, "");
        throw error;
      }
    }
    repo.remove("sequencer");
    return 0;
  }

  private async resume(): Promise<number> {
    const { repo, settings } = this;
    const isStopped = repo.has(this.headFile);
    if (!isStopped && !repo.has("sequencer")) this.fail("error: no cherry-pick or revert in progress");
    const rest = instructionLines(repo.read("sequencer/todo")).slice(settings.continue && repo.has(REFUSED) ? 0 : 1);
    repo.remove(REFUSED);
    if (!settings.continue) {
      const target = (await resolveCommit(repo, (settings.abort && repo.read("sequencer/head")?.trim()) || "HEAD")).oid;
      await unmergeFiles(repo, await readSnapshot(repo, target));
      repo.refs.update("HEAD", target, `reset: moving to ${target}`);
      if (settings.abort) return this.forget();
      clearMergeState(repo);
    } else if (isStopped && (await commitCommand.run(repo.git, ["--no-edit", "--cleanup=strip"]))) return 1;
    this.settings = { ...settings, ...JSON.parse(repo.read("sequencer/settings") ?? "{}") };
    return this.pickAll(await this.commitsOf(rest.map((line) => line.split(" ")[1])));
  }

  private parentOf({ oid, parents }: Commit): string | undefined {
    const { mainline } = this.settings;
    if (mainline === undefined)
      return parents.length > 1 ? this.fail(`error: commit ${oid} is a merge but no -m option was given.`) : parents[0];
    return parents[mainline - 1] ?? this.fail(`error: commit ${oid} does not have parent ${mainline}`);
  }

  private messageFor(commit: Commit, parent: string | undefined): string {
    const { settings } = this;
    const reversal = commit.parents.length > 1 ? `, reversing\nchanges made to ${parent}` : "";
    let message = this.reverts
      ? `Revert "${commit.message.split("\n", 1)[0]}"\n\nThis reverts commit ${commit.oid}${reversal}.\n`
      : commit.message;
    if (settings.recordOrigin) message = appendTrailer(message, `(cherry picked from commit ${commit.oid})`);
    return settings.signoff ? signOff(this.repo, message) : message;
  }

  /** Tells whether the queue may go on. */
  private async pick(commit: Commit): Promise<boolean> {
    const { repo, settings, reverts, command } = this;
    const { git } = repo;
    requireResolved(repo, reverts ? "Reverting" : "Cherry-picking", `${command} failed`);
    if (!settings.noCommit && (await stagedChanges(repo)).length > 0) {
      this.fail(
        `error: your local changes would be overwritten by ${command}.\n${hintText("commit your changes or stash them to proceed.")}`,
      );
    }
    const parent = this.parentOf(commit);
    const result = await replay(repo, commit, { reverts, parent, favor: favorOf(settings.strategyOption) }).catch(
      (error: unknown) => {
        if (error instanceof WouldOverwrite) this.fail(error.message);
        throw error;
      },
    );
    if (settings.ff && parent === repo.refs.head) {
      repo.refs.update("HEAD", commit.oid, `${command}: fast-forward`);
      return true;
    }
    git.print(result.report);
    const message = this.messageFor(commit, parent);
    saveMergeMessage(repo, message);
    if (reverts ? settings.noCommit || !result.isClean : !settings.noCommit)
      repo.refs.update(this.headFile, commit.oid);
    if (result.isClean) return settings.noCommit || this.conclude(commit, message);
    git.warn(`error: could not ${reverts ? "revert" : "apply"} ${stoppedAt(repo, commit)}`);
    git.warn(
      hintText(
        `Resolve the conflicts, mark them with "git add/rm <pathspec>" and run\n"git ${command} --continue"; or use --skip or --abort.`,
      ),
    );
    return false;
  }

  private async conclude(original: Commit, draft: string): Promise<boolean> {
    const { repo, settings, reverts } = this;
    const tree = await writeSnapshot(repo, repo.index.snapshot());
    const wasEmpty =
      original.parents.length > 0 && (await repo.objects.commit(original.parents[0])).tree === original.tree;
    if (tree === (await repo.headTree()) && !(settings.keepRedundantCommits || (settings.allowEmpty && wasEmpty))) {
      if (!reverts) repo.git.warn(EMPTY_PICK);
      repo.git.print(await longStatus(repo, await readStatus(repo)));
      return false;
    }
    const message = settings.edit ? await editMessage(repo, draft) : draft;
    const parents = [repo.refs.head].filter((oid) => oid !== undefined);
    const commit = await commitToHead(
      repo,
      { tree, parents, message, author: reverts ? undefined : original.author },
      this.command,
    );
    clearMergeState(repo);
    await repo.runHook("post-commit");
    await printCommitSummary(repo, commit, !(reverts && settings.edit));
    return true;
  }
}
