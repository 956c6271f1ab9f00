import { type Awaitable, andThen, CommandError, UsageError } from "../../system/index.js";
import { echoText, partOf, shellPrintf } from "../../text/index.js";
import { parseReference, setReference, setScalar } from "../state/access.js";
import { BAD_USAGE, type Builtin, type Invocation } from "./builtin.js";

function print(text: string, invocation: Invocation): Awaitable<void> {
  return invocation.print(text);
}

const echo: Builtin = {
  name: "echo",
  usage: "[-neE] [arg ...]",
  summary: "Print the arguments; -n leaves out the newline, and -e reads backslash escapes",
  run(invocation, { options: { xpg_echo, posix }, process }) {
    const { operands } = invocation;
    // A strict POSIX echo takes no options, so they are shielded behind an argument that is then cut off.
    if (xpg_echo && posix && operands.length > 0)
      return andThen(echoText(["", ...operands], true, process), (text) => invocation.print(text.slice(1)));
    return andThen(echoText(operands, xpg_echo, process), print, invocation);
  },
};

const printf: Builtin = {
  name: "printf",
  usage: "[-v var] format [arguments]",
  summary: "Print the arguments under a format, or with -v assign the result",
  options: "v:",
  run(invocation, shell) {
    const { argv } = invocation.call;
    const format = argv[invocation.start];
    const name = invocation.flags.get("v");
    const target = name === undefined ? undefined : parseReference(name);
    if (name !== undefined && target === undefined)
      throw new CommandError(`\`${name}': not a valid identifier`, BAD_USAGE);
    if (format === undefined) throw new UsageError("a format is required");
    const { clock } = shell.process.machine;
    const printed = shellPrintf(format, argv.slice(invocation.start + 1), {
      dialect: "bash",
      timeZone: format.includes(")T") ? (shell.exported().TZ ?? "UTC") : "UTC",
      time: (atStart) => clock.now() - (atStart ? clock.elapsedMs() - shell.session.startedAt : 0),
      meter: shell.process,
      assign: (variable, value) => setScalar(shell, variable, String(value)),
    });
    return andThen(printed, ({ text, errors, failed }) => {
      for (const error of errors) invocation.fail(error, 0);
      invocation.status = failed ? 1 : 0;
      if (target === undefined) return invocation.print(text);
      setReference(shell, target, partOf(text, text.split("\0", 1)[0]));
    });
  },
};

export const printBuiltins: readonly Builtin[] = [echo, printf];
