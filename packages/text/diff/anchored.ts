// git's patience and histogram algorithms. Both pin down rare lines first, and then treat what lies between them.
import { costOfVisiting, type Work } from "../work.js";

/** Old lines [oldStart, oldEnd) and new lines [newStart, newEnd). */
export type Region = [oldStart: number, oldEnd: number, newStart: number, newEnd: number];

/** Gives what is left of a region around its anchors; "common" if every shared line is too frequent to be one. */
type Splitter = (region: Region) => Region[] | "common" | "disjoint";

/** The histogram algorithm takes no line as an anchor that occurs more often than this. */
const MOST_OCCURRENCES = 64;

/** The longest run of pairs whose second numbers rise. */
function longestRising(pairs: readonly (readonly [number, number])[]): (readonly [number, number])[] {
  const tops: number[] = [];
  const below = pairs.map(([, value], at) => {
    let [low, high] = [0, tops.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (pairs[tops[middle]][1] < value) low = middle + 1;
      else high = middle;
    }
    tops[low] = at;
    return tops[low - 1];
  });
  const run = [];
  for (let at = tops.at(-1); at !== undefined; at = below[at]) run.push(pairs[at]);
  return run.reverse();
}

function byPatience(old: Int32Array, now: Int32Array): Splitter {
  /** Where each line is, or -1 for one that is there more than once. */
  const places = (ids: Int32Array, start: number, end: number): Map<number, number> => {
    const found = new Map<number, number>();
    for (let at = start; at < end; at++) found.set(ids[at], found.has(ids[at]) ? -1 : at);
    return found;
  };
  return ([oldStart, oldEnd, newStart, newEnd]) => {
    const others = places(now, newStart, newEnd);
    const shared = [...places(old, oldStart, oldEnd)].filter(([id]) => others.has(id));
    const unique = shared.map(([id, at]) => [at, others.get(id) ?? -1] as const).filter(([x, y]) => x >= 0 && y >= 0);
    if (unique.length === 0) return shared.length === 0 ? "disjoint" : "common";
    let [x, y] = [oldStart, newStart];
    return [...longestRising(unique), [oldEnd, newEnd]].map(([oldAnchor, newAnchor]) => {
      let [toX, toY] = [oldAnchor, newAnchor];
      while (oldAnchor < oldEnd && toX > x && toY > y && old[toX - 1] === now[toY - 1]) [toX, toY] = [toX - 1, toY - 1];
      while (x < toX && y < toY && old[x] === now[y]) [x, y] = [x + 1, y + 1];
      const gap: Region = [x, toX, y, toY];
      [x, y] = [oldAnchor + 1, newAnchor + 1];
      return gap;
    });
  };
}

function byHistogram(old: Int32Array, now: Int32Array, kinds: number): Splitter {
  const [counts, firsts, nexts] = [new Int32Array(kinds), new Int32Array(kinds), new Int32Array(old.length)];
  return ([oldStart, oldEnd, newStart, newEnd]) => {
    for (let x = oldEnd - 1; x >= oldStart; x--) {
      nexts[x] = counts[old[x]]++ === 0 ? oldEnd : firsts[old[x]];
      firsts[old[x]] = x;
    }
    // The best run of shared lines is the one with the rarest line in it, or else the longest.
    let best = { x: 0, y: 0, length: 1, rarity: MOST_OCCURRENCES + 1 };
    let sharesAny = false;
    for (let y = newStart, following = y + 1; y < newEnd; y = following++) {
      const count = counts[now[y]];
      sharesAny ||= count > 0;
      for (let x = count === 0 || count > best.rarity ? oldEnd : firsts[now[y]]; x < oldEnd; ) {
        let [up, down, rarity] = [0, 1, count];
        while (x - up > oldStart && y - up > newStart && old[x - up - 1] === now[y - up - 1])
          rarity = Math.min(rarity, counts[old[x - ++up]]);
        while (x + down < oldEnd && y + down < newEnd && old[x + down] === now[y + down])
          rarity = Math.min(rarity, counts[old[x + down++]]);
        following = Math.max(following, y + down);
        if (up + down > best.length || rarity < best.rarity) best = { x: x - up, y: y - up, length: up + down, rarity };
        for (const end = x + down; x < end; ) x = nexts[x];
      }
    }
    for (let x = oldStart; x < oldEnd; x++) counts[old[x]] = 0;
    if (best.rarity > MOST_OCCURRENCES) return sharesAny ? "common" : "disjoint";
    return [
      [oldStart, best.x, newStart, best.y],
      [best.x + best.length, oldEnd, best.y + best.length, newEnd],
    ];
  };
}

/** Marks the changed lines of both files. `fallBack` does so for parts of them that have no anchor. */
export function* markAnchored(
  [old, now]: Int32Array[],
  kinds: number,
  algorithm: "patience" | "histogram",
  fallBack: (parts: Int32Array[], kinds: number) => Work<Uint8Array[]>,
): Work<Uint8Array[]> {
  const changed = [new Uint8Array(old.length), new Uint8Array(now.length)];
  const split = algorithm === "patience" ? byPatience(old, now) : byHistogram(old, now, kinds);
  const pending: Region[] = [[0, old.length, 0, now.length]];
  for (let region = pending.pop(); region !== undefined; region = pending.pop()) {
    const [oldStart, oldEnd, newStart, newEnd] = region;
    const outcome = oldStart === oldEnd || newStart === newEnd ? "disjoint" : split(region);
    if (outcome === "disjoint") {
      changed[0].fill(1, oldStart, oldEnd);
      changed[1].fill(1, newStart, newEnd);
    } else if (outcome === "common") {
      const numbers = new Map<number, number>();
      const renumber = (id: number): number => numbers.get(id) ?? numbers.set(id, numbers.size).size - 1;
      const parts = [old.subarray(oldStart, oldEnd).map(renumber), now.subarray(newStart, newEnd).map(renumber)];
      const [removed, added] = yield* fallBack(parts, numbers.size);
      changed[0].set(removed, oldStart);
      changed[1].set(added, newStart);
    } else for (const part of outcome) pending.push(part);
    yield 1 + costOfVisiting(oldEnd - oldStart + newEnd - newStart);
  }
  return changed;
}
