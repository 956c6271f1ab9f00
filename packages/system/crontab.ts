// The format of a crontab, which the command checks and the server runs.
import { CommandError } from "./errors.js";

export const CRONTAB = { path: "/.crontab", log: "/.cron_log", maxBytes: 2 ** 16, maxJobs: 100 } as const;

export interface CronJob {
  readonly command: string;
  /** What followed the first `%`. */
  readonly stdin: string;
  /** The settings above it in the table. */
  readonly env: Readonly<Record<string, string>>;
  /** Schedules are in UTC. */
  isDue(minute: Date): boolean;
}

const SETTING = /^([A-Za-z_]\w*)\s*=\s*(?:"(.*)"|'(.*)'|(.*))$/s;
const JOB = /^(@\w+|(?:\S+\s+){4}\S+)\s+(\S.*)$/s;

/** A `%` is a new line, and the first ends the command, unless a backslash is before it. */
function splitCommand(text: string): Pick<CronJob, "command" | "stdin"> {
  const [command, ...lines] = text.split(/(?<!\\)%/).map((part) => part.replaceAll("\\%", "%"));
  return { command, stdin: lines.join("\n").replace(/[^\n]$/, "$&\n") };
}

/** Throws a CommandError that names the first bad line. */
export async function parseCrontab(text: string): Promise<CronJob[]> {
  if (Buffer.byteLength(text) > CRONTAB.maxBytes) throw new CommandError(`it is larger than ${CRONTAB.maxBytes} bytes`);
  const { Cron } = await import("croner");
  const jobs: CronJob[] = [];
  let env: CronJob["env"] = {};
  for (const [index, untrimmed] of text.split("\n").entries()) {
    const line = untrimmed.trim();
    const fault = (problem: string): CommandError => new CommandError(`line ${index + 1}: ${problem}`);
    if (line === "" || line.startsWith("#")) continue;
    if (line.includes("\0")) throw fault("it holds a NUL byte");
    const [, name, ...values] = SETTING.exec(line) ?? [];
    if (name !== undefined) {
      env = { ...env, [name]: values.join("") };
      continue;
    }
    const [, schedule, command] = JOB.exec(line) ?? [];
    if (schedule === undefined) throw fault("expected five time fields, or one such as @daily, and then a command");
    if (schedule === "@reboot") throw fault("@reboot is not supported, since a session never boots");
    if (jobs.length === CRONTAB.maxJobs) throw fault(`there are more than ${CRONTAB.maxJobs} jobs`);
    try {
      const cron = new Cron(schedule, { utcOffset: 0, mode: "5-part", sloppyRanges: true });
      jobs.push({ ...splitCommand(command), env, isDue: (minute) => cron.match(minute) });
    } catch (error) {
      throw fault(`bad schedule "${schedule}": ${(error as Error).message.replace(/^CronPattern: /, "")}`);
    }
  }
  return jobs;
}
