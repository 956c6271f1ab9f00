// What the build and the host both know of QuickJS's module.

/** The build shortens every name. These are the short ones of the pinned version, as its emscripten-module.mjs maps them. */
export const EXPORTS = {
  construct: "u",
  malloc: "v",
  memoryUsage: "z",
  setMaxStackSize: "D",
  getUndefined: "E",
  newRuntime: "K",
  free: "M",
  newContext: "N",
  freeValue: "P",
  freeCString: "S",
  newArrayBuffer: "X",
  newString: "_",
  getString: "$",
  getArrayBuffer: "aa",
  getArrayBufferLength: "ba",
  isJobPending: "fa",
  executePendingJob: "ga",
  call: "ma",
  resolveException: "na",
  evaluate: "pa",
  promiseState: "wa",
  promiseResult: "xa",
  newFunction: "Da",
  enableInterruptHandler: "Fa",
  enableModuleLoader: "Ha",
  restoreStack: "Ma",
  saveStack: "Oa",
} as const;

export type Api = Record<keyof typeof EXPORTS, (...args: number[]) => number>;

export function apiOf(exports: Record<string, unknown>): Api {
  return Object.fromEntries(Object.entries(EXPORTS).map(([name, short]) => [name, exports[short]])) as Api;
}

export const EXCEPTION_TAG = 6;

/** The addresses that matter in the image of memory with the runtime loaded. */
export interface Layout {
  runtime: number;
  context: number;
  /** The runtime's function for the host to call. */
  entry: number;
  /** The state of `Math.random`. */
  seed: number;
  /** Where the pointer to a `JSHostPromiseRejectionTracker` goes. */
  tracker: number;
  /** Where `sbrk` keeps the end of the C heap. */
  heapEnd: number;
  /** What the image holds. All else is zero. */
  ranges: [start: number, end: number][];
}
