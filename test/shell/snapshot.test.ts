import { readFileSync } from "node:fs";
import fc from "fast-check";
import { Volume } from "memfs";
import { expect, test } from "vitest";
import { Shell, SnapshotError } from "../../packages/shell/index.js";
import { INSPECT, shellScripts } from "../support/operations.js";

const stored = () => JSON.parse(readFileSync(new URL("snapshot-v1.json", import.meta.url), "utf8"));

test.each([
  ["restoring a snapshot", (sh) => Shell.restore(JSON.parse(JSON.stringify(sh.snapshot())))],
  ["forking", (sh) => sh.fork()],
])("%s is exact and independent", async (_, copyOf) => {
  await fc.assert(
    fc.asyncProperty(shellScripts, shellScripts, async (script, later) => {
      const sh = new Shell();
      await sh.run(script);
      const copy = copyOf(sh);
      const snapshot = sh.snapshot();
      expect(copy.snapshot()).toEqual(snapshot);
      expect((await copy.run(INSPECT)).stdout).toBe((await sh.run(INSPECT)).stdout);
      await copy.run(later);
      expect(sh.snapshot()).toEqual(snapshot);
    }),
    { seed: 8, numRuns: 150 },
  );
});

test("a stored snapshot of version 1 opens", async () => {
  const { output } = await Shell.restore(stored()).run(
    "pwd; echo x >>hard; cat link; stat -c '%a %y' old; greet; ll; echo ${list[@]} ${map[k]} $-",
  );
  expect(output).toBe("/w\nhi\nx\n600 1970-01-01 00:00:01.000000002 +0000\nhello\nlisted\na b v fhB\n");
});

test("a snapshot of the Go memsh imports", async () => {
  const files = [
    { path: "/d", mode: 2147484141, is_dir: true },
    { path: "/d/a", mode: 420, content: "aGkK" },
    { path: "/d/empty", mode: 384 },
  ];
  expect(
    (await Shell.restore({ version: 1, cwd: "/d", files }).run("cat a; stat -c %a . empty; echo $HOME")).output,
  ).toBe("hi\n755\n600\n/home/user\n");
  expect((await Shell.restore({ version: 1, cwd: "/", files: null }).run("pwd")).output).toBe("/\n");
});

const file = (snapshot) => snapshot.files.find(({ content }) => content);

test.each([
  ["a newer version", (s) => Object.assign(s, { version: 2 }), "version is 2"],
  ["a missing part", (s) => Object.assign(s, { shell: undefined }), "snapshot.shell"],
  ["cut content", (s) => Object.assign(file(s), { content: "" }), "stated size"],
  ["content that is not base64", (s) => Object.assign(file(s), { content: "a!kK" }), "base64"],
  ["a path that climbs", (s) => Object.assign(file(s), { path: "/w/../x" }), ".path"],
  ["a path given twice", (s) => s.files.push(file(s)), "twice"],
  ["a file inside a file", (s) => s.files.push({ ...file(s), path: `${file(s).path}/x` }), "Not a directory"],
  ["code after a function", (s) => Object.assign(s.shell.functions[0], { body: "() { :; }; touch x" }), "syntax error"],
  ["an unknown option", (s) => s.shell.options.push(["nope", true]), "nope"],
])("%s is refused whole", (_, damage, message) => {
  const snapshot = stored();
  const fs = new Volume();
  damage(snapshot);
  expect(() => Shell.restore(snapshot, { fs })).toThrow(SnapshotError);
  expect(() => Shell.restore(snapshot, { fs })).toThrow(message);
  expect(fs.toJSON()).toEqual({});
});

test("one that is over the quota is refused", () => {
  expect(() => Shell.restore(stored(), { limits: { fileSystemBytes: 1 } })).toThrow("No space left");
});
