// The go command's work, on Go's own compiler and linker.
import { dirName, joinPath } from "../../system/fs/path.js";
import { loadModule, ModuleError, runWasi } from "../wasi/index.js";
import { CallError, type Kernel } from "../worker/kernel.js";
import { build, type Product } from "./build.js";
import { makePlan, type Plan, type Target } from "./plan.js";
import { shortPath, succeeds } from "./report.js";
import type { GoRequest } from "./request.js";
import { testTargets } from "./testing.js";
import { BuildError, Toolchain } from "./toolchain.js";

const MAGIC = Buffer.from("\0asm");

function runProgram(toolchain: Toolchain, request: GoRequest, args: string[], target: Target): number {
  const { kernel } = toolchain;
  const module = loadModule(kernel, build(toolchain, target, request.definitions) as Product);
  const status = runWasi(kernel, module, { args: [target.executable as string, ...args], env: request.env });
  if (status !== 0) kernel.write(2, `exit status ${status}\n`);
  return status;
}

/** As Go does, refuses to write over a file that is not a program, such as the source. */
function checkReplaceable(kernel: Kernel, path: string): void {
  const status = kernel.attempt("stat", path);
  if (status?.isDirectory) throw new BuildError(`go: build output "${path}" already exists and is a directory\n`);
  if (!status?.isFile || status.size === 0) return;
  const { fd, start } = kernel.call("open", path, { read: true }, 0, MAGIC.length);
  kernel.call("close", fd);
  if (!MAGIC.equals(start)) throw new BuildError(`go: build output "${path}" already exists and is not a program\n`);
}

function writeProgram(kernel: Kernel, path: string, { bytes }: Product): void {
  try {
    checkReplaceable(kernel, path);
    kernel.call("mkdir", dirName(path), 0o777, true);
    // A file that stayed would keep its permissions.
    if (kernel.attempt("stat", path, false)?.isFile) kernel.call("unlink", path);
    const { fd } = kernel.call("open", path, { write: true, create: true, truncate: true }, 0o777);
    kernel.write(fd, bytes);
    kernel.call("close", fd);
  } catch (error) {
    throw error instanceof CallError ? new BuildError(`go: cannot write ${path}: ${error.reason}\n`) : error;
  }
}

function buildTargets(toolchain: Toolchain, request: GoRequest, output: string | undefined, targets: Target[]): number {
  const { kernel } = toolchain;
  const isDirectory = output !== undefined && (output.endsWith("/") || kernel.attempt("stat", output)?.isDirectory);
  if (output !== undefined && output !== "/dev/null") {
    if (!isDirectory && targets.length > 1) {
      throw new BuildError(`go: cannot write multiple packages to non-directory ${output}\n`);
    }
    if (targets.every(({ executable, error }) => executable === undefined && error === undefined)) {
      throw new BuildError("go: no main packages to build\n");
    }
  }
  const buildTarget = (target: Target): void => {
    const program = build(toolchain, target, request.definitions);
    if (program === undefined || (output === undefined && targets.length > 1)) return;
    const name = target.executable as string;
    writeProgram(kernel, isDirectory ? joinPath(output, name) : (output ?? name), program);
  };
  return Number(targets.filter((target) => !succeeds(kernel, () => buildTarget(target))).length > 0);
}

function perform(toolchain: Toolchain, request: GoRequest, { targets, files }: Plan): number {
  const { kernel } = toolchain;
  const { task } = request;
  if (task.kind !== "resolve" && targets.length + files.length === 0) {
    kernel.write(2, `go: warning: "${request.patterns.join(" ") || "."}" matched no packages\n`);
  }
  switch (task.kind) {
    case "run":
      return runProgram(toolchain, request, task.args, targets[0]);
    case "build":
      return buildTargets(toolchain, request, task.output, targets);
    case "test":
      return testTargets(toolchain, request, task, targets);
    case "format": {
      const names = files.map((file) => shortPath(kernel, file));
      return Number(names.length > 0 && toolchain.start("gofmt", ["-l", "-w", "--", ...names]) !== 0);
    }
    case "resolve": {
      const errors = new Set(targets.flatMap(({ error }) => (error === undefined ? [] : `${error}\n`)));
      if (errors.size > 0) throw new BuildError([...errors].join(""));
      return 0;
    }
  }
}

/** Gives the exit status. */
export function run(kernel: Kernel, request: GoRequest): number {
  const toolchain = new Toolchain(kernel, request.directory);
  let status = 1;
  try {
    succeeds(kernel, () => {
      status = perform(toolchain, request, makePlan(toolchain, request));
    });
  } catch (error) {
    if (!(error instanceof ModuleError)) throw error;
    kernel.write(2, `go: ${error.message}\n`);
  }
  return status;
}
