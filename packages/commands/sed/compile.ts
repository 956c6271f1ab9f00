import { type Awaitable, costOfVisiting } from "../../kit/index.js";
import { andThen, concat, flatten, repeat } from "../../kit/low-level.js";
import { compileAddresses, initialRange, isRangeOpen } from "./address.js";
import { BulkEdit } from "./bulk.js";
import { DELETE, type Editor, END_CYCLE, type Script, type Step } from "./editor.js";
import { unambiguous } from "./escapes.js";
import { triggersOf } from "./skip.js";
import { compileSubstitution, runPatternSpace, runShell } from "./substitute.js";
import type { Action, Instruction } from "./syntax.js";
import { transliterator } from "./transliterate.js";
import { worksUndecoded } from "./undecoded.js";

const PIECE_LENGTH = 4096;

type Effect = (editor: Editor) => Awaitable<unknown>;

function writeFirstLine(editor: Editor, sink = editor.output): void {
  const end = editor.space.indexOf(editor.settings.delimiter);
  sink.writeLine(end < 0 ? editor.space : editor.space.slice(0, end), end >= 0 || editor.terminated);
}

function toPatternSpace(editor: Editor, text: string): void {
  editor.space = text;
  editor.terminated = editor.holdTerminated;
}

function toHoldSpace(editor: Editor, text: string): void {
  editor.hold = text;
  editor.holdTerminated = editor.terminated;
}

function exchange(editor: Editor): void {
  const { space, terminated } = editor;
  toPatternSpace(editor, editor.hold);
  editor.hold = space;
  editor.holdTerminated = terminated;
}

function insert(editor: Editor, text: string): void {
  if (text !== "") editor.output.writeLine(text.slice(0, -1), true);
}

function appendLineOf(editor: Editor, path: string): Awaitable<void> {
  const { delimiter } = editor.settings;
  const input = editor.inputFile(path);
  if (!input) return undefined;
  return andThen(input.readLine(delimiter), (line) => {
    if (line !== null) editor.append(input.unterminated ? line : line + delimiter);
  });
}

/** Visits the pattern space in pieces, so that the budget can interrupt work on a long one. */
function inPieces({ space, ctx }: Editor, visit: (piece: string) => void): Awaitable<unknown> {
  let start = 0;
  return repeat(() => {
    if (start >= space.length) return true;
    const end = start + PIECE_LENGTH + ((space.codePointAt(start + PIECE_LENGTH - 1) ?? 0) > 0xffff ? 1 : 0);
    const piece = space.slice(start, end);
    start = end;
    visit(piece);
    return ctx.tick(costOfVisiting(piece.length)) as Awaitable<undefined>;
  }, undefined);
}

function transliteration(translate: (text: string) => string): Effect {
  return (editor) => {
    let result = "";
    const translating = inPieces(editor, (piece) => {
      result += translate(piece);
    });
    return andThen(translating, () => {
      editor.space = result;
    });
  };
}

function list(editor: Editor, width = editor.settings.lineLength): Awaitable<void> {
  const { output, settings } = editor;
  const show = unambiguous(width, settings.delimiter);
  return andThen(
    inPieces(editor, (piece) => output.write(show(piece))),
    () => output.writeLine("$", true),
  );
}

/** What an action does, if control then simply passes to the next instruction. */
function effectOf(action: Action): Effect | undefined {
  switch (action.name) {
    case "=":
      return (editor) => editor.output.writeLine(String(editor.lineNumber), true);
    case "a":
      return (editor) => editor.append(action.text);
    case "e":
      if (action.text === "") return runPatternSpace;
      return (editor) => andThen(runShell(editor, action.text), (text) => editor.output.write(text));
    case "F":
      return (editor) => editor.output.writeLine(editor.reader.name, true);
    case "g":
      return (editor) => toPatternSpace(editor, editor.hold);
    case "G":
      return (editor) => toPatternSpace(editor, concat(editor.space, editor.settings.delimiter + editor.hold));
    case "h":
      return (editor) => toHoldSpace(editor, editor.space);
    case "H":
      return (editor) => toHoldSpace(editor, concat(editor.hold, flatten(editor.settings.delimiter + editor.space)));
    case "i":
      return (editor) => insert(editor, action.text);
    case "l":
      return (editor) => list(editor, action.number);
    case "p":
      return (editor) => editor.print();
    case "P":
      return writeFirstLine;
    case "r":
      return (editor) => editor.append({ path: action.text });
    case "R":
      return (editor) => appendLineOf(editor, action.text);
    case "w":
      return (editor) => editor.outputFile(action.text).writeLine(editor.space, editor.terminated);
    case "W":
      return (editor) => writeFirstLine(editor, editor.outputFile(action.text));
    case "x":
      return exchange;
    case "y":
      return transliteration(transliterator(action.mapping));
    case "z":
      return (editor) => {
        editor.space = "";
      };
    default:
      return undefined;
  }
}

