import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, expect, test } from "vitest";

const program = resolve("dist/memsh.js");
const folder = mkdtempSync(join(tmpdir(), "memsh-"));
afterAll(() => rmSync(folder, { recursive: true }));

function memsh(args, input = "") {
  return spawnSync(process.execPath, [program, ...args], { input, encoding: "utf8", cwd: folder });
}

test("runs a script from stdin, which its commands share", () => {
  expect(memsh([], "read v\ndata\necho $v $0\nexit 3\n")).toMatchObject({ stdout: "data memsh\n", status: 3 });
});

test("runs a file with arguments", () => {
  writeFileSync(join(folder, "s.sh"), '\ufeffecho "$0 $*"\r\ncat\r\n');
  expect(memsh(["s.sh", "-v", "010", "--", "x"], "in\n").stdout).toBe("s.sh -v 010 -- x\nin\n");
});

test("runs -c, and waits for its jobs", () => {
  expect(memsh(["-c", '(sleep 0.05; echo "$0 $1") &', "n", "a"])).toMatchObject({ stdout: "n a\n", status: 0 });
});

test("takes the options of set", () => {
  const result = memsh(["-euxo", "pipefail", "-c", "false | true; echo no"]);
  expect(result).toMatchObject({ stdout: "", stderr: "+ false\n+ true\n", status: 1 });
  expect(memsh(["-uc", "echo $unset"]).stderr).toContain("unbound variable");
});

test("ends quietly when its reader does", () => {
  const { stdout, stderr } = spawnSync("sh", ["-c", '"$0" "$1" -c yes | head -1', process.execPath, program], {
    encoding: "utf8",
  });
  expect([stdout, stderr]).toEqual(["y\n", ""]);
});

test("has a deadline, help and a version", () => {
  expect(memsh(["--timeout", "0.05", "-c", "sleep 9"]).status).toBe(124);
  expect(memsh(["--help"]).stdout).toContain("Usage: memsh");
  expect(memsh(["--version"]).stdout).toMatch(/^memsh \d/);
});

test.each([
  [["missing.sh"], 127, "cannot read missing.sh: no such file or directory"],
  [["-o", "bogus"], 2, 'not "bogus"'],
  [["--bogus"], 2, "unknown option --bogus"],
  [["-c"], 2, "--command needs a value"],
  [["--limit", "x=1"], 2, 'unknown limit "x"'],
])("names the fault in %j", (args, status, message) => {
  expect(memsh(args)).toMatchObject({ status, stderr: expect.stringContaining(message) });
});
