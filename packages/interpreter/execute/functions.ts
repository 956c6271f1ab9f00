import type { Function as FunctionNode } from "unbash";
import { type Awaitable, andThen, ensure, recover } from "../../system/index.js";
import { isSpecialBuiltin } from "../builtins/builtin.js";
import { ShellError } from "../errors.js";
import { getScalar } from "../state/access.js";
import { type ShellFunction, setFunction } from "../state/functions.js";
import { SET_OPTIONS } from "../state/options.js";
import { noteChange } from "../state/special-variables.js";
import { type Frame, NO_TRAPS, type State, type Traps } from "../state/state.js";
import { EXPORTED, READONLY, SAVED_OPTIONS, type Scope, TRACED } from "../state/variables.js";
import type { Source } from "../syntax/source.js";
import { counted } from "./coverage.js";
import { conclude, type Exec, exitWith, RETURN } from "./flow.js";
import { reportInPassing } from "./subshell.js";
import { restoreTraps, runTrap, suspendTraps } from "./traps.js";

export function compileDefinition(node: FunctionNode, source: Source): Exec {
  const name = node.name.text;
  const body = { node: node.body, source };
  const line = source.lineAt(node.pos);
  const run = counted(source.counters?.definition(line, name), source.compiler.command(node.body, source));
  return (shell) => {
    const flags = (shell.tables.functions.get(name)?.flags ?? 0) | (shell.options.allexport ? EXPORTED : 0);
    const file = shell.frame?.file ?? (shell.session.mode.includes("s") ? "main" : "environment");
    shell.line = line;
    if (shell.options.posix && isSpecialBuiltin(shell, name)) {
      shell.warn(`\`${name}': is a special builtin`);
      return exitWith(shell, 2);
    }
    const problem = /[$`'"\\]/.test(name)
      ? `\`${name}': not a valid identifier`
      : flags & READONLY
        ? `${name}: readonly function`
        : "";
    if (problem) shell.warn(problem);
    else setFunction(shell, name, { body, run, file, line, flags });
    return conclude(problem ? 1 : 0, shell);
  };
}

/** A call in progress, with what it must put back. */
class Activation implements Frame {
  readonly name: string;
  readonly file: string;
  readonly callLine: number;
  readonly caller: Frame | undefined;
  readonly outerArgs: readonly string[];
  readonly outerArgStart: number;
  readonly outerLoopDepth: number;
  readonly outerOptionColumn: number;
  suspended: Traps | undefined = undefined;

  constructor(
    readonly shell: State,
    readonly definition: ShellFunction,
    readonly args: readonly string[],
  ) {
    this.name = args[0];
    this.file = definition.file;
    this.callLine = shell.line;
    this.caller = shell.frame;
    this.outerArgs = shell.args;
    this.outerArgStart = shell.argStart;
    this.outerLoopDepth = shell.loopDepth;
    this.outerOptionColumn = shell.optionColumn;
  }
}

export function callFunction(shell: State, definition: ShellFunction, argv: readonly string[]): Awaitable<number> {
  if (shell.variables.scope?.locals !== undefined) checkNesting(shell, argv[0]);
  const call = new Activation(shell, definition, argv);
  shell.frame = call;
  shell.args = argv;
  shell.argStart = 1;
  shell.loopDepth = 0;
  shell.variables.enterScope("function");
  if (shell.traps !== NO_TRAPS) {
    const { errtrace, functrace } = shell.options;
    call.suspended = suspendTraps(shell, [
      ...(errtrace ? [] : ["ERR"]),
      ...(functrace || definition.flags & TRACED ? [] : ["DEBUG", "RETURN"]),
    ]);
  }
  return ensure(enter, leave, call);
}

function checkNesting(shell: State, name: string): void {
  const limit = Number(getScalar(shell, "FUNCNEST") ?? 0);
  if (!(limit > 0)) return;
  let depth = 0;
  for (let frame = shell.frame; frame !== undefined; frame = frame.caller) if (frame instanceof Activation) depth++;
  if (depth >= limit) throw new ShellError(`${name}: maximum function nesting level exceeded (${limit})`);
}

function enter(call: Activation): Awaitable<number> {
  const { shell, definition } = call;
  const pause = shell.process.descend();
  if (pause !== undefined || shell.traps.DEBUG === undefined) return andThen(pause, runBody, call);
  shell.line = definition.body.source.lineAt(definition.body.node.pos);
  return andThen(runTrap(shell, "DEBUG"), runBody, call);
}

function runBody(_: unknown, call: Activation): Awaitable<number> {
  return andThen(recover(runDefinition, reportInPassing, call), afterBody, call);
}

function runDefinition({ definition, shell }: Activation): Awaitable<number> {
  return definition.run(shell);
}

function afterBody(flow: number, { definition: { body }, shell }: Activation): Awaitable<number> {
  if (flow >= 0 && shell.traps.RETURN !== undefined) shell.line = body.source.lineAt(body.node.pos);
  return finishCall(flow, shell);
}

/** Ends a function or a sourced file. */
export function finishCall(flow: number, shell: State): Awaitable<number> {
  if (flow < 0 && flow !== RETURN) return flow;
  return shell.traps.RETURN === undefined ? shell.status : andThen(runTrap(shell, "RETURN"), afterReturnTrap, shell);
}

function afterReturnTrap(flow: number, shell: State): number {
  return flow < 0 && flow !== RETURN ? flow : shell.status;
}

/** Undoes the effects of the locals that have any. */
function leaveWatched({ shell, outerOptionColumn }: Activation, scope: Scope): void {
  for (const name of scope.names) {
    const value = shell.variables.findIn(name, scope)?.value;
    if (name === "OPTIND") shell.optionColumn = outerOptionColumn;
    else if (name !== SAVED_OPTIONS) noteChange(shell, name);
    else if (typeof value === "string")
      for (const option of SET_OPTIONS) shell.setOption(option, value.split(":").includes(option));
  }
}

function leave(call: Activation): void {
  const { shell, args } = call;
  shell.process.depth--;
  if (shell.variables.scope?.hasWatched) leaveWatched(call, shell.variables.scope);
  shell.variables.leaveScope();
  shell.frame = call.caller;
  shell.args = call.outerArgs;
  shell.argStart = call.outerArgStart;
  shell.loopDepth = call.outerLoopDepth;
  shell.line = call.callLine;
  shell.lastArgument = args[args.length - 1];
  restoreTraps(shell, call.suspended);
}
