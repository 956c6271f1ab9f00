import { byteToText } from "../bytes.js";
import { TextError } from "../errors.js";
import { asciiClass } from "./alphabet.js";
import { type CharSet, NEWLINE, NOTHING, range, unionAll } from "./char-set.js";
import { Parser } from "./parser.js";
import { choice, EMPTY, type Node, repeat, sequence, some, width } from "./tree.js";

const MOST_REPEATS = 65535;
const HORIZONTAL_SPACE = unionAll([
  ...[9, 32, 0xa0, 0x1680, 0x180e, 0x202f, 0x205f, 0x3000].map((point) => range(point)),
  range(0x2000, 0x200a),
]);
const VERTICAL_SPACE: CharSet = [10, 14, 0x85, 0x86, 0x2028, 0x202a];
const SHORTHANDS = new Map([
  ["d", "digit"],
  ["s", "space"],
  ["w", "word"],
]);
const CONTROLS = new Map(Object.entries({ a: 7, b: 8, t: 9, n: 10, f: 12, r: 13, e: 27 }));
const QUANTIFIER = /[*+?]|\{(\d+)(,?)(\d*)\}/y;
const GROUP_NAME = /\?(?:P?<(\w+)>|'(\w+)')/y;
const REFERENCE = /\\(?:([1-9])(?!\d\d)|g(-?\d+)|[gk]\{(-?\w+)\}|k<(\w+)>|k'(\w+)')|\(\?P=(\w+)\)/y;
const CODE = /x\{([\da-fA-F]+)\}|x([\da-fA-F]{0,2})|o\{([0-7]+)\}|([0-7]{1,3})|c([ -~])/y;
const RUST_CODE = /[uU]\{([\da-fA-F]+)\}|u([\da-fA-F]{4})|U([\da-fA-F]{8})/y;
const NO_SUCH_GROUP = "reference to non-existent subpattern";

/** Reads PCRE2's syntax, and that of Rust's regex crate, which has Unicode classes and nothing that backtracks. */
export class PerlParser extends Parser {
  /** The letters of the inline flags in force, other than `i`. */
  private flags = "";
  private quoting = false;

  protected pattern(): Node {
    this.flags = (this.options.multiline ? "m" : "") + (this.options.dotAll ? "s" : "");
    this.quoting = false;
    const node = this.alternatives();
    if (!this.done) this.fail("unmatched closing parenthesis", "unopened group");
    if (some(node, (item) => item.kind === "reference" && item.index > this.groupCount)) this.fail(NO_SUCH_GROUP);
    return node;
  }

  private get rust(): boolean {
    return this.options.dialect === "rust";
  }

  private fail(perl: string, rust = perl): never {
    throw new TextError(this.rust ? rust : perl);
  }

  private alternatives(): Node {
    const branches = [this.branch()];
    while (this.accept("|")) branches.push(this.branch());
    return choice(branches);
  }

