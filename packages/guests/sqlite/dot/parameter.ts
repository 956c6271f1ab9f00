import { ShellError, SqlError } from "../errors.js";
import { PARAMETERS, type Session } from "../session.js";
import { quoteText } from "../syntax.js";
import type { DotCommand } from "./command.js";

const USAGE = "clear|init|list|set NAME VALUE|unset NAME";

function create(session: Session): void {
  // The name is a reserved one.
  session.db.execute(`PRAGMA writable_schema=ON;
    CREATE TABLE IF NOT EXISTS ${PARAMETERS}(key TEXT PRIMARY KEY, value) WITHOUT ROWID;
    PRAGMA writable_schema=OFF`);
  session.hasParameters = true;
}

/** The value is an SQL expression, or else text. */
function set({ db }: Session, name: string, value: string): void {
  const store = (sql: string): unknown => db.execute(`REPLACE INTO ${PARAMETERS} VALUES(${quoteText(name)}, ${sql})`);
  try {
    store(value);
  } catch (error) {
    if (!(error instanceof SqlError)) throw error;
    store(quoteText(value));
  }
}

function list(session: Session): void {
  const rows = session.db.execute(`SELECT key, quote(value) FROM ${PARAMETERS}`);
  const width = rows.reduce((most, [key]) => Math.max(most, key.length), 0);
  for (const [key, value] of rows) session.print(`${key.padEnd(width)} ${value}`);
}

export const parameter: DotCommand = {
  usage: USAGE,
  help: "Manage the values of parameters in SQL",
  count: [1, 3],
  run(session, [action, ...args]) {
    create(session);
    const form = `${action}/${args.length}`;
    if (form === "set/2") set(session, args[0], args[1]);
    else if (form === "unset/1") session.db.execute(`DELETE FROM ${PARAMETERS} WHERE key=${quoteText(args[0])}`);
    else if (form === "clear/0") session.db.execute(`DELETE FROM ${PARAMETERS}`);
    else if (form === "list/0") list(session);
    else if (form !== "init/0") throw new ShellError(`Usage: .parameter ${USAGE}`);
  },
};
