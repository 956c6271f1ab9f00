import { plural } from "../../shared/wording.js";
import { fatal, GitError, refuse } from "../errors.js";
import { isAncestor } from "../history/ancestry.js";
import { subjectOf } from "../history/message.js";
import { resolveCommit } from "../history/revisions.js";
import { listCommits } from "../history/walk.js";
import type { Commit } from "../store/formats.js";
import type { Repository } from "../store/repository.js";
import { defineSubcommand, usageError } from "../subcommand.js";
import { findDestination, switchTo } from "../tree/switching.js";
import { show } from "./show.js";

const REFS = "refs/bisect/";
const SKIP_STATUS = 125;

type Outcome = "waiting" | "testing" | "found" | "stuck";

function marked({ refs }: Repository, verdict: string): string[] {
  return refs.list(REFS).flatMap(({ name, oid }) => (name.startsWith(REFS + verdict) ? oid : []));
}

async function mark(repo: Repository, verdict: string, name: string): Promise<string> {
  const commit = await resolveCommit(repo, name, `Bad rev input: ${name}`);
  repo.refs.update(REFS + (verdict === "bad" ? verdict : `${verdict}-${commit.oid}`), commit.oid);
  repo.append("BISECT_LOG", `# ${verdict}: [${commit.oid}] ${subjectOf(commit)}\n`);
  return commit.oid;
}

/** The commit that splits the suspects most evenly, and how many of them it contains. They come oldest first. */
async function midpoint(
  repo: Repository,
  suspects: Commit[],
  skipped: string[],
): Promise<{ commit: Commit; weight: number } | undefined> {
  const parentsOf = new Map(suspects.map(({ oid, parents }) => [oid, parents]));
  const weights = new Map<string, number>();
  const distance = (weight: number): number => Math.min(weight, suspects.length - weight);
  let best: { commit: Commit; weight: number } | undefined;
  for (const commit of suspects) {
    const parents = commit.parents.filter((parent) => parentsOf.has(parent));
    const seen = new Set(parents.length > 1 ? parents : []);
    for (const oid of seen) for (const parent of parentsOf.get(oid) ?? []) if (parentsOf.has(parent)) seen.add(parent);
    const weight = 1 + (seen.size || (weights.get(parents[0]) ?? 0));
    weights.set(commit.oid, weight);
    await repo.git.pace(1 + seen.size);
    if (skipped.includes(commit.oid) || distance(weight) === 0) continue;
    if (parents.length > 0 && Math.abs(2 * weight - suspects.length) <= 1) return { commit, weight };
    if (best === undefined || distance(weight) > distance(best.weight)) best = { commit, weight };
  }
  return best;
}

function stepsLeft(suspects: number): number {
  const exponent = Math.floor(Math.log2(suspects));
  return suspects < 3 ? 0 : 2 ** exponent < 3 * (suspects - 2 ** exponent) ? exponent : exponent - 1;
}

async function advance(repo: Repository): Promise<Outcome> {
  const { git } = repo;
  const [[bad], good] = [marked(repo, "bad"), marked(repo, "good")];
  const note = (line: string): void => repo.append("BISECT_LOG", `# ${line}\n`);
  if (bad === undefined || good.length === 0) {
    const known =
      good.length > 0 ? `bad commit, ${plural(good.length, "good commit")} known` : "good commit(s), bad commit known";
    const line = `status: waiting for ${bad === undefined && good.length === 0 ? "both good and bad commits" : known}`;
    note(line);
    git.print(`${line}\n`);
    return "waiting";
  }
  for (const oid of good)
    if (!(await isAncestor(repo, oid, bad)) || oid === bad) refuse("Some good revs are not ancestors of the bad rev.");
  const suspects = (await listCommits(repo, [bad], { excluded: good, order: "date" })).reverse();
  const next = await midpoint(repo, suspects, marked(repo, "skip"));
  if (suspects.length === 1) {
    git.print(`${bad} is the first bad commit\n`);
    note(`first bad commit: [${bad}] ${subjectOf(suspects[0])}`);
    await show.run(git, ["--stat", "--summary", "--no-decorate", bad]);
    return "found";
  }
  if (next === undefined) {
    const ids = suspects.map(({ oid }) => `${oid}\n`).join("");
    git.print(
      `There are only 'skip'ped commits left to test.\nThe first bad commit could be any of:\n${ids}We cannot bisect more!\n`,
    );
    return "stuck";
  }
  const { commit, weight } = next;
  git.print(
    `Bisecting: ${plural(suspects.length - weight - 1, "revision")} left to test after this (roughly ${plural(stepsLeft(suspects.length), "step")})\n`,
  );
  await switchTo(repo, { name: commit.oid, commit }, { quiet: true });
  git.print(`[${commit.oid}] ${subjectOf(commit)}\n`);
  return "testing";
}

