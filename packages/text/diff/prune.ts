// Lines that are kept out of the search, and so count as changed: those with no match in the other file, and very
// common ones, such as blank lines, in the midst of those. That is faster, and keeps a rewritten passage in one piece.
import { STRIDE_COST, STRIDE_MASK, type Work } from "../work.js";

const KEPT = 0;
const UNMATCHED = 1;
const COMMON = 2;

function classify(ids: Int32Array, otherCounts: Int32Array, commonFrom: number): Uint8Array {
  const marks = new Uint8Array(ids.length);
  for (let at = 0; at < ids.length; at++) {
    const matches = otherCounts[ids[at]];
    marks[at] = matches === 0 ? UNMATCHED : matches >= commonFrom ? COMMON : KEPT;
  }
  return marks;
}

/** The square root, rounded down to a power of two. */
function roughRoot(value: number): number {
  return value < 1 ? 1 : 1 << ((31 - Math.clz32(value)) >> 1);
}

/** GNU diff's choice. A mark that is not 0 leaves its line out. */
export function pruneAsGnu(ids: Int32Array, otherCounts: Int32Array): Uint8Array {
  const marks = classify(ids, otherCounts, 5 * roughRoot(ids.length >> 6) + 1);
  for (let start = 0; start < marks.length; start++) {
    if (marks[start] === COMMON) marks[start] = KEPT;
    if (marks[start] === KEPT) continue;
    let end = start;
    while (end < marks.length && marks[end] !== KEPT) end++;
    while (marks[end - 1] === COMMON) marks[--end] = KEPT;
    if (end - start > 2) reviewRun(marks.subarray(start, end));
    start = end - 1;
  }
  return marks;
}

function reviewRun(run: Uint8Array): void {
  let common = 0;
  for (const mark of run) if (mark === COMMON) common++;
  const longStreak = common * 4 > run.length ? 1 : roughRoot(run.length >> 2) + 1;
  for (let start = run.indexOf(COMMON); start >= 0; ) {
    const end = run.indexOf(UNMATCHED, start);
    if (end - start >= longStreak) run.fill(KEPT, start, end);
    start = run.indexOf(COMMON, end);
  }
  keepNearEdge(run, 0, 1);
  keepNearEdge(run, run.length - 1, -1);
}

function keepNearEdge(run: Uint8Array, edge: number, step: number): void {
  for (let depth = 0, streak = 0; depth < run.length && streak < 3; depth++) {
    const at = edge + depth * step;
    if (run[at] !== UNMATCHED) {
      run[at] = KEPT;
      streak = 0;
    } else if (depth >= 8) return;
    else streak++;
  }
}

const GIT_WINDOW = 100;

/** git's choice, for a file of `fileLength` lines of which `ids` is the middle. */
export function* pruneAsGit(ids: Int32Array, otherCounts: Int32Array, fileLength: number): Work<Uint8Array> {
  const marks = classify(ids, otherCounts, Math.min(2 * roughRoot(fileLength), 1024));
  const survey = (from: number, step: number): { unmatched: number; length: number } => {
    let unmatched = 0;
    let length = 0;
    for (let at = from + step; length < GIT_WINDOW && (marks[at] ?? KEPT) !== KEPT; at += step, length++) {
      if (marks[at] === UNMATCHED) unmatched++;
    }
    return { unmatched, length };
  };
  const verdicts = marks.slice();
  for (let at = 0; at < marks.length; at++) {
    if ((at & STRIDE_MASK) === 0) yield STRIDE_COST;
    if (marks[at] !== COMMON) continue;
    const above = survey(at, -1);
    const below = survey(at, 1);
    const unmatched = above.unmatched + below.unmatched;
    const common = above.length + below.length + 2 - unmatched;
    if (above.unmatched === 0 || below.unmatched === 0 || unmatched <= 3 * common) verdicts[at] = KEPT;
  }
  return verdicts;
}
