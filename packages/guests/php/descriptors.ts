import { joinPath } from "../../system/fs/path.js";
import { MAX_DESCRIPTORS } from "../protocol.js";
import { type Handle, KernelHandle } from "../wasi/handles.js";
import { CallError, type Kernel } from "../worker/kernel.js";

/** What one `open` made. Descriptors from `dup` share it. */
export interface Opening {
  readonly handle: Handle;
  /** Its descriptor in the guest's process, unless it is only in the worker's memory. */
  readonly kernelFd?: number;
  /** As `open` takes them. */
  flags: number;
  /** The names that are left of a directory that is being read. */
  listing?: { name: string; ino: number; mode: number }[];
}

export const [READ_ONLY, WRITE_ONLY] = [0, 1];
const CURRENT_DIRECTORY = -100;

/** PHP's descriptor table. */
export class Descriptors {
  /** What the next `open` of a name gives in place of a file. */
  readonly promised = new Map<string, Opening>();
  private readonly table: (Opening | undefined)[] = [];

  constructor(readonly kernel: Kernel) {
    for (const fd of [0, 1, 2]) this.addKernel(fd, fd === 0 ? READ_ONLY : WRITE_ONLY);
    // The build was made for a web server, and starts by reopening its streams under these names.
    this.promised.set("/request/stdout", this.get(1)).set("/request/stderr", this.get(2));
  }

  get(fd: number): Opening {
    const opening = this.table[fd];
    if (opening === undefined) throw new CallError("EBADF");
    return opening;
  }

  kernelFd(fd: number): number {
    const { kernelFd } = this.get(fd);
    if (kernelFd === undefined) throw new CallError("EINVAL");
    return kernelFd;
  }

  add(opening: Opening, lowest = 0): number {
    let fd = lowest;
    while (this.table[fd] !== undefined) fd++;
    if (fd < 0 || fd >= MAX_DESCRIPTORS) throw new CallError("EMFILE");
    this.table[fd] = opening;
    return fd;
  }

  addKernel(kernelFd: number, flags: number): number {
    return this.add({ handle: new KernelHandle(this.kernel, kernelFd, {}), kernelFd, flags });
  }

  replace(from: number, to: number): number {
    const opening = this.get(from);
    if (from === to) return to;
    if (this.table[to] !== undefined) this.close(to);
    return this.add(opening, to);
  }

  close(fd: number): void {
    const opening = this.get(fd);
    this.table[fd] = undefined;
    if (!this.table.includes(opening)) opening.handle.close();
  }

  pathOf(fd: number): string {
    const { path } = this.get(fd).handle.describe();
    if (path === undefined) throw new CallError("EINVAL");
    return path;
  }

  /** A path as the `at` calls take it. */
  resolve(directory: number, path: string): string {
    return directory === CURRENT_DIRECTORY || path.startsWith("/") ? path : joinPath(this.pathOf(directory), path);
  }
}
