// A script of nothing but plain substitutions needs no cycle: each command can sweep many lines in one go.
import type { BulkEdit } from "./editor.js";
import type { Instruction } from "./syntax.js";

const LONGEST_REACH = 1 << 15;
const MOST_COMMANDS = 32;

export function compileBulk(instructions: readonly Instruction[]): BulkEdit | undefined {
  const sweeps: ((lines: string) => string)[] = [];
  let reach = LONGEST_REACH;
  for (const { from, negated, action } of instructions) {
    if (from || negated || action.name !== "s" || !action.linewise || sweeps.length === MOST_COMMANDS) return undefined;
    const { linewise, replacement, global } = action;
    // Half leaves room for earlier commands to lengthen the text.
    reach = Math.min(reach, linewise.fastLength >> 1);
    sweeps.push((lines) =>
      global ? linewise.replace(lines, replacement, true) : linewise.replaceFirstInLines(lines, replacement),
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
