import { TextError } from "../errors.js";
import type { Alphabet } from "../regex/alphabet.js";
import {
  ANYTHING,
  afterCharacter,
  type CharSet,
  foldCase,
  NOTHING,
  range,
  subtract,
  unionAll,
} from "../regex/char-set.js";
import type { GlobOptions } from "./types.js";

export type Part =
  | { readonly kind: "set"; readonly set: CharSet }
  | { readonly kind: "star" }
  | { readonly kind: "?" | "*" | "+" | "@" | "!"; readonly branches: readonly (readonly Part[])[] };

const DEEPEST_NESTING = 100;
const SLASH = range(0x2f);
const STAR: Part = { kind: "star" };
const SYMBOLS = new Map(
  Object.entries({
    tab: "\t",
    newline: "\n",
    space: " ",
    hyphen: "-",
    "hyphen-minus": "-",
    period: ".",
    slash: "/",
    backslash: "\\",
    underscore: "_",
    circumflex: "^",
    "grave-accent": "`",
    "left-square-bracket": "[",
    "right-square-bracket": "]",
  }),
);

/** Reads a glob as bash does: a bracket or a group that never closes is ordinary text. */
export class GlobParser {
  private at = 0;
  /** Brackets from here on are known not to close. */
  private unclosedFrom: number;

  constructor(
    private readonly pattern: string,
    private readonly options: GlobOptions,
    private readonly alphabet: Alphabet,
  ) {
    this.unclosedFrom = pattern.lastIndexOf("]");
  }

  parse(): Part[] {
    return this.parts(0);
  }

  private parts(depth: number): Part[] {
    if (depth > DEEPEST_NESTING) throw new TextError("pattern is nested too deeply");
    const { pattern } = this;
    const parts: Part[] = [];
    for (let open = 0; this.at < pattern.length; ) {
      const character = pattern[this.at];
      if (depth > 0 && open === 0 && (character === "|" || character === ")")) break;
      if (character === "(") open++;
      else if (character === ")") open--;
      if (this.options.extglob && pattern[this.at + 1] === "(" && "?*+@!".includes(character)) {
        const start = this.at;
        const group = this.group(depth);
        if (group) parts.push(group);
        else if (depth === 0)
          for (this.at = start; this.at < pattern.length; ) parts.push(this.literal(this.nextPoint()));
      } else {
        const part = this.single();
        if (part !== STAR || parts[parts.length - 1] !== STAR) parts.push(part);
      }
    }
    return parts;
  }

  private group(depth: number): Part | undefined {
    const kind = this.pattern[this.at++] as "@";
    const branches: Part[][] = [];
    do {
      this.at++;
      branches.push(this.parts(depth + 1));
    } while (this.pattern[this.at] === "|");
    return this.pattern[this.at++] === ")" ? { kind, branches } : undefined;
  }

  private single(): Part {
    const start = this.at;
    const character = this.pattern[start];
    if (!"*?[".includes(character)) return this.literal(this.quotedPoint());
    this.at++;
    if (character === "*") return STAR;
    const set = character === "?" ? ANYTHING : this.bracket();
    if (set) return { kind: "set", set: this.options.pathname ? subtract(set, SLASH) : set };
    this.at = start + 1;
    return this.literal(0x5b);
  }

  private literal(point: number): Part {
    return { kind: "set", set: this.folded(range(point)) };
  }

  private folded(set: CharSet): CharSet {
    return this.options.ignoreCase ? foldCase(set) : set;
  }

  private nextPoint(): number {
    const point = this.pattern.codePointAt(this.at) as number;
    this.at = afterCharacter(this.pattern, this.at);
    return point;
  }

  private quotedPoint(): number {
    if (this.pattern[this.at] === "\\" && this.at + 1 < this.pattern.length) this.at++;
    return this.nextPoint();
  }

  private bracket(): CharSet | undefined {
    const { pattern } = this;
    if (this.at > this.unclosedFrom) return undefined;
    const negated = pattern[this.at] === "!" || pattern[this.at] === "^";
    if (negated) this.at++;
    const items: CharSet[] = [];
    do {
      if (this.at >= pattern.length) {
        if (items.length > 1000) this.unclosedFrom = -1;
        return undefined;
      }
      items.push(this.bracketItem());
    } while (pattern[this.at] !== "]");
    this.at++;
    return negated ? subtract(ANYTHING, unionAll(items)) : unionAll(items);
  }

  private bracketItem(): CharSet {
    const name = this.delimited(":");
    if (name !== undefined) return this.alphabet.named(name.replaceAll("\\", "")) ?? NOTHING;
    const first = this.endpoint();
    const isRange = this.pattern[this.at] === "-" && (this.pattern[this.at + 1] ?? "]") !== "]";
    if (isRange) this.at++;
    const last = isRange ? this.endpoint() : first;
    return first >= 0 && first <= last ? this.folded(range(first, last)) : NOTHING;
  }

  /** A character in brackets, or -1 for a collating symbol that does not exist. */
  private endpoint(): number {
    const name = this.delimited(".") ?? this.delimited("=");
    if (name === undefined) return this.quotedPoint();
    return ([...name].length === 1 ? name : SYMBOLS.get(name))?.codePointAt(0) ?? -1;
  }

  /** Reads the name in `[:name:]` and its like. */
  private delimited(mark: string): string | undefined {
    if (this.pattern[this.at] !== "[" || this.pattern[this.at + 1] !== mark) return undefined;
    const [name, rest] = this.pattern.slice(this.at + 2, this.at + 64).split(`${mark}]`, 2);
    if (rest === undefined) return undefined;
    this.at += name.length + 4;
    return name;
  }
}
