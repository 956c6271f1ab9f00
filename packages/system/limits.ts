import { Aborted } from "./errors.js";

/** Each is a positive number; `Infinity` lifts it. */
export interface Limits {
  /** Wall-clock time of a run and of the jobs that it starts. */
  timeoutMs: number;
  /** Variables and the working data of commands. */
  memoryBytes: number;
  /** What a run collects from stdout and stderr together. */
  outputBytes: number;
  /** The contents of all files. */
  fileSystemBytes: number;
  /** Files, directories and links. */
  fileCount: number;
  /** Nested calls of functions, scripts and commands. */
  depth: number;
  /** One script, sourced file or `eval` string. */
  sourceBytes: number;
  /** Background jobs that run at once. */
  jobs: number;
}

export type LimitName = keyof Limits;

const MIB = 2 ** 20;

export const DEFAULT_LIMITS: Readonly<Limits> = Object.freeze({
  timeoutMs: 30_000,
  memoryBytes: 256 * MIB,
  outputBytes: 128 * MIB,
  fileSystemBytes: 384 * MIB,
  fileCount: 200_000,
  depth: 5000,
  sourceBytes: 8 * MIB,
  jobs: 1024,
});

const DESCRIPTIONS: Record<LimitName, string> = {
  timeoutMs: "time",
  memoryBytes: "memory",
  outputBytes: "output",
  fileSystemBytes: "file system size",
  fileCount: "file count",
  depth: "nesting depth",
  sourceBytes: "script size",
  jobs: "background job",
};

const TIMED_OUT = 124;
const OVER_LIMIT = 125;

export class LimitError extends Aborted {
  constructor(
    readonly limit: LimitName,
    value: number,
  ) {
    super(
      `${DESCRIPTIONS[limit]} limit exceeded; to allow more, raise limits.${limit} (now ${value})`,
      limit === "timeoutMs" ? TIMED_OUT : OVER_LIMIT,
    );
  }
}
