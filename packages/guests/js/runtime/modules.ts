// CommonJS, and the sources that QuickJS asks for as it links ES modules.
import { dirname } from "node:path";
import { builtins } from "./builtins.js";
import { evaluate, withCode } from "./host.js";
import { forgetModuleFailure } from "./loop.js";
import { defineGlobals } from "./process.js";
import { declaredType, readJson, readSource, resolveModule } from "./resolve.js";
import { fileURLToPath, pathToFileURL } from "./url.js";

/** The global through which the source of an ES module reaches the runtime. */
const BRIDGE = "__memsh__";

const cache: Record<string, Module> = Object.create(null);
let mainModule: Module | undefined;

export class Module {
  exports: unknown = {};
  loaded = false;
  readonly path: string;
  readonly require: (specifier: string) => unknown;

  constructor(
    readonly id: string,
    readonly filename: string,
  ) {
    this.path = dirname(filename);
    this.require = createRequire(filename);
  }
}

export function createRequire(from: unknown): (specifier: string) => unknown {
  const parent = String(from).startsWith("file:") ? fileURLToPath(String(from)) : String(from);
  const resolve = (specifier: string): string => resolveModule(specifier, parent, "require");
  const require = Object.assign((specifier: string) => load(resolve(specifier)), { resolve, cache });
  return Object.defineProperty(require, "main", { enumerable: true, get: () => mainModule });
}

const withoutShebang = (source: string): string => source.replace(/^#!/, "//");

/** The wrapper shares the first line, so that line numbers stay true. */
export function compile(source: string, path: string): (...args: unknown[]) => void {
  const wrapped = `(function (exports, require, module, __filename, __dirname) {${withoutShebang(source)}\n})`;
  return evaluate(wrapped, path) as () => void;
}

/** Code of no declared type is an ES module if it has the words of one, and is not valid CommonJS. */
export function isModule(source: string, type: string | undefined): boolean {
  if (type !== undefined || !/\b(?:import|export|await)\b/.test(source)) return type === "module";
  try {
    compile(source, "");
    return false;
  } catch {
    return true;
  }
}

function execute(module: Module, source: string): unknown {
  const { filename, exports } = module;
  cache[filename] = module;
  try {
    compile(source, filename).call(exports, exports, module.require, module, filename, module.path);
    module.loaded = true;
  } finally {
    if (!module.loaded) delete cache[filename];
  }
  return module.exports;
}

export function evaluateModule(source: string, path: string): unknown {
  try {
    return evaluate(source, path, true);
  } catch (error) {
    forgetModuleFailure(error);
    throw error;
  }
}

function requireModule(path: string): unknown {
  const result = evaluateModule(`import * as all from ${JSON.stringify(path)}; export { all };`, `${path}?required`);
  if (!(result instanceof Promise)) return (result as { all: unknown }).all;
  const message = `require() cannot be used on ${path}, which awaits at its top level. Use import() instead.`;
  throw withCode(new Error(message), "ERR_REQUIRE_ASYNC_MODULE");
}

function load(path: string): unknown {
  if (path.startsWith("node:")) return builtins.get(path.slice("node:".length));
  if (path in cache) return cache[path].exports;
  const module = new Module(path, path);
  if (path.endsWith(".json")) module.exports = readJson(path);
  else {
    const source = readSource(path);
    if (!isModule(source, declaredType(path))) return execute(module, source);
    module.exports = requireModule(path);
  }
  cache[path] = Object.assign(module, { loaded: true });
  return module.exports;
}

export function runCommonJs(source: string, path: string): void {
  mainModule = new Module(".", path);
  execute(mainModule, source);
}

/** QuickJS leaves `import.meta` empty, so a module that uses it starts by filling it. */
export function moduleSource(source: string, path: string): string {
  const start = source.includes("import.meta") ? `${BRIDGE}.describe(import.meta, ${JSON.stringify(path)});` : "";
  return start + withoutShebang(source);
}

/** The source of an ES module: the file's own, or one that exports what `require` gives. */
export function loadModule(path: string): string {
  if (!path.startsWith("node:") && !path.endsWith(".json")) {
    const source = readSource(path);
    if (isModule(source, declaredType(path))) return moduleSource(source, path);
  }
  const exports = load(path);
  const keys = path.endsWith(".json") || Object(exports) !== exports ? [] : Object.keys(exports as object);
  const names = keys.filter((name) => name !== "default" && /^[A-Za-z_$][\w$]*$/.test(name));
  const bindings = names.map((name) => `const _${name} = all.${name}; export { _${name} as ${name} };`);
  return `const all = ${BRIDGE}.load(${JSON.stringify(path)}); export default all; ${bindings.join(" ")}`;
}

function describe(meta: object, path: string): void {
  const resolve = (specifier: string): string => {
    const found = resolveModule(specifier, path, "import");
    return found.startsWith("node:") ? found : pathToFileURL(found).href;
  };
  Object.assign(meta, { dirname: dirname(path), filename: path, resolve, url: pathToFileURL(path).href });
}

builtins.set("module", { createRequire, builtinModules: [...builtins.keys(), "module"].sort() });
defineGlobals({ [BRIDGE]: { load, describe } });
