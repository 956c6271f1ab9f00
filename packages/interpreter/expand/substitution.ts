import type { CommandExpansionPart, ProcessSubstitutionPart } from "unbash";
import { type Awaitable, andThen, Collector, Pipe } from "../../system/index.js";
import { LONGEST_UNJOINED, partOf, rewrite, unshare } from "../../text/index.js";
import { ParseError } from "../errors.js";
import type { Exec } from "../execute/flow.js";
import { startJob } from "../execute/jobs.js";
import { runSubshell } from "../execute/subshell.js";
import type { State } from "../state/state.js";
import type { Source } from "../syntax/source.js";
import { badSubstitution } from "./parameter.js";
import type { Text } from "./segments.js";

/** bash gives process substitutions the descriptors from here down. */
const FIRST_SUBSTITUTION_FD = 63;

/** bash parses what is between backquotes only when it runs it. */
function compileBackquoted(part: CommandExpansionPart, source: Source): Exec {
  try {
    return source.compiler.substitution(part.script, part.pos, source);
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    return (shell) => {
      shell.warn(`command substitution: ${error.message}`, error.line);
      return 2;
    };
  }
}

interface Capture {
  readonly shell: State;
  readonly collector: Collector;
}

export function compileCommandSubstitution(part: CommandExpansionPart, source: Source): Text {
  // `${ command; }` came with bash 5.3.
  if (part.text.startsWith("${")) return badSubstitution(part.text);
  const body =
    part.text[0] === "`"
      ? compileBackquoted(part, source)
      : source.compiler.substitution(part.script, part.pos, source);
  return (shell) => captureOutput(shell, body);
}

/** Runs `body` in a subshell and gives what it prints, without the final newlines. */
export function captureOutput(shell: State, body: Exec): Awaitable<string> {
  const child = shell.fork();
  const collector = new Collector(shell.process);
  child.process.setFd(1, collector);
  child.traceDepth++;
  if (child.options.errexit && !child.options.inherit_errexit) child.setOption("errexit", false);
  return andThen(runSubshell(child, body), awaitWriters, { shell, collector });
}

function awaitWriters(status: number, capture: Capture): Awaitable<string> {
  capture.shell.status = capture.shell.substitutionStatus = status;
  return andThen(capture.collector.finished(), capturedText, capture);
}

function capturedText(_: void, { shell, collector }: Capture): Awaitable<string> {
  return andThen(collector.text(), cleanCapture, shell);
}

function cleanCapture(text: string, shell: State): Awaitable<string> {
  if (!text.includes("\0")) return withoutFinalNewlines(text);
  shell.warn("warning: command substitution: ignored null byte in input");
  return andThen(
    rewrite(text, (piece) => piece.replace(/\0+/g, ""), shell.process),
    withoutFinalNewlines,
  );
}

const NEWLINES = "\n".repeat(256);

function withoutFinalNewlines(text: string): string {
  let end = text.length;
  while (end >= NEWLINES.length && text.slice(end - NEWLINES.length, end) === NEWLINES) end -= NEWLINES.length;
  while (end > 0 && text.charCodeAt(end - 1) === 10) end--;
  // What one write gave may be a slice of anything. A longer text has been joined afresh.
  return text.length <= LONGEST_UNJOINED ? unshare(text.slice(0, end)) : partOf(text, text.slice(0, end));
}

export function highFreeFd(shell: State, highest = FIRST_SUBSTITUTION_FD): number {
  const { fds } = shell.process;
  for (let fd = highest; fd > 2; fd--) if (fds[fd] === undefined) return fd;
  return fds.length;
}

export function compileProcessSubstitution(part: ProcessSubstitutionPart, source: Source): Text {
  const body = source.compiler.substitution(part.script, part.pos, source);
  const childReads = part.operator === ">";
  source.processSubstitutions++;
  return (shell) => {
    const child = shell.forkConcurrent();
    const [reader, writer] = Pipe.open();
    const fd = highFreeFd(shell);
    child.process.setFd(childReads ? 0 : 1, childReads ? reader : writer);
    child.traceDepth++;
    shell.process.setFd(fd, childReads ? writer : reader);
    shell.substitutionFds ??= [];
    shell.substitutionFds.push(fd);
    startJob(shell, child, body, { feed: childReads ? reader.pipe : undefined });
    return `/dev/fd/${fd}`;
  };
}
