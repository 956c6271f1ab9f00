// The `buffer` package, with its codecs replaced by Node's own, which are exact and far faster than interpreted ones.
import { Buffer } from "node:buffer";
import { call, withCode } from "./host.js";

const { from, isEncoding } = Buffer;
const CONTINUATION = 0x80;

export function wrap(bytes: ArrayBuffer): Buffer {
  return Object.setPrototypeOf(new Uint8Array(bytes), Buffer.prototype);
}

export function viewOf(data: ArrayBufferView | ArrayBuffer): Buffer {
  return ArrayBuffer.isView(data) ? from(data.buffer, data.byteOffset, data.byteLength) : wrap(data);
}

export function bytesOf(data: unknown, encoding?: string | null): Buffer {
  if (typeof data === "string") return wrap(call("encode", data, encoding || "utf8"));
  if (ArrayBuffer.isView(data)) return viewOf(data);
  const message = 'The "data" argument must be of type string or an instance of Buffer, TypedArray, or DataView';
  throw withCode(new TypeError(message), "ERR_INVALID_ARG_TYPE");
}

Object.assign(Buffer, {
  from: (value: unknown, ...rest: string[]): Buffer =>
    typeof value === "string"
      ? bytesOf(value, typeof rest[0] === "string" ? rest[0] : "utf8")
      : Reflect.apply(from, Buffer, [value, ...rest]),
  isEncoding: (name: string): boolean => name === "base64url" || isEncoding(name),
  byteLength: (value: string | ArrayBuffer, encoding?: string): number =>
    typeof value === "string" ? bytesOf(value, encoding).length : value.byteLength,
});

Buffer.prototype.toString = function (this: Buffer, encoding = "utf8", start = 0, end = this.length): string {
  return call("decode", encoding, this.subarray(Math.max(start, 0), Math.max(end, 0)));
};

export class TextEncoder {
  readonly encoding = "utf-8";

  encode(text = ""): Uint8Array {
    return new Uint8Array(bytesOf(String(text)).buffer);
  }
}

const LABELS = new Map([
  ["utf8", "utf-8"],
  ["utf-8", "utf-8"],
  ["utf-16le", "utf-16le"],
  ["latin1", "latin1"],
  ["iso-8859-1", "latin1"],
]);

export class TextDecoder {
  readonly encoding: string;
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;
  #held = Buffer.alloc(0);
  #hasStarted = false;

  constructor(label = "utf-8", { fatal = false, ignoreBOM = false } = {}) {
    const encoding = LABELS.get(label.toLowerCase());
    if (encoding === undefined) {
      throw withCode(new RangeError(`The "${label}" encoding is not supported`), "ERR_ENCODING_NOT_SUPPORTED");
    }
    this.encoding = encoding;
    this.fatal = fatal;
    this.ignoreBOM = ignoreBOM;
  }

  decode(input: ArrayBufferView | ArrayBuffer = new ArrayBuffer(0), { stream = false } = {}): string {
    const all = Buffer.concat([this.#held, viewOf(input)]);
    const bytes = all.subarray(0, stream ? this.#wholeLength(all) : all.length);
    this.#held = all.subarray(bytes.length);
    const text = bytes.toString(this.encoding as BufferEncoding);
    if (this.fatal && text.includes("\ufffd") && !bytesOf(text, this.encoding).equals(bytes)) {
      const message = `The encoded data was not valid for encoding ${this.encoding}`;
      throw withCode(new TypeError(message), "ERR_ENCODING_INVALID_ENCODED_DATA");
    }
    const keepsMark = this.ignoreBOM || this.#hasStarted;
    this.#hasStarted = stream && (this.#hasStarted || text !== "");
    return keepsMark ? text : text.replace(/^\ufeff/, "");
  }

  /** Leaves out a character that the next chunk may complete. */
  #wholeLength(bytes: Buffer): number {
    const { length } = bytes;
    if (this.encoding !== "utf-8") return this.encoding === "latin1" ? length : length & ~1;
    for (let at = length - 1; at >= Math.max(0, length - 3); at--) {
      if ((bytes[at] & 0xc0) !== CONTINUATION) return Math.clz32(~bytes[at] << 24) > length - at ? at : length;
    }
    return length;
  }
}

export const atob = (text: string): string => bytesOf(String(text), "base64").toString("latin1");

export function btoa(text: string): string {
  if (/[^\0-\xff]/.test(text)) throw Object.assign(new Error("Invalid character"), { name: "InvalidCharacterError" });
  return bytesOf(String(text), "latin1").toString("base64");
}
