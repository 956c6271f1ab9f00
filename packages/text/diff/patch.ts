// A patch as data.
import type { Change } from "./changes.js";

export interface PatchHunk extends Change {
  /** Each starts with a space, `-` or `+`, and ends as the file's line does. */
  lines: string[];
  /** What follows the line numbers, with its leading space. */
  heading: string;
}

/** What a patch says about the file before it, or after it. */
export interface PatchSide {
  /** As written, with any `a/`. Undefined for /dev/null, or if the patch names none. */
  name?: string;
  /** The time that follows the name. */
  stamp?: string;
  /** From git's extended headers, with the type bits. */
  mode?: number;
  /** The file does not exist on this side. */
  isAbsent: boolean;
}

export interface FilePatch {
  format: "unified" | "context" | "normal";
  before: PatchSide;
  after: PatchSide;
  hunks: PatchHunk[];
  /** From an `Index:` line. */
  indexName?: string;
  isGit: boolean;
  move?: "rename" | "copy";
  /** A change to a binary file, which has no hunks. */
  isBinary: boolean;
  /** Its header lines end in CRLF, so the CR was taken off every line. */
  hadCarriageReturns: boolean;
  /** The text between the previous file's patch and the first hunk, and the number of that hunk's line. */
  preamble: string[];
  line: number;
}

function reverseHunk({ oldStart, oldEnd, newStart, newEnd, lines, heading }: PatchHunk): PatchHunk {
  const reversed: string[] = [];
  const added: string[] = [];
  const flush = (): void => {
    for (const line of added.splice(0)) reversed.push(line);
  };
  for (const line of lines) {
    if (line[0] === " ") flush();
    if (line[0] === "-") added.push(`+${line.slice(1)}`);
    else reversed.push(line[0] === "+" ? `-${line.slice(1)}` : line);
  }
  flush();
  return { oldStart: newStart, oldEnd: newEnd, newStart: oldStart, newEnd: oldEnd, lines: reversed, heading };
}

/** The patch that undoes this one. */
export function reversePatch(patch: FilePatch): FilePatch {
  return { ...patch, before: patch.after, after: patch.before, hunks: patch.hunks.map(reverseHunk) };
}

/** A name without its first `count` directories, or undefined if it has too few. */
export function stripComponents(name: string, count: number): string | undefined {
  const parts = name.split(/\/+/);
  return count < parts.length ? parts.slice(count).join("/") : undefined;
}
