// Runs source text: a script, a sourced file, an `eval` string or a trap.

import {
  type Awaitable,
  andThen,
  type Counters,
  DEFAULT_LIMITS,
  ensure,
  Input,
  recover,
  repeat,
} from "../../system/index.js";
import { cleanSource, costOfVisiting, memoize } from "../../text/index.js";
import { AbandonLine } from "../builtins/builtin.js";
import { FatalError, OverlookedError, ParseError, ShellError, STRAY_RETURN } from "../errors.js";
import type { State } from "../state/state.js";
import { expandAliases, usesAliases } from "../syntax/aliases.js";
import { type Line, needsMoreInput, parseScript, type Script } from "../syntax/script.js";
import { Source } from "../syntax/source.js";
import { COMPILER, compileStatements } from "./compile.js";
import { EXIT, type Exec, exitWith, setStatus } from "./flow.js";
import { reportError } from "./subshell.js";

interface Compiled {
  readonly run: Exec;
  readonly extglobLine: number | undefined;
}

const BINARY_SAMPLE = 80;
/** At some 200 bytes a character, once compiled. */
const CACHED_CHARACTERS = 2 ** 17;

/**
 * Compiled code holds no shell's state, so every shell shares these. The key is the text, after the number of its first
 * line and a NUL unless that is 1.
 */
const sightings = memoize(
  (key): { key: string; isRepeated: boolean; script?: Script } => ({ key, isRepeated: false }),
  CACHED_CHARACTERS,
);
const cachedScripts = new WeakSet<Script>();

function parseText(text: string, firstLine: number, counters?: Counters): Script {
  return parseScript(new Source(text, COMPILER, firstLine, counters));
}

/** Most texts run once. Keeping their trees and closures would only give the collector more to copy. */
function parseCached(text: string, firstLine: number): Script {
  const seen = sightings(firstLine === 1 ? text : `${firstLine}\0${text}`);
  if (!seen.isRepeated) {
    seen.isRepeated = true;
    return parseText(text, firstLine);
  }
  if (seen.script === undefined) {
    seen.script = parseText(seen.key.slice(seen.key.indexOf("\0") + 1), firstLine);
    cachedScripts.add(seen.script);
  }
  return seen.script;
}

/** Compiles a whole file once, since that is what finds its lines and functions. */
function parseCovered(text: string, counters: Counters): Script {
  const script = parseText(text, 1, counters);
  for (const { statements, error } of counters.isSurveyed ? [] : script.lines) {
    try {
      if (error === undefined) compileStatements(statements, script.source);
    } catch (fault) {
      // It is reported if the line is ever reached.
      if (!(fault instanceof ParseError || fault instanceof ShellError)) throw fault;
    }
  }
  counters.isSurveyed = true;
  return script;
}

function compileLine(line: Line & { compiled?: Compiled }, script: Script): Compiled {
  if (line.error !== undefined) throw line.error;
  if (line.compiled !== undefined) return line.compiled;
  const { source } = script;
  source.extglobLine = undefined;
  source.isInline = false;
  source.nodes = 0;
  const compiled = { run: compileStatements(line.statements, source), extglobLine: source.extglobLine };
  if (cachedScripts.has(script)) line.compiled = compiled;
  else line.statements.length = 0;
  return compiled;
}

/** Where a shell is in a script. */
class Reader {
  next = 0;
  hasRun = false;
  hasSyntaxError = false;
  readonly conditions: number;

  constructor(
    readonly shell: State,
    public script: Script,
    /** Whether this is the shell's own script, and not something that it evaluates. */
    readonly isMain: boolean,
  ) {
    this.conditions = shell.conditions;
  }
}

