// Which file a specifier names, by Node's rules.
import { basename, dirname, join, resolve } from "node:path";
import { builtins } from "./builtins.js";
import { operations, readFile, status } from "./fs-sync.js";
import { withCode } from "./host.js";
import { fileURLToPath } from "./url.js";

export type Condition = "require" | "import";

interface Manifest {
  type?: string;
  main?: string;
  exports?: unknown;
}

/** Node's own modules that are left out, so that asking for one is not taken for a missing package. */
const ABSENT =
  /^(?:node:.*|async_hooks|cluster|dgram|dns|https?|http2|inspector|net|querystring|repl|tls|v8|vm|wasi|worker_threads|zlib)$/;

const manifests = new Map<string, Manifest>();

const isFile = (path: string): boolean => status(path, true, { throwIfNoEntry: false })?.isFile() ?? false;

export const readSource = (file: string | number): string => readFile(file, "source") as string;

export function readJson(path: string): unknown {
  try {
    return JSON.parse(readSource(path));
  } catch (error) {
    throw error instanceof SyntaxError ? new SyntaxError(`${path}: ${error.message}`) : error;
  }
}

function manifestOf(directory: string): Manifest | undefined {
  const path = join(directory, "package.json");
  if (!manifests.has(path) && isFile(path)) manifests.set(path, Object(readJson(path)));
  return manifests.get(path);
}

function* ancestors(directory: string): Generator<string> {
  for (let at = directory; at !== "/"; at = dirname(at)) yield at;
  yield "/";
}

/** "module" or "commonjs", if the file's name or its package says so. */
export function declaredType(path: string): string | undefined {
  if (/\.[cm]js$/.test(path)) return path.endsWith(".mjs") ? "module" : "commonjs";
  for (const directory of ancestors(dirname(path))) {
    const manifest = manifestOf(directory);
    if (manifest !== undefined || basename(directory) === "node_modules") return manifest?.type;
  }
  return undefined;
}

function findFile(path: string): string | undefined {
  return [path, `${path}.js`, `${path}.json`].find(isFile);
}

function findFileOrDirectory(path: string): string | undefined {
  const file = findFile(path);
  if (file !== undefined) return file;
  const main = join(path, manifestOf(path)?.main ?? "index");
  return findFile(main) ?? findFile(join(main, "index")) ?? findFile(join(path, "index"));
}

function chooseTarget(target: unknown, condition: Condition): string | undefined {
  if (typeof target === "string") return target;
  return Object.entries(Object(target))
    .filter(([key]) => Array.isArray(target) || [condition, "node", "default"].includes(key))
    .map(([, choice]) => chooseTarget(choice, condition))
    .find((choice) => choice !== undefined);
}

function findExport(exports: unknown, subpath: string, condition: Condition): string | undefined {
  const hasSubpaths = Object.keys(Object(exports))[0]?.startsWith(".");
  const table = new Map<string, unknown>(hasSubpaths ? Object.entries(Object(exports)) : [[".", exports]]);
  if (table.has(subpath)) return chooseTarget(table.get(subpath), condition);
  for (const pattern of [...table.keys()].sort((a, b) => b.indexOf("*") - a.indexOf("*"))) {
    const [prefix, suffix] = pattern.split("*");
    if (suffix === undefined || !subpath.startsWith(prefix) || !subpath.endsWith(suffix)) continue;
    const match = subpath.slice(prefix.length, subpath.length - suffix.length);
    return chooseTarget(table.get(pattern), condition)?.replaceAll("*", () => match);
  }
  return undefined;
}

function findPackage(specifier: string, from: string, condition: Condition): string | undefined {
  const name = specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
  for (const directory of ancestors(from)) {
    const root = join(directory, "node_modules", name);
    const { exports } = manifestOf(root) ?? {};
    const subpath = `.${specifier.slice(name.length)}`;
    const target = exports ? findExport(exports, subpath, condition) : subpath;
    const found = target === undefined ? undefined : findFileOrDirectory(join(root, target));
    if (found !== undefined || exports) return found;
  }
  return undefined;
}

/** Gives a real path, or `node:` and the name of a builtin. */
export function resolveModule(specifier: string, parent: string, condition: Condition): string {
  const name = specifier.replace(/^node:/, "");
  if (builtins.has(name)) return `node:${name}`;
  if (ABSENT.test(specifier)) {
    throw withCode(new Error(`The module '${specifier}' is not available in memsh`), "ERR_UNKNOWN_BUILTIN_MODULE");
  }
  const from = resolve(dirname(parent));
  const path = specifier.startsWith("file:") ? fileURLToPath(specifier) : specifier;
  const isPath = /^(?:\/|\.\.?(?:\/|$))/.test(path);
  const found = isPath ? findFileOrDirectory(resolve(from, path)) : findPackage(path, from, condition);
  if (found !== undefined) return operations.realpath(found);
  if (condition === "require") throw withCode(new Error(`Cannot find module '${specifier}'`), "MODULE_NOT_FOUND");
  throw withCode(new Error(`Cannot find module '${specifier}' imported from ${parent}`), "ERR_MODULE_NOT_FOUND");
}
