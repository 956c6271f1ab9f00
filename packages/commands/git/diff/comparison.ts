// The lines that differ in one file.
import { groupHunks, lineKey } from "../../../text/diff/index.js";
import type { Session } from "../session.js";
import { attributeOf, isBinary } from "../tree/attributes.js";
import { type Change, loadContent } from "./changes.js";
import { type Edit, lineEdits, linesOf } from "./lines.js";
import type { DiffFlags } from "./options.js";

export interface Comparison {
  readonly change: Change;
  /** The two sizes, if either side is binary. Then there are no lines. */
  readonly binarySizes?: readonly [number, number];
  readonly before: readonly string[];
  readonly after: readonly string[];
  readonly edits: readonly Edit[];
}

export function whitespaceKey(flags: DiffFlags): ((line: string) => string) | undefined {
  if (flags.ignoreAllSpace) return lineKey("all");
  if (flags.ignoreSpaceChange) return lineKey("amount");
  if (flags.ignoreSpaceAtEol) return lineKey("trailing");
  return flags.ignoreCrAtEol ? (line) => line.replace(/\r?\n$/, "") : undefined;
}

function withoutLoneBlanks(edits: Edit[], before: string[], after: string[], context: number): Edit[] {
  const isBlank = ({ oldStart, oldEnd, newStart, newEnd }: Edit): boolean =>
    [...before.slice(oldStart, oldEnd), ...after.slice(newStart, newEnd)].every((line) => line.trim() === "");
  return groupHunks(edits, before.length, context, isBlank).flatMap((hunk) => hunk.changes);
}

export async function compare(git: Session, change: Change, flags: DiffFlags = {}): Promise<Comparison> {
  const [old, current] = [await loadContent(git, change.before), await loadContent(git, change.after)];
  const repo = git.findRepository();
  const isText = flags.text || (repo && attributeOf(repo, change.path, "diff"));
  if (isText === false || (isText !== true && (isBinary(old) || isBinary(current)))) {
    return { change, binarySizes: [old.length, current.length], before: [], after: [], edits: [] };
  }
  const [before, after] = [await linesOf(git, old), await linesOf(git, current)];
  const edits = await lineEdits(git, before, after, { key: whitespaceKey(flags), minimal: flags.minimal });
  return {
    change,
    before,
    after,
    edits: flags.ignoreBlankLines ? withoutLoneBlanks(edits, before, after, flags.unified ?? 3) : edits,
  };
}

export function addedLines({ after, edits }: Comparison): string[] {
  return edits.flatMap(({ newStart, newEnd }) => after.slice(newStart, newEnd));
}

export function removedLines({ before, edits }: Comparison): string[] {
  return edits.flatMap(({ oldStart, oldEnd }) => before.slice(oldStart, oldEnd));
}
