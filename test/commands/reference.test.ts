import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { themes } from "../../packages/commands/index.js";
import { interpreterPrograms } from "../../packages/interpreter/index.js";
import { commandReference } from "../../scripts/command-reference.js";
import { run } from "../support/run.js";

test("docs/commands.md is current (if not, run `npm run docs`)", { timeout: 60_000 }, async () => {
  expect(readFileSync("docs/commands.md", "utf8")).toBe(await commandReference());
});

// POSIX has `test --help` be a test of that word.
const names = [...Object.values(themes), interpreterPrograms].flatMap(Object.keys).filter((name) => name !== "test");

test.each(names)("%s --help", async (name) => {
  const { stdout, stderr, exitCode } = await run(`/usr/bin/${name} --help`);
  expect({ stderr, exitCode }).toEqual({ stderr: "", exitCode: 0 });
  expect(stdout).toMatch(/^usage: /im);
  expect(stdout).toContain(name);
});

test("every builtin has help", async () => {
  const script = `for name in $(compgen -b); do [[ $(help "$name") == "$name: "* ]] || echo "$name"; done; compgen -b | grep -cx cd`;
  expect(await run(script)).toMatchObject({ stdout: "1\n", stderr: "" });
});
