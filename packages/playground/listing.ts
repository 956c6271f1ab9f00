// A shell lists its storages before every command and every prompt, which in a browser takes a call for each file.
// Only this site's tabs write here, so each keeps its listing until another says that it has changed something.
import type { Storage, StoredFile } from "../shell/index.js";
import { reasonOf } from "./browser.js";

type Listing = Map<string, StoredFile>;

/** The part of a BroadcastChannel that is used. */
export interface OtherTabs {
  postMessage(message: null): void;
  addEventListener(type: "message", listener: () => void): void;
}

export function withKeptListing(storage: Required<Storage>, others: OtherTabs): Required<Storage> {
  let kept: Listing | undefined;
  /** How often the listing has been outdated. One that was being made meanwhile is not kept. */
  let outdatings = 0;
  const forget = (): void => {
    kept = undefined;
    outdatings++;
  };
  others.addEventListener("message", forget);

  const change = async <T>(work: () => Promise<T>): Promise<T> => {
    // Beforehand too, in case this tab is closed halfway.
    others.postMessage(null);
    try {
      return await work();
    } catch (error) {
      forget();
      throw Object.assign(new Error(reasonOf(error)), { isConflict: Object(error).isConflict });
    } finally {
      others.postMessage(null);
    }
  };

  return {
    async list() {
      if (kept !== undefined) return [...kept.values()];
      const [listing, before]: [Listing, number] = [new Map(), outdatings];
      for await (const file of await storage.list()) listing.set(file.path, file);
      if (outdatings === before) kept = listing;
      return [...listing.values()];
    },
    read: (path) => storage.read(path),
    async write(path, bytes, previous) {
      const file = (await change(() => storage.write(path, bytes, previous))) as StoredFile;
      for (const { index } of path.matchAll(/\//g)) {
        const folder = path.slice(0, index + 1);
        kept?.set(folder, { path: folder, size: 0 });
      }
      kept?.set(path, file);
      return file;
    },
    async remove(path, previous) {
      await change(() => storage.remove(path, previous));
      kept?.delete(path);
    },
  };
}