function readNext(joins: boolean, next: number): Step {
  const read = (_: unknown, editor: Editor): number => {
    const line = editor.takeLine();
    editor.space = joins ? concat(editor.space, editor.settings.delimiter + line) : line;
    return next;
  };
  return (editor) => {
    if (editor.reader.isEmpty) return joins && editor.settings.posix ? DELETE : END_CYCLE;
    if (!joins && !editor.settings.quiet) editor.print();
    return andThen(editor.flushAppended(), read, editor);
  };
}

function deleteFirstLine(editor: Editor): number {
  const end = editor.space.indexOf(editor.settings.delimiter);
  if (end < 0) return DELETE;
  editor.space = editor.space.slice(end + 1);
  return 0;
}

function compileAction(action: Action, index: number): Step {
  const next = index + 1;
  switch (action.name) {
    case "s":
      return compileSubstitution(action, next);
    case "{":
      return () => next;
    case "b":
      return () => action.target;
    case "t":
    case "T":
      return (editor) => {
        const { replaced } = editor;
        editor.replaced = false;
        return replaced === (action.name === "t") ? action.target : next;
      };
    case "c":
      return (editor) => {
        if (!isRangeOpen(editor, index)) insert(editor, action.text);
        return DELETE;
      };
    case "d":
      return () => DELETE;
    case "D":
      return deleteFirstLine;
    case "n":
    case "N":
      return readNext(action.name === "N", next);
    case "q":
    case "Q":
      return (editor) => editor.quit(action.number ?? 0, action.name === "q");
    default:
      return proceeding(effectOf(action) as Effect, next);
  }
}

function proceeding(effect: Effect, next: number): Step {
  const proceed = (): number => next;
  return (editor) => andThen(effect(editor), proceed);
}

/** Makes sure that the reader knows whether another line follows. */
function lookingAhead(step: Step): Step {
  const resume = (_: unknown, editor: Editor): Awaitable<number> => step(editor);
  return (editor) => (editor.reader.needsFilling ? andThen(editor.fill(), resume, editor) : step(editor));
}

function compileInstruction({ from, to, negated, action }: Instruction, index: number): Step {
  const skip = action.name === "{" ? action.target : index + 1;
  if (action.name === "r" && from?.kind === "line" && from.line === 0 && !to) {
    return proceeding((editor) => editor.lineNumber === 1 && editor.copyFile(action.text), skip);
  }
  const bare = compileAction(action, index);
  const perform = action.name === "n" || action.name === "N" ? lookingAhead(bare) : bare;
  if (!from) return negated ? () => skip : perform;
  const selects = compileAddresses(from, to, index);
  const step: Step = (editor) => (selects(editor) === negated ? skip : perform(editor));
  return from.kind === "last" || to?.kind === "last" ? lookingAhead(step) : step;
}

function outputFile({ action }: Instruction): string[] {
  if (action.name === "w" || action.name === "W") return [action.text];
  return action.name === "s" && action.file !== undefined ? [action.file] : [];
}

/** The result holds no state of a run, so many runs may share it. */
export function compileScript(instructions: readonly Instruction[]): Script {
  return {
    steps: instructions.map(compileInstruction),
    ranges: instructions.map(initialRange),
    bulk: BulkEdit.of(instructions),
    triggers: triggersOf(instructions),
    worksUndecoded: worksUndecoded(instructions),
    outputFiles: instructions.flatMap(outputFile),
  };
}
