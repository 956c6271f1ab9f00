import { defineConfig } from "vitest/config";

// vitest awaits each module that it imports, and so takes one that exports `then` for a promise.
const hideThen = {
  name: "hide-then",
  transform(code: string, id: string): { code: string; map: null } {
    const renamed = id.endsWith("/awaitable.ts")
      ? `${code.replace("export function then(", "function then(")}\nexport { then as $then };`
      : code.replace(/^(import \{[^}]*?)\bthen\b/gm, "$1$$then as then");
    return { code: renamed, map: null };
  },
};

export default defineConfig({
  plugins: [hideThen],
  test: {
    include: ["test/**/*.test.ts", "examples/**/*.test.ts"],
    // Generous, because no test asserts on time and CI machines may be busy.
    testTimeout: 60_000,
    isolate: false,
    // The examples import the build, which should load as it does for users.
    server: { deps: { external: [/\/dist\//] } },
  },
});
