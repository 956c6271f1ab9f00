import { UnsupportedError } from "./errors.js";

export interface Hash {
  /** Text is hashed as UTF-8. */
  update(data: string | Uint8Array): this;
  digest(): Buffer;
  digest(encoding: "hex" | "base64"): string;
}

/** Loading node:crypto takes milliseconds, which a command that may never hash should not pay. */
function host(): typeof import("node:crypto") {
  return process.getBuiltinModule("node:crypto");
}

/** `name` is OpenSSL's, such as sha256, sha3-512 or blake2b512. */
export function createHash(name: string): Hash {
  try {
    return host().createHash(name);
  } catch {
    throw new UnsupportedError("this", `the ${name} hash`);
  }
}

/** The hexadecimal digest of one piece. For a short one that costs half of what a `Hash` does. */
export function hexDigest(name: string, data: Uint8Array): string {
  return host().hash(name, data);
}

export function createHmac(name: string, key: Uint8Array): Hash {
  return host().createHmac(name, key);
}
