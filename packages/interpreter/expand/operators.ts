// The operators of parameter expansion that change a value: trimming, replacing, slicing, case and `@`.

import type {
  ParameterOperation,
  ParameterRemoveOperation,
  ParameterReplaceOperation,
  ParameterSliceOperation,
  Word,
} from "unbash";
import { type Awaitable, andThen, repeat } from "../../system/index.js";
import {
  escapeGlob,
  flatten,
  type Glob,
  limitSyntax,
  normalize,
  partOf,
  rewrite,
  splitIntoBytes,
} from "../../text/index.js";
import { add, type Integer } from "../arithmetic/numbers.js";
import { compileTemplate } from "../arithmetic/template.js";
import { OverlookedError } from "../errors.js";
import { currentValue, lookUp } from "../state/access.js";
import { IndexedArray } from "../state/arrays.js";
import { toLowerCase, toUpperCase } from "../state/letter-case.js";
import type { State } from "../state/state.js";
import { innerPieces, type ParameterSyntax, type Piece, textPieces, withTildes } from "../syntax/pieces.js";
import type { Source } from "../syntax/source.js";
import { type Characters, charactersOf, inLocale } from "./characters.js";
import { mapping, type Operator } from "./mapping.js";
import { BytewiseGlob, compilePattern, globCompiler, type ShellGlob } from "./pattern.js";
import { widthAt } from "./separators.js";
import { Items } from "./sinks.js";
import { readRequired, type Target } from "./target.js";
import { compileTransform } from "./transform.js";

/** Gives undefined if there is no such operator. */
export function compileOperator(
  operation: ParameterOperation,
  part: ParameterSyntax,
  source: Source,
): Operator | undefined {
  switch (operation.type) {
    case "Remove":
      return compileRemove(operation, source);
    case "Replace":
      return compileReplace(operation, source);
    case "Slice":
      return operation.offset.text === "" && operation.length === undefined
        ? undefined
        : compileSlice(operation, source);
    case "CaseModification":
      return compileCase(
        operation.operator,
        operation.operand?.text ? innerPieces(operation.operand, source) : undefined,
        source,
      );
    case "Transform":
      return compileTransform(operation.operand.text, part.text);
    default: {
      const [, toggle, pattern] = /^(~~?)(.*)$/s.exec(operation.operator) ?? [];
      return toggle === undefined
        ? undefined
        : compileCase(toggle, pattern ? textPieces(pattern, source) : undefined, source);
    }
  }
}

/** Applies a change to text in which each byte is a character. */
function inBytes(text: string, change: (bytes: string) => Awaitable<string>, { process }: State): Awaitable<string> {
  return andThen(andThen(rewrite(text, splitIntoBytes, process), change), normalize, process);
}

function compileRemove({ operator, operand }: ParameterRemoveOperation, source: Source): Operator {
  const isLongest = operator.length === 2;
  const isPrefix = operator[0] === "#";
  const pattern = compilePattern(innerPieces(operand, source), source, {});
  const remove = (text: string, glob: ShellGlob, shell: State): Awaitable<string> => {
    if (glob instanceof BytewiseGlob) return inBytes(text, (bytes) => remove(bytes, glob.inner, shell), shell);
    if (isPrefix) return partOf(text, text.slice(Math.max(0, glob.prefix(text, isLongest))));
    const start = glob.suffix(text, isLongest);
    return start < 0 ? text : partOf(text, text.slice(0, start));
  };
  return mapping(pattern, remove);
}

interface Replacement {
  readonly glob: ShellGlob;
  readonly anchor: string;
  readonly isEmpty: boolean;
  /** The text between the places where `&` puts the match. */
  readonly parts: readonly string[];
}

function protectReplacement(text: string): string {
  if (!/[\\&]/.test(text)) return text;
  limitSyntax(text, /[\\&]/, "the replacement");
  return text.replace(/[\\&]/g, "\\$&");
}

function splitReplacement(text: string): string[] {
  if (!/[\\&]/.test(text)) return [text];
  limitSyntax(text, /[\\&]/, "the replacement");
  const parts = [""];
  for (const [token] of text.matchAll(/[^\\&]+|\\[\\&]|./gs)) {
    if (token === "&") parts.push("");
    else parts[parts.length - 1] += token[0] === "\\" ? token.at(-1) : token;
  }
  return parts;
}

