// The workers that all shells of this thread share. Each costs tens of megabytes, so commands wait for one. But those
// at work may be waiting for those that wait, so the pool grows whenever its queue stands still.
import { clearTimeout, setInterval, setTimeout, type Timer } from "../../platform/index.js";
import { CommandError, type Process } from "../../system/index.js";
import type { GuestName } from "../catalog.js";
import { Thread } from "./thread.js";

/** This many workers start on demand, and stay when idle. */
const EAGER_THREADS = 4;
const IDLE_MS = 60_000;
/** How long the queue stands still before a worker is added, while few compute. */
const PATIENCE_MS = 40;
/** The same for each rival, once many compute: another worker would only share the processors with them. */
const PATIENCE_PER_RIVAL_MS = 100;
/** From this size on, the pool grows only slowly. */
const LARGE_POOL = 32;
const LARGE_POOL_PATIENCE_MS = 1000;
const THREADS_PER_SHELL = 32;
/** When a shell has all its workers, and they have all waited this long for other processes, its next is refused. */
const DEADLOCK_MS = 3000;

interface Waiter {
  grant(thread: Thread): void;
  refuse(error: unknown): void;
}

/** What one shell has of the pool, and wants. */
class Share {
  readonly threads = new Set<Thread>();
  readonly waiters = new Set<Waiter>();
  deadlockedMs = 0;

  count(activity: Thread["activity"]): number {
    return [...this.threads].filter((thread) => thread.activity === activity).length;
  }

  /** The lowest is served first: a shell that is computing least, and then one that holds no more than a few. */
  get rank(): number {
    return this.count("computing") * THREADS_PER_SHELL + Math.floor(this.threads.size / EAGER_THREADS);
  }
}

/** The oldest comes first, so that work which has begun ends before more begins. */
const shares = new Map<Process["machine"], Share>();
const idle: Thread[] = [];
let size = 0;
let stillMs = 0;
let growthTimer: Timer | undefined;
let idleTimer: Timer | undefined;

/** A worker for the caller alone, until it releases or terminates it. */
export async function acquire(process: Process, guest: GuestName): Promise<Thread> {
  const share = shares.get(process.machine) ?? new Share();
  shares.set(process.machine, share);
  let granted: Thread | undefined;
  let waiter: Waiter | undefined;
  try {
    if (share.threads.size < THREADS_PER_SHELL && (idle.length > 0 || size < EAGER_THREADS)) {
      // The index is -1 if none has run this guest, which takes the last.
      const warm = idle.findLastIndex((thread) => thread.lastGuest === guest);
      const thread = idle.splice(warm, 1)[0] ?? spawn();
      share.threads.add(thread);
      return thread;
    }
    growthTimer ??= setInterval(review, PATIENCE_MS).unref();
    return await process.block<Thread>((resume, refuse) => {
      const grant = (thread: Thread): void => {
        granted = thread;
        resume(thread);
      };
      waiter = { grant, refuse };
      share.waiters.add(waiter);
    });
  } catch (error) {
    if (waiter !== undefined) share.waiters.delete(waiter);
    if (granted !== undefined) release(granted);
    dropEmptyShares();
    throw error;
  }
}

export function hasIdleWorkerFor(guest: GuestName): boolean {
  return idle.some((thread) => thread.lastGuest === guest);
}

export function release(thread: Thread): void {
  thread.listener = undefined;
  thread.activity = "computing";
  disown(thread);
  const share = nextShare();
  if (share !== undefined) serve(share, () => thread);
  else if (idle.length >= EAGER_THREADS) thread.terminate();
  else {
    idle.push(thread);
    clearTimeout(idleTimer);
    idleTimer = setTimeout(retireIdle, IDLE_MS).unref();
  }
}

function spawn(): Thread {
  const thread = new Thread(forget);
  size++;
  return thread;
}

function disown(thread: Thread): void {
  for (const share of shares.values()) if (share.threads.delete(thread)) share.deadlockedMs = 0;
  dropEmptyShares();
}

function dropEmptyShares(): void {
  for (const [machine, { threads, waiters }] of shares) if (threads.size + waiters.size === 0) shares.delete(machine);
}

function forget(thread: Thread): void {
  size--;
  disown(thread);
  if (idle.includes(thread)) idle.splice(idle.indexOf(thread), 1);
}

function retireIdle(): void {
  for (const thread of idle.splice(0)) thread.terminate();
}

function nextShare(): Share | undefined {
  let next: Share | undefined;
  for (const share of shares.values()) {
    if (share.waiters.size === 0 || share.threads.size >= THREADS_PER_SHELL) continue;
    if (share.rank === 0) return share;
    if (next === undefined || share.rank < next.rank) next = share;
  }
  return next;
}

/** Gives a shell's first waiter a worker, or the reason why there is none. */
function serve(share: Share, provide: () => Thread): void {
  const [waiter] = share.waiters;
  share.waiters.delete(waiter);
  try {
    const thread = provide();
    share.threads.add(thread);
    stillMs = 0;
    waiter.grant(thread);
  } catch (error) {
    waiter.refuse(error);
  }
}

/** Another shell is one rival however many of its guests compute, so that it cannot keep this one waiting. */
function patienceOf(share: Share): number {
  const others = [...shares.values()].filter((other) => other !== share && other.count("computing") > 0);
  const rivals = share.count("computing") + others.length;
  const patience = rivals < EAGER_THREADS ? PATIENCE_MS : rivals * PATIENCE_PER_RIVAL_MS;
  return size < LARGE_POOL ? patience : Math.max(patience, LARGE_POOL_PATIENCE_MS);
}

function refuseExcess(): never {
  throw new CommandError(`cannot start: all ${THREADS_PER_SHELL} workers of this shell are waiting`, 126);
}

function review(): void {
  stillMs += PATIENCE_MS;
  for (const share of shares.values()) {
    const isDeadlocked = share.waiters.size > 0 && share.count("blocked") >= THREADS_PER_SHELL;
    share.deadlockedMs = isDeadlocked ? share.deadlockedMs + PATIENCE_MS : 0;
    if (share.deadlockedMs >= DEADLOCK_MS) serve(share, refuseExcess);
  }
  const next = nextShare();
  if (next !== undefined && stillMs >= patienceOf(next)) serve(next, () => idle.pop() ?? spawn());
  if ([...shares.values()].some(({ waiters }) => waiters.size > 0)) return;
  clearTimeout(growthTimer);
  growthTimer = undefined;
}
