// Draws a prompt and its line.
import { displayWidth } from "../shell/index.js";
import type { Screen } from "./screen.js";

const TAB_STOP = 8;
/** What a prompt may hold that takes no room: colours and the like, a window's title, a choice of characters. */
const SEQUENCES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-~])/g;

interface Place {
  readonly row: number;
  readonly column: number;
}

const START: Place = { row: 0, column: 0 };

function move(distance: number, back: string, forth: string): string {
  return distance === 0 ? "" : `\x1b[${Math.abs(distance)}${distance < 0 ? back : forth}`;
}

function route(from: Place, to: Place): string {
  return move(to.row - from.row, "A", "B") + move(to.column - from.column, "D", "C");
}

function fillsRow(text: string, end: Place): boolean {
  return end.column === 0 && end.row > 0 && !text.endsWith("\n");
}

export class Drawing {
  private shown = "";
  private cursor = START;
  private end = START;

  constructor(private readonly screen: Screen) {}

  /** Makes the screen show `before` and `after` with the cursor between. Unless `isForced`, it writes what it must. */
  update(before: string, after: string, isForced: boolean): void {
    const text = before + after;
    const [cursor, end] = [this.placeAfter(before), this.placeAfter(text)];
    const isKept = !isForced && text.startsWith(this.shown) && (text === this.shown || end.row === this.end.row);
    const added = text.slice(this.shown.length);
    let output: string;
    if (isKept && added === "") output = route(this.cursor, cursor);
    else if (isKept) output = route(this.cursor, this.end) + added + route(end, cursor);
    else {
      const erasure = this.shown === "" ? "" : `${move(-this.cursor.row, "A", "B")}\r\x1b[J`;
      // A terminal leaves a full row only when it is given something more.
      const wrap = fillsRow(text, end) ? " \r" : "";
      output = erasure + text + wrap + route(end, cursor);
    }
    this.screen.write(output);
    [this.shown, this.cursor, this.end] = [text, cursor, end];
  }

  adopt(text: string): void {
    this.shown = text;
    this.cursor = this.end = this.placeAfter(text);
  }

  /** Writes `ending` after the text, and takes what is on the screen to be no longer its own. */
  leave(ending: string): void {
    this.screen.write(route(this.cursor, this.end) + ending);
    this.adopt("");
  }

  /** Leaves the text for the row below. After a full row the cursor is there already. */
  goBelow(): void {
    this.leave(fillsRow(this.shown, this.end) ? "\x1b[K" : "\n");
    this.screen.isAtLineStart = true;
  }

  private placeAfter(text: string): Place {
    const { columns } = this.screen;
    let { row, column } = START;
    for (const character of text.replace(SEQUENCES, "")) {
      if (character === "\n") [row, column] = [row + 1, 0];
      else if (character === "\t")
        column = Math.max(column, Math.min(columns - 1, column + TAB_STOP - (column % TAB_STOP)));
      else {
        const width = displayWidth(character);
        if (column + width > columns) [row, column] = [row + 1, 0];
        column += width;
      }
    }
    return column < columns ? { row, column } : { row: row + 1, column: 0 };
  }
}
