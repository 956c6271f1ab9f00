import {
  Aborted,
  type Awaitable,
  andThen,
  Budget,
  type Channel,
  CommandError,
  type Counters,
  type Environment,
  ensure,
  type Inheritance,
  type Machine,
  OpenFile,
  Process,
  recover,
} from "../system/index.js";
import { changeDirectory } from "./builtins/directories.js";
import { type Completion, complete } from "./complete.js";
import { NOT_EXECUTABLE } from "./execute/dispatch.js";
import { setStatus } from "./execute/flow.js";
import { drainFeeds, internalFault } from "./execute/jobs.js";
import { isBinary, runFromStdin, runMain } from "./execute/script.js";
import { runToEnd } from "./execute/subshell.js";
import { listenForSignals } from "./execute/traps.js";
import type { CallSite, FailureTracker } from "./failures.js";
import { type Interaction, interruptForeground, runInteraction } from "./interactive.js";
import { BASH } from "./language.js";
import { type Outline, outline } from "./outline.js";
import { enterScript } from "./programs.js";
import { exportVariable, importEnvironment } from "./state/environment.js";
import { captureState, type FunctionImage, restoreState, type StateImage } from "./state/image.js";
import { AT_PROMPT, NO_TRAPS, State } from "./state/state.js";
import { EXPORTED } from "./state/variables.js";

export interface Setup {
  readonly cwd: string;
  readonly env: Environment;
  readonly aliases: Readonly<Record<string, string>> | undefined;
  /** What to start from, instead of a new shell's state. */
  readonly state: StateImage | undefined;
}

/** One script to run, and what applies to it alone. */
export interface Task {
  readonly script: string;
  /** `$0`. */
  readonly name: string;
  /** Set if its coverage is measured. */
  readonly counters: Counters | undefined;
  readonly args: readonly string[] | undefined;
  readonly env: Environment | undefined;
  readonly waitsForJobs: boolean;
  /** Whether the commands on stdin follow the script. */
  readonly readsStdin: boolean;
  readonly cwd: string | undefined;
  /** stdin, stdout and stderr. */
  readonly streams: readonly Channel[];
  readonly budget: Budget;
  /** Set for a run on a terminal. */
  readonly interaction: Interaction | undefined;
}

const SHELL_PID = 100;
const STANDARD_STREAMS = 3;

/** A shell that lasts from one script to the next. Each script gets a new process, which takes over from the last. */
export class Interpreter {
  private readonly shell: State;
  private inheritance: Inheritance;
  /** Those that could not be restored. They stay in snapshots until a run has told of them. */
  private lostFunctions: FunctionImage[] = [];

  /** Throws if `setup.state` is not sound. */
  constructor(
    private readonly machine: Machine,
    { cwd, env, aliases, state }: Setup,
  ) {
    this.inheritance = { cwd, umask: state?.umask ?? 0o022, fds: [], environment: { exported: () => env } };
    const process = this.spareProcess();
    const shell = new State(process, BASH);
    this.shell = shell;
    try {
      if (state === undefined) importEnvironment(shell, env);
      else this.lostFunctions = restoreState(shell, state);
      if (state !== undefined) for (const name in env) exportVariable(shell, name, env[name]);
      for (const name in aliases) shell.editTables().aliases.set(name, aliases[name]);
      if (aliases !== undefined) shell.setOption("expand_aliases", true);
    } finally {
      process.exit();
    }
  }

  /** A process for work outside any run. */
  private spareProcess(): Process {
    return new Process(this.machine, new Budget(this.machine, this.machine.store.limits), SHELL_PID, this.inheritance);
  }

  /** The cwd as `pwd` shows it. */
  get cwd(): string {
    return this.shell.logicalCwd;
  }

  get realCwd(): string {
    return this.inheritance.cwd;
  }

  capture(): StateImage {
    const image = captureState(this.shell, this.inheritance.umask);
    return { ...image, functions: [...image.functions, ...this.lostFunctions] };
  }

  async complete(text: string): Promise<Completion> {
    const process = this.spareProcess();
    try {
      return await complete(new State(process, this.shell), text);
    } finally {
      process.exit();
    }
  }

  outline(text: string): Outline {
    const process = this.spareProcess();
    try {
      return outline(new State(process, this.shell), text);
    } finally {
      process.exit();
    }
  }

  /** Where the status of the last run came from. */
  stackOf(failures: FailureTracker, status: number): CallSite[] {
    return failures.stackOf(this.shell, status);
  }

  interrupt(): void {
    if (!this.shell.process.exited) interruptForeground(this.shell.process);
  }

  /** Starts changes that can be taken back. Gives the function that ends them, and keeps them or not. */
  begin(): (keep: boolean) => void {
    const { inheritance } = this;
    const endState = this.shell.begin();
    const offsets = inheritance.fds.map((channel) => (channel instanceof OpenFile ? channel.position : 0));
    for (const channel of inheritance.fds) channel?.retain();
    return (keep) => {
      endState(keep);
      for (const channel of (keep ? inheritance : this.inheritance).fds) channel?.release();
      if (keep) return;
      this.inheritance = inheritance;
      for (const [fd, channel] of inheritance.fds.entries())
        if (channel instanceof OpenFile) channel.position = offsets[fd];
    };
  }

