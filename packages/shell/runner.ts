// One run, from its budget to its result.

import { FailureTracker, type Interaction, type Interpreter } from "../interpreter/index.js";
import {
  Aborted,
  type Awaitable,
  andThen,
  Budget,
  type Failure,
  joinPath,
  LimitError,
  type Machine,
  SIGINT,
  signalStatus,
  TerminalChannel,
} from "../system/index.js";
import { type HistoryEntry, remember } from "./history.js";
import {
  describeFailures,
  hasUnfinishedWork,
  refreshMounts,
  runErrand,
  saveMounts,
  spareProcess,
  unsavedMounts,
} from "./mounting.js";
import type { RunOptions } from "./options.js";
import { RunResult } from "./result.js";
import { ScriptError } from "./script-error.js";
import { Console, inputChannel } from "./streams.js";
import { type Outcome, runUndoably } from "./undoing.js";

const NAME = "memsh";

const RETRY_ADVICE = "the changes are kept in the shell, and will be saved after a later run";
const CONFLICT_ADVICE = "the shell keeps its own version; move or remove that to see the other";

export class Runner {
  readonly history: HistoryEntry[] = [];
  /** Set while a run has not yet paused or ended. */
  isStarting = false;
  private readonly console = new Console();

  constructor(
    private readonly machine: Machine,
    public interpreter: Interpreter,
    /** Called when a job has ended after its run, leaving changes to save. */
    private readonly onUnsaved: () => void,
  ) {}

  run(script: string, options: RunOptions, prompting?: Interaction): Awaitable<RunResult> {
    const { turns } = this.machine;
    // Another shell on the volume has a run that may be undone.
    if (turns.holder !== undefined)
      return new Promise<void>((resume) => turns.wait(resume)).then(() => this.run(script, options, prompting));
    const { terminal, onPage } = options;
    const interaction = prompting ?? (terminal && { terminal, exited: false });
    const { machine, console, interpreter } = this;
    const { signal, timeoutMs, dryRun = false, atomic, approve } = options;
    const { limits } = machine.store;
    const budget = new Budget(machine, timeoutMs === undefined ? limits : { ...limits, timeoutMs });
    const record = { script, cwd: interpreter.cwd, startedAt: machine.clock.now(), dryRun };
    const abort = (): void => void budget.abort(new Aborted("the run was aborted", signalStatus(SIGINT)));
    const failures = options.throwOnError ? this.trackFailures(budget) : undefined;
    const leaveClock = machine.clock.scheduler?.attend(machine);
    budget.listener ??= this;
    console.begin(options);
    machine.onPage = onPage && ((stdout, view) => stdout === console.stdout && onPage(view));
    machine.tty = terminal && new TerminalChannel(terminal, console.stdout);
    machine.store.expectOutsideChanges();
    machine.store.onRead = options.onRead;
    machine.store.quota.onFull = options.onFull;
    signal?.addEventListener("abort", abort);
    const execute = (): Awaitable<number> => {
      if (signal?.aborted) abort();
      return budget.failure?.status ?? this.execute(script, options, budget, interaction);
    };
    const perform = (): Awaitable<Outcome> => {
      const isOpen = machine.store.hasMounts ? this.openMounts(budget) : true;
      return andThen(
        andThen(isOpen, (mayRun) => (mayRun ? execute() : 1)),
        (status) => this.outcome(status, budget),
      );
    };
    const running =
      dryRun || atomic || approve ? runUndoably(machine, interpreter, budget, options, this, perform) : perform();
    if (running instanceof Promise) budget.watchDeadline(true);
    const saved = andThen(running, (outcome) => {
      leaveClock?.();
      budget.leaveToJobs();
      if (budget.jobs > 0 && machine.store.hasMounts) this.watchJobs(budget);
      return !dryRun && hasUnfinishedWork(machine)
        ? this.closeMounts(outcome, options, prompting !== undefined)
        : outcome;
    });
    return andThen(saved, ({ status, failure, changes, approved }) => {
      signal?.removeEventListener("abort", abort);
      machine.store.onRead = machine.store.quota.onFull = undefined;
      machine.tty?.takeBack();
      machine.tty = machine.onPage = undefined;
      const limit = failure instanceof LimitError ? failure.limit : undefined;
      const transcript = console.end();
      const result = new RunResult(transcript, status, interpreter.cwd, changes, limit, interaction?.exited, approved);
      if (prompting === undefined) remember(this.history, record, result, transcript);
      this.throwEscaped();
      if (failures !== undefined && status !== 0) throw new ScriptError(result, interpreter.stackOf(failures, status));
      return result;
    });
  }

