import type { Environment, Process } from "../../system/index.js";
import { LONGEST_MESSAGE } from "../../system/index.js";
import { abbreviate, costOfMoving } from "../../text/index.js";
import type { CompletionSpec } from "../builtins/completion.js";
import type { Jobs } from "../execute/jobs.js";
import type { CharacterIndex } from "../expand/characters.js";
import type { Language } from "../recursion.js";
import type { Printable } from "../syntax/print.js";
import { sizeOf } from "./arrays.js";
import { buildEnvironment } from "./environment.js";
import { functionBytes, type ShellFunction } from "./functions.js";
import { DEFAULT_OPTIONS, type OptionName, type Options, withOption } from "./options.js";
import { BUILT_IN_VARIABLES } from "./special-variables.js";
import { Variables } from "./variables.js";

/** A function call or a sourced file, or the script itself. */
export interface Frame {
  readonly name: string;
  /** The file that holds the code which it runs. */
  readonly file: string;
  readonly callLine: number;
  /** The name first. */
  readonly args: readonly string[];
  readonly caller: Frame | undefined;
  /** Whether it is the outermost one, from which there is nothing to return to. */
  readonly isScript?: boolean;
  readonly isSourced?: boolean;
}

/** Tables that seldom change. Subshells share them until one side edits. */
export interface Tables {
  readonly functions: Map<string, ShellFunction>;
  readonly aliases: Map<string, string>;
  readonly disabledBuiltins: Set<string>;
  readonly completions: Map<string, CompletionSpec>;
}

/** Commands by signal name, or by EXIT, ERR, DEBUG or RETURN. A change makes a new object. */
export type Traps = Readonly<Record<string, string | undefined>>;

/** What a shell shares with its subshells. */
export interface Session {
  readonly language: Language;
  readonly pid: number;
  readonly parentPid: number;
  readonly startedAt: number;
  /** The letters of `$-` that tell how it was started: "c", "s", "i". */
  mode: string;
  /** The stdin that it started with, which background jobs do not get. */
  stdin: unknown;
  /** What `history` lists. */
  history?: string[];
  ignoredAtStart?: readonly string[];
}

interface EnvironmentCache {
  readonly version: number;
  value: Environment | undefined;
}

const NO_TABLES: Tables = {
  functions: new Map(),
  aliases: new Map(),
  disabledBuiltins: new Set(),
  completions: new Map(),
};
/** The `mode` of a session on a terminal. */
export const AT_PROMPT = "is";
export const NO_TRAPS: Traps = Object.freeze({});
const NONE: readonly string[] = Object.freeze([]);

/** Below this size, text is not worth telling the budget about. */
const NOTABLE_BYTES = 1024;

/** All that one shell or subshell knows. */
export class State {
  readonly session: Session;
  variables: Variables;
  options: Options;
  tables: Tables;
  traps: Traps = NO_TRAPS;
  /** A subshell lists its parent's traps until it sets one of its own. */
  inheritedTraps: Traps | undefined = undefined;
  /** Signals whose traps are due after the current command. */
  pendingSignals: string[] | undefined = undefined;
  /** The traps now running, which must not start again. */
  runningTraps: readonly string[] = NONE;
  /** Whether a trapped signal should cut short the wait in progress. */
  isWaiting = false;

  scriptName: string;
  /** The positional parameters are `args` from `argStart` on, so that `shift` copies nothing. */
  args: readonly string[];
  argStart: number;
  frame: Frame | undefined;
  line: number;
  command: Printable | undefined;
  lastArgument: string;

  status: number;
  pipeStatus: number | readonly number[];
  /** The status of the last command substitution in the current command. */
  substitutionStatus = 0;
  endedBySignal: number | undefined = undefined;
  /** What `exit` without a number gives while a trap runs. */
  statusBeforeTrap: number | undefined = undefined;
  /** How many enclosing constructs test the status, so that `errexit` and the ERR trap do not apply. */
  conditions: number;
  loopDepth: number;
  /** How many loops a `break` or `continue` has yet to leave. */
  loopsToLeave = 0;
  subshellDepth: number;
  /** How many times the first character of PS4 is shown. */
  traceDepth: number;

