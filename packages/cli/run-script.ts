import { type RunResult, type Shell, VERSION } from "../shell/index.js";
import { CliError, type Flags, type FlagTable } from "./arguments.js";
import { configured } from "./home.js";
import { HostInput, hasTerminal, hostOutput } from "./host-streams.js";
import { SESSION_FLAGS, withShell } from "./session-flags.js";
import { SHELL_FLAGS, shellOptionsFrom } from "./shell-flags.js";
import type { Subcommand } from "./subcommand.js";

export const SCRIPT_FLAGS: FlagTable = {
  command: { short: "c", value: "COMMANDS", help: "run COMMANDS; NAME becomes $0" },
  ...SHELL_FLAGS,
};

export const DEBUG_FLAG: FlagTable = {
  debug: { short: "d", help: "tell stderr of the settings read, and of each run's status, time and changes" },
};

const SET_SWITCHES: FlagTable = {
  errexit: { short: "e", help: "stop when a command fails" },
  nounset: { short: "u", help: "take an unset variable as an error" },
  xtrace: { short: "x", help: "print each command before it runs" },
};

const SET_FLAGS: FlagTable = {
  ...SET_SWITCHES,
  option: { short: "o", value: "NAME", help: "turn on any option of set -o, such as pipefail" },
};

function setOptionsFrom(flags: Flags): string[] {
  return [...flags.all("option"), ...Object.keys(SET_SWITCHES).filter((name) => flags.has(name))];
}

async function setOptions(shell: Shell, names: readonly string[]): Promise<void> {
  for (const name of names) {
    const { exitCode } = await shell.$`shopt -so -- ${name}`;
    if (exitCode !== 0) throw new CliError(`-o needs an option of set -o, not "${name}"`);
  }
}

/** Runs `command`, or else the file that is the first operand, or else stdin, on the program's own streams. */
export async function runScript(
  shell: Shell,
  command: string | undefined,
  [first, ...args]: string[],
  onResult?: (result: RunResult, milliseconds: number) => void,
): Promise<number> {
  const isFromStdin = command === undefined && (first === undefined || first === "-");
  const script = command ?? (isFromStdin ? undefined : (await import("./host-files.js")).readHostFile(first));
  const stdin = new HostInput();
  const streams = { stdin, stdout: hostOutput("stdout"), stderr: hostOutput("stderr") };
  const startedAt = Date.now();
  const result = await shell.run(script ?? "", {
    ...streams,
    scriptOnStdin: isFromStdin,
    name: isFromStdin ? undefined : first,
    args,
    waitForJobs: true,
  });
  stdin.close();
  onResult?.(result, Date.now() - startedAt);
  return result.exitCode;
}

export const scriptCommand: Subcommand = {
  usage: `Usage: memsh [OPTION]... [FILE [ARG]...]
       memsh [OPTION]... -c COMMANDS [NAME [ARG]...]
Run a bash script in memory. With no FILE, or with -, read it from standard input;
with no FILE on a terminal, prompt for commands.
FILE is read from the host. The script itself sees none of the host's files,
environment or network, unless an option allows it. The exit status is the script's.`,
  flags: {
    ...SCRIPT_FLAGS,
    ...SET_FLAGS,
    ...SESSION_FLAGS,
    ...DEBUG_FLAG,
    version: { short: "v", help: "show the version" },
  },
  stopEarly: true,
  async run(flags) {
    if (flags.has("version")) {
      process.stdout.write(`memsh ${VERSION}\n`);
      return 0;
    }
    const names = setOptionsFrom(flags);
    if (!flags.has("command") && flags.operands.length === 0 && hasTerminal()) {
      if (names.length > 0) throw new CliError(`at a prompt, type set -o ${names[0]} or put it in ~/.memshrc`);
      return (await import("./interactive.js")).runOnTerminal(flags);
    }
    const log = flags.has("debug") ? await import("./debug.js") : undefined;
    const options = await configured(shellOptionsFrom(flags), log?.debug);
    return withShell(flags, options, async (shell) => {
      await setOptions(shell, names);
      return runScript(shell, flags.last("command"), flags.operands, log?.debugResult);
    });
  },
};
