// Decides what a command name means, and runs it: a function, a builtin, or a program on PATH.

import {
  type Awaitable,
  DEFAULT_PATH,
  denial,
  ensure,
  findProgram,
  installHint,
  Killed,
  missingProgram,
  type Process,
  type Program,
  programAt,
  recover,
  refuse,
  SystemError,
  signalStatus,
} from "../../system/index.js";
import { abbreviate, reusableQuote } from "../../text/index.js";
import { type Builtin, isSpecialBuiltin, runBuiltin } from "../builtins/builtin.js";
import { bashWording, STRAY_RETURN } from "../errors.js";
import { getScalar } from "../state/access.js";
import type { State } from "../state/state.js";
import type { ArrayItem } from "./assignment.js";
import { callFunction } from "./functions.js";
import { runProgram } from "./launch.js";
import type { Redirected } from "./redirect.js";
import { reportSignal, runSubshell } from "./subshell.js";

export interface Call {
  readonly argv: string[];
  /** For a declaration: the `(…)` after the argument of each index. */
  readonly arrays: ReadonlyMap<number, readonly ArrayItem[]> | undefined;
  /** Whether the shell has nothing to do afterwards. */
  readonly isLast: boolean;
  redirected: Redirected | undefined;
  /** Set by `command`, under which an error in a special builtin does not end the shell. */
  readonly isProtected?: boolean;
}

export const NOT_EXECUTABLE = 126;
export const NOT_FOUND = 127;

export function findBuiltin(shell: State, name: string): Builtin | undefined {
  const builtin = shell.language.builtins.get(name);
  if (builtin === undefined || shell.process.machine.commands.overrides(name)) return undefined;
  const { disabledBuiltins } = shell.tables;
  return disabledBuiltins.size > 0 && disabledBuiltins.has(name) ? undefined : builtin;
}

export function dispatch(call: Call, shell: State): Awaitable<number> {
  const { argv } = call;
  const { functions } = shell.tables;
  const definition = functions.size === 0 ? undefined : functions.get(argv[0]);
  if (definition !== undefined && !(shell.options.posix && isSpecialBuiltin(shell, argv[0])))
    return callFunction(shell, definition, argv);
  return dispatchPastFunctions(call, shell);
}

export function dispatchPastFunctions(call: Call, shell: State, searchPath?: string): Awaitable<number> {
  const { argv } = call;
  const last = argv.length - 1;
  shell.lastArgument = call.arrays?.has(last) ? argv[last].replace(/\+?=$/, "") : argv[last];
  const builtin = findBuiltin(shell, argv[0]);
  if (builtin !== undefined) return runBuiltin(builtin, call, shell);
  const program =
    searchPath === undefined ? locateProgram(shell, argv[0], 1) : findProgram(shell.process, argv[0], searchPath);
  if (program === undefined && !argv[0].includes("/")) return commandNotFound(shell, argv);
  const takesOver = call.isLast && shell.traps.EXIT === undefined && shell.process.onSignal === undefined;
  return runExternal(shell, program ?? missingProgram(argv[0]), argv, takesOver ? shell.process : shell.process.fork());
}

export function searchPathOf(shell: State): string {
  return getScalar(shell, "PATH") ?? "";
}

/** Finds a program through the table of `hash`, and counts `hits` more uses of it there. */
export function locateProgram(shell: State, name: string, hits: number): Program | undefined {
  const { process, options } = shell;
  const known = options.hashall ? shell.hashed?.get(name) : undefined;
  const isTrusted =
    known !== undefined &&
    known.path.replace(COMMAND_PATH, "") !== name &&
    !((options.checkhash || options.posix) && !programAt(process, known.path));
  const program = isTrusted
    ? (programAt(process, known.path) ?? missingProgram(known.path))
    : findProgram(process, name, searchPathOf(shell));
  if (hits > 0 && program?.executable && options.hashall && shell.subshellDepth === 0 && !name.includes("/")) {
    shell.remember(name, program.path, (known?.hits ?? 0) + hits);
  }
  return program;
}

/** Finding a built-in program afresh is quicker than checking its remembered path, and sees a new script that hides it. */
const COMMAND_PATH = new RegExp(`^(${DEFAULT_PATH.replace(":", "|")})/`);

function commandNotFound(shell: State, argv: string[]): Awaitable<number> {
  const denied = denial(shell.process.machine.policy, argv[0]);
  if (denied !== undefined) return refuse(shell.process, argv[0], denied);
  const name = "command_not_found_handle";
  const handler = shell.tables.functions.get(name);
  if (handler !== undefined) return runSubshell(shell.fork(), (child) => callFunction(child, handler, [name, ...argv]));
  if (argv[0].includes("\r")) shell.warn(`${reusableQuote(abbreviate(argv[0]))}: command not found; ${STRAY_RETURN}`);
  else shell.warn(`${argv[0]}: command not found${installHint(argv[0])}`);
  return NOT_FOUND;
}

interface External {
  readonly shell: State;
  readonly process: Process;
  readonly program: Program;
  readonly argv: readonly string[];
}

/** Runs a program in `process`: a new one, which then exits, or the shell's own. */
export function runExternal(
  shell: State,
  program: Program,
  argv: readonly string[],
  process: Process,
): Awaitable<number> {
  const external: External = { shell, process, program, argv };
  return recover(process === shell.process ? start : startAndExit, reportFailure, external);
}

function start({ process, program, argv }: External): Awaitable<number> {
  return runProgram(process, program, argv);
}

function startAndExit(external: External): Awaitable<number> {
  return ensure(start, exitProcess, external);
}

function exitProcess({ process }: External): void {
  process.exit();
}

function reportFailure(error: unknown, { shell, process }: External): number {
  if (error instanceof Killed && shell.process.interruption === undefined) {
    reportSignal(shell, error.signal, process.pid, shell.command);
    return signalStatus(error.signal);
  }
  if (!(error instanceof SystemError)) throw error;
  const path = typeof error.subject === "object" ? error.subject.path : undefined;
  const hint = error.code === "ENOENT" ? installHint(path?.replace(/: bad interpreter$/, "") ?? "") : "";
  shell.warn(bashWording(error) + hint);
  return error.code === "ENOENT" ? NOT_FOUND : NOT_EXECUTABLE;
}
