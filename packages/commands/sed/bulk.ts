// A script of nothing but plain substitutions needs no cycle: each command can sweep many lines in one go.
import { expandReplacement, type Regex, type Replacement } from "../../text/index.js";
import type { BulkEdit } from "./editor.js";
import type { Instruction } from "./syntax.js";

const LONGEST_REACH = 1 << 15;
const MOST_COMMANDS = 32;

function replaceFirstInEachLine(lines: string, regex: Regex, replacement: Replacement): string {
  let result = "";
  let copied = 0;
  for (let match = regex.exec(lines); match; ) {
    result += lines.slice(copied, match.index) + expandReplacement(replacement, match);
    copied = match.index + match[0].length;
    const newline = lines.indexOf("\n", copied);
    match = newline < 0 ? null : regex.exec(lines, newline + 1);
  }
  return result + lines.slice(copied);
}

export function compileBulk(instructions: readonly Instruction[]): BulkEdit | undefined {
  const sweeps: ((lines: string) => string)[] = [];
  let reach = LONGEST_REACH;
  for (const { from, negated, action } of instructions) {
    if (from || negated || action.name !== "s" || !action.linewise || sweeps.length === MOST_COMMANDS) return undefined;
    const { linewise, replacement, global } = action;
    // Half leaves room for earlier commands to lengthen the text.
    reach = Math.min(reach, linewise.fastLength >> 1);
    sweeps.push((lines) =>
      global ? linewise.replace(lines, replacement, true) : replaceFirstInEachLine(lines, linewise, replacement),
    );
  }
  const apply = (lines: string): string | undefined => {
    let text = lines;
    for (const sweep of sweeps) {
      if (text.length > 2 * reach) return undefined;
      text = sweep(text);
    }
    return text;
  };
  return { reach, apply };
}
