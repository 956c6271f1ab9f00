import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

const [, loader] = /"\.\/(chunk-\w+\.js)"/.exec(readFileSync("dist/index.js", "utf8"));
const PROGRAM = `
  import { Shell } from "memsh";
  import { compiledShell } from "./dist/${loader}";
  const { stdout } = await new Shell().run("echo works | tr a-z A-Z");
  process.stdout.write(compiledShell.cachedDataRejected + " " + stdout);`;

const start = (...flags) =>
  execFileSync(process.execPath, [...flags, "--input-type=module", "-e", PROGRAM], { encoding: "utf8" });

test("the Node that built the bundle takes its bytecode", () => {
  expect(start()).toBe("false WORKS\n");
});

test("an engine that rejects the bytecode runs the source", () => {
  expect(start("--no-opt")).toBe("true WORKS\n");
});

test("it works in the context of a test runner such as Jest", () => {
  const flags = ["--experimental-vm-modules", "--no-warnings"];
  const script = "printf 'a\\nb\\n' | tac | head -n 1; cat missing; echo $?";
  expect(execFileSync(process.execPath, [...flags, "test/support/in-context.mjs", script], { encoding: "utf8" })).toBe(
    "b\ncat: missing: No such file or directory\n1\n",
  );
});
