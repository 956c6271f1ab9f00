import { deflateSync } from "node:zlib";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { Shell } from "../../../packages/shell/index.js";
import { run, scripts } from "../../support/run.js";
import { SETUP } from "./support.js";

const fails = (exitCode, text) => ({ exitCode, stderr: expect.stringContaining(text) });

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

test("an edit in the same millisecond, with the same size, is seen", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const shell = new Shell();
  const first = await shell.run(`${SETUP}put a 1; echo 2 > a; git status -s`);
  vi.setSystemTime(Date.now() + 5000);
  const later = await shell.run("git status -s; git commit -qam 2; git show HEAD:a");
  expect([first.stdout, later.stdout]).toEqual([" M a\n", " M a\n2\n"]);
});

test("an edit that puts back the old time is seen", async () => {
  const script =
    "echo 1 > a; touch -d 2001-01-01 a; sleep 0.01; git add a; echo 2 > a; touch -d 2001-01-01 a; git diff --name-only";
  expect((await run(SETUP + script)).stdout).toBe("a\n");
});

test("shells with the same paths keep their own data, and a stuck one holds up no other", async () => {
  const stop = new AbortController();
  const hook = "printf '#!/bin/sh\\nsleep 100\\n' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit";
  const stuck = new Shell().run(`${SETUP}${hook}; put a stuck`, { signal: stop.signal });
  const results = await Promise.all(["x", "y"].map((text) => run(`${SETUP}put a ${text}; git gc; git show HEAD:a`)));
  stop.abort();
  await stuck;
  expect(results.map(({ stdout }) => stdout)).toEqual(["x\n", "y\n"]);
});

test("identity and time zone are the shell's, never the host's", async () => {
  vi.stubEnv("TZ", "Asia/Tokyo");
  vi.stubEnv("GIT_AUTHOR_NAME", "Host");
  const commit = "git commit -q --allow-empty -m x";
  const { stdout } = await run(
    `git init -q; ${commit}; TZ=Asia/Kolkata ${commit}; git log --format='%an <%ae> %ad' --date=format:%z`,
  );
  expect(stdout).toBe("user <user@memsh> +0530\nuser <user@memsh> +0000\n");
});

test("jobs that stage at once either succeed or say that they failed", async () => {
  const { stdout } = await run(`${SETUP}for i in 1 2 3 4; do echo $i > $i; { git add $i && echo $i >> ../added; } & done
    wait; git ls-files | diff - <(sort ../added) && wc -l < ../added`);
  expect(stdout).toMatch(/^[1-4]\n$/);
});

test("an object too large for memory is refused before it is inflated", async () => {
  const id = "1".repeat(40);
  const files = { object: deflateSync(Buffer.from(`blob ${2 ** 30}\0`)) };
  const script = `${SETUP}mkdir .git/objects/11; cp ../object .git/objects/11/${id.slice(2)}; git cat-file -p ${id}`;
  expect((await run(script, { files })).limit).toBe("memoryBytes");
});

scripts(
  [
    ["an unknown option is refused", "git status --frob", fails(129, "--frob"), { own: "the wording is memsh's" }],
    [
      "a damaged index is named",
      "put a 1; echo x > .git/index; git status",
      fails(128, "index file corrupt"),
      { own: "the wording is memsh's" },
    ],
    [
      "a damaged object is named",
      "put a 1; for f in .git/objects/??/*; do echo x > $f; done; git log",
      fails(128, "is corrupt"),
      { own: "git's objects are read-only" },
    ],
    ["a bad config line is named", "echo '[x' >> .git/config; git status", fails(128, "bad config line 6")],
    ["a config file that includes itself ends", "git config include.path config; git status", fails(128, "includes")],
    ["a lock is respected", "touch a .git/index.lock; git add a", fails(128, "index.lock")],
    [
      "a ref cannot replace the repository's files",
      "put a 1; git update-ref config HEAD",
      fails(128, "bad name"),
      { own: "the wording is memsh's" },
    ],
    [
      "a patch cannot leave the work tree",
      "printf -- '--- /dev/null\\n+++ b/../x\\n@@ -0,0 +1 @@\\n+x\\n' | git apply",
      fails(128, "invalid path '../x'"),
    ],
    [
      "checkout replaces a link instead of writing through it",
      "put d/a 1; mkdir ../other; rm -r d; ln -s ../other d; git checkout -q .; ls ../other; cat d/a",
      "1\n",
    ],
    [
      "output ends when the reader goes",
      "seq 50000 > a; git add a; git diff --cached | head -1",
      "diff --git a/a b/a\n",
    ],
  ].map(([title, script, ...rest]) => [title, SETUP + script, ...rest]),
);

test("any value survives the config file", async () => {
  const shell = new Shell();
  const text = fc.string({ unit: fc.constantFrom(...'a é#;"\\\t\n=[]') });
  const survives = async (value) => {
    const { stdout } = await shell.$`git config -f file a.b ${value}; git config -f file a.b`;
    expect(stdout).toBe(`${value}\n`);
  };
  await fc.assert(fc.asyncProperty(text, survives), { seed: 1, numRuns: 60 });
});

test("any file name survives the index, a tree and a patch", async () => {
  const names = fc.string({ unit: fc.constantFrom(..."ab é\"\\\t\n*'"), minLength: 1 });
  const survives = async (name) => {
    const script = `${SETUP}put base 1; echo x > "$NAME"; git add .; git commit -qm x; git show > ../patch
      git reset -q --hard HEAD~; git apply --index ../patch; git diff --cached --name-only -z`;
    expect((await run(script, { env: { NAME: name } })).stdout).toBe(`${name}\0`);
  };
  await fc.assert(fc.asyncProperty(names, survives), { seed: 1, numRuns: 25 });
});
