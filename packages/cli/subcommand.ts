import { describeFlags, type Flags, type FlagTable, parseFlags } from "./arguments.js";

export interface Subcommand {
  /** The start of its help, from "Usage:" on. */
  readonly usage: string;
  readonly flags: FlagTable;
  /** Whether all that follows the first operand is left alone. */
  readonly stopEarly?: boolean;
  /** Gives the exit status. */
  run(flags: Flags): Promise<number>;
}

export async function runSubcommand(
  { usage, flags, stopEarly = false, run }: Subcommand,
  argv: string[],
): Promise<number> {
  const table: FlagTable = { ...flags, help: { short: "h", help: "show this help" } };
  const parsed = parseFlags(argv, table, stopEarly);
  if (!parsed.has("help")) return run(parsed);
  process.stdout.write(`${usage}\n\n${describeFlags(table)}`);
  return 0;
}
