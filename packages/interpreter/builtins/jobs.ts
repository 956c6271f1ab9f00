import {
  CommandError,
  describeSignal,
  parseSignal,
  SIGHUP,
  SIGINT,
  SIGNAL_NAMES,
  SIGPIPE,
  SIGTERM,
  signalStatus,
  UsageError,
} from "../../system/index.js";
import { singleQuote } from "../../text/index.js";
import { NOT_FOUND } from "../execute/dispatch.js";
import { type Job, Jobs } from "../execute/jobs.js";
import { setTrap, WaitInterrupted } from "../execute/traps.js";
import { setScalar, unsetVariable } from "../state/access.js";
import type { State } from "../state/state.js";
import { wholeCommandText } from "../syntax/print.js";
import type { Builtin, Invocation } from "./builtin.js";

function textOf({ command }: Job): string {
  return command === undefined ? "" : wholeCommandText(command);
}

/** The job that `%1`, `%+`, `%-`, `%name` or `%?text` names. */
function findJob(listed: readonly Job[], spec: string): Job | undefined {
  const name = spec.replace(/^%/, "");
  if (["", "%", "+"].includes(name)) return listed.at(-1);
  if (name === "-") return listed.at(-2) ?? listed.at(-1);
  if (/^\d+$/.test(name)) return listed.find((job) => job.id === Number(name));
  const [job, other] = listed.filter((job) =>
    name[0] === "?" ? textOf(job).includes(name.slice(1)) : textOf(job).startsWith(name),
  );
  if (other !== undefined) throw new CommandError(`${name.replace(/^\?/, "")}: ambiguous job spec`);
  return job;
}

function jobsOf(shell: State): Jobs {
  shell.jobs ??= new Jobs();
  return shell.jobs;
}

function awaitedJob(invocation: Invocation, jobs: Jobs, operand: string): Job | undefined {
  const isSpec = operand.startsWith("%");
  const job = isSpec ? findJob(jobs.listed, operand) : jobs.byPid.get(Number(operand));
  if (!isSpec && !/^\d+$/.test(operand)) invocation.fail(`\`${operand}': not a pid or valid job spec`);
  else if (job === undefined)
    invocation.fail(isSpec ? `${operand}: no such job` : `pid ${operand} is not a child of this shell`, NOT_FOUND);
  return job;
}

/** A script is not told when one of these ends a job. */
const QUIET_SIGNALS = [SIGINT, SIGPIPE, SIGTERM];

async function waitFor(invocation: Invocation, jobs: Jobs): Promise<number> {
  const { shell, operands, flags } = invocation;
  const hasEnded = (job: Job): boolean => job.status !== undefined;
  const collect = (job: Job): number => {
    if (jobs.listed.includes(job) && job.signal !== undefined && !QUIET_SIGNALS.includes(job.signal)) {
      shell.warn(`${String(job.pid).padStart(5)} ${stateOf(job).padEnd(24)}${textOf(job)}`);
    }
    jobs.unlist(job);
    if (flags.has("p")) setScalar(shell, flags.get("p") as string, String(job.pid));
    return job.status as number;
  };
  if (flags.has("p")) unsetVariable(shell, flags.get("p") as string);
  if (flags.has("n")) {
    const candidates =
      operands.length === 0 ? jobs.listed : operands.flatMap((operand) => awaitedJob(invocation, jobs, operand) ?? []);
    if (!candidates.some((job) => jobs.listed.includes(job))) return NOT_FOUND;
    await jobs.until(shell.process, () => candidates.some(hasEnded));
    return collect(candidates.find(hasEnded) as Job);
  }
  if (operands.length === 0) {
    const last = jobs.byPid.get(shell.lastJobPid ?? 0);
    for (const job of [...jobs.listed, ...(last?.id === 0 ? [last] : [])])
      await jobs.until(shell.process, () => hasEnded(job));
    jobs.forgetEnded();
  }
  for (const operand of operands) {
    const job = awaitedJob(invocation, jobs, operand);
    if (job === undefined) continue;
    await jobs.until(shell.process, () => hasEnded(job));
    invocation.status = collect(job);
  }
  return invocation.status;
}

const wait: Builtin = {
  name: "wait",
  usage: "[-fn] [-p var] [id ...]",
  summary: "Wait for jobs to end and give the status of the last; with -n, for any one",
  options: "fnp:",
  async run(invocation, shell) {
    shell.isWaiting = true;
    try {
      return await waitFor(invocation, jobsOf(shell));
    } catch (error) {
      if (error instanceof WaitInterrupted) return error.status;
      throw error;
    } finally {
      shell.isWaiting = false;
    }
  },
};

