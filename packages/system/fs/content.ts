// A file's bytes, below memfs's methods: room for large files, and content that is not in memory yet.
import type { Volume } from "memfs";
import { type Chunk, NO_BYTES } from "../../text/index.js";
import type { Awaitable } from "../awaitable.js";

/** A name in a directory. */
export type Link = Volume["_core"]["root"];
/** A file's content and attributes, which several links may share. */
export type Node = Link["node"] & { deferred?: Deferred };

/** Content that stays outside the volume until it has to be there. */
export interface Deferred {
  /** Reads without loading. A source that has this knows its size beforehand. */
  readAt?(position: number, length: number): Buffer;
  load(): Awaitable<Buffer>;
}

/** The fields in which memfs keeps a file's bytes. */
export interface Content {
  buf: Buffer;
  capacity: number;
  size: number;
  deferred?: Deferred;
}

const LARGE_FILE_BYTES = 16 * 2 ** 20;
const LARGE_CAPACITY = 512 * 2 ** 20;

export function contentOf(node: Node): Content {
  return node as unknown as Content;
}

/** Whether its content is still to come from a function. */
export function isSupplied({ deferred }: Node): boolean {
  return deferred !== undefined && deferred.readAt === undefined;
}

/** What a node takes of the quota. */
export function residentSize(node: Node): number {
  return node.deferred === undefined ? node.getSize() : 0;
}

/** Takes the buffer over, and leaves the times alone. */
export function adopt(node: Node, bytes: Buffer = NO_BYTES): void {
  Object.assign(contentOf(node), { buf: bytes, capacity: bytes.length, size: bytes.length, deferred: undefined });
}

/** Gives a file the bytes of `data`. They are copied unless they were made from it just now, and fill their memory. */
export function setContent(node: Node, bytes: Buffer, data: Chunk): void {
  const isOwn = typeof data === "string" && bytes.buffer.byteLength <= bytes.length + Buffer.poolSize;
  if (!isOwn || node.deferred !== undefined) return node.setBuffer(bytes);
  const content = contentOf(node);
  content.buf = bytes;
  content.capacity = content.size = bytes.length;
  node.touch();
}

/**
 * memfs doubles a buffer that is full, and copying a large one would hold the event loop. So a large file gets all
 * the room that it may need at once, as zeroed pages that take no memory until they are written. The file is
 * extended to `zeroedEnd`.
 */
export function makeRoom(node: Node, needed: number, zeroedEnd: number, free: number): void {
  const content = contentOf(node);
  if (needed <= content.capacity || needed <= LARGE_FILE_BYTES) return;
  const buffer = Buffer.alloc(Math.min(needed + free, Math.max(LARGE_CAPACITY, 2 * needed)));
  content.buf.copy(buffer, 0, 0, content.size);
  Object.assign(content, { buf: buffer, capacity: buffer.length, size: Math.max(content.size, zeroedEnd) });
}

function loadNow(node: Node): Buffer {
  const bytes = node.deferred?.load() as Awaitable<Buffer>;
  if (!(bytes instanceof Promise)) return bytes;
  bytes.catch(() => {});
  throw new Error("this file comes from an async function, and no script has read it yet");
}

type Method = (this: Node, ...args: unknown[]) => unknown;

/** Wraps one of memfs's methods, so that the application sees deferred content through `sh.fs` too. */
function loadingFirst(name: string): Method {
  return function (...args) {
    const method: Method = Object.getPrototypeOf(this)[name];
    const isReading = name === "read" || name === "getBuffer";
    if (this.deferred === undefined) return method.apply(this, args);
    const isReplacing = name === "setBuffer" || name === "setString" || (name === "truncate" && !args[0]);
    const target: Node = isReading && this.deferred.readAt !== undefined ? Object.create(this) : this;
    adopt(target, isReplacing ? NO_BYTES : Buffer.from(loadNow(this)));
    return method.apply(target, args);
  };
}

const LOADING_METHODS = Object.fromEntries(
  ["read", "getBuffer", "write", "truncate", "setBuffer", "setString"].map((name) => [name, loadingFirst(name)]),
);

export function defer(node: Node, deferred: Deferred, size: number): void {
  Object.assign(node, LOADING_METHODS, { buf: NO_BYTES, capacity: 0, size, deferred });
}
