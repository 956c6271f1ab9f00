import type { CommandNode, Coproc, Pipeline, Redirect, Time } from "unbash";
import { idleMs } from "../../platform/index.js";
import { type Awaitable, andThen, type Channel, detach, ensure, Pipe } from "../../system/index.js";
import { highFreeFd } from "../expand/substitution.js";
import { getScalar, setList, setScalar } from "../state/access.js";
import type { State } from "../state/state.js";
import type { Source } from "../syntax/source.js";
import { announced, asCondition, type Exec, react, setStatus } from "./flow.js";
import { startJob } from "./jobs.js";
import { Redirected } from "./redirect.js";
import { runSubshell } from "./subshell.js";

interface Stage {
  readonly run: Exec;
  /** Fires the parent's DEBUG trap for it. */
  readonly announce: Exec | undefined;
}

export function compilePipeline(node: Pipeline, source: Source): Exec {
  const { commands, prefixes } = node;
  const isNegated = prefixes.filter((prefix) => prefix.type === "Negation").length % 2 === 1;
  let body: Exec = (shell) => setStatus(0, shell);
  if (commands.length === 1) body = source.compiler.command(commands[0], source, isNegated ? "negated" : "plain");
  else if (commands.length > 1) body = compileStages(node, source);
  if (isNegated) body = negated(body, commands.length === 1 && ["Command", "BraceGroup"].includes(commands[0].type));
  const time = prefixes.find((prefix) => prefix.type === "Time");
  return time === undefined ? body : timed(time, body);
}

/** Unless `set -e` is on at the start, `!` shields only the command's own status, and not the commands inside it. */
function negated(body: Exec, ignoresOwnStatus: boolean): Exec {
  const condition = asCondition(body);
  const invert = (status: number, shell: State): number => setStatus(status < 0 ? status : status === 0 ? 1 : 0, shell);
  return (shell) => andThen((ignoresOwnStatus && !shell.options.errexit ? body : condition)(shell), invert, shell);
}

/** The command before `|&`, which stands for a `2>&1` after its own redirections. */
function withStderr(node: CommandNode): CommandNode {
  const span = { pos: node.end, end: node.end };
  const descriptor = { type: "FileDescriptor", ...span, value: 2 } as const;
  const target = { type: "Word", ...span, text: "1", value: "1" } as const;
  const joining: Redirect = { type: "Redirect", ...span, operator: ">&", descriptor, target };
  if (node.type === "Command") return { ...node, args: node.args, redirects: [...node.redirects, joining] };
  if (node.type === "Redirected") return { ...node, redirects: [...node.redirects, joining] };
  if (node.type === "Function" || node.type === "Coproc") return node;
  return { type: "Redirected", pos: node.pos, end: node.end, command: node, redirects: [joining] };
}

function compileStages(node: Pipeline, source: Source): Exec {
  const commands = node.commands.map((command, index) =>
    node.operators[index] === "|&" ? withStderr(command) : command,
  );
  const stages = commands.map(
    (command): Stage => ({
      run: source.compiler.command(command, source, "forked"),
      announce: command.type === "Command" ? announced({ node: command, source }, command.pos, () => 0) : undefined,
    }),
  );
  const line = source.lineAt(node.commands[stages.length - 1].pos);
  const named = commands.findLast(({ type }) => type === "Command" || type === "Subshell");
  const command = named && { node: named, source };
  let lastInShell: Exec | undefined;
  const start = (shell: State): Awaitable<number> => {
    shell.line = line;
    if (command !== undefined && shell.runningTraps.length === 0) shell.command = command;
    if (shell.options.lastpipe) lastInShell ??= source.compiler.command(node.commands[stages.length - 1], source);
    return andThen(startStages(shell, stages, shell.options.lastpipe ? lastInShell : undefined), finish, shell);
  };
  return (shell) =>
    shell.traps.DEBUG === undefined ? start(shell) : announceAll(shell, stages).then(() => start(shell));
}

async function announceAll(shell: State, stages: readonly Stage[]): Promise<void> {
  for (const { announce } of stages) await announce?.(shell);
}

