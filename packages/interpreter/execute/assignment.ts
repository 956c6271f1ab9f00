import type { ArrayValue, Assignment, Word } from "unbash";
import { type Awaitable, andThen, each, limitSetting } from "../../system/index.js";
import { evaluateText } from "../arithmetic/evaluate.js";
import { add } from "../arithmetic/numbers.js";
import { ShellError } from "../errors.js";
import { addWord, compileWord, type FieldSource } from "../expand/fields.js";
import type { Text } from "../expand/segments.js";
import { FieldSink } from "../expand/sinks.js";
import { compileSubscript } from "../expand/subscript.js";
import { compileText } from "../expand/word.js";
import {
  arrayOf,
  CONVERTING,
  editArray,
  isAll,
  isAssociative,
  setElement,
  setScalar,
  storeElement,
} from "../state/access.js";
import { AssociativeArray, type IndexedArray, sizeOf } from "../state/arrays.js";
import type { State } from "../state/state.js";
import { ASSOCIATIVE, type Variable } from "../state/variables.js";
import { parseBraces } from "../syntax/braces.js";
import { asValue, type Piece, wordPieces } from "../syntax/pieces.js";
import type { Source } from "../syntax/source.js";
import { trace, traceAssignment } from "./trace.js";

/** An element of `(…)`, expanded: a value, or `[key]=value`. */
export type ArrayItem = string | { key: string; value: string; append: boolean };
export type ArrayItems = (shell: State, isForAssociative: boolean) => Awaitable<ArrayItem[]>;

/** How many items take about as long to expand as a simple command takes to run. */
const ITEMS_PER_UNIT = 16;

export function compileValue(word: Word, source: Source): Text {
  return compileText(asValue(wordPieces(word, source)));
}

/** Divides `[key]=value`. */
function splitKeyed(pieces: Piece[]): { key: Piece[]; value: Piece[]; append: boolean } | undefined {
  let depth = 0;
  for (const [index, piece] of pieces.entries()) {
    if (piece.kind !== "text" || piece.quoted) continue;
    for (const { 0: bracket, index: at } of piece.text.matchAll(/[[\]]/g)) {
      depth += bracket === "[" ? 1 : -1;
      if (depth > 0) continue;
      const operator = /^\+?=/.exec(piece.text.slice(at + 1))?.[0];
      if (operator === undefined) return undefined;
      const key = [...pieces.slice(0, index), { ...piece, text: piece.text.slice(0, at) }];
      const rest = piece.text.slice(at + 1 + operator.length);
      return {
        key: key.map((part, position) =>
          position === 0 && part.kind === "text" ? { ...part, text: part.text.slice(1) } : part,
        ),
        value: [...(rest === "" ? [] : [{ ...piece, text: rest }]), ...pieces.slice(index + 1)],
        append: operator === "+=",
      };
    }
  }
  return undefined;
}

class ItemSink extends FieldSink {
  constructor(
    shell: State,
    readonly isForAssociative: boolean,
  ) {
    super(shell);
  }

  get all(): ArrayItem[] {
    return this.fields;
  }
}

function compileItem(word: Word, source: Source): (sink: ItemSink) => Awaitable<void> {
  const keyed = word.text[0] === "[" ? splitKeyed(wordPieces(word, source)) : undefined;
  if (keyed === undefined) return compilePlainItem(word, source);
  const keyOf = compileText(keyed.key);
  const withTilde = compileText(asValue(keyed.value));
  // bash 5.2 expands no tilde in the values of an associative array, and no braces in its items.
  const withoutTilde = word.text.includes("~") ? compileText(keyed.value) : withTilde;
  const braced = parseBraces(word) && compilePlainItem(word, source);
  return (sink) => {
    if (braced !== undefined && !sink.isForAssociative) return braced(sink);
    const expand = sink.isForAssociative ? withoutTilde : withTilde;
    return andThen(keyOf(sink.shell), (key) =>
      andThen(expand(sink.shell), (value) => void sink.all.push({ key, value, append: keyed.append })),
    );
  };
}

function compilePlainItem(word: Word, source: Source): (sink: ItemSink) => Awaitable<void> {
  const split: FieldSource = compileWord(word, source);
  let whole: Text | undefined;
  return (sink) => {
    if (!sink.isForAssociative) return addWord(split, sink);
    whole ??= compileValue(word, source);
    return andThen(whole(sink.shell), addWord, sink);
  };
}

export function compileArrayItems({ elements }: ArrayValue, source: Source): ArrayItems {
  const steps = elements.map((word) => compileItem(word, source));
  return (shell, isForAssociative) => {
    const sink = new ItemSink(shell, isForAssociative);
    return andThen(
      each(steps, (step) => step(sink), undefined),
      () => andThen(shell.process.tick(Math.floor(sink.all.length / ITEMS_PER_UNIT)), () => sink.all),
    );
  };
}

