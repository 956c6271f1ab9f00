// Advisory locks on ranges of a file, as fcntl has them, except that a range is never split. They are held by open
// files. Those on a file of the host's disk hold against other shells, threads and processes of memsh too.
import { randomBytes } from "../../platform/index.js";
import { Condition } from "../io/channel.js";
import type { Process } from "../process.js";
import type { Node } from "./memfs.js";
import { time } from "./moment.js";
import type { HostFile } from "./mount/host-file.js";
import { lockOnHost } from "./mount/host-locks.js";
import { clashes, type Range } from "./range.js";

export type LockKind = Range["kind"] | "none";

interface Lock extends Range {
  readonly owner: LockOwner;
  readonly endOnHost: (() => void) | undefined;
}

const locksByNode = new WeakMap<Node, Lock[]>();

/** Told whenever a lock of the file ends. */
const releases = new WeakMap<Node, Condition>();

/** Waits until a lock of a file ends, or for `ms`. */
export function awaitRelease(node: Node, process: Process, ms: number): Promise<void> {
  const release = releases.get(node) ?? new Condition();
  releases.set(node, release);
  return ms < Infinity ? process.sleep(ms, (wake) => release.once(wake)) : release.wait(process);
}

export function isLocked(node: Node): boolean {
  return locksByNode.has(node);
}

export class LockOwner {
  // biome-ignore lint/plugin: it must be unique on the host
  private readonly name = randomBytes(6).toString("hex");
  /** Set when one of its locks is in another's way. */
  hasBlocked = false;

  constructor(private readonly node: Node) {}

  /** Replaces its locks within a range. Gives false, and changes nothing, if another's lock is in the way. */
  set(kind: LockKind, start: number, end: number, onHost?: HostFile): boolean {
    const locks = locksByNode.get(this.node) ?? [];
    const isReplaced = (lock: Lock): boolean => lock.owner === this && lock.start >= start && lock.end <= end;
    const kept = locks.filter((lock) => !isReplaced(lock));
    if (kind !== "none") {
      const range = { kind, start, end };
      const obstacles = locks.filter((lock) => lock.owner !== this && clashes(lock, range));
      for (const { owner } of obstacles) owner.hasBlocked = true;
      if (obstacles.length > 0) return false;
      const endOnHost = onHost && lockOnHost(onHost, range, this.name);
      if (onHost !== undefined && endOnHost === undefined) return false;
      kept.push({ ...range, owner: this, endOnHost });
      // The last holder may have changed the file.
      time.moment++;
    }
    if (kept.length === 0) locksByNode.delete(this.node);
    else locksByNode.set(this.node, kept);
    for (const lock of locks) if (isReplaced(lock)) lock.endOnHost?.();
    if (locks.some(isReplaced)) releases.get(this.node)?.notify();
    return true;
  }
}
