import fc from "fast-check";
import { expect, test } from "vitest";
import {
  applyHunks,
  diffLines,
  formatUnified,
  groupHunks,
  mergeLines,
  parsePatch,
  reversePatch,
  toLines,
} from "../../packages/text/diff/index.js";
import { perform, performAtOnce } from "../../packages/text/index.js";
import { hasProgram, runOnHost } from "../support/real.js";

const now = (work) => perform(work, { tick: () => undefined });
const lines = (text) => now(toLines(text));

function unified(a, b, options) {
  const [before, after] = [lines(a), lines(b)];
  return formatUnified(groupHunks(now(diffLines(before, after, options)), before.length), before, after);
}

const line = fc.oneof(
  fc.constantFrom("\n", "}\n", " {\n", "  x\n", "\ty\n"),
  fc.nat(60).map((n) => `${n}\n`),
);
const edits = fc.array(fc.tuple(fc.nat(40), fc.nat(5), fc.array(line, { maxLength: 12 })), { maxLength: 4 });
const versions = fc
  .tuple(fc.array(line, { maxLength: 50, size: "max" }), edits, edits)
  .map(([base, ...sides]) => [
    base,
    ...sides.map((side) => side.reduce((all, [at, cut, added]) => all.toSpliced(at, cut, ...added), base)),
  ])
  .map((all) => all.map((version) => version.join("")));
const samples = fc.sample(versions, { seed: 1, numRuns: 150 });

/** What a command prints for each sample, whose versions are in the files $a, $b and $c. */
function onHost(command) {
  const files = Object.fromEntries(samples.flatMap((texts, n) => texts.map((text, side) => [`${side}.${n}`, text])));
  const script = samples.map((_, n) => `a=0.${n} b=1.${n} c=2.${n}; ${command}; echo %`).join("\n");
  return runOnHost(script, files).toString().split("%\n").slice(0, -1);
}

const hunksOnly = (text) => text.replace(/^[^@]*/, "").replace(/ @@.*/g, " @@");

test("a diff, parsed and applied, gives the new file, and reversed, the old", () => {
  const property = fc.property(versions, fc.boolean(), fc.constantFrom("gnu", "git"), ([a, whole], cut, style) => {
    const b = cut ? `${whole}end` : whole;
    fc.pre(a !== b);
    const [patch] = now(parsePatch(`--- a\n+++ b\n${unified(a, b, { style })}`));
    expect(now(applyHunks(lines(a), patch.hunks))).toEqual({ text: b, rejected: [] });
    expect(now(applyHunks(lines(b), reversePatch(patch).hunks))).toEqual({ text: a, rejected: [] });
  });
  fc.assert(property, { seed: 2 });
});

test.skipIf(!hasProgram("diff", /GNU/))("makes GNU diff's choices", () => {
  expect(samples.map(([a, b]) => unified(a, b, { horizon: 3 }))).toEqual(onHost("diff -u $a $b").map(hunksOnly));
});

test.skipIf(!hasProgram("git"))("makes git's choices", () => {
  const expected = onHost("git diff --no-index $a $b").map(hunksOnly);
  expect(samples.map(([a, b]) => unified(a, b, { style: "git" }))).toEqual(expected);
});

test("merges separate changes, and marks only what differs in a conflict", () => {
  const merge = (...texts) => now(mergeLines(...texts.map(lines), { labels: { ours: "A", theirs: "B" } }));
  expect(merge("1\n2\n3\n", "x\n2\n3\n", "1\n2\ny\n")).toEqual({ text: "x\n2\ny\n", conflicts: 0 });
  expect(merge("1\n", "s\nx\n", "s\ny")).toEqual({ text: "s\n<<<<<<< A\nx\n=======\ny\n>>>>>>> B\n", conflicts: 1 });
});

test("a search that runs out of patience pauses often and still gives a true diff", () => {
  const before = Array.from({ length: 9000 }, (_, n) => `${n}\n`);
  const after = before.toReversed();
  let pauses = 0;
  const changes = perform(diffLines(before, after), { tick: () => void pauses++ });
  const rebuilt = changes.reduceRight(
    (all, c) => [...all.slice(0, c.oldStart), ...after.slice(c.newStart, c.newEnd), ...all.slice(c.oldEnd)],
    before,
  );
  expect(rebuilt).toEqual(after);
  expect(pauses).toBeGreaterThan(1000);
});

test("reads git's headers", () => {
  const text =
    'diff --git a/x y b/z\nrename from x y\nrename to z\ndiff --git "a/\\303\\251" "b/\\303\\251"\nnew file mode 100755\n';
  expect(now(parsePatch(text))).toMatchObject([
    { before: { name: "a/x y" }, after: { name: "b/z" }, move: "rename" },
    { before: { isAbsent: true }, after: { name: "b/é", mode: 0o100755 } },
  ]);
});

test("not hashing the lines in common changes no diff", () => {
  const lines = fc.array(fc.constantFrom("a\n", "b\n", "c\n", "\n", "  x\n", "}\n", "ab\n", "ba\n"), {
    maxLength: 25,
    size: "max",
  });
  const property = fc.property(lines, lines, lines, lines, (head, old, current, tail) => {
    const [before, after] = [old, current].map((middle) => [...head, ...middle.slice(head.length % 20), ...tail]);
    for (const options of [{}, { style: "git" }, { style: "git", algorithm: "histogram" }]) {
      const diff = (key) => performAtOnce(diffLines(before, after, { ...options, key }));
      expect(diff(undefined)).toEqual(diff((line) => line));
    }
  });
  fc.assert(property, { seed: 5, numRuns: 2000 });
});
