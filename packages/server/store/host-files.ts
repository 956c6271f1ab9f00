import { open, readFile } from "node:fs/promises";

/** For `catch`: gives undefined for an error with one of these codes, and throws any other. */
export function tolerate(...codes: string[]): (error: NodeJS.ErrnoException) => undefined {
  return (error) => {
    if (!codes.includes(error.code ?? "")) throw error;
  };
}

export function readIfThere(path: string): Promise<Buffer | undefined> {
  return readFile(path).catch(tolerate("ENOENT"));
}

/** Writes a file that only its owner can read, and waits until the disk has it. */
export async function writeDurably(path: string, content: string | Uint8Array): Promise<void> {
  const file = await open(path, "w", 0o600);
  try {
    await file.writeFile(content);
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Waits until the disk has a directory's names. Windows offers no way to ask. */
export async function syncDirectory(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const directory = await open(path, "r");
  await directory.sync().finally(() => directory.close());
}
