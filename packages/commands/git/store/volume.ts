import type { PromiseFsClient } from "isomorphic-git";
import type { Session } from "../session.js";

/** The shell's files as isomorphic-git wants to see them. Our errors have the `code` that it looks for. */
export function volumeFor(git: Session): PromiseFsClient {
  const { fs } = git;
  return {
    promises: {
      // isomorphic-git calls this with no path, to learn whether it gives promises.
      readFile: async (path?: string, options?: string | { encoding?: string }) => {
        if (path === undefined) return undefined;
        await git.pace();
        const isText = typeof options === "string" || options?.encoding !== undefined;
        return isText ? fs.readFileSync(path, "utf8") : fs.readFileSync(path);
      },
      writeFile: async (path: string, data: string | Uint8Array) => fs.writeFileSync(path, data),
      unlink: async (path: string) => fs.unlinkSync(path),
      readdir: async (path: string) => fs.readdirSync(path),
      mkdir: async (path: string) => fs.mkdirSync(path),
      rmdir: async (path: string) => fs.rmdirSync(path),
      stat: async (path: string) => fs.statSync(path),
      lstat: async (path: string) => fs.lstatSync(path),
      readlink: async (path: string) => fs.readlinkSync(path),
      symlink: async (target: string, path: string) => fs.symlinkSync(target, path),
    },
  };
}
