// How esbuild is to resolve imports, for each target.
import { existsSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { resolve } from "node:path";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
/** A dependency for its types alone: Node spends more on finding and linking its many small files than on running them. */
const ALWAYS_BUNDLED = ["unbash"];
/** Native speed-ups, which their libraries try and then do without. */
const OPTIONAL_ADDONS = /^(cpu-features|bufferutil|utf-8-validate|@node-rs\/.*)$|\.node$/;

function packageOf(specifier) {
  return /^(@[^/]+\/)?[^/]+/.exec(specifier)[0];
}

/** Leaves `dependencies` to be installed. Every other library is bundled. */
export const nodeImports = {
  name: "node-imports",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /\/required\.cjs$/ }, () => ({ path: "./required.cjs", external: true }));
    onResolve({ filter: OPTIONAL_ADDONS }, ({ path }) => ({ path, namespace: "absent" }));
    onResolve({ filter: /^[^./]/ }, ({ path, kind }) => {
      if (kind === "entry-point") return undefined;
      if (isBuiltin(path)) return kind === "require-call" ? { path, namespace: "required" } : { path, external: true };
      const name = packageOf(path);
      return name in dependencies && !ALWAYS_BUNDLED.includes(name) ? { path, external: true } : undefined;
    });
    // An ES module has no `require`.
    onLoad({ filter: /./, namespace: "required" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule(${JSON.stringify(path)})`,
    }));
    onLoad({ filter: /./, namespace: "absent" }, () => ({ contents: 'throw new Error("not installed")' }));
  },
};

/** isomorphic-git imports seven libraries for functions that we never call. They are left out with those functions. */
export const unusedImports = {
  name: "unused-imports",
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, async ({ path, importer, resolveDir, kind }) =>
      /isomorphic-git[\\/]index\.js$/.test(importer)
        ? { path: (await bundler.resolve(path, { resolveDir, kind })).path, sideEffects: false }
        : undefined,
    );
  },
};

const STAND_INS = {
  buffer: "./packages/platform/stand-ins/buffer.ts",
  events: "events/",
  path: "path-browserify",
  process: "./packages/platform/stand-ins/process.ts",
  // Version 4 is over twice the size, and every page would load it.
  stream: "readable-stream-3",
  string_decoder: "string_decoder/",
  url: "./packages/platform/stand-ins/url.ts",
};

/** Gives libraries stand-ins for Node's modules. Our own code may have only `node:path`, which reaches no host. */
export const webImports = {
  name: "web-imports",
  setup(bundler) {
    bundler.onResolve({ filter: /^@jsonjoy\.com\/fs-snapshot$/ }, () => ({
      path: resolve("packages/platform/stand-ins/fs-snapshot.ts"),
    }));
    bundler.onResolve({ filter: /^(node:.*|\w+|process\/)$/ }, ({ path, importer, kind }) => {
      const name = path.replace(/^node:|\/$/, "");
      if (!isBuiltin(name)) return undefined;
      if (!isOurs({ importer }) || name === "path")
        return name in STAND_INS ? bundler.resolve(STAND_INS[name], { kind, resolveDir: resolve(".") }) : undefined;
      const text = `The web has no ${path}. Take it from packages/platform, or give this file a .web.ts twin.`;
      return { errors: [{ text }] };
    });
  },
};

/** The source that an import means. On the web that is `x.web.ts` for `x.js`, if there is one. */
export function sourceOf({ path, resolveDir }, target) {
  const file = resolve(resolveDir, path).replace(/\.js$/, ".ts");
  const twin = file.replace(/\.ts$/, ".web.ts");
  return target === "browser" && existsSync(twin) ? twin : file;
}

export function isOurs({ importer }) {
  return !importer.includes("node_modules");
}

export const twins = {
  name: "twins",
  setup({ onResolve }) {
    onResolve({ filter: /^\..*\.js$/ }, (found) => (isOurs(found) ? { path: sourceOf(found, "browser") } : undefined));
  },
};
