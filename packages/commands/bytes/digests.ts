import { createHash } from "../../kit/hash.js";
import { type Input, toBytes } from "../../kit/index.js";
import { forwardCrc } from "../shared/crc.js";

/** Cryptographic digests: the tag in BSD-style lines, Node's name, and the number of hexadecimal digits. */
export const DIGESTS = {
  md5: { tag: "MD5", hash: "md5", digits: 32 },
  sha1: { tag: "SHA1", hash: "sha1", digits: 40 },
  sha224: { tag: "SHA224", hash: "sha224", digits: 56 },
  sha256: { tag: "SHA256", hash: "sha256", digits: 64 },
  sha384: { tag: "SHA384", hash: "sha384", digits: 96 },
  sha512: { tag: "SHA512", hash: "sha512", digits: 128 },
  blake2b: { tag: "BLAKE2b", hash: "blake2b512", digits: 128 },
  sm3: { tag: "SM3", hash: "sm3", digits: 64 },
} as const;

export type Digest = (typeof DIGESTS)[keyof typeof DIGESTS];

export async function digestOf(input: Input, digest: Digest): Promise<string> {
  const hash = createHash(digest.hash);
  for await (const chunk of input.views()) hash.update(toBytes(chunk));
  return hash.digest("hex");
}

interface Checksum {
  update(bytes: Buffer, sum: number): number;
  show(sum: number, size: number): string;
}

/** The checksums that are shown with a size. */
export const CHECKSUMS: Record<"crc" | "bsd" | "sysv", Checksum> = {
  crc: {
    update: forwardCrc,
    show(sum, size) {
      const length: number[] = [];
      for (let left = size; left > 0; left = Math.floor(left / 256)) length.push(left % 256);
      return `${~forwardCrc(Uint8Array.from(length), sum) >>> 0} ${size}`;
    },
  },
  bsd: {
    update: (bytes, start) => bytes.reduce((sum, byte) => ((sum >> 1) + ((sum & 1) << 15) + byte) & 0xffff, start),
    show: (sum, size) => `${String(sum).padStart(5, "0")} ${String(Math.ceil(size / 1024)).padStart(5)}`,
  },
  sysv: {
    update: (bytes, start) => bytes.reduce((sum, byte) => (sum + byte) >>> 0, start),
    show(sum, size) {
      const folded = (sum & 0xffff) + (sum >>> 16);
      return `${(folded & 0xffff) + (folded >> 16)} ${Math.ceil(size / 512)}`;
    },
  },
};

export async function checksumOf(input: Input, checksum: Checksum): Promise<string> {
  let sum = 0;
  let size = 0;
  for await (const bytes of input) {
    sum = checksum.update(bytes, sum);
    size += bytes.length;
  }
  return checksum.show(sum, size);
}
