// The programs that are the interpreter itself: bash and sh, and the builtins that also exist as files.

import {
  type Awaitable,
  andThen,
  asksForVersion,
  type Catalog,
  CommandError,
  type Context,
  defineCommand,
  findProgram,
  limitWords,
  type Plugin,
  recover,
  SystemError,
  UsageError,
  versionText,
} from "../system/index.js";
import { BAD_USAGE, type Builtin, startBuiltin } from "./builtins/builtin.js";
import { runSourced } from "./builtins/control.js";
import { changeOption, namedOption } from "./builtins/parameters.js";
import { countersOf } from "./execute/coverage.js";
import { searchPathOf } from "./execute/dispatch.js";
import type { Exec } from "./execute/flow.js";
import { drainFeeds } from "./execute/jobs.js";
import { isBinary, runFromStdin, runMain } from "./execute/script.js";
import { runToEnd } from "./execute/subshell.js";
import { keepIgnoredSignals } from "./execute/traps.js";
import { expandTilde } from "./expand/tilde.js";
import { BASH } from "./language.js";
import { readSource } from "./read-source.js";
import { getScalar, setScalar, unsetVariable } from "./state/access.js";
import { importEnvironment } from "./state/environment.js";
import { OPTION_LETTERS, SET_OPTIONS, SHOPT_OPTIONS } from "./state/options.js";
import { State } from "./state/state.js";

function newShell({ process }: Context): State {
  const environment = process.environment.exported();
  const shell = new State(process, BASH);
  process.onSignal = undefined;
  keepIgnoredSignals(shell);
  importEnvironment(shell, environment);
  shell.lastArgument = getScalar(shell, "BASH") ?? "";
  if (environment.POSIXLY_CORRECT !== undefined) shell.setOption("posix", true);
  return shell;
}

/** No profile is read and no line is edited in any case, so these ask for what is already so. */
const SATISFIED = ["--noprofile", "--noediting"];
const LONG_OPTIONS = new Map([
  ["--posix", "posix"],
  ["--login", "login_shell"],
  ["--verbose", "verbose"],
] as const);

interface Start {
  readonly operands: string[];
  /** What an interactive shell reads first. */
  readonly rcFile: string | undefined;
}

/** Applies the options to the shell. */
function applyOptions(shell: State, args: readonly string[]): Start {
  let rcFile: string | undefined = `${expandTilde(shell, "")}/.bashrc`;
  let at = 0;
  for (; at < args.length && /^[-+]/.test(args[at]); at++) {
    const word = args[at];
    limitWords([word]);
    if (word === "--" || word === "-") return { operands: args.slice(at + 1), rcFile };
    if (word.startsWith("--")) {
      const option = LONG_OPTIONS.get(word as "--posix");
      if (option !== undefined) changeOption(shell, option, true);
      else if (word === "--norc") rcFile = undefined;
      else if (word === "--rcfile" || word === "--init-file") {
        if (++at === args.length) throw new UsageError(`${word}: option requires an argument`);
        rcFile &&= args[at];
      } else if (!SATISFIED.includes(word)) throw new UsageError(`${word}: invalid option`);
      continue;
    }
    for (const letter of word.slice(1)) {
      const option = letter === "l" ? "login_shell" : OPTION_LETTERS.get(letter);
      if ("csi".includes(letter)) shell.session.mode += letter;
      else if (option !== undefined) changeOption(shell, option, word[0] === "-");
      else if (letter !== "o" && letter !== "O") throw new UsageError(`${word[0]}${letter}: invalid option`);
      else
        changeOption(
          shell,
          namedOption(letter === "o" ? SET_OPTIONS : SHOPT_OPTIONS, args[++at] ?? ""),
          word[0] === "-",
        );
    }
  }
  return { operands: args.slice(at), rcFile };
}

function becomeInteractive(shell: State): void {
  shell.writeError("bash: no job control in this shell\n");
  shell.setOption("expand_aliases", true);
  if (!shell.options.vi) shell.setOption("emacs", true);
  const defaults = { PS1: "\\s-\\v\\$ ", PS2: "> ", HISTFILE: `${expandTilde(shell, "")}/.bash_history` };
  for (const [name, value] of Object.entries(defaults))
    if (getScalar(shell, name) === undefined) setScalar(shell, name, value);
}

export function enterScript(shell: State, file: string): void {
  shell.scriptName = file;
  shell.frame = {
    name: "main",
    file,
    callLine: 0,
    args: [file, ...shell.positional],
    caller: undefined,
    isScript: true,
  };
}

