import { Budget, dirName, type Machine, Process, resolveLexically, SystemError } from "../system/index.js";
import type { Files } from "./options.js";

/** Makes the starting directory and files, through the same rules as a script. Gives the directory's real path. */
export function seed(machine: Machine, cwd: string, files: Files = {}): string {
  const budget = new Budget(machine, machine.store.limits);
  const process = new Process(machine, budget, 0, {
    cwd: "/",
    umask: 0o022,
    fds: [],
    environment: { exported: () => ({}) },
  });
  const { fs } = process;
  try {
    fs.mkdirSync(cwd, { recursive: true });
    for (const [name, file] of Object.entries(files)) {
      const path = resolveLexically(cwd, name);
      const { content, mode } =
        typeof file === "string" || file instanceof Uint8Array ? { content: file, mode: undefined } : file;
      fs.mkdirSync(name.endsWith("/") ? path : dirName(path), { recursive: true });
      if (!name.endsWith("/")) fs.writeFileSync(path, content);
      if (mode !== undefined) fs.chmodSync(path, mode);
    }
    return fs.realpathSync(cwd);
  } catch (error) {
    throw error instanceof SystemError
      ? new Error(`cannot set up the shell's files: ${error.message}`, { cause: error })
      : error;
  } finally {
    process.exit();
  }
}
