// The programs that `memsh plugin install go` built, and the standard library that they read.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { decode } from "../../text/bytes.js";
import { Handle, loadModule, runWasi, Sink, TreeDirectory, type WasiOptions } from "../wasi/index.js";
import type { Kernel } from "../worker/kernel.js";

/** Where the tools see the standard library, and the files of the step at hand. */
const LIBRARY = "/.go/pkg";
export const WORK = "/.go/work";

/** A step failed. The message is what it printed. */
export class BuildError extends Error {}

interface Library {
  /** Differs between installations. */
  id: string;
  archives: TreeDirectory;
  /** What each package exports, if it shares its name with another. */
  packages: Record<string, string[]>;
  /** The lines of an `-importcfg` file. */
  importConfig: string;
}

let lastLibrary: Library | undefined;

function openLibrary(directory: string): Library {
  const index = join(directory, "packages.json");
  const id = `${index} ${statSync(index).mtimeMs}`;
  if (lastLibrary?.id !== id) {
    const packages = JSON.parse(readFileSync(index, "utf8"));
    const lines = Object.keys(packages).map((path) => `packagefile ${path}=${LIBRARY}/${path}.a\n`);
    const archives = TreeDirectory.ofHost(join(directory, "pkg"));
    lastLibrary = { id, archives, packages, importConfig: lines.join("") };
  }
  return lastLibrary;
}

/** Collects what a program writes, on the run's account. */
export class Capture {
  private readonly chunks: Buffer[] = [];
  readonly handle: Handle;

  constructor(private readonly kernel: Kernel) {
    this.handle = new Sink((bytes) => {
      kernel.charge(bytes.length);
      this.chunks.push(bytes);
    });
  }

  take(): Buffer {
    const bytes = Buffer.concat(this.chunks.splice(0));
    this.kernel.charge(-bytes.length);
    return bytes;
  }
}

export class Toolchain {
  readonly library: Library;

  constructor(
    readonly kernel: Kernel,
    private readonly directory: string,
  ) {
    this.library = openLibrary(directory);
  }

  /** Runs a tool on the guest's own streams, unless given others, and gives its status. */
  start(tool: string, args: string[], options: Partial<WasiOptions> = {}): number {
    const module = loadModule(this.kernel, { hostPath: join(this.directory, `${tool}.wasm`) });
    // Collecting garbage only when memory runs short saves much of a tool's time.
    const memory = { GOGC: "off", GOMEMLIMIT: String(Math.floor(Math.min(this.kernel.memoryBytes / 3, 2 ** 30))) };
    const env = { GOOS: "wasip1", GOARCH: "wasm", ...memory };
    return runWasi(this.kernel, module, { args: [tool, ...args], env, ...options });
  }

  /** Gives what a tool prints. Throws a BuildError if it fails. */
  capture(tool: string, args: string[], work: TreeDirectory): Buffer {
    const output = new Capture(this.kernel);
    const streams = { stdin: new Handle({ read: true }), stdout: output.handle, stderr: output.handle };
    const status = this.start(tool, args, { streams, trees: { [LIBRARY]: this.library.archives, [WORK]: work } });
    if (status !== 0) throw new BuildError(decode(output.take()));
    return output.take();
  }
}
