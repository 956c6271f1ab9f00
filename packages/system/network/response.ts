import type { IncomingMessage } from "node:http";
import type { Transform } from "node:stream";
import zlib from "node:zlib";
import { fromByteString, joinBytes, toText } from "../../text/index.js";
import type { Connection, Endpoint } from "./connection.js";
import { NetworkError } from "./errors.js";

export type Header = readonly [name: string, value: string];

export function headerValues(headers: readonly Header[], name: string): string[] {
  return headers.filter(([given]) => given.toLowerCase() === name).map(([, value]) => value);
}

const DECODERS = new Map<string, () => Transform>([
  ["gzip", zlib.createUnzip],
  ["x-gzip", zlib.createUnzip],
  ["deflate", zlib.createUnzip],
  ["br", zlib.createBrotliDecompress],
]);

/** The head of a response, and its body as it arrives. Reading to the end closes the connection. */
export class HttpResponse implements AsyncIterable<Buffer> {
  readonly status: number;
  readonly statusText: string;
  readonly version: string;
  readonly headers: Header[] = [];
  readonly peer: Endpoint;
  /** Of the body so far, before any decoding. */
  bytesRead = 0;
  private readonly pull: () => Promise<Buffer | null>;

  /** @internal */
  constructor(
    readonly url: URL,
    message: IncomingMessage,
    private readonly connection: Connection,
  ) {
    const text = (units = ""): string => toText(fromByteString(units));
    this.status = message.statusCode ?? 0;
    this.statusText = text(message.statusMessage);
    this.version = message.httpVersion;
    this.peer = connection.peer;
    const { rawHeaders } = message;
    for (let at = 0; at < rawHeaders.length; at += 2) this.headers.push([rawHeaders[at], text(rawHeaders[at + 1])]);
    this.pull = connection.lease.reader(message, () => new NetworkError("partial", "Connection closed early"));
  }

  /** `name` is in lower case. */
  header(name: string): string | undefined {
    return headerValues(this.headers, name).at(0);
  }

  /** The length that the server announced. */
  get length(): number | undefined {
    const length = this.header("content-length");
    return length === undefined ? undefined : Number(length);
  }

  /** The status line and the headers, without line ends. */
  get lines(): string[] {
    const status = `HTTP/${this.version} ${this.status} ${this.statusText}`;
    return [status, ...this.headers.map(([name, value]) => `${name}: ${value}`)];
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Buffer> {
    try {
      for (let bytes = await this.pull(); bytes !== null; bytes = await this.pull()) {
        this.bytesRead += bytes.length;
        yield bytes;
      }
    } finally {
      this.close();
    }
  }

  /** The body with its Content-Encoding undone, a piece at a time however far it expands. */
  async *decoded(): AsyncGenerator<Buffer> {
    const encoding = this.header("content-encoding")?.toLowerCase() ?? "identity";
    if (encoding === "identity") return yield* this;
    const { lease } = this.connection;
    try {
      const decoder = DECODERS.get(encoding)?.();
      if (decoder === undefined) throw new NetworkError("encoding", `Unrecognized content encoding type ${encoding}`);
      lease.onClose(() => decoder.destroy());
      const pull = lease.reader(decoder, (error) =>
        error instanceof NetworkError ? error : new NetworkError("encoding", error.message),
      );
      this.feed(decoder).catch((error) => decoder.destroy(error));
      for (let bytes = await pull(); bytes !== null; bytes = await pull()) yield bytes;
    } finally {
      this.close();
    }
  }

  private async feed(decoder: Transform): Promise<void> {
    for (let bytes = await this.pull(); bytes !== null; bytes = await this.pull()) {
      this.bytesRead += bytes.length;
      await new Promise((resolve) => decoder.write(bytes, resolve));
    }
    // A reply to HEAD names an encoding and has no body, which zlib would call truncated.
    if (this.bytesRead === 0) decoder.push(null);
    else decoder.end();
  }

  /** The whole decoded body, within the memory limit. `check` is told the size as it grows, and may throw. */
  async bytes(check?: (size: number) => void): Promise<Buffer> {
    const { process } = this.connection.lease;
    const chunks: Buffer[] = [];
    let size = 0;
    try {
      for await (const chunk of this.decoded()) {
        check?.(size + chunk.length);
        process.hold(2 * chunk.length);
        size += chunk.length;
        chunks.push(chunk);
      }
      return joinBytes(chunks);
    } finally {
      process.release(2 * size);
    }
  }

  close(): void {
    this.connection.close();
  }
}
