// The tree of a bc program.

export interface Place {
  type: "place";
  name: string;
  /** Present for an element of an array. */
  index?: Expression;
}

export type Argument = Expression | { type: "array"; name: string };

export type Expression =
  | Place
  | { type: "number"; text: string }
  | { type: "group" | "-" | "!" | "length" | "scale" | "sqrt"; operand: Expression }
  | { type: "binary"; operator: string; left: Expression; right: Expression }
  /** `operator` is "" for plain `=`. `++` and `--` are assignments too, which as suffixes give the old value. */
  | { type: "assign"; operator: string; place: Place; value: Expression; gives?: "old" | "new" }
  | { type: "call"; name: string; args: Argument[] }
  | { type: "read" };

export interface Local {
  name: string;
  kind: "number" | "array" | "reference";
}

export interface Definition {
  type: "define";
  name: string;
  isVoid: boolean;
  parameters: Local[];
  autos: Local[];
  body: Statement;
}

export type Statement =
  | { type: "expression"; value: Expression }
  | { type: "print"; items: (string | Expression)[] }
  | { type: "block"; statements: Statement[] }
  | { type: "if"; condition: Expression; whenTrue: Statement; whenFalse?: Statement }
  | { type: "loop"; start?: Expression; condition?: Expression; step?: Expression; body: Statement }
  | { type: "return"; value?: Expression }
  | { type: "break" | "continue" | "halt" | "limits" | "warranty" };
