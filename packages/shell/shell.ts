import type { Volume } from "memfs";
import { themes } from "../commands/index.js";
import {
  type Completion,
  type Interaction,
  Interpreter,
  interpreterPrograms,
  launch,
  type Outline,
} from "../interpreter/index.js";
import { nextTurn } from "../platform/index.js";
import {
  Aborted,
  type Awaitable,
  Budget,
  type Change,
  captureImage,
  capturePart,
  chanceFrom,
  DEFAULT_LIMITS,
  DEFAULT_PATH,
  type Environment,
  type Failure,
  type FileSystem,
  ignore,
  isWithin,
  type Limits,
  Machine,
  type NetworkUsage,
  networkUsage,
  placeholderOf,
  Registry,
  SIGHUP,
  signalStatus,
  type Terminal,
  USER,
} from "../system/index.js";
import { decode, toBytes } from "../text/index.js";
import type { HistoryEntry } from "./history.js";
import { hasNewWork, MountError, runErrand, saveMounts, spareProcess, unsavedMounts } from "./mounting.js";
import {
  type ApplyOptions,
  type RunOptions,
  type ShellOptions,
  validateApplyOptions,
  validateRunOptions,
  validateShellOptions,
  withLimits,
} from "./options.js";
import { supervised } from "./plugins.js";
import type { RunResult } from "./result.js";
import { applyMount, diffMount, discardMount, mountAt } from "./review.js";
import { Runner } from "./runner.js";
import { seed } from "./seed.js";
import { type Contents, readSnapshot, type Snapshot, writeSnapshot } from "./snapshot.js";
import { renderTemplate, type TemplateValue } from "./template.js";
import { SnapshotError } from "./validation.js";

const COMMANDS = Registry.of(Object.assign({}, ...Object.values(themes), interpreterPrograms));
const DEFAULT_ENVIRONMENT: Environment = {
  HOME: USER.home,
  USER: USER.name,
  LANG: "C.UTF-8",
  TZ: "UTC",
  PATH: DEFAULT_PATH,
};

/** HOME moves to the policy's root if scripts could not reach it otherwise. */
function defaultEnvironment(root: string | undefined): Environment {
  return root === undefined || isWithin(root, USER.home) ? DEFAULT_ENVIRONMENT : { ...DEFAULT_ENVIRONMENT, HOME: root };
}

/** memfs types whatever it reads as text or bytes, though the encoding decides. */
interface TypedReads {
  readFileSync(path: string, encoding: BufferEncoding | { encoding: BufferEncoding }): string;
  readFileSync(path: string): Buffer;
}

interface Prompt {
  text: string | undefined;
  /** Shell patterns for the entries that must stay out of the history. With `set +o history`, that is `*`. */
  historyIgnore: readonly string[];
  exited: boolean;
  exitCode: number;
  changes: readonly Change[];
}

/** A bash in memory. It keeps its files, cwd, variables, functions, aliases and options from one run to the next. */
export class Shell {
  readonly #options: ShellOptions;
  readonly #machine: Machine;
  readonly #setup: ConstructorParameters<typeof Interpreter>[1];
  #interpreter: Interpreter;
  readonly #runner: Runner;
  /** Settles when the runs asked for so far have ended. Undefined while the shell is idle. */
  #queue: Promise<unknown> | undefined = undefined;
  #isClosed = false;