  /** Passes over what has no effect of its own: comments, the marks of quoting, and spaces under `(?x)`. */
  private skipIgnored(): void {
    for (;;) {
      if (this.accept("\\E")) this.quoting = false;
      else if (this.quoting) return;
      else if (this.accept("\\Q")) this.quoting = true;
      else if (!this.scan(this.flags.includes("x") ? /\(\?#[^)]*\)|\s+|#.*/y : /\(\?#[^)]*\)/y)) return;
    }
  }

  private branch(): Node {
    const items: Node[] = [];
    for (this.skipIgnored(); !this.done && (this.quoting || !(this.sees("|") || this.sees(")"))); this.skipIgnored()) {
      const atom = this.quoting ? this.literal(this.nextPoint()) : this.atom();
      this.skipIgnored();
      items.push(this.quoting ? atom : this.quantified(atom));
    }
    return sequence(items);
  }

  private quantified(atom: Node): Node {
    const match = this.scan(QUANTIFIER);
    if (!match) return atom;
    const [sign, low, comma, high] = match;
    const min = low ? Number(low) : sign === "+" ? 1 : 0;
    const max = sign === "?" ? 1 : high ? Number(high) : low && !comma ? min : Infinity;
    if ((max === Infinity ? min : max) > MOST_REPEATS) this.fail("number too big in {} quantifier");
    if (min > max) {
      this.fail(
        "numbers out of order in {} quantifier",
        "invalid repetition count range, the start must be <= the end",
      );
    }
    if (this.accept("+")) return { kind: "atomic", body: repeat(atom, min, max) };
    return repeat(atom, min, max, this.accept("?") !== this.flags.includes("U"));
  }

  private atom(): Node {
    if (this.scan(QUANTIFIER) || (this.rust && this.sees("{"))) {
      if (this.rust && this.at > 0 && this.sees("{")) this.fail("repetition quantifier expects a valid decimal");
      this.fail("quantifier does not follow a repeatable item", "repetition operator missing expression");
    }
    const reference = this.scan(REFERENCE);
    if (reference) return this.reference(reference.slice(1).join(""));
    if (this.accept("(")) return this.nested(() => this.parenthesis());
    if (this.accept("[")) return this.set(this.bracket());
    if (this.accept("\\")) return this.escape();
    if (this.accept(".")) return this.members(this.flags.includes("s") ? NOTHING : NEWLINE, true);
    if (this.accept("^")) return this.anchor(true, this.flags.includes("m"));
    if (this.accept("$")) return this.anchor(false, this.flags.includes("m"));
    return this.literal(this.nextPoint());
  }

  private reference(name: string): Node {
    if (this.rust) this.fail("backreferences are not supported");
    const number = Number(name);
    const index = this.groupNames.get(name) ?? (number < 0 ? this.groupCount + 1 : this.groupBase) + number;
    if (!(index > 0)) this.fail(NO_SUCH_GROUP);
    return { kind: "reference", index, ignoreCase: this.ignoreCase };
  }

  private parenthesis(): Node {
    const name = this.scan(GROUP_NAME);
    if (name || !this.accept("?")) {
      const index = ++this.groupCount;
      if (name) this.groupNames.set(name[1] ?? name[2], index);
      return { kind: "group", index, body: this.enclosed() };
    }
    if (this.accept(">")) return { kind: "atomic", body: this.enclosed() };
    const look = this.scan(/(<?)([=!])/y);
    if (look) return this.look(look[1] === "<", look[2] === "!");
    const change = this.scan(/([imsxuU]*)(?:-([imsxuU]*))?([:)])/y);
    if (!change) this.fail("unrecognized character after (? or (?-", "unrecognized flag");
    const [, on, off = "", end] = change;
    const apply = (): void => {
      this.flags = [...new Set(this.flags + on)].filter((flag) => !off.includes(flag)).join("");
      this.ignoreCase = (this.ignoreCase || on.includes("i")) && !off.includes("i");
    };
    if (end === ":") return this.enclosed(apply);
    apply();
    return EMPTY;
  }

  /** The rest of a group. Flags that change inside it change back at its end. */
  private enclosed(enter?: () => void): Node {
    const { flags, ignoreCase } = this;
    enter?.();
    const body = this.alternatives();
    if (!this.accept(")")) this.fail("missing closing parenthesis", "unclosed group");
    this.flags = flags;
    this.ignoreCase = ignoreCase;
    return body;
  }

  private look(behind: boolean, negated: boolean): Node {
    if (this.rust) this.fail("look-around, including look-ahead and look-behind, is not supported");
    const body = this.enclosed();
    const widths = (body.kind === "choice" ? body.items : [body]).map(width);
    if (behind && widths.some(([min, max]) => min !== max)) this.fail("lookbehind assertion is not fixed length");
    return { kind: "look", body, behind, negated };
  }

  private named(name: string): CharSet | undefined {
    return this.rust ? this.alphabet.named(name) : asciiClass(name);
  }

  private escape(): Node {
    switch (this.scan(/[bBAzZKRN]/y)?.[0]) {
      case "b":
        return { kind: "boundary", side: "either", word: this.named("word") as CharSet };
      case "B":
        return { kind: "boundary", side: "neither", word: this.named("word") as CharSet };
      case "A":
        return this.anchor(true, false);
      case "z":
        return this.anchor(false, false);
      case "Z": {
        const body = sequence([repeat(this.literal(10), 0, 1), this.anchor(false, false)]);
        return { kind: "look", body, behind: false, negated: false };
      }
      case "K":
        return this.rust ? this.fail("unrecognized escape sequence") : { kind: "keep" };
      case "R":
        return {
          kind: "atomic",
          body: choice([sequence([this.literal(13), this.literal(10)]), this.set(VERTICAL_SPACE)]),
        };
      case "N":
        return this.members(NEWLINE, true);
    }
    const escaped = this.escapedElement();
    if (escaped === 10 && this.rust && this.options.withinLines) {
      this.fail("the literal '\"\\n\"' is not allowed in a regex");
    }
    return typeof escaped === "number" ? this.literal(escaped) : this.set(escaped);
  }

  /** What follows a backslash, where it means the same inside brackets and outside. */
  private escapedElement(): number | CharSet {
    if (this.done) this.fail("\\ at end of pattern", "incomplete escape sequence, reached end of pattern prematurely");
    const code = this.scan(CODE) ?? (this.rust ? this.scan(RUST_CODE) : null);
    if (code) {
      if (code[5]) return code[5].toUpperCase().charCodeAt(0) ^ 0x40;
      const point = Number.parseInt(`0${code.slice(1).join("")}`, /^[xuU]/.test(code[0]) ? 16 : 8);
      if (this.options.bytes && point <= 0xff) return byteToText(point).charCodeAt(0);
      return point > 0x10ffff ? this.fail("character code point value in \\x{} or \\o{} is too large") : point;
    }
    const letter = this.source[this.at];
    const point = this.nextPoint();
    if (!/[a-zA-Z]/.test(letter)) return point;
    const control = CONTROLS.get(letter);
    if (control !== undefined) return control;
    const set = this.shorthand(letter.toLowerCase());
    return letter < "a" ? this.outside(set) : set;
  }

  private shorthand(letter: string): CharSet {
    if (letter === "h") return HORIZONTAL_SPACE;
    if (letter === "v") return VERTICAL_SPACE;
    if (letter !== "p") {
      const set = this.named(SHORTHANDS.get(letter) ?? "");
      return set ?? this.fail("unrecognized character follows \\", "unrecognized escape sequence");
    }
    const [, negated, long, short] = this.scan(/\{(\^?)([^}]*)\}|(\w)/y) ?? this.fail("malformed \\P or \\p sequence");
    const set = this.alphabet.property(long === "L&" ? "LC" : (long ?? short));
    if (!set) this.fail("unknown property after \\P or \\p", "Unicode property not found");
    return negated ? this.outside(set) : set;
  }

  private bracket(): CharSet {
    const negated = this.accept("^");
    const parts: CharSet[] = [];
    do {
      const first = this.bracketElement();
      if (typeof first !== "number") parts.push(first);
      else {
        const last = this.scan(/-(?=[^\]])/y) ? this.bracketElement() : first;
        if (typeof last !== "number") this.fail("invalid range in character class");
        if (last < first) {
          this.fail(
            "range out of order in character class",
            "invalid character class range, the start must be <= the end",
          );
        }
        parts.push(this.folded(range(first, last)));
      }
    } while (!this.accept("]"));
    return negated ? this.outside(unionAll(parts)) : unionAll(parts);
  }

  private bracketElement(): number | CharSet {
    if (this.done) this.fail("missing terminating ] for character class", "unclosed character class");
    const quoted = this.scan(/\\Q(.*?)\\E/sy);
    if (quoted) return this.folded(unionAll([...quoted[1]].map((item) => range(item.codePointAt(0) as number))));
    if (this.accept("\\")) return this.escapedElement();
    const posix = this.scan(/\[:(\^?)(\w+):\]/y);
    if (!posix) return this.nextPoint();
    const set = this.folded(asciiClass(posix[2]) ?? this.fail("unknown POSIX class name"));
    return posix[1] ? this.outside(set) : set;
  }
}
