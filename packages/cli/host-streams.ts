// The program's own streams. Node sets one up when it is first touched, which takes milliseconds, so that is put off.
import type { Sink } from "../shell/index.js";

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
  const open = (): NodeJS.WriteStream => {
    stream ??= process[name].on("error", () => {
      isBroken = true;
    });
    return stream;
  };
  return {
    write: (bytes, done) => open().write(bytes, done),
    get writable() {
      return !isBroken;
    },
    get isTTY() {
      return open().isTTY;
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
