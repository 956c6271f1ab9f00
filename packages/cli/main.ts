#!/usr/bin/env node
import { VERSION } from "../shell/index.js";
import { CliError, parseArguments } from "./arguments.js";
import { runScript } from "./run-script.js";

const HELP = `Usage: memsh [OPTION]... [FILE [ARG]...]
       memsh [OPTION]... -c COMMANDS [NAME [ARG]...]
Run a bash script in memory. With no FILE, or with -, read it from standard input.

  -c, --command COMMANDS  run COMMANDS; NAME becomes $0
      --timeout SECONDS   stop the script after this long (30); 0 for never
      --limit NAME=VALUE  change another limit, such as memoryBytes
  -h, --help              show this help
  -v, --version           show the version

FILE is read from the host. The script itself sees none of the host's files,
environment or network. The exit status is the script's.
`;

async function main(argv: string[]): Promise<number> {
  const parsed = parseArguments(argv);
  if (!parsed.help && !parsed.version) return runScript(parsed);
  process.stdout.write(parsed.help ? HELP : `memsh ${VERSION}\n`);
  return 0;
}

main(process.argv.slice(2)).then(
  (status) => {
    process.exitCode = status;
  },
  (error) => {
    if (!(error instanceof CliError)) throw error;
    process.stderr.write(`memsh: ${error.message}\n`);
    process.exitCode = error.status;
  },
);
