// Where plugins are kept: a directory for each, with a manifest. Names that start with a dot are work in progress.
import { homedir } from "node:os";
import { join, resolve } from "node:path";

// An `import` of node:fs would also load its streams and promises, which takes milliseconds at every start.
const { existsSync, readdirSync, readFileSync } = process.getBuiltinModule("node:fs");

export interface HomeOptions {
  /** By default MEMSH_HOME, or else ~/.memsh. */
  home?: string;
}

export interface Manifest {
  version: string;
  revision: number;
}

export const MANIFEST_FILE = "manifest.json";
/** The module of a plugin that is one WebAssembly program. */
export const PROGRAM_FILE = "program.wasm";
export const PLUGIN_NAME = /^\w[\w.+-]*$/;

export function pluginsDirectory({ home }: HomeOptions): string {
  return resolve(home || process.env.MEMSH_HOME || join(homedir(), ".memsh"), "plugins");
}

export function pluginNames(root: string): string[] {
  if (!existsSync(root)) return [];
  const entries = readdirSync(root, { withFileTypes: true });
  return entries.filter((entry) => !entry.isFile() && PLUGIN_NAME.test(entry.name)).map(({ name }) => name);
}

/** Undefined if it is missing or damaged. */
export function readManifest(directory: string): Manifest | undefined {
  try {
    const { version, revision } = JSON.parse(readFileSync(join(directory, MANIFEST_FILE), "utf8"));
    return typeof version === "string" ? { version, revision } : undefined;
  } catch {
    return undefined;
  }
}
