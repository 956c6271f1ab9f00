import type { ParameterDefaultOperation } from "unbash";
import { type Awaitable, andThen } from "../../system/index.js";
import { FatalError, ShellError } from "../errors.js";
import { currentValue, getScalar, isName, lookUp, setElement, setScalar } from "../state/access.js";
import { IndexedArray } from "../state/arrays.js";
import type { State } from "../state/state.js";
import { innerPieces, type Piece, placed, withTildes } from "../syntax/pieces.js";
import { characterLength } from "./characters.js";
import { specialJoiner } from "./joining.js";
import type { Operator } from "./mapping.js";
import { compileOperator } from "./operators.js";
import { compileEmit, joinSegments, type Segment, type Text } from "./segments.js";
import { Items, type Sink } from "./sinks.js";
import { compileTarget, describeTarget, type Locate, readRequired, type Target, type Value } from "./target.js";

export function badSubstitution(text: string): Text {
  return () => {
    throw new ShellError(`${text}: bad substitution`);
  };
}

export function compileParameter(piece: Piece & { kind: "parameter" }, isQuoted: boolean): Segment {
  const { part, source } = piece;
  const kind = isQuoted ? "quoted" : "expanded";
  const { operation, prefix } = part;
  const found = compileTarget(part, source);
  if (found === undefined || (prefix === "#" && operation !== undefined))
    return { kind, text: badSubstitution(part.text) };
  const locate: Locate = typeof found === "function" ? found : () => found;
  if (prefix === "#") return { kind, text: (shell) => andThen(locate(shell), lengthOf, shell) };
  const isSingle = typeof found === "function" ? prefix !== "!" : found.all === undefined;
  if (operation?.type === "Default") return compileDefault(operation, piece, locate, isQuoted, isSingle);

  const operator: Operator | undefined =
    operation === undefined || operation.type === "Names" ? readRequired : compileOperator(operation, part, source);
  if (operator === undefined) return { kind, text: badSubstitution(part.text) };
  if (!isSingle) {
    const deliver = delivery(piece, isQuoted);
    return {
      kind: "compound",
      emit: (sink) => andThen(andThen(locate(sink.shell), operator, sink.shell), deliver, sink),
    };
  }
  if (typeof found === "function")
    return { kind, text: (shell) => andThen(andThen(found(shell), operator, shell), orEmpty) };
  if (operation !== undefined) return { kind, text: (shell) => andThen(operator(found, shell), orEmpty) };
  const { name } = found;
  if (isName(name)) return { kind, text: (shell) => getScalar(shell, name) ?? orEmpty(readRequired(found, shell)) };
  return { kind, text: (shell) => orEmpty(readRequired(found, shell)) };
}

function orEmpty(value: Value): string {
  return (value as string | undefined) ?? "";
}

function deliverQuoted(value: Value, sink: Sink): Awaitable<void> {
  if (value instanceof Items) return sink.items(value, true);
  if (value) sink.quoted(value);
}

function deliverUnquoted(value: Value, sink: Sink): Awaitable<void> {
  if (!(value instanceof Items)) return value ? sink.expanded(value) : undefined;
  return sink.items(value, false);
}

function delivery(
  { part, place }: Piece & { kind: "parameter" },
  isQuoted: boolean,
): (value: Value, sink: Sink) => void {
  const deliver = isQuoted ? deliverQuoted : deliverUnquoted;
  const joiner = place && specialJoiner(part, place, isQuoted);
  if (joiner === undefined) return deliver;
  return (value, sink) => deliver(value instanceof Items ? value.join(sink.shell, joiner(sink.shell)) : value, sink);
}

function lengthOf(target: Target, shell: State): Awaitable<string> {
  if (target.all === undefined) {
    const array = typeof target.key === "number" && target.key < 0 ? lookUp(shell, target.name)?.value : undefined;
    if (array instanceof IndexedArray && array.indexFor(target.key as number) < 0)
      throw new ShellError(`${describeTarget(target)}: bad array subscript`);
    const value =
      target.key !== undefined && lookUp(shell, target.name) ? target.read(shell, target) : readRequired(target, shell);
    return andThen(characterLength(shell, orEmpty(value)), String);
  }
  if (target.name === target.all) return String(shell.argCount);
  const value = currentValue(shell, lookUp(shell, target.name));
  if (value === undefined && shell.options.nounset) throw new ShellError(`${target.name}: unbound variable`);
  return String(typeof value === "object" ? value.size : value === undefined ? 0 : 1);
}

/** `${x-word}`, `${x=word}`, `${x+word}` and `${x?word}`, with or without a colon. */
function compileDefault(
  { operator, operand }: ParameterDefaultOperation,
  piece: Piece & { kind: "parameter" },
  locate: Locate,
  isQuoted: boolean,
  isSingle: boolean,
): Segment {
  const kind = isQuoted ? "quoted" : "expanded";
  const action = operator.at(-1);
  const { part, source, place } = piece;
  const written = withTildes(
    innerPieces(operand, source, isQuoted ? "operand" : "none"),
    place === "value" ? place : "word",
  );
  const pieces = place === undefined ? written : placed(written, place);
  const countsOnly = operator.length === 1 || (isQuoted && part.prefix === "!");
  const segments = source.compiler.segments(pieces, isQuoted, "expanded");
  const word = joinSegments(segments);
  const isMissing = (value: Value, shell: State): boolean => {
    if (!(value instanceof Items)) return value === undefined || (value === "" && operator.length === 2);
    if (value.values.length === 0 || countsOnly) return value.values.length === 0;
    return value.values.length === 1 ? value.values[0] === "" : isQuoted && value.isStar && value.join(shell) === "";
  };

  /** Gives null where the result is the word itself. */
  const choose = (target: Target, shell: State): Awaitable<Value | null> => {
    const value = target.read(shell, target);
    if (isMissing(value, shell) === (action === "+"))
      return value instanceof Items || action !== "+" ? value : undefined;
    if (action === "-" || action === "+") return null;
    return andThen(word(shell), (text) =>
      action === "=" ? assignDefault(shell, target, text) : complain(target, text, operator),
    );
  };

  if (isSingle && (action === "=" || action === "?" || segments.every((segment) => segment.kind === kind))) {
    const finish = (value: Value | null, shell: State): Awaitable<string> =>
      value === null ? word(shell) : orEmpty(value);
    return { kind, text: (shell) => andThen(andThen(locate(shell), choose, shell), finish, shell) };
  }
  // Between quotes, even a word that is an empty `$@` gives a field.
  const emitWord = compileEmit(isQuoted ? [{ kind, text: () => "" }, ...segments] : segments);
  const deliver = delivery(piece, isQuoted);
  const finish = (value: Value | null, sink: Sink): Awaitable<void> =>
    value === null ? emitWord(sink) : deliver(value, sink);
  return { kind: "compound", emit: (sink) => andThen(andThen(locate(sink.shell), choose, sink.shell), finish, sink) };
}

function assignDefault(shell: State, target: Target, text: string): Value {
  if (!isName(target.name)) throw new ShellError(`$${target.name}: cannot assign in this way`);
  if (target.all !== undefined) throw new ShellError(`${describeTarget(target)}: bad array subscript`);
  if (target.key === undefined) setScalar(shell, target.name, text);
  else setElement(shell, target.name, target.key, text);
  return target.read(shell, target);
}

function complain(target: Target, message: string, operator: string): never {
  const usual = operator === "?" ? "parameter not set" : "parameter null or not set";
  throw new FatalError(`${describeTarget(target).replace(/^\$/, "")}: ${message || usual}`);
}
