export type Arithmetic = "+" | "-" | "*" | "/" | "%" | "^";
export type Comparison = "<" | "<=" | "==" | "!=" | ">=" | ">";
export type OutputMode = ">" | ">>" | "|" | "|&";
export type InputMode = "<" | "|" | "|&";

export type Variable = { kind: "variable"; name: string };
/** `array[subscripts]`. In an array of arrays, `array` is an element too. */
export type Element = { kind: "element"; array: Container; subscripts: Expr[] };
export type Field = { kind: "field"; index: Expr };
export type Container = Variable | Element;
export type Target = Container | Field;

export type Builtin = { kind: "builtin"; name: string; args: Expr[] };
/** With `indirect`, `name` is a variable that holds the function's name. */
export type Call = { kind: "call"; name: string; args: Expr[]; indirect: boolean };
export type Getline = { kind: "getline"; target?: Target; source?: { mode: InputMode; name: Expr } };

export type Expr =
  | Target
  | Builtin
  | Call
  | Getline
  | { kind: "number"; value: number }
  | { kind: "string"; value: string }
  /** `typed` is `@/.../`, which is a value rather than a match against the record. */
  | { kind: "regex"; source: string; typed: boolean }
  | { kind: "group"; items: Expr[] }
  | { kind: "assign"; target: Target; operator: Arithmetic | undefined; value: Expr }
  | { kind: "increment"; target: Target; step: number; postfix: boolean }
  | { kind: "unary"; operator: "-" | "+" | "!"; operand: Expr }
  | { kind: "arithmetic"; operator: Arithmetic; left: Expr; right: Expr }
  | { kind: "compare"; operator: Comparison; left: Expr; right: Expr }
  | { kind: "logical"; operator: "&&" | "||"; left: Expr; right: Expr }
  | { kind: "match"; negated: boolean; left: Expr; right: Expr }
  | { kind: "concat"; parts: Expr[] }
  | { kind: "conditional"; test: Expr; yes: Expr; no: Expr }
  | { kind: "in"; array: Container; subscripts: Expr[] };

export type ExprOf<Kind extends Expr["kind"]> = Extract<Expr, { kind: Kind }>;

export type StatementBody =
  | { kind: "expression"; expr: Expr }
  | { kind: "print"; formatted: boolean; args: Expr[]; redirect?: { mode: OutputMode; name: Expr } }
  | { kind: "block"; body: Statement[] }
  | { kind: "if"; test: Expr; yes: Statement; no?: Statement }
  | { kind: "loop"; init?: Statement; test?: Expr; update?: Statement; body: Statement; bodyFirst?: boolean }
  | { kind: "forIn"; variable: Variable; array: Container; body: Statement }
  | { kind: "switch"; subject: Expr; cases: { label?: Expr; body: Statement[] }[] }
  | { kind: "delete"; target: Container }
  | { kind: "exit" | "return"; value?: Expr }
  | { kind: "break" | "continue" | "next" | "nextfile" };

/** `where` is the source and line, as messages give them. */
export type Statement = StatementBody & { where: string };
export type StatementOf<Kind extends Statement["kind"]> = Statement & { kind: Kind };

export interface Rule {
  where: string;
  pattern?: Expr;
  /** The second pattern of a range. */
  until?: Expr;
  action: Statement;
}

interface FunctionDefinition {
  where: string;
  parameters: string[];
  body: Statement;
}

export const PHASES = ["BEGIN", "END", "BEGINFILE", "ENDFILE"] as const;
export type Phase = (typeof PHASES)[number];

export interface Syntax {
  phases: Record<Phase, Statement[]>;
  rules: Rule[];
  functions: Map<string, FunctionDefinition>;
}

export function isContainer(expr: Expr): expr is Container {
  return expr.kind === "variable" || expr.kind === "element";
}

export function isTarget(expr: Expr): expr is Target {
  return isContainer(expr) || expr.kind === "field";
}

export const WHOLE_RECORD: Field = { kind: "field", index: { kind: "number", value: 0 } };
