// For long texts, where going by way of UTF-16 is faster than V8's own conversion: nine times, for 64 KiB.
const buffer = process.getBuiltinModule("node:buffer");
const { isAscii, transcode } = buffer;

/** V8 stores text without such characters at a byte each, and then answers this at once. */
const WIDE = /[^\0-\xff]/;

export const isUtf8: (bytes: Uint8Array) => boolean = buffer.isUtf8;

/** Undefined unless the bytes are valid. A byte order mark stays. */
export function decodeUtf8(bytes: Buffer): string | undefined {
  if (isAscii(bytes)) return bytes.toString("latin1");
  return isUtf8(bytes) ? transcode(bytes, "utf8", "utf16le").toString("utf16le") : undefined;
}

/** The text must be well formed. */
export function encodeUtf8(text: string): Buffer {
  if (WIDE.test(text)) return transcode(Buffer.from(text, "utf16le"), "utf16le", "utf8");
  const bytes = Buffer.allocUnsafe(Buffer.byteLength(text));
  bytes.write(text, bytes.length === text.length ? "latin1" : "utf8");
  return bytes;
}
