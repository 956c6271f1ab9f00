/** Code points as sorted boundaries: `[a, b, c, d]` holds a up to but not b, and c up to but not d. */
export type CharSet = readonly number[];

const END = 0x110000;
/** No character from here on has a second case. */
const END_OF_CASES = 0x1e944;

export const NOTHING: CharSet = [];
export const ANYTHING: CharSet = [0, END];
export const ASCII: CharSet = [0, 0x80];
export const NEWLINE: CharSet = [10, 11];
/** What `.` and negated brackets choose from: as in GNU's tools, they never match a byte that is not UTF-8. */
export const CHARACTERS: CharSet = [0, 0xd800, 0xe000, END];

export function range(first: number, last = first): CharSet {
  return [first, last + 1];
}

function combine(left: CharSet, right: CharSet, keeps: (inLeft: boolean, inRight: boolean) => boolean): CharSet {
  const result: number[] = [];
  for (let l = 0, r = 0; l < left.length || r < right.length; ) {
    const point = Math.min(l < left.length ? left[l] : END, r < right.length ? right[r] : END);
    if (left[l] === point) l++;
    if (right[r] === point) r++;
    if (keeps(l % 2 === 1, r % 2 === 1) !== (result.length % 2 === 1)) result.push(point);
  }
  return result;
}

export function union(left: CharSet, right: CharSet): CharSet {
  if (left.length === 0 || left === right) return right;
  return right.length === 0 ? left : combine(left, right, (a, b) => a || b);
}

export function unionAll(sets: readonly CharSet[], from = 0, to = sets.length): CharSet {
  if (to - from <= 1) return sets[from] ?? NOTHING;
  const middle = (from + to) >> 1;
  return union(unionAll(sets, from, middle), unionAll(sets, middle, to));
}

export function intersect(left: CharSet, right: CharSet): CharSet {
  return combine(left, right, (a, b) => a && b);
}

export function subtract(left: CharSet, right: CharSet): CharSet {
  return combine(left, right, (a, b) => a && !b);
}

export function overlaps(left: CharSet, right: CharSet): boolean {
  return intersect(left, right).length > 0;
}

export function contains(set: CharSet, point: number): boolean {
  let low = 0;
  let high = set.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (set[middle] <= point) low = middle + 1;
    else high = middle;
  }
  return (low & 1) === 1;
}

/** The set's character, if it has exactly one. */
export function onlyMember(set: CharSet): string | undefined {
  return set.length === 2 && set[1] === set[0] + 1 ? String.fromCodePoint(set[0]) : undefined;
}

export function changeCase(point: number, upper: boolean): number {
  const character = String.fromCodePoint(point);
  const changed = upper ? character.toUpperCase() : character.toLowerCase();
  return changed.length === character.length ? (changed.codePointAt(0) as number) : point;
}

/** Adds the other case of each member. */
export function foldCase(set: CharSet): CharSet {
  const parts = [set];
  const cased = intersect(set, set[set.length - 1] - set[0] > 0x1000 ? propertySet("\\p{CWCM}") : [65, END_OF_CASES]);
  for (let at = 0; at < cased.length; at += 2) {
    for (let point = cased[at]; point < cased[at + 1]; point++) {
      const upper = changeCase(point, true);
      parts.push(range(upper), range(changeCase(upper, false)));
    }
  }
  return unionAll(parts);
}

/** The parts of Unicode that have characters other than private ones, each with a single UTF-16 width. */
const ASSIGNED: readonly (readonly [number, number])[] = [
  [0, 0xd800],
  [0xe000, 0x10000],
  [0x10000, 0x33500],
  [0xe0000, 0xe0200],
];
const propertySets = new Map<string, CharSet>();
let repertoire: string[] | undefined;

function spell([first, end]: readonly [number, number]): string {
  let text = "";
  for (let from = first; from < end; from += 0x100) {
    const points: number[] = [];
    for (let point = from; point < from + 0x100; point++) points.push(point);
    text += String.fromCodePoint(...points);
  }
  return text;
}

/** The members of a native class such as `\p{L}\p{N}`, read out of the engine's own Unicode tables. */
export function propertySet(body: string): CharSet {
  const known = propertySets.get(body);
  if (known) return known;
  const runs = new RegExp(`[${body}]+`, "gu");
  repertoire ??= ASSIGNED.map(spell);
  const set = unionAll(
    repertoire.map((text, part) => {
      const [first] = ASSIGNED[part];
      const width = first > 0xffff ? 2 : 1;
      return [...text.matchAll(runs)].flatMap((run) => [
        first + run.index / width,
        first + (run.index + run[0].length) / width,
      ]);
    }),
  );
  propertySets.set(body, set);
  return set;
}

/** The code point that ends at `end`. */
export function pointBefore(text: string, end: number): number {
  const pair = end >= 2 ? (text.codePointAt(end - 2) as number) : 0;
  return pair > 0xffff ? pair : text.charCodeAt(end - 1);
}

/** The position after the character at `at`. */
export function afterCharacter(text: string, at: number): number {
  return at + ((text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1);
}
