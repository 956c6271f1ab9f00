import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../errors.js";

/** A stored session is a record, which is JSON text, and the parts that the record names. */
export interface Update {
  readonly record: string;
  readonly added?: { readonly name: string; readonly bytes: Uint8Array };
  readonly dropped: readonly string[];
}

/** The right to change one session, which nobody else has meanwhile. */
export interface Lease {
  /** Undefined if there is no such session. */
  readonly record: string | undefined;
  read(part: string): Promise<Uint8Array | undefined>;
  /** All or nothing. Throws if the lease has run out. */
  write(update: Update): Promise<void>;
  remove(): Promise<void>;
  /** Never throws: a lease that cannot be given back runs out. */
  release(): Promise<void>;
}

export interface SessionStore {
  /** Undefined while another process has the lease. A process asks for one lease on a session at a time. */
  tryLease(id: string): Promise<Lease | undefined>;
  records(): Promise<string[]>;
  count(): Promise<number>;
  close(): Promise<void>;
}

/** A lease that its holder has not renewed for this long is free. */
export const LEASE_MS = 5000;
export const RENEWAL_MS = 1000;

export function leaseLost(): Refusal {
  return new Refusal(409, "another process took over the session, so this run was not saved");
}

export async function waitForLease(
  store: SessionStore,
  id: string,
  patienceMs: number,
  signal?: AbortSignal,
): Promise<Lease> {
  for (const start = Date.now(); Date.now() - start < patienceMs && !signal?.aborted; ) {
    const lease = await store.tryLease(id);
    if (lease !== undefined) return lease;
    await sleep(2 + Math.random() * 15);
  }
  throw new Refusal(409, signal?.aborted ? "the request was called off" : "the session is in use by another process");
}
