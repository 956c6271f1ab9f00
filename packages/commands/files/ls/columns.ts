// Fits cells into lines.
import { costOfScanning, mapInSteps, type Work } from "../../../kit/index.js";

export interface Cell {
  text: string;
  /** In terminal columns. */
  width: number;
}

const GAP = 2;
const NARROWEST_COLUMN = 3;
/** Each number of columns is tried against every cell, so an absurd width must not mean trying them all. */
const MOST_COLUMNS = 256;

interface Grid {
  rows: number;
  widths: number[];
}

function gridOf(cells: readonly Cell[], columns: number, isAcross: boolean): Grid {
  const rows = Math.ceil(cells.length / columns);
  const widths = new Array<number>(columns).fill(NARROWEST_COLUMN);
  for (let at = 0; at < cells.length; at++) {
    const column = isAcross ? at % columns : Math.floor(at / rows);
    widths[column] = Math.max(widths[column], cells[at].width + (column === columns - 1 ? 0 : GAP));
  }
  return { rows, widths };
}

/** The grid with the most columns that fits. */
function* bestGrid(cells: readonly Cell[], width: number, isAcross: boolean): Work<Grid> {
  const fits = ({ widths }: Grid): boolean => widths.reduce((sum, one) => sum + one) < width;
  for (
    let columns = Math.min(cells.length, Math.ceil(width / NARROWEST_COLUMN), MOST_COLUMNS);
    columns > 1;
    columns--
  ) {
    const grid = gridOf(cells, columns, isAcross);
    if (fits(grid)) return grid;
    yield costOfScanning(cells.length);
  }
  return gridOf(cells, 1, isAcross);
}

function indent(from: number, to: number, tabSize: number): string {
  let text = "";
  for (let at = from; at < to; ) {
    const usesTab = tabSize > 0 && Math.floor(to / tabSize) > Math.floor((at + 1) / tabSize);
    text += usesTab ? "\t" : " ";
    at += usesTab ? tabSize - (at % tabSize) : 1;
  }
  return text;
}

export function* inColumns(cells: readonly Cell[], width: number, tabSize: number, isAcross: boolean): Work<string[]> {
  const fitsOneLine = cells.reduce((sum, cell) => sum + cell.width + GAP, 0) < width;
  if (width === Infinity || (fitsOneLine && cells.length > MOST_COLUMNS)) return inRuns(cells, width, " ");
  const { rows, widths } = yield* bestGrid(cells, width, isAcross);
  return yield* mapInSteps([...Array(rows).keys()], (row) => {
    let [line, start, end] = ["", 0, 0];
    for (const [column, columnWidth] of widths.entries()) {
      const cell = cells[isAcross ? row * widths.length + column : column * rows + row];
      if (cell === undefined) break;
      line += indent(end, start, tabSize) + cell.text;
      end = start + cell.width;
      start += columnWidth;
    }
    return line;
  });
}

/** Fills each line in turn. */
export function inRuns(cells: readonly Cell[], width: number, separator: string): string[] {
  const lines: string[] = [];
  let used = 0;
  for (const cell of cells) {
    const fits = lines.length > 0 && used + cell.width + GAP < width;
    if (lines.length > 0) lines[lines.length - 1] += fits ? `${separator} ${cell.text}` : separator;
    if (!fits) lines.push(cell.text);
    used = fits ? used + GAP + cell.width : cell.width;
  }
  return lines;
}
