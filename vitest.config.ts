import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts", "examples/**/*.test.ts"],
    // Generous, because no test asserts on time and CI machines may be busy.
    testTimeout: 60_000,
    isolate: false,
    // The examples import the build, which should load as it does for users.
    server: { deps: { external: [/\/dist\//] } },
  },
});
