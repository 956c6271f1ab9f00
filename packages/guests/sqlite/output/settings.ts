export const MODES = [
  "line",
  "column",
  "list",
  "html",
  "tcl",
  "csv",
  "tabs",
  "insert",
  "quote",
  "ascii",
  "markdown",
  "table",
  "box",
  "qbox",
  "count",
  "off",
  "json",
] as const;

export type Mode = Exclude<(typeof MODES)[number], "tabs" | "qbox">;

/** How results are printed. */
export class Settings {
  mode: Mode = "list";
  /** Undefined until it is chosen, since column mode then turns it on. */
  headers: boolean | undefined = undefined;
  columnSeparator = "|";
  rowSeparator = "\n";
  nullValue = "";
  /** For insert mode. */
  table = "table";
  /** Whether insert mode leaves line ends in strings as they are. */
  rawNewlines = false;
  /** For the columnar modes. A negative width aligns to the right. */
  widths: number[] = [];
  wrap = 0;
  wordWrap = false;
  quote = false;
}
