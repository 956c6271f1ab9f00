import type { Token } from "./lexer.js";
import type { Argument, Definition, Expression, Local, Place, Statement } from "./syntax.js";

export class ParseError extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

/** The tokens ended where a statement may continue on the next line. */
export class Incomplete extends ParseError {}

/** `quit` acts as soon as it is read, and `halt` when it is run. */
export class Quit extends Error {}

const COMPARISON = 3;
const SUM = 4;
const POWER = 6;
const PRECEDENCE = new Map(
  ["||", "&&", "== != < <= > >=", "+ -", "* / %", "^"].flatMap((operators, level) =>
    operators.split(" ").map((operator): [string, number] => [operator, level + 1]),
  ),
);
const PRINT_ESCAPES = new Map(
  Object.entries({ a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", q: '"', "\\": "\\" }),
);
const DEEPEST_NESTING = 400;
const LITERAL_ONE: Expression = { type: "number", text: "1" };

/** Parses the tokens of one line, with the lines that its statements run on into. */
export class Parser {
  private at = 0;
  private depth = 0;
  private loops = 0;
  private definition: { isVoid: boolean } | undefined = undefined;

  constructor(private readonly tokens: readonly Token[]) {}

  parse(): (Statement | Definition)[] {
    const items: (Statement | Definition)[] = [];
    while (!this.skip("\n")) {
      if (this.skip("define")) items.push(this.define());
      else if (!this.skip(";")) {
        items.push(this.statement());
        if (this.peek() !== "\n") this.expect(";");
      }
    }
    return items;
  }

  private peek(ahead = 0): string {
    return this.tokens[this.at + ahead]?.kind ?? "end";
  }

  private skip(kind: string): boolean {
    return this.peek() === kind && ++this.at > 0;
  }

  private error(message = "syntax error"): ParseError {
    const { kind, text, line } = this.tokens[Math.min(this.at, this.tokens.length - 1)];
    if (this.peek() === "end") return new Incomplete(message, line);
    if (kind !== "illegal") return new ParseError(message, line);
    return new ParseError(
      text === '"'
        ? "EOF encountered in a string."
        : text === "/*"
          ? "EOF encountered in a comment."
          : `illegal character: ${text}`,
      line,
    );
  }

  private expect(kind: string): string {
    if (this.peek() !== kind) throw this.error();
    return this.tokens[this.at++].text;
  }

  private nest<T>(parse: () => T): T {
    if (++this.depth > DEEPEST_NESTING) throw this.error("nested too deeply");
    const result = parse();
    this.depth--;
    return result;
  }

  private list<T>(item: () => T): T[] {
    const items = [item()];
    while (this.skip(",")) items.push(item());
    return items;
  }

  private parenthesized<T>(parse: () => T): T {
    this.expect("(");
    const inner = parse();
    this.expect(")");
    return inner;
  }

  private define(): Definition {
    const isVoid = this.skip("void");
    const name = this.expect("name");
    const parameters = this.parenthesized(() => (this.peek() === ")" ? [] : this.list(() => this.local())));
    this.skip("\n");
    this.expect("{");
    while (this.skip("\n"));
    const autos = this.skip("auto") ? this.list(() => this.local()) : [];
    this.definition = { isVoid };
    const body = this.block();
    this.definition = undefined;
    return { type: "define", name, isVoid, parameters, autos, body };
  }

  private local(): Local {
    const isReference = this.skip("*");
    const name = this.expect("name");
    if (!isReference && this.peek() !== "[") return { name, kind: "number" };
    this.expect("[");
    this.expect("]");
    return { name, kind: isReference ? "reference" : "array" };
  }

  /** The opening brace has been read. */
  private block(): Statement {
    const statements: Statement[] = [];
    while (!this.skip("}")) {
      if (this.skip("\n") || this.skip(";")) continue;
      statements.push(this.statement());
      if (!["\n", ";", "}"].includes(this.peek())) throw this.error();
    }
    return { type: "block", statements };
  }

  private body(): Statement {
    this.skip("\n");
    return this.statement();
  }

  private loopBody(): Statement {
    this.loops++;
    const body = this.body();
    this.loops--;
    return body;
  }

  private statement(): Statement {
    return this.nest(() => this.keywordStatement(this.peek()));
  }

  private keywordStatement(kind: string): Statement {
    const { text } = this.tokens[this.at++] ?? {};
    switch (kind) {
      case "{":
        return this.block();
      case "string":
        return { type: "print", items: [text] };
      case "print":
        return { type: "print", items: this.list(() => this.printItem()) };
      case "if": {
        const condition = this.parenthesized(() => this.expression());
        return { type: "if", condition, whenTrue: this.body(), whenFalse: this.skip("else") ? this.body() : undefined };
      }
      case "while":
        return { type: "loop", condition: this.parenthesized(() => this.expression()), body: this.loopBody() };
      case "for":
        this.expect("(");
        return {
          type: "loop",
          start: this.clause(";"),
          condition: this.clause(";"),
          step: this.clause(")"),
          body: this.loopBody(),
        };
      case "return":
        return { type: "return", value: this.returnValue() };
      case "break":
      case "continue":
        if (this.loops === 0)
          throw this.error(kind === "break" ? "Break outside a for/while" : "Continue outside a for");
        return { type: kind };
      case "halt":
      case "limits":
      case "warranty":
        return { type: kind };
      case "quit":
        throw new Quit();
      default:
        this.at--;
        return { type: "expression", value: this.expression() };
    }
  }

  private printItem(): string | Expression {
    if (this.peek() !== "string") return this.expression();
    return this.expect("string").replace(/\\(.?)/gs, (_, letter) => PRINT_ESCAPES.get(letter) ?? "");
  }

  private clause(end: string): Expression | undefined {
    const value = this.peek() === end ? undefined : this.expression();
    this.expect(end);
    return value;
  }

  private returnValue(): Expression | undefined {
    if (this.definition === undefined) throw this.error("Return outside of a function.");
    if (this.peek() === "(" && this.peek(1) === ")") this.at += 2;
    if (["\n", ";", "}", "else"].includes(this.peek())) return undefined;
    if (this.definition.isVoid) throw this.error("Return expression in a void function.");
    return this.expression();
  }

  private expression(lowest = 1): Expression {
    return this.nest(() => {
      let left = this.operand();
      for (
        let level = PRECEDENCE.get(this.peek());
        level !== undefined && level >= lowest;
        level = PRECEDENCE.get(this.peek())
      ) {
        const operator = this.expect(this.peek());
        left = { type: "binary", operator, left, right: this.expression(level === POWER ? level : level + 1) };
      }
      return left;
    });
  }

  private operand(): Expression {
    const kind = this.peek();
    if (kind === "number") return { type: "number", text: this.expect(kind) };
    if (kind === "(") return { type: "group", operand: this.parenthesized(() => this.expression()) };
    if (kind === "name") return this.peek(1) === "(" ? this.call(this.expect(kind)) : this.afterPlace(this.place());
    if (this.skip("-")) return { type: "-", operand: this.expression(POWER + 1) };
    if (this.skip("!")) return { type: "!", operand: this.expression(COMPARISON) };
    if (this.skip("++") || this.skip("--")) {
      return { type: "assign", operator: kind[0], place: this.place(), value: LITERAL_ONE, gives: "new" };
    }
    if (this.skip("read")) return this.parenthesized(() => ({ type: "read" }));
    if (kind !== "length" && kind !== "sqrt") throw this.error();
    this.at++;
    return { type: kind, operand: this.parenthesized(() => this.expression()) };
  }

  private place(): Place {
    const name = this.expect("name");
    if (!this.skip("[")) return { type: "place", name };
    const index = this.expression();
    this.expect("]");
    return { type: "place", name, index };
  }

  /** Assignment binds tighter than comparison: `a = 1 < 2` sets a to 1. */
  private afterPlace(place: Place): Expression {
    const kind = this.peek();
    if (this.skip("++") || this.skip("--"))
      return { type: "assign", operator: kind[0], place, value: LITERAL_ONE, gives: "old" };
    if (!/^[-+*/%^]?=$/.test(kind)) return place;
    this.at++;
    return { type: "assign", operator: kind.slice(0, -1), place, value: this.expression(SUM) };
  }

  private call(name: string): Expression {
    if (name === "scale") return { type: "scale", operand: this.parenthesized(() => this.expression()) };
    return {
      type: "call",
      name,
      args: this.parenthesized(() => (this.peek() === ")" ? [] : this.list(() => this.argument()))),
    };
  }

  private argument(): Argument {
    if (this.peek(1) !== "[" || this.peek(2) !== "]") return this.expression();
    const name = this.expect("name");
    this.at += 2;
    return { type: "array", name };
  }
}
