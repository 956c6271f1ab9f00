import type { Volume } from "memfs";
import { themes } from "../commands/index.js";
import { Interpreter, interpreterPrograms, launch } from "../interpreter/index.js";
import {
  Aborted,
  type Awaitable,
  Budget,
  DEFAULT_LIMITS,
  DEFAULT_PATH,
  type Environment,
  ignore,
  LimitError,
  type Limits,
  Machine,
  type Plugin,
  Registry,
  resolveLexically,
  SIGHUP,
  SIGINT,
  signalStatus,
  then,
  USER,
} from "../system/index.js";
import { decode, toBytes } from "../text/index.js";
import { type RunOptions, type ShellOptions, validateRunOptions, validateShellOptions, withLimits } from "./options.js";
import { RunResult } from "./result.js";
import { seed } from "./seed.js";
import { Console, inputChannel } from "./streams.js";
import { renderTemplate, type TemplateValue } from "./template.js";

const COMMANDS = Registry.of(Object.assign({}, ...Object.values(themes), interpreterPrograms));
const DEFAULT_ENVIRONMENT: Environment = {
  HOME: USER.home,
  USER: USER.name,
  LANG: "C.UTF-8",
  TZ: "UTC",
  PATH: DEFAULT_PATH,
};
const NAME = "memsh";

/** A caller's plugin may wait on anything at all, so signals and limits must be able to end the wait without it. */
function interruptible(plugin: Plugin): Plugin {
  return {
    name: plugin.name,
    spec: plugin.spec,
    run(ctx, args) {
      const outcome = plugin.run(ctx, args);
      return typeof outcome === "object" && outcome !== null ? ctx.process.waitFor(Promise.resolve(outcome)) : outcome;
    },
  };
}

/** A bash in memory. It keeps its files, cwd, variables, functions, aliases and options from one run to the next. */
export class Shell {
  readonly #limits: Readonly<Limits>;
  readonly #machine: Machine;
  readonly #interpreter: Interpreter;
  readonly #console = new Console();
  /** Settles when the runs asked for so far have ended. Undefined while the shell is idle. */
  #queue: Promise<unknown> | undefined = undefined;
  #isStarting = false;
  #isClosed = false;

  constructor(options: ShellOptions = {}) {
    validateShellOptions(options);
    const { files, fs, env, aliases, plugins, disable } = options;
    const commands = plugins || disable ? COMMANDS.with((plugins ?? []).map(interruptible), disable ?? []) : COMMANDS;
    this.#limits = withLimits(DEFAULT_LIMITS, options.limits);
    this.#machine = new Machine(commands, launch, this.#limits, fs);
    const needsFiles =
      options.cwd !== undefined || fs !== undefined || (files !== undefined && Object.keys(files).length > 0);
    const cwd = needsFiles ? seed(this.#machine, resolveLexically(USER.home, options.cwd ?? ""), files) : USER.home;
    this.#interpreter = new Interpreter(this.#machine, {
      cwd,
      env: env ? { ...DEFAULT_ENVIRONMENT, ...env } : DEFAULT_ENVIRONMENT,
      aliases,
    });
  }

  /** The memfs volume, live. */
  get fs(): Volume {
    return this.#machine.store.volume;
  }

  /** Runs a script after those asked for earlier. It resolves whatever the script does, and rejects only on misuse. */
  async run(script: string | Uint8Array, options: RunOptions = {}): Promise<RunResult> {
    if (typeof script !== "string" && !(script instanceof Uint8Array))
      throw new TypeError("the script must be a string or bytes");
    validateRunOptions(options);
    return this.#enqueue(typeof script === "string" ? script : decode(toBytes(script)), options);
  }

  /** `run` for a template literal. Each value is data, never syntax; an array gives several words. */
  async $(strings: TemplateStringsArray, ...values: TemplateValue[]): Promise<RunResult> {
    return this.#enqueue(renderTemplate(strings, values), {});
  }

  /** Stops the current run and every job. The files stay readable through `fs`. */
  async close(): Promise<void> {
    this.#isClosed = true;
    const closed = new Aborted("the shell was closed", signalStatus(SIGHUP));
    for (const { budget } of this.#machine.processes()) budget.abort(closed);
    await this.#queue;
  }

  #enqueue(script: string, options: RunOptions): Awaitable<RunResult> {
    // A callback or plugin may ask for a run before the current one has had the chance to join the queue.
    if (this.#isStarting) return Promise.resolve().then(() => this.#enqueue(script, options));
    const start = (): Awaitable<RunResult> => this.#execute(script, options);
    const outcome = this.#queue?.then(start) ?? start();
    if (!(outcome instanceof Promise)) return outcome;
    const queue: Promise<unknown> = outcome.then(ignore, ignore).then(() => {
      if (this.#queue === queue) this.#queue = undefined;
    });
    this.#queue = queue;
    return outcome;
  }

  #execute(script: string, options: RunOptions): Awaitable<RunResult> {
    if (this.#isClosed) throw new Error("the shell is closed");
    const { signal, timeoutMs, args, env, cwd, name = NAME, waitForJobs: waitsForJobs = false } = options;
    const console = this.#console;
    const budget = new Budget(this.#machine, timeoutMs === undefined ? this.#limits : { ...this.#limits, timeoutMs });
    const abort = (): void => void budget.abort(new Aborted("the run was aborted", signalStatus(SIGINT)));
    budget.onAbort = ({ message }) => void console.write(2, `${NAME}: ${message}\n`);
    console.begin(options);
    this.#machine.store.expectOutsideChanges();
    signal?.addEventListener("abort", abort);
    const streams = [inputChannel(options.stdin), console.stdout, console.stderr];
    this.#isStarting = true;
    const running = this.#interpreter.run({
      script: signal?.aborted ? "" : script,
      name,
      args,
      env,
      cwd,
      waitsForJobs,
      streams,
      budget,
    });
    this.#isStarting = false;
    if (signal?.aborted) abort();
    if (running instanceof Promise) budget.watchDeadline(true);
    return then(running, (status) => {
      signal?.removeEventListener("abort", abort);
      budget.leaveToJobs();
      const { failure } = budget;
      return new RunResult(
        console.end(),
        failure?.status ?? status,
        this.#interpreter.cwd,
        failure instanceof LimitError ? failure.limit : undefined,
      );
    });
  }
}
