import { decode, joinBytes } from "../../text/bytes.js";
import { CallError, type Kernel } from "../worker/kernel.js";
import { ShellError } from "./errors.js";

const READ_BYTES = 2 ** 18;
const WRITE_BYTES = 32_768;

/** Where results go. */
export class Sink {
  private pending = "";

  constructor(
    private readonly kernel: Kernel,
    readonly fd: number,
    readonly name = "stdout",
  ) {}

  static open(kernel: Kernel, path: string): Sink | undefined {
    const opened = kernel.attempt("open", path, { write: true, create: true, truncate: true });
    return opened && new Sink(kernel, opened.fd, path);
  }

  write(text: string): void {
    this.pending += text;
    if (this.pending.length >= WRITE_BYTES) this.flush();
  }

  flush(): void {
    const { pending } = this;
    this.pending = "";
    try {
      if (pending !== "") this.kernel.write(this.fd, pending);
    } catch (error) {
      throw error instanceof CallError ? new ShellError(`Error: cannot write to ${this.name}: ${error.reason}`) : error;
    }
  }

  close(): void {
    this.flush();
    if (this.fd > 2) this.kernel.call("close", this.fd);
  }
}

/** Lends `use` a descriptor for a file. Gives undefined if that cannot be read. */
export function withFile<T>(kernel: Kernel, path: string, use: (fd: number) => T): T | undefined {
  const opened = kernel.attempt("open", path, { read: true });
  if (opened === undefined) return undefined;
  try {
    return opened.status.isDirectory ? undefined : use(opened.fd);
  } finally {
    kernel.call("close", opened.fd);
  }
}

/** Pieces of a stream that end after a `delimiter`, or at the end. Each is charged as memory while it is in use. */
function* blocksOf(kernel: Kernel, fd: number, delimiter?: number, beforeRead?: () => void): Generator<Buffer> {
  let parts: Buffer[] = [];
  let held = 0;
  for (;;) {
    beforeRead?.();
    const chunk = Buffer.from(kernel.call("read", fd, READ_BYTES).buffer);
    const end = delimiter === undefined ? 0 : chunk.lastIndexOf(delimiter) + 1;
    kernel.charge(2 * chunk.length);
    held += 2 * chunk.length;
    if (end > 0 || chunk.length === 0) {
      yield joinBytes([...parts, chunk.subarray(0, end)]);
      kernel.charge(-held);
      parts = [];
      held = 0;
    }
    if (chunk.length === 0) return;
    parts.push(chunk.subarray(end));
  }
}

export function readFile(kernel: Kernel, path: string): Buffer | undefined {
  return withFile(kernel, path, (fd) => [...blocksOf(kernel, fd)][0]);
}

/** The lines of a stream, each with its end, and without a byte order mark. */
export function* linesOf(kernel: Kernel, fd: number, end = "\n", beforeRead?: () => void): Generator<string> {
  let isFirst = true;
  for (const bytes of blocksOf(kernel, fd, end.charCodeAt(0), beforeRead)) {
    const block = decode(bytes);
    for (let at = isFirst && block.startsWith("\ufeff") ? 1 : 0; at < block.length; ) {
      const next = block.indexOf(end, at) + 1 || block.length;
      yield block.slice(at, next);
      at = next;
    }
    isFirst = false;
  }
}
