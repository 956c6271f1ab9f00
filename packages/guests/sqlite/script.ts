// Input that mixes SQL with dot-commands.
import type { Awaitable } from "../../system/index.js";
import { runDotCommand } from "./dot/index.js";
import { ShellError, SqlError } from "./errors.js";
import { Lines } from "./io.js";
import type { Session } from "./session.js";
import { Completion } from "./syntax.js";

/** Runs one command, reports its failure, and gives its status. */
async function attempt(
  session: Session,
  command: () => Awaitable<unknown>,
  describe: (error: SqlError) => string,
): Promise<number> {
  const pendingOnce = session.once ? session.sink : undefined;
  try {
    try {
      await command();
    } finally {
      if (session.sink === pendingOnce) await session.redirect(session.stdout);
    }
    return 0;
  } catch (error) {
    if (!(error instanceof ShellError)) throw error;
    const message = error instanceof SqlError ? describe(error) : error.message;
    if (message !== "") session.warn(message);
    return error.status;
  }
}

async function runDot(session: Session, line: string): Promise<number> {
  return Math.min(
    1,
    await attempt(
      session,
      () => runDotCommand(session, line, runScript),
      (error) => error.message,
    ),
  );
}

/** Runs a command from the command line, and gives its status. */
export function runArgument(session: Session, command: string): Promise<number> {
  if (session.echo) session.print(command);
  if (command.startsWith(".")) return runDot(session, command);
  const describe = ({ phase, detail }: SqlError): string =>
    `Error: ${phase === "prepare" ? "in prepare" : "stepping"}, ${detail}`;
  return attempt(session, () => session.runSql(command), describe);
}

async function runStatements(session: Session, sql: string, line: number): Promise<number> {
  if (session.echo) session.print(sql.trimEnd());
  const now = (): number => session.kernel.elapsedMs();
  const start = session.timer ? now() : 0;
  const describe = ({ phase, detail }: SqlError): string =>
    `${phase === "prepare" ? "Parse" : "Runtime"} error near line ${line}: ${detail}`;
  const status = await attempt(session, () => session.runSql(sql), describe);
  if (session.timer) session.print(`Run Time: real ${((now() - start) / 1000).toFixed(3)}`);
  if (status === 0 && session.showChanges) {
    const [[changes, total]] = await session.db.execute("SELECT changes(), total_changes()");
    session.print(`changes: ${changes}   total_changes: ${total}`);
  }
  return status;
}

/** Runs all that a descriptor holds, and tells whether it all succeeded. */
export async function runScript(session: Session, fd: number): Promise<boolean> {
  const { kernel } = session;
  let [sql, number, firstLine, failed] = ["", 0, 0, false];
  let completion = new Completion();
  const lines = new Lines(kernel, fd, "\n", () => session.stdout.flush());
  for (let raw = await lines.next(); raw !== undefined; raw = await lines.next()) {
    let line = raw.endsWith("\r\n") ? `${raw.slice(0, -2)}\n` : raw;
    number++;
    if (sql === "" && (line[0] === "." || line[0] === "#")) {
      if (session.echo) session.print(line.trimEnd());
      if (line[0] === "." && (await runDot(session, line)) !== 0) failed = true;
    } else {
      if (sql === "") firstLine = number;
      if (!completion.isInsideToken && /^\s*(?:go|\/)\s*$/i.test(line)) line = ";\n";
      kernel.charge(line.length);
      sql += line;
      completion.add(line);
      if (!completion.isComplete) continue;
      if (!completion.isBlank && (await runStatements(session, sql, firstLine)) !== 0) failed = true;
      kernel.charge(-sql.length);
      sql = "";
      completion = new Completion();
    }
    if (failed && session.bail) return false;
  }
  return (completion.isBlank || (await runStatements(session, sql, firstLine)) === 0) && !failed;
}
