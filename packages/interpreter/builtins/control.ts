// Builtins that steer execution.

import {
  type Awaitable,
  andThen,
  CommandError,
  DEFAULT_PATH,
  ensure,
  joinPath,
  missingProgram,
  UsageError,
} from "../../system/index.js";
import { cleanSource, decode } from "../../text/index.js";
import { evaluateText } from "../arithmetic/evaluate.js";
import { countersOf } from "../execute/coverage.js";
import {
  type Call,
  dispatchPastFunctions,
  findBuiltin,
  locateProgram,
  NOT_FOUND,
  runExternal,
  searchPathOf,
} from "../execute/dispatch.js";
import { BREAK, CONTINUE, exitWith, noteFailure, RETURN } from "../execute/flow.js";
import { finishCall } from "../execute/functions.js";
import { runSource } from "../execute/script.js";
import { exitInPlace } from "../execute/subshell.js";
import { restoreTraps, suspendTraps } from "../execute/traps.js";
import { readSource } from "../read-source.js";
import type { State } from "../state/state.js";
import { BAD_USAGE, type Builtin, type Invocation, numericOperand, runBuiltin } from "./builtin.js";
import { describeCommands } from "./lookup.js";

function constant(name: string, status: number, isSpecial = false): Builtin {
  return { name, usage: "", summary: `Do nothing, and give status ${status}`, isSpecial, run: () => status };
}

function loopControl(name: string, flow: number, summary: string): Builtin {
  return {
    name,
    usage: "[n]",
    summary,
    isSpecial: true,
    run(invocation, shell) {
      if (shell.loopDepth === 0) return invocation.fail("only meaningful in a `for', `while', or `until' loop", 0);
      const count = numericOperand(invocation);
      if (count === null) return exitWith(shell, shell.status | 128);
      const isValid = count === undefined || count > 0;
      if (!isValid) invocation.fail(`${count}: loop count out of range`);
      shell.loopsToLeave = isValid ? Math.min(Number(count ?? 1), shell.loopDepth) : shell.loopDepth;
      shell.status = shell.pipeStatus = invocation.status;
      return isValid ? flow : BREAK;
    },
  };
}

function statusOperand(invocation: Invocation, usual: number): number {
  const value = numericOperand(invocation);
  return value === null ? BAD_USAGE : value === undefined ? usual : Number(BigInt.asUintN(8, BigInt(value)));
}

/** The last status, except that in some traps bash takes the one from before the trap. */
function usualStatus(shell: State, looksBack: (trap: string) => boolean): number {
  const trap = shell.runningTraps.at(-1);
  return trap !== undefined && looksBack(trap) ? (shell.statusBeforeTrap ?? shell.status) : shell.status;
}

const exit: Builtin = {
  name: "exit",
  usage: "[n]",
  summary: "End the shell, with status N or that of the last command",
  isSpecial: true,
  run(invocation, shell) {
    const status = statusOperand(
      invocation,
      usualStatus(shell, (trap) => trap === "EXIT"),
    );
    noteFailure(shell, status);
    return exitInPlace(shell, status);
  },
};

const logout: Builtin = {
  name: "logout",
  usage: "[n]",
  summary: "End a login shell",
  run: (invocation, shell) =>
    shell.options.login_shell ? exit.run(invocation, shell) : invocation.fail("not login shell: use `exit'"),
};

const returnBuiltin: Builtin = {
  name: "return",
  usage: "[n]",
  summary: "End a function or a sourced file, with status N or that of the last command",
  isSpecial: true,
  run(invocation, shell) {
    const status = statusOperand(
      invocation,
      usualStatus(shell, (trap) => trap !== "DEBUG"),
    );
    if (shell.frame === undefined || shell.frame.isScript) {
      throw new CommandError("can only `return' from a function or sourced script", BAD_USAGE);
    }
    shell.status = status;
    noteFailure(shell, status);
    return RETURN;
  },
};

function restoreLastArgument(flow: number, { shell, call: { argv } }: Invocation): number {
  shell.lastArgument = argv[argv.length - 1];
  return flow;
}

const evalBuiltin: Builtin = {
  name: "eval",
  usage: "[arg ...]",
  summary: "Join the arguments and run them as commands",
  options: "",
  isSpecial: true,
  run: (invocation, shell) =>
    andThen(runSource(shell, invocation.operands.join(" "), shell.line), restoreLastArgument, invocation),
};

function findSourced(shell: State, name: string): string {
  if (name.includes("/") || !shell.options.sourcepath) return name;
  const onPath = searchPathOf(shell)
    .split(":")
    .map((directory) => joinPath(directory, name));
  const { fs } = shell.process;
  return onPath.find((path) => fs.tryStat(path)?.isFile() && fs.commandAt(path) === undefined) ?? name;
}

/** Runs a file's text in the current shell. */
export function runSourced(shell: State, file: string, text: string, args: readonly string[]): Awaitable<number> {
  const { frame, line, args: outerArgs, argStart } = shell;
  shell.frame = { name: "source", file, callLine: line, args: [file, ...args], caller: frame, isSourced: true };
  if (args.length > 0) shell.setPositional(args);
  const suspended = suspendTraps(shell, shell.options.functrace ? [] : ["DEBUG"]);
  const leave = (): void => {
    Object.assign(shell, { frame, line });
    // A `set --` in the file lasts, unless it is inside a function.
    if (args.length > 0 && (shell.args === args || shell.variables.scope?.locals))
      Object.assign(shell, { args: outerArgs, argStart });
    restoreTraps(shell, suspended);
  };
  return andThen(
    ensure(() => runSource(shell, cleanSource(text), 1, countersOf(shell, file, text)), leave, undefined),
    finishCall,
    shell,
  );
}

