// Where equal lines let a run of changes sit in several places, picks the one that reads best.
import { costOfVisiting, type Work } from "../work.js";

/** A run of changed lines, perhaps empty. Each unchanged line ends one, so runs pair up between the two files. */
class Run {
  start = 0;
  end = 0;

  constructor(readonly changed: Uint8Array) {
    this.growDown();
  }

  growDown(): void {
    while (this.end < this.changed.length && this.changed[this.end]) this.end++;
  }

  growUp(): void {
    while (this.start > 0 && this.changed[this.start - 1]) this.start--;
  }

  next(): void {
    this.start = ++this.end;
    this.growDown();
  }

  previous(): void {
    this.end = --this.start;
    this.growUp();
  }
}

/** Moves the runs in `changed`. With `lines`, a run that faces no change goes where git's indent heuristic puts it. */
export function* slideRuns(
  ids: Int32Array,
  changed: Uint8Array,
  otherChanged: Uint8Array,
  lines?: readonly string[],
): Work<void> {
  const run = new Run(changed);
  const facing = new Run(otherChanged);
  const moveUp = (): void => {
    changed[--run.start] = 1;
    changed[--run.end] = 0;
    run.growUp();
    facing.previous();
  };
  const moveDown = (): void => {
    changed[run.start++] = 0;
    changed[run.end++] = 1;
    run.growDown();
    facing.next();
  };
  for (; run.start < ids.length; run.next(), facing.next()) {
    if (run.start === run.end) continue;
    let size: number;
    let highestEnd: number;
    let alignedEnd: number;
    do {
      size = run.end - run.start;
      while (run.start > 0 && ids[run.start - 1] === ids[run.end - 1]) moveUp();
      highestEnd = run.end;
      alignedEnd = facing.end > facing.start ? run.end : -1;
      while (run.end < ids.length && ids[run.start] === ids[run.end]) {
        moveDown();
        if (facing.end > facing.start) alignedEnd = run.end;
      }
      yield 1 + costOfVisiting(run.end - highestEnd);
    } while (size !== run.end - run.start);
    if (highestEnd === run.end) continue;
    const bestEnd = alignedEnd >= 0 ? alignedEnd : lines ? bestByIndent(lines, size, highestEnd, run.end) : run.end;
    while (run.end > bestEnd) moveUp();
  }
}

const DEEPEST_INDENT = 200;
const MOST_BLANKS = 20;
const LONGEST_SLIDE = 100;
const BLANK = -1;

function indentOf(line: string): number {
  let indent = 0;
  for (let at = 0; at < line.length && indent < DEEPEST_INDENT; at++) {
    if (line[at] === " ") indent++;
    else if (line[at] === "\t") indent += 8 - (indent % 8);
    else if (line[at] !== "\n" && line[at] !== "\r") return indent;
  }
  return indent < DEEPEST_INDENT ? BLANK : DEEPEST_INDENT;
}

function nearestText(lines: readonly string[], from: number, step: number): { blanks: number; indent: number } {
  let blanks = 0;
  for (let at = from; at >= 0 && at < lines.length; at += step) {
    const indent = indentOf(lines[at]);
    if (indent !== BLANK) return { blanks, indent };
    if (++blanks === MOST_BLANKS) return { blanks, indent: 0 };
  }
  return { blanks, indent: BLANK };
}

/** How bad a boundary above line `at` is. The weights are the ones that git fitted to diffs rated by people. */
function rateBoundary(lines: readonly string[], at: number): { indent: number; penalty: number } {
  const above = nearestText(lines, at - 1, -1);
  const below = nearestText(lines, at + 1, 1);
  const own = at < lines.length ? indentOf(lines[at]) : BLANK;
  const blanksBelow = own === BLANK ? 1 + below.blanks : 0;
  const blanks = above.blanks + blanksBelow;
  const indent = own === BLANK ? below.indent : own;
  let penalty = (at === 0 ? 1 : 0) + (at >= lines.length ? 21 : 0) - 30 * blanks + 6 * blanksBelow;
  if (indent !== BLANK && above.indent !== BLANK) {
    if (indent > above.indent) penalty += blanks > 0 ? 10 : -4;
    else if (indent < above.indent) penalty += blanks > 0 ? 17 : below.indent > indent ? 24 : 23;
  }
  return { indent, penalty };
}

function bestByIndent(lines: readonly string[], size: number, highestEnd: number, lowestEnd: number): number {
  let best = { end: lowestEnd, indent: 0, penalty: Infinity };
  for (let end = Math.max(highestEnd, lowestEnd - size - 1, lowestEnd - LONGEST_SLIDE); end <= lowestEnd; end++) {
    const top = rateBoundary(lines, end - size);
    const bottom = rateBoundary(lines, end);
    const indent = top.indent + bottom.indent;
    const penalty = top.penalty + bottom.penalty;
    if (60 * Math.sign(indent - best.indent) + penalty <= best.penalty) best = { end, indent, penalty };
  }
  return best.end;
}