function stateOf({ status, signal, process }: Job): string {
  if (status === undefined) return process?.stopped ? "Stopped" : "Running";
  if (signal) return describeSignal(signal);
  return status === 0 ? "Done" : `Exit ${status}`;
}

function namedJobs(invocation: Invocation, listed: readonly Job[]): Job[] {
  return invocation.operands.flatMap((spec) => findJob(listed, spec) ?? invocation.fail(`${spec}: no such job`) ?? []);
}

function jobLine(job: Job, listed: readonly Job[], showsPid: boolean): string {
  const mark = job === listed.at(-1) ? "+" : job === listed.at(-2) ? "-" : " ";
  const pid = showsPid ? String(job.pid).padStart(5) : "";
  return `[${job.id}]${mark} ${pid} ${stateOf(job).padEnd(24)}${textOf(job)}${stateOf(job) === "Running" ? " &" : ""}`;
}

/** What a shell says before its prompt. */
export function announceEndedJobs(shell: State): void {
  const listed = [...(shell.jobs?.listed ?? [])];
  for (const job of listed.filter(({ status }) => status !== undefined)) {
    shell.writeError(`${jobLine(job, listed, false)}\n`);
    shell.jobs?.unlist(job);
  }
}

const jobs: Builtin = {
  name: "jobs",
  usage: "[-lprs] [jobspec ...]",
  summary: "List background jobs",
  options: "lprs",
  async run(invocation, shell) {
    // A loop that polls `jobs` must let them run.
    await shell.process.yieldTurn();
    const { listed = [] } = shell.jobs ?? shell.outerJobs ?? {};
    const wanted = invocation.has("r") ? "Running" : invocation.has("s") ? "Stopped" : undefined;
    const shown = (invocation.operands.length === 0 ? listed : namedJobs(invocation, listed)).filter(
      (job) => wanted === undefined || stateOf(job) === wanted,
    );
    const lines = shown.map((job) =>
      invocation.has("p") ? String(job.pid) : jobLine(job, listed, invocation.has("l")),
    );
    for (const job of shown) if (job.status !== undefined) shell.jobs?.unlist(job);
    return invocation.printLines(lines);
  },
};

const disown: Builtin = {
  name: "disown",
  usage: "[-h] [-ar] [jobspec ... | pid ...]",
  summary: "Forget jobs, which keep running",
  options: "ahr",
  run(invocation, shell) {
    const table = jobsOf(shell);
    const isAll = invocation.operands.length === 0 && (invocation.has("a") || invocation.has("r"));
    const specs = isAll
      ? table.listed.map(({ id }) => `%${id}`)
      : invocation.operands.length === 0
        ? ["%+"]
        : invocation.operands;
    for (const spec of specs) {
      const job = table.byPid.get(Number(spec)) ?? findJob(table.listed, spec);
      if (job === undefined) invocation.fail(`${spec}: no such job`);
      else if (invocation.has("h")) {
        if (job.process) job.process.ignoredSignals = new Set([...(job.process.ignoredSignals ?? []), SIGHUP]);
      } else if (!invocation.has("r") || job.status === undefined) table.unlist(job);
    }
  },
};

function needsJobControl(name: string, summary: string): Builtin {
  return {
    name,
    usage: name === "suspend" ? "[-f]" : "[job_spec]",
    summary,
    run: (invocation) => invocation.fail("no job control"),
  };
}

function signalTable(): string {
  const cells = [...SIGNAL_NAMES].map(
    ([signal, name], index) => `${String(signal).padStart(2)}) SIG${name}${index % 5 === 4 ? "\n" : "\t"}`,
  );
  return `${cells.join("")}\n`;
}

function listSignals(invocation: Invocation, specs: readonly string[]): ReturnType<Builtin["run"]> {
  if (specs.length === 0) return invocation.print(signalTable());
  const lines = specs.flatMap((spec) => {
    const number = Number(spec) > signalStatus(0) ? Number(spec) - signalStatus(0) : Number(spec);
    const answer = !/^\d+$/.test(spec)
      ? spec === "EXIT"
        ? 0
        : parseSignal(spec)
      : number === 0
        ? "EXIT"
        : SIGNAL_NAMES.get(number);
    if (answer === undefined) invocation.fail(`${spec}: invalid signal specification`);
    return answer === undefined ? [] : [String(answer)];
  });
  return invocation.printLines(lines);
}