async function sourceUrl(shell: State, url: string, args: readonly string[]): Promise<number> {
  const { fetchScript } = await import("../../system/network/index.js");
  return runSourced(shell, url, decode(await fetchScript(shell.process, url)), args);
}

function sourcing(name: string): Builtin {
  return {
    name,
    usage: "filename [arguments]",
    summary: "Run the commands of a file in this shell",
    options: "",
    isSpecial: true,
    run(invocation, shell) {
      const [file, ...args] = invocation.operands;
      if (file === undefined) throw new UsageError("filename argument required");
      if (/^https?:\/\//i.test(file)) return sourceUrl(shell, file, args);
      const path = findSourced(shell, file);
      return andThen(readSource(shell.process, path), (text) =>
        andThen(runSourced(shell, path, text, args), restoreLastArgument, invocation),
      );
    },
  };
}

const exec: Builtin = {
  name: "exec",
  usage: "[-cl] [-a name] [command [argument ...]] [redirection ...]",
  summary: "Replace the shell with a program or, with none, make the redirections last",
  options: "cla:",
  isSpecial: true,
  run(invocation, shell) {
    const { operands, call, flags } = invocation;
    if (operands.length === 0) return call.redirected?.keep();
    const [name, ...args] = operands;
    const program = locateProgram(shell, name, 0);
    if (program === undefined && !name.includes("/")) {
      invocation.fail(`${name}: not found`, NOT_FOUND);
      return shell.options.execfail ? NOT_FOUND : exitWith(shell, NOT_FOUND);
    }
    const process = shell.process.fork();
    if (flags.has("c")) process.environment = { exported: () => Object.create(null) };
    const shownName = (flags.has("l") ? "-" : "") + (flags.get("a") ?? name);
    if (program?.executable) shell.traps = { ...shell.traps, EXIT: undefined };
    const running = runExternal(shell, program ?? missingProgram(name), [shownName, ...args], process);
    return andThen(running, (status) =>
      shell.options.execfail && !program?.executable ? status : exitWith(shell, status),
    );
  },
};

function innerCall({ call, operands }: Invocation): Call {
  return { argv: operands, arrays: undefined, isLast: false, redirected: call.redirected, isProtected: true };
}

const command: Builtin = {
  name: "command",
  usage: "[-pVv] command [arg ...]",
  summary: "Run or describe a command, passing over functions",
  options: "pVv",
  run(invocation, shell) {
    const searchPath = invocation.has("p") ? DEFAULT_PATH : undefined;
    const style = invocation.lastOf("vV");
    if (invocation.operands.length === 0) return 0;
    if (style !== undefined) return describeCommands(invocation, style === "V", searchPath);
    return dispatchPastFunctions(innerCall(invocation), shell, searchPath);
  },
};

const builtin: Builtin = {
  name: "builtin",
  usage: "[shell-builtin [arg ...]]",
  summary: "Run a builtin, passing over functions",
  options: "",
  run(invocation, shell) {
    const [name] = invocation.operands;
    if (name === undefined) return 0;
    const found = findBuiltin(shell, name);
    if (found === undefined) throw new CommandError(`${name}: not a shell builtin`);
    return runBuiltin(found, innerCall(invocation), shell);
  },
};

const letBuiltin: Builtin = {
  name: "let",
  usage: "arg [arg ...]",
  summary: "Evaluate arithmetic; succeed if the last value is not 0",
  run({ operands }, shell) {
    const expressions = operands[0] === "--" ? operands.slice(1) : operands;
    if (expressions.length === 0) throw new CommandError("expression expected");
    return expressions.map((expression) => evaluateText(shell, expression)).at(-1) === 0 ? 1 : 0;
  },
};

const caller: Builtin = {
  name: "caller",
  usage: "[expr]",
  summary: "Show where the current function, or the one EXPR calls back, was called",
  run(invocation, shell) {
    const count = numericOperand(invocation);
    if (count === null) return BAD_USAGE;
    let { frame } = shell;
    for (let left = Number(count ?? 0); left > 0 && frame !== undefined; left--) frame = frame.caller;
    if (frame === undefined || (count !== undefined && frame.caller === undefined)) return 1;
    const { name, file = "NULL" } = frame.caller ?? {};
    return invocation.print(
      count === undefined ? `${frame.callLine} ${file}\n` : `${frame.callLine} ${name} ${file}\n`,
    );
  },
};

export const controlBuiltins: readonly Builtin[] = [
  constant(":", 0, true),
  constant("true", 0),
  constant("false", 1),
  loopControl("break", BREAK, "Leave the N innermost loops"),
  loopControl("continue", CONTINUE, "Start the next turn of the Nth innermost loop"),
  sourcing("source"),
  sourcing("."),
  exit,
  logout,
  returnBuiltin,
  evalBuiltin,
  exec,
  command,
  builtin,
  letBuiltin,
  caller,
];
