// The dot-commands that choose how results look.
import { ShellError } from "../errors.js";
import { cString } from "../output/cells.js";
import { FRAMES } from "../output/columns.js";
import { MODES, type Settings } from "../output/settings.js";
import type { Session } from "../session.js";
import { type DotCommand, type DotCommands, parseBoolean, parseInteger, parseOptions } from "./command.js";

const DEFAULT_WRAP = 60;

/** What choosing a mode sets beside the mode itself. */
const EFFECTS: Partial<Record<(typeof MODES)[number], Partial<Settings>>> = {
  line: { rowSeparator: "\n" },
  column: { rowSeparator: "\n" },
  list: { columnSeparator: "|", rowSeparator: "\n" },
  tcl: { columnSeparator: " ", rowSeparator: "\n" },
  csv: { columnSeparator: ",", rowSeparator: "\r\n" },
  tabs: { mode: "list", columnSeparator: "\t" },
  quote: { columnSeparator: ",", rowSeparator: "\n" },
  ascii: { columnSeparator: "\x1f", rowSeparator: "\x1e" },
  qbox: { mode: "box", quote: true },
};

const onOff = (value: boolean | undefined): string => (value ? "on" : "off");

function describeMode({ mode, wrap, wordWrap, quote }: Settings): string {
  return mode in FRAMES ? `${mode} --wrap ${wrap} --wordwrap ${onOff(wordWrap)} --${quote ? "" : "no"}quote` : mode;
}

function setMode(session: Session, args: string[]): void {
  const { settings } = session;
  const { options, operands } = parseOptions(args, ["quote", "noquote", "ww"], ["wrap", "wordwrap"]);
  if (operands.length === 0) session.print(`current output mode: ${describeMode(settings)}`);
  const [word = settings.mode, table = "table"] = operands;
  const mode = MODES.find((name) => name.startsWith(word) || `${name}s` === word);
  if (mode === undefined) throw new ShellError(`Error: mode should be one of: ${MODES.toSorted().join(" ")}`);
  const wrap = parseInteger(options.get("wrap") ?? `${DEFAULT_WRAP}`);
  const wordWrap = options.has("ww") || parseBoolean(session, options.get("wordwrap") ?? "off");
  Object.assign(settings, { mode, table, wrap, wordWrap, quote: options.has("quote") }, EFFECTS[mode]);
  if (mode === "column") settings.headers ??= true;
}

function show(session: Session): void {
  const { settings } = session;
  const values = {
    echo: onOff(session.echo),
    eqp: "off",
    explain: "auto",
    headers: onOff(settings.headers),
    mode: describeMode(settings),
    nullvalue: cString(settings.nullValue),
    output: session.sink.name,
    colseparator: cString(settings.columnSeparator),
    rowseparator: cString(settings.rowSeparator),
    stats: "off",
    width: settings.widths.map((width) => `${width} `).join(""),
    filename: session.path,
  };
  for (const [name, value] of Object.entries(values)) session.print(`${name.padStart(12)}: ${value}`);
}

function toggle(help: string, set: (session: Session, value: boolean) => unknown): DotCommand {
  return { usage: "on|off", help, count: [1, 1], run: (session, [word]) => set(session, parseBoolean(session, word)) };
}

export const FORMAT_COMMANDS: DotCommands = {
  headers: toggle("Print the names of columns", ({ settings }, headers) => Object.assign(settings, { headers })),
  bail: toggle("Stop at the first error", (session, bail) => Object.assign(session, { bail })),
  echo: toggle("Print each command before it runs", (session, echo) => Object.assign(session, { echo })),
  timer: toggle("Print how long each statement took", (session, timer) => Object.assign(session, { timer })),
  changes: toggle("Print how many rows changed", (session, showChanges) => Object.assign(session, { showChanges })),
  mode: { usage: "MODE ?TABLE? ?OPTIONS?", help: "Choose the output mode", count: [0, Infinity], run: setMode },
  nullvalue: {
    usage: "STRING",
    help: "Print this for NULL",
    count: [1, 1],
    run: ({ settings }, [nullValue]) => Object.assign(settings, { nullValue }),
  },
  separator: {
    usage: "COL ?ROW?",
    help: "Put these between columns and after rows",
    count: [1, 2],
    run: ({ settings }, [columnSeparator, rowSeparator = settings.rowSeparator]) =>
      Object.assign(settings, { columnSeparator, rowSeparator }),
  },
  width: {
    usage: "NUM...",
    help: "Set the widths of columns; a negative one aligns right",
    count: [0, Infinity],
    run: ({ settings }, words) => Object.assign(settings, { widths: words.map(parseInteger) }),
  },
  show: { usage: "", help: "Print the settings", count: [0, 0], run: show },
};
