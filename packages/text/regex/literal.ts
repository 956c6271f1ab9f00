// Most patterns that people type are plain text. Searching for that needs no parsing, no proof and no compiling.
import { isAsciiText } from "../bytes.js";
import type { RegexMatch, RegexOptions, Searcher, Sweeper } from "./types.js";

/** What is special in any dialect. */
export const OPERATOR = /[\\^$.*+?()[\]{}|]/;
/** A search for a longer text may take time in proportion to both lengths. */
const LONGEST = 250;
const NO_NAMES: ReadonlyMap<string, number> = new Map();

export class Literal implements Searcher, Sweeper {
  readonly groupCount = 0;
  readonly groupNames = NO_NAMES;
  readonly isLiteral = true;
  readonly isAscii: boolean;
  readonly matchesEmpty = false;
  readonly fastLength = 2 ** 30;

  private constructor(readonly required: string) {
    this.isAscii = isAsciiText(required);
  }

  static of(source: string, { dialect, ignoreCase, whole }: RegexOptions): Literal | undefined {
    if (ignoreCase || whole || source === "" || source.length > LONGEST) return undefined;
    // An escaped byte could match half of a surrogate pair.
    if (source.includes("\n") || !source.isWellFormed()) return undefined;
    return dialect === "fixed" || !OPERATOR.test(source) ? new Literal(source) : undefined;
  }

  test(text: string): boolean {
    return text.includes(this.required);
  }

  locate(text: string, from: number): number {
    return text.indexOf(this.required, from);
  }

  exec(text: string, from = 0): RegexMatch | null {
    const index = text.indexOf(this.required, from);
    if (index < 0) return null;
    const match = [this.required] as [string] & { index: number };
    match.index = index;
    return match;
  }

  spans(text: string, from = 0): number[] | null {
    const index = text.indexOf(this.required, from);
    return index < 0 ? null : [index, index + this.required.length];
  }

  sweeper(): Sweeper {
    return this;
  }

  replaceAll(text: string, template: string): string {
    return text.replaceAll(this.required, template);
  }

  split(text: string): string[] {
    return text.split(this.required);
  }
}
