// Builds the playground into site/, or into --out FOLDER, once dist/ has been bundled. --serve also serves it locally.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { build, context } from "esbuild";
import { Shell } from "../dist/index.js";
import { forWeb } from "./build/options.mjs";
import { buildPage } from "./build/page.mjs";

const SOURCE = "packages/playground";

/** What the package leaves to an application's bundler. */
const builtEngines = {
  name: "built-engines",
  setup({ onResolve }) {
    onResolve({ filter: /^engine:js-runtime$/ }, () => ({ path: resolve("dist/engines/js-runtime.js") }));
    onResolve({ filter: /^#engines\// }, ({ path }) => ({ path: resolve(`dist/${path.slice(1)}.packed.js`) }));
  },
};

async function packSample() {
  const files = readdirSync(`${SOURCE}/sample`).map((name) => [name, readFileSync(`${SOURCE}/sample/${name}`)]);
  const shell = new Shell({ cwd: "/home/user/bakery", files: Object.fromEntries(files), throwOnError: true });
  return (await shell.run(readFileSync(`${SOURCE}/pack-sample.sh`))).stdoutBytes;
}

const { out = "site", serve } = parseArgs({ options: { out: { type: "string" }, serve: { type: "boolean" } } }).values;
const web = forWeb();
// Another folder may have files that are not ours.
if (out === "site") rmSync(out, { recursive: true, force: true });
const [sample] = await Promise.all([
  packSample(),
  buildPage(`${SOURCE}/web`, out),
  build({
    ...web,
    entryPoints: { worker: `${SOURCE}/worker.ts` },
    outdir: `${out}/assets`,
    plugins: [builtEngines, ...web.plugins],
  }),
]);
writeFileSync(`${out}/assets/sample.tar`, sample);
cpSync("dist/LICENSES.txt", `${out}/LICENSES.txt`);
console.log(`The playground is in ${out}/. Any static host can serve it.`);
if (serve) {
  const { port } = await (await context({})).serve({ servedir: out, host: "127.0.0.1" });
  console.log(`Open http://127.0.0.1:${port}/`);
}