async function judge(repo: Repository, verdict: string, names: string[]): Promise<Outcome> {
  for (const name of names.length > 0 ? names : ["HEAD"]) {
    const oid = await mark(repo, verdict, name);
    repo.append("BISECT_LOG", `git bisect ${verdict} ${oid}\n`);
  }
  return advance(repo);
}

async function automate(repo: Repository, command: string[]): Promise<number> {
  const { git } = repo;
  if (command.length === 0 || marked(repo, "bad").length === 0 || marked(repo, "good").length === 0) {
    refuse("bisect run needs a command, a bad commit and a good one");
  }
  const line = command.map((word) => ` '${word.replace(/['!]/g, "'\\$&'")}'`).join("");
  for (;;) {
    git.print(`running ${line}\n`);
    const status = await git.runShell(line);
    repo.forgetIndex();
    if (status > SKIP_STATUS) throw new GitError(`bisect run failed: exit code ${status} from '${line}'`, 1);
    const outcome = await judge(repo, status === 0 ? "good" : status === SKIP_STATUS ? "skip" : "bad", []);
    if (outcome === "found") {
      git.print("bisect found first bad commit");
      return 0;
    }
    if (outcome === "stuck") refuse("bisect run cannot continue any more", 2);
  }
}

function forget(repo: Repository): void {
  for (const { name } of repo.refs.list(REFS)) repo.refs.delete(name);
  repo.remove("BISECT_START", "BISECT_LOG");
}

export const bisect = defineSubcommand({
  name: "bisect",
  summary: "Find the commit that broke something",
  usage: "start [BAD [GOOD]...] | good|bad|skip [COMMIT]... | run COMMAND... | log | reset [COMMIT]",
  stopAtOperand: true,
  async run(git, { operands: [verb, ...rest] }) {
    const { repo } = git;
    const origin = repo.read("BISECT_START")?.trim();
    if (verb === "start") {
      const names = rest.filter((word) => word !== "--");
      for (const name of names) await resolveCommit(repo, name, `'${name}' does not appear to be a valid revision`);
      forget(repo);
      repo.write("BISECT_START", `${origin ?? repo.refs.branch ?? repo.refs.head}\n`);
      for (const [at, name] of names.entries()) await mark(repo, at === 0 ? "bad" : "good", name);
      repo.append("BISECT_LOG", `git bisect start${rest.map((word) => ` '${word}'`).join("")}\n`);
      return (await advance(repo)) === "stuck" ? 2 : 0;
    }
    if (!["good", "bad", "skip", "run", "log", "reset"].includes(verb))
      usageError("bisect [start|good|bad|skip|run|log|reset]");
    if (origin === undefined)
      return verb === "reset"
        ? git.print("We are not bisecting.\n")
        : refuse('You need to start by "git bisect start"');
    if (verb === "log") return git.print(repo.read("BISECT_LOG") ?? "");
    if (verb === "run") return automate(repo, rest);
    if (verb !== "reset") return (await judge(repo, verb, rest)) === "stuck" ? 2 : 0;
    await switchTo(
      repo,
      (await findDestination(repo, rest[0] ?? origin, false)) ?? fatal(`'${rest[0] ?? origin}' is not a valid commit`),
      {},
    );
    return forget(repo);
  },
});
