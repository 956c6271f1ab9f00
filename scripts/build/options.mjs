// esbuild's options that several builds share.
import { resolve } from "node:path";
import { entryPoints } from "../entries.mjs";
import { chunks } from "./chunks.mjs";
import { engines } from "./engines.mjs";
import { twins, webImports } from "./plugins.mjs";

export const COMMON = {
  bundle: true,
  splitting: true,
  format: "esm",
  // Less text starts faster. Names stay, for stack traces and profiles.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  // LICENSES.txt has them whole.
  legalComments: "none",
  // Plain assignment is faster than the semantics of class fields in Node 20.
  tsconfigRaw: { compilerOptions: { useDefineForClassFields: false, verbatimModuleSyntax: true } },
  metafile: true,
  logLevel: "warning",
};

export function forWeb() {
  return {
    ...COMMON,
    outdir: "dist/browser",
    platform: "browser",
    target: "es2023",
    // An application for the web is minified anyway, and this saves an install a megabyte.
    minifyIdentifiers: true,
    entryPoints: entryPoints("browser"),
    inject: [resolve("packages/platform/stand-ins/globals.ts")],
    define: { global: "globalThis" },
    plugins: [engines("browser"), chunks("browser"), twins, webImports],
  };
}
