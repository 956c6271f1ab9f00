// What the operators of parameter expansion share: they apply alike to a string and to each item of a list.

import { type Awaitable, andThen, each } from "../../system/index.js";
import { costOfMoving } from "../../text/index.js";
import type { State } from "../state/state.js";
import { Items } from "./sinks.js";
import { readRequired, type Target, type Value } from "./target.js";

export type Operator = (target: Target, shell: State) => Awaitable<Value>;

/** An operator that expands its operands, if the parameter is set, and then changes each string of the value. */
export function mapping<Operand>(
  prepare: (shell: State) => Awaitable<Operand>,
  change: (text: string, operand: Operand, shell: State) => Awaitable<string>,
): Operator {
  const changeAll = (items: Items, operand: Operand, shell: State): Awaitable<Value> =>
    mapItems(items, (text) => change(text, operand, shell), shell);
  const apply = (value: string | Items, operand: Operand, shell: State): Awaitable<Value> =>
    typeof value === "string" ? change(value, operand, shell) : changeAll(value, operand, shell);
  const applyLater = async (value: string | Items, operand: Promise<Operand>, shell: State): Promise<Value> =>
    apply(value, await operand, shell);
  return (target, shell) => {
    const value = readRequired(target, shell);
    if (value === undefined) return value;
    if (typeof value === "string") shell.admit(value.length);
    const operand = prepare(shell);
    return operand instanceof Promise ? applyLater(value, operand, shell) : apply(value, operand, shell);
  };
}

export function mapItems(
  { values, isStar }: Items,
  change: (text: string) => Awaitable<string>,
  { process }: State,
): Awaitable<Items> {
  const changed: string[] = [];
  let bytes = 0;
  const keep = (text: string): Awaitable<void> => {
    changed.push(text);
    bytes += text.length;
    process.budget.admit(bytes);
    return process.tick(1 + costOfMoving(text.length));
  };
  return andThen(
    each(values, (value) => andThen(change(value), keep), undefined),
    () => new Items(changed, isStar),
  );
}