/** Starts every stage, left to right. Each runs until it blocks, so small pipelines end without waiting at all. */
function startStages(shell: State, stages: readonly Stage[], lastInShell: Exec | undefined): Awaitable<number[]> {
  const outcomes: Awaitable<number>[] = [];
  let input: Channel | undefined;
  let isPending = false;
  try {
    for (let index = 0; index < stages.length; index++) {
      const isLast = index === stages.length - 1;
      const reader = input;
      input = undefined;
      let outcome: Awaitable<number>;
      if (isLast && lastInShell !== undefined) outcome = runInShell(shell, lastInShell, reader as Channel);
      else {
        const child = lastInShell === undefined ? shell.fork() : shell.forkConcurrent();
        const { process } = child;
        child.loopDepth = 0;
        if (reader !== undefined) process.setFd(0, reader);
        if (!isLast) {
          const [next, writer] = Pipe.open();
          input = next;
          process.setFd(1, writer);
        }
        if (stages[index].announce !== undefined) child.subshellDepth--;
        outcome = runSubshell(child, stages[index].run);
      }
      outcomes.push(outcome);
      isPending ||= outcome instanceof Promise;
    }
  } catch (error) {
    for (const outcome of outcomes) detach(outcome);
    throw error;
  }
  return isPending ? Promise.all(outcomes) : (outcomes as number[]);
}

function runInShell(shell: State, run: Exec, input: Channel): Awaitable<number> {
  const redirected = new Redirected(shell);
  redirected.set(0, input);
  return ensure(run, () => redirected.undo(), shell);
}

function finish(statuses: number[], shell: State): Awaitable<number> {
  const last = statuses[statuses.length - 1];
  if (last < 0) return last;
  shell.pipeStatus = statuses;
  return react(shell.options.pipefail ? (statuses.findLast((status) => status !== 0) ?? 0) : last, shell);
}

const POSIX_TIME_FORMAT = "real %2R\nuser %2U\nsys %2S";
const TIME_FORMAT = "\nreal\t%3lR\nuser\t%3lU\nsys\t%3lS";

export function formatSeconds(seconds: number, places: number, withMinutes: boolean): string {
  const cut = (value: number): string => (Math.floor(value * 10 ** places) / 10 ** places).toFixed(places);
  return withMinutes ? `${Math.floor(seconds / 60)}m${cut(seconds % 60)}s` : cut(seconds);
}

/** User time is the time in which the event loop was busy. No call leaves the process, so there is no system time. */
function timed({ posix }: Time, body: Exec): Exec {
  return (shell) => {
    const { clock } = shell.process.machine;
    const startedAt = clock.elapsedMs();
    const idleBefore = idleMs();
    return andThen(body(shell), (status) => {
      const real = (clock.elapsedMs() - startedAt) / 1000;
      const user = clock.scheduler ? 0 : Math.max(0, real - (idleMs() - idleBefore) / 1000);
      const format = posix ? POSIX_TIME_FORMAT : (getScalar(shell, "TIMEFORMAT") ?? TIME_FORMAT);
      const report = format.replace(/%(?:%|P|(\d?)(l?)([RUS]))/g, (whole, places, long, clock) => {
        if (clock === undefined) return whole === "%%" ? "%" : ((100 * user) / (real || 1)).toFixed(2);
        return formatSeconds(
          clock === "R" ? real : clock === "U" ? user : 0,
          Math.min(3, Number(places || 3)),
          long === "l",
        );
      });
      if (format !== "") shell.writeError(`${report}\n`);
      return status;
    });
  };
}

export function compileCoproc(node: Coproc, source: Source): Exec {
  const name = node.name?.value ?? "COPROC";
  const body = source.compiler.command(node.body, source, "forked");
  return (shell) => {
    const child = shell.forkConcurrent();
    const [[fromChild, childOutput], [childInput, toChild]] = [Pipe.open(), Pipe.open()];
    child.process.setFd(0, childInput);
    child.process.setFd(1, childOutput);
    const { process } = shell;
    const readFd = highFreeFd(shell);
    process.setFd(readFd, fromChild);
    // bash takes four descriptors, and gives the middle two to the child.
    const writeFd = highFreeFd(shell, readFd - 3);
    process.setFd(writeFd, toChild);
    const job = startJob(shell, child, body, { command: { node, source } });
    setList(shell, name, [readFd, writeFd].map(String));
    setScalar(shell, `${name}_PID`, String(job.pid));
    job.onCollected = () => {
      if (job.status === undefined || getScalar(shell, `${name}_PID`) !== String(job.pid)) return;
      if (shell.process.fds[readFd] === fromChild) shell.process.setFd(readFd, undefined);
      if (shell.process.fds[writeFd] === toChild) shell.process.setFd(writeFd, undefined);
      for (const variable of [name, `${name}_PID`]) shell.variables.remove(variable);
    };
    return setStatus(0, shell);
  };
}
