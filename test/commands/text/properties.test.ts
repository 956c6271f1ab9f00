import fc from "fast-check";
import { expect, test } from "vitest";
import { run } from "../../support/run.js";

const settings = { seed: 7, numRuns: 40 };
const linesOf = (line) => fc.array(line, { maxLength: 150, size: "max" });
const text = (lines) => lines.map((line) => `${line}\n`).join("");
const word = fc.string({ unit: fc.constantFrom("a", "b", " ", "é", "😀", "\uffee"), maxLength: 6 });

function holds(arbitrary, script, expected) {
  const property = fc.asyncProperty(arbitrary, async (lines) => {
    const { stdout } = await run(script, { files: { f: text(lines) } });
    expect(stdout).toBe(text(expected(lines)));
  });
  return fc.assert(property, settings);
}

const byBytes = (left, right) => Buffer.compare(Buffer.from(left), Buffer.from(right));

test("sort orders lines as their bytes", () => holds(linesOf(word), "sort f", (lines) => lines.toSorted(byBytes)));

test("sort -ru keeps one of each, backwards", () =>
  holds(linesOf(word), "sort -ru f", (lines) => [...new Set(lines)].sort(byBytes).reverse()));

test.for(["n", "g"])("sort -s%s is stable and orders by value", (letter) => {
  const number = fc.tuple(fc.integer({ min: -300, max: 300 }), fc.nat(3)).map(([n, digits]) => (n / 8).toFixed(digits));
  return holds(linesOf(number), `sort -s${letter} f`, (lines) => lines.toSorted((left, right) => left - right));
});

test.for([
  "tac f | tac",
  "rev f | rev",
  "iconv -t utf-16 f | iconv -f utf-16",
  "touch x; split -C 40 f; cat x*",
  "head -n -3 f; cat f | tail -n 3",
  "nl -ba f | cut -f2-",
  "unexpand -t2 f | expand -t2",
])("%s gives the file back", (script) => holds(linesOf(word), script, (lines) => lines));

test("sort -o leaves the old file whole when the new one does not fit", async () => {
  const files = { f: "b\na\n".repeat(10_000), out: "old\n" };
  const result = await run("sort -o out f f f; cat out", { files, limits: { fileSystemBytes: 100_000 } });
  expect(result).toMatchObject({ stdout: "old\n", stderr: "sort: write failed: out: No space left on device\n" });
});

test.for(["sort", "tac", "tail -n 99999999", "shuf", "column -t"])(
  "yes | %s meets the memory limit",
  async (command) => {
    const result = await run(`yes | ${command}`, { limits: { memoryBytes: 2 ** 22 } });
    expect(result.limit).toBe("memoryBytes");
  },
);

test.for(["sort", "uniq", "cut -f1", "tr x y", "tac", "fold", "fmt", "expand", "paste", "shuf", "tail"])(
  "%s keeps bytes that are not UTF-8",
  async (command) => {
    const { stdoutBytes } = await run(`printf 'a\\xff\\xe9\\n' | ${command}`);
    expect([...stdoutBytes]).toEqual([0x61, 0xff, 0xe9, 0x0a]);
  },
);
