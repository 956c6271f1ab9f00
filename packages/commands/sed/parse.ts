import { CommandError, compileRegex, type Regex, TextError } from "../../kit/index.js";
import { splitIntoBytes } from "../../kit/low-level.js";
import { parseReplacement, patternText, plainText } from "./escapes.js";
import {
  type Action,
  type Address,
  type Dialect,
  type Instruction,
  type Jump,
  type Pattern,
  ScriptError,
  type Substitution,
} from "./syntax.js";

const GNU_COMMANDS = "eFvzQRTW";
const SIMPLE_COMMANDS = "=dDFgGhHnNpPxz";
const BRACKET = /\[\^?\]?(?:\[:[^\n:]*:\]|\[\.[^\n]\.\]|\[=[^\n]=\]|\[(?![:.=])|[^\n[\]])*\]/y;

/** Reads a script. Faults are reported at the same character as by GNU sed. */
export class ScriptParser {
  private at = 0;
  private readonly instructions: Instruction[] = [];
  private readonly openBlocks: Jump[] = [];
  private readonly branches: { jump: Jump; label: string }[] = [];
  private readonly labels = new Map<string, number>();

  constructor(
    private readonly source: string,
    private readonly dialect: Dialect,
  ) {}

  parse(): Instruction[] {
    for (this.scan(/[\s;]*/y); this.at < this.source.length; this.scan(/[\s;]*/y)) this.instruction();
    if (this.openBlocks.length > 0) throw new ScriptError("unmatched `{'", 0);
    for (const { jump, label } of this.branches) {
      const target = label === "" ? this.instructions.length : this.labels.get(label);
      if (target === undefined) throw new CommandError(`can't find label for jump to \`${label}'`, 4);
      jump.target = target;
    }
    return this.instructions;
  }

  private fail(message: string): never {
    throw new ScriptError(message, Math.min(this.at, this.source.length));
  }

  /** Consumes and gives what a sticky expression matches here, if anything. */
  private scan(expression: RegExp): string {
    expression.lastIndex = this.at;
    const text = expression.exec(this.source)?.[0] ?? "";
    this.at += text.length;
    return text;
  }

  /** The next character that is not blank, which stays unread. */
  private peek(): string {
    this.scan(/[ \t]*/y);
    return this.source[this.at] ?? "";
  }

  private accept(character: string): boolean {
    const found = this.peek() === character;
    if (found) this.at++;
    return found;
  }

  private number(): number | undefined {
    this.peek();
    const digits = this.scan(/\d+/y);
    return digits === "" ? undefined : Number(digits);
  }

  private instruction(): void {
    const from = this.address();
    if (from?.kind === "following" || from?.kind === "multiple")
      this.fail("invalid usage of +N or ~N as first address");
    const to = from && this.accept(",") ? this.secondAddress() : undefined;
    const negated = this.accept("!");
    const name = this.peek();
    this.at++;
    if (from?.kind === "line" && from.line === 0 && !(to ? to.kind === "pattern" : name === "r")) {
      this.fail("invalid usage of line address 0");
    }
    if (negated && name === "!") this.fail("multiple `!'s");
    if (from && name === "#") this.fail("comments don't accept any addresses");
    if (from && name === ":") this.fail(": doesn't want any addresses");
    if (to && (name === "q" || name === "Q")) this.fail("command only uses one address");
    if (name === "}") this.closeBlock(from);
    else {
      const action = this.action(name);
      if (action) this.instructions.push({ from, to, negated, action });
    }
  }

  private secondAddress(): Address {
    const address = this.address();
    if (address) return address;
    this.at++;
    return this.fail("unexpected `,'");
  }

  private address(): Address | undefined {
    const line = this.number();
    if (line !== undefined) {
      const step = !this.dialect.posix && this.accept("~") ? this.number() : undefined;
      return step ? { kind: "every", first: line, step } : { kind: "line", line };
    }
    if (this.accept("$")) return { kind: "last" };
    if (this.accept("+")) return { kind: "following", count: this.number() ?? 0 };
    if (this.accept("~")) return { kind: "multiple", count: this.number() ?? 0 };
    if (!this.accept("\\") && this.peek() !== "/") return undefined;
    const text = this.delimited(this.scan(/./suy), true, "address regex");
    const flags = this.scan(/(?:[ \t]*[IM])*/y);
    const compileLinewise = (): Regex => this.pattern(text, flags, true) as Regex;
    return { kind: "pattern", pattern: this.pattern(text, flags), compileLinewise };
  }

  /** Reads up to a delimiter, which a backslash makes ordinary, as do brackets in an expression. */
  private delimited(delimiter: string, isPattern: boolean, what: string): string {
    const { source } = this;
    for (let text = ""; this.at < source.length && source[this.at] !== "\n"; ) {
      if (source.startsWith(delimiter, this.at)) {
        this.at += delimiter.length;
        return text;
      }
      if (isPattern && source[this.at] === "[") {
        const bracket = this.scan(BRACKET);
        if (bracket === "") this.scan(/.*/y);
        text += bracket;
      } else {
        const piece = this.scan(/\\?./suy);
        text += piece === `\\${delimiter}` && (isPattern || delimiter !== "&") ? delimiter : piece;
      }
    }
    return this.fail(`unterminated ${what}`);
  }

  private pattern(text: string, flags: string, withinLines = false): Pattern {
    const ignoreCase = /i/i.test(flags);
    const multiline = /m/i.test(flags);
    if (text === "") return ignoreCase || multiline ? this.fail("cannot specify modifiers on empty regexp") : undefined;
    const { extended, nullData, bytes } = this.dialect;
    const dialect = extended ? "extended" : "basic";
    try {
      return compileRegex(patternText(text), {
        dialect,
        ignoreCase,
        multiline: multiline && !nullData,
        withinLines,
        bytes,
        tool: "sed",
      });
    } catch (error) {
      if (!(error instanceof TextError)) throw error;
      return this.fail(error.message);
    }
  }

