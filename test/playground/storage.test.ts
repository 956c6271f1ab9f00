import fc from "fast-check";
import { expect, test } from "vitest";
import { withKeptListing } from "../../packages/playground/listing.js";
import { withAnyNames } from "../../packages/playground/names.js";

/** Like a browser's directory, it keeps the folders that a write has made. */
function directory() {
  const files = new Map();
  let version = 0;
  return {
    list: () => [...files.values()],
    async write(path) {
      if (/\\|\.crswap(\/|$)/.test(path)) throw new Error("the name is not allowed");
      const names = path.split("/");
      for (let count = 1; count < names.length; count++) {
        const folder = `${names.slice(0, count).join("/")}/`;
        files.set(folder, { path: folder, size: 0 });
      }
      return files.set(path, { path, size: 0, version: String(++version) }).get(path);
    },
    remove: async (path) => void files.delete(path),
  };
}

async function listed(storage) {
  const files = {};
  for await (const file of await storage.list()) files[file.path] = file;
  return files;
}

test("each tab's kept listing is the storage's own, whatever the names", async () => {
  const name = fc.constantFrom("a", "b\\c", "%5c", "%", "%2e", "a.crswap", "a%2ecrswap");
  const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join("/"));
  const step = fc.tuple(fc.nat(1), fc.constantFrom("write", "remove"), path);
  const property = fc.asyncProperty(fc.array(step), async (steps) => {
    const plain = withAnyNames(directory());
    const listeners = [];
    const tabs = [1, 0].map((other) =>
      withKeptListing(plain, {
        postMessage: () => listeners[other](),
        addEventListener: (_, listener) => listeners.push(listener),
      }),
    );
    for (const [tab, action, path] of steps) {
      await tabs[tab][action](path);
      const truth = await listed(plain);
      expect(path in truth).toBe(action === "write");
      for (const each of tabs) expect(await listed(each)).toEqual(truth);
    }
  });
  await fc.assert(property, { seed: 1 });
});
