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

const pack = (bytes) => deflateRawSync(bytes).toString("base64");

/** Base64 in a module is the one form that every bundler takes along unasked. Deflated, it loads as quickly. */
function writeImportable(path, bytes) {
  const name = basename(path);
  const files = {
    "packed.js": `export default "${pack(bytes)}";\n`,
    js: `import packed from "./${name}.packed.js";\n${compile}\nexport default compile(packed);\n`,
    "workerd.js": `export { default } from "./${name}.wasm";\n`,
    wasm: bytes,
  };
  for (const [ending, content] of Object.entries(files)) writeFileSync(`${path}.${ending}`, content);
}

/** Gives a folder that `write` has filled, now or when the inputs were last the same. */
async function cached(name, inputs, write) {
  const hash = createHash("sha256");
  for (const input of [readFileSync(new URL(import.meta.url)), ...inputs]) hash.update(input);
  const [folder, draft] = [`${CACHE}/${name}/${hash.digest("hex")}`, `${CACHE}/${name}/draft`];
  if (existsSync(folder)) return folder;
  rmSync(`${CACHE}/${name}`, { recursive: true, force: true });
  for (const part of ["engines", "metered-engines"]) mkdirSync(`${draft}/${part}`, { recursive: true });
  await write(draft);
  renameSync(draft, folder);
  return folder;
}

/** Gives the files of other packages that went into them. */
export async function buildEngines() {
  // Node 20 cannot import TypeScript.
  const options = { entryPoints: ["packages/guests/build/engines.ts"], bundle: true, format: "esm", write: false };
  const [{ outputFiles }, runtime] = await Promise.all([build(options), buildJsRuntime()]);
  const [{ text }] = outputFiles;
  const tools = await import(`data:text/javascript,${encodeURIComponent(text)}`);
  const files = Object.values(tools.SOURCES).map((file) => `node_modules/${file}`);
  const sources = files.map((file) => readFileSync(file));
  const sortText = readFileSync("packages/guests/build/merge-sort.wat", "utf8");
  const bare = await cached("bare", [text, sortText, ...sources], async (folder) => {
    const wabt = await (await import("wabt")).default();
    const sort = wabt.parseWat("merge-sort.wat", sortText).toBinary({}).buffer;
    for (const [index, name] of Object.keys(tools.SOURCES).entries()) {
      writeImportable(`${folder}/engines/${name}`, tools.makeEngine(name, sources[index], "pausable", sort));
      writeFileSync(`${folder}/metered-engines/${name}.wasm`, tools.makeEngine(name, sources[index], "metered", sort));
    }
    const callbacks = tools.makeCallbacks();
    writeImportable(`${folder}/engines/callbacks`, callbacks);
    // It is so small that a second file and zlib would be most of its cost.
    const module = `export default new WebAssembly.Module(Uint8Array.of(${callbacks.join()}));\n`;
    writeFileSync(`${folder}/engines/callbacks.js`, module);
  });
  const js = await cached("js", [bare, JSON.stringify(runtime.sources)], (folder) => {
    const { layout, image } = tools.loadRuntime(readFileSync(`${bare}/metered-engines/js.wasm`), runtime.sources.core);
    const parts = Object.fromEntries(Object.entries(runtime.sources.parts).map(([name, part]) => [name, pack(part)]));
    const lines = Object.entries({ layout, image: pack(image), parts }).map(
      ([name, value]) => `export const ${name} = ${JSON.stringify(value)};\n`,
    );
    writeFileSync(`${folder}/engines/js-runtime.js`, lines.join(""));
  });
  for (const folder of [bare, js]) cpSync(folder, "dist", { recursive: true });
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
