// A lock is a directory with one file, named after its holder. Renaming a directory succeeds only over a missing or
// empty one, and a dead holder is removed by its own name, so no race gives the lock to two.
import { randomUUID } from "node:crypto";
import { mkdir, readdir, rename, rm, rmdir, stat, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { tolerate } from "./host-files.js";
import { LEASE_MS, RENEWAL_MS } from "./store.js";

const TAKEN = ["ENOTEMPTY", "EEXIST", "EPERM"];

export interface Lock {
  /** Renews it, and tells whether it was still held. */
  renew(): Promise<boolean>;
  release(): Promise<void>;
}

async function vacate(path: string, holder: string): Promise<void> {
  await rm(join(path, holder), { force: true });
  await rmdir(path).catch(tolerate("ENOENT", ...TAKEN));
}

async function evictIfStale(path: string): Promise<void> {
  for (const holder of (await readdir(path).catch(tolerate("ENOENT"))) ?? []) {
    const stats = await stat(join(path, holder)).catch(tolerate("ENOENT"));
    if (stats !== undefined && Date.now() - stats.mtimeMs > LEASE_MS) await vacate(path, holder);
  }
}

export async function tryLock(path: string): Promise<Lock | undefined> {
  const holder = randomUUID();
  const candidate = `${path}.${holder}`;
  await mkdir(candidate, { mode: 0o700 });
  await writeFile(join(candidate, holder), "");
  if (!(await rename(candidate, path).then(() => true, tolerate(...TAKEN)))) {
    await vacate(candidate, holder);
    await evictIfStale(path);
    return undefined;
  }
  const renew = (): Promise<boolean> =>
    utimes(join(path, holder), new Date(), new Date()).then(
      () => true,
      () => false,
    );
  const timer = setInterval(renew, RENEWAL_MS).unref();
  return {
    renew,
    release() {
      clearInterval(timer);
      return vacate(path, holder).catch(() => {});
    },
  };
}
