// A script of nothing but plain substitutions needs no cycle: each command can sweep many lines in one go.
import type { Instruction } from "./syntax.js";
import { transliterator } from "./transliterate.js";

const LONGEST_REACH = 1 << 15;
const MOST_COMMANDS = 32;
/** Compiling the patterns again, for many lines, pays once a script has met this much text. */
const WORTHWHILE_LENGTH = 4096;

interface Sweep {
  /** The most text that it takes at full speed. */
  readonly fastLength: number;
  apply(lines: string): string;
}

function sweepMaker({ from, negated, action }: Instruction): (() => Sweep) | undefined {
  if (from || negated) return undefined;
  if (action.name === "y" && /^[^\n\p{Cs}]*$/u.test([...action.mapping].flat().join("")))
    return () => ({ fastLength: Infinity, apply: transliterator(action.mapping) });
  if (action.name !== "s" || !action.compileLinewise) return undefined;
  const { compileLinewise, replacement, global } = action;
  return () => {
    const regex = compileLinewise();
    const apply = (lines: string): string =>
      global ? regex.replace(lines, replacement, true) : regex.replaceFirstInLines(lines, replacement);
    return { fastLength: regex.fastLength, apply };
  };
}

/** Does to many lines at once what the steps would do to each. */
export class BulkEdit {
  /** The most text to give it. */
  reach = LONGEST_REACH;
  private sweeps: Sweep[] | undefined = undefined;
  private met = 0;

  private constructor(private readonly makers: readonly (() => Sweep)[]) {}

  /** Undefined unless the script only edits each line by itself. */
  static of(instructions: readonly Instruction[]): BulkEdit | undefined {
    const makers = instructions.map(sweepMaker);
    return makers.length <= MOST_COMMANDS && makers.every((make) => make !== undefined)
      ? new BulkEdit(makers)
      : undefined;
  }

  get isReady(): boolean {
    return this.sweeps !== undefined;
  }

  /** Tells it of input, in any run of the script. */
  meet(length: number): void {
    this.met += length;
    if (this.isReady || this.met < WORTHWHILE_LENGTH) return;
    this.sweeps = this.makers.map((make) => make());
    // Half leaves room for earlier commands to lengthen the text.
    this.reach = Math.min(LONGEST_REACH, ...this.sweeps.map(({ fastLength }) => Math.floor(fastLength / 2)));
  }

  /** Gives undefined if the text grows too long to go on with. */
  apply(lines: string): string | undefined {
    let text = lines;
    for (const sweep of this.sweeps as Sweep[]) {
      if (text.length > 2 * this.reach) return undefined;
      text = sweep.apply(text);
    }
    return text;
  }
}
