import { type Awaitable, andThen, CommandError, splitLines, UsageError } from "../../system/index.js";
import { getScalar } from "../state/access.js";
import type { State } from "../state/state.js";
import { type Builtin, type Invocation, numericOperand } from "./builtin.js";

/** The list outlives runs and their budgets, so it has a bound of its own. */
const MOST_CHARACTERS = 2 ** 22;
const MOST_ENTRIES = 10_000;

function add(entries: string[], added: readonly string[]): void {
  const size = [...entries, ...added].reduce((sum, entry) => sum + entry.length, 0);
  if (size > MOST_CHARACTERS || entries.length + added.length > MOST_ENTRIES)
    throw new CommandError(`the list holds at most ${MOST_ENTRIES} entries and ${MOST_CHARACTERS} characters`);
  entries.push(...added);
}

function remove(entries: string[], range: string): void {
  const [, from, to = from] = /^(-?\d+)(?:-(-?\d+))?$/.exec(range) ?? [];
  const [first, last] = [from, to].map(Number).map((place) => (place < 0 ? entries.length + place : place - 1));
  if (!(first >= 0 && first <= last && last < entries.length))
    throw new CommandError(`${range}: history position out of range`);
  entries.splice(first, last - first + 1);
}

function transfer({ shell, operands }: Invocation, entries: string[], letter: string): Awaitable<void> {
  const { fs } = shell.process;
  const file = operands[0] ?? getScalar(shell, "HISTFILE") ?? `${getScalar(shell, "HOME")}/.bash_history`;
  if (letter === "w") return fs.writeFileSync(file, entries.map((entry) => `${entry}\n`).join(""));
  return andThen(fs.readFile(file, "utf8"), (text) => add(entries, splitLines(text)));
}

function list(invocation: Invocation, entries: readonly string[]): Awaitable<void> {
  const count = numericOperand(invocation);
  if (count === null) return undefined;
  const lines = entries.map((entry, index) => `${String(index + 1).padStart(5)}  ${entry}`);
  return invocation.printLines(lines.slice(Math.max(0, lines.length - Number(count ?? Infinity))));
}

const history: Builtin = {
  name: "history",
  usage: "[-c] [-d offset] [n] or history -rw [filename] or history -s arg [arg...]",
  summary: "List or edit the commands that were typed",
  options: "cd:rws",
  keepsArguments: true,
  run(invocation, { session, process }: State) {
    const { flags, operands } = invocation;
    session.history ??= [];
    // The list is no part of what a dry run takes back.
    const entries = process.machine.isDryRun ? [...session.history] : session.history;
    if (flags.has("r") && flags.has("w")) throw new UsageError("cannot use more than one of -rw");
    if (flags.has("c")) entries.length = 0;
    if (flags.has("d")) return remove(entries, flags.get("d") as string);
    if (flags.has("s")) return add(entries, operands.length === 0 ? [] : [operands.join(" ")]);
    const direction = invocation.lastOf("rw");
    if (direction !== undefined) return transfer(invocation, entries, direction);
    return flags.has("c") ? undefined : list(invocation, entries);
  },
};

export const historyBuiltins: readonly Builtin[] = [history];