  private closeBlock(address: Address | undefined): void {
    const block = this.openBlocks.pop() ?? this.fail("unexpected `}'");
    if (address) this.fail("`}' doesn't want any addresses");
    block.target = this.instructions.length;
    this.finish();
  }

  private finish(complaint = "extra characters after command"): void {
    const next = this.peek();
    if (next === "" || next === "}" || next === "#" || this.scan(/;|\r?\n/y)) return;
    this.at++;
    this.fail(complaint);
  }

  private label(): string {
    this.peek();
    return this.scan(/[^\s;}#]*/y);
  }

  private restOfLine(): string {
    if (this.dialect.sandbox) this.fail("e/r/w commands disabled in sandbox mode");
    this.peek();
    return this.scan(/[^\n]*/y);
  }

  private fileName(): string {
    return this.restOfLine() || this.fail("missing filename in r/R/w/W commands");
  }

  private action(name: string): Action | undefined {
    if (name === "") this.fail("missing command");
    if (this.dialect.posix && GNU_COMMANDS.includes(name)) this.fail(`unknown command: \`${name}'`);
    if (SIMPLE_COMMANDS.includes(name)) {
      this.finish();
      return { name: name as "p" };
    }
    switch (name) {
      case "#":
        this.scan(/[^\n]*/y);
        return undefined;
      case ":":
        this.labels.set(this.label() || this.fail('":" lacks a label'), this.instructions.length);
        return undefined;
      case "v":
        if (Number.parseFloat(this.label()) > 4.9) this.fail("expected newer version of sed");
        return undefined;
      case "{":
      case "b":
      case "t":
      case "T":
        return this.jump(name);
      case "a":
      case "i":
      case "c":
        return { name, text: this.text() };
      case "e":
        return { name, text: plainText(this.restOfLine()) };
      case "r":
      case "R":
      case "w":
      case "W":
        return { name, text: this.fileName() };
      case "l":
      case "q":
      case "Q": {
        const number = this.number();
        this.finish();
        return { name, number };
      }
      case "s":
        return this.substitution();
      case "y":
        return this.transliteration();
      default:
        return this.fail(`unknown command: \`${name}'`);
    }
  }

  private jump(name: Jump["name"]): Jump {
    const jump = { name, target: 0 };
    if (name === "{") this.openBlocks.push(jump);
    else this.branches.push({ jump, label: this.label() });
    return jump;
  }

  /** The text of `a`, `i` or `c`, with its newline. */
  private text(): string {
    const first = this.peek();
    if (first === "" || first === "\n" || (this.dialect.posix && first !== "\\")) {
      this.fail("expected \\ after `a', `c' or `i'");
    }
    if (this.scan(/\\\n?/y) === "\\" && this.at === this.source.length) return "";
    return `${plainText(this.scan(/(?:[^\\\n]+|\\.?)*/sy))}\n`;
  }

  private substitution(): Substitution {
    const delimiter = this.scan(/./suy);
    const source = this.delimited(delimiter, true, "`s' command");
    const { replacement, highestGroup } = parseReplacement(this.delimited(delimiter, false, "`s' command"));
    let flags = "";
    let occurrence: number | undefined;
    for (let flag = this.substitutionFlag(); flag !== ""; flag = this.substitutionFlag()) {
      if ("gp".includes(flag) && flags.includes(flag)) this.fail(`multiple \`${flag}' options to \`s' command`);
      if (flag === "e" && this.dialect.sandbox) this.fail("e/r/w commands disabled in sandbox mode");
      if (flag > "9:") flags += flag;
      else if (occurrence !== undefined) this.fail("multiple number options to `s' command");
      else occurrence = Number(flag) || this.fail("number option to `s' command may not be zero");
    }
    const file = this.accept("w") ? this.fileName() : undefined;
    this.finish("unknown option to `s'");
    const pattern = this.pattern(source, flags);
    if (pattern && highestGroup > pattern.groupCount) {
      this.fail(`invalid reference \\${highestGroup} on \`s' command's RHS`);
    }
    const addsOnlyText =
      typeof replacement !== "function" &&
      (this.dialect.bytes ? /^[^\n\P{ASCII}]*$/u : /^[^\n\p{Cs}]*$/u).test(replacement.join(""));
    const isPlain = addsOnlyText && (occurrence ?? 1) === 1 && file === undefined && !flags.includes("e");
    return {
      name: "s",
      compileLinewise: isPlain && pattern ? () => this.pattern(source, flags, true) as Regex : undefined,
      pattern,
      replacement,
      occurrence: occurrence ?? 1,
      global: flags.includes("g"),
      prints: /p.*e/.test(flags) ? "beforeRunning" : flags.includes("p") ? "atEnd" : "never",
      runs: flags.includes("e"),
      file,
    };
  }

  private substitutionFlag(): string {
    this.peek();
    return this.scan(this.dialect.posix ? /[gp]|\d+/y : /[gpiImMe]|\d+/y);
  }

  private characters(text: string): string[] {
    return [...(this.dialect.bytes ? splitIntoBytes(plainText(text)) : plainText(text))];
  }

  private transliteration(): Action {
    const delimiter = this.scan(/./suy);
    const [from, to] = [0, 1].map(() => this.characters(this.delimited(delimiter, false, "`y' command")));
    if (from.length !== to.length) this.fail("strings for `y' command are different lengths");
    this.finish();
    return { name: "y", mapping: new Map(from.map((character, index) => [character, to[index]] as const).reverse()) };
  }
}
