// `${parameter@operator}`.
import { type Awaitable, andThen } from "../../system/index.js";
import { assemble, expandValueEscapes, reusablyQuoted, rewrite } from "../../text/index.js";
import { FatalError } from "../errors.js";
import { currentValue, isName, lookUp, resolve } from "../state/access.js";
import { assignmentText, attributeLetters, attributeOption, quotedPairs } from "../state/describe.js";
import { toLowerCase, toUpperCase } from "../state/letter-case.js";
import type { State } from "../state/state.js";
import { mapItems, mapping, type Operator } from "./mapping.js";
import { expandPrompt } from "./prompt.js";
import { Items } from "./sinks.js";
import { readRequired, type Target, type Value } from "./target.js";

const CHANGES = new Map<string, (text: string, shell: State) => Awaitable<string>>([
  ["Q", quote],
  ["E", (text, { process }) => andThen(expandValueEscapes(text, "ansi-c", process), (expanded) => expanded.text)],
  ["U", (text, { process }) => rewrite(text, toUpperCase, process)],
  ["u", (text) => text.replace(/^./su, toUpperCase)],
  ["L", (text, { process }) => rewrite(text, toLowerCase, process)],
  ["P", (text, shell) => expandPrompt(shell, text)],
]);

function quote(text: string, { process }: State): Awaitable<string> {
  return assemble(reusablyQuoted(text), process);
}

export function compileTransform(letter: string, text: string): Operator {
  const change = CHANGES.get(letter);
  if (change !== undefined)
    return mapping(
      () => undefined,
      (value, _, shell) => change(value, shell),
    );
  if (letter === "a") return attributes;
  if (letter === "A") return assignment;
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

function assignment(target: Target, shell: State): Awaitable<Value> {
  const value = readRequired(target, shell);
  if (!isName(target.name)) {
    if (!(value instanceof Items) || value.values.length === 0) return undefined;
    const quoting = mapItems(value, (text) => quote(text, shell), shell);
    return andThen(quoting, ({ values }) => new Items(["set", "--"].concat(values), value.isStar));
  }
  const name = resolve(shell, target.name)?.name ?? target.name;
  const variable = lookUp(shell, name);
  const whole = currentValue(shell, variable);
  if (variable === undefined) return undefined;
  if (value instanceof Items && typeof whole === "object") {
    const declared = (text: string): Items =>
      new Items(["declare", attributeOption(variable.flags), text], value.isStar);
    return andThen(assemble(assignmentText(name, whole), shell.process), declared);
  }
  const text = value instanceof Items ? value.values[0] : value;
  const letters = attributeLetters(variable.flags);
  if (text === undefined) return letters && `declare -${letters} ${name}`;
  return andThen(quote(text, shell), (quoted) => `${letters && `declare -${letters} `}${name}=${quoted}`);
}

function pairs(isQuoted: boolean, otherwise: Operator): Operator {
  return (target, shell) => {
    const array = target.all === undefined ? undefined : currentValue(shell, lookUp(shell, target.name));
    if (typeof array !== "object") return otherwise(target, shell);
    if (isQuoted) return assemble(quotedPairs(array, "", " "), shell.process);
    const values = array.values();
    return new Items(
      array.keys().flatMap((key, index) => [String(key), values[index]]),
      target.all === "*",
    );
  };
}
