import fc from "fast-check";
import { expect, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";
import { INSPECT, shellScripts } from "../support/operations.js";

test("changes lists what happened, once each and without temporary files", async () => {
  const sh = new Shell({ cwd: "/w", files: { old: "1", kept: "2", gone: "", mode: "" } });
  const { changes } = await sh.run(
    "mkdir d; echo a >d/new; echo b >>kept; echo c >>kept; mv old d; rm gone; chmod 600 mode; t=$(mktemp); rm $t; cat kept",
  );
  expect(changes).toEqual([
    { type: "create", path: "/w/d" },
    { type: "create", path: "/w/d/new" },
    { type: "write", path: "/w/kept" },
    { type: "move", path: "/w/old", to: "/w/d/old" },
    { type: "delete", path: "/w/gone" },
    { type: "attributes", path: "/w/mode" },
  ]);
  expect((await sh.run("ls")).changes).toEqual([]);
});

test("a dry run reports its output and changes", async () => {
  const sh = new Shell({ files: { f: "a\n" } });
  expect(await sh.run("cat f; rm f; cd /", { dryRun: true })).toMatchObject({
    stdout: "a\n",
    cwd: "/home/user",
    changes: [{ type: "delete", path: "/home/user/f" }],
  });
  expect(sh.fs.readFileSync("/home/user/f", "utf8")).toBe("a\n");
});

test.each([
  ["a dry run", "", { dryRun: true }],
  ["an atomic run that fails", "\nexit 1", { atomic: true }],
])("%s leaves everything as it was", async (_, ending, options) => {
  await fc.assert(
    fc.asyncProperty(shellScripts, shellScripts, async (before, undone) => {
      const sh = new Shell();
      await sh.run(before);
      const look = async () => [sh.snapshot(), (await sh.run(`${INSPECT}; df -B1 / | tail -1`)).stdout];
      const expected = await look();
      await sh.run(undone + ending, options);
      expect(await look()).toEqual(expected);
    }),
    { seed: 5, numRuns: 250 },
  );
});

test("an atomic run that succeeds does what a plain one does", async () => {
  const withoutTimes = (sh) => JSON.stringify(sh.snapshot(), (key, value) => (key === "times" ? undefined : value));
  await fc.assert(
    fc.asyncProperty(shellScripts, shellScripts, async (before, script) => {
      const [plain, atomic] = [new Shell(), new Shell()];
      for (const sh of [plain, atomic]) await sh.run(before);
      expect((await atomic.run(script, { atomic: true })).changes).toEqual((await plain.run(script)).changes);
      expect(withoutTimes(atomic)).toBe(withoutTimes(plain));
    }),
    { seed: 6, numRuns: 100 },
  );
});

test("a limit undoes an atomic run", async () => {
  const sh = new Shell();
  expect(await sh.run("touch f; while :; do :; done", { atomic: true, timeoutMs: 200 })).toMatchObject({
    limit: "timeoutMs",
    changes: [],
  });
  expect(sh.fs.readdirSync("/home/user")).toEqual([]);
});

test("undoing stops the run's own jobs, and spares the work of earlier ones", async () => {
  const sh = new Shell();
  await sh.run("(sleep 0.02; echo kept >early) &");
  expect((await sh.run("(sleep 0.2; touch late) & sleep 0.06; kill %1 101", { dryRun: true })).changes).toEqual([]);
  expect((await sh.run("wait; sleep 0.25; ls")).stdout).toBe("early\n");
});

test("history keeps the last 100 runs, and says what it left out", async () => {
  const sh = new Shell();
  for (let index = 0; index < 100; index++) await sh.run(`echo ${index}`);
  await sh.run("seq 100000; exit 2");
  expect(sh.history).toHaveLength(100);
  expect(sh.history[0]).toMatchObject({ script: "echo 1", stdout: "1\n", truncated: false });
  expect(sh.history[99]).toMatchObject({
    exitCode: 2,
    truncated: true,
    stdout: expect.stringContaining("characters left out"),
  });
});
