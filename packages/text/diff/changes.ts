import { flatten } from "../bytes.js";
import { assembleAtOnce, mapPieces, PIECE_LENGTH } from "../pieces.js";
import { costOfVisiting, STRIDE_COST, STRIDE_MASK, type Work } from "../work.js";
import { markAnchored } from "./anchored.js";
import { EditSearch } from "./myers.js";
import { pruneAsGit, pruneAsGnu } from "./prune.js";
import { slideRuns } from "./slide.js";

/** Old lines [oldStart, oldEnd) became new lines [newStart, newEnd). Indices count from 0. */
export interface Change {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

export interface DiffOptions {
  /** Whose choice to make among equally short diffs. By default GNU's. */
  style?: "gnu" | "git";
  /** In git's style, whether indentation places ambiguous changes. By default it does. */
  indentHeuristic?: boolean;
  /** In GNU's style, how far a change may slide into the files' common ends: the lines of context. */
  horizon?: number;
  /** In git's style, what to use in place of Myers' algorithm. */
  algorithm?: "patience" | "histogram";
  /** Finds a shortest diff, whatever that costs. */
  minimal?: boolean;
  /** Lines with the same key count as equal. See `lineKey`. */
  key?: (line: string) => string;
}

/** The lines of a text, with their newlines. */
export function* toLines(text: string): Work<string[]> {
  const lines: string[] = [];
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    if ((lines.push(text.slice(start, end)) & STRIDE_MASK) === 0) yield STRIDE_COST;
    start = end;
  }
  return lines;
}

const SPACES = /[ \t\n\v\f\r]+/g;

function replaceSpaces(line: string, by: string): string {
  if (line.length <= PIECE_LENGTH) return line.replace(SPACES, by);
  const inPiece = (piece: string, before: string): string =>
    flatten((before.search(SPACES) === 0 ? piece.replace(/^[ \t-\r]+/, "") : piece).replace(SPACES, by));
  return assembleAtOnce(mapPieces(line, inPiece));
}

/** A key that disregards white space at the end of a line, changes in its amount, or all of it. */
export function lineKey(ignored: "trailing" | "amount" | "all"): (line: string) => string {
  if (ignored === "all") return (line) => replaceSpaces(line, "");
  return (line) => {
    let end = line.length;
    while (end > 0 && " \t\n\v\f\r".includes(line[end - 1])) end--;
    return ignored === "amount" ? replaceSpaces(line.slice(0, end), " ") : line.slice(0, end);
  };
}

function commonEnds<T>(before: ArrayLike<T>, after: ArrayLike<T>): [head: number, tail: number] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  return [head, tail];
}

