// Half of a start goes on parsing the shell's code, and Node has no code cache for ES modules. So the chunk that holds
// it becomes a plain script, V8's bytecode for that is saved beside it, and a small module loads the two. Another
// version of V8 rejects the bytecode, and parses the script as usual.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const IMPORT = /\bimport\s*\{([^}]*)\}\s*from\s*"node:\w+";/g;
const EXPORT = /\bexport\s*\{([^}]*)\};\s*$/;
/** What this runs is compiled beforehand too. */
const EVERYDAY = `f() { local a=$1; [ -n "$a" ] && printf '%s\\n' "\${a%x}"; }
for i in 1 2; do if [[ $i == 1 ]]; then f $((i + 1)); else x=$(echo "$i"); fi; done > f
mkdir d; cd d; cat ../f* | while read -r line; do case $line in *) echo "$line" | grep -q '[0-9]';; esac; done`;

/** The pairs of a list such as `a, b as c`. */
function bindings(list) {
  return list
    .split(",")
    .map((item) => item.trim().split(/\s+as\s+/))
    .map(([from, to = from]) => [from, to]);
}

function loader(imports, parameters, names) {
  return `${imports.join("\n")}
const { readFileSync } = process.getBuiltinModule("fs");
const { Script, runInThisContext } = process.getBuiltinModule("vm");
const filename = process.getBuiltinModule("url").fileURLToPath(new URL("./shell.js", import.meta.url));
const cachedData = readFileSync(new URL("./shell.bytecode", import.meta.url));
const source = readFileSync(filename, "utf8");
export const compiledShell = new Script(source, { filename, cachedData });
// A test runner may load modules in a context of its own, whose Promise and Error the shell must share.
const start = runInThisContext("Object") === Object ? compiledShell.runInThisContext() : (0, eval)(source);
export const { ${names.join(", ")} } = start(import.meta.url, (chunk) => import(chunk), ${parameters.join(", ")});
`;
}

const [, chunk] = /from\s*"\.\/(chunk-\w+\.js)"/.exec(readFileSync("dist/index.js", "utf8"));
const code = readFileSync(`dist/${chunk}`, "utf8");
const imports = [...code.matchAll(IMPORT)];
const parameters = imports.flatMap(([, list]) => bindings(list).map(([, local]) => local));
const exported = bindings(EXPORT.exec(code)[1]);
const body = code
  .replace(IMPORT, "")
  .replace(EXPORT, `return{${exported.map(([local, name]) => `${name}:${local}`)}}`)
  .replaceAll("import.meta.url", "moduleUrl")
  .replace(/\bimport\((?=\s*")/g, "importChunk(");
writeFileSync("dist/shell.js", `(function(moduleUrl,importChunk,${parameters}){"use strict";${body}\n})`);
writeFileSync("dist/shell.bytecode", "");
writeFileSync(
  `dist/${chunk}`,
  loader(
    imports.map(([statement]) => statement),
    parameters,
    exported.map(([, name]) => name),
  ),
);

const { Shell } = await import(pathToFileURL("dist/index.js"));
const { stderr } = await new Shell().run(EVERYDAY, { args: [] });
if (stderr !== "") throw new Error(`the bundle does not work: ${stderr}`);
const { compiledShell } = await import(pathToFileURL(`dist/${chunk}`));
writeFileSync("dist/shell.bytecode", compiledShell.createCachedData());
