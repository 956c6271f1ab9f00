import type { Change } from "./changes.js";

/** Changes that lie close together. Its own ranges take in the context around them. */
export interface Hunk extends Change {
  changes: Change[];
}

const NO_NEWLINE = "\n\\ No newline at end of file\n";

/** Groups changes, for an old file of `oldLength` lines. A hunk with only ignorable changes is left out. */
export function groupHunks(
  changes: readonly Change[],
  oldLength: number,
  context = 3,
  isIgnorable?: (change: Change) => boolean,
): Hunk[] {
  const groups: Change[][] = [];
  let previousEnd = -Infinity;
  for (const change of changes) {
    const reach = isIgnorable?.(change) ? context : 2 * context + 1;
    if (change.oldStart - previousEnd < reach) groups[groups.length - 1].push(change);
    else groups.push([change]);
    previousEnd = change.oldEnd;
  }
  return groups
    .filter((group) => isIgnorable === undefined || !group.every(isIgnorable))
    .map((group) => {
      const first = group[0];
      const last = group[group.length - 1];
      const above = Math.min(context, first.oldStart, first.newStart);
      const below = Math.min(context, oldLength - last.oldEnd);
      return {
        oldStart: first.oldStart - above,
        oldEnd: last.oldEnd + below,
        newStart: first.newStart - above,
        newEnd: last.newEnd + below,
        changes: group,
      };
    });
}

function unifiedRange(start: number, end: number): string {
  return end - start === 1 ? `${end}` : `${end === start ? start : start + 1},${end - start}`;
}

/** Such as `@@ -1,3 +1,4 @@`. */
export function unifiedHeader({ oldStart, oldEnd, newStart, newEnd }: Change): string {
  return `@@ -${unifiedRange(oldStart, oldEnd)} +${unifiedRange(newStart, newEnd)} @@`;
}

/** A line of a diff, followed by the usual notice if it has no newline. */
export function markLine(mark: string, line: string): string {
  return line.endsWith("\n") ? mark + line : mark + line + NO_NEWLINE;
}

/** A hunk's lines in unified order, each with its mark. Context comes from the old file. */
export function* unifiedLines(
  hunk: Hunk,
  before: readonly string[],
  after: readonly string[],
): Generator<[mark: " " | "-" | "+", line: string]> {
  let at = hunk.oldStart;
  for (const { oldStart, oldEnd, newStart, newEnd } of hunk.changes) {
    while (at < oldStart) yield [" ", before[at++]];
    while (at < oldEnd) yield ["-", before[at++]];
    for (let added = newStart; added < newEnd; added++) yield ["+", after[added]];
  }
  while (at < hunk.oldEnd) yield [" ", before[at++]];
}

/** Gives the nearest line above a hunk that `matches`. Ask for hunks in order: each line is looked at once. */
export function headingFinder(
  lines: readonly string[],
  matches: (line: string) => boolean,
): (hunk: Change) => string | undefined {
  let searched = 0;
  let found: string | undefined;
  return ({ oldStart }) => {
    let at = oldStart - 1;
    while (at >= searched && !matches(lines[at])) at--;
    if (at >= searched) found = lines[at];
    searched = oldStart;
    return found;
  };
}

/** What `diff -p` and git take for the first line of a function. */
export function startsFunction(line: string): boolean {
  return /^[A-Za-z$_]/.test(line);
}

/** Hunks in unified form, without file names. `heading` gives what follows a hunk's `@@`. */
export function formatUnified(
  hunks: readonly Hunk[],
  before: readonly string[],
  after: readonly string[],
  heading?: (hunk: Hunk) => string | undefined,
): string {
  let text = "";
  for (const hunk of hunks) {
    const title = heading?.(hunk);
    text += `${unifiedHeader(hunk)}${title ? ` ${title}` : ""}\n`;
    for (const [mark, line] of unifiedLines(hunk, before, after)) text += markLine(mark, line);
  }
  return text;
}
