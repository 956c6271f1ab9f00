// How a command ends. `break`, `return` and `exit` travel as negative statuses rather than as exceptions, which would
// cost microseconds each; the real status is then in `shell.status`.
import { type Awaitable, andThen } from "../../system/index.js";
import type { State } from "../state/state.js";
import type { Printable } from "../syntax/print.js";
import { counted } from "./coverage.js";
import { runPendingTraps, runTrap } from "./traps.js";

/** A compiled command. It sets `shell.status`, and gives either that or one of the values below. */
export type Exec = (shell: State) => Awaitable<number>;

export const BREAK = -1;
export const CONTINUE = -2;
export const RETURN = -3;
export const EXIT = -4;

export function setStatus(status: number, shell: State): number {
  if (status >= 0) shell.status = status;
  return status;
}

function currentStatus(_: unknown, shell: State): number {
  return shell.status;
}

export function exitWith(shell: State, status: number): number {
  shell.status = status;
  return EXIT;
}

export function noteFailure({ process }: State, status: number): void {
  if (status > 0) process.budget.failures?.note(process, status);
}

/** Records the status of a command that is not a pipeline, and reacts to it. */
export function conclude(status: number, shell: State): Awaitable<number> {
  if (status >= 0) shell.pipeStatus = status;
  return react(status, shell);
}

/** `conclude` for a command that began with no ERR trap. One that it has set meanwhile does not apply to it. */
export function concludeUntrapped(status: number, shell: State): Awaitable<number> {
  if (status <= 0 || shell.traps.ERR === undefined || shell.conditions > 0) return conclude(status, shell);
  shell.status = shell.pipeStatus = status;
  noteFailure(shell, status);
  return afterFailure(status, shell);
}

/** What follows each command: the ERR trap, `errexit`, the traps of signals, and the budget. */
export function react(status: number, shell: State): Awaitable<number> {
  if (status < 0) return status;
  shell.status = status;
  if (status === 0) return carryOn(shell);
  noteFailure(shell, status);
  if (shell.conditions === 0) {
    if (shell.pendingSignals !== undefined) return andThen(runPendingTraps(shell), react, shell);
    if (shell.traps.ERR !== undefined) return andThen(runTrap(shell, "ERR"), afterFailure, shell);
    return afterFailure(status, shell);
  }
  return carryOn(shell);
}

function afterFailure(flow: number, shell: State): Awaitable<number> {
  if (flow < 0) return flow;
  return shell.options.errexit ? EXIT : carryOn(shell);
}

function carryOn(shell: State): Awaitable<number> {
  if (shell.pendingSignals !== undefined) return runPendingTraps(shell);
  const pause = shell.process.tick();
  return pause === undefined ? shell.status : andThen(pause, currentStatus, shell);
}

/** `announced`, for a command that coverage counts. */
export function located(command: Printable, position: number, body: Exec, runsTrap = true): Exec {
  const { source } = command;
  const counter = source.counters?.command(source.lineAt(position), command.node.pos, source.isInline);
  return announced(command, position, counted(counter, body), runsTrap);
}

/** Notes where the shell is, and runs the DEBUG trap before `body`. */
export function announced(command: Printable, position: number, body: Exec, runsTrap = true): Exec {
  const line = command.source.lineAt(position);
  const afterTrap = (flow: number, shell: State): Awaitable<number> => {
    if (flow < 0) return flow;
    return flow !== 0 && shell.options.extdebug ? setStatus(0, shell) : body(shell);
  };
  return (shell) => {
    shell.line = line;
    if (shell.runningTraps.length === 0) shell.command = command;
    return shell.traps.DEBUG === undefined || !runsTrap
      ? body(shell)
      : andThen(runTrap(shell, "DEBUG"), afterTrap, shell);
  };
}

/** Runs a command whose status is tested. After an error, whoever catches it restores the count. */
export function asCondition(command: Exec): Exec {
  return (shell) => {
    shell.conditions++;
    return andThen(command(shell), leaveCondition, shell);
  };
}

function leaveCondition(status: number, shell: State): number {
  shell.conditions--;
  return status;
}
