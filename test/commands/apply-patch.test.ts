import fc from "fast-check";
import { expect, test } from "vitest";
import { run, scripts } from "../support/run.js";

const patch = (body) => `apply_patch <<'E'\n*** Begin Patch\n${body}\n*** End Patch\nE\n`;
const update = (title, before, body, after) => [
  title,
  `{ ${patch(`*** Update File: f\n${body}`)} } >/dev/null; cat f`,
  after,
  { files: { f: before } },
];

scripts(
  [
    [
      "adds, moves and deletes",
      `chmod +x f; ${patch("*** Delete File: old\n*** Update File: f\n*** Move to: d/g\n-a\n+b\n*** Add File: e/new\n+x")} cat d/g e/new; find . -type f -perm -100; ls`,
      "Success. Updated the following files:\nA e/new\nM d/g\nD old\nb\nx\n./d/g\nd\ne\n",
      { files: { f: "a\n", old: "" } },
    ],
    update("anchors narrow the search", "A\nm\nx\nB\nm\nx\n", "@@ B\n@@ m\n-x\n+y", "A\nm\nx\nB\nm\ny\n"),
    update("the end of the file", "x\nx\n", "@@\n-x\n+y\n*** End of File", "x\ny\n"),
    update("lines without context go to the end", "a\nb\n", "@@\n+c\n@@\n-a\n+A", "A\nb\nc\n"),
    update("context is matched loosely and kept as it was", "  a – b \nc\n", " a - b\n-c\n+d\n", "  a – b \nd\n"),
    update("a file from Windows", "\ufeffa\r\nb", "-a\n+A\n b\n+c", "\ufeffA\r\nb\r\nc\r\n"),
    [
      "a hunk that fails changes nothing",
      `${patch("*** Add File: new\n+x\n*** Update File: f\n-nope\n+b")} echo $?; ls`,
      { stdout: "1\nf\n", stderr: "apply_patch: Failed to find expected lines in f:\nnope\n" },
      { files: { f: "a\n" } },
    ],
    [
      "a write that fails takes back the others",
      `mkdir -m 555 shut; ${patch("*** Delete File: g\n*** Update File: f\n-a\n+b\n*** Add File: d/e/new\n+x\n*** Add File: shut/new\n+x")} cat f g; ls`,
      { stdout: "a\ng\nf\ng\nshut\n", stderr: expect.stringContaining("Permission denied") },
      { files: { f: "a\n", g: "g\n" } },
    ],
    [
      "so does a full volume",
      `${patch(`*** Update File: f\n-a\n+b\n*** Add File: big\n+${"x".repeat(9000)}`)} cat f; ls`,
      { stdout: "a\nf\n", stderr: expect.stringContaining("No space") },
      { files: { f: "a\n" }, limits: { fileSystemBytes: 5000 } },
    ],
    [
      "one file under two names",
      `ln -s f l; { ${patch("*** Update File: ./f\n-a\n+b\n*** Update File: l\n-b\n+c")} } >/dev/null; cat f; readlink l`,
      "c\nf\n",
      { files: { f: "a\n" } },
    ],
    [
      "a bad line is named",
      patch("*** Update File: f\n@@\nx"),
      { stderr: expect.stringContaining("on line 4"), exitCode: 1 },
    ],
    [
      "a patch that was cut short",
      "apply_patch $'*** Begin Patch\\n*** Add File: f\\n+a'; ls",
      { stdout: "", stderr: expect.stringContaining("End Patch") },
    ],
  ],
  { own: "apply_patch has no real program" },
);

test("a patch with all the context gives the new file", async () => {
  const line = fc.tuple(
    fc.constantFrom(" ", "-", "+"),
    fc.constantFrom("a", "b", "", " c", "@@", "*** End Patch", "+"),
  );
  const property = fc.asyncProperty(fc.array(line, { minLength: 1 }), async (lines) => {
    const side = (other) => lines.map(([sign, text]) => (sign === other ? "" : `${text}\n`)).join("");
    const script = `{ ${patch(`*** Update File: f\n@@\n${lines.map((parts) => parts.join("")).join("\n")}`)} } >/dev/null; cat f`;
    expect((await run(script, { files: { f: side("+") } })).output).toBe(side("-"));
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
