import type { Phase } from "../syntax/ast.js";
import type { Runtime } from "./runtime.js";
import type { Value } from "./values.js";

/** An expression. It never waits: the compiler has moved whatever can into steps before it. */
export type Evaluate<T> = (rt: Runtime) => T;

/** Does one statement's work and gives the index of the step that follows, or HALT, or SUSPEND. */
export type Step = Evaluate<number>;

export const HALT = -1;
/** The step has put a promise of the next index in `Runtime.waiting`. */
export const SUSPEND = -2;

/** A function, a phase such as BEGIN, or the loop over the main rules. */
export interface Routine {
  entry: number;
  readonly parameterCount: number;
  /** An empty frame to copy: parameters, then the compiler's temporaries. */
  readonly frame: Value[];
}

/** A compiled program. It holds no state of a run, so any number of runs can share it. */
export interface Program {
  readonly steps: readonly Step[];
  /** The source and line of each step. */
  readonly places: readonly string[];
  readonly globals: ReadonlyMap<string, number>;
  readonly functions: ReadonlyMap<string, Routine>;
  readonly phases: Partial<Record<Phase | "main", Routine>>;
  /** The names that the text mentions. A costly special array is only built for a program that does. */
  readonly mentioned: ReadonlySet<string>;
}

const DEFAULTS = {
  NF: 0,
  FS: " ",
  FPAT: "[^[:space:]]+",
  FIELDWIDTHS: "",
  RS: "\n",
  OFS: " ",
  ORS: "\n",
  SUBSEP: "\x1c",
  CONVFMT: "%.6g",
  OFMT: "%.6g",
  IGNORECASE: 0,
  NR: 0,
  FNR: 0,
  RT: "",
  RSTART: 0,
  RLENGTH: 0,
  FILENAME: "",
  ERRNO: "",
  ARGC: 0,
  ARGIND: 0,
  ARGV: undefined,
  ENVIRON: undefined,
  PROCINFO: undefined,
};

export type SpecialName = keyof typeof DEFAULTS;

/** The special variables take the first global slots. */
export const SPECIAL_NAMES = Object.keys(DEFAULTS) as SpecialName[];
export const SPECIAL_DEFAULTS: readonly Value[] = Object.values(DEFAULTS);
export const SLOT = Object.fromEntries(SPECIAL_NAMES.map((name, slot) => [name, slot])) as Record<SpecialName, number>;

/** Whether an assignment to this global slot must go through `Runtime.assignGlobal`. */
export function hasEffect(slot: number): boolean {
  return slot <= SLOT.IGNORECASE;
}
