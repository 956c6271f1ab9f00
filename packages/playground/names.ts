// A browser refuses a name with a backslash, and Chromium writes a file through one whose name adds ".crswap".
// So those are stored with percent escapes.
import type { Storage, StoredFile } from "../shell/index.js";

const SWAP_ENDING = ".crswap";

function stored(path: string): string {
  return path.replace(/[%\\]|\.(?=crswap(\/|$))/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
}

function shown(file: StoredFile): StoredFile {
  return { ...file, path: file.path.replace(/%(25|5c|2e)/g, decodeURIComponent) };
}

export function withAnyNames(storage: Required<Storage>): Required<Storage> {
  return {
    async *list() {
      for await (const file of await storage.list()) if (!file.path.endsWith(SWAP_ENDING)) yield shown(file);
    },
    read: (path) => storage.read(stored(path)),
    write: async (path, bytes, previous) => shown((await storage.write(stored(path), bytes, previous)) as StoredFile),
    remove: (path, previous) => storage.remove(stored(path), previous),
  };
}
