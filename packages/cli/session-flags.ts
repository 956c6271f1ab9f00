// The flags that make one run of the program part of a longer session.
import { DEFAULT_LIMITS, type Shell, type ShellOptions } from "../shell/index.js";
import { CliError, type Flags, type FlagTable } from "./arguments.js";
import { openShell } from "./shell-flags.js";

export const SESSION_FLAGS: FlagTable = {
  "session-store": { value: "DIR|URL", help: "with --session-id: keep the shell in a directory or at redis://…" },
  "session-id": { value: "ID", help: "the session to go on with, or to start" },
  "max-runtime": { value: "DURATION", help: "the time that all of a session's runs may take together" },
};

type Use = (shell: Shell) => Promise<number>;

const TIMED_OUT = 124;

interface Clock {
  runtimeMs: number;
}

/** Times each run, and gives it what is left of `allowedMs` as its deadline if that is the sooner. */
function timed(shell: Shell, clock: Clock, allowedMs: number, timeoutMs: number): Shell {
  const run = shell.run.bind(shell);
  shell.run = async (script, options) => {
    const leftMs = Math.floor(allowedMs - clock.runtimeMs);
    if (leftMs <= 0) throw new CliError("the session has used up its --max-runtime", TIMED_OUT);
    const start = process.uptime();
    const result = await run(script, { ...options, timeoutMs: Math.min(timeoutMs, leftMs) });
    clock.runtimeMs += Math.ceil(1000 * (process.uptime() - start));
    return result;
  };
  return shell;
}

/** Lends `use` a new shell, or else that of the stored session which the flags name. Gives the exit status. */
export async function withShell(flags: Flags, options: ShellOptions, use: Use): Promise<number> {
  const [place, id] = [flags.last("session-store"), flags.last("session-id")];
  const allowedMs = flags.duration("max-runtime") || Infinity;
  const { timeoutMs = DEFAULT_LIMITS.timeoutMs } = options.limits ?? {};
  const useWithin = (shell: Shell, clock: Clock): Promise<number> => use(timed(shell, clock, allowedMs, timeoutMs));
  if (place === undefined && id === undefined) return useWithin(openShell(options), { runtimeMs: 0 });
  if (place === undefined || id === undefined) throw new CliError("--session-store and --session-id go together");
  const { Refusal, SetupError, useStoredSession } = await import("../server/store/index.js");
  // Faults in the options are told apart from faults in what is stored.
  openShell(options);
  return useStoredSession(place, id, options, useWithin).catch((error) => {
    throw error instanceof Refusal || error instanceof SetupError ? new CliError(error.message) : error;
  });
}
