// Runs a script with the bundle loaded as Jest loads it: into a context of its own, by a linker that cannot take two
// imports at once. It needs --experimental-vm-modules.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { createContext, SourceTextModule, SyntheticModule } from "node:vm";

const context = createContext({ process, Buffer, URL, TextDecoder, setTimeout, clearTimeout, setImmediate });
const modules = new Map();
let isImporting = false;

function make(identifier) {
  if (!identifier.startsWith("node:")) {
    const initializeImportMeta = (meta) => Object.assign(meta, { url: identifier });
    const source = readFileSync(new URL(identifier), "utf8");
    return new SourceTextModule(source, { context, identifier, initializeImportMeta, importModuleDynamically: load });
  }
  const builtIn = process.getBuiltinModule(identifier);
  const fill = () => {
    for (const name of Object.keys(builtIn)) module.setExport(name, builtIn[name]);
  };
  const module = new SyntheticModule(Object.keys(builtIn), fill, { context });
  return module;
}

function find(specifier, { identifier }) {
  const url = new URL(specifier, identifier).href;
  if (!modules.has(url)) modules.set(url, make(url));
  return modules.get(url);
}

async function load(specifier, parent) {
  if (isImporting) throw new Error("two imports at once");
  isImporting = true;
  const module = find(specifier, parent);
  if (module.status === "unlinked") await module.link(find);
  await module.evaluate();
  isImporting = false;
  return module;
}

const { Shell } = (await load("index.js", { identifier: pathToFileURL("dist/").href })).namespace;
process.stdout.write((await new Shell().run(process.argv[2])).output);
