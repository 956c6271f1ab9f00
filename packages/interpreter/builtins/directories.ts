import {
  type Awaitable,
  andThen,
  CommandError,
  joinPath,
  resolveLexically,
  SystemError,
  UsageError,
} from "../../system/index.js";
import { abbreviateHome, stackPosition } from "../expand/tilde.js";
import { getScalar, setScalar } from "../state/access.js";
import type { State } from "../state/state.js";
import type { Builtin, Invocation } from "./builtin.js";

/** The path with `..` taken by text, provided that what each `..` undoes exists. */
function logicalPath(shell: State, path: string): string | undefined {
  const names = path.split("/");
  const isSound = (name: string, index: number): boolean =>
    name !== ".." ||
    index === 0 ||
    shell.process.fs.existsSync(resolveLexically(shell.logicalCwd, names.slice(0, index).join("/") || "/"));
  return names.every(isSound) ? resolveLexically(shell.logicalCwd, path) : undefined;
}

export function changeDirectory(shell: State, path: string, isPhysical = shell.options.physical): void {
  const { process } = shell;
  const logical = isPhysical ? undefined : logicalPath(shell, path);
  const usable = logical !== undefined && process.fs.tryStat(logical)?.isDirectory() ? logical : undefined;
  try {
    process.fs.chdir(usable ?? path);
  } catch (error) {
    throw error instanceof SystemError ? new CommandError(`${path}: ${error.reason}`) : error;
  }
  const previous = getScalar(shell, "PWD") ?? shell.logicalCwd;
  shell.logicalCwd = usable ?? process.cwd;
  setScalar(shell, "OLDPWD", previous);
  setScalar(shell, "PWD", shell.logicalCwd);
}

function required(shell: State, name: string): string {
  const value = getScalar(shell, name);
  if (value === undefined) throw new CommandError(`${name} not set`);
  return value;
}

/** Where CDPATH or `cdable_vars` lead, if anywhere. */
function searchFor(shell: State, path: string): string | undefined {
  const isDirectory = (candidate: string): boolean => shell.process.fs.tryStat(candidate)?.isDirectory() ?? false;
  const bases = /^(\/|\.\.?(\/|$))/.test(path) ? undefined : getScalar(shell, "CDPATH")?.split(":");
  const base = bases?.find((directory) => isDirectory(joinPath(directory, path)));
  if (base !== undefined) return base === "" ? undefined : joinPath(base, path);
  return shell.options.cdable_vars && !isDirectory(path) ? getScalar(shell, path) : undefined;
}

function wantsPhysical(invocation: Invocation): boolean {
  return (invocation.lastOf("LP") ?? (invocation.shell.options.physical ? "P" : "L")) === "P";
}

/** Changes directory as `cd` does, and prints the new one unless it is the one that was named. */
function goTo(invocation: Invocation, given: string | undefined): Awaitable<void> {
  const { shell } = invocation;
  const path = given === undefined ? required(shell, "HOME") : given === "-" ? required(shell, "OLDPWD") : given;
  const found = path === given ? searchFor(shell, path) : undefined;
  changeDirectory(shell, (found ?? path) || ".", wantsPhysical(invocation));
  if (given === "-" || found !== undefined) return invocation.print(`${shell.logicalCwd}\n`);
}

const cd: Builtin = {
  name: "cd",
  usage: "[-L|-P [-e]] [dir]",
  summary: "Change the working directory; by default to HOME, and with - to the previous one",
  options: "LPe",
  run(invocation) {
    const [given, extra] = invocation.operands;
    if (extra !== undefined) throw new CommandError("too many arguments");
    return goTo(invocation, given);
  },
};

const pwd: Builtin = {
  name: "pwd",
  usage: "[-LP]",
  summary: "Print the working directory; with -P, without symbolic links",
  options: "LP",
  run: (invocation, shell) =>
    invocation.print(`${wantsPhysical(invocation) ? shell.process.fs.realpathSync(".") : shell.logicalCwd}\n`),
};

interface StackArguments {
  letters: string;
  /** What `+N` or `-N` picks. */
  position?: number;
  path?: string;
}