  /** Throws what a mock has thrown, once. */
  throwEscaped(): void {
    const { escaped } = this.machine;
    this.machine.escaped = undefined;
    if (escaped !== undefined) throw escaped.error;
  }

  private trackFailures(budget: Budget): FailureTracker {
    const failures = new FailureTracker();
    budget.failures = failures;
    budget.listener = {
      notify: (message) => {
        failures.noteStop(this.machine.processes().filter((process) => process.budget === budget));
        this.notify(message);
      },
    };
    return failures;
  }

  private watchJobs(budget: Budget): void {
    this.machine.jobEnded.once(() => {
      if (hasUnfinishedWork(this.machine)) this.onUnsaved();
      if (budget.jobs > 0) this.watchJobs(budget);
    });
  }

  notify(message: string): void {
    this.console.write(2, `${NAME}: ${message}\n`);
  }

  private execute(
    script: string,
    { stdin, args, env, cwd, name, waitForJobs = false, scriptOnStdin = false }: RunOptions,
    budget: Budget,
    interaction: Interaction | undefined,
  ): Awaitable<number> {
    const streams = [this.machine.tty ?? inputChannel(stdin), this.console.stdout, this.console.stderr];
    this.isStarting = true;
    const running = this.interpreter.run({
      script,
      name: name ?? NAME,
      counters: name === undefined ? undefined : this.machine.coverage?.countersFor(name, undefined, script),
      args,
      env,
      cwd,
      waitsForJobs: waitForJobs,
      readsStdin: scriptOnStdin,
      streams,
      budget,
      interaction,
    });
    this.isStarting = false;
    return running;
  }

  private outcome(status: number, { failure }: Budget): Outcome {
    return { status: failure?.status ?? status, failure, changes: this.machine.store.takeChanges() };
  }

  /** Brings the mounts up to date, and tells whether the script may run. */
  private openMounts(budget: Budget): Awaitable<boolean> {
    const { machine } = this;
    const { mounts } = machine.store;
    for (const mount of mounts) if (!mount.source.isRemote) mount.catchUp();
    const remote = mounts.filter(({ source }) => source.isRemote);
    if (remote.length === 0) return true;
    const process = spareProcess(budget, machine);
    const report = (failures: Failure[]): boolean => {
      for (const line of describeFailures("list", failures)) this.notify(line);
      const hidden = remote.flatMap(
        ({ top, source }) => source.hidden?.map((path) => joinPath(top.getPath(), path)) ?? [],
      );
      if (hidden.length > 0) this.notify(describeHidden(hidden));
      return failures.length === 0;
    };
    const stopped = (error: unknown): boolean => {
      if (!(error instanceof Aborted)) throw error;
      return report(remote.map(({ top }) => stopAt(top.getPath(), error)));
    };
    return refreshMounts(remote, process)
      .then(report, stopped)
      .finally(() => process.exit());
  }

  /** Saves the writable mounts. That has a deadline of its own, so that a run which was stopped loses nothing. */
  private async closeMounts(outcome: Outcome, { timeoutMs, signal }: RunOptions, isPrompt: boolean): Promise<Outcome> {
    const { machine } = this;
    try {
      const all = await runErrand(machine, { timeoutMs, signal }, saveMounts);
      // The command before a prompt has just told of the old ones.
      const failures = all.filter(({ isOld }) => !(isPrompt && isOld));
      for (const line of describeFailures("save", failures)) this.notify(line);
      if (failures.length > 0)
        this.notify(failures.some(({ isConflict }) => isConflict) ? CONFLICT_ADVICE : RETRY_ADVICE);
      return failures.every(({ isOld }) => isOld) ? outcome : { ...outcome, status: outcome.status || 1 };
    } catch (error) {
      if (!(error instanceof Aborted)) throw error;
      const paths = unsavedMounts(machine).flatMap(({ top, changes }) =>
        [...changes.paths.keys()].map((path) => joinPath(top.getPath(), path)),
      );
      for (const line of describeFailures(
        "save",
        paths.map((path) => stopAt(path, error)),
      ))
        this.notify(line);
      this.notify(paths.length > 0 ? RETRY_ADVICE : error.message);
      return { ...outcome, status: error.status, failure: error };
    }
  }
}

function describeHidden([first, ...others]: string[]): string {
  const more = others.length > 0 ? ` (and ${others.length} more)` : "";
  return `the stored file ${first}${more} is hidden by a directory of that name; move the directory to see it`;
}

function stopAt(path: string, { message }: Aborted): Failure {
  return { path, reason: message, isConflict: false, isOld: false };
}
