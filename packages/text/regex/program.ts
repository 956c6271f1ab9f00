import { characterCount } from "../bytes.js";
import { TextError } from "../errors.js";
import type { Alphabet } from "./alphabet.js";
import { Backtracker } from "./backtracker.js";
import { LinearPattern } from "./linear.js";
import { NativePattern } from "./native.js";
import { PerlParser } from "./parse-perl.js";
import { PosixParser } from "./parse-posix.js";
import { TOO_BIG } from "./parser.js";
import {
  choice,
  factoredChoice,
  hasLingeringGroup,
  type Node,
  notBeside,
  requiredText,
  sequence,
  size,
  some,
  spine,
  width,
} from "./tree.js";
import type { RegexMatch, RegexOptions, Searcher, Sweeper } from "./types.js";

const LONGEST_SOURCE = 1 << 18;
const LARGEST_TREE = 1 << 19;

function confine(tree: Node, { whole, withinLines, multiline }: RegexOptions, alphabet: Alphabet): Node {
  if (!whole) return tree;
  if (whole === "word") return sequence([notBeside(alphabet.word, true), tree, notBeside(alphabet.word, false)]);
  const lines = withinLines || multiline;
  return sequence([
    { kind: "anchor", at: lines ? "lineStart" : "textStart" },
    tree,
    { kind: "anchor", at: lines ? "lineEnd" : "textEnd" },
  ]);
}

export function toMatch(text: string, spans: readonly number[]): RegexMatch {
  const match = [] as unknown as (string | undefined)[] & { 0: string; index: number };
  for (let at = 0; at < spans.length; at += 2)
    match.push(spans[at] < 0 ? undefined : text.slice(spans[at], spans[at + 1]));
  match.index = spans[0];
  return match;
}

/** A parsed pattern, which gives each search to the fastest engine that is sure to be right and to end soon. */
export class Program implements Searcher {
  readonly groupCount: number;
  readonly groupNames: ReadonlyMap<string, number>;
  readonly required: string;
  readonly isLiteral: boolean;
  readonly isAscii: boolean;
  readonly matchesEmpty: boolean;
  private readonly native: NativePattern | undefined;
  private isExact: boolean | undefined = undefined;
  private readonly tree: Node;
  private readonly longest: boolean;
  /** Null if the pattern is beyond it. */
  private linearPattern: LinearPattern | null | undefined = undefined;
  private backtracker: Backtracker | undefined;

  constructor(source: string, options: RegexOptions, alphabet: Alphabet) {
    if (source.length > LONGEST_SOURCE) throw new TextError(TOO_BIG);
    this.longest = options.dialect !== "perl" && options.dialect !== "rust";
    const parser = this.longest ? new PosixParser(options, alphabet) : new PerlParser(options, alphabet);
    const patterns = (options.patternList ? source.split("\n") : [source]).map((line) => parser.parse(line));
    this.tree = confine(this.longest ? factoredChoice(patterns) : choice(patterns), options, alphabet);
    const nodes = size(this.tree);
    if (nodes > LARGEST_TREE) throw new TextError(TOO_BIG);
    this.groupCount = parser.groupCount;
    this.groupNames = parser.groupNames;
    this.required = requiredText(this.tree);
    this.isLiteral = this.required.isWellFormed() && spine(this.tree).length === characterCount(this.required);
    this.isAscii =
      !alphabet.abridged && !some(this.tree, (node) => node.kind === "set" && (node.set.at(-1) ?? 0) > 0x80);
    this.matchesEmpty = width(this.tree)[0] === 0;
    this.native = NativePattern.of(this.tree, nodes);
  }

  /** Whether the native engine finds the very match that is wanted, not only where it starts. */
  private get exact(): boolean {
    this.isExact ??=
      (this.longest ? this.native?.findsLongest === true : !some(this.tree, (node) => node.kind === "keep")) &&
      !hasLingeringGroup(this.tree);
    return this.isExact;
  }

  private get linear(): LinearPattern | null {
    if (this.linearPattern === undefined) this.linearPattern = LinearPattern.of(this.tree, this.longest) ?? null;
    return this.linearPattern;
  }

  get fastLength(): number {
    return Math.max(0, this.native?.searching.length ?? 0);
  }

  sweeper(text: string, takesFirstInLines = false): Sweeper | undefined {
    const safety = takesFirstInLines ? this.native?.searching : this.native?.sweeping;
    return this.exact && !this.matchesEmpty && safety?.allows(text) ? this.native : undefined;
  }

  test(text: string): boolean {
    if (this.native?.searching.allows(text)) return this.native.end(text, 0) >= 0;
    if (!text.includes(this.required)) return false;
    return this.linear && text.length <= this.linear.safeLength
      ? this.linear.test(text)
      : this.backtrack(text, 0) !== null;
  }

  locate(text: string, from: number): number {
    if (this.native?.searching.allows(text)) return this.native.end(text, from);
    return this.spans(text, from)?.[0] ?? -1;
  }

  exec(text: string, from: number): RegexMatch | null {
    if (this.exact && this.native?.searching.allows(text)) return this.native.exec(text, from);
    const spans = this.spans(text, from);
    return spans && toMatch(text, spans);
  }

  spans(text: string, from: number): number[] | null {
    if (this.native?.searching.allows(text)) {
      const found = this.native.exec(text, from);
      return found && this.backtrack(text, found.index);
    }
    if (from > text.length || !text.includes(this.required, from)) return null;
    // Only the backtracker can bound a whole series of searches through one text.
    return from === 0 && this.linear && text.length <= this.linear.safeLength
      ? this.linear.spans(text)
      : this.backtrack(text, from);
  }

  private backtrack(text: string, from: number): number[] | null {
    this.backtracker ??= new Backtracker(this.tree, this.groupCount, this.longest);
    return this.backtracker.spans(text, from);
  }
}
