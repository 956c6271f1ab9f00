import { arrayFillers, arrayNumbers, arrayTexts } from "./arrays.js";
import { matchNumbers, substitutions } from "./matching.js";
import { mathNumbers } from "./math.js";
import { stringNumbers, stringTexts } from "./strings.js";
import { systemCalls, timeNumbers, timeTexts } from "./system.js";
import type { BlockingBuiltins, NumberBuiltins, TextBuiltins } from "./types.js";

export const NUMBER_BUILTINS: NumberBuiltins = {
  ...arrayNumbers,
  ...mathNumbers,
  ...matchNumbers,
  ...stringNumbers,
  ...timeNumbers,
};
export const TEXT_BUILTINS: TextBuiltins = { ...arrayTexts, ...stringTexts, ...timeTexts };
export const BLOCKING_BUILTINS: BlockingBuiltins = { ...arrayFillers, ...substitutions, ...systemCalls };
