import type { Paint } from "../colors.js";
import type { Comparison } from "./comparison.js";
import { paintAddition } from "./patch.js";

/** What is wrong with a line, given without its newline; empty if nothing is. */
export function whitespaceErrors(text: string): string {
  const hasMixedIndent = /^[ \t]*/.exec(text)?.[0].includes(" \t");
  return [/[ \t\r]$/.test(text) && "trailing whitespace", hasMixedIndent && "space before tab in indent"]
    .filter(Boolean)
    .join(", ");
}

/** The report of `diff --check`. */
export function checkWhitespace({ change, before, after, edits }: Comparison, paint: Paint): string {
  let report = "";
  for (const { newStart, newEnd } of edits) {
    for (let at = newStart; at < newEnd; at++) {
      const text = after[at].replace(/\n$/, "");
      const errors = whitespaceErrors(text);
      if (/^(<{7}|={7}|>{7}|\|{7})(\s|$)/.test(text)) report += `${change.path}:${at + 1}: leftover conflict marker\n`;
      if (errors !== "")
        report += `${change.path}:${at + 1}: ${errors}.\n${paint("green", "+")}${paintAddition(paint, text)}\n`;
    }
  }
  const blankTail = (lines: readonly string[]): number =>
    lines.length - 1 - lines.findLastIndex((line) => line.trim() !== "");
  if (blankTail(after) <= blankTail(before)) return report;
  return `${report}${change.path}:${after.length - blankTail(after) + 1}: new blank line at EOF.\n`;
}
