import { parseLiteral } from "../runtime/values.js";
import {
  type Arithmetic,
  type Comparison,
  type Container,
  type Expr,
  type Getline,
  type InputMode,
  isTarget,
  type Target,
} from "./ast.js";
import type { Lexer } from "./lexer.js";
import { SIGNATURES } from "./signatures.js";

const ASSIGNMENTS = new Set(["=", "+=", "-=", "*=", "/=", "%=", "^="]);
const COMPARISONS = new Set(["<", "<=", "==", "!=", ">=", ">"]);
const STARTS_OPERAND = new Set(["name", "call", "builtin", "number", "string", "$", "(", "!", "++", "--", "@"]);

/** Recursive descent, with a method for each level of precedence from the loosest down. */
export class ExpressionParser {
  /** Among the arguments of `print`, outside any bracket, `>` and `|` redirect. */
  protected inPrint = false;

  constructor(protected readonly lexer: Lexer) {}

  protected expression(): Expr {
    const { lexer } = this;
    const test = this.logical("||");
    if (!lexer.accept("?")) return test;
    lexer.skipNewlines();
    const yes = this.expression();
    lexer.skipNewlines();
    lexer.expect(":");
    lexer.skipNewlines();
    return { kind: "conditional", test, yes, no: this.expression() };
  }

  protected list(): Expr[] {
    const items = [this.expression()];
    while (this.lexer.accept(",")) {
      this.lexer.skipNewlines();
      items.push(this.expression());
    }
    return items;
  }

  private enclosed(open: string, close: string, mayBeEmpty = false): Expr[] {
    const { lexer, inPrint } = this;
    lexer.expect(open);
    this.inPrint = false;
    const items = mayBeEmpty && lexer.is(close) ? [] : this.list();
    this.inPrint = inPrint;
    lexer.expect(close);
    return items;
  }

  private logical(operator: "&&" | "||"): Expr {
    const operand = (): Expr => (operator === "||" ? this.logical("&&") : this.membership());
    let left = operand();
    while (this.lexer.accept(operator)) {
      this.lexer.skipNewlines();
      left = { kind: "logical", operator, left, right: operand() };
    }
    return left;
  }

  private membership(): Expr {
    let left = this.matching(this.comparison(this.piped()));
    while (this.lexer.accept("in")) {
      left = this.matching(this.comparison({ kind: "in", subscripts: [left], array: this.container() }));
    }
    return left;
  }

  private matching(first: Expr): Expr {
    let left = first;
    while (this.lexer.is("~") || this.lexer.is("!~")) {
      const negated = this.lexer.advance() === "!~";
      left = { kind: "match", negated, left, right: this.comparison(this.piped()) };
    }
    return left;
  }

  private comparison(left: Expr): Expr {
    const { token } = this.lexer;
    if (!COMPARISONS.has(token) || (token === ">" && this.inPrint)) return left;
    this.lexer.advance();
    return { kind: "compare", operator: token as Comparison, left, right: this.piped() };
  }

  private piped(): Expr {
    const { lexer } = this;
    let left = this.concatenation();
    while (!this.inPrint && (lexer.is("|") || lexer.is("|&"))) {
      const mode = lexer.advance() as InputMode;
      lexer.expect("getline");
      left = this.concatenation({ kind: "getline", target: this.getlineTarget(), source: { mode, name: left } });
    }
    return left;
  }

  /** `first` is an operand that has been read already. */
  protected concatenation(first?: Expr): Expr {
    const parts = [this.sum(first)];
    while (STARTS_OPERAND.has(this.lexer.token)) parts.push(this.sum());
    return parts.length === 1 ? parts[0] : { kind: "concat", parts };
  }

  private sum(first?: Expr): Expr {
    const { lexer } = this;
    let left = this.product(first);
    while (lexer.is("+") || lexer.is("-")) {
      left = { kind: "arithmetic", operator: lexer.advance() as Arithmetic, left, right: this.product() };
    }
    return left;
  }

