// From the words of a command to its arguments: braces, expansions, splitting and pathnames.

import type { Word } from "unbash";
import { type Awaitable, andThen, each, ignore, repeat } from "../../system/index.js";
import { unshare } from "../../text/index.js";
import { getAll } from "../state/access.js";
import { ENTRY_BYTES } from "../state/arrays.js";
import type { State } from "../state/state.js";
import { NAMEREF } from "../state/variables.js";
import { braceWords, parseBraces } from "../syntax/braces.js";
import { type Piece, withTildes, wordPieces } from "../syntax/pieces.js";
import type { Source } from "../syntax/source.js";
import { expandPatterns } from "./pathname.js";
import { compileEmit, constantOf, joinSegments, type Segment, type Text } from "./segments.js";
import { FieldSink, mayBePattern } from "./sinks.js";
import { compileSegments } from "./word.js";

/** A word that is known in advance, or what adds its fields. */
export type FieldSource = string | ((sink: FieldSink) => Awaitable<void>);
export type Fields = (shell: State) => Awaitable<string[]>;

const LOOKS_LIKE_ASSIGNMENT = /^[A-Za-z_]\w*(\[[^\]=]*\])?\+?=/;
const QUOTED_VARIABLE = /^"\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})"$/;
const PLAIN = /^[^\\'"$`*?[(~]+$/;

export function looksLikeAssignment(text: string): boolean {
  return LOOKS_LIKE_ASSIGNMENT.test(text);
}

function isOneField(segment: Segment): boolean {
  return segment.kind === "quoted" || (segment.kind === "literal" && !mayBePattern(segment.constant as string));
}

/** A word that gives exactly one field. */
export function singleField(text: Text): FieldSource {
  return (sink) => andThen(text(sink.shell), addField, sink);
}

function addField(field: string, sink: FieldSink): void {
  sink.add(field);
}

function endWord(_: void, sink: FieldSink): Awaitable<void> {
  sink.endField();
  return sink.patterns === undefined ? undefined : expandPatterns(sink);
}

export function compilePieces(pieces: Piece[], isLikeAssignment: boolean): FieldSource {
  const place = isLikeAssignment ? "assignment" : "word";
  const segments = compileSegments(withTildes(pieces, place), false);
  if (segments.length > 0 && segments.every(isOneField))
    return constantOf(segments) ?? singleField(joinSegments(segments));
  const emit = compileEmit(segments);
  return (sink) => andThen(emit(sink), endWord, sink);
}

function addBraceResult(text: string, sink: FieldSink): Awaitable<void> {
  const adding =
    text === "" ? undefined : addWord(PLAIN.test(text) ? text : sink.shell.language.compileBraceResult(text), sink);
  return adding ?? sink.shell.process.tick();
}

/** `"$name"`, which is one field unless the name refers to `array[@]`. */
function quotedVariable(name: string, otherwise: FieldSource): FieldSource {
  return (sink) => {
    const { shell } = sink;
    const variable = shell.variables.find(name);
    if (typeof variable?.value !== "string" || variable.computed !== undefined) return addWord(otherwise, sink);
    if (!(variable.flags & NAMEREF)) return sink.add(variable.value);
    const target = variable.value.endsWith("[@]") ? variable.value.slice(0, -3) : undefined;
    if (target === undefined) return addWord(otherwise, sink);
    for (const value of getAll(shell, target)) sink.add(value);
  };
}

export function compileWord(word: Word, source: Source): FieldSource {
  if (word.text === "[") return word.text;
  if (word.parts === undefined && PLAIN.test(word.text) && !word.text.includes("{")) return unshare(word.text);
  const unbraced = compilePieces(wordPieces(word, source), looksLikeAssignment(word.text));
  const variable = QUOTED_VARIABLE.exec(word.text);
  if (variable !== null) return quotedVariable(variable[1] ?? variable[2], unbraced);
  const braces = parseBraces(word);
  if (braces === undefined) return unbraced;
  const words = braceWords(braces);
  return (sink) => {
    if (!sink.shell.options.braceexpand) return addWord(unbraced, sink);
    sink.shell.admit(words.count * (words.width + ENTRY_BYTES));
    let index = 0;
    const addNext = (): Awaitable<null | void> =>
      index < words.count ? addBraceResult(words.at(index++), sink) : null;
    return andThen(repeat(addNext, undefined), ignore);
  };
}

export function addWord(word: FieldSource, sink: FieldSink): Awaitable<void> {
  if (typeof word !== "string") return word(sink);
  sink.fields.push(word);
  return undefined;
}

function fieldsOf(_: unknown, sink: FieldSink): string[] {
  return sink.fields;
}

export function expandWords(words: readonly FieldSource[], sink: FieldSink): Awaitable<string[]> {
  return andThen(each(words, addWord, sink), fieldsOf, sink);
}

export function compileFields(words: readonly FieldSource[]): Fields {
  if (words.every((word) => typeof word === "string")) return () => words.slice();
  return (shell) => expandWords(words, new FieldSink(shell));
}
