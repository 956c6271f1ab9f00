import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

/** Builds the terminal's page around a folder's `main.js` and `part.html`. Gives esbuild's result. */
export async function buildPage(folder, outdir) {
  const result = await build({
    entryPoints: { "assets/terminal": `${folder}/main.js` },
    outdir,
    bundle: true,
    format: "esm",
    target: "es2023",
    minify: true,
    legalComments: "none",
    metafile: true,
    logLevel: "warning",
  });
  const [page, part] = ["packages/terminal/page/index.html", `${folder}/part.html`].map((file) =>
    readFileSync(file, "utf8"),
  );
  writeFileSync(`${outdir}/index.html`, page.split("<!-- part.html -->").join(part));
  return result;
}
