// The hunks of the three diff formats, each read into unified form.
import { TextError } from "../errors.js";
import { STRIDE_COST, STRIDE_MASK, type Work } from "../work.js";
import type { PatchHunk } from "./patch.js";

export class MalformedPatch extends TextError {
  constructor(
    /** Counted from 1. */
    readonly line: number,
    text: string | undefined,
  ) {
    super(
      text === undefined ? "unexpected end of file in patch" : `malformed patch at line ${line}: ${text.trimEnd()}`,
    );
  }
}

export class PatchReader {
  at = 0;
  stripsCarriageReturns = false;

  constructor(readonly lines: readonly string[]) {}

  peek(ahead = 0): string {
    const line = this.lines[this.at + ahead] ?? "";
    if (line !== "" && !line.endsWith("\n")) return `${line}\n`;
    return this.stripsCarriageReturns && line.endsWith("\r\n") ? `${line.slice(0, -2)}\n` : line;
  }

  /** A line of a file after `width` columns of marks, without its newline if a notice says so. */
  takeText(width: number): string {
    const text = this.peek().slice(width) || "\n";
    this.at++;
    if (!this.lines[this.at]?.startsWith("\\")) return text;
    this.at++;
    return text.slice(0, -1);
  }

  fail(): never {
    throw new MalformedPatch(this.at + 1, this.lines[this.at]);
  }
}

const UNIFIED_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@?(.*)/;
/** Editors and mail drop blank lines from the end of a patch; this many are put back. */
const LOST_BLANKS = 3;

export function* readUnifiedHunk(reader: PatchReader): Work<PatchHunk> {
  const [, oldLine, oldCount = "1", newLine, newCount = "1", heading] =
    UNIFIED_HEADER.exec(reader.peek()) ?? reader.fail();
  let oldLeft = Number(oldCount);
  let newLeft = Number(newCount);
  const oldStart = Math.max(0, Number(oldLine) - Math.sign(oldLeft));
  const newStart = Math.max(0, Number(newLine) - Math.sign(newLeft));
  const lines: string[] = [];
  const hunk = { oldStart, oldEnd: oldStart + oldLeft, newStart, newEnd: newStart + newLeft, lines, heading };
  reader.at++;
  while (oldLeft > 0 || newLeft > 0) {
    const first = reader.peek()[0];
    const lostItsMark = first === "\n" || first === "\t" || (first === undefined && newLeft <= LOST_BLANKS);
    const mark = lostItsMark ? " " : first;
    if (mark !== "+") oldLeft--;
    if (mark !== "-") newLeft--;
    if (!" -+".includes(mark) || oldLeft < 0 || newLeft < 0) reader.fail();
    if ((lines.push(mark + reader.takeText(lostItsMark ? 0 : 1)) & STRIDE_MASK) === 0) yield STRIDE_COST;
  }
  return hunk;
}

function* readContextHalf(reader: PatchReader, header: RegExp, marks: RegExp): Work<[line: number, string[]]> {
  const [, first, last = first] = header.exec(reader.peek()) ?? reader.fail();
  const lines: string[] = [];
  reader.at++;
  while (lines.length <= Number(last) - Number(first) && marks.test(reader.peek())) {
    if ((lines.push((reader.peek()[0].trim() || " ") + reader.takeText(2)) & STRIDE_MASK) === 0) yield STRIDE_COST;
  }
  if (lines.length > 0 && lines.length <= Number(last) - Number(first)) reader.fail();
  return [Number(first), lines];
}

export function* readContextHunk(reader: PatchReader): Work<PatchHunk> {
  const heading = reader.peek().replace(/^\*+|\n/g, "");
  reader.at++;
  const [oldLine, before] = yield* readContextHalf(reader, /^\*\*\* (\d+)(?:,(\d+))?/, /^(?:[-! ]\s|\n)/);
  const [newLine, after] = yield* readContextHalf(reader, /^--- (\d+)(?:,(\d+))?/, /^[+! ]\s/);
  const lines: string[] = [];
  // A half with no changes of its own is left out, so context comes from whichever half is there.
  for (let x = 0, y = 0; x < before.length || y < after.length; x++, y++) {
    while (x < before.length && before[x][0] !== " ") lines.push(`-${before[x++].slice(1)}`);
    while (y < after.length && after[y][0] !== " ") lines.push(`+${after[y++].slice(1)}`);
    if (x < before.length || y < after.length) lines.push(before[x] ?? after[y]);
  }
  return placeHunk(lines, oldLine, newLine, heading);
}

export const NORMAL_HEADER = /^(\d+)(?:,(\d+))?([acd])(\d+)(?:,(\d+))?\r?\n/;

export function* readNormalHunk(reader: PatchReader): Work<PatchHunk> {
  const [, oldFirst, oldLast = oldFirst, action, newFirst, newLast = newFirst] =
    NORMAL_HEADER.exec(reader.peek()) ?? reader.fail();
  const lines: string[] = [];
  function* readSide(arrow: string, mark: string, count: number): Work<void> {
    for (let left = count; left > 0; left--) {
      if (reader.peek()[0] !== arrow) reader.fail();
      if ((lines.push(mark + reader.takeText(2)) & STRIDE_MASK) === 0) yield STRIDE_COST;
    }
  }
  reader.at++;
  if (action !== "a") yield* readSide("<", "-", Number(oldLast) - Number(oldFirst) + 1);
  if (action === "c" && reader.peek().startsWith("---")) reader.at++;
  if (action !== "d") yield* readSide(">", "+", Number(newLast) - Number(newFirst) + 1);
  return placeHunk(lines, Number(oldFirst), Number(newFirst), "");
}

/** An empty range is numbered by the line before it. */
function placeHunk(lines: string[], oldLine: number, newLine: number, heading: string): PatchHunk {
  const oldCount = lines.filter((line) => line[0] !== "+").length;
  const newCount = lines.filter((line) => line[0] !== "-").length;
  const oldStart = Math.max(0, oldLine - Math.sign(oldCount));
  const newStart = Math.max(0, newLine - Math.sign(newCount));
  return { oldStart, oldEnd: oldStart + oldCount, newStart, newEnd: newStart + newCount, lines, heading };
}
