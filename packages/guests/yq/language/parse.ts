// yq's grammar. Operators of equal precedence group to the right, so `2 * 3 + 1` is 8, as it is in yq.
import { C_CONTROLS } from "../../../text/c-escapes.js";
import { checkDepth } from "../formats/settings.js";
import { YqError } from "../node.js";

export type Expression =
  | { type: "literal"; text: string }
  | { type: "string"; parts: (string | Expression)[] }
  | { type: "variable"; name: string }
  | { type: "field"; name: string; isOptional: boolean }
  | { type: "index"; subject: Expression; index?: Expression; isOptional: boolean }
  | { type: "slice"; subject: Expression; from?: Expression; to?: Expression }
  | { type: "array" | "object"; body?: Expression }
  | { type: "call"; name: string; args: Expression[] }
  | Binary;

export interface Binary {
  type: "binary";
  operator: string;
  /** The letters after `*` or `=`, or the attribute that is assigned. */
  flags: string;
  left: Expression;
  right: Expression;
}

/** The text is not in yq's language. */
export class GrammarError extends YqError {}

/** Whether there is a function of this name that takes this many arguments. */
export type IsKnown = (name: string, arity: number) => boolean;

export const SELF: Expression = { type: "call", name: ".", args: [] };
const PRECEDENCE = new Map<string, number>(
  Object.entries({
    5: ";",
    10: ",",
    15: ":",
    20: "or and",
    30: "|",
    35: "ireduce",
    40: "= |= += -= *= == != < <= > >= as ref set update",
    42: "+ - * / % //",
  }).flatMap(([level, operators]) => operators.split(" ").map((operator) => [operator, Number(level)] as const)),
);
const SPACE = /(?:\s|#.*)*/y;
const OPERATOR =
  /(\*=?)([+?dnc]*)(?![a-z])|(\|?=)(c)(?!\w)|(\/\/|[|+\-=!<>*]=|[;,:|=<>+\-*/%]|(?:or|and|as|ref|ireduce)\b)/y;
const ATTRIBUTE = /(style|tag|type|anchor|alias|(?:line|head|foot)(?:_c|C)omment|comments)\s*(\|?=)(?!=)/y;
const FIELD = /\.(?:"([^"]+)"(\??)|([^\s;}{:[\],|.()=!"]+))/y;
const LITERAL = /-?(?:0[xX][\da-fA-F]+|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)|(?:true|false|null)\b|~/iy;
const ESCAPES = new Map([...C_CONTROLS, ['"', '"'], ["\\", "\\"]]);

class Parser {
  private position = 0;
  private depth = 0;

  constructor(
    private readonly text: string,
    private readonly isKnown: IsKnown,
    private readonly interpolates: boolean,
  ) {}

  all(): Expression {
    if (this.match(/$/y)) return SELF;
    const expression = this.expression();
    return this.match(/$/y) ? expression : this.fail();
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    SPACE.lastIndex = this.position;
    SPACE.test(this.text);
    this.position = pattern.lastIndex = SPACE.lastIndex;
    const found = pattern.exec(this.text);
    if (found !== null) this.position = pattern.lastIndex;
    return found;
  }

  private fail(): never {
    const rest = this.text.slice(this.position);
    const lines = this.text.slice(0, this.position).split("\n");
    if (rest === "") throw new GrammarError("bad expression, it ends too soon");
    throw new GrammarError(
      `${lines.length}:${(lines.at(-1) as string).length + 1}: lexer: invalid input text ${JSON.stringify(rest.slice(0, 20))}`,
    );
  }

  private expression(minimum = 0): Expression {
    checkDepth(this.depth++);
    let left = this.postfix(this.primary());
    for (;;) {
      const start = this.position;
      const [operator, flags] = this.operator();
      const level = PRECEDENCE.get(operator) ?? -1;
      if (level < minimum) {
        this.position = start;
        this.depth--;
        return left;
      }
      left = { type: "binary", operator, flags, left, right: this.expression(level) };
    }
  }

  private operator(): [operator: string, flags: string] {
    const attribute = this.match(ATTRIBUTE);
    if (attribute !== null) return [attribute[2] === "=" ? "set" : "update", attribute[1]];
    const found = this.match(OPERATOR);
    return [found?.[1] ?? found?.[3] ?? found?.[5] ?? "", found?.[2] ?? found?.[4] ?? ""];
  }