function readScript(ctx: Context, path: string): Awaitable<string> {
  const refuse = (error: unknown): never => {
    throw error instanceof SystemError ? new CommandError(error.message, error.code === "ENOENT" ? 127 : 126) : error;
  };
  return recover(() => readSource(ctx.process, path), refuse, undefined);
}

function chooseScript(ctx: Context, shell: State, operands: string[]): Awaitable<Exec> {
  const { session } = shell;
  shell.scriptName = ctx.process.argv[0];
  if (session.mode.includes("c")) {
    const [command, name = shell.scriptName, ...args] = operands;
    if (command === undefined) throw new CommandError("-c: option requires an argument", BAD_USAGE);
    shell.scriptName = name;
    shell.setPositional(args);
    return () => runMain(shell, command);
  }
  if (operands.length === 0 || session.mode.includes("s")) {
    session.mode = `${session.mode.replace("s", "")}s`;
    shell.setPositional(operands);
    return runFromStdin;
  }
  const [file, ...args] = operands;
  shell.setPositional(args);
  enterScript(shell, file);
  const path = ctx.fs.existsSync(file) ? file : (findProgram(ctx.process, file, searchPathOf(shell))?.path ?? file);
  return andThen(readScript(ctx, path), (text) => {
    if (isBinary(text)) throw new CommandError(`${file}: cannot execute binary file`, 126);
    const counters = countersOf(shell, path, text);
    return () => runMain(shell, text, 1, counters);
  });
}

function runStartupFile(shell: State, rcFile: string | undefined): Awaitable<number> {
  const file = shell.options.posix
    ? undefined
    : shell.session.mode.includes("i")
      ? rcFile
      : getScalar(shell, "BASH_ENV");
  const { fs } = shell.process;
  return file && fs.existsSync(file)
    ? andThen(fs.readFile(file, "utf8"), (text) => runSourced(shell, file, text, []))
    : 0;
}

function shellProgram(name: string, summary: string): Plugin {
  return defineCommand({
    name,
    summary,
    operands: { name: "[-c COMMANDS [NAME] | -s | FILE] [ARG]...", many: true, complete: "path" },
    details:
      "Before those it takes the options of set, -O and +O for those of shopt, --posix, --login, --norc and --rcfile.",
    raw: true,
    errorStatus: BAD_USAGE,
    rewrite: (args) => (args[0] === "--version" ? [args[0]] : args),
    async run(ctx, { operands: args }) {
      const { process } = ctx;
      await process.descend();
      const shell = newShell(ctx);
      if (name === "sh") for (const option of ["posix", "xpg_echo"] as const) shell.setOption(option, true);
      const { operands, rcFile } = applyOptions(shell, args);
      const script = await chooseScript(ctx, shell, operands);
      if (shell.session.mode.includes("i")) becomeInteractive(shell);
      else for (const prompt of ["PS1", "PS2"]) unsetVariable(shell, prompt);
      const status = await runToEnd(shell, () =>
        andThen(runStartupFile(shell, rcFile), (flow) => (flow < 0 ? flow : script(shell))),
      );
      if (shell.jobs?.feeds.size) for (const fd of process.fds.keys()) process.setFd(fd, undefined);
      await drainFeeds(shell.jobs, process);
      return status;
    },
  });
}

function builtinProgram(name: string): Plugin {
  const builtin = BASH.builtins.get(name) as Builtin;
  return {
    name,
    spec: { name, summary: builtin.summary, operands: { name: builtin.usage, many: true }, raw: true },
    run(ctx, args) {
      if (name !== "test" && args.length === 1 && args[0] === "--help") {
        return ctx.stdout.write(`Usage: ${name} ${builtin.usage}\n${builtin.summary}.\n`);
      }
      if (name !== "test" && ((args.length === 1 && args[0] === "--version") || asksForVersion(name, args)))
        return ctx.stdout.write(versionText(name));
      const shell = new State(ctx.process, BASH);
      shell.session.mode = "i";
      shell.scriptName = "";
      return startBuiltin(
        builtin,
        { argv: [name, ...args], arrays: undefined, isLast: true, redirected: undefined },
        shell,
      );
    },
  };
}

export const interpreterPrograms: Catalog = {
  bash: async () => ({ plugin: shellProgram("bash", "Run a script in a new shell") }),
  sh: async () => ({ plugin: shellProgram("sh", "Run a script in a new shell that follows POSIX more closely") }),
  ...Object.fromEntries(["test", "[", "kill"].map((name) => [name, async () => ({ plugin: builtinProgram(name) })])),
};
