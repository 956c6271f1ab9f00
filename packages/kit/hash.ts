// memsh/kit/hash: synchronous digests, on every platform.
export { createHash, createHmac, hexDigest } from "../platform/hash.js";
