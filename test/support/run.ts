import { expect, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";
import { runInSandbox } from "./sandbox.js";

/** The options that mean something to the real bash. Any other makes a row memsh's own, as does a `limit`. */
const COMMON_OPTIONS = ["files", "stdin", "env"];

/** Matches a stderr that says something, for a row whose message is worded differently by the real tool. */
export const A_MESSAGE = expect.stringMatching(/\S/);

/** Runs a script in a new shell. Relative names in `files` are in the home directory. */
export function run(script, { files, stdin, ...options } = {}) {
  return new Shell({ files, ...options }).run(script, { stdin });
}

/**
 * Declares a test for each row of `[title, script, expected, options?]`. `expected` is the stdout of a run that
 * succeeds in silence, or an object to match against the result. `forAll` has options for every row.
 *
 * `npm run confirm` gives the same rows to the real tools, but for those whose option `own` says why they differ.
 */
export function scripts(rows, forAll = {}) {
  const runner = import.meta.env.MODE === "confirm" ? runInSandbox : run;
  for (const [title, script, expected, forRow] of rows) {
    const { own, ...options } = { ...forAll, ...forRow };
    const isOwn = own || expected.limit || Object.keys(options).some((name) => !COMMON_OPTIONS.includes(name));
    test(title, { tags: isOwn ? [] : ["real"] }, async () => {
      const { stdout, stderr, exitCode, limit } = await runner(script, options);
      const wanted = typeof expected === "string" ? { stdout: expected, stderr: "", exitCode: 0 } : expected;
      expect({ stdout, stderr, exitCode, limit }).toMatchObject(wanted);
    });
  }
}
