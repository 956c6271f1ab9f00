import { memoize } from "../../text/index.js";
import { FatalError } from "../errors.js";
import { getElement, getScalar, isAssociative, type Key, lookUp, setElement, setScalar } from "../state/access.js";
import type { State } from "../state/state.js";
import { ArithmeticError, add, type Integer, OPERATIONS, plainInteger, subtract } from "./numbers.js";
import { describeFault, type Expression, parseArithmetic, SLOT_MARK, type Target } from "./parse.js";

/** The values of the expansions in an expression. */
export type Slots = readonly string[];
export type Evaluate = (shell: State, slots: Slots) => Integer;

export const NO_SLOTS: Slots = [];
const MAX_RECURSION = 256;
const SLOTS = /\0(\d+)\0/g;
const MAX_EVALUATIONS = 200_000;
let recursion = 0;
let evaluations = 0;

export const compileArithmetic: (text: string) => Evaluate = memoize((text) => compile(parseArithmetic(text), text));

/** The value of text as an expression, which is how a variable's value is read. */
export function evaluateText(shell: State, text: string): Integer {
  const plain = plainInteger(text);
  if (plain !== undefined) return plain;
  if (recursion >= MAX_RECURSION)
    throw new ArithmeticError(describeFault(text, "expression recursion level exceeded", 0));
  // Variables that name each other twice over take exponential time, and arithmetic cannot pause.
  evaluations = recursion === 0 ? 0 : evaluations + 1;
  if (evaluations > MAX_EVALUATIONS)
    throw new ArithmeticError(describeFault(text, "expression refers to too many others", 0));
  shell.process.budget.fuel--;
  recursion++;
  try {
    return compileArithmetic(text)(shell, NO_SLOTS);
  } finally {
    recursion--;
  }
}

export function fillSlots(text: string, slots: Slots): string {
  return text.replace(SLOTS, (_, index) => slots[index]);
}

type Locate = (shell: State, slots: Slots) => Key | undefined;

function compileKey({ name, subscript }: Target): Locate {
  if (subscript === undefined) return () => undefined;
  if (subscript === "") {
    return () => {
      throw new ArithmeticError(`${name}[]: bad array subscript`);
    };
  }
  if (!subscript.includes(SLOT_MARK)) return (shell) => shell.language.evaluateSubscript(shell, name, subscript);
  // What an expansion put between brackets is a key as it stands: it is not expanded again.
  const template = subscript.replace(/["']/g, "");
  return (shell, slots) => {
    const text = fillSlots(template, slots);
    return isAssociative(shell, name) ? text : evaluateText(shell, text);
  };
}

function load(shell: State, name: string, key: Key | undefined): Integer {
  const text = key === undefined ? getScalar(shell, name) : getElement(shell, name, key);
  if (text !== undefined) return evaluateText(shell, text);
  if (shell.options.nounset && lookUp(shell, name)?.value === undefined)
    throw new FatalError(`${name}: unbound variable`);
  return 0;
}

function store(shell: State, name: string, key: Key | undefined, value: Integer): Integer {
  if (key === undefined) setScalar(shell, name, String(value));
  else setElement(shell, name, key, String(value));
  return value;
}

const UNARY: Readonly<Record<string, (value: Integer) => Integer>> = {
  "+": (value) => value,
  "-": (value) => subtract(0, value),
  "!": (value) => (value === 0 ? 1 : 0),
  "~": (value) => subtract(-1, value),
};

function compile(node: Expression, text: string): Evaluate {
  switch (node.type) {
    case "constant": {
      const { value } = node;
      return () => value;
    }
    case "slot": {
      const { index } = node;
      return (_, slots) => plainInteger(slots[index]) as number;
    }
    case "variable": {
      const { name } = node;
      const locate = compileKey(node);
      if (node.subscript === undefined) return (shell) => load(shell, name, undefined);
      return (shell, slots) => load(shell, name, locate(shell, slots));
    }
    case "unary": {
      const [apply, operand] = [UNARY[node.operator], compile(node.operand, text)];
      return (shell, slots) => apply(operand(shell, slots));
    }
    case "choice": {
      const [test, ifTrue, ifFalse] = [node.test, node.ifTrue, node.ifFalse].map((part) => compile(part, text));
      return (shell, slots) => (test(shell, slots) !== 0 ? ifTrue : ifFalse)(shell, slots);
    }
    case "step":
      return compileStep(node);
    case "assignment":
      return compileAssignment(node, text);
    case "chain":
      return compileChain(node, text);
  }
}

function compileStep({ target, by, isPrefix }: Expression & { type: "step" }): Evaluate {
  const { name } = target;
  const locate = compileKey(target);
  return (shell, slots) => {
    const key = locate(shell, slots);
    const old = load(shell, name, key);
    const stepped = store(shell, name, key, add(old, by));
    return isPrefix ? stepped : old;
  };
}

function compileAssignment({ target, operator, value }: Expression & { type: "assignment" }, text: string): Evaluate {
  const { name } = target;
  const locate = compileKey(target);
  if (operator === "") {
    const evaluate = compile(value, text);
    return (shell, slots) => {
      const result = evaluate(shell, slots);
      return store(shell, name, locate(shell, slots), result);
    };
  }
  const combine = compileLink({ operator, operand: value, at: 0 }, text);
  return (shell, slots) => {
    const key = locate(shell, slots);
    return store(shell, name, key, combine(load(shell, name, key), shell, slots));
  };
}

type Link = (left: Integer, shell: State, slots: Slots) => Integer;

function compileLink(
  { operator, operand, at }: { operator: string; operand: Expression; at: number },
  text: string,
): Link {
  const right = compile(operand, text);
  if (operator === "&&") return (left, shell, slots) => (left !== 0 && right(shell, slots) !== 0 ? 1 : 0);
  if (operator === "||") return (left, shell, slots) => (left !== 0 || right(shell, slots) !== 0 ? 1 : 0);
  const apply = OPERATIONS[operator];
  if (!["/", "%", "**"].includes(operator)) return (left, shell, slots) => apply(left, right(shell, slots));
  return (left, shell, slots) => {
    const value = right(shell, slots);
    try {
      return apply(left, value);
    } catch (error) {
      const shown = fillSlots(text, slots);
      throw new ArithmeticError(
        describeFault(shown, (error as Error).message, fillSlots(text.slice(0, at), slots).length),
      );
    }
  };
}

function compileChain(node: Expression & { type: "chain" }, text: string): Evaluate {
  const first = compile(node.first, text);
  const links = node.rest.map((link) => compileLink(link, text));
  const [only] = links;
  if (links.length === 1) return (shell, slots) => only(first(shell, slots), shell, slots);
  return (shell, slots) => {
    let value = first(shell, slots);
    for (const link of links) value = link(value, shell, slots);
    return value;
  };
}