  private enclosed(close: RegExp): Expression | undefined {
    if (this.match(close)) return undefined;
    const body = this.expression();
    return this.match(close) ? body : this.fail();
  }

  private field(): Expression | undefined {
    const found = this.match(FIELD);
    if (found === null) return undefined;
    const isOptional = found[0].endsWith("?");
    return { type: "field", name: found[1] ?? (isOptional ? found[3].slice(0, -1) : found[3]), isOptional };
  }

  private primary(): Expression {
    const dots = this.match(/\.\.\.?/y);
    if (dots) return { type: "call", name: dots[0], args: [] };
    const field = this.field();
    if (field !== undefined) return field;
    if (this.match(/\./y)) return SELF;
    if (this.match(/"/y)) return this.string();
    if (this.match(/\(/y)) return this.enclosed(/\)/y) ?? this.fail();
    if (this.match(/\[/y)) return { type: "array", body: this.enclosed(/\]/y) };
    if (this.match(/\{/y)) return { type: "object", body: this.enclosed(/\}/y) };
    const literal = this.match(LITERAL);
    if (literal) return { type: "literal", text: literal[0] };
    const variable = this.match(/\$([\w-]+)/y);
    return variable ? { type: "variable", name: variable[1] } : this.call();
  }

  private call(): Expression {
    const start = this.position;
    const [, reader, words] = this.match(/(strenv|env|envsubst)\(([^)]*)\)/y) ?? [];
    if (reader !== undefined) return { type: "call", name: reader, args: [{ type: "string", parts: [words.trim()] }] };
    const name = (this.match(/@?[a-zA-Z_]\w*/y) ?? this.fail())[0];
    const args: Expression[] = [];
    if (this.match(/\(/y)) {
      do args.push(this.expression(10));
      while (this.match(/;/y));
      if (!this.match(/\)/y)) this.fail();
    }
    // A comma is accepted where a semicolon is meant, as in `sub("a", "b")`.
    const [only] = args;
    if (args.length === 1 && only.type === "binary" && only.operator === "," && !this.isKnown(name, 1))
      args.splice(0, 1, only.left, only.right);
    if (this.isKnown(name, args.length)) return { type: "call", name, args };
    this.position = start;
    return this.fail();
  }

  private postfix(start: Expression): Expression {
    let subject = start;
    for (;;) {
      let right = this.field();
      if (right !== undefined) {
        // `.a.b[.k]` is `.a | .b[.k]`, so `.k` is read from `.a`.
        while (this.match(/\[/y)) right = this.subscript(right);
        subject = { type: "binary", operator: "|", flags: "", left: subject, right };
      } else if (this.match(/\.?\[/y)) subject = this.subscript(subject);
      else return subject;
    }
  }

  private subscript(subject: Expression): Expression {
    const bound = (): Expression | undefined => (this.match(/(?=[:\]])/y) ? undefined : this.expression(20));
    let index = bound();
    if (this.match(/:/y)) return { type: "slice", subject, from: index, to: this.enclosed(/\]\??/y) };
    if (index !== undefined && this.match(/,/y))
      index = { type: "binary", operator: ",", flags: "", left: index, right: this.expression() };
    return { type: "index", subject, index, isOptional: (this.match(/\]\??/y) ?? this.fail())[0].endsWith("?") };
  }

  private string(): Expression {
    const parts: (string | Expression)[] = [];
    let literal = "";
    for (;;) {
      const character = this.text[this.position++];
      if (character === undefined) throw new GrammarError("bad expression, a string is not closed");
      if (character === '"') return { type: "string", parts: [...parts, literal] };
      const next = character === "\\" ? this.text[this.position++] : undefined;
      if (next === "(" && this.interpolates) {
        parts.push(literal, this.enclosed(/\)/y) ?? this.fail());
        literal = "";
      } else literal += next === undefined ? character : (ESCAPES.get(next) ?? `\\${next}`);
    }
  }
}

export function parseExpression(text: string, isKnown: IsKnown, interpolates: boolean): Expression {
  return new Parser(text, isKnown, interpolates).all();
}
