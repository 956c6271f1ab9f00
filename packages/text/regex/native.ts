import { asciiClass } from "./alphabet.js";
import { type Analysis, analyse, analysisPasses, evaluate, loopCharacters } from "./analysis.js";
import { ANYTHING, type CharSet, onlyMember } from "./char-set.js";
import { searchEffort } from "./effort.js";
import { type Anchor, type Boundary, children, type Node, size, some } from "./tree.js";

/** The steps one search may take, at about a nanosecond each. */
const STEP_BUDGET = 30_000_000;
/** However long a text is, this many steps for each character count as linear. */
const LINEAR_STEPS = 64;
/** Compiling more nodes than this takes the engine too long. */
const LARGEST_TREE = 10_000;

// The engine's own `m` flag would also take CR and U+2028 for line ends.
const ANCHORS: Readonly<Record<Anchor, string>> = {
  textStart: "^",
  textEnd: "$",
  lineStart: "(?<=^|\\n)",
  lineEnd: "(?=\\n|$)",
};

/** Writes a set for the native engine with its `u` flag, or, with the prefix `x`, for RE2. */
export function setSource(set: CharSet, prefix = "u"): string {
  const spell = (point: number): string => `\\${prefix}{${point.toString(16)}}`;
  const character = onlyMember(set);
  if (character !== undefined) return /\w/.test(character) ? character : spell(set[0]);
  if (set.length === 0) return `[^${setSource(ANYTHING, prefix).slice(1)}`;
  let source = "[";
  for (let at = 0; at < set.length; at += 2) source += `${spell(set[at])}-${spell(set[at + 1] - 1)}`;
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

function source(node: Node): string {
  switch (node.kind) {
    case "set":
      return setSource(node.set);
    case "sequence":
      return node.items.map(source).join("");
    case "choice":
      return `(?:${node.items.map(source).join("|")})`;
    case "repeat":
      return `(?:${source(node.body)})${quantifierSource(node.min, node.max, node.lazy)}`;
    case "group":
      return `(${source(node.body)})`;
    case "look":
      return `(?${node.behind ? "<" : ""}${node.negated ? "!" : "="}${source(node.body)})`;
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

/** Whether each back-reference follows a group that has surely matched: natively, one that has not matches nothing. */
function referencesAreSet(node: Node, matched: Set<number>): boolean {
  if (node.kind === "reference") return matched.has(node.index) && !node.ignoreCase;
  const optional = node.kind === "choice" || node.kind === "look" || (node.kind === "repeat" && node.min === 0);
  const safe = children(node).every((child) => referencesAreSet(child, optional ? new Set(matched) : matched));
  if (node.kind === "group") matched.add(node.index);
  return safe;
}

/** The largest whole number up to 2^30 that passes a test which smaller ones also pass, or -1. */
function largest(passes: (value: number) => boolean): number {
  if (!passes(0)) return -1;
  let found = 0;
  for (let bit = 1 << 29; bit > 0; bit >>= 1) if (passes(found + bit)) found += bit;
  return found;
}

/** A pattern for JavaScript's own engine, with the subjects on which that is sure to end soon. */
export class NativePattern {
  /** Has the `g` flag. */
  readonly global: RegExp;
  readonly single: RegExp;
  /** Every subject up to this long is safe. */
  readonly safeLength: number;
  private readonly lightLength: number;
  private runs: RegExp | undefined;
  private lastText = "";
  private lastWasSafe = false;

  private constructor(
    private readonly tree: Node,
    readonly analysis: Analysis,
  ) {
    this.single = new RegExp(source(tree), "u");
    this.global = new RegExp(this.single, "gu");
    this.safeLength = largest((length) => this.affords(length, length));
    this.lightLength = largest((length) => this.steps(length, length) <= STEP_BUDGET / 100);
  }

  static of(tree: Node): NativePattern | undefined {
    const nodes = size(tree);
    if (nodes > LARGEST_TREE || nodes * analysisPasses(tree) > 4 * LARGEST_TREE) return undefined;
    if (some(tree, (node) => node.kind === "atomic")) return undefined;
    if (!referencesAreSet(tree, new Set())) return undefined;
    const analysis = analyse(tree);
    return evaluate(analysis.cost, 1) < STEP_BUDGET ? new NativePattern(tree, analysis) : undefined;
  }

  private steps(length: number, stretch: number): number {
    return evaluate(this.analysis.cost, stretch) * (this.analysis.anchored ? 1 : length);
  }

  private affords(length: number, stretch: number): boolean {
    return this.steps(length, stretch) <= Math.max(STEP_BUDGET, length * LINEAR_STEPS);
  }

  /** A longer subject is safe too if its loops can only cover short stretches of it. */
  isSafe(text: string): boolean {
    if (text.length <= this.lightLength) return true;
    searchEffort.wasHeavy = true;
    if (text.length <= this.safeLength) return true;
    if (text !== this.lastText) {
      const allowed = largest((stretch) => this.affords(text.length, stretch));
      this.lastWasSafe = allowed >= 0 && this.stretchesFit(text, allowed);
    }
    this.lastText = text;
    return this.lastWasSafe;
  }

  private stretchesFit(text: string, allowed: number): boolean {
    this.runs ??= new RegExp(`${setSource(loopCharacters(this.tree))}{0,65536}`, "uy");
    // A stretch of twice `stride` must cover the whole gap after some multiple of `stride`.
    const stride = Math.min(allowed >> 1, 32768);
    if (stride === 0) return false;
    for (let at = 0; at < text.length; at += stride) {
      this.runs.lastIndex = at;
      this.runs.test(text);
      if (this.runs.lastIndex - at >= stride) return false;
    }
    return true;
  }
}
