import { messageOf, SetupError } from "../errors.js";
import { DirectoryStore } from "./directory.js";
import { MemoryStore } from "./memory.js";
import type { SessionStore } from "./store.js";

/** `place` is `memory`, a redis:// or rediss:// URL, or a directory. */
export async function openStore(place = "memory"): Promise<SessionStore> {
  if (place === "memory") return new MemoryStore();
  try {
    if (/^rediss?:\/\//.test(place)) return await (await import("./redis.js")).RedisStore.open(place);
    if (/^[\w+-]+:\/\//.test(place)) throw new Error("it is neither a directory nor a redis:// URL");
    return await DirectoryStore.open(place);
  } catch (error) {
    const withoutPassword = place.replace(/\/\/.*@/, "//");
    throw new SetupError(`cannot open the session store ${withoutPassword}: ${messageOf(error)}`);
  }
}
