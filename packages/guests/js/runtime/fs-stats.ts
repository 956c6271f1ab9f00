import type { FileStatus } from "../../host/system-calls.js";

export type Status = FileStatus;

const TYPE_BITS = 0o170000;

class Typed {
  readonly #type: number;

  constructor(mode: number) {
    this.#type = mode & TYPE_BITS;
  }

  isFile(): boolean {
    return this.#type === 0o100000;
  }

  isDirectory(): boolean {
    return this.#type === 0o040000;
  }

  isSymbolicLink(): boolean {
    return this.#type === 0o120000;
  }

  isFIFO(): boolean {
    return this.#type === 0o010000;
  }

  isCharacterDevice(): boolean {
    return this.#type === 0o020000;
  }

  isBlockDevice(): boolean {
    return this.#type === 0o060000;
  }

  isSocket(): boolean {
    return this.#type === 0o140000;
  }
}

export class Stats extends Typed {
  declare readonly mode: number;

  constructor({ isFile: _isFile, isDirectory: _isDirectory, ...status }: Status) {
    super(status.mode);
    const { size, atimeMs, mtimeMs, ctimeMs } = status;
    const [atime, mtime, ctime, birthtime] = [atimeMs, mtimeMs, ctimeMs, ctimeMs].map((ms) => new Date(ms));
    Object.assign(this, status, { blksize: 4096, blocks: Math.ceil(size / 512), birthtimeMs: ctimeMs });
    Object.assign(this, { atime, mtime, ctime, birthtime });
  }
}

export class Dirent extends Typed {
  readonly path: string;

  constructor(
    readonly name: string,
    readonly parentPath: string,
    mode: number,
  ) {
    super(mode);
    this.path = parentPath;
  }
}
