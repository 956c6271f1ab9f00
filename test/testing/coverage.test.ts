import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";
import { coverage } from "../../packages/testing/index.js";
import { hasProgram } from "../support/real.js";

const SUITE = realpathSync("test/testing/suite");
const BATS = realpathSync("node_modules/bats");

function scratch() {
  const directory = mkdtempSync(join(tmpdir(), "memsh-coverage-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return directory;
}

async function cover(script, files, options) {
  const lines = coverage(options);
  await new Shell({ files, coverage: lines }).run(script);
  return lines;
}

test("counts lines and functions, those never run too", async () => {
  const text = `# comment
used() {
  echo a | cat; echo b
}
unused() {
  x=$(
    echo never
  )
}
for n in 1 2; do
  (used) &
done
wait
exit
echo after
`;
  const lines = await cover("bash a.sh", { "a.sh": text });
  expect(lines.files).toEqual([
    {
      path: "/home/user/a.sh",
      lines: { 3: 2, 7: 0, 8: 0, 10: 2, 11: 2, 13: 1, 14: 1, 15: 0 },
      functions: [
        { name: "used", line: 2, calls: 2 },
        { name: "unused", line: 5, calls: 0 },
      ],
    },
  ]);
  expect(lines.summary()).toBe(
    "File             Lines    Functions  Not run\n/home/user/a.sh  5/8 62%  1/2        7-8, 15\n",
  );
});

test("adds up over runs, shells and names for a file, and leaves other shells alone", async () => {
  const files = { "lib/a.sh": { content: "\ufeff:\r\n:\r\n", mode: 0o755 } };
  const lines = coverage();
  for (const script of [
    "lib/a.sh",
    "cd lib; . ./a.sh",
    "ln -s lib/a.sh b; sh b",
    "PATH=lib bash=/bin/bash; $bash a.sh",
  ]) {
    await new Shell({ files, coverage: lines }).run(script);
    await new Shell({ files }).run(script);
  }
  expect(lines.files).toMatchObject([{ path: "/home/user/lib/a.sh", lines: { 1: 4, 2: 4 } }]);
});

test("follows aliases and backquotes, and ignores eval, traps and pipes", async () => {
  const text =
    "shopt -s expand_aliases; alias a=:\na\nx=`\necho \\`:\\``\neval $':\\n:\\n:'\ntrap : EXIT; . <(echo :)\nfi\n";
  expect((await cover("bash f", { f: text })).files.map(({ lines }) => lines)).toEqual([
    { 1: 1, 2: 1, 4: 1, 5: 1, 6: 1 },
  ]);
});

test("a run's own script counts under its name, and bash -n adds a file that never runs", async () => {
  const lines = coverage();
  await new Shell({ files: { idle: ":" }, coverage: lines }).run("bash -n idle", { name: "main.sh" });
  expect(lines.files).toMatchObject([
    { path: "/home/user/idle", lines: { 1: 0 } },
    { path: "main.sh", lines: { 1: 1 } },
  ]);
});

test("include, exclude and reportAs choose and name the files", async () => {
  const files = { "src/a.sh": ":", "src/vendor/b.sh": ":", "c.sh": ":" };
  const options = { include: ["src"], exclude: ["vendor"], reportAs: (path) => path.slice(11) };
  const lines = await cover("for f in $(find . -type f); do . $f; done", files, options);
  expect(lines.files.map(({ path }) => path)).toEqual(["src/a.sh"]);
});

const withGenhtml = test.skipIf(!hasProgram("genhtml"));

withGenhtml("a bats suite covers the lines that real bash traces, and genhtml takes the report", async () => {
  const lines = coverage();
  const sh = new Shell({ mounts: { "/opt/bats": BATS, "/suite": SUITE }, cwd: "/suite", coverage: lines });
  expect(await sh.run("/opt/bats/bin/bats store.bats")).toMatchObject({ exitCode: 0, stderr: "" });
  const covered = lines.files.flatMap(({ path, lines }) =>
    Object.keys(lines).flatMap((line) => (lines[line] > 0 ? `${path}:${line}` : [])),
  );

  const directory = scratch();
  const [startup, trace, report] = ["startup", "trace", "lcov.info"].map((name) => join(directory, name));
  writeFileSync(startup, `exec 19>>${trace}; BASH_XTRACEFD=19 PS4='+@\${BASH_SOURCE-}:$LINENO@'; set -x`);
  execFileSync(`${BATS}/bin/bats`, ["store.bats"], { cwd: SUITE, env: { ...process.env, BASH_ENV: startup } });
  // A trap's own commands are traced with the file and line that they interrupt, or with line 1.
  const traced = [...readFileSync(trace, "utf8").matchAll(/^\++@(.*?\.sh:\d+)@(?!bats_)/gm)].map(([, place]) => place);
  expect(new Set(covered)).toEqual(new Set(traced.filter((place) => place.startsWith(SUITE))));
  expect(covered.length).toBeGreaterThan(25);

  writeFileSync(report, lines.lcov());
  const summary = execFileSync("genhtml", ["-o", directory, report], { encoding: "utf8", stdio: "pipe" });
  const count = lines.files.flatMap(({ lines }) => Object.keys(lines)).length;
  expect(summary).toContain(`(${covered.length} of ${count} lines)`);
  expect(summary).toContain("(6 of 7 functions)");
});
