// A plugin is built aside and then renamed into place, so that an interruption leaves all of it or none.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { RUNTIMES } from "../catalog.js";
import { type HomeOptions, MANIFEST_FILE, pluginNames, pluginsDirectory, readManifest } from "../home.js";
import { InstallError, type Recipe } from "../runtime.js";
import { programName, programRecipe } from "./program.js";

export { InstallError };

export interface InstallOptions extends HomeOptions {
  /** Installs a runtime again though it is there. */
  force?: boolean;
  signal?: AbortSignal;
  report?(step: string): void;
}

export interface Listing {
  name: string;
  state: "installed" | "available" | "outdated" | "damaged";
  version?: string;
  bytes?: number;
}

const PROGRAM_REVISION = 1;
const WORK_DIRECTORY = /^\.work-(\d+)-/;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

/** Also clears away what a killed process left. */
async function withWorkDirectory(root: string, use: (work: string) => Promise<void> | void): Promise<void> {
  mkdirSync(root, { recursive: true });
  for (const name of readdirSync(root)) {
    const owner = WORK_DIRECTORY.exec(name)?.[1];
    if (owner !== undefined && !isRunning(Number(owner))) rmSync(join(root, name), { recursive: true, force: true });
  }
  const work = mkdtempSync(join(root, `.work-${process.pid}-`));
  try {
    await use(work);
  } finally {
    rmSync(work, { recursive: true, force: true, maxRetries: 3 });
  }
}

function sizeOf(path: string): number {
  const stats = statSync(path);
  return stats.isDirectory() ? readdirSync(path).reduce((sum, name) => sum + sizeOf(join(path, name)), 0) : stats.size;
}

function describe(root: string, name: string): Listing {
  const directory = join(root, name);
  if (!existsSync(directory)) return { name, state: "available" };
  const manifest = readManifest(directory);
  if (manifest === undefined) return { name, state: "damaged" };
  const isCurrent = manifest.revision === (RUNTIMES.get(name)?.revision ?? PROGRAM_REVISION);
  return { name, state: isCurrent ? "installed" : "outdated", version: manifest.version, bytes: sizeOf(directory) };
}

/** Every runtime, installed or not, and then the programs. */
export function listPlugins(options: HomeOptions = {}): Listing[] {
  const root = pluginsDirectory(options);
  return [...new Set([...RUNTIMES.keys(), ...pluginNames(root)])].map((name) => describe(root, name));
}

/** `what` is the name of a runtime or the path of a .wasm file. */
export async function installPlugin(what: string, options: InstallOptions = {}): Promise<Listing> {
  const { force, signal, report = () => undefined } = options;
  const root = pluginsDirectory(options);
  const runtime = RUNTIMES.get(what);
  const name = runtime === undefined ? programName(what) : what;
  if (runtime !== undefined && !force && describe(root, name).state === "installed") return describe(root, name);
  const recipe: Recipe = runtime === undefined ? programRecipe(what) : await runtime.recipe();
  await withWorkDirectory(root, async (work) => {
    const [directory, scratch] = [join(work, "new"), join(work, "scratch")];
    for (const path of [directory, scratch]) mkdirSync(path);
    const version = await recipe.build({ directory, scratch, signal, report });
    signal?.throwIfAborted();
    const revision = runtime?.revision ?? PROGRAM_REVISION;
    writeFileSync(join(directory, MANIFEST_FILE), `${JSON.stringify({ version, revision })}\n`);
    if (existsSync(join(root, name))) renameSync(join(root, name), join(work, "old"));
    renameSync(directory, join(root, name));
  });
  return describe(root, name);
}

export async function removePlugin(name: string, options: HomeOptions = {}): Promise<void> {
  const root = pluginsDirectory(options);
  if (!pluginNames(root).includes(name)) throw new InstallError("not installed");
  await withWorkDirectory(root, (work) => renameSync(join(root, name), join(work, "old")));
}
