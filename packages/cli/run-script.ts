import { type Shell, VERSION } from "../shell/index.js";
import type { FlagTable } from "./arguments.js";
import { HostInput, hostOutput } from "./host-streams.js";
import { openShell, SHELL_FLAGS, shellOptionsFrom } from "./shell-flags.js";
import type { Subcommand } from "./subcommand.js";

export const SCRIPT_FLAGS: FlagTable = {
  command: { short: "c", value: "COMMANDS", help: "run COMMANDS; NAME becomes $0" },
  ...SHELL_FLAGS,
};

/** Runs `command`, or else the file that is the first operand, or else stdin, on the program's own streams. */
export async function runScript(
  shell: Shell,
  command: string | undefined,
  [first, ...args]: string[],
): Promise<number> {
  const isFromStdin = command === undefined && (first === undefined || first === "-");
  const script = command ?? (isFromStdin ? undefined : (await import("./host-files.js")).readHostFile(first));
  const stdin = new HostInput();
  const streams = { stdin, stdout: hostOutput("stdout"), stderr: hostOutput("stderr") };
  const { exitCode } = await shell.run(script ?? "", {
    ...streams,
    scriptOnStdin: isFromStdin,
    name: isFromStdin ? undefined : first,
    args,
    waitForJobs: true,
  });
  stdin.close();
  return exitCode;
}

export const scriptCommand: Subcommand = {
  usage: `Usage: memsh [OPTION]... [FILE [ARG]...]
       memsh [OPTION]... -c COMMANDS [NAME [ARG]...]
Run a bash script in memory. With no FILE, or with -, read it from standard input.
FILE is read from the host. The script itself sees none of the host's files,
environment or network, unless an option allows it. The exit status is the script's.`,
  flags: { ...SCRIPT_FLAGS, version: { short: "v", help: "show the version" } },
  stopEarly: true,
  async run(flags) {
    if (!flags.has("version"))
      return runScript(openShell(shellOptionsFrom(flags)), flags.last("command"), flags.operands);
    process.stdout.write(`memsh ${VERSION}\n`);
    return 0;
  },
};
