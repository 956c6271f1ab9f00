import { byteToText } from "../bytes.js";
import { TextError } from "../errors.js";
import { type CharSet, NEWLINE, NOTHING, range, unionAll } from "./char-set.js";
import { Parser, TOO_BIG } from "./parser.js";
import { type Boundary, EMPTY, factoredChoice, type Node, repeat, sequence } from "./tree.js";
import type { PosixDialect } from "./types.js";

const MOST_REPEATS = 32767;
const UNMATCHED_BRACKET = "Unmatched [, [^, [:, [., or [=";
const BAD_INTERVAL = "Invalid content of \\{\\}";
const BAD_RANGE = "Invalid range end";

/** How a dialect writes the operators that it has, and what else it knows. */
interface Syntax {
  readonly open: string;
  readonly close: string;
  readonly or?: string;
  readonly plus?: string;
  readonly optional?: string;
  readonly interval?: string;
  readonly lacksClasses?: boolean;
  readonly lacksReferences?: boolean;
  /** `\w`, `\b`, `\<` and the like. */
  readonly lacksGnuOperators?: boolean;
  readonly dotSkipsNewline?: boolean;
  readonly escapesInBrackets?: boolean;
  /** A misplaced operator is taken as best it can be, rather than refused. */
  readonly isLenient?: boolean;
}

const EXTENDED: Syntax = { open: "(", close: ")", or: "|", plus: "+", optional: "?", interval: "{" };
const MINIMAL: Syntax = { open: "\\(", close: "\\)", interval: "\\{" };
const BASIC: Syntax = { ...MINIMAL, or: "\\|", plus: "\\+", optional: "\\?" };
const GNU_AWK: Syntax = { ...EXTENDED, escapesInBrackets: true, isLenient: true };
const SYNTAXES: Record<PosixDialect, Syntax> = {
  basic: BASIC,
  extended: EXTENDED,
  awk: { ...GNU_AWK, lacksReferences: true },
  emacs: { ...BASIC, plus: "+", optional: "?", interval: undefined, lacksClasses: true, dotSkipsNewline: true },
  minimal: MINIMAL,
  "old-awk": { ...GNU_AWK, interval: undefined, lacksReferences: true, lacksGnuOperators: true },
  "posix-awk": { ...EXTENDED, escapesInBrackets: true, lacksGnuOperators: true },
  "gnu-awk": GNU_AWK,
};

