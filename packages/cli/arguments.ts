import minimist from "minimist";
import { DEFAULT_LIMITS, type Limits } from "../shell/index.js";

/** A fault in how the program was called. */
export class CliError extends Error {
  constructor(
    message: string,
    readonly status = 2,
  ) {
    super(message);
  }
}

export interface CliArguments {
  readonly help: boolean;
  readonly version: boolean;
  readonly command: string | undefined;
  readonly limits: Partial<Limits>;
  readonly operands: string[];
}

function positive(text: string, what: string): number {
  if (text.trim() === "" || !(Number(text) >= 0)) throw new CliError(`${what} needs a number, not "${text}"`);
  return Number(text) || Infinity;
}

function parseLimit(setting: string): [string, number] {
  const [name, value = ""] = setting.split("=");
  if (!Object.hasOwn(DEFAULT_LIMITS, name)) {
    throw new CliError(`unknown limit "${name}"; the known ones are ${Object.keys(DEFAULT_LIMITS).join(", ")}`);
  }
  return [name, positive(value, `--limit ${name}`)];
}

export function parseArguments(argv: string[]): CliArguments {
  const flagged = minimist(argv, {
    string: ["command", "timeout", "limit", "_"],
    boolean: ["help", "version"],
    alias: { c: "command", h: "help", v: "version" },
    stopEarly: true,
    "--": true,
    unknown(word) {
      if (/^-./.test(word)) throw new CliError(`unknown option ${word}; see memsh --help`);
      return true;
    },
  });
  const [command, timeout] = [flagged.command, flagged.timeout].map((value) => [value].flat().at(-1));
  if (command === "" && !argv.includes("")) throw new CliError("-c needs the commands to run");
  const limits: Partial<Limits> = Object.fromEntries([flagged.limit ?? []].flat().map(parseLimit));
  if (timeout !== undefined) limits.timeoutMs = 1000 * positive(timeout, "--timeout");
  // minimist takes out the first `--` wherever it is, though after an operand it is the script's.
  const dashes = flagged._.length > 0 && argv.includes("--") ? ["--"] : [];
  return {
    help: flagged.help,
    version: flagged.version,
    command,
    limits,
    operands: [...flagged._, ...dashes, ...(flagged["--"] ?? [])],
  };
}
