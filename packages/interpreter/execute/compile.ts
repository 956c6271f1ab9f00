// Walks the syntax tree once, into closures.

import type { AndOr, CompoundList, If, ParsedScript, Statement, Subshell } from "unbash";
import { type Awaitable, andThen, each, ensure, Input, Output } from "../../system/index.js";
import { ParseError } from "../errors.js";
import { compileSegments, compileText } from "../expand/word.js";
import type { Compiler } from "../recursion.js";
import type { State } from "../state/state.js";
import { firstFault } from "../syntax/faults.js";
import type { Node } from "../syntax/print.js";
import { Source } from "../syntax/source.js";
import { compileArithmeticCommand, compileCase, compileTestCommand } from "./conditional.js";
import { asCondition, conclude, type Exec, setStatus } from "./flow.js";
import { compileDefinition } from "./functions.js";
import { compileBackground } from "./jobs.js";
import { compileArithmeticFor, compileFor, compileSelect, compileWhile } from "./loops.js";
import { compileCoproc, compilePipeline } from "./pipeline.js";
import { withRedirections } from "./redirect.js";
import { compileSimple } from "./simple.js";
import { reportSignal, runSubshell } from "./subshell.js";

/**
 * A "forked" command is all that a pipeline stage or a job does: the parent runs the DEBUG trap for it and reacts to
 * its status. A "negated" one stands directly under `!`.
 */
export type Role = "plain" | "forked" | "negated";

export const COMPILER: Compiler = {
  command: compileCommand,
  statements: compileStatements,
  substitution: compileSubstitution,
  segments: compileSegments,
  text: compileText,
};

function compileCommand(node: Node, source: Source, role: Role = "plain"): Exec {
  source.countNodes(1, node.pos);
  const before = source.processSubstitutions;
  const command = compileNode(node, source, role);
  if (source.processSubstitutions === before) return command;
  source.processSubstitutions = before;
  return closingSubstitutions(command);
}

function compileNode(node: Node, source: Source, role: Role): Exec {
  switch (node.type) {
    case "Command":
      return compileSimple(node, source, role);
    case "Pipeline":
      return compilePipeline(node, source);
    case "AndOr":
      return compileAndOr(node, source);
    case "CompoundList":
      return compileList(node, source);
    case "BraceGroup":
      return compileList(node.body, source);
    case "Subshell":
      return role === "forked" ? compileList(node.body, source) : compileSubshell(node, source);
    case "Redirected": {
      const inner = role === "forked" && node.command.type === "Subshell" ? node.command.body : node.command;
      return withRedirections(node.redirects, source, compileCommand(inner, source));
    }
    case "If":
      return compileIf(node, source);
    case "While":
      return compileWhile(node, source);
    case "For":
      return compileFor(node, source);
    case "ArithmeticFor":
      return compileArithmeticFor(node, source);
    case "Select":
      return compileSelect(node, source);
    case "Case":
      return compileCase(node, source);
    case "Function":
      return compileDefinition(node, source);
    case "Coproc":
      return compileCoproc(node, source);
    case "TestCommand":
      return compileTestCommand(node, source);
    case "ArithmeticCommand":
      return compileArithmeticCommand(node, source);
  }
}

function closingSubstitutions(command: Exec): Exec {
  return (shell) => {
    const outer = shell.substitutionFds;
    shell.substitutionFds = undefined;
    const close = (): void => {
      for (const fd of shell.substitutionFds ?? []) shell.process.setFd(fd, undefined);
      shell.substitutionFds = outer;
    };
    return ensure(command, close, shell);
  };
}

function compileList(list: CompoundList, source: Source): Exec {
  return compileStatements(list.commands, source);
}

export function compileStatements(statements: readonly Statement[], source: Source): Exec {
  const commands = statements.map(({ command: node, background }) =>
    background
      ? compileBackground({ node, source }, compileCommand(node, source, "forked"))
      : compileCommand(node, source),
  );
  if (commands.length <= 1) return commands[0] ?? ((shell) => setStatus(0, shell));
  return (shell) => andThen(each(commands, runInList, shell), flowOrStatus, shell);
}

function runInList(command: Exec, shell: State): Awaitable<number | undefined> {
  return shell.options.noexec ? undefined : andThen(command(shell), onlyFlow);
}

function onlyFlow(status: number): number | undefined {
  return status < 0 ? status : undefined;
}

function flowOrStatus(flow: number | undefined, shell: State): number {
  return flow ?? shell.status;
}

function compileAndOr({ commands, operators }: AndOr, source: Source): Exec {
  const links = commands.map((node, index): Exec => {
    const compiled = compileCommand(node, source);
    const command = index < operators.length ? asCondition(compiled) : compiled;
    if (index === 0) return command;
    const needsSuccess = operators[index - 1] === "&&";
    return (shell) => ((shell.status === 0) === needsSuccess ? command(shell) : shell.status);
  });
  return (shell) => andThen(each(links, runInList, shell), flowOrStatus, shell);
}

function compileIf(node: If, source: Source): Exec {
  const branches = [node, ...node.elif].map(({ clause, then: body }) => [
    asCondition(compileList(clause, source)),
    compileList(body, source),
  ]);
  const otherwise = compileStatements(node.else?.commands ?? [], source);
  return branches.reduceRight((next: Exec, [test, body]): Exec => {
    const choose = (status: number, shell: State): Awaitable<number> =>
      status < 0 ? status : status === 0 ? body(shell) : next(shell);
    return (shell) => andThen(test(shell), choose, shell);
  }, otherwise);
}

function compileSubshell(node: Subshell, source: Source): Exec {
  const body = compileList(node.body, source);
  const line = source.lineAt(node.end - 1);
  return (shell) => {
    shell.line = line;
    const child = shell.fork();
    child.loopDepth = 0;
    return andThen(runSubshell(child, body), (status) => {
      reportSignal(shell, child.endedBySignal, child.process.pid, { node, source });
      return conclude(status, shell);
    });
  };
}

function compileSubstitution(script: ParsedScript | undefined, position: number, outer: Source): Exec {
  if (script === undefined)
    throw new ParseError("syntax error: substitutions are nested too deeply", outer.lineAt(position));
  const source =
    script.source === undefined ? outer : new Source(script.source, COMPILER, outer.lineAt(position), outer.counters);
  const fault = firstFault(script, source);
  if (fault !== undefined) throw fault.error;
  const { extglobLine, isInline } = source;
  source.isInline = source.counters !== undefined && source.lineAt(script.pos) === source.lineAt(script.end);
  const only = script.commands.length === 1 ? script.commands[0].command : undefined;
  const isFileRead =
    only?.type === "Command" && !only.name && only.prefix.length === 1 && only.redirects[0]?.operator === "<";
  const body = isFileRead
    ? withRedirections(only.redirects, source, copyInput)
    : compileStatements(script.commands, source);
  source.extglobLine = extglobLine;
  source.isInline = isInline;
  return body;
}

/** `$(<file)`. */
function copyInput({ process }: State): Awaitable<number> {
  const input = new Input(process, process.fds[0]);
  return input.stat()?.isDirectory() ? 0 : andThen(input.pipeTo(new Output(process, process.fds[1])), () => 0);
}
