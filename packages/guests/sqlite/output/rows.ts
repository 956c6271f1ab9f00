// The modes that print each row as it comes.
import { byteLength } from "../../../text/bytes.js";
import { type Cell, NULL } from "../engine/connection.js";
import { quoteIdentifierIfNeeded, quoteText } from "../syntax.js";
import { cString, csvField, htmlText, insertLiteral, jsonString, jsonValue, plainText, sqlLiteral } from "./cells.js";
import type { Settings } from "./settings.js";

/** The text of a result. One with no rows has none. */
export interface RowFormat {
  start?: string;
  between?: string;
  end?: string;
  row(cells: Cell[]): string;
}

const MIN_NAME_WIDTH = 5;

export function rowFormat(settings: Settings, names: string[]): RowFormat {
  const { mode, headers, columnSeparator, rowSeparator, nullValue } = settings;
  const plain = (cell: Cell): string => plainText(cell, nullValue);
  const separated = (
    title: (name: string) => string,
    value = (cell: Cell): string => title(plain(cell)),
  ): RowFormat => ({
    start: headers ? names.map(title).join(columnSeparator) + rowSeparator : "",
    row: (cells) => cells.map(value).join(columnSeparator) + rowSeparator,
  });
  switch (mode) {
    case "csv": {
      const field = (text: string): string => csvField(text, columnSeparator);
      return separated(field, (cell) => (cell.type === NULL ? nullValue : field(plain(cell))));
    }
    case "tcl":
      return separated(cString);
    case "quote":
      return separated(quoteText, sqlLiteral);
    case "line": {
      const width = Math.max(MIN_NAME_WIDTH, ...names.map(byteLength));
      const labels = names.map((name) => `${" ".repeat(width - byteLength(name))}${name} = `);
      return {
        between: rowSeparator,
        row: (cells) => cells.map((cell, index) => labels[index] + plain(cell) + rowSeparator).join(""),
      };
    }
    case "html": {
      const row = (tag: string, texts: string[]): string =>
        `<TR>${texts.map((text) => `<${tag}>${htmlText(text)}</${tag}>\n`).join("")}</TR>\n`;
      return { start: headers ? row("TH", names) : "", row: (cells) => row("TD", cells.map(plain)) };
    }
    case "json": {
      const keys = names.map((name) => `${jsonString(name)}:`);
      const row = (cells: Cell[]): string => `{${cells.map((cell, index) => keys[index] + jsonValue(cell)).join(",")}}`;
      return { start: "[", between: ",\n", end: "]\n", row };
    }
    case "insert": {
      const columns = headers ? `(${names.map(quoteIdentifierIfNeeded).join(",")})` : "";
      const start = `INSERT INTO ${quoteIdentifierIfNeeded(settings.table)}${columns} VALUES(`;
      return {
        row: (cells) => `${start}${cells.map((cell) => insertLiteral(cell, settings.rawNewlines)).join(",")});\n`,
      };
    }
    case "off":
    case "count":
      return { row: () => "" };
    default:
      return separated((text) => text);
  }
}
