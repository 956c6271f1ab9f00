import { expect } from "vitest";
import { listPlugins } from "../../packages/runtimes/install/index.js";
import { scripts } from "../support/run.js";

/** Says so if it is not. */
export function isInstalled(runtime) {
  const found = listPlugins().some(({ name, state }) => name === runtime && state === "installed");
  if (!found) console.warn(`skipping the tests of ${runtime}; to run them: memsh plugin install ${runtime}`);
  return found;
}

/** Declares rows as `scripts` does, for a shell with a plugin. */
export function scriptsWith(plugin, rows) {
  scripts(
    rows.map(([title, script, expected, options]) => [title, script, expected, { plugins: [plugin], ...options }]),
  );
}

export const failure = (exitCode, text) => ({ exitCode, stdout: "", stderr: expect.stringContaining(text) });
