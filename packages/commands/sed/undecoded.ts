import { isAsciiText } from "../../kit/low-level.js";
import { type Action, type Instruction, patternsOf } from "./syntax.js";

/** The commands that only move text about, whatever it holds. */
const INDIFFERENT = "{btT=dDgGhHnNpPxzqQ";

function addsOnlyAscii(action: Action): boolean {
  switch (action.name) {
    case "s":
      return (
        Array.isArray(action.replacement) &&
        isAsciiText(action.replacement.join("")) &&
        !action.runs &&
        action.file === undefined
      );
    case "a":
    case "i":
    case "c":
      return isAsciiText(action.text);
    case "y":
      return isAsciiText([...action.mapping].flat().join(""));
    default:
      return INDIFFERENT.includes(action.name);
  }
}

/** Whether a script looks for and adds nothing but ASCII, so that its input need not be decoded. */
export function worksUndecoded(instructions: readonly Instruction[]): boolean {
  return instructions.every(
    (instruction) =>
      addsOnlyAscii(instruction.action) && patternsOf(instruction).every((pattern) => pattern?.isAscii !== false),
  );
}
