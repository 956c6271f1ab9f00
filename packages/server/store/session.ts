// The stored form of a session. docs/server.md describes it; a change needs a new version, and a migration here.
import { randomUUID } from "node:crypto";
import type { NetworkUsage } from "../../shell/index.js";
import { Refusal } from "../errors.js";
import type { Checkpoint } from "./journal.js";
import type { Lease } from "./store.js";

const FORMAT = "memsh-session";
const VERSION = 3;
/** Each may hold a file open, or a connection to the store. */
const PARTS_AT_ONCE = 64;

/** Times are milliseconds since 1970. */
export interface SessionRecord {
  readonly format: typeof FORMAT;
  readonly version: typeof VERSION;
  readonly id: string;
  readonly createdAt: number;
  readonly lastUse: number;
  /** Without it, the session stays until it is deleted. */
  readonly expiresAt?: number;
  readonly cwd: string;
  readonly runtimeMs: number;
  readonly network: NetworkUsage;
  readonly hasReadRc?: boolean;
  /** Whether a server has turned on expand_aliases. It does so once, so that a script may turn it off. */
  readonly hasEnabledAliases?: boolean;
  readonly crontab?: string;
  /** The start of the last minute whose jobs a server has taken on. */
  readonly cronAt?: number;
  /** A whole snapshot, then increments. */
  readonly parts: readonly string[];
}

export const NO_USAGE: NetworkUsage = { requests: 0, bytesSent: 0, bytesReceived: 0, runtimeMs: 0 };

export function addUsage(a: NetworkUsage, b: NetworkUsage): NetworkUsage {
  return {
    requests: a.requests + b.requests,
    bytesSent: a.bytesSent + b.bytesSent,
    bytesReceived: a.bytesReceived + b.bytesReceived,
    runtimeMs: a.runtimeMs + b.runtimeMs,
  };
}

/** Whether it is safe as a file's name and in a key. */
export function isSessionName(id: unknown): id is string {
  return typeof id === "string" && /^\w[\w-]{0,63}$/.test(id);
}

function isSound(record: SessionRecord): boolean {
  const { id, createdAt, lastUse, expiresAt = 0, cronAt = 0, runtimeMs, network, cwd, crontab = "", parts } = record;
  const counts = Object.keys(NO_USAGE).map((name) => network?.[name as keyof NetworkUsage]);
  return (
    [createdAt, lastUse, expiresAt, cronAt, runtimeMs, ...counts].every((n) => typeof n === "number" && n >= 0) &&
    [cwd, crontab].every((text) => typeof text === "string") &&
    Array.isArray(parts) &&
    [id, ...parts].every(isSessionName)
  );
}

/** Gives what is wrong with it instead, if anything is. */
export function parseRecord(text: string): SessionRecord | string {
  let record: SessionRecord | null;
  try {
    record = JSON.parse(text);
  } catch {
    return "its record is not JSON";
  }
  if (record?.format !== FORMAT) return `its record is not of the format ${FORMAT}`;
  if (![1, 2, VERSION].includes(record.version))
    return `its version is ${record.version}, and this memsh reads only 1 to ${VERSION}`;
  // Earlier versions differ only in their parts, which tell their own format.
  return isSound(record) ? { ...record, version: VERSION } : "a field of its record is missing or of the wrong type";
}

export function hasExpired({ expiresAt = Infinity }: SessionRecord): boolean {
  return expiresAt <= Date.now();
}

export function unreadable(id: string, problem: string): Refusal {
  return new Refusal(422, `cannot read the stored session ${id}: ${problem}`);
}

/** A session for as long as its lease is held. */
export class StoredSession {
  /** False for one that is missing or has expired; `record` is then that of a new one. */
  readonly exists: boolean;
  record: SessionRecord;
  private storedParts: readonly string[];

  constructor(
    readonly id: string,
    private readonly lease: Lease,
  ) {
    const stored = lease.record === undefined ? undefined : parseRecord(lease.record);
    if (typeof stored === "string") throw unreadable(id, stored);
    const now = Date.now();
    const fresh = { createdAt: now, lastUse: now, cwd: "/home/user", runtimeMs: 0, network: NO_USAGE, parts: [] };
    const current = stored === undefined || hasExpired(stored) ? undefined : stored;
    this.exists = current !== undefined;
    this.record = current ?? { format: FORMAT, version: VERSION, id, ...fresh };
    this.storedParts = stored?.parts ?? [];
  }

  /** True for one that has expired too. */
  get isStored(): boolean {
    return this.lease.record !== undefined;
  }

  remove(): Promise<void> {
    return this.lease.remove();
  }

  /** Changes whenever the shell does. */
  get revision(): string | undefined {
    return this.record.parts.at(-1);
  }

  async readParts(): Promise<Uint8Array[]> {
    const read = async (name: string): Promise<Uint8Array> =>
      (await this.lease.read(name)) ?? Promise.reject(unreadable(this.id, `its part ${name} is missing`));
    const { parts: names } = this.record;
    const parts: Uint8Array[] = [];
    while (parts.length < names.length)
      parts.push(...(await Promise.all(names.slice(parts.length, parts.length + PARTS_AT_ONCE).map(read))));
    return parts;
  }

  async save(changes: Partial<SessionRecord>, checkpoint?: Checkpoint): Promise<void> {
    const added = checkpoint && { name: randomUUID(), bytes: checkpoint.bytes };
    const kept = checkpoint?.isWhole ? [] : this.record.parts;
    const record = { ...this.record, ...changes, parts: added === undefined ? kept : [...kept, added.name] };
    await this.lease.write({ record: JSON.stringify(record), added, dropped: kept.length > 0 ? [] : this.storedParts });
    this.record = record;
    this.storedParts = record.parts;
  }
}
