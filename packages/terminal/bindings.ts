// The keys that move the cursor or delete, under each of the sequences that terminals send for them.

/** Gives the place that a key reaches from the cursor. */
type Reach = (text: string, cursor: number) => number;

export interface Binding {
  readonly reach: Reach;
  /** What is killed, unlike what is deleted, can be put back with Ctrl-Y. */
  readonly action: "move" | "delete" | "kill";
}

const GRAPHEMES = new Intl.Segmenter();

/** A flag or an accented letter is one character of several code points. */
export function characterStart(text: string, at: number): number {
  return GRAPHEMES.segment(text).containing(at)?.index ?? at;
}

/** Reaches over what the pattern captures. */
function over(pattern: RegExp, direction: number): Reach {
  return (text, cursor) => {
    pattern.lastIndex = cursor;
    return cursor + direction * (pattern.exec(text)?.[1].length ?? 0);
  };
}

const start: Reach = () => 0;
const end: Reach = (text) => text.length;
const previous: Reach = (text, cursor) => characterStart(text, Math.max(0, cursor - 1));
const next: Reach = (text, cursor) => {
  const character = GRAPHEMES.segment(text).containing(cursor);
  return character === undefined ? cursor : character.index + character.segment.length;
};
const wordStart = over(/(?<=([\p{L}\p{M}\p{N}]*[^\p{L}\p{M}\p{N}]*))/uy, -1);
const wordEnd = over(/([^\p{L}\p{M}\p{N}]*[\p{L}\p{M}\p{N}]*)/uy, 1);
const argumentStart = over(/(?<=(\S*\s*))/y, -1);

const TABLE: [Binding["action"], Reach, string[]][] = [
  ["move", start, ["\x01", "\x1b[H", "\x1bOH", "\x1b[1~", "\x1b[7~"]],
  ["move", end, ["\x05", "\x1b[F", "\x1bOF", "\x1b[4~", "\x1b[8~"]],
  ["move", previous, ["\x02", "\x1b[D", "\x1bOD", "\x1b[1;2D"]],
  ["move", next, ["\x06", "\x1b[C", "\x1bOC", "\x1b[1;2C"]],
  ["move", wordStart, ["\x1bb", "\x1bB", "\x1b[1;3D", "\x1b[1;5D", "\x1bOd"]],
  ["move", wordEnd, ["\x1bf", "\x1bF", "\x1b[1;3C", "\x1b[1;5C", "\x1bOc"]],
  ["delete", previous, ["\x7f", "\b"]],
  ["delete", next, ["\x04", "\x1b[3~"]],
  ["kill", start, ["\x15"]],
  ["kill", end, ["\x0b"]],
  ["kill", wordStart, ["\x1b\x7f", "\x1b\b"]],
  ["kill", wordEnd, ["\x1bd", "\x1bD", "\x1b[3;3~", "\x1b[3;5~"]],
  ["kill", argumentStart, ["\x17"]],
];

export const BINDINGS: ReadonlyMap<string, Binding> = new Map(
  TABLE.flatMap(([action, reach, keys]) => keys.map((key) => [key, { action, reach }])),
);
