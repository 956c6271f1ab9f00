// The shells that one thread holds, and what a task does with them.
import { type NetworkUsage, Shell, type ShellOptions } from "../../shell/index.js";
import { readCrontab } from "../store/crontab.js";
import { Journal, laterOptions } from "../store/journal.js";
import { addUsage } from "../store/session.js";
import type { Effects, Outcome, Ran, RunRequest, SessionRef, Task } from "./protocol.js";
import { RC_FILE, run, type TaskContext } from "./run.js";
import { exportShell, importShell } from "./snapshots.js";

interface Resident {
  readonly journal: Journal;
  /** What the session had used before this shell was made. */
  readonly earlier: NetworkUsage;
  /** Whether there is a start-up file to read. Undefined if the files have changed since it was looked for. */
  hasRc?: boolean;
}

export class Shells {
  private readonly residents = new Map<string, Resident>();

  constructor(private readonly options: ShellOptions) {}

  evict(id: string): void {
    void this.residents.get(id)?.journal.shell.close();
    this.residents.delete(id);
  }

  async perform(task: Task, context: TaskContext): Promise<Outcome> {
    const { request, session } = task;
    if (request.kind === "import") return this.replace(session as SessionRef, request.bytes);
    const resident = session && this.residentFor(session);
    const shell = resident?.journal.shell ?? new Shell(this.options);
    try {
      if (request.kind === "complete") return { answer: await shell.complete(request.line) };
      if (request.kind === "export") return { answer: exportShell(shell, request.forGo) };
      if (resident !== undefined) return await this.runInSession(resident, request, task, context);
      return { answer: await run(shell, request, { timeoutMs: task.timeoutMs }, context, false) };
    } finally {
      if (resident === undefined) void shell.close();
    }
  }

  private admit({ id, network }: SessionRef, journal: Journal): Resident {
    const resident = { journal, earlier: network };
    this.evict(id);
    this.residents.set(id, resident);
    return resident;
  }

  private residentFor(session: SessionRef): Resident {
    const { id, parts, network } = session;
    if (parts === undefined) return this.residents.get(id) as Resident;
    return this.admit(session, Journal.open(id, parts, this.options, network));
  }

  private replace(session: SessionRef, bytes: Uint8Array): Outcome {
    const shell = importShell(bytes, laterOptions(this.options, session.network));
    const { journal } = this.admit(session, new Journal(shell));
    const fields = { cwd: shell.cwd, crontab: readCrontab(shell), hasReadRc: false };
    const effects = { checkpoint: journal.checkpoint([]), runtimeMs: 0, network: session.network, fields };
    return { answer: undefined, effects };
  }

  private async runInSession(
    resident: Resident,
    request: RunRequest,
    task: Task,
    context: TaskContext,
  ): Promise<Outcome<Ran>> {
    const { journal, earlier } = resident;
    const { shell } = journal;
    const session = task.session as SessionRef;
    const start = performance.now();
    let isFull = false;
    const onFull = (): void => {
      isFull = true;
    };
    resident.hasRc ??= shell.fs.existsSync(RC_FILE);
    const readsRc = resident.hasRc && !session.hasReadRc && !request.skipsRc;
    const ran = await run(shell, request, { timeoutMs: task.timeoutMs, onFull }, context, readsRc);
    const used = { runtimeMs: performance.now() - start, network: addUsage(earlier, shell.networkUsage) };
    if (isFull) {
      this.evict(session.id);
      const { fileCount, fileSystemBytes } = this.options.limits ?? {};
      const refusal = `session quota exceeded (${fileCount} files, ${fileSystemBytes} bytes), so the run was undone`;
      return {
        answer: { ...ran, cwd: session.cwd, changes: [], refusal },
        effects: { ...used, fields: {}, isEvicted: true },
      };
    }
    const checkpoint = journal.checkpoint(ran.changes);
    const fields: Effects["fields"] = { cwd: ran.cwd, hasReadRc: session.hasReadRc || readsRc };
    if (ran.changes.length > 0 || checkpoint?.isWhole) {
      resident.hasRc = undefined;
      fields.crontab = readCrontab(shell);
    }
    return { answer: ran, effects: { ...used, checkpoint, fields } };
  }
}
