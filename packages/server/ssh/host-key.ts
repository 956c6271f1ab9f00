import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import ssh2 from "ssh2";
import { messageOf, SetupError } from "../errors.js";
import { readIfThere } from "../store/host-files.js";

const { generateKeyPairSync, parseKey } = ssh2.utils;

/** ssh2 has been known to write a key that it cannot read, where the public half starts with a zero byte. */
function newKey(): string {
  const key = generateKeyPairSync("ed25519").private;
  return parseKey(key) instanceof Error ? newKey() : key;
}

/** The key in a file, which is made if it is missing. Without a file, one that lasts as long as the server. */
export async function hostKey(file: string | undefined): Promise<string> {
  if (file === undefined) return newKey();
  try {
    const stored = (await readIfThere(file))?.toString().trim();
    const key = stored ?? newKey();
    const parsed = parseKey(key);
    if (parsed instanceof Error) throw parsed;
    if (!parsed.isPrivateKey()) throw new Error("it is a public key, and the private one is needed");
    if (stored !== undefined) return stored;
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    await writeFile(file, key, { mode: 0o600, flag: "wx" });
    return key;
  } catch (error) {
    throw new SetupError(`cannot use the SSH host key ${file}: ${messageOf(error)}`);
  }
}
