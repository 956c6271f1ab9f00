import { readFileSync } from "node:fs";
import { Shell } from "../shell/index.js";
import { type CliArguments, CliError } from "./arguments.js";
import { HostInput, hostOutput } from "./host-streams.js";

interface Script {
  readonly text: string | Uint8Array;
  readonly name?: string;
  readonly args: string[];
}

function chooseScript({ command, operands: [first, ...args] }: CliArguments): Script {
  if (command !== undefined) return { text: command, name: first, args };
  // This bash reads no further than each command, so that commands can read the same input.
  if (first === undefined || first === "-") return { text: 'SHLVL=0 exec -a memsh bash -s -- "$@"', args };
  try {
    return { text: readFileSync(first), name: first, args };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new CliError(
      `cannot read ${first}: ${message.replace(/^\w+: |, \w+( '.*')?$/g, "")}`,
      code === "ENOENT" ? 127 : 126,
    );
  }
}

export async function runScript(parsed: CliArguments): Promise<number> {
  const { text, name, args } = chooseScript(parsed);
  const stdin = new HostInput();
  const shell = new Shell({ limits: parsed.limits });
  const options = { name, args, stdin, stdout: hostOutput("stdout"), stderr: hostOutput("stderr"), waitForJobs: true };
  const { exitCode } = await shell.run(text, options);
  stdin.close();
  return exitCode;
}
