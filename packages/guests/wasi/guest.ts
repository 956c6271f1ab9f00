// The guest that runs any WASI command.
import type { Environment } from "../../system/index.js";
import { CallError, type Kernel } from "../worker/kernel.js";
import { loadModule, ModuleError, type ModuleSource, runWasi, TreeDirectory } from "./index.js";

export interface WasiRequest {
  /** `volumePath` names a file of the volume. */
  module: ModuleSource | { volumePath: string };
  /** With the program's name first. */
  args: string[];
  env: Environment;
  /** Directories of the host that this program alone may read, by the path at which it sees each. */
  trees?: Record<string, string>;
  /** Also offers the working directory as `.`, for a program that does not move to `PWD` by itself. */
  offersCwd?: boolean;
}

/** The exit status, or why the module could not be started. */
export type WasiResult = number | { refusal: string };

/** All of a file or a pipe, charged to the run. */
export function readWhole(kernel: Kernel, path: string): Buffer {
  const { fd } = kernel.call("open", path, { read: true });
  const chunks: Uint8Array[] = [];
  for (;;) {
    const chunk = kernel.call("read", fd, 2 ** 22);
    if (chunk.length === 0) break;
    kernel.charge(chunk.length);
    chunks.push(chunk);
  }
  kernel.call("close", fd);
  return Buffer.concat(chunks);
}

export function run(kernel: Kernel, { module, trees = {}, ...options }: WasiRequest): WasiResult {
  const roots = Object.entries(trees).map(([at, directory]) => [at, TreeDirectory.ofHost(directory)]);
  try {
    const source = "volumePath" in module ? { bytes: readWhole(kernel, module.volumePath) } : module;
    return runWasi(kernel, loadModule(kernel, source), { ...options, trees: Object.fromEntries(roots) });
  } catch (error) {
    if (error instanceof CallError) return { refusal: error.reason };
    if (error instanceof ModuleError) return { refusal: error.message };
    throw error;
  }
}