function compileReplace({ operator, pattern, replacement }: ParameterReplaceOperation, source: Source): Operator {
  const piecesOf = (word: Word): Piece[] => withTildes(innerPieces(word, source), "word");
  const patternText = source.compiler.text(piecesOf(pattern), (text) => escapeGlob(text).replace(/^[#%]/, "\\$&"));
  const withAmpersand = source.compiler.text(piecesOf(replacement), protectReplacement);
  const verbatim = source.compiler.text(piecesOf(replacement));
  const toGlob = globCompiler({ mayIgnoreCase: true });
  const prepare = (shell: State): Awaitable<Replacement> =>
    andThen(patternText(shell), (expanded) => {
      // An anchor counts even if an expansion supplied it.
      const isAnchored = operator === "/" && (expanded[0] === "#" || expanded[0] === "%");
      const text = isAnchored ? expanded.slice(1) : expanded;
      const hasAmpersand = shell.options.patsub_replacement;
      return andThen((hasAmpersand ? withAmpersand : verbatim)(shell), (inserted) => ({
        glob: toGlob(text, shell),
        anchor: isAnchored ? expanded[0] : operator.slice(1),
        isEmpty: text === "",
        parts: hasAmpersand ? splitReplacement(inserted) : [inserted],
      }));
    });
  return mapping(prepare, (text, replacement, shell) =>
    andThen(replace(text, replacement, shell), (result) => partOf(text, result)),
  );
}

function replace(text: string, replacement: Replacement, shell: State): Awaitable<string> {
  const { glob, anchor, isEmpty, parts } = replacement;
  if (glob instanceof BytewiseGlob)
    return inBytes(text, (bytes) => replace(bytes, { ...replacement, glob: glob.inner }, shell), shell);
  if (anchor === "#" || anchor === "%") {
    const at = anchor === "#" ? glob.prefix(text, true) : glob.suffix(text, true);
    if (at < 0) return text;
    return anchor === "#"
      ? parts.join(text.slice(0, at)) + text.slice(at)
      : text.slice(0, at) + parts.join(text.slice(at));
  }
  if (isEmpty) return text;
  return repeat(replaceSome, { text, glob, parts, isGlobal: anchor === "/", from: 0, result: "", shell });
}

interface Replacing extends Pick<Replacement, "parts"> {
  readonly glob: Glob;
  readonly text: string;
  readonly isGlobal: boolean;
  readonly shell: State;
  from: number;
  result: string;
}

const MATCHES_PER_STEP = 1024;
/** A step ends early when its result is this long. */
const CHARACTERS_PER_STEP = 2 ** 20;

function replaceSome(work: Replacing): Awaitable<string | undefined> {
  const { text, glob, parts, isGlobal, shell } = work;
  const { process } = shell;
  let { from } = work;
  let piece = "";
  for (let count = 0; count < MATCHES_PER_STEP && piece.length < CHARACTERS_PER_STEP; count++) {
    const match = glob.find(text, from);
    if (match === null) return work.result + piece + text.slice(from);
    piece +=
      text.slice(from, match.start) + (parts.length === 1 ? parts[0] : parts.join(text.slice(match.start, match.end)));
    from = match.end;
    if (match.end === match.start && from < text.length) {
      from += widthAt(text, from);
      piece += text.slice(match.end, from);
    }
    process.budget.admit(work.result.length + piece.length);
    if (!isGlobal || from >= text.length) return work.result + piece + text.slice(from);
  }
  work.from = from;
  work.result += flatten(piece);
  return process.tick(MATCHES_PER_STEP) as Promise<undefined> | undefined;
}

function toggleCase(text: string): string {
  return text.replace(/./gsu, (character) =>
    toUpperCase(character) === character ? toLowerCase(character) : toUpperCase(character),
  );
}

function compileCase(operator: string, pattern: Piece[] | undefined, source: Source): Operator {
  const change = operator[0] === "^" ? toUpperCase : operator[0] === "," ? toLowerCase : toggleCase;
  const isForAll = operator.length === 2;
  const apply = (text: string, convert: (text: string) => string, shell: State): Awaitable<string> => {
    const inPiece = (piece: string): string => inLocale(shell, piece, convert);
    if (isForAll) return rewrite(text, inPiece, shell.process);
    const [first = ""] = text;
    return inPiece(first) + text.slice(first.length);
  };
  if (pattern === undefined)
    return mapping(
      () => undefined,
      (text, _, shell) => apply(text, change, shell),
    );
  return mapping(compilePattern(pattern, source, {}), (text, glob, shell) =>
    apply(text, (piece) => piece.replace(/./gsu, (one) => (glob.test(one) ? change(one) : one)), shell),
  );
}

function compileSlice({ offset, length }: ParameterSliceOperation, source: Source): Operator {
  const offsetOf = compileTemplate(offset.text, source);
  const lengthOf = length && compileTemplate(length.text, source);
  return (target, shell) => {
    const isList = target.all !== undefined && typeof currentValue(shell, lookUp(shell, target.name)) !== "string";
    const value = isList ? undefined : readRequired(target, shell);
    if (!isList && value === undefined) return value;
    return andThen(offsetOf(shell), (start) =>
      andThen(lengthOf?.(shell) ?? Infinity, (count) => {
        if (value === undefined) return sliceList(shell, target, start, Number(count));
        const text = value instanceof Items ? value.values[0] : value;
        return andThen(charactersOf(shell, text), (characters) =>
          partOf(text, sliceText(characters, Number(start), Number(count))),
        );
      }),
    );
  };
}

function sliceText(characters: Characters, offset: number, count: number): string {
  const start = offset < 0 ? offset + characters.length : offset;
  if (start < 0 || start > characters.length) return "";
  const end = count < 0 ? characters.length + count : start + count;
  if (end < start) throw new OverlookedError(`${count}: substring expression < 0`);
  return characters.slice(start, end);
}

function sliceList(shell: State, { name, all }: Target, offset: Integer, count: number): Items {
  const isPositional = name === all;
  const value = isPositional ? undefined : currentValue(shell, lookUp(shell, name));
  const end = isPositional
    ? shell.argCount + 1
    : value instanceof IndexedArray
      ? value.end
      : typeof value === "object"
        ? value.size + 1
        : 0;
  const index = offset < 0 ? add(offset, end) : offset;
  const start = Number(index);
  let values: readonly string[] = [];
  if (start >= 0 && start < add(end, isPositional ? 1 : 0) && count < 0)
    throw new OverlookedError(`${count}: substring expression < 0`);
  if (start < 0 || count <= 0) values = [];
  else if (value instanceof IndexedArray) values = value.slice(index, count);
  // bash counts the elements of an associative array from 1, and takes 0 as 1.
  else if (typeof value === "object")
    values = value
      .values()
      .slice(Math.max(0, start - 1))
      .slice(0, count);
  else if (isPositional && start === 0) values = [shell.scriptName, ...shell.positional.slice(0, count - 1)];
  else if (isPositional) values = shell.args.slice(shell.argStart + start - 1, shell.argStart + start - 1 + count);
  return new Items(values, all === "*");
}
