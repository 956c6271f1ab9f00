import { TextError } from "../errors.js";

/**
 * Set after a search that may have taken far longer than its caller will charge for. Whoever keeps time should then
 * look at the clock, and clear it.
 */
export const searchEffort = { wasHeavy: false };

export function tooCostly(): TextError {
  return new TextError("pattern is too costly to match against this text");
}
