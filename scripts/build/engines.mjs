// Writes the guests' engines to dist/, once for all targets, and lets the sources import them as `engine:NAME`.
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { deflateRawSync } from "node:zlib";
import { build } from "esbuild";
import { buildJsRuntime } from "../bundle-js-runtime.mjs";

/** Rewriting the engines takes seconds, and they seldom change. */
const CACHE = "node_modules/.cache/memsh-engines";

/** Runs in the product, on Node. packages/platform/engine.ts does the same on the web. */
function compile(base64) {
  const { inflateRawSync } = process.getBuiltinModule("node:zlib");
  return new WebAssembly.Module(inflateRawSync(Buffer.from(base64, "base64"), { chunkSize: 2 ** 21 }));
}

/** Base64 in a module is the one form that every bundler takes along unasked. Deflated, it loads as quickly. */
function writeImportable(path, bytes) {
  const name = basename(path);
  const files = {
    "packed.js": `export default "${deflateRawSync(bytes).toString("base64")}";\n`,
    js: `import packed from "./${name}.packed.js";\n${compile}\nexport default compile(packed);\n`,
    "workerd.js": `export { default } from "./${name}.wasm";\n`,
    wasm: bytes,
  };
  for (const [ending, content] of Object.entries(files)) writeFileSync(`${path}.${ending}`, content);
}

/** Gives the files of other packages that went into them. */
export async function buildEngines() {
  // Node 20 cannot import TypeScript.
  const options = { entryPoints: ["packages/guests/build/engines.ts"], bundle: true, format: "esm", write: false };
  const [{ text }] = (await build(options)).outputFiles;
  const { SOURCES, makeCallbacks, makeEngine } = await import(`data:text/javascript,${encodeURIComponent(text)}`);
  const files = Object.values(SOURCES).map((file) => `node_modules/${file}`);
  const sources = files.map((file) => readFileSync(file));
  const hash = createHash("sha256");
  for (const input of [text, readFileSync(new URL(import.meta.url)), ...sources]) hash.update(input);
  const cached = `${CACHE}/${hash.digest("hex")}`;
  if (!existsSync(cached)) {
    const draft = `${CACHE}/draft`;
    rmSync(CACHE, { recursive: true, force: true });
    for (const folder of ["engines", "metered-engines"]) mkdirSync(`${draft}/${folder}`, { recursive: true });
    for (const [index, name] of Object.keys(SOURCES).entries()) {
      writeImportable(`${draft}/engines/${name}`, makeEngine(name, sources[index], "pausable"));
      writeFileSync(`${draft}/metered-engines/${name}.wasm`, makeEngine(name, sources[index], "metered"));
    }
    writeImportable(`${draft}/engines/callbacks`, makeCallbacks());
    renameSync(draft, cached);
  }
  // `cpSync` would fail if esbuild made the folder at the same moment.
  mkdirSync("dist", { recursive: true });
  cpSync(cached, "dist", { recursive: true });
  const runtime = await buildJsRuntime();
  writeFileSync("dist/engines/js-runtime.js", `export default ${JSON.stringify(runtime.sources)};\n`);
  return [...files, ...runtime.files];
}

/** On the web, package.json's `imports` picks the file. */
export function engines(target) {
  const directory = target === "browser" ? "../engines" : "./engines";
  return {
    name: "engines",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^engine:/ }, ({ path }) => {
        const name = path.slice("engine:".length);
        if (name === "js-runtime" || target === "node") return { path: `${directory}/${name}.js`, external: true };
        return { path: name, namespace: "engine" };
      });
      onResolve({ filter: /^#engines\// }, ({ path }) => ({ path, external: true }));
      onLoad({ filter: /./, namespace: "engine" }, ({ path }) => ({
        contents: `import shipped from "#engines/${path}";
          import { compileEngine } from "./packages/platform/engine.js";
          export default compileEngine(shipped);`,
        resolveDir: resolve("."),
      }));
    },
  };
}