/** The tree takes some 300 bytes for each command, so there may be one of these in eight bytes of the largest script. */
const OPERATOR = /[;|&<>(\n]/;

function limitOperators({ process: { budget } }: State, text: string): void {
  const most = Math.max(budget.limits.sourceBytes, DEFAULT_LIMITS.sourceBytes) / 8;
  if (text.length > most && text.split(OPERATOR, most + 2).length > most + 1) throw budget.exceed("sourceBytes");
}

export function admitSource({ process: { budget } }: State, length: number): void {
  if (length > budget.limits.sourceBytes) throw budget.exceed("sourceBytes");
  budget.fuel -= costOfVisiting(length);
  if (budget.fuel <= 0) budget.checkClock();
}

function skipFaultyLine(reader: Reader, error: ParseError, resumeAt: number): number {
  const {
    shell,
    script: { source },
  } = reader;
  admitSource(shell, source.text.length - resumeAt);
  Object.assign(reader, {
    script: parseText(source.text.slice(resumeAt), source.lineAt(resumeAt), source.counters),
    next: 0,
    hasRun: true,
  });
  reportError(error, shell);
  return shell.options.errexit || shell.options.posix ? exitWith(shell, 1) : setStatus(1, shell);
}

function runLine(reader: Reader): Awaitable<number> {
  const { shell } = reader;
  const { options, tables } = shell;
  const line = reader.script.lines[reader.next++];
  if (options.verbose)
    shell.writeError(`${reader.script.source.text.slice(line.start, line.end).replace(/\n$/, "")}\n`);
  const hasAliases =
    options.expand_aliases && tables.aliases.size > 0 && usesAliases(reader.script, line, tables.aliases);
  return hasAliases ? andThen(replaceAliases(reader, line), compileAndRun, reader) : compileAndRun(line, reader);
}

function replaceAliases(reader: Reader, line: Line): Awaitable<Line | undefined> {
  const { shell } = reader;
  const steps = expandAliases(reader.script, line, shell.tables.aliases);
  const advance = (): Awaitable<Script | undefined> => {
    const { done, value } = steps.next();
    if (done) return value;
    admitSource(shell, value);
    return shell.process.tick() as Promise<undefined> | undefined;
  };
  return andThen(repeat(advance, undefined), (script) => Object.assign(reader, { script, next: 1 }).script.lines[0]);
}

function compileAndRun(line: Line | undefined, reader: Reader): Awaitable<number> {
  const { shell } = reader;
  const { options } = shell;
  if (line === undefined) return shell.status;
  if (line.resumeAt !== undefined) return skipFaultyLine(reader, line.error as ParseError, line.resumeAt);
  reader.hasSyntaxError = true;
  const { run, extglobLine } = compileLine(line, reader.script);
  if (extglobLine !== undefined && !options.extglob) {
    throw new ParseError(
      "syntax error near unexpected token `(': extended patterns need `shopt -s extglob' on an earlier line",
      extglobLine,
    );
  }
  reader.hasSyntaxError = false;
  reader.hasRun = true;
  return options.noexec ? shell.status : run(shell);
}

/** An error drops the rest of its line. In a subshell, or if it is fatal, it ends the shell. */
function afterError(error: unknown, reader: Reader): number {
  const { shell } = reader;
  const status = reportError(error, shell);
  shell.conditions = reader.conditions;
  if (reader.hasSyntaxError && reader.script.source.text.includes("\r"))
    shell.writeError(`${shell.scriptName}: ${STRAY_RETURN}\n`);
  if (reader.hasSyntaxError) return status;
  if (shell.isAtPrompt && !shell.options.errexit) return status;
  if (error instanceof FatalError)
    return exitWith(shell, shell.session.mode === "c" && shell.subshellDepth === 0 ? 127 : 1);
  const isFatal =
    (shell.options.posix && error instanceof ShellError) ||
    (error instanceof AbandonLine && shell.session.mode === "c");
  const isErrexit = shell.options.errexit && shell.conditions === 0 && !(error instanceof OverlookedError);
  return isFatal || isErrexit || shell.subshellDepth > 0 ? EXIT : status;
}

function afterLine(flow: number, reader: Reader): Awaitable<number | undefined> {
  const { shell } = reader;
  if (reader.hasSyntaxError) return (reader.isMain || shell.options.posix) && !shell.isAtPrompt ? EXIT : flow;
  if (flow < 0) return flow;
  return reader.isMain && shell.options.onecmd ? EXIT : (shell.process.tick() as Promise<undefined> | undefined);
}

function step(reader: Reader): Awaitable<number | undefined> {
  const { shell } = reader;
  if (reader.next < reader.script.lines.length) return andThen(recover(runLine, afterError, reader), afterLine, reader);
  if (!reader.hasRun) shell.status = 0;
  return shell.status;
}

function read(shell: State, text: string, firstLine: number, isMain: boolean, counters?: Counters): Awaitable<number> {
  admitSource(shell, text.length);
  limitOperators(shell, text);
  const clean = text.includes("\0") ? text.replaceAll("\0", "") : text;
  const script = counters === undefined ? parseCached(clean, firstLine) : parseCovered(clean, counters);
  return repeat(step, new Reader(shell, script, isMain));
}

/** As bash decides it: by a NUL near the start of the first line, or of the second after a `#!` line. */
export function isBinary(text: string): boolean {
  return /^(#![^\n]*\n)?[^\n]*\0/.test(text.slice(0, BINARY_SAMPLE));
}

/** Runs the shell's own script. */
export function runMain(shell: State, text: string, firstLine = 1, counters?: Counters): Awaitable<number> {
  return read(shell, cleanSource(text), firstLine, true, counters);
}

/** Runs text from inside a script, one level deeper. */
export function runSource(shell: State, text: string, firstLine: number, counters?: Counters): Awaitable<number> {
  const { process } = shell;
  const leave = (): void => {
    process.depth--;
    shell.traceDepth--;
  };
  shell.traceDepth++;
  return ensure(
    () => andThen(process.descend(), () => read(shell, text, firstLine, false, counters)),
    leave,
    undefined,
  );
}

/** Runs the script on stdin, reading no further than each line of commands, since those may read stdin too. */
export async function runFromStdin(shell: State): Promise<number> {
  for (let lineNumber = 1; ; ) {
    const text = await readCommands(shell);
    if (text === "") return shell.status;
    const { status } = shell;
    const flow = await runMain(shell, text, lineNumber);
    if (flow < 0) return flow;
    if (/^\s*(#.*\s*)?$/.test(text)) shell.status = status;
    lineNumber += text.split("\n").length - 1;
  }
}

/** Takes twice as many lines for each new try, so that a long construct is not parsed once for each of its lines. */
async function readCommands(shell: State): Promise<string> {
  const input = new Input(shell.process, shell.process.fds[0]);
  const lines: string[] = [];
  const isComplete = (count: number): boolean => {
    const text = lines.slice(0, count).join("");
    admitSource(shell, text.length);
    limitOperators(shell, text);
    const script = parseText(cleanSource(text), 1);
    return script.lines.length > 1 || !needsMoreInput(script);
  };
  for (let incomplete = 0; ; incomplete = lines.length) {
    do {
      const line = await input.readLine();
      if (line === null) break;
      lines.push(input.unterminated ? line : `${line}\n`);
    } while (lines.length < 2 * incomplete && input.isReady);
    if (lines.length === incomplete) return lines.join("");
    if (!isComplete(lines.length)) continue;
    let count = lines.length;
    for (let low = incomplete; count - low > 1; ) {
      const middle = (low + count) >> 1;
      if (isComplete(middle)) count = middle;
      else low = middle;
    }
    input.unread(lines.slice(count).join(""));
    return lines.slice(0, count).join("");
  }
}
