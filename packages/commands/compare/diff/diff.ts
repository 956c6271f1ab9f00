import { shellEscape } from "../../../kit/formats.js";
import {
  type Arguments,
  CommandError,
  type Context,
  compileGlob,
  defineCommand,
  UsageError,
} from "../../../kit/index.js";
import { listedLines } from "../../shared/lists.js";
import { FileComparer, type Style } from "./files.js";
import { type DiffFlags, options } from "./options.js";
import { TreeComparer } from "./trees.js";

const STYLES: Partial<Record<keyof typeof options, Style>> = {
  normal: "normal",
  copied: "context",
  copiedLines: "context",
  context: "context",
  merged: "unified",
  mergedLines: "unified",
  unified: "unified",
  ed: "ed",
  rcs: "rcs",
  sideBySide: "columns",
  ifdef: "template",
};

export const diff = defineCommand({
  name: "diff",
  summary: "Compare files or directories line by line",
  details: `In GFMT, %< %> and %= are the old, new and common lines, %dX a number, and %(X=Y?THEN:ELSE) a choice. X is
f or l (first or last line), e or m (the line before or after), or n (the count); in capitals, of the new file.
In LFMT, %L is the line, %l the same without its newline, and %dn its number.
The status is 0 if the files are the same, 1 if they differ, and 2 on trouble.`,
  operands: { name: "FILE1 FILE2", many: true, complete: "path" },
  errorStatus: 2,
  options,
  bareNumber: "contextLines",
  lastWins: [["ignoreFileNameCase", "noIgnoreFileNameCase"]],

  async run(ctx, parsed) {
    const { flags, operands } = parsed;
    if (flags.label.length > 2) throw new CommandError("too many file label options");
    ctx.admit(flags.width);
    const { style, context } = chooseStyle(parsed);
    const files = new FileComparer(ctx, flags, style, context, switchesOf(ctx, operands));
    const patterns = [...flags.exclude];
    for (const file of flags.excludeFrom)
      for (const line of listedLines(await ctx.fs.readFile(file, "utf8"), file)) patterns.push(line);
    const excluded = patterns.map((pattern) => compileGlob(pattern, { ignoreCase: flags.ignoreFileNameCase }));
    const trees = new TreeComparer(ctx, flags, files, excluded);
    let status = 0;
    for (const pair of pairsOf(flags, operands)) status = Math.max(status, await trees.compareOperands(pair));
    return status;
  },
});

function chooseStyle({ flags, given }: Arguments<typeof options>): { style: Style; context: number } {
  const styles = new Set<Style>();
  const lengths: number[] = [];
  for (const { key, value } of given) {
    const style = key.endsWith("Format") ? "template" : STYLES[key];
    if (style !== undefined) styles.add(style);
    if (style === "context" || style === "unified") lengths.push(typeof value === "number" ? value : 3);
  }
  if (styles.size > 1) throw new UsageError("conflicting output style options");
  const [style = flags.showCFunction ? "context" : "normal"] = styles;
  return { style, context: flags.contextLines ?? (lengths.length > 0 ? Math.max(...lengths) : 3) };
}

/** diff repeats its options, as they were typed, above each pair of files in a directory. */
function switchesOf(ctx: Context, operands: readonly string[]): string {
  const switches = ctx.argv.slice(1);
  for (const operand of operands) switches.splice(switches.lastIndexOf(operand), 1);
  return switches.map((word) => ` ${shellEscape(word)}`).join("");
}

function pairsOf({ fromFile, toFile }: DiffFlags, operands: string[]): string[][] {
  if (fromFile !== undefined && toFile !== undefined)
    throw new CommandError("--from-file and --to-file both specified");
  if (fromFile !== undefined) return operands.map((operand) => [fromFile, operand]);
  if (toFile !== undefined) return operands.map((operand) => [operand, toFile]);
  if (operands.length < 2) throw new UsageError(`missing operand after '${operands[0] ?? "diff"}'`);
  if (operands.length > 2) throw new UsageError(`extra operand '${operands[2]}'`);
  return [operands];
}
