// Files on the host's disk are listed, measured and read without nodes. That must look the same as with them.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";
import { fileScripts } from "../support/operations.js";

const scratch = fs.mkdtempSync(join(tmpdir(), "memsh-"));
afterAll(() => fs.rmSync(scratch, { recursive: true }));

function directory() {
  const source = fs.mkdtempSync(join(scratch, "m"));
  const files = { a: "one\n", empty: "", "d/b": "two\none", "d/c": "o\0ne\n", "d/long": "none\n".repeat(20_000) };
  fs.mkdirSync(join(source, "d"));
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(join(source, name), content);
  fs.writeFileSync(Buffer.from(`${source}/\xff`, "latin1"), "one \xff\n", "latin1");
  fs.writeFileSync(join(source, "closed"), "one\n", { mode: 0o200 });
  fs.linkSync(join(source, "a"), join(source, "b"));
  fs.symlinkSync("d/b", join(source, "c"));
  return source;
}

const open = (source, mode = "overlay", options = {}) =>
  new Shell({ mounts: { "/m": { source, mode } }, cwd: "/m", ...options });

const GIVE_NODES = "find . -type f -exec realpath {} + >/dev/null";
const LOOKS = [
  "grep -rn one . | cksum",
  "grep -T -n one a d/b",
  "rg -c one",
  "rg --sort modified --files | sort",
  "cat a b c d/* closed empty | cksum",
  "cut -c2 a d/b",
  "find . -type f",
  "find . -printf '%p %y %s %n %m\\n'",
  "find . -samefile a",
  "du -a",
  "[ a -ef b ]; echo $?; [ c -ef d/b ]; echo $?; [ a -ef d/b ]; echo $?",
];

test("scripts see the same whether or not the files have nodes", async () => {
  const property = fc.asyncProperty(
    fc.constantFrom("overlay", "rw"),
    fc.subarray(LOOKS, { maxLength: 2 }),
    fileScripts,
    fc.shuffledSubarray(LOOKS, { minLength: 3 }),
    async (mode, before, changes, after) => {
      const script = [...before, `{ ${changes}; } >/dev/null 2>&1`, "find . -type p -delete", ...after].join("\n");
      const plain = await open(directory(), mode).run(`${GIVE_NODES}; ${script}`);
      expect((await open(directory(), mode).run(script)).output).toBe(plain.output);
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 60 });
});

test("a file keeps its number when it gets a node, and no two files share one", async () => {
  const source = directory();
  const sh = new Shell({ mounts: { "/m": source, "/n": source }, cwd: "/m" });
  const NUMBERS = "stat -c %i a empty d/b /n/a /tmp";
  const { stdout } = await sh.run(NUMBERS);
  expect(new Set(stdout.trim().split("\n")).size).toBe(5);
  expect((await sh.run(`${GIVE_NODES}; echo more >> a; ${NUMBERS}`)).stdout).toBe(stdout);
});

test("a copy in memory is not the file that has the host's number now", async () => {
  const source = directory();
  const sh = open(source);
  await sh.run("echo mine > empty");
  fs.renameSync(join(source, "empty"), join(source, "moved"));
  expect((await sh.run("[ empty -ef moved ] || cat empty moved")).output).toBe("mine\n");
});

test("searching takes nothing of fileCount, and is reported as reading", async () => {
  const source = directory();
  for (let count = 0; count < 100; count++) fs.writeFileSync(join(source, `f${count}`), "x\n");
  const read = [];
  const sh = open(source, "ro", { limits: { fileCount: 20 } });
  const { output } = await sh.run("grep -l x f* | wc -l", { onRead: (path) => read.push(path) });
  expect([output, read.length, read[0]]).toEqual(["100\n", 100, "/m/f0"]);
});

test("the policy's root holds", async () => {
  const sh = open(directory(), "overlay", { policy: { root: "/m/d" }, cwd: "/m/d" });
  expect((await sh.run("cat ../a /m/b; grep one ../a; stat ../a; grep -c one b")).stdout).toBe("1\n");
});

test("a directory or a file that becomes a link between a look and the reading leads nowhere", async () => {
  const outside = fs.mkdtempSync(join(scratch, "outside"));
  fs.writeFileSync(join(outside, "b"), "secret!");
  for (const [name, target] of [
    ["d", outside],
    ["d/b", join(outside, "b")],
  ]) {
    const source = directory();
    const swap = {
      name: "swap",
      run(ctx) {
        ctx.fs.statSync("d/b");
        fs.renameSync(join(source, name), join(source, "old"));
        fs.symlinkSync(target, join(source, name));
        return ctx.stdout.write(ctx.fs.readFileSync("d/b"));
      },
    };
    expect(await open(source, "overlay", { plugins: [swap] }).run("swap")).toMatchObject({ stdout: "", exitCode: 1 });
  }
});