function signalOne(invocation: Invocation, target: string, signal: number): void {
  const { shell } = invocation;
  if (!/^(%|-?\d+$)/.test(target)) return invocation.fail(`${target}: arguments must be process or job IDs`);
  const job = target.startsWith("%") ? findJob(shell.jobs?.listed ?? [], target) : undefined;
  if (target.startsWith("%") && job === undefined) return invocation.fail(`${target}: no such job`);
  const pid = job?.pid ?? (Math.abs(Number(target)) || shell.session.pid);
  const process = shell.process.machine.findProcess(pid);
  if (process === undefined) return invocation.fail(`(${pid}) - No such process`);
  if (signal === 0) return;
  if (job !== undefined || Number(target) <= 0) process.killGroup(signal);
  else process.kill(signal);
}

export const kill: Builtin = {
  name: "kill",
  usage: "[-s sigspec | -n signum | -sigspec] pid | jobspec ... or kill -l [sigspec]",
  summary: "Send a signal to processes or jobs, or list the signals",
  async run(invocation, shell) {
    const [first, ...rest] = invocation.operands;
    if (first === "-l" || first === "-L") return listSignals(invocation, rest);
    const isNamed = first === "-s" || first === "-n";
    if (isNamed && rest.length === 0) throw new CommandError(`${first}: option requires an argument`);
    const spec = isNamed ? rest.shift() : /^-(?:s(?=[A-Za-z])|n(?=\d))?(?!-$)(.+)$/s.exec(first ?? "")?.[1];
    const targets = (spec === undefined && !isNamed ? invocation.operands : rest).filter(
      (word, index) => index > 0 || word !== "--",
    );
    const signal = spec === undefined ? SIGTERM : parseSignal(spec);
    if (signal === undefined) throw new CommandError(`${spec}: invalid signal specification`);
    if (targets.length === 0) throw new UsageError("a process or job is required");
    for (const target of targets) signalOne(invocation, target, signal);
    // The targets get to react, as they would on another core.
    await shell.process.yieldTurn();
  },
};

const PSEUDO_SIGNALS = ["DEBUG", "ERR", "RETURN"];

function trapName(spec: string): string | undefined {
  const upper = spec.toUpperCase();
  if (upper === "EXIT" || PSEUDO_SIGNALS.includes(upper)) return upper;
  const signal = parseSignal(spec.trim());
  return signal === 0 ? "EXIT" : SIGNAL_NAMES.get(signal ?? -1);
}

const trap: Builtin = {
  name: "trap",
  usage: "[-lp] [[arg] signal_spec ...]",
  summary: "Run a command on a signal, or on EXIT, ERR, DEBUG or RETURN",
  options: "lp",
  isSpecial: true,
  run(invocation, shell) {
    const { operands } = invocation;
    if (invocation.has("l")) return invocation.print(signalTable());
    const namesOf = (specs: readonly string[]): string[] =>
      specs.flatMap((spec) => trapName(spec) ?? invocation.fail(`${spec}: invalid signal specification`) ?? []);
    if (operands.length === 0 || invocation.has("p")) {
      const traps = shell.inheritedTraps ?? shell.traps;
      const names = operands.length === 0 ? ["EXIT", ...SIGNAL_NAMES.values(), ...PSEUDO_SIGNALS] : namesOf(operands);
      const set = names.filter((name) => traps[name] !== undefined);
      const label = (name: string): string =>
        parseSignal(name) === undefined || shell.options.posix ? name : `SIG${name}`;
      return invocation.printLines(set.map((name) => `trap -- ${singleQuote(traps[name] as string)} ${label(name)}`));
    }
    const [first, ...rest] = operands;
    const isAllSignals = trapName(first) !== undefined && (rest.length === 0 || /^\d+$/.test(first));
    if (!isAllSignals && rest.length === 0) throw new UsageError("a signal is required");
    for (const name of namesOf(isAllSignals ? operands : rest))
      setTrap(shell, name, isAllSignals || first === "-" ? undefined : first);
  },
};

export const jobBuiltins: readonly Builtin[] = [
  wait,
  jobs,
  disown,
  kill,
  trap,
  needsJobControl("fg", "Bring a job to the foreground, which needs job control"),
  needsJobControl("bg", "Resume a job in the background, which needs job control"),
  needsJobControl("suspend", "Suspend the shell, which needs job control"),
];
