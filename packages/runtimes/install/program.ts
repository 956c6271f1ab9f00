// Installing one WebAssembly program from a file of the host.
import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { IMPORT_GROUP } from "../../guests/wasi/abi.js";
import { RUNTIMES } from "../catalog.js";
import { PLUGIN_NAME, PROGRAM_FILE } from "../home.js";
import { InstallError, type Recipe } from "../runtime.js";

export function programName(path: string): string {
  if (!path.endsWith(".wasm")) {
    throw new InstallError(`no such plugin; give one of ${[...RUNTIMES.keys()].join(", ")}, or a .wasm file`);
  }
  const name = basename(path, ".wasm");
  if (!PLUGIN_NAME.test(name)) {
    throw new InstallError("its name becomes a command's, so it may hold only letters, digits and _ . + -");
  }
  if ([...RUNTIMES].some(([runtime, { commands }]) => runtime === name || commands.includes(name))) {
    throw new InstallError(`the name ${name} is a runtime's; rename the file`);
  }
  return name;
}

function compile(bytes: Uint8Array): WebAssembly.Module {
  try {
    return new WebAssembly.Module(bytes);
  } catch (error) {
    throw new InstallError(`not a WebAssembly module (${(error as Error).message.replace(/^\S+: /, "").trim()})`);
  }
}

function check(module: WebAssembly.Module): void {
  const foreign = WebAssembly.Module.imports(module).find((entry) => entry.module !== IMPORT_GROUP);
  if (foreign !== undefined) throw new InstallError(`it imports ${foreign.module}.${foreign.name}, which is not WASI`);
  if (!WebAssembly.Module.exports(module).some(({ name }) => name === "_start")) {
    throw new InstallError("not a WASI program: it exports no _start");
  }
}

export function programRecipe(path: string): Recipe {
  return {
    async build({ directory }) {
      const bytes = await readFile(path);
      check(compile(bytes));
      await writeFile(join(directory, PROGRAM_FILE), bytes);
      return `sha256:${createHash("sha256").update(bytes).digest("hex").slice(0, 12)}`;
    },
  };
}
