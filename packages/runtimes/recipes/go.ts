// Go's compiler and linker are Go programs, so any toolchain can build them for WASI, offline, from its own source.
import { execFile } from "node:child_process";
import { copyFile, mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { InstallError, type Workshop } from "../runtime.js";

const OLDEST_MINOR_VERSION = 22;
const PLANNER_SOURCE = fileURLToPath(
  new URL(import.meta.url.endsWith(".ts") ? "../../guests/go/planner" : "./go-planner", import.meta.url),
);
/** With the compiler's profile, the standard library would be built a second time. */
const FLAGS = ["-trimpath", "-buildvcs=false", "-pgo=off"];
const BUILD = ["build", ...FLAGS, "-ldflags=-s -w"];

/** Neither the user's settings nor the network may play a part. */
const SETTINGS = {
  GOOS: "wasip1",
  GOARCH: "wasm",
  CGO_ENABLED: "0",
  GOENV: "off",
  GOFLAGS: "",
  GOEXPERIMENT: "",
  GOWASM: "",
  GO111MODULE: "on",
  GOWORK: "off",
  GOPROXY: "off",
  GOTOOLCHAIN: "local",
};

interface Package {
  ImportPath: string;
  Name: string;
  Dir: string;
  GoFiles?: string[];
  /** Its archive in the build cache. */
  Export?: string;
}

async function go({ scratch, signal }: Workshop, args: string[], cwd = scratch): Promise<string> {
  const env = { ...process.env, ...SETTINGS, GOTMPDIR: scratch };
  try {
    return (await promisify(execFile)("go", args, { cwd, env, signal, maxBuffer: 2 ** 26 })).stdout;
  } catch (error) {
    signal?.throwIfAborted();
    const { code, stderr } = error as { code: unknown; stderr?: string };
    if (code !== "ENOENT") throw new InstallError(`go ${args[0]} failed\n${stderr ?? ""}`.trimEnd());
    throw new InstallError(
      `it is built from a Go toolchain, and there is no go on PATH; install Go 1.${OLDEST_MINOR_VERSION} or later ` +
        "(https://go.dev/dl), which is not needed afterwards",
    );
  }
}

async function findVersion(workshop: Workshop): Promise<string> {
  const [, version = "", minor = 0] = /go(1\.(\d+)\S*)/.exec(await go(workshop, ["version"])) ?? [];
  if (Number(minor) >= OLDEST_MINOR_VERSION) return version;
  throw new InstallError(`Go 1.${OLDEST_MINOR_VERSION} or later is needed, and the go on PATH is ${version || "not"}`);
}

/** Enough of what a package exports to tell it from another of its name. */
async function exportedNames({ Dir, GoFiles = [] }: Package): Promise<string[]> {
  const sources = await Promise.all(GoFiles.map((name) => readFile(join(Dir, name), "utf8")));
  return Array.from(sources.join("\n").matchAll(/^(?:func|type|var|const) ([A-Z]\w*)/gm), ([, name]) => name);
}

async function buildLibrary(workshop: Workshop): Promise<void> {
  const listing = await go(workshop, ["list", ...FLAGS, "-export", "-json=ImportPath,Name,Dir,GoFiles,Export", "std"]);
  const packages: Package[] = JSON.parse(`[${listing.replaceAll("}\n{", "},{")}]`);
  const importable = packages.filter(({ ImportPath }) => !/(^|\/)(internal|vendor)(\/|$)/.test(ImportPath));
  const index: Record<string, string[]> = { unsafe: [] };
  for (const entry of packages) {
    if (entry.Export === undefined) continue;
    const archive = join(workshop.directory, "pkg", `${entry.ImportPath}.a`);
    await mkdir(dirname(archive), { recursive: true });
    await copyFile(entry.Export, archive);
    const sharesName = importable.includes(entry) && importable.filter(({ Name }) => Name === entry.Name).length > 1;
    index[entry.ImportPath] = sharesName ? await exportedNames(entry) : [];
  }
  await writeFile(join(workshop.directory, "packages.json"), JSON.stringify(index));
}

export async function build(workshop: Workshop): Promise<string> {
  const { directory, report } = workshop;
  const version = await findVersion(workshop);
  report(`building the standard library of Go ${version} for WebAssembly`);
  await buildLibrary(workshop);
  report("building the compiler, the linker and gofmt (a minute or two)");
  await go(workshop, [...BUILD, "-o", directory, "cmd/compile", "cmd/link", "cmd/gofmt"]);
  await go(workshop, [...BUILD, "-o", directory, "."], PLANNER_SOURCE);
  for (const tool of ["compile", "link", "gofmt", "planner"]) {
    await rename(join(directory, tool), join(directory, `${tool}.wasm`));
  }
  return version;
}
