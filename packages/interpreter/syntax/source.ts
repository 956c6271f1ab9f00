import type { Counters } from "../../system/index.js";
import { ParseError } from "../errors.js";
import type { Compiler } from "../recursion.js";

/** Each takes about a kilobyte once compiled, so a script of the largest size could fill the heap with them. */
const MOST_NODES = 2 ** 18;

/** The text that a syntax tree's positions refer to, and what compiling it has come across. */
export class Source {
  /** The line of an extended glob outside `[[ ]]`, which is a syntax error unless `extglob` is on. */
  extglobLine: number | undefined = undefined;
  processSubstitutions = 0;
  /** Set while a substitution of one line is compiled. */
  isInline = false;
  /** The commands and the parts of words so far, in the line of commands that is being compiled. */
  nodes = 0;
  private lineStarts: number[] | undefined = undefined;

  constructor(
    readonly text: string,
    readonly compiler: Compiler,
    readonly firstLine = 1,
    /** Set if it is all or part of a file whose coverage is measured. */
    readonly counters?: Counters,
  ) {}

  countNodes(count: number, position: number): void {
    this.nodes += count;
    if (this.nodes <= MOST_NODES || this.text.length <= MOST_NODES) return;
    const problem = `a line or compound command may have at most ${MOST_NODES} commands, quotes and expansions`;
    throw new ParseError(problem, this.lineAt(position));
  }

  lineAt(position: number): number {
    if (this.lineStarts === undefined) {
      this.lineStarts = [];
      for (let at = this.text.indexOf("\n"); at >= 0; at = this.text.indexOf("\n", at + 1))
        this.lineStarts.push(at + 1);
    }
    let low = 0;
    for (let high = this.lineStarts.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (this.lineStarts[middle] <= position) low = middle + 1;
      else high = middle;
    }
    return this.firstLine + low;
  }
}
