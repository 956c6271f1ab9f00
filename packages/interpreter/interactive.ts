// How a shell differs when a person is typing at it.
import {
  type Awaitable,
  andThen,
  Killed,
  type Process,
  recover,
  SIGINT,
  signalStatus,
  type Terminal,
} from "../system/index.js";
import { announceEndedJobs } from "./builtins/jobs.js";
import { EXIT, type Exec } from "./execute/flow.js";
import { runSource } from "./execute/script.js";
import { reportError, runToEnd } from "./execute/subshell.js";
import { listenForSignals } from "./execute/traps.js";
import { expandPrompt } from "./expand/prompt.js";
import { getAll, getScalar } from "./state/access.js";
import { exportVariable } from "./state/environment.js";
import type { State } from "./state/state.js";

export interface Interaction {
  readonly terminal: Terminal;
  /** A prompt to expand into `text`, instead of a script to run. */
  readonly prompt?: "PS1" | "PS2";
  text?: string;
  /** Set with `text`: patterns for the entries that must stay out of the history. */
  historyIgnore?: string[];
  /** Whether Ctrl-C dropped the line before this prompt. */
  readonly afterCancel?: boolean;
  /** Set if the shell has ended, as by `exit`. */
  exited: boolean;
}

/** The front end matches each entry against all of them, outside any budget. */
const MOST_IGNORED = 100;

function ignoredByHistory(shell: State): string[] {
  const patterns = (getScalar(shell, "HISTIGNORE") ?? "").split(/(?<!\\):/, MOST_IGNORED + 1).filter(Boolean);
  const isOff = !shell.options.history || getScalar(shell, "HISTSIZE") === "0";
  return isOff || patterns.length > MOST_IGNORED ? ["*"] : patterns;
}

async function preparePrompt(shell: State, interaction: Interaction, name: string): Promise<number> {
  if (interaction.afterCancel) shell.status = signalStatus(SIGINT);
  const { status, pipeStatus, lastArgument } = shell;
  const restore = (): State => Object.assign(shell, { status, pipeStatus, lastArgument });
  if (name === "PS1") announceEndedJobs(shell);
  for (const command of name === "PS1" ? getAll(shell, "PROMPT_COMMAND") : []) {
    if ((await runSource(shell, command, 1)) === EXIT) return EXIT;
    restore();
  }
  if (shell.options.vi) {
    shell.warn("set -o vi: the prompt has only Emacs's keys");
    shell.setOption("vi", false);
  }
  interaction.historyIgnore = ignoredByHistory(shell);
  const asItIs = (error: unknown): undefined => void reportError(error, shell);
  const prompt = getScalar(shell, name) ?? "";
  interaction.text = (await recover(() => expandPrompt(shell, prompt), asItIs, undefined)) ?? prompt;
  return restore().status;
}

/** Runs what was typed. Ctrl-C and errors end only that, and the EXIT trap waits until the shell itself ends. */
export function runInteraction(shell: State, interaction: Interaction, script: Exec): Awaitable<number> {
  const { terminal, prompt } = interaction;
  const { process, session } = shell;
  listenForSignals(shell);
  session.history = terminal.history;
  exportVariable(shell, "COLUMNS", String(terminal.columns));
  exportVariable(shell, "LINES", String(terminal.rows));
  const end = (body: Exec): Awaitable<number> => {
    interaction.exited = true;
    return runToEnd(shell, body);
  };
  const afterError = (error: unknown): Awaitable<number> => {
    const cause = process.interruption ?? error;
    if (!(cause instanceof Killed) || process.budget.failure !== undefined) return reportError(error, shell);
    return cause.signal === SIGINT ? signalStatus(SIGINT) : end(() => reportError(error, shell));
  };
  const running = recover(prompt ? () => preparePrompt(shell, interaction, prompt) : script, afterError, shell);
  return andThen(running, (flow) => (flow === EXIT ? end(() => flow) : flow < 0 ? shell.status : flow));
}

/**
 * Does what Ctrl-C does: sends SIGINT to the shell and to all that it waits for, but not to background jobs. As in
 * bash, a process whose child deals with the signal carries on too.
 */
export function interruptForeground(shell: Process): void {
  const foreground = new Set([shell]);
  for (const process of shell.machine.processes())
    if (!process.detached && foreground.has(process.parent as Process)) foreground.add(process);
  const spared = new Set<Process | undefined>();
  for (const process of [...foreground].reverse()) {
    if (process.onSignal?.(SIGINT) || process.ignoredSignals?.has(SIGINT) || spared.has(process))
      spared.add(process.parent);
    else process.interrupt(new Killed(SIGINT));
  }
}
