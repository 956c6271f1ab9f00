// The outermost frame of a shell or subshell: where errors and signals become an exit status.
import {
  type Awaitable,
  andThen,
  ensure,
  Interruption,
  isOversized,
  isStackOverflow,
  Killed,
  recover,
  SIGKILL,
  SystemError,
  signalStatus,
} from "../../system/index.js";
import { TextError } from "../../text/index.js";
import { ParseError, ShellError } from "../errors.js";
import type { State } from "../state/state.js";
import type { Exec } from "./flow.js";
import { runExitTrap } from "./traps.js";

/** Reports an error that a script caused and gives its status. Any other is thrown on. */
export function reportError(error: unknown, shell: State): number {
  const { interruption, budget } = shell.process;
  if (interruption !== undefined || error instanceof Interruption) throw interruption ?? error;
  if (isStackOverflow(error)) throw budget.exceed("depth");
  if (isOversized(error)) throw budget.exceed("memoryBytes");
  if (error instanceof ParseError) shell.warn(error.message, error.line);
  else if (error instanceof ShellError || error instanceof TextError || error instanceof SystemError)
    shell.warn(error.message);
  else throw error;
  shell.status = error instanceof ParseError ? 2 : 1;
  return shell.status;
}

function afterError(error: unknown, shell: State): Awaitable<number> {
  const { process } = shell;
  const cause = process.interruption ?? error;
  if (!(cause instanceof Killed) || process.budget.failure !== undefined)
    return reportError(process.budget.failure ?? error, shell);
  shell.endedBySignal = cause.signal;
  shell.status = signalStatus(cause.signal);
  if (cause.signal === SIGKILL) shell.traps = { ...shell.traps, EXIT: undefined };
  // The process gets its life back for the EXIT trap.
  else if (shell.traps.EXIT) process.interruption = undefined;
  return shell.status;
}

function leave(flow: number, shell: State): Awaitable<number> {
  if (flow >= 0) shell.status = flow;
  return shell.traps.EXIT ? recover(runExitTrap, afterError, shell) : shell.status;
}

/** Runs all that a shell is to do, and its EXIT trap. Only the end of the whole run makes it throw. */
export function runToEnd(shell: State, body: Exec): Awaitable<number> {
  return andThen(recover(body, afterError, shell), leave, shell);
}

/** `runToEnd`, after which the process exits. */
export function runSubshell(shell: State, body: Exec): Awaitable<number> {
  return ensure((child) => runToEnd(child, body), exitProcess, shell);
}

function exitProcess({ process }: State): void {
  process.exit();
}
