// The combined format, which compares a merge with all of its parents at once.

import { startsFunction } from "../../../kit/diff.js";
import { costOfHandling } from "../../../kit/index.js";
import type { Session } from "../session.js";
import type { Commit, Version } from "../store/formats.js";
import type { Repository } from "../store/repository.js";
import { pathLine, quotePath } from "../tree/names.js";
import type { Pathspec } from "../tree/pathspec.js";
import { treeOf } from "../tree/snapshot.js";
import { type Change, changeOf, treeChanges } from "./changes.js";
import { type Comparison, compare } from "./comparison.js";
import { lineEdits } from "./lines.js";
import { contextOf } from "./options.js";
import type { DiffOutput, Emit } from "./output.js";
import { shortId } from "./patch.js";

/** `parents` has a bit for each parent from which the line differs. */
interface Line {
  readonly text: string;
  parents: number;
}

/** A line of the result, with the parents' lines that were lost just above it. The last row has no text. */
interface Row {
  readonly text: string | undefined;
  parents: number;
  lost: Line[];
}

/** Adds one parent's lost lines to those of the others, sharing the lines that they have in common. */
async function coalesce(git: Session, known: Line[], lost: readonly string[], bit: number): Promise<Line[]> {
  const merged: Line[] = [];
  let at = 0;
  const share = (end: number): Line[] =>
    known.slice(at, end).map(({ text, parents }) => ({ text, parents: parents | bit }));
  for (const edit of await lineEdits(
    git,
    known.map(({ text }) => text),
    lost,
  )) {
    const added = lost.slice(edit.newStart, edit.newEnd).map((text) => ({ text, parents: bit }));
    for (const line of [...share(edit.oldStart), ...known.slice(edit.oldStart, edit.oldEnd), ...added])
      merged.push(line);
    at = edit.oldEnd;
  }
  return [...merged, ...share(known.length)];
}

async function buildRows(git: Session, comparisons: readonly Comparison[]): Promise<Row[]> {
  const rows = [...comparisons[0].after, undefined].map((text): Row => ({ text, parents: 0, lost: [] }));
  for (const [parent, { before, edits }] of comparisons.entries()) {
    for (const { oldStart, oldEnd, newStart, newEnd } of edits) {
      rows[newStart].lost = await coalesce(git, rows[newStart].lost, before.slice(oldStart, oldEnd), 1 << parent);
      for (let at = newStart; at < newEnd; at++) rows[at].parents |= 1 << parent;
    }
  }
  return rows;
}

/** The spans of rows to show. A change that merely takes one parent's side is left out. */
function findHunks(rows: readonly Row[], parentCount: number, context: number): [number, number][] {
  const reach = (at: number): number => at + context + (rows[at].parents === 0 ? 0 : 1);
  const runs: number[][] = [];
  for (const [at, { parents, lost }] of rows.entries()) {
    if (parents === 0 && lost.length === 0) continue;
    const previous = runs.at(-1)?.at(-1);
    if (previous !== undefined && at < Math.max(reach(previous), previous + 2)) runs.at(-1)?.push(at);
    else runs.push([at]);
  }
  const hunks: [number, number][] = [];
  for (const run of runs) {
    const kinds = new Set(
      run.flatMap((at) => [rows[at], ...rows[at].lost].map(({ parents }) => parents)).filter(Boolean),
    );
    if (kinds.size === 1 && !kinds.has(2 ** parentCount - 1)) continue;
    const last = run[run.length - 1];
    const [start, end] = [Math.max(0, run[0] - context), Math.min(rows.length, Math.max(reach(last), last + 1))];
    const previous = hunks.at(-1);
    if (previous !== undefined && start <= previous[1]) previous[1] = end;
    else hunks.push([start, end]);
  }
  return hunks;
}

