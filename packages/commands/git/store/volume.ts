import { type PromiseFsClient, writeObject } from "isomorphic-git";
import { SystemError } from "../../../kit/index.js";
import type { Session } from "../session.js";

/** The shell's files as isomorphic-git wants to see them. Our errors have the `code` that it looks for. */
function volumeFor(git: Session): PromiseFsClient {
  const { fs } = git;
  return {
    promises: {
      // isomorphic-git calls this with no path, to learn whether it gives promises.
      readFile: async (path?: string, options?: string | { encoding?: string }) => {
        if (path === undefined) return undefined;
        await git.pace();
        const isText = typeof options === "string" || options?.encoding !== undefined;
        return isText ? fs.readFile(path, "utf8") : fs.readFile(path);
      },
      writeFile: async (path: string, data: string | Uint8Array) => git.writer.write(path, data),
      unlink: (path: string) => fs.unlink(path),
      // It lists a directory only to look for packs, which it must not read.
      readdir: async () => [],
      mkdir: (path: string) => fs.mkdir(path),
      rmdir: (path: string) => fs.rmdir(path),
      // It would print any other error, such as a limit's, on the host's console. The write that follows meets it again.
      stat: (path: string) => fs.stat(path).catch(() => Promise.reject(new SystemError("ENOENT", { path }))),
      lstat: (path: string) => fs.lstat(path),
      readlink: (path: string) => fs.readlink(path),
      symlink: (target: string, path: string) => fs.symlink(target, path),
    },
  };
}

export function storeLoose(git: Session, gitdir: string, oid: string, deflated: Buffer): Promise<string> {
  return writeObject({ fs: volumeFor(git), gitdir, oid, object: deflated, format: "deflated" });
}
