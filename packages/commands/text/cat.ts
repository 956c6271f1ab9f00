import { defineCommand, type Input, inputs, type Output } from "../../system/index.js";
import { quoteNameIfNeeded } from "../../text/index.js";

interface Style {
  numbering: "none" | "all" | "nonblank";
  squeeze: boolean;
  ends: boolean;
  tabs: boolean;
  nonprinting: boolean;
}

export const cat = defineCommand({
  name: "cat",
  summary: "Join files and print them",
  operands: { name: "FILE", many: true, complete: "path" },
  options: {
    showAll: { short: "A", help: "the same as -vET" },
    numberNonblank: { short: "b", help: "number the lines that are not empty; overrides -n" },
    endsAndNonprinting: { short: "e", long: false, help: "the same as -vE" },
    showEnds: { short: "E", help: "mark the end of each line with $" },
    number: { short: "n", help: "number every line" },
    squeezeBlank: { short: "s", help: "print one empty line for a run of them" },
    tabsAndNonprinting: { short: "t", long: false, help: "the same as -vT" },
    showTabs: { short: "T", help: "show tabs as ^I" },
    unbuffered: { short: "u", long: false, help: "write without delay, as cat always does" },
    showNonprinting: { short: "v", help: "show other control and non-ASCII bytes in ^ and M- notation" },
  },

  async run(ctx, { flags, operands, given }) {
    const copy = given.every(({ key }) => key === "unbuffered")
      ? undefined
      : decorator({
          numbering: flags.numberNonblank ? "nonblank" : flags.number ? "all" : "none",
          squeeze: flags.squeezeBlank,
          ends: flags.showEnds || flags.showAll || flags.endsAndNonprinting,
          tabs: flags.showTabs || flags.showAll || flags.tabsAndNonprinting,
          nonprinting: flags.showNonprinting || flags.showAll || flags.endsAndNonprinting || flags.tabsAndNonprinting,
        });
    for (const input of inputs(ctx, operands)) {
      if (wouldChaseItself(input, ctx.stdout)) ctx.fail(`${quoteNameIfNeeded(input.name)}: input file is output file`);
      else if (copy === undefined) await input.pipeTo(ctx.stdout);
      else for await (const bytes of input) await ctx.stdout.write(copy(bytes));
    }
  },
});

function wouldChaseItself({ file: source }: Input, { file: target }: Output): boolean {
  return source !== undefined && source.position < source.size && source.stat().isSameFile(target?.stat());
}

function visible(character: string): string {
  const byte = character.charCodeAt(0);
  if (byte >= 0x80) return `M-${visible(String.fromCharCode(byte - 0x80))}`;
  return byte < 0x20 || byte === 0x7f ? `^${String.fromCharCode(byte ^ 0x40)}` : character;
}

/** Works on bytes, as Latin-1. Its state carries across chunks and files, since a line may span both. */
function decorator(style: Style): (bytes: Buffer) => Buffer {
  let lineNumber = 0;
  let atLineStart = true;
  let afterBlank = false;

  const decorate = (piece: string, isComplete: boolean): string => {
    const isBlank = atLineStart && piece === "";
    if (isBlank && (!isComplete || (style.squeeze && afterBlank))) return "";
    const isNumbered = atLineStart && (style.numbering === "all" || (style.numbering === "nonblank" && !isBlank));
    afterBlank = isBlank;
    atLineStart = isComplete;
    let shown = style.nonprinting ? piece.replace(/[^\t -~]/g, visible) : piece;
    if (style.tabs) shown = shown.replaceAll("\t", "^I");
    if (isComplete) shown = style.ends ? `${shown.replace(/\r$/, "^M")}$\n` : `${shown}\n`;
    return isNumbered ? `${String(++lineNumber).padStart(6)}\t${shown}` : shown;
  };

  return (bytes) => {
    const pieces = bytes.toString("latin1").split("\n");
    return Buffer.from(pieces.map((piece, index) => decorate(piece, index < pieces.length - 1)).join(""), "latin1");
  };
}
