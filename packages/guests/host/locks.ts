// Advisory locks on ranges of a file, as fcntl has them, except that a range is never split.
import type { OpenFile } from "../../system/index.js";

export type LockKind = "shared" | "exclusive" | "none";

interface Lock {
  owner: OpenFile;
  start: number;
  end: number;
  kind: LockKind;
}

const locksByNode = new WeakMap<object, Lock[]>();

/** Replaces the owner's locks within a range. Gives false, and changes nothing, if another's lock is in the way. */
export function setLock(owner: OpenFile, kind: LockKind, start: number, end: number): boolean {
  const { node } = owner.link;
  const locks = locksByNode.get(node) ?? [];
  const conflicts = (lock: Lock): boolean =>
    lock.owner !== owner && lock.start < end && start < lock.end && (kind === "exclusive" || lock.kind === "exclusive");
  if (kind !== "none" && locks.some(conflicts)) return false;
  const kept = locks.filter((lock) => lock.owner !== owner || lock.start < start || lock.end > end);
  if (kind !== "none") kept.push({ owner, start, end, kind });
  locksByNode.set(node, kept);
  return true;
}
