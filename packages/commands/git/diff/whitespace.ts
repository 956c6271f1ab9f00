// Whitespace errors, as `core.whitespace` and the `whitespace` attribute define them.
import type { Paint } from "../colors.js";
import type { Session } from "../session.js";
import { type AttributeValues, attributesOf } from "../tree/attributes.js";
import type { Comparison } from "./comparison.js";
import { paintAddition } from "./patch.js";

const USUAL = "trailing-space,space-before-tab";

/** git takes widths from 1 to 63. */
function tabWidthOf(word: string): number | undefined {
  const width = Number.parseInt(word.slice("tabwidth=".length), 10);
  return width > 0 && width < 64 ? width : undefined;
}

function lengthWithoutBlanks(line: string): number {
  let length = line.length;
  while (length > 0 && " \t\r".includes(line[length - 1])) length--;
  return length;
}

export class WhitespaceRules {
  private readonly rules = new Set<string>();
  private tabWidth = 8;
  readonly markerSize: number;

  private constructor(git: Session, values: AttributeValues | undefined) {
    const given = values?.get("whitespace") ?? git.config.get("core.whitespace") ?? "";
    const list = given === false ? "" : `${USUAL},${given === true ? "indent-with-non-tab" : given}`;
    for (const word of list.replace(/(-?)trailing-space/g, "$1blank-at-eol,$1blank-at-eof").split(/[\s,]+/)) {
      if (word.startsWith("tabwidth=")) this.tabWidth = tabWidthOf(word) ?? this.tabWidth;
      else if (word.startsWith("-")) this.rules.delete(word.slice(1));
      else this.rules.add(word);
    }
    this.markerSize = markerSizeOf(values);
  }

  static async of(git: Session, path: string): Promise<WhitespaceRules> {
    const repo = git.findRepository();
    return new WhitespaceRules(git, repo && (await attributesOf(repo, path)));
  }

  has(rule: string): boolean {
    return this.rules.has(rule);
  }

  /** What is wrong with a line, given without its newline; empty if nothing is. */
  errorsIn(line: string): string {
    const text = this.has("cr-at-eol") ? line.replace(/\r$/, "") : line;
    const kept = this.has("blank-at-eol") ? text.trimEnd() : text;
    const indent = /^[ \t]*/.exec(kept)?.[0] ?? "";
    const spaces = indent.length - indent.lastIndexOf("\t") - 1;
    const errors = [
      this.has("blank-at-eol") && /[ \t\r]$/.test(text) && "trailing whitespace",
      this.has("space-before-tab") && indent.includes(" \t") && "space before tab in indent",
      this.has("indent-with-non-tab") && spaces >= this.tabWidth && "indent with spaces",
      this.has("tab-in-indent") && indent.includes("\t") && "tab in indent",
    ];
    return errors.filter(Boolean).join(", ");
  }

  /** A line without its errors. It is given without its line end. */
  fixed(line: string): string {
    const text = this.has("blank-at-eol") ? line.slice(0, lengthWithoutBlanks(line)) : line;
    const [indent] = /^[ \t]*/.exec(text) as RegExpExecArray;
    return this.fixedIndent(indent) + text.slice(indent.length);
  }

  private fixedIndent(indent: string): string {
    const { tabWidth } = this;
    const fullStop = " ".repeat(tabWidth);
    const toLastTab = indent.slice(0, indent.lastIndexOf("\t") + 1);
    const prefersTabs = this.has("indent-with-non-tab");
    if ((prefersTabs && indent.includes(fullStop)) || (this.has("space-before-tab") && indent.includes(" \t"))) {
      const part = prefersTabs ? indent : toLastTab;
      const tabbed = part.replaceAll(fullStop, "\t");
      const end = tabbed.lastIndexOf("\t") + 1;
      return tabbed.slice(0, end).replaceAll(" ", "") + tabbed.slice(end) + indent.slice(part.length);
    }
    if (!this.has("tab-in-indent")) return indent;
    const stops = toLastTab.split("\t").slice(0, -1);
    const width = stops.reduce((sum, spaces) => sum + tabWidth * (Math.floor(spaces.length / tabWidth) + 1), 0);
    return " ".repeat(width) + indent.slice(toLastTab.length);
  }
}

/** How many characters a conflict marker has. */
export function markerSizeOf(values: AttributeValues | undefined): number {
  const size = Number.parseInt(String(values?.get("conflict-marker-size")), 10);
  return size > 0 ? size : 7;
}

/** The report of `diff --check`. */
export async function checkWhitespace(
  git: Session,
  { change, before, after, edits }: Comparison,
  paint: Paint,
): Promise<string> {
  const rules = await WhitespaceRules.of(git, change.path);
  let report = "";
  for (const { newStart, newEnd } of edits) {
    for (let at = newStart; at < newEnd; at++) {
      const text = after[at].replace(/\n$/, "");
      const errors = rules.errorsIn(text);
      if (/^(<+|=+|>+|\|+)(\s|$)/.exec(text)?.[1].length === rules.markerSize)
        report += `${change.path}:${at + 1}: leftover conflict marker\n`;
      if (errors !== "")
        report += `${change.path}:${at + 1}: ${errors}.\n${paint("green", "+")}${paintAddition(paint, text)}\n`;
    }
  }
  const blankTail = (lines: readonly string[]): number =>
    lines.length - 1 - lines.findLastIndex((line) => line.trim() !== "");
  if (!rules.has("blank-at-eof") || blankTail(after) <= blankTail(before)) return report;
  return `${report}${change.path}:${after.length - blankTail(after) + 1}: new blank line at EOF.\n`;
}
