// The web's own hashes are asynchronous, take all their input at once, and lack MD5.
import { blake2b } from "@noble/hashes/blake2.js";
import { hmac } from "@noble/hashes/hmac.js";
import { md5, sha1 } from "@noble/hashes/legacy.js";
import { sha224, sha256, sha384, sha512 } from "@noble/hashes/sha2.js";
import { sha3_224, sha3_256, sha3_384, sha3_512 } from "@noble/hashes/sha3.js";
import type { CHash } from "@noble/hashes/utils.js";
import { UnsupportedError } from "./errors.js";

const ALGORITHMS = new Map<string, CHash>(
  Object.entries({
    md5,
    sha1,
    sha224,
    sha256,
    sha384,
    sha512,
    sha3_224,
    sha3_256,
    sha3_384,
    sha3_512,
    blake2b512: blake2b,
  }),
);

function algorithm(name: string): CHash {
  const found = ALGORITHMS.get(name.toLowerCase().replace("sha-", "sha").replace("-", "_"));
  if (found === undefined) throw new UnsupportedError("this", `the ${name} hash`);
  return found;
}

export class Hash {
  constructor(private readonly state: { update(bytes: Uint8Array): unknown; digest(): Uint8Array }) {}

  update(data: string | Uint8Array): this {
    this.state.update(typeof data === "string" ? Buffer.from(data) : data);
    return this;
  }

  digest(): Buffer;
  digest(encoding: "hex" | "base64"): string;
  digest(encoding?: "hex" | "base64"): Buffer | string {
    const bytes = Buffer.from(this.state.digest());
    return encoding === undefined ? bytes : bytes.toString(encoding);
  }
}

export function createHash(name: string): Hash {
  return new Hash(algorithm(name).create());
}

export function hexDigest(name: string, data: Uint8Array): string {
  return createHash(name).update(data).digest("hex");
}

export function createHmac(name: string, key: Uint8Array): Hash {
  return new Hash(hmac.create(algorithm(name), key));
}
