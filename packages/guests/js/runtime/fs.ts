// The three styles of `fs`, and its streams, all made from the synchronous functions.
import { Buffer } from "node:buffer";
import { Readable, Writable } from "node:stream";
import { Dirent, Stats } from "./fs-stats.js";
import { constants, exists, type Options, open, operations, optionsOf, read, write } from "./fs-sync.js";
import { call } from "./host.js";
import { checkCallback, timerFunctions } from "./loop.js";
import { createInterface } from "./readline.js";
import { CHUNK_BYTES } from "./streams.js";

type Operation = (...args: unknown[]) => unknown;
type Done = (error?: Error | null, ...results: unknown[]) => void;

interface StreamOptions extends Options {
  fd?: number;
  flags?: string;
  start?: number;
  end?: number;
  highWaterMark?: number;
}

/** Does the work now, and reports in a later turn of the event loop. */
function settle(work: () => unknown, done: Done): void {
  let outcome: unknown[];
  try {
    const result = work();
    outcome = result === undefined ? [null] : [null, result];
  } catch (error) {
    outcome = [error];
  }
  timerFunctions.setImmediate(done, ...outcome);
}

function promised<T>(work: () => T): Promise<T> {
  return new Promise((resolve, reject) =>
    settle(work, (error, value) => (error ? reject(error) : resolve(value as T))),
  );
}

function withCallback(name: string, operation: Operation): Operation {
  return (...args) => {
    const done = name === "close" && args.length === 1 ? () => undefined : checkCallback(args.pop());
    const echoed = name === "read" || name === "write" ? [args[1]] : [];
    settle(
      () => operation(...args),
      (...outcome) => done(...outcome, ...echoed),
    );
  };
}

/** The options with which a stream opens its file when it starts, and closes it when it is destroyed. */
function fileLifecycle(path: unknown, flags: string, options: StreamOptions) {
  const file = {
    fd: options.fd,
    construct(this: Readable | Writable, done: Done): void {
      const start = (): void => {
        file.fd ??= open(path, options.flags ?? flags, options.mode);
      };
      settle(start, (error) => {
        done(error);
        if (!error) for (const event of ["open", "ready"]) this.emit(event, file.fd);
      });
    },
    destroy(error: Error | null, done: Done): void {
      if (file.fd !== undefined && options.fd === undefined) call("close", file.fd);
      done(error);
    },
  };
  return file;
}

function createReadStream(path: unknown, given?: StreamOptions | string): Readable {
  const options = optionsOf(given);
  const { start, end = Infinity, highWaterMark = CHUNK_BYTES } = options;
  const file = fileLifecycle(path, "r", options);
  let position = start ?? 0;
  const next = (): Buffer | null => {
    const bytes = Buffer.alloc(Math.max(0, Math.min(highWaterMark, end + 1 - position)));
    const count = read(file.fd as number, bytes, { position: start === undefined ? null : position });
    position += count;
    return count > 0 ? bytes.subarray(0, count) : null;
  };
  const stream: Readable = new Readable({
    ...file,
    highWaterMark,
    encoding: options.encoding as BufferEncoding,
    read: () => settle(next, (error, bytes) => (error ? stream.destroy(error) : stream.push(bytes))),
  });
  return Object.assign(stream, { path, close: () => stream.destroy() });
}

function createWriteStream(path: unknown, given?: StreamOptions | string): Writable {
  const options = optionsOf(given);
  const file = fileLifecycle(path, "w", options);
  let position = options.start;
  const put = (chunks: Buffer[]): void => {
    const count = write(file.fd as number, Buffer.concat(chunks), { position });
    if (position !== undefined) position += count;
  };
  const stream: Writable = new Writable({
    ...file,
    defaultEncoding: options.encoding as BufferEncoding,
    writev: (pieces, done) => settle(() => put(pieces.map(({ chunk }) => chunk)), done),
  });
  return Object.assign(stream, { path, close: (done?: () => void) => stream.end(done) });
}

function fileHandle(fd: number): object {
  const bound =
    (operation: (fd: number, ...args: never[]) => unknown) =>
    (...args: never[]) =>
      promised(() => operation(fd, ...args));
  const { close, fstat, fsync, ftruncate, readFile, writeFile } = operations;
  return {
    fd,
    close: bound(close),
    stat: bound(fstat),
    sync: bound(fsync),
    truncate: bound(ftruncate),
    readFile: bound(readFile),
    writeFile: bound(writeFile),
    appendFile: bound(writeFile),
    read: bound((_, buffer: Buffer, ...range) => ({ bytesRead: read(fd, buffer, ...range), buffer })),
    write: bound((_, buffer: unknown, ...range) => ({ bytesWritten: write(fd, buffer, ...range), buffer })),
    createReadStream: (options?: StreamOptions) => createReadStream(undefined, { ...options, fd }),
    createWriteStream: (options?: StreamOptions) => createWriteStream(undefined, { ...options, fd }),
    readLines: () => createInterface({ input: createReadStream(undefined, { fd }) }),
  };
}

export const promises: Record<string, unknown> = { constants };
export const fs: Record<string, unknown> = {
  constants,
  promises,
  Stats,
  Dirent,
  existsSync: exists,
  createReadStream,
  createWriteStream,
};

for (const [name, operation] of Object.entries(operations) as [string, Operation][]) {
  fs[`${name}Sync`] = operation;
  fs[name] = withCallback(name, operation);
  promises[name] = (...args: unknown[]) => promised(() => operation(...args));
}
promises.open = (...args: Parameters<typeof open>) => promised(() => fileHandle(open(...args)));
