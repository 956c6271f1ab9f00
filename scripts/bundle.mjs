// Bundles the packages into dist/, for Node and for the web. Each dynamic import becomes a chunk, loaded on first use.
// `node scripts/bundle.mjs node` builds that target alone.
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { chunks } from "./build/chunks.mjs";
import { buildEngines, engines } from "./build/engines.mjs";
import { licencesOf } from "./build/licences.mjs";
import { COMMON, forWeb } from "./build/options.mjs";
import { buildPage } from "./build/page.mjs";
import { nodeImports, unusedImports } from "./build/plugins.mjs";
import { entryPoints } from "./entries.mjs";

const COPIES = {
  // Go source, which `memsh plugin install go` compiles.
  "packages/guests/go/planner": "go-planner",
  "packages/guests/python/library": "python-library",
};

function forNode() {
  const options = {
    ...COMMON,
    outdir: "dist",
    platform: "node",
    target: "node20",
    alias: {
      // These libraries take switches for their own debugging from the host's environment. yaml's portable build has none.
      yaml: "./node_modules/yaml/browser/index.js",
      // Its build for Node is CommonJS, from which what is unused cannot be left out.
      "isomorphic-git": "./node_modules/isomorphic-git/index.js",
    },
    define: { "process.env.IGNORE_TEST_WIN32": "undefined" },
  };
  const commonJs = { ...options, format: "cjs", splitting: false, outExtension: { ".js": ".cjs" } };
  const programs = {
    "session-worker": "packages/server/threads/worker.ts",
    "serve-setup": "packages/cli/serve-setup.ts",
    memsh: "packages/cli/main.ts",
  };
  return [
    {
      ...options,
      entryPoints: { ...entryPoints("node"), ...programs },
      plugins: [engines("node"), chunks("node"), nodeImports, unusedImports],
    },
    // A guest's worker has no use for the shell.
    {
      ...options,
      entryPoints: { "guest-worker": "packages/guests/worker/main.ts" },
      plugins: [engines("node"), nodeImports],
    },
    // As its 35 files, memfs's tree would take longer to load than a first script takes to run.
    { ...commonJs, entryPoints: { "memfs-core": "@jsonjoy.com/fs-core" } },
    {
      ...commonJs,
      entryPoints: ["packages/platform/required.cjs"],
      alias: { "@jsonjoy.com/fs-core": "./memfs-core.cjs" },
      external: ["./memfs-core.cjs", "memfs", "re2js"],
    },
  ];
}

const targets = process.argv.length > 2 ? process.argv.slice(2) : ["node", "browser"];
rmSync("dist", { recursive: true, force: true });
const builds = targets.flatMap((target) => (target === "node" ? forNode() : forWeb()));
const [engineFiles, ...results] = await Promise.all([
  buildEngines(),
  buildPage("packages/server/web", "dist/web"),
  ...builds.map((options) => build(options)),
]);
for (const [from, to] of Object.entries(COPIES)) cpSync(from, `dist/${to}`, { recursive: true });
const used = [
  ...Object.keys(COPIES),
  ...engineFiles,
  ...results.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
];
writeFileSync("dist/LICENSES.txt", licencesOf(used));
