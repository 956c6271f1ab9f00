// Writes a tree in the syntax of JavaScript's own engine.
import { asciiClass } from "./alphabet.js";
import { ANYTHING, type CharSet } from "./char-set.js";
import { type Anchor, type Boundary, type Node, width } from "./tree.js";

// The engine's own `m` flag would also take CR and U+2028 for line ends.
const ANCHORS: Readonly<Record<Anchor, string>> = {
  textStart: "^",
  textEnd: "$",
  // The first look is redundant, but refuses most places in a third of the time.
  lineStart: "(?<![ -~])(?<=^|\\n)",
  lineEnd: "(?=\\n|$)",
};

/**
 * Several times faster than the other form, since the engine can skip to what follows it. But it also holds between the
 * halves of a surrogate pair, so it is only for a pattern that must consume a character there.
 */
const LINE_START_BEFORE_TEXT = "(?<![^\\n])";

/** The ASCII characters that always stand for themselves. */
const PLAIN = Array.from({ length: 0x80 }, (_, point) => /^[\w ]?/.exec(String.fromCharCode(point))?.[0]);

function spell(point: number, prefix: string): string {
  return (point < PLAIN.length && PLAIN[point]) || `\\${prefix}{${point.toString(16)}}`;
}

/** Writes a set for the native engine with its `u` flag, or, with the prefix `x`, for RE2. */
export function setSource(set: CharSet, prefix = "u"): string {
  if (set.length === 2 && set[1] === set[0] + 1) return spell(set[0], prefix);
  if (set.length === 0) return `[^${setSource(ANYTHING, prefix).slice(1)}`;
  let source = "[";
  for (let at = 0; at < set.length; at += 2) source += `${spell(set[at], prefix)}-${spell(set[at + 1] - 1, prefix)}`;
  return `${source}]`;
}

export function quantifierSource(min: number, max: number, lazy: boolean): string {
  return `{${min},${max === Infinity ? "" : max}}${lazy ? "?" : ""}`;
}

function boundarySource({ side, word }: Boundary): string {
  if (word === asciiClass("word"))
    return { start: "\\b(?=\\w)", end: "\\b(?!\\w)", either: "\\b", neither: "\\B" }[side];
  const letter = setSource(word);
  const start = `(?<!${letter})(?=${letter})`;
  const end = `(?<=${letter})(?!${letter})`;
  return { start, end, either: `(?=${start}|${end})`, neither: `(?!${start}|${end})` }[side];
}

function sequenceSource(node: Node, items: readonly Node[]): string {
  const sources = items.map(nativeSource);
  if (sources[0] === ANCHORS.lineStart && width(node)[0] > 0) sources[0] = LINE_START_BEFORE_TEXT;
  return sources.join("");
}

export function nativeSource(node: Node): string {
  switch (node.kind) {
    case "set":
      return setSource(node.set);
    case "sequence":
      return sequenceSource(node, node.items);
    case "choice":
      return `(?:${node.items.map(nativeSource).join("|")})`;
    case "repeat":
      return `(?:${nativeSource(node.body)})${quantifierSource(node.min, node.max, node.lazy)}`;
    case "group":
      return `(${nativeSource(node.body)})`;
    case "look":
      return `(?${node.behind ? "<" : ""}${node.negated ? "!" : "="}${nativeSource(node.body)})`;
    case "anchor":
      return ANCHORS[node.at];
    case "boundary":
      return boundarySource(node);
    case "reference":
      return `(?:\\${node.index})`;
    default:
      return "";
  }
}