function parseStackArguments({ operands, shell }: Invocation, letters: string, takesPath: boolean): StackArguments {
  const parsed: StackArguments = { letters: "" };
  for (const [index, word] of operands.entries()) {
    const isOperand = operands.slice(0, index).includes("--") || word === "-" || !/^[-+]/.test(word);
    if (isOperand && !takesPath) throw new UsageError(`${word}: invalid argument`);
    if (isOperand && parsed.path !== undefined) throw new CommandError("too many arguments");
    if (isOperand) parsed.path = word;
    else if (word.length === 2 && word[0] === "-" && letters.includes(word[1])) parsed.letters += word[1];
    else if (/^[-+]\d+$/.test(word)) {
      parsed.position = stackPosition(shell, word);
      if (parsed.position === undefined)
        throw new CommandError(
          shell.directoryStack.length === 0 ? "directory stack empty" : `${word}: directory stack index out of range`,
        );
    } else if (word !== "--") throw new UsageError(`${word}: invalid number`);
  }
  return parsed;
}

function wholeStack(shell: State): string[] {
  return [shell.logicalCwd, ...shell.directoryStack];
}

/** Makes `stack` the directory stack, going to its top unless `stays`, and prints it. */
function replaceStack(invocation: Invocation, stack: readonly string[], stays: boolean): Awaitable<void> {
  const { shell } = invocation;
  if (!stays) changeDirectory(shell, stack[0]);
  shell.directoryStack = stack.slice(1);
  return invocation.print(
    `${wholeStack(shell)
      .map((path) => abbreviateHome(shell, path))
      .join(" ")}\n`,
  );
}

const pushd: Builtin = {
  name: "pushd",
  usage: "[-n] [+N | -N | dir]",
  summary: "Go to a directory and remember this one, or rotate the stack",
  keepsArguments: true,
  run(invocation, shell) {
    const { letters, position, path } = parseStackArguments(invocation, "n", true);
    const [top, ...rest] = wholeStack(shell);
    const stays = letters !== "";
    if (position !== undefined) {
      const rotated = [top, ...rest, top, ...rest].slice(position, position + rest.length + 1);
      if (!stays) return replaceStack(invocation, rotated, false);
      shell.directoryStack = rotated.slice(1);
      return;
    }
    if (stays) return path === undefined ? undefined : replaceStack(invocation, [top, path, ...rest], true);
    if (path === undefined && rest.length === 0) throw new CommandError("no other directory");
    if (path === undefined) return replaceStack(invocation, [rest[0], top, ...rest.slice(1)], false);
    return andThen(goTo(invocation, path), () => replaceStack(invocation, [shell.logicalCwd, top, ...rest], true));
  },
};

const popd: Builtin = {
  name: "popd",
  usage: "[-n] [+N | -N]",
  summary: "Drop a directory from the stack, and go to the new top",
  run(invocation, shell) {
    const { letters, position = 0 } = parseStackArguments(invocation, "n", false);
    if (shell.directoryStack.length === 0) throw new CommandError("directory stack empty");
    const dropped = position === 0 && letters !== "" ? 1 : position;
    return replaceStack(invocation, wholeStack(shell).toSpliced(dropped, 1), dropped > 0);
  },
};

const dirs: Builtin = {
  name: "dirs",
  usage: "[-clpv] [+N] [-N]",
  summary: "Show or clear the directory stack",
  run(invocation, shell) {
    const { letters, position } = parseStackArguments(invocation, "clpv", false);
    if (letters.includes("c")) {
      shell.directoryStack = [];
      return 0;
    }
    const shown = wholeStack(shell).map(
      (path, index) =>
        (letters.includes("v") ? `${String(index).padStart(2)}  ` : "") +
        (letters.includes("l") ? path : abbreviateHome(shell, path)),
    );
    return invocation.print(
      `${position === undefined ? shown.join(/[pv]/.test(letters) ? "\n" : " ") : shown[position]}\n`,
    );
  },
};

export const directoryBuiltins: readonly Builtin[] = [cd, pwd, pushd, popd, dirs];
