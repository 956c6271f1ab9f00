// A session is a hash of its record and parts. Each change is a script that first checks the lease, so a server that
// stalled past its lease cannot overwrite its successor.
import { randomUUID } from "node:crypto";
import { createClient, RESP_TYPES } from "@redis/client";
import { messageOf, Refusal } from "../errors.js";
import { LEASE_MS, type Lease, leaseLost, RENEWAL_MS, type SessionStore } from "./store.js";

const INDEX = "memsh:sessions";
const REPLY_MS = 15_000;
const AS_BYTES = { typeMapping: { [RESP_TYPES.BLOB_STRING]: Buffer } };

// KEYS are the lease, the session and the index. ARGV starts with the lease's token.
const IF_HELD = "if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end";
const ACQUIRE = `if not redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ${LEASE_MS}) then return 0 end
return redis.call('HGET', KEYS[2], 'record') or 1`;
const RENEW = `${IF_HELD} return redis.call('PEXPIRE', KEYS[1], ${LEASE_MS})`;
const RELEASE = `${IF_HELD} return redis.call('DEL', KEYS[1])`;
const REMOVE = `${IF_HELD} redis.call('DEL', KEYS[2]) redis.call('SREM', KEYS[3], ARGV[2]) return 1`;
const WRITE = `${IF_HELD}
if ARGV[4] ~= '' then redis.call('HSET', KEYS[2], ARGV[4], ARGV[5]) end
redis.call('HSET', KEYS[2], 'record', ARGV[3])
for i = 6, #ARGV do redis.call('HDEL', KEYS[2], ARGV[i]) end
redis.call('SADD', KEYS[3], ARGV[2])
return 1`;

type Argument = string | Buffer;

function keyOf(id: string): string {
  return `memsh:session:${id}`;
}

export class RedisStore implements SessionStore {
  private readonly client: ReturnType<typeof createClient>;
  private hasConnected = false;

  private constructor(url: string) {
    this.client = createClient({
      url,
      disableOfflineQueue: true,
      socket: { reconnectStrategy: (retries, cause) => (this.hasConnected ? Math.min(50 * retries, 1000) : cause) },
    });
    // Each command that fails reports the cause itself.
    this.client.on("error", () => {});
  }

  static async open(url: string): Promise<RedisStore> {
    const store = new RedisStore(url);
    await store.client.connect();
    await store.count().catch(async (error) => {
      await store.close();
      throw error;
    });
    store.hasConnected = true;
    return store;
  }

  async tryLease(id: string): Promise<Lease | undefined> {
    const token = randomUUID();
    const run = (script: string, ...args: Argument[]): Promise<string | number> =>
      this.send(["EVAL", script, "3", `memsh:lease:${id}`, keyOf(id), INDEX, token, ...args]);
    const change = async (script: string, ...args: Argument[]): Promise<void> => {
      if ((await run(script, id, ...args)) === 0) throw leaseLost();
    };
    const record = await run(ACQUIRE);
    if (record === 0) return undefined;
    const timer = setInterval(() => run(RENEW).catch(() => {}), RENEWAL_MS).unref();
    return {
      record: typeof record === "string" ? record : undefined,
      read: async (part) => (await this.send<Buffer | null>(["HGET", keyOf(id), part], AS_BYTES)) ?? undefined,
      write: ({ record, added, dropped }) =>
        change(WRITE, record, added?.name ?? "", added ? Buffer.from(added.bytes) : "", ...dropped),
      remove: () => change(REMOVE),
      async release() {
        clearInterval(timer);
        await run(RELEASE).catch(() => {});
      },
    };
  }

  async records(): Promise<string[]> {
    const ids = await this.send<string[]>(["SMEMBERS", INDEX]);
    const records = await Promise.all(ids.map((id) => this.send<string | null>(["HGET", keyOf(id), "record"])));
    return records.filter((record) => record !== null);
  }

  count(): Promise<number> {
    return this.send(["SCARD", INDEX]);
  }

  async close(): Promise<void> {
    if (this.client.isOpen) this.client.destroy();
  }

  /** The client's own timeout ends once a command is sent, and so misses a server that hangs. */
  private send<T>(command: Argument[], options?: typeof AS_BYTES): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const fail = (error: unknown): void => reject(new Refusal(503, `Redis failed: ${messageOf(error)}`));
      const timer = setTimeout(fail, REPLY_MS, "it does not answer");
      this.client
        .sendCommand<T>(command, options)
        .then(resolve, fail)
        .finally(() => clearTimeout(timer));
    });
  }
}
