import { isUtf8 } from "node:buffer";
import { closeSync, fsyncSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { CliError } from "./arguments.js";

export function reasonOf(error: unknown): string {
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

/** A file of settings, without any BOM. */
export function readHostText(path: string): string {
  const bytes = readHostFile(path);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new CliError(`${path} is not UTF-8 text; save it in that encoding`);
  return new TextDecoder().decode(bytes);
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