  jobs: Jobs | undefined = undefined;
  /** The parent's jobs, which `jobs` lists in a pipeline or a substitution. */
  readonly outerJobs: Jobs | undefined;
  lastJobPid: number | undefined;
  /** Descriptors of process substitutions, which close when their command ends. */
  substitutionFds: number[] | undefined = undefined;

  /** The cwd as `cd` reached it, through any links. */
  logicalCwd: string;
  directoryStack: readonly string[];
  hashed: Map<string, { path: string; hits: number }> | undefined;
  /** How far `getopts` is into a group of options. */
  optionColumn: number;
  random: { seed: number; last: number } | undefined = undefined;
  secondsOrigin: number;
  /** The long string that was last indexed by character. */
  characters: CharacterIndex | undefined = undefined;

  private ownsTables = false;
  private ownsHashed = false;
  /** Shared with subshells until one side changes an export, so that whichever needs it first builds it for all. */
  private environmentCache: EnvironmentCache | undefined;

  constructor(
    public process: Process,
    /** The parent of a subshell, or what a new shell runs. */
    origin: State | Language,
    isConcurrent = false,
  ) {
    const parent = origin instanceof State ? origin : undefined;
    this.session =
      origin instanceof State
        ? origin.session
        : {
            language: origin,
            pid: process.pid,
            parentPid: process.parent?.pid ?? 1,
            startedAt: process.machine.clock.elapsedMs(),
            mode: "",
            stdin: process.fds[0],
          };
    this.variables =
      parent && isConcurrent
        ? parent.variables.snapshot(BUILT_IN_VARIABLES)
        : new Variables(parent?.variables ?? BUILT_IN_VARIABLES);
    this.options = parent?.options ?? DEFAULT_OPTIONS;
    this.tables = parent?.tables ?? NO_TABLES;
    this.scriptName = parent?.scriptName ?? "bash";
    this.args = parent?.args ?? NONE;
    this.argStart = parent?.argStart ?? 0;
    this.frame = parent?.frame;
    this.line = parent?.line ?? 0;
    this.command = parent?.command;
    this.lastArgument = parent?.lastArgument ?? "";
    this.status = parent?.status ?? 0;
    this.pipeStatus = parent?.pipeStatus ?? (NONE as readonly never[]);
    this.conditions = parent?.conditions ?? 0;
    this.loopDepth = parent?.loopDepth ?? 0;
    this.subshellDepth = parent === undefined ? 0 : parent.subshellDepth + 1;
    this.traceDepth = parent?.traceDepth ?? 1;
    this.outerJobs = parent?.jobs ?? parent?.outerJobs;
    this.lastJobPid = parent?.lastJobPid;
    this.logicalCwd = parent?.logicalCwd ?? process.cwd;
    this.directoryStack = parent?.directoryStack ?? NONE;
    this.hashed = parent?.hashed;
    this.optionColumn = parent?.optionColumn ?? 0;
    this.secondsOrigin = parent?.secondsOrigin ?? this.session.startedAt;
    this.environmentCache = parent?.currentEnvironment();
    if (parent !== undefined && isConcurrent) parent.ownsTables = parent.ownsHashed = false;
    if (parent !== undefined && parent.traps !== NO_TRAPS) this.inheritTraps(parent);
    this.attach(process);
  }

  get language(): Language {
    return this.session.language;
  }

  /** Makes this the shell of a process. */
  attach(process: Process): void {
    this.process = process;
    process.environment = this;
    process.memory = this;
  }

  measure(seen: Set<object>): number {
    const isNew = (value: object): boolean => seen.size < seen.add(value).size;
    let total = this.variables.bytes(seen) + (isNew(this.args) ? sizeOf(this.args) : 0);
    for (let { frame } = this; frame !== undefined && isNew(frame); frame = frame.caller)
      total += isNew(frame.args) ? sizeOf(frame.args) : 0;
    for (const list of [this.directoryStack, this.session.history ?? NONE]) total += isNew(list) ? sizeOf(list) : 0;
    if (this.hashed !== undefined && isNew(this.hashed))
      for (const [name, { path }] of this.hashed) total += sizeOf([name, path]);
    if (!isNew(this.tables)) return total;
    for (const [name, { values }] of this.tables.completions) total += sizeOf([name, ...values.values()]);
    for (const definition of this.tables.functions.values()) {
      // A function keeps all of the text in which it was defined.
      const { source } = definition.body;
      total += functionBytes(definition) + (isNew(source) ? source.text.length : 0);
    }
    return total + sizeOf(this.tables.aliases.keys()) + sizeOf(this.tables.aliases.values());
  }