function hunkText(
  { paint }: DiffOutput,
  rows: readonly Row[],
  [start, end]: number[],
  from: number,
  bits: number[],
): string {
  const lengthIn = (part: readonly Row[], bit: number): number =>
    part.reduce(
      (sum, row) =>
        sum +
        row.lost.filter(({ parents }) => parents & bit).length +
        Number(row.text !== undefined && !(row.parents & bit)),
      0,
    );
  const shown = rows.slice(start, end);
  const range = (bit: number): string => `${lengthIn(rows.slice(0, start), bit) + 1},${lengthIn(shown, bit)}`;
  const marks = "@".repeat(bits.length + 1);
  // git drops the last character of this heading.
  const heading = rows
    .slice(from, start)
    .findLast(({ text }) => startsFunction(text ?? ""))
    ?.text?.slice(0, 40)
    .trimEnd()
    .slice(0, -1);
  const line = (style: string, sign: string, { text, parents }: Row | Line): string =>
    text === undefined
      ? ""
      : `${paint(parents ? style : "", bits.map((bit) => (parents & bit ? sign : " ")).join("") + text.replace(/\n$/, ""))}\n`;
  const body = shown.map((row) => row.lost.map((lost) => line("red", "-", lost)).join("") + line("green", "+", row));
  return `${paint("cyan", `${marks} ${bits.map((bit) => `-${range(bit)}`).join(" ")} +${range(0)} ${marks}`)}${heading ? ` ${heading}` : ""}\n${body.join("")}`;
}

export async function combinedPatch(
  git: Session,
  output: DiffOutput,
  path: string,
  parents: readonly (Version | undefined)[],
  result: Version | undefined,
): Promise<string> {
  const comparisons: Comparison[] = [];
  for (const parent of parents)
    comparisons.push(await compare(git, changeOf(path, parent, result), output.flags, !output.flags.noTextconv));
  const isBinary = comparisons.some(({ binarySizes }) => binarySizes !== undefined);
  const rows = isBinary ? [] : await buildRows(git, comparisons);
  const hunks = findHunks(rows, parents.length, contextOf(git, output.flags));
  const isInWorkTree = result?.file !== undefined;
  if (hunks.length === 0 && !isInWorkTree && !isBinary) return "";
  const id = (version: Version | undefined): string => shortId(git, version, output.flags.abbrev);
  const head = [
    `diff --cc ${quotePath(git, path)}`,
    `index ${parents.map(id).join(",")}..${id(isInWorkTree ? undefined : result)}`,
  ];
  head.push(
    ...(isBinary
      ? ["Binary files differ"]
      : [`--- ${quotePath(git, `a/${path}`)}`, `+++ ${quotePath(git, `b/${path}`)}`]),
  );
  let text = head.map((line) => `${output.paint("bold", line)}\n`).join("");
  for (const [at, hunk] of hunks.entries()) {
    text += hunkText(
      output,
      rows,
      hunk,
      hunks[at - 1]?.[1] ?? 0,
      parents.map((_, parent) => 1 << parent),
    );
    await git.pace(costOfHandling(rows.length));
  }
  return text;
}

/** Shows a merge commit: figures for the changes from its first parent, and the files that differ from every parent. */
export async function combinedDiff(
  repo: Repository,
  output: DiffOutput,
  commit: Commit,
  spec: Pathspec,
  firstChanges: readonly Change[],
  emit: Emit,
): Promise<void> {
  const { flags } = output;
  const figures = await output.figures(firstChanges);
  emit(figures);
  let gap = figures === "" ? "" : "\n";
  const sides: Map<string, Change>[] = [];
  for (const parent of commit.parents) {
    const changes = await output.refine(await treeChanges(repo, await treeOf(repo, parent), commit.tree, spec));
    sides.push(new Map(changes.map((change) => [change.path, change])));
  }
  for (const { path, after } of sides[0].values()) {
    if (!sides.every((side) => side.has(path))) continue;
    const parents = sides.map((side) => side.get(path)?.before);
    if (flags.nameStatus) emit(sides.map((side) => side.get(path)?.status).join("") + (flags.z ? "\0" : "\t"));
    if (flags.nameOnly || flags.nameStatus) emit(pathLine(repo.git, path, flags.z ?? false));
    if (output.showsPatch) emit(gap + (await combinedPatch(repo.git, output, path, parents, after)));
    gap = "";
  }
}
