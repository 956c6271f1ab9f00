import { TextError } from "../errors.js";
import type { Alphabet } from "./alphabet.js";
import {
  ANYTHING,
  afterCharacter,
  CHARACTERS,
  type CharSet,
  contains,
  foldCase,
  NEWLINE,
  range,
  subtract,
} from "./char-set.js";
import type { Anchor, Node } from "./tree.js";
import type { RegexOptions } from "./types.js";

const DEEPEST_NESTING = 250;
export const TOO_BIG = "Regular expression too big";

/** What the parsers of all dialects share. One parser may read several patterns, numbering their groups in turn. */
export abstract class Parser {
  groupCount = 0;
  readonly groupNames = new Map<string, number>();
  protected source = "";
  protected at = 0;
  protected depth = 0;
  protected ignoreCase = false;
  /** The groups of earlier patterns, which back-references skip. */
  protected groupBase = 0;

  constructor(
    protected readonly options: RegexOptions,
    protected readonly alphabet: Alphabet,
  ) {}

  parse(source: string): Node {
    this.source = source;
    this.at = 0;
    this.ignoreCase = this.options.ignoreCase === true;
    this.groupBase = this.groupCount;
    return this.pattern();
  }

  protected abstract pattern(): Node;

  protected get done(): boolean {
    return this.at >= this.source.length;
  }

  protected sees(text: string): boolean {
    return this.source.startsWith(text, this.at);
  }

  protected accept(text: string): boolean {
    if (!this.sees(text)) return false;
    this.at += text.length;
    return true;
  }

  /** Consumes what a sticky expression matches here. */
  protected scan(expression: RegExp): RegExpExecArray | null {
    expression.lastIndex = this.at;
    const match = expression.exec(this.source);
    if (match) this.at = expression.lastIndex;
    return match;
  }

  protected nextPoint(): number {
    const point = this.source.codePointAt(this.at) as number;
    this.at = afterCharacter(this.source, this.at);
    return point;
  }

  protected checkDepth(extra: number): void {
    if (this.depth + extra > DEEPEST_NESTING) throw new TextError(TOO_BIG);
  }

  protected nested(read: () => Node): Node {
    this.checkDepth(1);
    this.depth++;
    const node = read();
    this.depth--;
    return node;
  }

  protected set(set: CharSet): Node {
    return { kind: "set", set: this.options.withinLines && contains(set, 10) ? subtract(set, NEWLINE) : set };
  }

  protected outside(set: CharSet): CharSet {
    return subtract(this.options.bytes ? ANYTHING : CHARACTERS, set);
  }

  protected folded(set: CharSet): CharSet {
    return this.ignoreCase ? foldCase(set) : set;
  }

  protected members(listed: CharSet, negated = false): Node {
    const set = this.folded(listed);
    return this.set(negated ? this.outside(set) : set);
  }

  protected literal(point: number): Node {
    return this.members(range(point));
  }

  protected anchor(start: boolean, ofLine: boolean): Node {
    const line = ofLine || this.options.withinLines;
    const at: Anchor = start ? (line ? "lineStart" : "textStart") : line ? "lineEnd" : "textEnd";
    return { kind: "anchor", at };
  }
}
