// What a worker has that Node's types lack. The DOM's library would clash with those in every other package.
import type { MessagePort } from "node:worker_threads";
import type { DirectoryHandle } from "../storage/index.js";

export type Port = Pick<MessagePort, "postMessage" | "close"> & { onmessage(event: { data: string }): void };

interface OpenFile {
  getSize(): number;
  write(bytes: Uint8Array, place: { at: number }): number;
  truncate(size: number): void;
  close(): void;
}

type FileHandle = Awaited<ReturnType<DirectoryHandle["getFileHandle"]>> & {
  createSyncAccessHandle(): Promise<OpenFile>;
};

export interface Folder extends DirectoryHandle {
  getDirectoryHandle(name: string, options?: { create?: boolean }): Promise<Folder>;
  getFileHandle(name: string, options?: { create?: boolean }): Promise<FileHandle>;
  removeEntry(name: string, options?: { recursive?: boolean }): Promise<void>;
}

export const scope = globalThis as unknown as {
  readonly isSecureContext: boolean;
  readonly navigator: {
    readonly storage: { getDirectory(): Promise<Folder> };
    readonly locks: { request<T>(name: string, work: () => Promise<T>): Promise<T> };
  };
  onmessage(event: { data: never; ports: Port[] }): void;
  postMessage(message: unknown): void;
};

export function unlessMissing(error: Error): undefined {
  if (error.name !== "NotFoundError") throw error;
}

/** Each browser has its own words for a full store, and some have none. */
export function reasonOf(error: unknown): string {
  const { name, message } = error as Error;
  // Chromium may notice that a long write was cut off before it learns why.
  if (name === "AbortError") return "the browser broke off, as when its storage is full";
  return name === "QuotaExceededError" ? "the browser's storage is full" : message;
}
