import { type RunResult, type Shell, VERSION } from "../shell/index.js";
import { CliError, type Flags, type FlagTable } from "./arguments.js";
import { configured } from "./home.js";
import { HostInput, hasTerminal, hostOutput } from "./host-streams.js";
import { mountsFrom } from "./mounts.js";
import { SESSION_FLAGS, withShell } from "./session-flags.js";
import { DEBUG_FLAG, SHELL_FLAGS, shellOptionsFrom } from "./shell-flags.js";
import type { Subcommand } from "./subcommand.js";

const REVIEW_FLAGS: FlagTable = {
  diff: { help: "print what the script changed in overlays as a git patch; its own output goes to stderr" },
  apply: { help: "if the script succeeds, write what it changed in overlays to their sources" },
  force: { help: "with --apply: also write over what others have changed meanwhile" },
};

export const SCRIPT_FLAGS: FlagTable = {
  command: { short: "c", value: "COMMANDS", help: "run COMMANDS; NAME becomes $0" },
  ...SHELL_FLAGS,
  ...REVIEW_FLAGS,
};

const TEST_FLAGS: FlagTable = {
  seed: { value: "SEED", help: "make all that is random repeat" },
  now: { value: "TIME", help: "start a virtual clock at TIME, on which waits pass at once" },
  coverage: { value: "FILE", help: "write the lines that ran to FILE as LCOV, and a table to stderr" },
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

/** The places of the mounts that --diff and --apply are about. */
function overlaysFrom(flags: Flags): string[] {
  const places = Object.entries(mountsFrom(flags)).flatMap(([place, { mode }]) => (mode === "overlay" ? place : []));
  const asked = Object.keys(REVIEW_FLAGS).find((name) => flags.has(name));
  if (flags.has("force") && !flags.has("apply")) throw new CliError("--force needs --apply");
  if (asked !== undefined && places.length === 0) throw new CliError(`--${asked} needs a --mount without :ro or :rw`);
  return places;
}

/** Runs the commands of -c, or else the file that is the first operand, or else stdin, on the program's own streams. */
export async function runScript(
  shell: Shell,
  flags: Flags,
  [first, ...args]: string[],
  onResult?: (result: RunResult, milliseconds: number) => void,
): Promise<number> {
  const overlays = overlaysFrom(flags);
  const command = flags.last("command");
  const isFromStdin = command === undefined && (first === undefined || first === "-");
  const script = command ?? (isFromStdin ? undefined : (await import("./host-files.js")).readHostFile(first));
  const stdin = new HostInput();
  const stderr = hostOutput("stderr");
  const streams = { stdin, stdout: flags.has("diff") ? stderr : hostOutput("stdout"), stderr };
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
  if (!flags.has("diff") && !flags.has("apply") && !shell.hasUnsavedChanges) return result.exitCode;
  return (await import("./review.js")).review(shell, flags, overlays, result.exitCode);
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
    ...TEST_FLAGS,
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
    const testFlag = Object.keys(TEST_FLAGS).find((name) => flags.has(name));
    if (!flags.has("command") && flags.operands.length === 0 && hasTerminal()) {
      if (names.length > 0) throw new CliError(`at a prompt, type set -o ${names[0]} or put it in ~/.memshrc`);
      const asked = testFlag ?? Object.keys(REVIEW_FLAGS).find((name) => flags.has(name));
      if (asked !== undefined) throw new CliError(`--${asked} needs a script, or -c`);
      return (await import("./interactive.js")).runOnTerminal(flags);
    }
    const log = flags.has("debug") ? await import("./debug.js") : undefined;
    const options = await configured(shellOptionsFrom(flags), log?.debug);
    const use = async (shell: Shell): Promise<number> => {
      await setOptions(shell, names);
      return runScript(shell, flags, flags.operands, log?.debugResult);
    };
    if (testFlag === undefined) return withShell(flags, options, use);
    const { withTestOptions } = await import("./testing-flags.js");
    return withTestOptions(flags, (added) => withShell(flags, { ...options, ...added }, use));
  },
};
