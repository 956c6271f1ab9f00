// Reaching the host's disk below one directory. No link is followed there: scripts see links as links, and resolve them
// inside the volume.
import type * as NodeFs from "node:fs";
import { hostModule } from "../../../platform/index.js";
import { encode } from "../../../text/index.js";
import { isErrorCode, SystemError } from "../../errors.js";
import { parentPath } from "./source.js";

const PURPOSE = "mounting a host directory";

export type HostStats = NodeFs.Stats;
export type HostPath = string | Buffer;

export function identityOf({ dev, ino }: Pick<HostStats, "dev" | "ino">): string {
  return `${dev}:${ino}`;
}

/** Node's own message would show the host's path to the script. */
export function translate(cause: unknown, path: string): SystemError {
  if (cause instanceof SystemError) return cause;
  const { code } = cause as { code?: string };
  return new SystemError(isErrorCode(code) ? code : "EIO", { path });
}

export class HostDisk {
  readonly fs = hostModule("node:fs", PURPOSE);
  readonly paths = hostModule("node:path", PURPOSE);
  readonly root: string;

  constructor(path: string) {
    try {
      this.root = this.fs.realpathSync.native(path);
      this.fs.opendirSync(this.root).closeSync();
    } catch (cause) {
      throw new Error(`cannot mount ${path}: ${translate(cause, path).reason}`, { cause });
    }
  }

  /** As text for the host, which may not be well formed. */
  spell(path: string): string {
    const { sep } = this.paths;
    if (sep !== "/" && /[\\:]/.test(path)) throw new SystemError("EACCES", { path });
    if (path === "") return this.root;
    return (this.root.endsWith(sep) ? this.root : this.root + sep) + (sep === "/" ? path : path.replaceAll("/", sep));
  }

  place(path: string): HostPath {
    const spelled = this.spell(path);
    return spelled.isWellFormed() ? spelled : encode(spelled);
  }

  /** Runs a call on the place of a path, provided that the way there has not become a link meanwhile. */
  at<T>(path: string, call: (place: HostPath) => T, through = parentPath(path)): T {
    try {
      const way = this.place(through);
      const isDirect =
        typeof way === "string"
          ? this.fs.realpathSync.native(way) === way
          : this.fs.realpathSync.native(way, "buffer").equals(way);
      if (!isDirect) throw new SystemError("EACCES", { path });
      return call(this.place(path));
    } catch (cause) {
      throw translate(cause, path);
    }
  }

  /** A FIFO that has taken a file's place must not block the thread. */
  open(path: string, flags: number, mode?: number): number {
    const { O_NOFOLLOW = 0, O_NONBLOCK = 0 } = this.fs.constants;
    return this.at(path, (place) => this.fs.openSync(place, flags | O_NOFOLLOW | O_NONBLOCK, mode));
  }

  /** Gives `use` a descriptor, and closes it afterwards. */
  using<T>(fd: number, path: string, use: (fd: number) => T): T {
    try {
      return use(fd);
    } catch (cause) {
      throw translate(cause, path);
    } finally {
      this.fs.closeSync(fd);
    }
  }

  /** A position of null is wherever the descriptor writes next. */
  writeAll(fd: number, bytes: Buffer, position: number | null): void {
    for (let done = 0; done < bytes.length; )
      done += this.fs.writeSync(fd, bytes, done, bytes.length - done, position === null ? null : position + done);
  }
}
