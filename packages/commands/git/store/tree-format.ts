// Reading tree objects. Most work needs only a few of a tree's entries, so the rest stay bytes.
import { compareText, decode, encode, type Work } from "../../../kit/index.js";
import { memoize, STRIDE_MASK } from "../../../kit/low-level.js";
import { fatal } from "../errors.js";
import { fileMode, isSameKind, isSameVersion, REGULAR, sortName, type TreeEntry } from "./formats.js";
import { ID_BYTES } from "./pack-format.js";

const SPACE = 0x20;
const ZERO = 0x30;
const WORK_PER_TURN = 128;

/** An entry is a mode, a space, a name, NUL and an id. */
function endOfEntry(content: Buffer, start: number): number {
  let at = start;
  while (at < content.length && content[at] !== 0) at++;
  return at + ID_BYTES < content.length ? at + 1 + ID_BYTES : fatal("too-short tree object");
}

function parseEntry(content: Buffer, start: number, end: number): TreeEntry {
  let space = start;
  let stored = 0;
  for (; content[space] >= ZERO && content[space] < ZERO + 8; space++) stored = stored * 8 + content[space] - ZERO;
  if (space === start || content[space] !== SPACE) fatal("malformed mode in tree entry");
  const mode = isSameKind(stored, REGULAR) ? fileMode(stored) : stored;
  return {
    mode,
    name: decode(content, space + 1, end - ID_BYTES - 1),
    oid: content.toString("hex", end - ID_BYTES, end),
  };
}

function hasBytes(content: Buffer, at: number, other: Buffer, start: number, end: number): boolean {
  for (let from = start; from < end; from++) if (content[at + from - start] !== other[from]) return false;
  return true;
}

export function* parseTree(content: Buffer): Work<TreeEntry[]> {
  const entries: TreeEntry[] = [];
  for (let at = 0, end = 0; at < content.length; at = end) {
    end = endOfEntry(content, at);
    if ((entries.push(parseEntry(content, at, end)) & STRIDE_MASK) === 0) yield STRIDE_MASK;
  }
  return entries;
}

const entryName = memoize((name) => encode(` ${name}\0`));

export function findEntry(content: Buffer, name: string): TreeEntry | undefined {
  const wanted = entryName(name);
  for (let at = 0, end = 0; at < content.length; at = end) {
    end = endOfEntry(content, at);
    const space = end - ID_BYTES - wanted.length;
    if (space > at && hasBytes(content, space, wanted, 0, wanted.length) && content.indexOf(SPACE, at) === space)
      return parseEntry(content, at, end);
  }
  return undefined;
}

type Pair = [before: TreeEntry | undefined, after: TreeEntry | undefined];

/** How many bytes of whole entries the trees share from these places on, up to about STRIDE_MASK entries. */
function sharedLength(old: Buffer, left: number, current: Buffer, right: number): number {
  const room = Math.min(old.length - left, current.length - right);
  let shared = 0;
  for (let count = 0; count < STRIDE_MASK; count++) {
    let at = shared;
    while (at < room && old[left + at] !== 0 && old[left + at] === current[right + at]) at++;
    const end = at + 1 + ID_BYTES;
    while (at < end && at < room && old[left + at] === current[right + at]) at++;
    if (at < end) break;
    shared = end;
  }
  return shared;
}

/** The entries in which two trees differ, in order. */
export function* differingEntries(old: Buffer, current: Buffer): Work<Pair[]> {
  const pairs: Pair[] = [];
  for (let [left, right, work] = [0, 0, 0]; left < old.length || right < current.length; ) {
    const shared = sharedLength(old, left, current, right);
    work += 1 + (shared >> 8);
    if (work > WORK_PER_TURN) {
      yield work;
      work = 0;
    }
    left += shared;
    right += shared;
    if (shared > 0) continue;
    const leftEnd = left < old.length ? endOfEntry(old, left) : left;
    const rightEnd = right < current.length ? endOfEntry(current, right) : right;
    const before = leftEnd > left ? parseEntry(old, left, leftEnd) : undefined;
    const after = rightEnd > right ? parseEntry(current, right, rightEnd) : undefined;
    const order = before === undefined ? 1 : after === undefined ? -1 : compareText(sortName(before), sortName(after));
    if (order !== 0 || !isSameVersion(before, after))
      pairs.push([order <= 0 ? before : undefined, order >= 0 ? after : undefined]);
    if (order <= 0) left = leftEnd;
    if (order >= 0) right = rightEnd;
  }
  return pairs;
}
