import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { Volume } from "memfs";
import { afterAll, describe, expect, test, vi } from "vitest";
import { MountError, Shell } from "../../packages/shell/index.js";
import { fileScripts } from "../support/operations.js";
import { hasProgram } from "../support/real.js";
import { mapStorage } from "../support/storage.js";

const scratch = fs.mkdtempSync(join(tmpdir(), "memsh-"));
afterAll(() => fs.rmSync(scratch, { recursive: true }));

function project(mode = "overlay") {
  const source = fs.mkdtempSync(join(scratch, "m"));
  fs.mkdirSync(join(source, "d"));
  fs.writeFileSync(join(source, "a"), "one\n");
  fs.writeFileSync(join(source, "d/b"), "two\n");
  const mounts = { "/m": { source, mode } };
  const read = (name) => fs.readFileSync(join(source, name), "utf8");
  return { source, mounts, read, sh: new Shell({ mounts, cwd: "/m" }) };
}

/** What git keeps of a tree. */
const LIST = "find /m -type l -printf '%p %l\\n' -o -type f -exec cksum {} \\; -perm -100 -printf 'executable\\n'";
const listed = async (sh) => (await sh.run(LIST)).output;

async function expectGitToApply(script) {
  const { sh, source, mounts } = project();
  await sh.run(script);
  const [expected, input] = [await listed(sh), await sh.diff("/m")];
  if (input !== "") execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: source, input, stdio: "pipe" });
  expect(await listed(new Shell({ mounts }))).toBe(expected);
}

