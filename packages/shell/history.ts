import type { Change, LimitName } from "../system/index.js";
import type { RunResult } from "./result.js";
import type { Transcript } from "./transcript.js";

export interface HistoryEntry {
  readonly script: string;
  readonly stdout: string;
  readonly stderr: string;
  readonly exitCode: number;
  /** Where the run started. */
  readonly cwd: string;
  /** Milliseconds since 1970. */
  readonly startedAt: number;
  readonly changes: readonly Change[];
  readonly limit: LimitName | undefined;
  readonly dryRun: boolean;
  /** Whether a text or the list of changes was too long to keep whole. */
  readonly truncated: boolean;
}

const KEPT_RUNS = 100;
const KEPT_CHARACTERS = 8000;
const KEPT_CHANGES = 100;

/** A long text loses its middle, and says so. Joining copies the parts, so that the whole can be freed. */
function shorten(text: string, transcript?: Transcript, fd = 0): string {
  if (text.length <= KEPT_CHARACTERS) return text;
  const half = KEPT_CHARACTERS / 2;
  const [start, end] = transcript?.ends(fd, half) ?? [text.slice(0, half), text.slice(-half)];
  return [start, `\n[${text.length - KEPT_CHARACTERS} characters left out]\n`, end].join("").toWellFormed();
}

export function remember(
  history: HistoryEntry[],
  run: Pick<HistoryEntry, "script" | "cwd" | "startedAt" | "dryRun">,
  result: RunResult,
  transcript: Transcript,
): void {
  const { script, cwd, startedAt, dryRun } = run;
  const { stdout, stderr, exitCode, changes, limit } = result;
  const truncated =
    Math.max(script.length, stdout.length, stderr.length) > KEPT_CHARACTERS || changes.length > KEPT_CHANGES;
  if (history.length === KEPT_RUNS) history.shift();
  history.push({
    script: shorten(script),
    stdout: shorten(stdout, transcript, 1),
    stderr: shorten(stderr, transcript, 2),
    exitCode,
    cwd,
    startedAt,
    changes: changes.slice(0, KEPT_CHANGES),
    limit,
    dryRun,
    truncated,
  });
}
