// The outermost frame of a shell or subshell: where errors and signals become an exit status.

import {
  type Awaitable,
  andThen,
  CommandError,
  describeSignal,
  ensure,
  Interruption,
  isOversized,
  isStackOverflow,
  Killed,
  recover,
  SIGINT,
  SIGKILL,
  SIGPIPE,
  SIGTERM,
  SystemError,
  signalStatus,
} from "../../system/index.js";
import { TextError } from "../../text/index.js";
import { FatalError, ParseError, ShellError } from "../errors.js";
import type { State } from "../state/state.js";
import { type Printable, wholeCommandText } from "../syntax/print.js";
import { EXIT, type Exec, exitWith, noteFailure } from "./flow.js";
import { runTrap } from "./traps.js";

function reportOnce(error: ShellError, shell: State): void {
  if (error.isReported) return;
  error.isReported = true;
  shell.warn(error.message);
  noteFailure(shell, 1);
}

/** Reports an error on its way out of a call or a redirection, while the place and stderr are still its own. */
export function reportInPassing(error: unknown, { shell }: { readonly shell: State }): Awaitable<number> {
  if (!(error instanceof ShellError)) throw error;
  reportOnce(error, shell);
  if (error instanceof FatalError && shell.options.errexit) return exitInPlace(shell, 1);
  throw error;
}

/** Says that a signal has ended the command which the shell waited for. */
export function reportSignal(
  shell: State,
  signal: number | undefined,
  pid: number,
  command: Printable | undefined,
): void {
  if (signal === undefined || signal === SIGINT || signal === SIGPIPE || shell.process.interruption !== undefined)
    return;
  if (signal === SIGTERM) shell.writeError(`${describeSignal(signal)}\n`);
  else
    shell.warn(
      `${String(pid).padStart(5)} ${describeSignal(signal).padEnd(24)}${command ? wholeCommandText(command) : ""}`,
    );
}

/** Reports an error that a script caused and gives its status. Any other is thrown on. */
export function reportError(error: unknown, shell: State): number {
  const { interruption, budget } = shell.process;
  if (interruption !== undefined || error instanceof Interruption) throw interruption ?? error;
  if (isStackOverflow(error)) throw budget.exceed("depth");
  if (isOversized(error)) throw budget.exceed("memoryBytes");
  if (error instanceof ParseError) {
    shell.warn(error.message, error.line);
    if (error.excerpt !== undefined && !shell.options.errexit && !shell.isAtPrompt)
      shell.warn(`\`${error.excerpt}'`, error.line);
  } else if (error instanceof ShellError) reportOnce(error, shell);
  else if (error instanceof TextError || error instanceof SystemError || error instanceof CommandError)
    shell.warn(error.message);
  else throw error;
  shell.status = error instanceof ParseError ? 2 : 1;
  if (error instanceof ParseError) shell.line = error.line ?? shell.line;
  if (!(error instanceof ShellError)) noteFailure(shell, shell.status);
  return shell.status;
}

/** Gives the status with which the shell then ends. */
function runExitTrap(shell: State): Awaitable<number> {
  const { status } = shell;
  shell.conditions = 0;
  const running = ensure(
    () => runTrap(shell, "EXIT"),
    () => {
      shell.traps = { ...shell.traps, EXIT: undefined };
    },
    undefined,
  );
  return andThen(running, (flow) => (flow === EXIT ? shell.status : status));
}

/** Ends the shell. The EXIT trap runs at once, where it sees the locals and redirections of the calls in progress. */
export function exitInPlace(shell: State, status: number): Awaitable<number> {
  shell.status = status;
  return shell.traps.EXIT ? andThen(runExitTrap(shell), (final) => exitWith(shell, final)) : EXIT;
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
