// `${parameter@operator}`.
import { expandEscapes, reusableQuote } from "../../text/index.js";
import { FatalError } from "../errors.js";
import { currentValue, isName, lookUp, resolve } from "../state/access.js";
import { AssociativeArray } from "../state/arrays.js";
import { attributeLetters, declaration, quotedPairs } from "../state/describe.js";
import type { State } from "../state/state.js";
import { toLowerCase, toUpperCase } from "./characters.js";
import { mapping, type Operator } from "./operators.js";
import { expandPrompt } from "./prompt.js";
import { Items } from "./sinks.js";
import { readRequired, type Target, type Value } from "./target.js";

const CHANGES: ReadonlyMap<string, (text: string) => string> = new Map([
  ["Q", reusableQuote],
  ["E", (text) => expandEscapes(text, "ansi-c").text.split("\0")[0]],
  ["U", toUpperCase],
  ["u", (text) => text.replace(/^./su, toUpperCase)],
  ["L", toLowerCase],
]);

export function compileTransform(letter: string, text: string): Operator {
  const change = CHANGES.get(letter);
  if (change !== undefined)
    return mapping(
      () => undefined,
      (value) => change(value),
    );
  if (letter === "a") return attributes;
  if (letter === "A") return assignment;
  if (letter === "P")
    return mapping(
      () => undefined,
      (value, _, shell) => expandPrompt(shell, value),
    );
  if (letter === "K" || letter === "k") return pairs(letter === "K", compileTransform("Q", text));
  return (target, shell) => {
    if (readRequired(target, shell) === undefined) return undefined;
    throw new FatalError(`${text}: bad substitution`);
  };
}

function attributes(target: Target, shell: State): Value {
  const whole = lookUp(shell, target.name)?.value;
  const value = typeof whole === "object" && whole.size > 0 ? target.read(shell, target) : readRequired(target, shell);
  const letters = attributeLetters(lookUp(shell, target.name)?.flags ?? 0);
  if (!(value instanceof Items)) return letters;
  const isOnlyDeclared = letters !== "" && currentValue(shell, lookUp(shell, target.name)) === undefined;
  return isOnlyDeclared
    ? letters
    : new Items(
        value.values.map(() => letters),
        value.isStar,
      );
}

function assignment(target: Target, shell: State): Value {
  const value = readRequired(target, shell);
  if (!isName(target.name)) {
    if (!(value instanceof Items) || value.values.length === 0) return undefined;
    return new Items(["set", "--", ...value.values.map(reusableQuote)], value.isStar);
  }
  const name = resolve(shell, target.name)?.name ?? target.name;
  const variable = lookUp(shell, name);
  const whole = currentValue(shell, variable);
  if (variable === undefined) return undefined;
  if (value instanceof Items && typeof whole === "object") {
    const [keyword, flags, ...rest] = declaration(name, variable.flags, whole).split(" ");
    return new Items([keyword, flags, rest.join(" ")], value.isStar);
  }
  const text = value instanceof Items ? value.values[0] : value;
  const letters = attributeLetters(variable.flags);
  if (text === undefined) return letters && `declare -${letters} ${name}`;
  return `${letters && `declare -${letters} `}${name}=${reusableQuote(text)}`;
}

function pairs(isQuoted: boolean, otherwise: Operator): Operator {
  return (target, shell) => {
    const array = target.all === undefined ? undefined : currentValue(shell, lookUp(shell, target.name));
    if (typeof array !== "object") return otherwise(target, shell);
    if (isQuoted)
      return quotedPairs(array).flat().join(" ") + (array instanceof AssociativeArray && array.size > 0 ? " " : "");
    const values = array.values();
    return new Items(
      array.keys().flatMap((key, index) => [String(key), values[index]]),
      target.all === "*",
    );
  };
}
