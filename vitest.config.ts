import { resolve } from "node:path";
import { defineConfig } from "vitest/config";
import { Confirmations } from "./test/support/reporters.js";

const ENGINES = { find: /^engine:(.*)/, replacement: `${resolve("dist/engines")}/$1.js` };
const ALL_TESTS = ["test/**/*.test.ts", "examples/**/*.test.ts"];
const GUEST_TESTS = [
  "test/commands/data/{jq,sqlite,yq}*.test.ts",
  "test/commands/languages/{js,lua}*.test.ts",
  "test/guests/runners.test.ts",
];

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

/** `npm run confirm`: the rows of `scripts` go to the real tools, and no other test runs. */
function confirming() {
  const { resolve, test } = project("real", ALL_TESTS);
  // Real processes race, where ours have one order.
  return { resolve, test: { ...test, tagsFilter: ["real"], retry: 2, reporters: [new Confirmations()] } };
}

function testing() {
  const projects = [
    project("node", ALL_TESTS),
    project("no threads", GUEST_TESTS, "packages/guests/host/workers.web.ts"),
    project("workers", GUEST_TESTS, "test/guests/eager-workers.ts"),
  ];
  return { test: { projects } };
}

export default defineConfig(({ mode }) => (mode === "confirm" ? confirming() : testing()));
