import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";

test.each([
  ["app.mjs", "2 /cart\nreport.txt has 14 bytes\n"],
  ["host-program.mjs", "bad.js broken\ngood.js ok\n"],
  ["plugin.mjs", "    HELLO\n"],
])("examples/%s", (name, expected) => {
  expect(execFileSync(process.execPath, [`examples/${name}`], { encoding: "utf8" })).toBe(expected);
});
