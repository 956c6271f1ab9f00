import { costOfVisiting, type Work } from "../work.js";
import type { PatchHunk } from "./patch.js";

/** Where a hunk fits. */
export interface Placement {
  /** The index of its first line in the file as it was. */
  at: number;
  /** How many lines of context had to be disregarded at each end. */
  fuzz: number;
}

const COMPARISONS_PER_YIELD = 4096;

/** Applies one file's hunks, in order, finding them where GNU patch does. */
export class Patcher {
  /** How far the last hunk was from where it said. */
  offset = 0;
  /** The lines added so far, less those removed. */
  growth = 0;
  private readonly output: string[] = [];
  private copied = 0;
  private readonly keys: readonly string[];

  constructor(
    private readonly lines: readonly string[],
    private readonly key?: (line: string) => string,
  ) {
    this.keys = key === undefined ? lines : lines.map(key);
  }

  /** Looks outward from the expected place, with exactly this fuzz. */
  *locate(hunk: PatchHunk, fuzz: number): Work<Placement | undefined> {
    const { keys } = this;
    const wanted = hunk.lines.filter((line) => line[0] !== "+").map((line) => line.slice(1));
    const pattern = this.key === undefined ? wanted : wanted.map(this.key);
    const guess = hunk.oldStart + this.offset;
    if (pattern.length === 0) return { at: Math.max(this.copied, Math.min(guess, keys.length)), fuzz };
    const above = hunk.lines.findIndex((line) => line[0] !== " ");
    const below = hunk.lines.length - 1 - hunk.lines.findLastIndex((line) => line[0] !== " ");
    const context = Math.max(above, below);
    if (above < 0 || fuzz > context) return undefined;
    const from = Math.max(0, fuzz + above - context);
    const to = pattern.length - Math.max(0, fuzz + below - context);
    let lowest = Math.max(0, this.copied - above);
    let highest = keys.length - to;
    // Less context at one end means that the hunk belongs at that end of the file.
    if (fuzz + above < context && hunk.oldStart === 0) highest = Math.min(highest, 0);
    if (fuzz + below < context) lowest = Math.max(lowest, keys.length - to);
    const center = Math.max(lowest, Math.min(guess, highest));
    let comparisons = 0;
    for (let step = 0; center + step <= highest || center - step >= lowest; step++) {
      for (const at of step === 0 ? [center] : [center + step, center - step]) {
        if (at < lowest || at > highest) continue;
        let matched = from;
        while (matched < to && keys[at + matched] === pattern[matched]) matched++;
        if (matched >= to) return { at, fuzz };
        comparisons += 1 + matched - from;
      }
      if (comparisons < COMPARISONS_PER_YIELD) continue;
      yield costOfVisiting(comparisons);
      comparisons = 0;
    }
    return undefined;
  }

  /** Context stays as the file has it. */
  apply(hunk: PatchHunk, { at }: Placement): void {
    let position = at;
    for (const line of hunk.lines) {
      if (line[0] !== " ") this.copyUpTo(position);
      if (line[0] === "+") this.emit(line.slice(1));
      else position++;
      if (line[0] === "-") this.copied = position;
    }
    this.offset = at - hunk.oldStart;
    this.growth += hunk.newEnd - hunk.newStart - (hunk.oldEnd - hunk.oldStart);
  }

  private copyUpTo(end: number): void {
    while (this.copied < Math.min(end, this.lines.length)) this.emit(this.lines[this.copied++]);
  }

  private emit(line: string): void {
    if (this.output.at(-1)?.endsWith("\n") === false) this.output.push("\n");
    this.output.push(line);
  }

  finish(): string {
    this.copyUpTo(this.lines.length);
    return this.output.join("");
  }
}

/** Applies the hunks that fit with all their context, as `git apply` asks, and gives back the others. */
export function* applyHunks(
  lines: readonly string[],
  hunks: readonly PatchHunk[],
  key?: (line: string) => string,
): Work<{ text: string; rejected: PatchHunk[] }> {
  const patcher = new Patcher(lines, key);
  const rejected: PatchHunk[] = [];
  for (const hunk of hunks) {
    const placement = yield* patcher.locate(hunk, 0);
    if (placement === undefined) rejected.push(hunk);
    else patcher.apply(hunk, placement);
    yield hunk.lines.length;
  }
  return { text: patcher.finish(), rejected };
}