/** Fills a variable that is ready to be changed. */
export function assignItems(
  shell: State,
  name: string,
  variable: Variable,
  items: readonly ArrayItem[],
  append: boolean,
): void {
  if (variable.computed !== undefined) return;
  const previous = variable.value;
  if (!append) variable.value = undefined;
  const array = arrayOf(variable);
  if (variable.flags & ASSOCIATIVE) {
    assignPairs(shell, name, variable, items, !append && previous instanceof AssociativeArray ? previous : undefined);
    return;
  }
  const list = array as IndexedArray;
  if (!(variable.flags & CONVERTING) && list.end === list.size && items.every(isPlain)) {
    limitSetting(name, (items[0] as string | undefined) ?? "");
    shell.process.budget.makeRoom(sizeOf(items));
    list.append(items);
    return;
  }
  let next = list.end;
  for (const item of items) {
    const index = typeof item === "string" ? next : item.key === "" ? -1 : list.indexFor(evaluateText(shell, item.key));
    if (index < 0) shell.warn(`${textOf(item)}: bad array subscript`);
    else if (typeof item === "string") storeElement(shell, name, variable, index, item, false);
    else storeElement(shell, name, variable, index, item.value, item.append);
    if (index >= 0) next = add(index, 1);
  }
}

function isPlain(item: ArrayItem): item is string {
  return typeof item === "string";
}

function textOf(item: ArrayItem = ""): string {
  return typeof item === "string" ? item : `[${item.key}]=${item.value}`;
}

/** `[key]+=value` in a list that replaces the array adds to the value in the `replaced` one. */
function assignPairs(
  shell: State,
  name: string,
  variable: Variable,
  items: readonly ArrayItem[],
  replaced?: AssociativeArray,
): void {
  if (typeof items[0] === "string") {
    for (let at = 0; at < items.length; at += 2)
      storeElement(shell, name, variable, textOf(items[at]), textOf(items[at + 1]), false);
    return;
  }
  for (const item of items) {
    if (typeof item === "string") shell.warn(`${name}: ${item}: must use subscript when assigning associative array`);
    else if (item.key === "") shell.warn(`${textOf(item)}: bad array subscript`);
    else if (item.append && replaced)
      storeElement(shell, name, variable, item.key, (replaced.get(item.key) ?? "") + item.value, false);
    else storeElement(shell, name, variable, item.key, item.value, item.append);
  }
}

/** The expanded value of a scalar assignment, traced. */
export function compileTracedValue(node: Assignment, word: Word, source: Source): Text {
  const value = compileValue(word, source);
  const traced = (text: string, shell: State): Awaitable<string> =>
    andThen(traceAssignment(shell, node.text.slice(0, word.pos - node.pos), text), () => text);
  const show = (text: string, shell: State): Awaitable<string> => (shell.options.xtrace ? traced(text, shell) : text);
  return (shell) => andThen(value(shell), show, shell);
}

/** An assignment that stands without a command. */
export function compileAssignment(node: Assignment, source: Source): (shell: State) => Awaitable<void> {
  const { name, index, value, append = false } = node;
  if (value.type === "ArrayValue") return compileArrayAssignment(node, value, source);
  const text = compileTracedValue(node, value, source);
  if (index === undefined) {
    const store = (expanded: string, shell: State): void => setScalar(shell, name, expanded, append);
    return (shell) => andThen(text(shell), store, shell);
  }
  const keyOf = compileSubscript(index.text, source);
  const store = (expanded: string, shell: State): Awaitable<void> => {
    if (index.text === "" || (isAll(index.text) && !isAssociative(shell, name))) {
      throw new ShellError(`${name}[${index.text}]: bad array subscript`);
    }
    return andThen(keyOf(shell, name), (key) => setElement(shell, name, key, expanded, append));
  };
  return (shell) => andThen(text(shell), store, shell);
}

function compileArrayAssignment(
  node: Assignment,
  value: ArrayValue,
  source: Source,
): (shell: State) => Awaitable<void> {
  const { name, index, append = false } = node;
  const items = compileArrayItems(value, source);
  const store = (expanded: ArrayItem[], shell: State): void =>
    assignItems(shell, name, editArray(shell, name), expanded, append);
  const assign = (_: void, shell: State): Awaitable<void> => {
    if (index !== undefined) throw new ShellError(`${name}[${index.text}]: cannot assign list to array member`);
    return andThen(items(shell, isAssociative(shell, name)), store, shell);
  };
  const shown = `${name}${append ? "+" : ""}=(${value.elements.map(({ text }) => text).join(" ")})`;
  return (shell) => andThen(shell.options.xtrace ? trace(shell, shown) : undefined, assign, shell);
}
