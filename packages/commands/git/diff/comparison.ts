// The lines that differ in one file.

import { type DiffOptions, lineKey } from "../../../kit/diff.js";
import { extendedRegex } from "../patterns.js";
import type { Session } from "../session.js";
import { isSameKind, REGULAR, type Version } from "../store/formats.js";
import { type Change, loadContent } from "./changes.js";
import { DiffDriver } from "./drivers.js";
import { type Edit, lineEdits, linesOf } from "./lines.js";
import { contextOf, type DiffFlags, preferences } from "./options.js";

export interface Comparison {
  readonly change: Change;
  readonly driver: DiffDriver;
  /** The two sizes, if either side is binary. Then there are no lines. */
  readonly binarySizes?: readonly [number, number];
  readonly before: readonly string[];
  readonly after: readonly string[];
  readonly edits: readonly Edit[];
}

function whitespaceKey(flags: DiffFlags): ((line: string) => string) | undefined {
  if (flags.ignoreAllSpace) return lineKey("all");
  if (flags.ignoreSpaceChange) return lineKey("amount");
  if (flags.ignoreSpaceAtEol) return lineKey("trailing");
  return flags.ignoreCrAtEol ? (line) => line.replace(/\r?\n$/, "") : undefined;
}

/** Whether the options can make a file that changed count as unchanged. */
export function ignoresChanges(flags: DiffFlags): boolean {
  return Boolean(whitespaceKey(flags) || flags.ignoreBlankLines || flags.ignoreMatchingLines?.length);
}

/** An ignored edit is still shown if it is within the context of one that is shown, or between two in one hunk. */
function keptInHunks(edits: Edit[], ignored: boolean[], context: number): Edit[] {
  const gapAbove = (at: number, other = at - 1): number => (edits[at]?.oldStart ?? Infinity) - edits[other].oldEnd;
  const kept: Edit[] = [];
  for (let first = 0; first < edits.length; ) {
    for (let at = first; ignored[at]; at++) if (gapAbove(at + 1) >= context) first = at + 1;
    if (first === edits.length) break;
    let [last, skipped] = [first, 0];
    for (let at = first + 1; gapAbove(at) <= 2 * context; at++) {
      const [isNear, isNext] = [gapAbove(at) < context, last === at - 1];
      if (!isNear && !isNext && gapAbove(at, last) + skipped > 2 * context) break;
      if (!ignored[at] || (isNear && isNext)) [last, skipped] = [at, 0];
      else skipped += edits[at].newEnd - edits[at].newStart;
    }
    while (first <= last) kept.push(edits[first++]);
  }
  return kept;
}

/** Leaves out the edits that -I or --ignore-blank-lines covers, unless they are near others. */
function withoutIgnored(git: Session, edits: Edit[], before: string[], after: string[], flags: DiffFlags): Edit[] {
  const tests = (flags.ignoreMatchingLines ?? []).map(extendedRegex);
  if (tests.length === 0 && !flags.ignoreBlankLines) return edits;
  const isIgnored = ({ oldStart, oldEnd, newStart, newEnd }: Edit): boolean => {
    const lines = [...before.slice(oldStart, oldEnd), ...after.slice(newStart, newEnd)];
    if (flags.ignoreBlankLines && lines.every((line) => line.trim() === "")) return true;
    return lines.every((line) => tests.some((regex) => regex.test(line.replace(/\n$/, ""))));
  };
  return keptInHunks(edits, edits.map(isIgnored), contextOf(git, flags));
}

function algorithmOf(git: Session, flags: DiffFlags): DiffOptions {
  const chosen = (["histogram", "patience"] as const).find((name) => flags[name]);
  const name = flags.diffAlgorithm ?? chosen ?? preferences(git, flags).get("diff.algorithm")?.toLowerCase();
  return {
    algorithm: name === "histogram" || name === "patience" ? name : undefined,
    minimal: flags.minimal || name === "minimal",
    indentHeuristic: git.config.flag("diff.indentHeuristic"),
  };
}

/** One side of a change; with `converts`, as the driver's `textconv` shows it if it has one. */
export async function shownContent(
  git: Session,
  version: Version | undefined,
  driver: DiffDriver,
  converts: boolean,
): Promise<Buffer> {
  const content = await loadContent(git, version);
  const isFile = version !== undefined && isSameKind(version.mode, REGULAR);
  return (converts && isFile && (await driver.convert(content))) || content;
}

export async function contentsOf(
  git: Session,
  change: Change,
  driver: DiffDriver,
  converts: boolean,
): Promise<Buffer[]> {
  return [
    await shownContent(git, change.before, driver, converts),
    await shownContent(git, change.after, driver, converts),
  ];
}

export async function compare(
  git: Session,
  change: Change,
  flags: DiffFlags = {},
  converts = false,
): Promise<Comparison> {
  const driver = await DiffDriver.of(git, change.path);
  const [old, current] = await contentsOf(git, change, driver, converts);
  if (!flags.text && !(converts && driver.setting("textconv")) && driver.isBinary(old, current)) {
    return { change, driver, binarySizes: [old.length, current.length], before: [], after: [], edits: [] };
  }
  const [before, after] = [await linesOf(git, old), await linesOf(git, current)];
  const edits = await lineEdits(git, before, after, { key: whitespaceKey(flags), ...algorithmOf(git, flags) });
  return { change, driver, before, after, edits: withoutIgnored(git, edits, before, after, flags) };
}

export function addedLines({ after, edits }: Comparison): string[] {
  return edits.flatMap(({ newStart, newEnd }) => after.slice(newStart, newEnd));
}

export function removedLines({ before, edits }: Comparison): string[] {
  return edits.flatMap(({ oldStart, oldEnd }) => before.slice(oldStart, oldEnd));
}
