// Runs the jobs in the sessions' crontabs.
import { CRONTAB, type CronJob, parseCrontab } from "../shell/index.js";
import { messageOf, Refusal } from "./errors.js";
import type { Sessions } from "./sessions.js";
import type { SessionRecord } from "./store/session.js";

const MINUTE = 60_000;
/** The job gets a shell and an environment of its own, as under cron. $1 is the log's line, and $2 is the command. */
const JOB = `(exec >> ${CRONTAB.log} 2>&1; builtin printf '%s\\n' "$1"; builtin cd ~ &&
  /usr/bin/env -i HOME="$HOME" USER="$USER" LOGNAME="$USER" LANG=C.UTF-8 TZ=UTC PATH=/usr/bin:/bin "\${@:3}" /bin/bash -c "$2" ||
  builtin printf 'exit status %d\\n' $?)`;

/** A table that cannot be read is reported in the log once an hour. */
async function dueJobs({ crontab, cronAt = 0 }: SessionRecord, minute: Date): Promise<Omit<CronJob, "isDue">[]> {
  if (crontab === undefined || cronAt >= minute.getTime()) return [];
  try {
    return (await parseCrontab(crontab)).filter((job) => job.isDue(minute));
  } catch (error) {
    if (minute.getTime() - cronAt < 60 * MINUTE) return [];
    return [{ command: "cat", stdin: `${CRONTAB.path} is not run: ${messageOf(error)}\n`, env: {} }];
  }
}

export class Scheduler {
  private timer: NodeJS.Timeout | undefined = undefined;
  /** Sessions whose jobs of an earlier minute have not ended. */
  private readonly busy = new Set<string>();

  constructor(private readonly sessions: Sessions) {
    this.schedule();
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  /** Runs what is due in the minute that starts at this time. */
  async tick(minute: Date): Promise<void> {
    const records = (await this.sessions.list()).filter(({ id, crontab }) => crontab && !this.busy.has(id));
    await Promise.all(records.map((record) => this.serve(record, minute)));
  }

  private schedule(): void {
    const next = (Math.floor(Date.now() / MINUTE) + 1) * MINUTE;
    this.timer = setTimeout(() => {
      this.schedule();
      this.tick(new Date(next)).catch(this.sessions.settings.onError);
    }, next - Date.now()).unref();
  }

  private async serve(record: SessionRecord, minute: Date): Promise<void> {
    const { id } = record;
    this.busy.add(id);
    try {
      if ((await dueJobs(record, minute)).length === 0) return;
      for (const { command, stdin, env } of await this.claim(id, minute)) {
        const assignments = Object.entries(env).map(([name, value]) => `${name}=${value}`);
        const args = [`[${minute.toISOString().replace(".000", "")}] ${command}`, command, ...assignments];
        await this.sessions.perform(
          id,
          { kind: "run", script: JOB, stdin, args, skipsRc: true },
          { isBackground: true },
        );
      }
    } catch (error) {
      // A session that has gone, or has used up a quota, runs no jobs.
      if (!(error instanceof Refusal)) throw error;
    } finally {
      this.busy.delete(id);
    }
  }

  /** Of the servers that share a store, only the first to ask gets the jobs. */
  private claim(id: string, minute: Date): ReturnType<typeof dueJobs> {
    return this.sessions.withSession(id, async (session) => {
      const jobs = await dueJobs(session.record, minute);
      if (jobs.length > 0) await session.save({ cronAt: minute.getTime() });
      return jobs;
    });
  }
}
