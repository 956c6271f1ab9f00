import { memoize } from "../../text/index.js";
import type { Process } from "../process.js";
import { joinPath } from "./path.js";
import { X_OK } from "./stats.js";
import { COMMAND_DIRECTORIES } from "./virtual.js";

export const DEFAULT_PATH = "/usr/bin:/bin";

/** A program that a name leads to. */
export interface Program {
  path: string;
  /** The registered command that it is, unless it is a file of the volume. */
  command: string | undefined;
  executable: boolean;
}

const splitSearchPath = memoize((path) => path.split(":").map((directory) => directory || "."));

/** Whether the volume has nothing that could hide a command's virtual file. Then no look-up is needed. */
function isPurelyVirtual(process: Process, directory: string): boolean {
  if (!COMMAND_DIRECTORIES.includes(directory)) return false;
  const { store } = process.machine;
  return !store.isInUse || !store.root.children.has(directory === "/bin" ? "bin" : "usr");
}

/** Stands for a path with no program, so that trying to start it gives the precise error. */
export function missingProgram(path: string): Program {
  return { path, command: undefined, executable: false };
}

/** The file at `path`, unless there is none or it is a directory. */
export function programAt(process: Process, path: string): Program | undefined {
  const stats = process.fs.tryStat(path);
  if (stats === undefined || stats.isDirectory()) return undefined;
  return { path, command: process.fs.commandAt(path), executable: stats.allows(X_OK) };
}

function programIn(process: Process, directory: string, name: string): Program | undefined {
  const path = joinPath(directory, name);
  if (!isPurelyVirtual(process, directory)) return programAt(process, path);
  return process.machine.commands.has(name) ? { path, command: name, executable: true } : undefined;
}

/** The first executable `name` on a search path or, failing that, the first file of that name. */
export function findProgram(process: Process, name: string, searchPath: string): Program | undefined {
  if (name.includes("/")) return programAt(process, name);
  let fallback: Program | undefined;
  for (const directory of splitSearchPath(searchPath)) {
    const program = programIn(process, directory, name);
    if (program?.executable) return program;
    fallback ??= program;
  }
  return fallback;
}

/** Every executable `name` on a search path. */
export function findPrograms(process: Process, name: string, searchPath: string): Program[] {
  const candidates = name.includes("/")
    ? [programAt(process, name)]
    : splitSearchPath(searchPath).map((directory) => programIn(process, directory, name));
  return candidates.filter((program): program is Program => program?.executable === true);
}