describe.skipIf(!hasProgram("git"))("diff", () => {
  test("is a git patch with paths relative to the mount", async () => {
    const { sh } = project();
    await sh.run("echo more >>d/b; cat a >t; mv t a");
    expect(await sh.diff("/m")).toBe(
      "diff --git a/d/b b/d/b\nindex f719efd..d4a9f3a 100644\n--- a/d/b\n+++ b/d/b\n@@ -1 +1,2 @@\n two\n+more\n".replace(
        "d4a9f3a",
        execFileSync("git", ["hash-object", "--stdin"], { input: "two\nmore\n" }).toString().slice(0, 7),
      ),
    );
  });

  test.each([
    "seq 9999 | gzip >z; printf 'caf\\351\\n' >a; rm d/b",
    "chmod +x a; ln -s ../a d/l; touch empty; printf 'no newline' >d/b",
    "rm a; ln -s d a; printf 'a\\r\\nb\\r\\n' >crlf; printf '\\357\\273\\277bom\\n' >bom",
    "echo 1 >'a b'; echo 2 >'é\"\\'; echo 3 >$'tab\\tnew\\nline'; touch 'empty one'",
    "rm -r a d; mkdir a; echo 1 >a/x; echo 2 >d",
  ])("is taken by git after %s", expectGitToApply);

  test("is taken by git after any script", async () => {
    await fc.assert(fc.asyncProperty(fileScripts, expectGitToApply), { seed: 4, numRuns: 60 });
  });

  test("shows changes to git's own directory as comments, which git passes over", async () => {
    const { sh, source, read } = project();
    await sh.run("git init -q; git add a; echo evil >.git/hooks/pre-commit; echo 1 >a");
    const input = await sh.diff("/m");
    expect(input).toMatch(/# \+\+\+ b\/.git\/hooks\/pre-commit\n.*\n# \+evil\n/);
    execFileSync("git", ["apply"], { cwd: source, input });
    expect([read("a"), fs.readdirSync(source)]).toEqual(["1\n", ["a", "d"]]);
  });

  test("names the mounts if it is given another path", async () => {
    await expect(project().sh.diff("/m/d")).rejects.toThrow("/m/d is not a mount; the mounts are /m");
  });
});

describe("apply", () => {
  test("writes the changes, after which there are none and the host's show again", async () => {
    const { sh, source, read } = project();
    await sh.run("echo 1 >a; mv d e");
    fs.writeFileSync(join(source, "unrelated"), "");
    await sh.apply("/m");
    expect([read("a"), read("e/b"), fs.readdirSync(source), await sh.diff("/m")]).toEqual([
      "1\n",
      "two\n",
      ["a", "e", "unrelated"],
      "",
    ]);
    fs.writeFileSync(join(source, "a"), "host\n");
    expect((await sh.run("cat a")).output).toBe("host\n");
  });

  test.each([
    ["echo 1 >a", "a"],
    ["rm a", "a"],
    ["mv a z", "a"],
    ["echo 1 >new", "new"],
    ["rm -r d", "d/added"],
    ["rm -r d; mkdir d", "d/added"],
  ])("after %s rejects, writing nothing, if the host has written %s", async (script, path) => {
    const { sh, source, mounts } = project();
    await sh.run(`echo 0 >0; ${script}`);
    fs.writeFileSync(join(source, path), "the host's\n");
    const [before, own] = [await listed(new Shell({ mounts })), await listed(sh)];
    for (const shell of [sh, sh.fork(), Shell.restore(JSON.parse(JSON.stringify(sh.snapshot())), { mounts })]) {
      const error = await shell.apply("/m").catch((error) => error);
      expect([error instanceof MountError, error.paths, error.isConflict]).toEqual([true, [`/m/${path}`], true]);
      expect([await listed(new Shell({ mounts })), await listed(shell)]).toEqual([before, own]);
    }
    await sh.apply("/m", { force: true });
    expect(await listed(new Shell({ mounts }))).toBe(own);
  });

  test("refuses a link that leads out of the directory, writing nothing", async () => {
    const { sh, source } = project();
    await sh.run("touch 0; ln -s /etc/passwd z");
    await expect(sh.apply("/m")).rejects.toThrow(/\/m\/z.*must stay inside/);
    expect(fs.readdirSync(source)).toEqual(["a", "d"]);
  });

  test("finds a conflict in a storage that does not look for them", async () => {
    const storage = mapStorage({ a: "1\n" });
    const sh = new Shell({ mounts: { "/m": { ...storage, write: async (path, bytes) => storage.set(path, bytes) } } });
    await sh.run("echo 2 >/m/a");
    storage.set("a", "3\n");
    await expect(sh.apply("/m")).rejects.toThrow("/m/a: it was changed");
  });
});

test("discard shows the source again, and gives back the room", async () => {
  const { sh } = project();
  const look = async () => (await sh.run(`${LIST}; df -B1 --output=used /`)).output;
  const before = await look();
  await sh.run("seq 1000 >a; rm -r d; mkdir e; chmod 700 .");
  await sh.discard("/m");
  expect([await look(), await sh.diff("/m")]).toEqual([before, ""]);
});

describe("approve", () => {
  test("sees the run's own changes before any reaches the disk, and the script runs once", async () => {
    const { sh, read } = project("rw");
    await sh.run("echo kept >/tmp/t");
    const approve = vi.fn(async () => read("a") === "one\n");
    const result = await sh.run("echo $((++n)); echo more >>a; printf K 1<>/tmp/t; mv d e", { approve });
    expect([result.stdout, result.approved, read("a"), read("e/b")]).toEqual(["1\n", true, "one\nmore\n", "two\n"]);
    const [[{ changes, diff }]] = approve.mock.calls;
    expect(changes).toEqual(result.changes);
    expect(diff.match(/^[-+].*/gm).join(" ")).toBe(
      "--- a/m/a +++ b/m/a +more --- a/m/d/b +++ /dev/null -two --- /dev/null +++ b/m/e/b +two --- a/tmp/t +++ b/tmp/t -kept +Kept",
    );
  });

  test.each([
    ["false", () => false, "not approved"],
    ["no answer", () => {}, "not approved"],
    ["an error", () => Promise.reject(new Error("offline")), "offline"],
  ])("%s undoes files and state", async (_, approve, message) => {
    const { sh, read } = project("rw");
    expect(await sh.run("v=1; rm a", { approve })).toMatchObject({
      exitCode: 126,
      approved: false,
      changes: [],
      stderr: expect.stringContaining(message),
    });
    expect([read("a"), (await sh.run("echo $v; cat a")).output]).toEqual(["one\n", "\none\n"]);
  });

  test("may ask for a mount's own diff", async () => {
    const { sh } = project();
    const approve = async () => (await sh.diff("/m")).startsWith("diff --git a/a b/a");
    expect((await sh.run("rm a", { approve })).approved).toBe(true);
  });

  test("is not asked if no file changed, and no job can change one later", async () => {
    const { sh, read } = project("rw");
    const approve = vi.fn();
    expect((await sh.run("(sleep 0.02; rm a) &", { approve })).stderr).toContain("jobs were stopped");
    await sh.run("sleep 0.06");
    expect([approve.mock.calls, read("a")]).toEqual([[], "one\n"]);
  });

  test("waits off the deadline, that of earlier jobs too", async () => {
    const sh = new Shell({ limits: { timeoutMs: 400 } });
    await sh.run("(sleep 0.05; echo job >j) &");
    const approve = () => new Promise((resolve) => setTimeout(resolve, 600, true));
    expect(await sh.run("touch f", { approve })).toMatchObject({ exitCode: 0, stderr: "" });
    expect((await sh.run("wait; cat f j")).output).toBe("job\n");
  });

  test.each(["signal", "close"])("the wait ends with %s, and the run is undone", async (how) => {
    const sh = new Shell();
    const controller = new AbortController();
    const approve = () => new Promise(() => (how === "close" ? sh.close() : controller.abort()));
    expect((await sh.run("touch f", { approve, signal: controller.signal })).exitCode).toBeGreaterThan(128);
    expect(sh.fs.readdirSync("/home/user")).toEqual([]);
  });

  test("what the host changes while a person decides is not overwritten", async () => {
    const { sh, source, read } = project("rw");
    const approve = () => fs.writeFileSync(join(source, "a"), "the host's\n") ?? true;
    expect(await sh.run("echo 1 >a", { approve })).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("/m/a"),
    });
    expect(read("a")).toBe("the host's\n");
  });
});

describe("two shells on one volume", () => {
  test.each([
    ["starts during it", 0],
    ["was already running", 1],
  ])("a dry run neither keeps its own write nor undoes that of a run that %s", async (_, first) => {
    const volume = Volume.fromJSON({ "/f": "0\n" });
    const [dry, other] = [new Shell({ fs: volume }), new Shell({ fs: volume })];
    const starts = [
      () => dry.run("echo dry >>/f; sleep 0.3; echo dry >>/f", { dryRun: true }),
      () => other.run("sleep 0.01; echo real >>/f; cat /f", { timeoutMs: 250 }),
    ];
    const results = await Promise.all([starts[first](), starts[1 - first]()]);
    expect([results[1 - first].output, volume.readFileSync("/f", "utf8")]).toEqual(["0\nreal\n", "0\nreal\n"]);
  });

  test("share its mounts", async () => {
    const { sh, mounts, read } = project("rw");
    await new Shell({ fs: sh.fs, mounts }).run("echo 1 >>/m/a");
    await sh.run("echo 2 >>a");
    expect(read("a")).toBe("one\n1\n2\n");
  });
});
