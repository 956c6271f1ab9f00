// The state of one run of the sqlite3 program.
import { unescape as percentDecode } from "node:querystring";
import type { Kernel } from "../worker/kernel.js";
import { Connection, type Statement } from "./engine/connection.js";
import type { Engine } from "./engine/engine.js";
import { ShellError } from "./errors.js";
import { defineFunctions, expandSeries } from "./functions.js";
import { Sink } from "./io.js";
import { printResult } from "./output/result.js";
import { Settings } from "./output/settings.js";

export const PARAMETERS = "temp.sqlite_parameters";

const JOURNAL_MODE = /^\s*pragma\s+(?:main\.)?journal_mode\s*(?:[=(]\s*['"]?(\w+)['"]?\s*\)?)?\s*;?\s*$/i;

/** Reads a database's name, which may be a `file:` URI. */
function locate(name: string): { path: string; readonly: boolean } {
  const [, path, query] = /^file:(?:\/\/(?:localhost)?)?([^?#]*)\??([^#]*)/.exec(name) ?? [];
  if (path === undefined) return { path: name, readonly: false };
  const parameters = new URLSearchParams(query);
  const mode = parameters.get("mode") ?? "rwc";
  if (!/^(?:ro|rwc|memory)$/.test(mode)) throw new ShellError(`Error: unsupported access mode: ${mode}`);
  return {
    path: mode === "memory" ? ":memory:" : percentDecode(path),
    readonly: mode === "ro" || parameters.get("immutable") === "1",
  };
}

export class Session {
  readonly kernel: Kernel;
  readonly settings = new Settings();
  readonly stdout: Sink;
  sink: Sink;
  /** Whether `sink` is for the next command only. */
  once = false;
  bail = false;
  echo = false;
  timer = false;
  showChanges = false;
  /** Forbids all that reaches files other than the database. */
  safe = false;
  readonly = false;
  /** How many `.read` commands are in progress. */
  depth = 0;
  hasParameters = false;
  private connection: Connection | undefined = undefined;

  constructor(
    readonly engine: Engine,
    public path: string,
  ) {
    this.kernel = engine.kernel;
    this.sink = this.stdout = new Sink(this.kernel, 1);
  }

  /** The database is opened, and so created, when first needed. */
  get db(): Connection {
    if (this.connection === undefined) {
      const { path, readonly } = locate(this.path);
      this.engine.files.readonly = this.readonly || readonly;
      try {
        this.connection = new Connection(this.engine, path);
      } finally {
        this.engine.files.readonly = false;
      }
      defineFunctions(this.connection, this.safe);
    }
    return this.connection;
  }

  closeDatabase(): void {
    this.connection?.close();
    this.connection = undefined;
    this.hasParameters = false;
  }

  print(line: string): void {
    this.sink.write(`${line}\n`);
  }

  warn(line: string): void {
    this.stdout.flush();
    const stderr = new Sink(this.kernel, 2, "stderr");
    stderr.write(`${line}\n`);
    stderr.flush();
  }

  redirect(sink: Sink, once = false): void {
    const previous = this.sink;
    this.sink = sink;
    this.once = once;
    previous.close();
  }

  runSql(sql: string): void {
    const { db } = this;
    db.eachStatement(expandSeries(sql), (statement) => {
      const text = statement.sql;
      if (this.safe && /^(?:\s|--.*\n|\/\*.*?\*\/)*(?:attach|vacuum\b.*\binto)\b/is.test(text)) {
        throw new ShellError("Error: cannot reach another database in safe mode");
      }
      if (this.hasParameters) this.bindParameters(statement);
      const pragma = JOURNAL_MODE.exec(text);
      if (pragma !== null && this.usesLog(pragma[1]?.toLowerCase())) this.runSql("SELECT 'wal' AS journal_mode");
      else printResult(this.kernel, this.sink, this.settings, statement);
      // What is printed must not wait for a later statement, which may never end.
      this.stdout.flush();
    });
  }

  private bindParameters(statement: Statement): void {
    this.db.eachRow(`SELECT key, value FROM ${PARAMETERS}`, ([key, value]) => {
      const index = statement.parameterIndex(key.text) || Number(/^\?(\d+)$/.exec(key.text)?.[1] ?? 0);
      if (index > 0) statement.bind(index, value);
    });
  }

  /** Write-ahead logging is only a mark in the file's header, for other programs. Sets it for a mode, and reads it. */
  private usesLog(mode: string | undefined): boolean {
    const { db } = this;
    const file = this.engine.files.find(db.execute("PRAGMA database_list")[0][2]);
    if (file === undefined) return false;
    const [[version]] = db.execute("PRAGMA user_version");
    if (mode !== undefined && file.usesLog !== (mode === "wal")) {
      db.execute(`BEGIN; PRAGMA user_version=${version}`);
      file.usesLog = mode === "wal";
      db.execute("COMMIT");
    }
    return file.usesLog;
  }
}
