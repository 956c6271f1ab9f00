import { Exit } from "../../wasm/module.js";
import { ShellError } from "../errors.js";
import type { Session } from "../session.js";
import { splitWords } from "../syntax.js";
import { type DotCommands, parseInteger, type RunScript } from "./command.js";
import { dump } from "./dump.js";
import { FILE_COMMANDS } from "./files.js";
import { FORMAT_COMMANDS } from "./format.js";
import { importFile } from "./import.js";
import { parameter } from "./parameter.js";
import { SCHEMA_COMMANDS } from "./schema.js";

function exit(_session: Session, [status]: string[]): never {
  throw new Exit(parseInteger(status));
}

function help(session: Session, [prefix = ""]: string[]): void {
  for (const [name, command] of Object.entries(COMMANDS).sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (name.startsWith(prefix.replace(/^\./, "")))
      session.print(`${`.${name} ${command.usage}`.padEnd(24)} ${command.help}`);
  }
}

/** An abbreviation stands for the first name that it fits. */
const COMMANDS: DotCommands = {
  ...SCHEMA_COMMANDS,
  ...FORMAT_COMMANDS,
  ...FILE_COMMANDS,
  dump,
  import: importFile,
  parameter,
  exit: { usage: "?CODE?", help: "Stop, with this exit status", count: [0, 1], run: exit },
  quit: { usage: "", help: "Stop", count: [0, 0], run: exit },
  help: { usage: "?PREFIX?", help: "List the dot-commands", count: [0, 1], run: help },
  print: {
    usage: "STRING...",
    help: "Print the words",
    count: [0, Infinity],
    run: (session, words) => session.print(words.join(" ")),
  },
  timeout: {
    usage: "MS",
    help: "Wait this long for a locked database",
    count: [0, 1],
    run: ({ db }, [ms]) => db.execute(`PRAGMA busy_timeout=${parseInteger(ms)}`),
  },
  version: {
    usage: "",
    help: "Print the engine's version",
    count: [0, 0],
    run: async (session) =>
      session.print(
        ["SQLite", ...(await session.db.execute("SELECT sqlite_version(), sqlite_source_id()"))[0]].join(" "),
      ),
  },
};

export async function runDotCommand(session: Session, line: string, runScript: RunScript): Promise<void> {
  const [word, ...args] = splitWords(line.slice(1));
  if (word === undefined) return;
  const name = Object.keys(COMMANDS).find((known) => known.startsWith(word));
  if (name === undefined) {
    throw new ShellError(`Error: unknown command or invalid arguments:  "${word}". Enter ".help" for help`);
  }
  const { usage, count, reachesFiles, run } = COMMANDS[name];
  if (args.length < count[0] || args.length > count[1]) throw new ShellError(`Usage: .${name} ${usage}`);
  if (reachesFiles && session.safe) throw new ShellError(`Error: cannot run .${name} in safe mode`);
  await run(session, args, runScript);
}
