// A script that only edits or drops each line by itself needs no cycle: each command can sweep many lines in one go.
import type { Regex } from "../../kit/index.js";
import { Sieve } from "../shared/sieve.js";
import { sweepLines } from "../shared/sweep.js";
import type { Instruction, Substitution } from "./syntax.js";
import { transliterator } from "./transliterate.js";

const LONGEST_REACH = 1 << 15;
const MOST_COMMANDS = 32;
/** Compiling the patterns again, for many lines, pays once a script has met this much text. */
const WORTHWHILE_LENGTH = 4096;

interface Sweep {
  /** The most text that it takes at full speed. */
  readonly fastLength: number;
  /** Takes and gives lines without the last newline. Null is no lines at all. */
  apply(lines: string): string | null;
}

type SweepMaker = () => Sweep;

function filter(compile: () => Regex, dropsMatches: boolean): SweepMaker {
  return () => {
    const regex = compile();
    const finder = Sieve.of(regex) ?? regex;
    const apply = (lines: string): string | null => {
      const { text } = sweepLines(lines, (from) => finder.locate(lines, from), dropsMatches, true);
      return text === "" ? null : text.slice(0, -1);
    };
    return { fastLength: regex.fastLength, apply };
  };
}

function substitution(compile: () => Regex, { replacement, global }: Substitution): SweepMaker {
  return () => {
    const regex = compile();
    const apply = (lines: string): string =>
      global ? regex.replace(lines, replacement, true) : regex.replaceFirstInLines(lines, replacement);
    return { fastLength: regex.fastLength, apply };
  };
}

function prints({ action }: Instruction): boolean {
  return action.name === "p" || (action.name === "s" && action.prints !== "never");
}

/** One that prints is taken to be the last under `-n`, and so to drop what it does not print. */
function sweepMakers(instruction: Instruction): SweepMaker[] | undefined {
  const { from, to, negated, action } = instruction;
  if (from?.kind === "pattern" && from.pattern && !to && (action.name === "d" || action.name === "p"))
    return [filter(from.compileLinewise, (action.name === "d") !== negated)];
  if (from || negated) return undefined;
  if (action.name === "y" && /^[^\n\p{Cs}]*$/u.test([...action.mapping].flat().join("")))
    return [() => ({ fastLength: Infinity, apply: transliterator(action.mapping) })];
  if (action.name !== "s" || !action.compileLinewise) return undefined;
  const edit = substitution(action.compileLinewise, action);
  return prints(instruction) ? [filter(action.compileLinewise, false), edit] : [edit];
}

/** Does to many lines at once what the steps would do to each. */
export class BulkEdit {
  /** The most text to give it. */
  reach = LONGEST_REACH;
  private sweeps: Sweep[] | undefined = undefined;
  private met = 0;

  private constructor(
    private readonly makers: readonly SweepMaker[],
    /** Whether it does what the script does with `-n`, rather than without. */
    readonly isQuiet: boolean,
  ) {}

  static of(instructions: readonly Instruction[]): BulkEdit | undefined {
    if (instructions.length > MOST_COMMANDS || instructions.slice(0, -1).some(prints)) return undefined;
    const makers = instructions.flatMap(sweepMakers);
    return makers.every((make) => make !== undefined) ? new BulkEdit(makers, instructions.some(prints)) : undefined;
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

  /** As a sweep does, or undefined if the text grows too long to go on with. */
  apply(lines: string): string | null | undefined {
    let text: string | null = lines;
    for (const sweep of this.sweeps as Sweep[]) {
      if (text.length > 2 * this.reach) return undefined;
      text = sweep.apply(text);
      if (text === null) break;
    }
    return text;
  }
}
