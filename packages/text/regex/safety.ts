import { type Bound, evaluate, loopCharacters } from "./analysis.js";
import { contains } from "./char-set.js";
import { searchEffort } from "./effort.js";
import { setSource } from "./source.js";
import type { Node } from "./tree.js";

/** The steps one search may take, at a nanosecond each or less. */
const STEP_BUDGET = 40_000_000;
/** However long a text is, this many steps for each character count as linear. */
const LINEAR_STEPS = 64;
const LONGEST_STRIDE = 32768;

/** The largest whole number below 2^30 that passes a test which smaller ones also pass, or -1. */
function largest(passes: (value: number) => boolean): number {
  if (!passes(0)) return -1;
  let found = 0;
  for (let bit = 1 << 29; bit > 0; bit >>= 1) if (passes(found + bit)) found += bit;
  return found;
}

/** Tells on which subjects a backtracking search is sure to end soon. */
export class Safety {
  private safeLength: number | undefined = undefined;
  /** Shorter subjects than this are known to take little time. */
  private lightLength = 0;
  private runs: RegExp | undefined = undefined;
  private lastText = "";
  private lastWasSafe = false;

  constructor(
    private readonly tree: Node,
    private readonly bound: Bound,
  ) {}

  /** Every subject up to this long is safe. */
  get length(): number {
    this.safeLength ??= largest((length) => this.affords(length, length, length));
    return this.safeLength;
  }

  allows(text: string): boolean {
    return text.length < this.lightLength || this.allowsLonger(text);
  }

  private allowsLonger(text: string): boolean {
    const { length } = text;
    if (this.steps(length, length, length) <= STEP_BUDGET / 100) {
      this.lightLength = length + 1;
      return true;
    }
    if (length <= this.length) {
      searchEffort.wasHeavy = true;
      return true;
    }
    if (text !== this.lastText) this.lastWasSafe = this.examine(text);
    this.lastText = text;
    return this.lastWasSafe;
  }

  private steps(length: number, stretch: number, gates: number): number {
    const { cost, starts, refusal } = this.bound;
    const attempts = starts === "one" ? 1 : starts === "all" ? length : gates + 1;
    return evaluate(cost, stretch, Math.min(gates, stretch)) * attempts + (starts === "gates" ? refusal * length : 0);
  }

  private affords(length: number, stretch: number, gates: number): boolean {
    return this.steps(length, stretch, gates) <= Math.max(STEP_BUDGET, length * LINEAR_STEPS);
  }

  /** A longer subject is safe too if it has few gates, or if loops can cover only short stretches of it. */
  private examine(text: string): boolean {
    searchEffort.wasHeavy = true;
    const { length } = text;
    const gates = this.countGates(text);
    if (this.affords(length, length, gates)) return true;
    return this.stretchesFit(
      text,
      largest((stretch) => this.affords(length, stretch, gates)),
    );
  }

  private countGates(text: string): number {
    const { gates } = this.bound;
    let count = 0;
    for (let at = 0; at < text.length && gates.length > 0; at++)
      if (contains(gates, text.codePointAt(at) as number)) count++;
    return count;
  }

  private stretchesFit(text: string, allowed: number): boolean {
    // A stretch of twice `stride` must cover the whole gap after some multiple of `stride`.
    const stride = Math.min(allowed >> 1, LONGEST_STRIDE);
    if (stride <= 0) return false;
    this.runs ??= new RegExp(`${setSource(loopCharacters(this.tree))}{0,${LONGEST_STRIDE}}`, "uy");
    for (let at = 0; at < text.length; at += stride) {
      this.runs.lastIndex = at;
      this.runs.test(text);
      if (this.runs.lastIndex - at >= stride) return false;
    }
    return true;
  }
}
