import { closeSync, fsyncSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { CliError } from "./arguments.js";

function reasonOf(error: unknown): string {
  return (error as Error).message.replace(/^\w+: |, \w+( '.*')?$/g, "");
}

export function readHostFile(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new CliError(
      `cannot read ${path}: ${reasonOf(error)}`,
      (error as NodeJS.ErrnoException).code === "ENOENT" ? 127 : 126,
    );
  }
}

/** Replaces a file in one step, so that a crash leaves the old one whole. Only its owner can read it. */
export function writeHostFile(path: string, text: string): void {
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    const fd = openSync(temporary, "wx", 0o600);
    writeFileSync(fd, text);
    fsyncSync(fd);
    closeSync(fd);
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw new CliError(`cannot write ${path}: ${reasonOf(error)}`, 1);
  }
}