const BOUNDARIES = new Map<string, Boundary["side"]>([
  ["<", "start"],
  [">", "end"],
  ["b", "either"],
  ["B", "neither"],
]);
const AWK_ESCAPE = /\\(?:([abtnvfr])|([0-7]{1,3})|x([\da-fA-F]{1,2}))/y;
/** Characters that stand for themselves in every dialect, and that no operator follows. */
const PLAIN_RUN = /[\w =/,:;"'<>@#%&!~-]+(?![*+?{\\])/y;
const COUNTS = /(\d*)(,?)(\d*)/y;

/** Reads the POSIX dialects and the fixed one, as glibc and GNU's tools do. */
export class PosixParser extends Parser {
  private syntax = BASIC;
  private readonly closedGroups = new Set<number>();

  protected pattern(): Node {
    const { dialect } = this.options;
    if (dialect === "fixed") {
      return sequence(Array.from(this.source, (character) => this.literal(character.codePointAt(0) as number)));
    }
    this.syntax = SYNTAXES[dialect as PosixDialect];
    return this.alternatives();
  }

  private get extended(): boolean {
    return this.syntax.open === EXTENDED.open;
  }

  private get lenient(): boolean {
    return this.options.tool === "grep" || this.syntax.isLenient === true;
  }

  private seesOperator(text: string | undefined): boolean {
    return text !== undefined && this.sees(text);
  }

  private acceptOperator(text: string | undefined): boolean {
    return text !== undefined && this.accept(text);
  }

  private alternatives(): Node {
    const branches = [this.branch()];
    while (this.acceptOperator(this.syntax.or)) branches.push(this.branch());
    return factoredChoice(branches, this.depth > 0);
  }

  private atBranchEnd(): boolean {
    return this.done || this.seesOperator(this.syntax.or) || (this.depth > 0 && this.sees(this.syntax.close));
  }

  private branch(): Node {
    const items: Node[] = [];
    while (!this.atBranchEnd()) {
      const plain = this.scan(PLAIN_RUN)?.[0] ?? "";
      for (let at = 0; at < plain.length; at++) items.push(this.literal(plain.charCodeAt(at)));
      if (plain !== "") continue;
      const atom = this.atom(items.length === 0);
      const repeatable = atom.kind !== "anchor" || (this.extended && this.options.tool === "grep");
      items.push(repeatable ? this.repeats(atom) : atom);
    }
    return sequence(items);
  }

  private repeats(atom: Node): Node {
    let node = atom;
    for (let stacked = 1, counts = this.counts(); counts; counts = this.counts()) {
      this.checkDepth(stacked++);
      node = repeat(node, counts[0], counts[1]);
    }
    return node;
  }

  private counts(): readonly [number, number] | undefined {
    if (this.accept("*")) return [0, Infinity];
    if (this.acceptOperator(this.syntax.plus)) return [1, Infinity];
    if (this.acceptOperator(this.syntax.optional)) return [0, 1];
    const start = this.at;
    if (!this.acceptOperator(this.syntax.interval)) return undefined;
    const [counts, low, comma, high] = this.scan(COUNTS) as RegExpExecArray;
    const closer = this.extended ? "}" : "\\}";
    if (!this.accept(closer)) {
      if (!(this.extended && this.lenient)) {
        throw new TextError(this.source.includes(closer, this.at) ? BAD_INTERVAL : "Unmatched \\{");
      }
      this.at = start;
      return undefined;
    }
    const min = Number(low);
    const max = high ? Number(high) : comma ? Infinity : min;
    if (counts === "" || min > max) throw new TextError(BAD_INTERVAL);
    if ((max === Infinity ? min : max) > MOST_REPEATS) throw new TextError(TOO_BIG);
    return [min, max];
  }

  private atom(first: boolean): Node {
    const { multiline = false, tool } = this.options;
    if (this.accept(this.syntax.open)) return this.group();
    if (this.sees(this.syntax.close) && (!this.extended || tool === "sed")) throw new TextError("Unmatched ) or \\)");
    if (this.seesOperator(this.syntax.interval) || (this.extended && "*+?".includes(this.source[this.at]))) {
      if (!this.lenient) throw new TextError("Invalid preceding regular expression");
      if (this.extended && tool === "grep" && this.counts()) return EMPTY;
    }
    if (this.sees("\\")) return this.escape();
    if (this.accept("[")) return this.bracket();
    const skipsNewline = multiline || (this.syntax.dotSkipsNewline && !this.options.dotAll);
    if (this.accept(".")) return this.members(skipsNewline ? NEWLINE : NOTHING, true);
    const point = this.nextPoint();
    if (point === 0x5e && (first || this.extended)) return this.anchor(true, multiline);
    if (point === 0x24 && (this.extended || this.atBranchEnd())) return this.anchor(false, multiline);
    return this.literal(point);
  }

  private group(): Node {
    const index = ++this.groupCount;
    const body = this.nested(() => this.alternatives());
    if (!this.accept(this.syntax.close)) throw new TextError("Unmatched ( or \\(");
    this.closedGroups.add(index);
    return { kind: "group", body, index };
  }

  private awkEscape(): number | undefined {
    const match = this.options.dialect === "awk" && this.scan(AWK_ESCAPE);
    if (!match) return undefined;
    if (match[1]) return 7 + "abtnvfr".indexOf(match[1]);
    return byteToText((match[2] ? Number.parseInt(match[2], 8) : Number.parseInt(match[3], 16)) & 0xff).charCodeAt(0);
  }

  private escape(): Node {
    const coded = this.awkEscape();
    if (coded !== undefined) return this.literal(coded);
    this.at++;
    if (this.done) throw new TextError("Trailing backslash");
    const awk = this.options.dialect === "awk";
    const letter = this.source[this.at];
    const point = this.nextPoint();
    const isReference = letter >= "1" && letter <= "9";
    if (isReference ? this.syntax.lacksReferences : this.syntax.lacksGnuOperators) return this.literal(point);
    const side = BOUNDARIES.get(awk && letter === "y" ? "b" : letter);
    if (side) return { kind: "boundary", side, word: this.alphabet.word };
    if (letter === "`" || letter === "'") return this.anchor(letter === "`", false);
    if ("wWsS".includes(letter)) {
      const set = this.alphabet.named("wW".includes(letter) ? "word" : "space") as CharSet;
      return this.set(letter < "a" ? this.outside(set) : set);
    }
    if (!isReference) return this.literal(point);
    const index = this.groupBase + Number(letter);
    if (!this.closedGroups.has(index)) throw new TextError("Invalid back reference");
    return { kind: "reference", index, ignoreCase: this.ignoreCase };
  }

  private bracket(): Node {
    const negated = this.accept("^");
    const start = this.at;
    if (this.done) throw new TextError("Invalid regular expression");
    const parts: CharSet[] = negated && this.options.multiline ? [NEWLINE] : [];
    do parts.push(this.bracketItem());
    while (!this.accept("]"));
    if (this.options.tool && /^:[^[\]-]*[^:[\]-]:+\]$/.test(this.source.slice(start, this.at))) {
      throw new TextError("character class syntax is [[:space:]], not [:space:]");
    }
    return this.members(unionAll(parts), negated);
  }

  private seesRangeDash(): boolean {
    return this.sees("-") && !this.sees("-]") && this.at + 1 < this.source.length;
  }

  private bracketItem(): CharSet {
    const first = this.bracketElement();
    if (!this.seesRangeDash()) return typeof first === "number" ? range(first) : first;
    const awk = this.options.dialect === "awk";
    if (typeof first !== "number" && awk) return first;
    this.at++;
    const last = this.bracketElement();
    if (typeof first !== "number" || typeof last !== "number" || last < first) throw new TextError(BAD_RANGE);
    if (this.seesRangeDash() && !awk) throw new TextError(BAD_RANGE);
    return range(first, last);
  }

  private bracketElement(): number | CharSet {
    const coded = this.awkEscape();
    if (coded !== undefined) return coded;
    const quoted = this.syntax.escapesInBrackets && this.accept("\\");
    if (this.done) throw new TextError(UNMATCHED_BRACKET);
    const mark = !quoted && this.scan(this.syntax.lacksClasses ? /\[([.=])/y : /\[([:.=])/y)?.[1];
    if (!mark) return this.nextPoint();
    const end = this.source.indexOf(`${mark}]`, this.at);
    if (end < 0) throw new TextError(UNMATCHED_BRACKET);
    const name = this.source.slice(this.at, end);
    this.at = end + 2;
    if (mark !== ":") {
      if ([...name].length !== 1) throw new TextError("Invalid collation character");
      return name.codePointAt(0) as number;
    }
    const set = name === "word" || name === "ascii" ? undefined : this.alphabet.named(name);
    if (!set) throw new TextError("Invalid character class name");
    return set;
  }
}