/** The identical ends that GNU diff never looks at. */
function endsBeyondHorizon(before: readonly string[], after: readonly string[], horizon: number): [number, number] {
  const [shared] = commonEnds(before, after);
  const head = Math.max(0, shared - horizon);
  const room = Math.min(before.length, after.length) - head;
  let tail = 0;
  while (tail < room && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  return [head, Math.max(0, tail - horizon)];
}

function idOf(text: string, known: Map<string, number>): number {
  const id = known.get(text) ?? known.size;
  if (id === known.size) known.set(text, id);
  return id;
}

function* identify(lines: readonly string[], known: Map<string, number>, key?: DiffOptions["key"]): Work<Int32Array> {
  const ids = new Int32Array(lines.length);
  for (let at = 0; at < lines.length; at++) {
    ids[at] = idOf(key === undefined ? lines[at] : key(lines[at]), known);
    if ((at & STRIDE_MASK) === STRIDE_MASK) yield STRIDE_COST;
  }
  return ids;
}

/** `identify` for both files. Most lines of the second follow the same line as in the first, and need not be hashed. */
function* identifyInStep([before, after]: (readonly string[])[], known: Map<string, number>): Work<Int32Array[]> {
  const oldIds = yield* identify(before, known);
  const places = new Int32Array(known.size);
  for (let at = 0; at < oldIds.length; at++) places[oldIds[at]] = at;
  const newIds = new Int32Array(after.length);
  for (let at = 0, expected = 0; at < after.length; at++) {
    if (after[at] === before[expected]) newIds[at] = oldIds[expected++];
    else {
      newIds[at] = idOf(after[at], known);
      if (newIds[at] < places.length) expected = places[newIds[at]] + 1;
    }
    if ((at & STRIDE_MASK) === STRIDE_MASK) yield STRIDE_COST;
  }
  return [oldIds, newIds];
}

/** A cheap stand-in for a line's hash, below 4,096. */
function outlineOf(line: string): number {
  return (line.length * 61 + (line.charCodeAt(line.length >> 1) || 0)) & 0xfff;
}

/**
 * `identify` for both files, in git's style. There a line of their common ends matters only if it equals one in between,
 * so all others share the id after the `known` ones, and most need not be hashed.
 */
function* identifyAroundEnds(texts: (readonly string[])[], known: Map<string, number>): Work<Int32Array[]> {
  const [before, after] = texts;
  const [head, tail] = commonEnds(before, after);
  const files = texts.map((lines) => new Int32Array(lines.length));
  const middles = texts.map((lines) => lines.slice(head, lines.length - tail));
  for (const [side, ids] of (yield* identifyInStep(middles, known)).entries()) files[side].set(ids, head);
  const otherId = known.size;
  const outlines = new Uint8Array(0x1000);
  for (const line of known.keys()) outlines[outlineOf(line)] = 1;
  for (let at = 0; at < head + tail; at++) {
    const old = at < head ? at : at + before.length - head - tail;
    const id = (outlines[outlineOf(before[old])] === 1 ? known.get(before[old]) : undefined) ?? otherId;
    files[0][old] = id;
    files[1][at < head ? at : old + after.length - before.length] = id;
    if ((at & STRIDE_MASK) === STRIDE_MASK) yield STRIDE_COST;
  }
  return files;
}

function tally(ids: Int32Array, kinds: number): Int32Array {
  const counts = new Int32Array(kinds);
  for (let at = 0; at < ids.length; at++) counts[ids[at]]++;
  return counts;
}

/** Marks the changed lines of both files. */
function* markChanged(files: Int32Array[], kinds: number, { style, minimal }: DiffOptions): Work<Uint8Array[]> {
  const [head, tail] = style === "git" ? commonEnds(files[0], files[1]) : [0, 0];
  const changed: Uint8Array[] = files.map((ids) => new Uint8Array(ids.length));
  const searched: Int32Array[] = [];
  for (const [side, ids] of files.entries()) {
    const middle = ids.subarray(head, ids.length - tail);
    const counts = tally(files[1 - side], kinds);
    if (style === "git") changed[side].set(yield* pruneAsGit(middle, counts, ids.length), head);
    else if (!minimal) changed[side] = pruneAsGnu(middle, counts);
    const kept = new Int32Array(middle.length);
    const marks = changed[side];
    let count = 0;
    for (let at = 0; at < middle.length; at++) if (marks[head + at] === 0) kept[count++] = middle[at];
    searched.push(kept.subarray(0, count));
    yield costOfVisiting(ids.length);
  }
  // The cost is about lines × patience, so very large files get less of it.
  const total = searched[0].length + searched[1].length;
  const patience = minimal ? Infinity : Math.max(256, Math.min(4096, Math.floor(2 ** 27 / total)));
  const search = new EditSearch(searched[0], searched[1], patience);
  yield* search.run();
  for (const [side, found] of [search.removed, search.added].entries()) {
    const marks = changed[side];
    for (let at = head, next = 0; next < found.length; at++) if (marks[at] === 0) marks[at] = found[next++];
  }
  return changed;
}

function collectChanges([removed, added]: Uint8Array[], offset: number): Change[] {
  const changes: Change[] = [];
  for (let x = 0, y = 0; x < removed.length || y < added.length; x++, y++) {
    if (!removed[x] && !added[y]) continue;
    const oldStart = offset + x;
    const newStart = offset + y;
    while (removed[x]) x++;
    while (added[y]) y++;
    changes.push({ oldStart, oldEnd: offset + x, newStart, newEnd: offset + y });
  }
  return changes;
}

/** The changes, in order, that turn one list of lines into another. Run it with `perform`. */
export function* diffLines(
  before: readonly string[],
  after: readonly string[],
  options: DiffOptions = {},
): Work<Change[]> {
  const isGit = options.style === "git";
  const [head, tail] = isGit ? [0, 0] : endsBeyondHorizon(before, after, options.horizon ?? 0);
  const texts = [before, after].map((lines) => (head + tail === 0 ? lines : lines.slice(head, lines.length - tail)));
  const known = new Map<string, number>();
  const { algorithm, key } = options;
  const files = key
    ? [yield* identify(texts[0], known, key), yield* identify(texts[1], known, key)]
    : yield* (isGit && !algorithm ? identifyAroundEnds : identifyInStep)(texts, known);
  const byMyers = (parts: Int32Array[], kinds: number): Work<Uint8Array[]> => markChanged(parts, kinds, options);
  const changed = yield* algorithm
    ? markAnchored(files, known.size, algorithm, byMyers)
    : byMyers(files, known.size + 1);
  const byIndent = isGit && options.indentHeuristic !== false;
  for (const side of [0, 1]) {
    yield* slideRuns(files[side], changed[side], changed[1 - side], byIndent ? texts[side] : undefined);
  }
  return collectChanges(changed, head);
}
