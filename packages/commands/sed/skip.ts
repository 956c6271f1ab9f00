// Most scripts act on few lines. Those that no instruction could select need no cycle, and are passed over in runs.
import { CLOSED } from "./address.js";
import type { Editor } from "./editor.js";
import { type Instruction, patternsOf } from "./syntax.js";

const MOST_TRIGGERS = 8;

/** What must hold for an instruction outside any block to act on a line, while its range is not open. */
export interface Trigger {
  readonly index: number;
  readonly isRange: boolean;
  /** Text that the line contains, or its number, which is Infinity for the last. */
  readonly needs: string | number;
}

function needOf({ from, negated, action }: Instruction): string | number | undefined {
  if (negated) return undefined;
  if (from === undefined) return action.name === "s" ? action.pattern?.required : undefined;
  if (from.kind === "pattern") return from.pattern?.required;
  return from.kind === "line" ? from.line : from.kind === "last" ? Infinity : undefined;
}

/** Undefined if the script may act on any line. */
export function triggersOf(instructions: readonly Instruction[]): Trigger[] | undefined {
  // The empty pattern stands for the one tried last, even on a line that did not match.
  if (instructions.some((instruction) => patternsOf(instruction).includes(undefined))) return undefined;
  const triggers: Trigger[] = [];
  for (let index = 0; index < instructions.length; ) {
    const instruction = instructions[index];
    const needs = needOf(instruction);
    if (!needs || triggers.length === MOST_TRIGGERS) return undefined;
    triggers.push({ index, isRange: instruction.to !== undefined, needs });
    index = instruction.action.name === "{" ? instruction.action.target : index + 1;
  }
  return triggers;
}

/** Moves the reader past the lines ahead that no trigger selects, and gives them. */
export function skipIdleLines(editor: Editor, triggers: readonly Trigger[]): string {
  const { reader, ranges, lineNumber } = editor;
  let end = Infinity;
  let count = Infinity;
  for (let slot = 0; slot < triggers.length; slot++) {
    const { index, isRange, needs } = triggers[slot];
    if (ranges[index] >= 0) return "";
    if (typeof needs === "string") end = Math.min(end, reader.find(needs, slot));
    else if (isRange ? ranges[index] !== CLOSED : needs > lineNumber) count = Math.min(count, needs - lineNumber - 1);
  }
  const start = reader.position;
  editor.lineNumber += reader.skipLines(count, end);
  return reader.since(start);
}
