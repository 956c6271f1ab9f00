// The program's own streams. Node sets one up when it is first touched, which takes milliseconds, so that is put off.
import type { Sink } from "../shell/index.js";

const { fstatSync, writeSync } = process.getBuiltinModule("node:fs");

const DESCRIPTORS = { stdout: 1, stderr: 2 };
/** So much fits in any pipe, and is written without a stream. Windows needs one to encode for its console. */
const DIRECT_BYTES = process.platform === "win32" ? 0 : 4096;

/** Gives the number of bytes written. If anything is amiss, the stream that takes the rest will report it. */
function writeDirectly(fd: number, bytes: Uint8Array): number {
  try {
    return writeSync(fd, bytes);
  } catch {
    return 0;
  }
}

export class HostInput implements AsyncIterable<Uint8Array> {
  private isOpen = false;

  get isTTY(): boolean {
    return process.stdin.isTTY;
  }

  [Symbol.asyncIterator](): AsyncIterator<Uint8Array> {
    this.isOpen = true;
    return process.stdin[Symbol.asyncIterator]();
  }

  /** A read that is still pending would keep the program alive. */
  close(): void {
    if (this.isOpen) process.stdin.destroy();
  }
}

export function hostOutput(name: "stdout" | "stderr"): Sink {
  let stream: NodeJS.WriteStream | undefined;
  let isBroken = false;
  let total = 0;
  const open = (): NodeJS.WriteStream => {
    stream ??= process[name].on("error", () => {
      isBroken = true;
    });
    return stream;
  };
  return {
    write(bytes, done) {
      total += bytes.length;
      const written = stream === undefined && total <= DIRECT_BYTES ? writeDirectly(DESCRIPTORS[name], bytes) : 0;
      return written === bytes.length || open().write(bytes.subarray(written), done);
    },
    get writable() {
      return !isBroken;
    },
    get isTTY() {
      return fstatSync(DESCRIPTORS[name]).isCharacterDevice() && open().isTTY;
    },
  };
}

export function warn(message: string): void {
  process.stderr.write(`memsh: ${message}\n`);
}

/** Whether a person is there, to type and to read. */
export function hasTerminal(): boolean {
  return process.stdin.isTTY === true && process.stdout.isTTY === true;
}
