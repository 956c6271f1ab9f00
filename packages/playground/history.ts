// What was typed in all tabs, in one file to which they only append. Each entry ends in a NUL, which cannot be typed.
import { type Folder, scope, unlessMissing } from "./browser.js";

const FILE = "history";
const LOCK = "memsh-playground:history";

export function readHistory(folder: Folder): Promise<string[]> {
  return scope.navigator.locks.request(LOCK, async () => {
    const file = await (await folder.getFileHandle(FILE).catch(unlessMissing))?.getFile();
    return new TextDecoder()
      .decode(await file?.arrayBuffer())
      .split("\0")
      .slice(0, -1);
  });
}

export function appendHistory(folder: Folder, entry: string): Promise<void> {
  return scope.navigator.locks.request(LOCK, async () => {
    const file = await (await folder.getFileHandle(FILE, { create: true })).createSyncAccessHandle();
    const [bytes, at] = [new TextEncoder().encode(`${entry}\0`), file.getSize()];
    try {
      if (file.write(bytes, { at }) === bytes.length) return;
      // Half an entry would run into the next.
      file.truncate(at);
      throw new DOMException("", "QuotaExceededError");
    } finally {
      file.close();
    }
  });
}
