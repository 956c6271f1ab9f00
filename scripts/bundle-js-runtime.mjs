// Bundles the runtime of the `js` command, with the ports of Node's modules that it uses, for QuickJS to load: a core,
// and the parts that the core asks for when a script first needs them.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { build } from "esbuild";

const RUNTIME = resolve("packages/guests/js/runtime");

const COMMON = {
  write: false,
  bundle: true,
  platform: "browser",
  target: "es2022",
  // Names stay, since scripts see those of classes. Lines stay short, since QuickJS counts columns from their start.
  minifyWhitespace: true,
  lineLimit: 200,
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
};

const alias = {
  "node:buffer": "buffer",
  "node:events": "events",
  "node:path": "path-unified",
  "node:stream": "readable-stream",
  "node:string_decoder": "string_decoder",
  "node:util": "util",
};

/** The ports ask for these packages, and get the runtime's own globals. */
const ownGlobals = {
  name: "own-globals",
  setup(bundler) {
    bundler.onResolve({ filter: /^(process\/?|abort-controller)$/ }, ({ path }) => ({ path, namespace: "global" }));
    bundler.onLoad({ filter: /./, namespace: "global" }, ({ path }) => ({
      contents: `module.exports = globalThis${path.startsWith("process") ? ".process" : ""}`,
    }));
  },
};

/** The port's constructor drops its options, which runtime/events.ts needs. */
const emitterOptions = {
  name: "emitter-options",
  setup(bundler) {
    bundler.onLoad({ filter: /node_modules.events.events\.js$/ }, ({ path }) => {
      const [source, call] = [readFileSync(path, "utf8"), "EventEmitter.init.call(this)"];
      if (!source.includes(call)) throw new Error("events has changed: find where its constructor calls init");
      return { contents: source.replace(call, "EventEmitter.init.apply(this, arguments)") };
    });
  },
};

/** A part shares the core's files and Node's modules: runtime/parts.ts gives it them. */
const sharedCore = {
  name: "shared-core",
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path, importer, kind, resolveDir }) => {
      // unenv's modules for sockets import each other.
      const isOwn = importer.includes("unenv") && !/^node:(buffer|events|path|querystring|stream)$/.test(path);
      return isOwn
        ? bundler.resolve(path.replace("node:", "unenv/node/"), { kind, resolveDir })
        : { path, external: true };
    });
    bundler.onResolve({ filter: /^util\/$/ }, () => ({ path: "node:util", external: true }));
    bundler.onResolve({ filter: /^\.\./ }, ({ path, resolveDir }) =>
      dirname(resolve(resolveDir, path)) === RUNTIME ? { path: basename(path, ".js"), external: true } : undefined,
    );
  },
};

/** Gives the source of the core and of each part, and the files that went into them. */
export async function buildJsRuntime() {
  const entries = readdirSync(`${RUNTIME}/parts`).filter((name) => name.endsWith(".ts"));
  const [core, parts] = await Promise.all([
    build({
      ...COMMON,
      entryPoints: [`${RUNTIME}/main.ts`],
      format: "iife",
      globalName: "runtime",
      banner: { js: "(function (hostFunction) {" },
      footer: { js: "return runtime.enter; })" },
      alias,
      plugins: [ownGlobals, emitterOptions],
    }),
    build({
      ...COMMON,
      entryPoints: entries.map((name) => `${RUNTIME}/parts/${name}`),
      outdir: "parts",
      format: "cjs",
      banner: { js: '(function (module, require) { "use strict";' },
      footer: { js: "})" },
      plugins: [sharedCore],
    }),
  ]);
  return {
    sources: {
      core: core.outputFiles[0].text,
      parts: Object.fromEntries(parts.outputFiles.map(({ path, text }) => [basename(path, ".js"), text])),
    },
    files: [core, parts].flatMap(({ metafile }) => Object.keys(metafile.inputs)),
  };
}
