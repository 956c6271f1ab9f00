// Bundles the packages into dist/. Each dynamic import becomes a chunk of its own, loaded on first use.
import { cpSync, rmSync } from "node:fs";
import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: {
    index: "packages/shell/index.ts",
    server: "packages/server/index.ts",
    runtimes: "packages/runtimes/index.ts",
    memsh: "packages/cli/main.ts",
    "guest-worker": "packages/guests/worker/main.ts",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  packages: "external",
  // Plain assignment is faster than the semantics of class fields in Node 20.
  tsconfigRaw: { compilerOptions: { useDefineForClassFields: false, verbatimModuleSyntax: true } },
  logLevel: "warning",
});
// Go source, which `memsh plugin install go` compiles.
cpSync("packages/guests/go/planner", "dist/go-planner", { recursive: true });
