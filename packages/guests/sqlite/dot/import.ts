import { type Dialect, type InputRecord, RecordReader } from "../../csv.js";
import { NULL_CELL, type Statement, TEXT } from "../engine/connection.js";
import { ShellError, SqlError } from "../errors.js";
import { Lines, withFile } from "../io.js";
import type { Session } from "../session.js";
import { quoteIdentifier, quoteText } from "../syntax.js";
import { cannotOpen, type DotCommand, parseInteger, parseOptions } from "./command.js";
import { refusePipe } from "./files.js";

const USAGE = "?--csv|--ascii? ?--skip N? ?--schema S? ?-v? FILE TABLE";
/** The result codes that cost one row only: a constraint, and a value of the wrong type. */
const ROW_ERRORS = [19, 20];
const FAULTS = { unterminated: 'unterminated "-quoted field', unescaped: 'unescaped " character' };

/** Gives the next record, or undefined at the end. */
type NextRecord = () => Promise<InputRecord | undefined>;

function dialectOf({ settings }: Session, options: Map<string, string>): Dialect {
  if (options.has("csv")) return { separator: ",", terminator: "\n", quoted: true };
  if (options.has("ascii")) return { separator: "\x1f", terminator: "\x1e", quoted: false };
  // The real program does this too, so that results after an import end in a bare newline.
  if (settings.mode === "csv" && settings.rowSeparator === "\r\n") settings.rowSeparator = "\n";
  const { columnSeparator: separator, rowSeparator: terminator } = settings;
  for (const [kind, text] of [
    ["column", separator],
    ["row", terminator],
  ]) {
    if (text === "") throw new ShellError(`Error: non-null ${kind} separator required for import`);
    if (text.length > 1) throw new ShellError(`Error: multi-character ${kind} separators not allowed for import`);
  }
  return { separator, terminator, quoted: settings.mode !== "ascii" };
}

/** A file whose rows end in CR alone would be read as one long header, and all its rows lost without a word. */
function checkFirstLine(line: string | undefined, { terminator }: Dialect, path: string): void {
  if (terminator === "\n" && /\r[^\n]/.test(line?.replace(/"[^"]*"?/g, "q") ?? "")) {
    throw new ShellError(`Error: the rows of ${path} end in CR alone; convert it with tr '\\r' '\\n'`);
  }
}

/** Names that occur twice get their position as a suffix. */
function columnNames(header: string[]): string[] {
  const names = header.map((name) => name || "?");
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name.toLowerCase(), (counts.get(name.toLowerCase()) ?? 0) + 1);
  return names.map((name, index) => (counts.get(name.toLowerCase()) === 1 ? name : `${name}_${index + 1}`));
}

class Importer {
  rows = 0;
  errors = 0;

  constructor(
    private readonly session: Session,
    private readonly path: string,
  ) {}

  readonly warn = (line: number, message: string): void => this.session.warn(`${this.path}:${line}: ${message}`);

  async load(next: NextRecord, table: string, schema: string | undefined): Promise<void> {
    const { db } = this.session;
    const target = (schema === undefined ? "" : `${quoteIdentifier(schema)}.`) + quoteIdentifier(table);
    const where = `${quoteText(table)}${schema === undefined ? "" : `, ${quoteText(schema)}`}`;
    let width = (await db.execute(`SELECT name FROM pragma_table_info(${where})`)).length;
    if (width === 0) {
      const header = await next();
      if (header === undefined) throw new ShellError(`${this.path}: empty file`);
      const columns = columnNames(header.fields).map((name) => `${quoteIdentifier(name)} TEXT`);
      const layout = columns.map((column, index) => (index === 0 ? "" : index % 4 === 0 ? ",\n " : ", ") + column);
      await db.execute(`CREATE TABLE ${target}(\n${layout.join("")})`);
      width = columns.length;
    }
    await db.eachStatement(`INSERT INTO ${target} VALUES(${Array(width).fill("?")})`, async (insert) => {
      await db.execute("SAVEPOINT import");
      try {
        for (let record = await next(); record !== undefined; record = await next())
          await this.insert(insert, record, width);
      } finally {
        await db.execute("RELEASE import");
      }
    });
  }

  private async insert(insert: Statement, { fields, line }: InputRecord, width: number): Promise<void> {
    if (fields.length !== width) {
      const remedy = fields.length < width ? "filling the rest with NULL" : "extras ignored";
      this.warn(line, `expected ${width} columns but found ${fields.length} - ${remedy}`);
    }
    for (let index = 0; index < width; index++) {
      insert.bind(index + 1, index < fields.length ? { type: TEXT, text: fields[index], real: 0 } : NULL_CELL);
    }
    try {
      await insert.next();
      this.rows++;
    } catch (error) {
      if (!(error instanceof SqlError && ROW_ERRORS.includes(error.status))) throw error;
      this.warn(line, `INSERT failed: ${error.reason}`);
      this.errors++;
    }
  }
}

export const importFile: DotCommand = {
  usage: USAGE,
  help: "Load a file into a table, made from its first row if need be",
  count: [2, Infinity],
  reachesFiles: true,
  async run(session, args) {
    const { options, operands } = parseOptions(args, ["csv", "ascii", "v"], ["skip", "schema"]);
    if (operands.length !== 2) throw new ShellError(`Usage: .import ${USAGE}`);
    const [path, table] = operands;
    refusePipe(path);
    const dialect = dialectOf(session, options);
    const importer = new Importer(session, path);
    const load = async (fd: number): Promise<true> => {
      const lines = new Lines(session.kernel, fd, dialect.terminator);
      const first = [await lines.next()];
      checkFirstLine(first[0], dialect, path);
      const reader = new RecordReader(dialect, (fault, line) => importer.warn(line, FAULTS[fault]));
      const next: NextRecord = async () => {
        for (;;) {
          const line = first.pop() ?? (await lines.next());
          if (line === undefined) return reader.finish();
          const record = reader.add(line);
          if (record !== undefined) return record;
        }
      };
      for (let left = parseInteger(options.get("skip")); left > 0 && (await next()) !== undefined; ) left--;
      await importer.load(next, table, options.get("schema"));
      return true;
    };
    if (!(await withFile(session.kernel, path, load))) cannotOpen(path);
    if (options.has("v")) session.print(`Added ${importer.rows} rows with ${importer.errors} errors`);
  },
};
