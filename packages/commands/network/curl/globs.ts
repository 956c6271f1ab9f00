// The sets and ranges in curl's URLs: {a,b}, [1-10], [01-10:2] and [a-z].
import { EXIT, TransferError } from "./errors.js";

/** A range is not spelt out, since it may be vast. */
interface Choices {
  readonly length: number;
  at(index: number): string | undefined;
}

export interface Expansion {
  readonly address: string;
  /** What each set or range stands for here; `#1` and on in a file's name. */
  readonly picks: readonly string[];
}

const PIECE = /\\([[\]{}])|(\[[\da-f.]*:[\da-f.]*:[\da-f:.]*\]|\[\])|\{([^{}[\]]+)\}|\[([^[\]]*)\]|[^\\[\]{}]+|\\/giy;

function parseRange(text: string): Choices | undefined {
  const [, from, to, stride = "1"] = /^(\d+|[a-z])-(\d+|[a-z])(?::(\d+))?$/i.exec(text) ?? [];
  if (from === undefined || /\d/.test(from) !== /\d/.test(to)) return undefined;
  const isNumeric = /\d/.test(from);
  const [first, last] = [from, to].map((end) => (isNumeric ? Number(end) : end.charCodeAt(0)));
  const step = Number(stride);
  if (last < first || step === 0) return undefined;
  const spell = (value: number): string =>
    isNumeric ? `${value}`.padStart(from.length, "0") : String.fromCharCode(value);
  return { length: Math.floor((last - first) / step) + 1, at: (index) => spell(first + index * step) };
}

function parse(pattern: string): (string | Choices)[] {
  const pieces: (string | Choices)[] = [];
  let end = 0;
  for (const [whole, escaped, literal, set, range] of pattern.matchAll(PIECE)) {
    const piece = range === undefined ? (set?.split(",") ?? escaped ?? literal ?? whole) : parseRange(range);
    if (piece === undefined) break;
    pieces.push(piece);
    end += whole.length;
  }
  if (end === pattern.length) return pieces;
  const problem = pattern[end] === "[" ? "bad range" : "unmatched brace or bracket";
  throw new TransferError(EXIT.malformed, `${problem} in URL position ${end + 2}; -g takes it literally:\n${pattern}`);
}

export function* expandGlobs(pattern: string): Generator<Expansion> {
  const pieces = parse(pattern);
  const groups = pieces.filter((piece) => typeof piece !== "string");
  const positions = groups.map(() => 0);
  for (let carry = 0; carry >= 0; ) {
    const picks = groups.map((group, index) => group.at(positions[index]) ?? "");
    let used = 0;
    yield { address: pieces.map((piece) => (typeof piece === "string" ? piece : picks[used++])).join(""), picks };
    for (carry = groups.length - 1; carry >= 0 && ++positions[carry] === groups[carry].length; carry--)
      positions[carry] = 0;
  }
}
