import fc from "fast-check";
import { expect, test } from "vitest";
import { run } from "../support/run.js";

/** Long runs that no pattern matches, so that whole blocks are passed over, with rare lines between them. */
const content = fc
  .array(
    fc.oneof(
      fc.constantFrom("x é\n", "y\x01\n").map((line) => line.repeat(15_000)),
      fc.constantFrom("née d\n", "need é\n", "a need\x01\n", "need", "\ufeffneed\n", "\0", "ne\0ed\n"),
    ),
    { maxLength: 7 },
  )
  .map((pieces) => Buffer.from(pieces.join("")).map((byte) => (byte === 1 ? 0xff : byte)));

const command = fc.constantFrom(
  ...["-n", "-c", "-l", "-nA2", "-an", "-Ic", "-nm1 -A1", "-o"].map((options) => `grep -E ${options}`),
  ...["-n", "-c", "-l", "-anA1", "--files-without-match"].map((options) => `rg ${options}`),
);

test("passing over blocks that lack a pattern's text changes nothing", async () => {
  const pattern = fc.constantFrom("need", "^need", "need.", "n.e d", "née", "\\w need");
  const feed = fc.constantFrom("<f", "LC_ALL=C <f");
  const property = fc.asyncProperty(content, feed, command, pattern, async (f, from, search, source) => {
    // An alternative leaves no text that every match contains, and this one has the input decoded too.
    const [quick, plain] = await Promise.all(
      [source, `${source}|ü+ß`].map((text) => run(`${from} ${search} '${text}'`, { files: { f } })),
    );
    const shown = ({ output, exitCode }) => [output.replace(/offset \d+/, ""), exitCode];
    expect(shown(quick)).toEqual(shown(plain));
  });
  await fc.assert(property, { seed: 3, numRuns: 200 });
});
