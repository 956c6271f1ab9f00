// The user's own npm fetches packages, so that their registry, proxy and credentials apply.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtemp, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { unpackTar } from "modern-tar";
import { InstallError, type Workshop } from "../runtime.js";

export interface PinnedPackage {
  /** NAME@VERSION. */
  readonly specifier: string;
  /** Of its tarball, as npm writes it. */
  readonly integrity: string;
  readonly megabytes: number;
  /** The files to keep: their paths in the package, by their names in the plugin. */
  readonly files: Readonly<Record<string, string>>;
}

async function download({ specifier }: PinnedPackage, { scratch, signal }: Workshop): Promise<Buffer> {
  const cwd = await mkdtemp(join(scratch, "npm-"));
  const args = ["pack", "--ignore-scripts", "--loglevel=error", "--no-dry-run", "--pack-destination=.", specifier];
  try {
    // On Windows npm is a batch file, which only a shell can start.
    await promisify(execFile)("npm", args, { cwd, signal, shell: process.platform === "win32" });
  } catch (error) {
    signal?.throwIfAborted();
    const { code, stderr } = error as { code: unknown; stderr?: string };
    if (code === "ENOENT") throw new InstallError(`npm is needed to fetch ${specifier}, and it is not on PATH`);
    throw new InstallError(`npm could not fetch ${specifier}\n${stderr ?? ""}`.trimEnd());
  }
  const [tarball] = await readdir(cwd);
  if (tarball === undefined) throw new InstallError(`npm ended without fetching ${specifier}`);
  return readFile(join(cwd, tarball));
}

/** Puts some files of a package in the plugin's directory. Nothing in the package is run. */
export async function fetchPackage(pinned: PinnedPackage, workshop: Workshop): Promise<void> {
  const { specifier, integrity, megabytes, files } = pinned;
  workshop.report(`fetching ${specifier} (${megabytes} MB)`);
  const tarball = await download(pinned, workshop);
  workshop.report("checking its hash");
  const actual = `sha512-${createHash("sha512").update(tarball).digest("base64")}`;
  if (actual !== integrity) {
    throw new InstallError(`${specifier} failed its integrity check\n  expected ${integrity}\n  received ${actual}`);
  }
  workshop.report("unpacking");
  const names = new Map(Object.entries(files).map(([name, path]) => [`package/${path}`, name]));
  const entries = await unpackTar(await promisify(gunzip)(tarball), { filter: ({ name }) => names.has(name) });
  for (const { header, data } of entries) {
    await writeFile(join(workshop.directory, names.get(header.name) as string), data ?? "");
  }
}