  constructor(options?: ShellOptions);
  /** @internal */
  constructor(options: ShellOptions, from: Contents);
  constructor(options: ShellOptions = {}, from?: Contents) {
    validateShellOptions(options);
    const { plugins, disable, policy, limits, mounts, network, secrets, clock, coverage, throwOnError } = options;
    const commands = plugins || disable ? COMMANDS.with((plugins ?? []).map(supervised), disable ?? []) : COMMANDS;
    const machine = new Machine(commands, launch, withLimits(DEFAULT_LIMITS, limits), options.fs, clock);
    machine.chance = chanceFrom(options.seed);
    machine.coverage = coverage;
    const { cwd, realCwd, root } = seed(machine, options, from?.image, from?.cwd);
    if (policy !== undefined) machine.policy = { ...policy, beforeCommand: policy.beforeCommand?.bind(policy), root };
    if (network !== undefined) machine.network = { options: network };
    if (secrets !== undefined) machine.secrets = secrets;
    const placeholders = Object.fromEntries(Object.keys(secrets ?? {}).map((name) => [name, placeholderOf(name)]));
    // A saved shell brings its own variables.
    const defaults = from?.state ? {} : defaultEnvironment(root);
    const env =
      (options.env ?? secrets) === undefined && cwd === (from?.state?.cwd ?? realCwd)
        ? defaults
        : { ...defaults, ...options.env, ...placeholders, PWD: cwd };
    this.#options = { plugins, disable, policy, limits, mounts, network, secrets, clock, coverage, throwOnError };
    this.#machine = machine;
    this.#setup = {
      cwd: realCwd,
      env,
      aliases: options.aliases,
      state: from?.state && { ...from.state, cwd },
    };
    this.#interpreter = new Interpreter(machine, this.#setup);
    this.#runner = new Runner(machine, this.#interpreter, () => void this.#inTurn(() => this.#save()).catch(ignore));
  }

  /** A shell from a snapshot, ours or the Go memsh's. Throws, and makes none, if any of it is damaged. */
  static restore(snapshot: Snapshot | object, options: ShellOptions = {}): Shell {
    validateShellOptions(options);
    const contents = readSnapshot(snapshot);
    const make = (fs: Volume | undefined): Shell => {
      try {
        return new Shell({ ...options, fs }, contents);
      } catch (cause) {
        throw new SnapshotError((cause as Error).message, { cause });
      }
    };
    // A caller's volume is touched only once the snapshot is known to work.
    if (options.fs !== undefined) make(undefined);
    return make(options.fs);
  }

  /** The memfs volume, live. */
  get fs(): TypedReads & Volume {
    return this.#machine.store.volume as TypedReads & Volume;
  }

  /** The working directory, as `pwd` shows it. */
  get cwd(): string {
    return this.#interpreter.cwd;
  }

  /** Whether a writable mount has changes that are not in its source, as after a failure to save them. */
  get hasUnsavedChanges(): boolean {
    return unsavedMounts(this.#machine).length > 0;
  }

  /** The last 100 runs, oldest first. */
  get history(): readonly HistoryEntry[] {
    return [...this.#runner.history];
  }

  /** The programs that scripts can run, without the builtins. */
  get commands(): string[] {
    const { commands, policy } = this.#machine;
    return commands.names().filter((name) => !policy.deny?.includes(name) && policy.allow?.includes(name) !== false);
  }

  /** The limits in force. */
  get limits(): Limits {
    return { ...this.#machine.store.limits };
  }

  /** What scripts have used of the network since the shell was made. */
  get networkUsage(): NetworkUsage {
    return networkUsage(this.#machine.network);
  }

  /** Runs a script after those asked for earlier. It resolves whatever the script does, unless `throwOnError` is set. */
  async run(script: string | Uint8Array, options: RunOptions = {}): Promise<RunResult> {
    if (typeof script !== "string" && !(script instanceof Uint8Array))
      throw new TypeError("the script must be a string or bytes");
    validateRunOptions(options);
    return this.#enqueue(typeof script === "string" ? script : decode(toBytes(script)), options);
  }

  /** `run` for a template literal. Each value is data, never syntax; an array gives several words. */
  get $(): (strings: TemplateStringsArray, ...values: TemplateValue[]) => Promise<RunResult> {
    // A getter, so that `const { $ } = sh` works.
    return async (strings, ...values) => this.#enqueue(renderTemplate(strings, values), {});
  }

  /** The files and the shell's state, as a JSON value. Given `paths`, it may leave out the other files; see `only`. */
  snapshot(paths?: readonly string[]): Snapshot {
    const { store } = this.#machine;
    return writeSnapshot(paths ? capturePart(store, paths) : captureImage(store), this.#interpreter.capture());
  }

  /** An independent copy, with the same plugins, limits, policy, mounts and clock. Jobs and history are not copied. */
  fork(): Shell {
    const state = this.#interpreter.capture();
    const copy = new Shell(this.#options, { image: captureImage(this.#machine.store), cwd: state.cwd, state });
    copy.#machine.chance = this.#machine.chance.copy();
    return copy;
  }

  /** What a mount has in memory over its source, as a git patch with paths relative to the mount. */
  async diff(mount: string): Promise<string> {
    return diffMount(this.#machine, mountAt(this.#machine, mount));
  }

  /** Writes that to the source. Unless `force` is set it rejects, writing nothing, if the source has changed there. */
  async apply(mount: string, options: ApplyOptions = {}): Promise<void> {
    validateApplyOptions(options);
    const found = mountAt(this.#machine, mount);
    return this.#inTurn(() => applyMount(this.#machine, found, options));
  }

  /** Forgets it, so that the mount shows its source again. */
  async discard(mount: string): Promise<void> {
    const found = mountAt(this.#machine, mount);
    return this.#inTurn(() => discardMount(this.#machine, found));
  }

  /** What could complete the word that ends at `cursor`. It runs nothing. */
  complete(line: string, cursor = line.length): Promise<Completion> {
    return this.#interpreter.complete(line.slice(0, cursor));
  }

  /** Whether a text is complete, and which commands it names. It runs nothing. */
  outline(text: string): Outline {
    return this.#interpreter.outline(text);
  }

  /**
   * Expands a prompt. Before PS1 it tells of ended jobs and runs PROMPT_COMMAND. `$?` stays as it is, unless
   * `afterCancel` says that Ctrl-C dropped the last line, which makes it 130.
   */
  async prompt(
    name: "PS1" | "PS2",
    { afterCancel, ...options }: { terminal: Terminal; signal?: AbortSignal; afterCancel?: boolean },
  ): Promise<Prompt> {
    validateRunOptions(options);
    const interaction: Interaction = { terminal: options.terminal, prompt: name, afterCancel, exited: false };
    const { exitCode, changes } = await this.#enqueue("", options, interaction);
    const { text, historyIgnore = [], exited } = interaction;
    return { text, historyIgnore, exited, exitCode, changes };
  }

  /** Ctrl-C: sends SIGINT to the current run. Unlike its `signal`, this runs traps and spares background jobs. */
  interrupt(): void {
    this.#interpreter.interrupt();
  }

  /** @internal The files of /proc/memsh-output, which scripts can read under any root. */
  get outputs(): Map<string, () => string> {
    this.#machine.outputs ??= new Map();
    return this.#machine.outputs;
  }

  /** @internal Whether a path without links is in a mount. */
  isMounted(path: string): boolean {
    return this.#machine.store.mounts.some(({ top }) => isWithin(top.getPath() || "/", path));
  }

  /** @internal What jobs have changed since the last run, which the next one then leaves out. For an idle shell. */
  takeJobWork(): { changes: Change[]; areRunning: boolean } {
    return { changes: this.#machine.store.takeChanges(), areRunning: this.#machine.newest !== undefined };
  }

  /** @internal For following how the volume differs from a stored copy. */
  get store(): Machine["store"] {
    return this.#machine.store;
  }

  /** @internal Looks at the files as a script would, from the cwd. */
  inspectFiles<T>(look: (fs: FileSystem) => T): T {
    const machine = this.#machine;
    const process = spareProcess(new Budget(machine, machine.store.limits), machine);
    try {
      process.cwd = this.#interpreter.realCwd;
      return look(process.fs);
    } finally {
      process.exit();
    }
  }

  /** After the runs asked for so far, stops every job and puts the state back as the shell was made. Files stay. */
  async restart(): Promise<void> {
    return this.#inTurn(async () => {
      const restarted = new Aborted("the shell was restarted", signalStatus(SIGHUP));
      for (const { budget } of this.#machine.processes()) {
        budget.listener = undefined;
        budget.abort(restarted);
      }
      await nextTurn();
      const fresh = new Interpreter(this.#machine, this.#setup);
      this.#interpreter.close();
      this.#interpreter = this.#runner.interpreter = fresh;
    });
  }

  /** Stops the current run and every job. The files stay readable through `fs`. Rejects if a job's work cannot be saved. */
  async close(): Promise<void> {
    this.#isClosed = true;
    const closed = new Aborted("the shell was closed", signalStatus(SIGHUP));
    for (const { budget } of this.#machine.processes()) budget.abort(closed);
    await this.#queue;
    this.#interpreter.close();
    const failures = (await this.#save()).filter(({ isOld }) => !isOld);
    if (failures.length > 0) throw new MountError("save", failures);
    this.#runner.throwEscaped();
  }

  /** `close`, for `await using`. */
  declare [Symbol.asyncDispose]: () => Promise<void>;

  static {
    // Where the engine has no such symbol, compilers look for this one.
    const key = Symbol.asyncDispose ?? Symbol.for("Symbol.asyncDispose");
    Object.defineProperty(Shell.prototype, key, { value: Shell.prototype.close, writable: true, configurable: true });
  }

  /** Saves what has changed outside any run. */
  async #save(): Promise<Failure[]> {
    return hasNewWork(this.#machine) ? runErrand(this.#machine, {}, (process) => saveMounts(process, false)) : [];
  }

  #enqueue(script: string, options: RunOptions, prompting?: Interaction): Awaitable<RunResult> {
    // A callback or plugin may ask for a run before the current one has had the chance to join the queue.
    if (this.#runner.isStarting) return Promise.resolve().then(() => this.#enqueue(script, options, prompting));
    return this.#join(() => {
      if (this.#isClosed) throw new Error("the shell is closed");
      const inherits = this.#options.throwOnError && options.throwOnError === undefined && !options.terminal;
      return this.#runner.run(script, inherits ? { ...options, throwOnError: true } : options, prompting);
    });
  }

  async #inTurn<T>(work: () => Promise<T>): Promise<T> {
    if (this.#runner.isStarting) await undefined;
    return this.#join(work);
  }

  #join<T>(start: () => Awaitable<T>): Awaitable<T> {
    const outcome = this.#queue?.then(start) ?? start();
    if (!(outcome instanceof Promise)) return outcome;
    const leaveQueue = (): void => {
      if (this.#queue === queue) this.#queue = undefined;
    };
    const queue: Promise<unknown> = outcome.then(leaveQueue, leaveQueue);
    this.#queue = queue;
    return outcome;
  }
}
