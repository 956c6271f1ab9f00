import { expect, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";

/** Runs a script in a new shell. Relative names in `files` are in the home directory. */
export function run(script, { files, stdin, ...options } = {}) {
  return new Shell({ files, ...options }).run(script, { stdin });
}

/**
 * Declares a test for each row of `[title, script, expected, options?]`. `expected` is the stdout of a run that
 * succeeds in silence, or an object to match against the result.
 */
export function scripts(rows) {
  test.for(rows)("%s", async ([, script, expected, options]) => {
    const { stdout, stderr, exitCode, limit } = await run(script, options);
    const wanted = typeof expected === "string" ? { stdout: expected, stderr: "", exitCode: 0 } : expected;
    expect({ stdout, stderr, exitCode, limit }).toMatchObject(wanted);
  });
}
