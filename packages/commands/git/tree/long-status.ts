// The long format of `git status`, which commit also prints when it has nothing to do.

import { plural } from "../../shared/wording.js";
import { type Paint, painter } from "../colors.js";
import { type Change, checkSubmodules } from "../diff/changes.js";
import { tryCommit } from "../history/revisions.js";
import { currentRebase, type Rebase } from "../merge/state.js";
import { describeStanding, standingOf } from "../remote/tracking.js";
import { HEADS, shortName } from "../store/refs.js";
import type { Repository } from "../store/repository.js";
import { quotePath, relativePath } from "./names.js";
import { conflictCode, type Status, statusPrefix } from "./status.js";

const CHANGE_LABELS = {
  A: "new file",
  D: "deleted",
  M: "modified",
  T: "typechange",
  R: "renamed",
  C: "copied",
  U: "unmerged",
};
const CONFLICT_LABELS = new Map(
  Object.entries({
    DD: "both deleted",
    AU: "added by us",
    UD: "deleted by them",
    UA: "added by them",
    DU: "deleted by us",
    AA: "both added",
    UU: "both modified",
  }),
);
const SHOWN_STEPS = 2;

/** Such as "HEAD detached at v1.0"; undefined if the reflog does not tell. */
export async function describeDetached(repo: Repository): Promise<string | undefined> {
  const entry = repo.refs.reflog("HEAD").find(({ message }) => message.startsWith("checkout: moving from "));
  if (entry === undefined) return undefined;
  const given = entry.message.slice(entry.message.indexOf(" to ") + 4);
  const ref = given === "HEAD" ? undefined : repo.refs.expand(given);
  const isCurrent = ref !== undefined && (await tryCommit(repo, ref))?.oid === entry.to;
  const name = isCurrent ? ref.replace(/^refs\/(tags|remotes)\//, "") : repo.abbreviate(entry.to);
  return `HEAD detached ${entry.to === repo.refs.head ? "at" : "from"} ${name}`;
}

class LongStatus {
  private readonly showsHints: boolean;

  constructor(
    private readonly repo: Repository,
    private readonly status: Status,
    private readonly paint: Paint,
  ) {
    this.showsHints = repo.config.flag("advice.statusHints") ?? true;
  }

  private hints(...hints: (string | false)[]): string {
    return this.showsHints ? hints.flatMap((hint) => (hint ? `  (${hint})\n` : [])).join("") : "";
  }

  private name(path: string): string {
    return quotePath(this.repo.git, relativePath(statusPrefix(this.repo), path));
  }

  private section(title: string, hints: (string | false)[], style: string, lines: string[]): string {
    if (lines.length === 0) return "";
    return `${title}:\n${this.hints(...hints)}${lines.map((line) => `\t${this.paint(style, line)}\n`).join("")}\n`;
  }

  async heading(): Promise<string> {
    const { repo } = this;
    const { branch, head } = repo.refs;
    const rebase = currentRebase(repo);
    if (branch === undefined) {
      const place = rebase
        ? `interactive rebase in progress; onto ${repo.abbreviate(rebase.onto)}`
        : await describeDetached(repo);
      return `${this.paint("red", place ?? "Not currently on any branch.")}\n`;
    }
    const standing = head === undefined ? undefined : await standingOf(repo, branch);
    return `On branch ${branch}\n${standing === undefined ? "" : `${describeStanding(repo, standing)}\n`}`;
  }

  private rebaseSteps({ done, todo }: Rebase): string {
    const list = (lines: string[]): string =>
      lines.map((line) => `   ${line.replace(/\b[0-9a-f]{40}\b/, (oid) => this.repo.abbreviate(oid))}\n`).join("");
    const commands = (lines: string[]): string => (lines.length === 1 ? "command" : "commands");
    const more = this.hints(done.length > SHOWN_STEPS && "see more in file .git/rebase-merge/done");
    const past = `Last ${commands(done)} done (${plural(done.length, "command")} done):\n${list(done.slice(-SHOWN_STEPS))}${more}`;
    const future = `Next ${commands(todo)} to do (${plural(todo.length, "remaining command")}):\n${list(todo.slice(0, SHOWN_STEPS))}`;
    return (
      (done.length === 0 ? "No commands done.\n" : past) +
      (todo.length === 0
        ? "No commands remaining.\n"
        : future + this.hints('use "git rebase --edit-todo" to view and edit'))
    );
  }

  private rebaseState(rebase: Rebase): string {
    const { repo } = this;
    const place = rebase.headName.startsWith(HEADS)
      ? ` branch '${shortName(rebase.headName)}' on '${repo.abbreviate(rebase.onto)}'`
      : "";
    if (this.status.conflicts.length > 0) {
      const ways = [
        'fix conflicts and then run "git rebase --continue"',
        'use "git rebase --skip" to skip this patch',
        'use "git rebase --abort" to check out the original branch',
      ];
      return `You are currently rebasing${place}.\n${this.hints(...ways)}`;
    }
    if (repo.has("MERGE_MSG"))
      return `You are currently rebasing${place}.\n${this.hints('all conflicts fixed: run "git rebase --continue"')}`;
    const ways = [
      'use "git commit --amend" to amend the current commit',
      'use "git rebase --continue" once you are satisfied with your changes',
    ];
    return `You are currently editing a commit ${place === "" ? "during a rebase" : `while rebasing${place}`}.\n${this.hints(...ways)}`;
  }

  private replayState(command: string, file: string): string | undefined {
    const { repo } = this;
    const isQueued = repo.read("sequencer/todo")?.startsWith(command === "revert" ? "revert" : "pick");
    const oid = isQueued ? undefined : repo.refs.resolve(file);
    if (oid === undefined && !isQueued) return undefined;
    const title =
      oid === undefined
        ? `${command[0].toUpperCase()}${command.slice(1)} currently in progress.`
        : `You are currently ${command}ing commit ${repo.abbreviate(oid)}.`;
    const next = `run "git ${command} --continue"`;
    return `${title}\n${this.hints(
      this.status.conflicts.length > 0
        ? `fix conflicts and ${next}`
        : oid === undefined
          ? `${next} to continue`
          : `all conflicts fixed: ${next}`,
      `use "git ${command} --skip" to skip this patch`,
      `use "git ${command} --abort" to cancel the ${command} operation`,
    )}`;
  }

  /** The operations that wait for the user. */
  operations(): string {
    const { repo } = this;
    const rebase = currentRebase(repo);
    const merge =
      this.status.conflicts.length > 0
        ? `You have unmerged paths.\n${this.hints('fix conflicts and run "git commit"', 'use "git merge --abort" to abort the merge')}`
        : `All conflicts fixed but you are still merging.\n${this.hints('use "git commit" to conclude merge')}`;
    const mailing = [
      'fix conflicts and then run "git am --continue"',
      'use "git am --skip" to skip this patch',
      'use "git am --abort" to restore the original branch',
    ];
    const bisected = repo.read("BISECT_START")?.trim();
    const notes = [
      (repo.has("MERGE_HEAD") && merge) ||
        (repo.has("rebase-apply") && `You are in the middle of an am session.\n${this.hints(...mailing)}`) ||
        (rebase && this.rebaseSteps(rebase) + this.rebaseState(rebase)) ||
        this.replayState("cherry-pick", "CHERRY_PICK_HEAD") ||
        this.replayState("revert", "REVERT_HEAD"),
      bisected &&
        `You are currently bisecting, started from branch '${bisected}'.\n${this.hints('use "git bisect reset" to get back to the original branch')}`,
    ];
    return notes.flatMap((note) => (note ? `${note}\n` : [])).join("");
  }

  files(): string {
    const { repo, status } = this;
    const change = ({ status: kind, oldPath, path }: Change): string =>
      `${CHANGE_LABELS[kind]}:`.padEnd(12) + (oldPath === path ? "" : `${this.name(oldPath)} -> `) + this.name(path);
    const codes = status.conflicts.map((path) => conflictCode(repo.index.conflicts.get(path)));
    const conflicts = status.conflicts.map(
      (path, at) => `${CONFLICT_LABELS.get(codes[at])}:`.padEnd(17) + this.name(path),
    );
    const unstage =
      !repo.has("MERGE_HEAD") &&
      !repo.has("CHERRY_PICK_HEAD") &&
      `use "git ${repo.refs.head === undefined ? "rm --cached" : `restore ${status.isAgainstParent ? "--source=HEAD^1 " : ""}--staged`} <file>..." to unstage`;
    const resolve = codes.every((code) => code === "DD")
      ? 'rm <file>..."'
      : codes.some((code) => code.includes("D"))
        ? 'add/rm <file>..." as appropriate'
        : 'add <file>..."';
    const update = `use "git ${status.unstaged.some((item) => item.status === "D") ? "add/rm" : "add"} <file>..." to update what will be committed`;
    const others = (title: string, add: string, paths: string[]): string =>
      this.section(
        title,
        [`use "git ${add} <file>..." to include in what will be committed`],
        "red",
        paths.map((path) => this.name(path)),
      );
    return (
      this.section("Changes to be committed", [unstage], "green", status.staged.map(change)) +
      this.section("Unmerged paths", [unstage, `use "git ${resolve} to mark resolution`], "red", conflicts) +
      this.section(
        "Changes not staged for commit",
        [update, 'use "git restore <file>..." to discard changes in working directory'],
        "red",
        status.unstaged.map(change),
      ) +
      others("Untracked files", "add", status.untracked) +
      others("Ignored files", "add -f", status.ignored)
    );
  }

  conclusion(): string {
    const { repo, status } = this;
    const say = (text: string, hint: string): string => `${text}${this.showsHints ? ` (${hint})` : ""}\n`;
    if (status.staged.length > 0 || (repo.has("MERGE_HEAD") && status.conflicts.length === 0)) {
      return status.listsUntracked ? "" : say("Untracked files not listed", "use -u option to show untracked files");
    }
    if (status.unstaged.length + status.conflicts.length > 0)
      return say("no changes added to commit", 'use "git add" and/or "git commit -a"');
    if (status.untracked.length > 0)
      return say("nothing added to commit but untracked files present", 'use "git add" to track');
    if (repo.refs.head === undefined) return say("nothing to commit", 'create/copy files and use "git add" to track');
    return status.listsUntracked
      ? "nothing to commit, working tree clean\n"
      : say("nothing to commit", "use -u to show untracked files");
  }
}

export async function longStatus(repo: Repository, status: Status, isForCommit = false): Promise<string> {
  checkSubmodules(repo.git, [...status.staged, ...status.unstaged], "describing a submodule");
  const long = new LongStatus(repo, status, painter(repo.git, "status"));
  const birth = repo.refs.head === undefined ? `\n${isForCommit ? "Initial commit" : "No commits yet"}\n\n` : "";
  return (await long.heading()) + long.operations() + birth + long.files() + long.conclusion();
}