  private product(first?: Expr): Expr {
    const { lexer } = this;
    let left = first ?? this.unary();
    while (lexer.is("*") || lexer.is("/") || lexer.is("%")) {
      left = { kind: "arithmetic", operator: lexer.advance() as Arithmetic, left, right: this.unary() };
    }
    return left;
  }

  private prefixed(operand: () => Expr): Expr | undefined {
    const operator = this.lexer.token;
    if (operator !== "-" && operator !== "+" && operator !== "!") return undefined;
    this.lexer.advance();
    return { kind: "unary", operator, operand: operand() };
  }

  private unary(): Expr {
    const signed = this.prefixed(() => this.unary());
    if (signed !== undefined) return signed;
    const left = this.postfix();
    return this.lexer.accept("^") ? { kind: "arithmetic", operator: "^", left, right: this.unary() } : left;
  }

  /** An assignment binds here, to the nearest target, so that `a && b = 1` means what it does in awk's grammar. */
  private postfix(): Expr {
    const { lexer } = this;
    const parenthesised = lexer.is("(");
    const target = this.primary();
    if (parenthesised || !isTarget(target)) return target;
    const { token } = lexer;
    if (lexer.accept("++") || lexer.accept("--")) {
      return { kind: "increment", target, step: token === "++" ? 1 : -1, postfix: true };
    }
    if (!ASSIGNMENTS.has(token)) return target;
    lexer.advance();
    const operator = token === "=" ? undefined : (token[0] as Arithmetic);
    return { kind: "assign", target, operator, value: this.expression() };
  }

  protected primary(): Expr {
    const { lexer } = this;
    switch (lexer.token) {
      case "number":
        return { kind: "number", value: parseLiteral(lexer.advance()) };
      case "string":
        return { kind: "string", value: lexer.advance() };
      case "/":
      case "/=":
        return { kind: "regex", source: lexer.readRegex(), typed: false };
      case "@":
        lexer.advance();
        if (lexer.is("/") || lexer.is("/=")) return { kind: "regex", source: lexer.readRegex(), typed: true };
        return this.call(lexer.expect("call"), true);
      case "call":
        return this.call(lexer.advance(), false);
      case "builtin":
        return this.builtin();
      case "getline":
        return this.getline();
      case "(":
        return this.parenthesised();
      case "++":
      case "--":
        return { kind: "increment", step: lexer.advance() === "++" ? 1 : -1, target: this.target(), postfix: false };
      default:
        return this.target();
    }
  }

  private parenthesised(): Expr {
    const items = this.enclosed("(", ")");
    if (items.length === 1) return items[0];
    if (this.lexer.accept("in")) return { kind: "in", subscripts: items, array: this.container() };
    return this.inPrint ? { kind: "group", items } : this.lexer.unexpected();
  }

  private target(): Target {
    return this.lexer.accept("$") ? { kind: "field", index: this.fieldIndex() } : this.container();
  }

  private fieldIndex(): Expr {
    return this.prefixed(() => this.fieldIndex()) ?? this.primary();
  }

  protected container(): Container {
    let array: Container = { kind: "variable", name: this.lexer.expect("name") };
    while (this.lexer.is("[")) array = { kind: "element", array, subscripts: this.enclosed("[", "]") };
    return array;
  }

  private call(name: string, indirect: boolean): Expr {
    return { kind: "call", name, args: this.enclosed("(", ")", true), indirect };
  }

  private builtin(): Expr {
    const { lexer } = this;
    const name = lexer.advance();
    const args = name === "length" && !lexer.is("(") ? [] : this.enclosed("(", ")", true);
    const { min = 0, max = 0 } = SIGNATURES.get(name) ?? {};
    if (args.length < min || args.length > max)
      lexer.fail(`${args.length} is invalid as number of arguments for ${name}`);
    return { kind: "builtin", name, args };
  }

  private getlineTarget(): Target | undefined {
    return this.lexer.is("name") || this.lexer.is("$") ? this.target() : undefined;
  }

  private getline(): Getline {
    this.lexer.advance();
    const target = this.getlineTarget();
    return { kind: "getline", target, source: this.lexer.accept("<") ? { mode: "<", name: this.sum() } : undefined };
  }
}