  /** Closes the descriptors that scripts left open. */
  close(): void {
    for (const channel of this.inheritance.fds.splice(0)) channel?.release();
  }

  /** Gives the status. If the run is stopped, `budget.failure` says why. */
  run(task: Task): Awaitable<number> {
    const process = new Process(this.machine, task.budget, SHELL_PID, this.inheritance);
    for (const channel of this.inheritance.fds) channel?.release();
    for (let fd = 0; fd < STANDARD_STREAMS; fd++) process.setFd(fd, task.streams[fd]);
    const failed = (error: unknown): number =>
      task.budget.abort(error instanceof Aborted ? error : internalFault(error)).status;
    const running = recover(() => this.execute(process, task), failed, undefined);
    return andThen(running, (status) => {
      this.retire(process, status, task.interaction?.exited !== false);
      return status;
    });
  }

  private execute(process: Process, task: Task): Awaitable<number> {
    const { shell } = this;
    process.ignoredSignals = shell.process.ignoredSignals;
    process.resourceLimits = shell.process.resourceLimits;
    shell.attach(process);
    shell.session.stdin = process.fds[0];
    const { interaction } = task;
    shell.session.mode = interaction === undefined ? "" : AT_PROMPT;
    if (shell.traps !== NO_TRAPS) listenForSignals(shell);
    if (task.args !== undefined) shell.setPositional(task.args);
    enterScript(shell, task.name);
    for (const { name } of this.lostFunctions.splice(0))
      shell.writeError(
        `${task.name}: warning: the function ${name} was saved incompletely and is gone; define it again\n`,
      );
    const script = (): Awaitable<number> => {
      if (isBinary(task.script)) {
        shell.writeError(`${task.name}: cannot execute binary file: the script has a NUL byte in its first line\n`);
        return setStatus(NOT_EXECUTABLE, shell);
      }
      const running = runMain(shell, task.script, 1, task.counters);
      return task.readsStdin ? andThen(running, (flow) => (flow < 0 ? flow : runFromStdin(shell))) : running;
    };
    const isPlain = task.env === undefined && task.cwd === undefined && task.args === undefined;
    const whole = (): Awaitable<number> =>
      interaction === undefined ? runToEnd(shell, script) : runInteraction(shell, interaction, script);
    const running = isPlain ? whole() : withOverrides(shell, task, whole);
    return andThen(running, (status) =>
      process.budget.jobs === 0 ? status : settleJobs(shell, task.waitsForJobs).then(() => status),
    );
  }

  private retire(process: Process, status: number, hasEnded: boolean): void {
    const fds = process.fds.map((channel, fd) => (fd < STANDARD_STREAMS ? undefined : channel));
    for (const channel of fds) channel?.retain();
    this.inheritance = { cwd: process.cwd, umask: process.umask, fds, environment: process.environment };
    process.exit();
    const { shell } = this;
    shell.status = status;
    shell.conditions = 0;
    shell.pendingSignals = shell.hashed = shell.characters = shell.endedBySignal = undefined;
    if (hasEnded && shell.traps.EXIT !== undefined) shell.traps = { ...shell.traps, EXIT: undefined };
    // What runs before each command may be what never ended.
    if (process.budget.failure !== undefined) {
      shell.traps = { ...shell.traps, DEBUG: undefined, ERR: undefined, RETURN: undefined };
      shell.setOption("xtrace", false);
    }
    // `set -n` and `set -t` would keep every later script from running.
    if (shell.options.noexec || shell.options.onecmd)
      shell.options = { ...shell.options, noexec: false, onecmd: false };
  }
}

/** Runs `body` with a task's own variables, arguments and cwd, and then takes them away. */
function withOverrides(shell: State, { env = {}, cwd, args }: Task, body: () => Awaitable<number>): Awaitable<number> {
  const { variables, process, logicalCwd } = shell;
  const { cwd: physicalCwd } = process;
  const scope = variables.enterScope("run");
  for (const name in env) Object.assign(variables.editIn(name, scope), { value: env[name], flags: EXPORTED });
  variables.exportVersion++;
  const restore = (): void => {
    variables.leaveScope();
    if (args !== undefined) shell.setPositional([]);
    if (cwd === undefined) return;
    process.cwd = physicalCwd;
    shell.logicalCwd = logicalCwd;
    exportVariable(shell, "PWD", logicalCwd);
  };
  const start = (): Awaitable<number> => {
    try {
      if (cwd !== undefined) changeDirectory(shell, cwd);
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      shell.writeError(`${shell.scriptName}: cwd: ${error.message}\n`);
      return 1;
    }
    return body();
  };
  return ensure(start, restore, undefined);
}

/** Lets the jobs that have just been started do what they can at once, so that their output is not left for later. */
async function settleJobs({ process, jobs }: State, waitsForAll: boolean): Promise<void> {
  if (process.interruption !== undefined) return;
  for (let fd = 0; fd < STANDARD_STREAMS; fd++) process.setFd(fd, undefined);
  await drainFeeds(jobs, process);
  if (process.budget.jobs > 0) await (process.machine.clock.scheduler?.settle(process) ?? process.yieldTurn());
  if (waitsForAll) for (const fd of process.fds.keys()) process.setFd(fd, undefined);
  while (waitsForAll && process.budget.jobs > 0) await process.machine.jobEnded.wait(process);
}