  private inheritTraps({ traps, inheritedTraps, options, runningTraps }: State): void {
    const kept = Object.entries(traps).filter(
      ([name, action]) =>
        action === "" || (name === "ERR" ? options.errtrace : /^(DEBUG|RETURN)$/.test(name) && options.functrace),
    );
    this.traps = Object.fromEntries(kept);
    this.inheritedTraps = inheritedTraps ?? traps;
    this.runningTraps = runningTraps;
  }

  /** A subshell that this shell waits for. */
  fork(): State {
    return new State(this.process.fork(), this);
  }

  /** A subshell that runs while this shell carries on. */
  forkConcurrent(): State {
    return new State(this.process.fork(), this, true);
  }

  /** Starts changes that can be taken back. Gives the function that ends them, and keeps them or not. */
  begin(): (keep: boolean) => void {
    this.ownsTables = false;
    const before = { ...this };
    this.variables = new Variables(this.variables);
    this.jobs = undefined;
    return (keep) => {
      if (!keep) return void Object.assign(this, before);
      this.variables = this.variables.mergeDown();
      this.jobs = this.jobs?.after(before.jobs) ?? before.jobs;
    };
  }

  editTables(): Tables {
    if (!this.ownsTables) {
      const { functions, aliases, disabledBuiltins, completions } = this.tables;
      this.tables = {
        functions: new Map(functions),
        aliases: new Map(aliases),
        disabledBuiltins: new Set(disabledBuiltins),
        completions: new Map(completions),
      };
      this.ownsTables = true;
    }
    return this.tables;
  }

  /** Notes where a command was found, or with no path forgets it. */
  remember(name: string, path: string | undefined, hits: number): void {
    if (!this.ownsHashed || this.hashed === undefined) this.hashed = new Map(this.hashed);
    this.ownsHashed = true;
    if (path === undefined) this.hashed.delete(name);
    else this.hashed.set(name, { path, hits });
  }

  setOption(name: OptionName, on: boolean): void {
    this.options = withOption(this.options, name, on);
    // SHELLOPTS may be exported.
    this.variables.exportVersion++;
  }

  get argCount(): number {
    return this.args.length - this.argStart;
  }

  get positional(): readonly string[] {
    return this.argStart === 0 ? this.args : this.args.slice(this.argStart);
  }

  setPositional(args: readonly string[]): void {
    this.args = args;
    this.argStart = 0;
  }

  exported(): Environment {
    const cache = this.currentEnvironment();
    cache.value ??= buildEnvironment(this);
    return cache.value;
  }

  private currentEnvironment(): EnvironmentCache {
    const version = this.variables.exportVersion;
    if (this.environmentCache?.version !== version) this.environmentCache = { version, value: undefined };
    return this.environmentCache;
  }

  /** Charges the making of this much short-lived text, and ends the run if it would not fit. */
  admit(bytes: number): void {
    if (bytes < NOTABLE_BYTES) return;
    const { budget } = this.process;
    budget.admit(bytes);
    budget.fuel -= costOfMoving(bytes);
  }

  /** Whether this is the shell at which a person types, and not a subshell of it. */
  get isAtPrompt(): boolean {
    return this.subshellDepth === 0 && this.session.mode.includes("i");
  }

  /** Writes a diagnostic that says where the shell is. */
  warn(message: string, line = this.line): void {
    const place = this.session.mode.includes("i") ? "" : `line ${line}: `;
    const name = this.frame?.file || this.scriptName;
    this.writeError(`${name && `${name}: `}${place}${abbreviate(message, LONGEST_MESSAGE)}\n`);
  }

  writeError(text: string, fd = 2): void {
    this.process.writeQuietly(fd, text);
  }
}
