import { type Awaitable, andThen, each, ensure, RoutineError, SIGNAL_NAMES, signalStatus } from "../../system/index.js";
import type { State, Traps } from "../state/state.js";

/** Cuts short `wait` when a trapped signal arrives. */
export class WaitInterrupted extends RoutineError {
  readonly status: number;

  constructor(signal: number) {
    super("interrupted by a signal");
    this.status = signalStatus(signal);
  }
}

/** An empty action ignores the signal; none restores the default. */
export function setTrap(shell: State, name: string, action: string | undefined): void {
  if (shell.session.ignoredAtStart?.includes(name)) return;
  shell.traps = { ...shell.traps, [name]: action };
  shell.inheritedTraps = undefined;
  const signal = [...SIGNAL_NAMES].find(([, known]) => known === name)?.[0];
  if (signal === undefined) return;
  const ignored = new Set(shell.process.ignoredSignals);
  if (action === "") ignored.add(signal);
  else ignored.delete(signal);
  shell.process.ignoredSignals = ignored;
  listenForSignals(shell);
}

/** A signal that is ignored when a shell starts can be neither trapped nor reset. */
export function keepIgnoredSignals(shell: State): void {
  if (!shell.process.ignoredSignals?.size) return;
  const names = [...shell.process.ignoredSignals].flatMap((signal) => SIGNAL_NAMES.get(signal) ?? []);
  shell.traps = Object.fromEntries(names.map((name) => [name, ""]));
  shell.session.ignoredAtStart = names;
}

export function listenForSignals(shell: State): void {
  shell.process.onSignal = (signal) => {
    const name = SIGNAL_NAMES.get(signal) ?? "";
    if (!shell.traps[name]) return shell.isAtPrompt && (name === "TERM" || name === "QUIT");
    shell.pendingSignals ??= [];
    if (!shell.pendingSignals.includes(name)) shell.pendingSignals.push(name);
    if (shell.isWaiting) shell.process.cancelWaits(new WaitInterrupted(signal));
    return true;
  };
}

/** Runs a trap, if it is set and not already running. `$?` is kept, unless the trap exits or returns. */
export function runTrap(shell: State, name: string): Awaitable<number> {
  const action = shell.traps[name];
  if (!action || shell.runningTraps.includes(name)) return 0;
  const { status, pipeStatus, line, lastArgument, runningTraps, statusBeforeTrap, substitutionStatus } = shell;
  shell.runningTraps = [...runningTraps, name];
  shell.statusBeforeTrap = status;
  const firstLine = name === "ERR" || name === "DEBUG" || name === "RETURN" ? line : 1;
  const running = ensure(
    () => shell.language.runSource(shell, action, firstLine),
    () => Object.assign(shell, { line, lastArgument, runningTraps, statusBeforeTrap, substitutionStatus }),
    undefined,
  );
  return andThen(running, (flow) => {
    if (flow >= 0) Object.assign(shell, { status, pipeStatus });
    return flow;
  });
}

export function runPendingTraps(shell: State): Awaitable<number> {
  const names = shell.pendingSignals ?? [];
  shell.pendingSignals = undefined;
  const run = (name: string): Awaitable<number | undefined> =>
    andThen(runTrap(shell, name), (flow) => (flow < 0 ? flow : undefined));
  return andThen(each(names, run, undefined), (flow) => flow ?? shell.status);
}

/** Takes away traps that a function or a sourced file does not inherit, and gives them for `restoreTraps`. */
export function suspendTraps(shell: State, names: readonly string[]): Traps | undefined {
  const set = names.filter((name) => shell.traps[name] !== undefined);
  if (set.length === 0) return undefined;
  const suspended = Object.fromEntries(set.map((name) => [name, shell.traps[name]]));
  shell.traps = { ...shell.traps, ...Object.fromEntries(set.map((name) => [name, undefined])) };
  return suspended;
}

/** A trap that was set meanwhile stays. */
export function restoreTraps(shell: State, suspended: Traps | undefined): void {
  for (const name in suspended)
    if (shell.traps[name] === undefined) shell.traps = { ...shell.traps, [name]: suspended[name] };
}
