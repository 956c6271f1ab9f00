import { Aborted, type Awaitable, andThen, NULL_DEVICE, type Pipe, type Process } from "../../system/index.js";
import type { State } from "../state/state.js";
import type { Printable } from "../syntax/print.js";
import { announced, type Exec } from "./flow.js";
import { runSubshell } from "./subshell.js";

export interface Job {
  /** The number in `%1`; 0 for a process substitution, which is not listed. */
  id: number;
  readonly pid: number;
  /** The process and the command are let go once they are of no use, since an ended job is remembered for long. */
  process: Process | undefined;
  command: Printable | undefined;
  /** Set when it ends. */
  status: number | undefined;
  signal: number | undefined;
  /** Called when it leaves the list. */
  onCollected?: () => void;
}

export interface JobOptions {
  command?: Printable;
  /** The pipe that a `>(…)` reads. */
  feed?: Pipe;
}

/** How many ended jobs are remembered for `wait`. */
const REMEMBERED = 4096;
/** With more jobs than this not yet ended, a shell that starts another lets them run first. */
const EAGER_JOBS = 32;

export class Jobs {
  /** Those that `jobs` shows, oldest first. */
  listed: Job[] = [];
  readonly byPid = new Map<number, Job>();
  readonly feeds = new Map<Job, Pipe>();

  add(process: Process, { command, feed }: JobOptions): Job {
    const id = command === undefined ? 0 : (this.listed.at(-1)?.id ?? 0) + 1;
    const job: Job = { id, pid: process.pid, process, command, status: undefined, signal: undefined };
    if (this.byPid.size >= 2 * REMEMBERED) this.forgetOldest();
    if (id > 0) this.listed.push(job);
    if (feed !== undefined) this.feeds.set(job, feed);
    this.byPid.set(process.pid, job);
    return job;
  }

  private forgetOldest(): void {
    const ended = [...this.byPid.values()].filter((job) => job.status !== undefined);
    for (const job of ended.slice(0, REMEMBERED)) this.byPid.delete(job.pid);
    this.listed = this.listed.filter((job) => this.byPid.has(job.pid));
  }

  /** Takes in the jobs of an earlier table, which keep their numbers. */
  after(earlier: Jobs | undefined): Jobs {
    const offset = earlier?.listed.at(-1)?.id ?? 0;
    for (const job of this.listed) job.id += offset;
    for (const [pid, job] of earlier?.byPid ?? []) this.byPid.set(pid, job);
    this.listed.unshift(...(earlier?.listed ?? []));
    return this;
  }

  unlist(job: Job): void {
    const at = this.listed.indexOf(job);
    if (at >= 0) this.listed.splice(at, 1);
    job.command = undefined;
    job.onCollected?.();
    job.onCollected = undefined;
  }

  /** After a bare `wait`, no job that has ended can be waited for again. */
  forgetEnded(): void {
    for (const job of this.listed.splice(0)) this.unlist(job);
    for (const job of this.byPid.values()) if (job.status !== undefined && job.id > 0) this.byPid.delete(job.pid);
  }

  async until(process: Process, isDone: () => boolean): Promise<void> {
    while (!isDone()) await process.machine.jobEnded.wait(process);
  }
}

/** Runs `body` in `child` without waiting. It begins when the shell next pauses, much as a forked process would. */
export function startJob(shell: State, child: State, body: Exec, options: JobOptions): Job {
  const { process } = child;
  const { budget } = process;
  process.detached = true;
  shell.jobs ??= new Jobs();
  const { jobs } = shell;
  const job = jobs.add(process, options);
  shell.lastJobPid = process.pid;
  const end = (status: number): void => {
    budget.jobs--;
    job.status = status;
    job.process = undefined;
    job.signal = child.endedBySignal;
    jobs.feeds.delete(job);
    // Unlike other signals, this one does not cut short `wait`, and each job counts.
    if (shell.traps.CHLD) shell.pendingSignals = [...(shell.pendingSignals ?? []), "CHLD"];
    process.machine.jobEnded.notify();
  };
  const fail = (error: unknown): void =>
    end((error instanceof Aborted ? error : budget.abort(internalFault(error))).status);
  const start: Exec = () => andThen(process.tick(), () => body(child));
  Promise.resolve()
    .then(() => runSubshell(child, start))
    .then(end, fail);
  if (++budget.jobs > budget.limits.jobs) throw budget.exceed("jobs");
  return job;
}

/** An error that no script should be able to cause. */
export function internalFault(error: unknown): Aborted {
  return new Aborted(`internal error: ${error instanceof Error ? error.stack : error}`, 70);
}

export function compileBackground(command: Printable, body: Exec): Exec {
  const start: Exec = (shell) => {
    const { process } = shell;
    const child = shell.forkConcurrent();
    if (process.fds[0] === shell.session.stdin) child.process.setFd(0, NULL_DEVICE);
    child.loopDepth = 0;
    const { id } = startJob(shell, child, body, { command });
    if (shell.isAtPrompt) shell.writeError(`[${id}] ${child.process.pid}\n`);
    shell.status = 0;
    const isCrowded = process.budget.jobs >= Math.min(EAGER_JOBS, process.budget.limits.jobs);
    return isCrowded ? andThen(process.yieldTurn(), () => 0) : 0;
  };
  return command.node.type === "Command" ? announced(command, command.node.pos, start) : start;
}

/** Waits for each `>(…)` whose input has been closed: what it prints belongs to the commands that fed it. */
export function drainFeeds(jobs: Jobs | undefined, process: Process): Awaitable<void> {
  if (jobs === undefined || jobs.feeds.size === 0) return undefined;
  return jobs.until(process, () => [...jobs.feeds.values()].every((pipe) => pipe.writers > 0));
}
