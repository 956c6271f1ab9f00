// The modes that measure a whole result before they print it.
import { characterCount } from "../../../text/bytes.js";
import type { Sink } from "../io.js";
import type { Mode, Settings } from "./settings.js";

/** The left end, the filling, the joint and the right end of a line. */
type Rule = readonly [string, string, string, string];

interface Frame {
  row: Rule;
  top?: Rule;
  middle: Rule;
  bottom?: Rule;
}

const ASCII_ROW: Rule = ["| ", " ", " | ", " |"];
const ASCII_RULE: Rule = ["+-", "-", "-+-", "-+"];

export const FRAMES: Partial<Record<Mode, Frame>> = {
  column: { row: ["", " ", "  ", ""], middle: ["", "-", "  ", ""] },
  markdown: { row: ASCII_ROW, middle: ["|-", "-", "-|-", "-|"] },
  table: { row: ASCII_ROW, top: ASCII_RULE, middle: ASCII_RULE, bottom: ASCII_RULE },
  box: {
    row: ["│ ", " ", " │ ", " │"],
    top: ["┌─", "─", "─┬─", "─┐"],
    middle: ["├─", "─", "─┼─", "─┤"],
    bottom: ["└─", "─", "─┴─", "─┘"],
  },
};

const TAB_WIDTH = 8;

/** Where a line that is too long breaks: after a space if one is near, or else at the edge of a word. */
function wordBreak(characters: string[], start: number, end: number): number {
  const isWord = (at: number): boolean => /[A-Za-z0-9]/.test(characters[at]);
  const tests = [(at: number) => characters[at - 1] === " ", (at: number) => isWord(at - 1) !== isWord(at)];
  for (const test of tests) for (let at = end; at - start > (end - start) / 2; at--) if (test(at)) return at;
  return end;
}

function wrapLine(line: string, width: number, byWords: boolean): string[] {
  if (width === 0 || line.length <= width) return [line];
  const characters = [...line];
  const lines: string[] = [];
  for (let at = 0; at < characters.length; ) {
    let end = at + width;
    if (byWords && end < characters.length) {
      end = wordBreak(characters, at, end);
      while (characters[end] === " ") end++;
    }
    lines.push(characters.slice(at, end).join(""));
    at = end;
  }
  return lines;
}

function expandTabs(line: string): string {
  return line.replace(/([^\t]*)\t|[^\t]+/g, (rest, before?: string) =>
    before === undefined ? rest : before + " ".repeat(TAB_WIDTH - (characterCount(before) % TAB_WIDTH)),
  );
}

/** Any control character but a tab ends a line. */
function cellLines(text: string, width: number, byWords: boolean): string[] {
  const lines = text.split(/\r\n|[^\t -\uffff]/);
  if (lines.length > 1 && lines.at(-1) === "") lines.pop();
  return lines.flatMap((line) => wrapLine(expandTabs(line), width, byWords));
}

export function printColumns(sink: Sink, settings: Settings, frame: Frame, names: string[], rows: string[][]): void {
  const { mode, widths: chosen } = settings;
  const split = (text: string, column: number): string[] =>
    cellLines(text, Math.abs(chosen[column] || settings.wrap), settings.wordWrap);
  const titles = names.map((name, column) => split(name, column)[0]);
  const widths = titles.map((title, column) => Math.max(Math.abs(chosen[column] ?? 0), characterCount(title)));
  let hasTallRows = false;
  for (const row of rows) {
    for (const [column, lines] of row.map(split).entries()) {
      hasTallRows ||= lines.length > 1;
      for (const line of lines) widths[column] = Math.max(widths[column], characterCount(line));
    }
  }
  const print = ([left, fill, joint, right]: Rule, texts: string[] = [], centred = false): void => {
    const padded = widths.map((width, column) => {
      const text = texts[column] ?? "";
      const spare = width - characterCount(text);
      const before = centred ? spare >> 1 : chosen[column] < 0 ? spare : 0;
      return fill.repeat(before) + text + fill.repeat(spare - before);
    });
    sink.write(`${left}${padded.join(joint)}${right}\n`);
  };
  if (frame.top) print(frame.top);
  if (mode !== "column" || settings.headers) {
    print(frame.row, titles, mode !== "column");
    print(frame.middle);
  }
  for (const [index, row] of rows.entries()) {
    if (hasTallRows && index > 0 && frame.top) print(frame.middle);
    if (hasTallRows && index > 0 && mode === "column") sink.write("\n");
    const cells = row.map(split);
    for (let line = 0; cells.some((lines) => line < lines.length); line++) {
      print(
        frame.row,
        cells.map((lines) => lines[line]),
      );
    }
  }
  if (frame.bottom) print(frame.bottom);
}
