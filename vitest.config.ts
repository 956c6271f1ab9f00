import { resolve } from "node:path";
import { defineConfig, mergeConfig } from "vitest/config";
import { Confirmations } from "./test/support/confirmations.js";

const ENGINES = { find: /^engine:(.*)/, replacement: `${resolve("dist/engines")}/$1.js` };
const CORE = ["text", "system", "interpreter", "commands"];
const CORE_TESTS = CORE.map((name) => `test/${name}/**/*.test.ts`);
/** These reach the parts of the core that serve mounts, sockets, terminals and stored sessions. */
const OUTER_TESTS = ["test/{shell,network}/**/*.test.ts", "test/{terminal/session,server/cron,server/journal}.test.ts"];
const ALL_TESTS = ["test/**/*.test.ts", "examples/**/*.test.ts"];
const GUEST_TESTS = [
  "test/commands/data/{jq,sqlite,yq}*.test.ts",
  "test/commands/languages/{js,lua}*.test.ts",
  "test/guests/runners.test.ts",
];

const sourcesOf = (name: string) => `packages/${name}/**/*.ts`;

/** `workers` takes the place of the runner in packages/guests/host/workers.ts. */
function project(name: string, include: string[], workers?: string) {
  const alias = workers === undefined ? [] : [{ find: /^\.\/workers\.js$/, replacement: resolve(workers) }];
  const test = {
    name,
    include,
    // Generous, because no test asserts on time and CI machines may be busy.
    testTimeout: 60_000,
    isolate: false,
    tags: [{ name: "real" }],
    // The examples import the build, which should load as it does for users.
    server: { deps: { external: [/\/dist\//] } },
  };
  return { resolve: { alias: [ENGINES, ...alias] }, test };
}

/** The core's tests. Of the themes that start engines and real programs, and so take the most time, only `tables/`. */
const quick = mergeConfig(project("node", CORE_TESTS), {
  test: { exclude: ["test/commands/{git,data,languages}/*.test.ts"] },
});

/** The rows of `scripts` go to the real tools, and no other test runs. Real processes race, so a row has three tries. */
const confirm = mergeConfig(project("real", ALL_TESTS), {
  test: { tagsFilter: ["real"], retry: 2, globalSetup: "test/support/sandbox.ts", reporters: [new Confirmations()] },
});

/** Only tests that assert results count, so not test/fuzz or test/huge, which check that nothing breaks. */
const coverage = mergeConfig(project("node", [...CORE_TESTS, ...OUTER_TESTS]), {
  test: {
    coverage: {
      enabled: true,
      include: CORE.map(sourcesOf),
      thresholds: Object.fromEntries(CORE.map((name) => [sourcesOf(name), { lines: 90 }])),
      reporter: ["text-summary", "html", "json"],
      reportsDirectory: "node_modules/.cache/coverage",
    },
  },
});

const projects = [
  project("node", ALL_TESTS),
  project("no threads", GUEST_TESTS, "packages/guests/host/workers.web.ts"),
  project("workers", GUEST_TESTS, "test/guests/eager-workers.ts"),
];

export default defineConfig(({ mode }) =>
  // Vitest would leave one core idle, which is half of a small machine.
  mergeConfig({ quick, confirm, coverage }[mode] ?? { test: { projects } }, { test: { maxWorkers: "100%" } }),
);
