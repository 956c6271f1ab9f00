import { compileRegex, type Regex, type RegexMatch, type RegexOptions, TextError } from "../../../kit/index.js";
import type { Runtime } from "./runtime.js";
import { stepsToMatch } from "./steps.js";
import { Fatal } from "./values.js";

const EXACT: RegexOptions = { dialect: "awk" };
const CASELESS: RegexOptions = { dialect: "awk", ignoreCase: true };

export function compilePattern(source: string, ignoreCase: boolean): Regex {
  try {
    return compileRegex(source, ignoreCase ? CASELESS : EXACT);
  } catch (error) {
    throw error instanceof TextError ? new Fatal(`invalid regexp: ${error.message}: /${source}/`) : error;
  }
}

/** Charges for a search. After one that may be slow, the budget is consulted at once. */
export function chargeSearch(rt: Runtime, regex: Regex, text: string): void {
  if (text.length > regex.fastLength) rt.stepsLeft = 0;
  else rt.stepsLeft -= stepsToMatch(text.length);
}

/** The next match that is not empty. */
export function findSeparator(regex: Regex, text: string, from: number): RegexMatch | null {
  let match = regex.exec(text, from);
  while (match?.[0] === "") match = regex.next(text, match);
  return match;
}

export function matches(rt: Runtime, regex: Regex, text: string): boolean {
  chargeSearch(rt, regex, text);
  return regex.test(text);
}
