// The workers that all shells of this thread share.
import { type Awaitable, CommandError, type Process } from "../../system/index.js";
import type { GuestName } from "../catalog.js";
import { Thread } from "./thread.js";

/** So many start on demand, and stay when idle. */
const EAGER_THREADS = 4;
const MAX_THREADS = 32;
/** A guest that has waited this long gets a new worker, since those at work may be waiting for it. */
const PATIENCE_MS = 40;
/** When the pool is full and every guest in it has been blocked this long, a waiting one is refused. */
const STALL_MS = 3000;
const IDLE_MS = 60_000;

interface Waiter {
  process: Process;
  resume(thread: Thread): void;
  fail(error: unknown): void;
}

const threads = new Set<Thread>();
const idle: Thread[] = [];
let waiters: Waiter[] = [];
let stalledMs = 0;
let growthTimer: NodeJS.Timeout | undefined;
let idleTimer: NodeJS.Timeout | undefined;

/** A worker for the caller alone, until it releases or terminates it. */
export function acquire(process: Process, guest: GuestName): Awaitable<Thread> {
  // The index is -1 if none has run this guest, which takes the last.
  const warm = idle.findLastIndex((thread) => thread.lastGuest === guest);
  if (idle.length > 0) return idle.splice(warm, 1)[0];
  if (threads.size < EAGER_THREADS) return spawn();
  growthTimer ??= setInterval(grow, PATIENCE_MS).unref();
  return process.block((resume, fail) => waiters.push({ process, resume, fail }));
}

export function release(thread: Thread): void {
  thread.listener = undefined;
  thread.isBlocked = false;
  stalledMs = 0;
  const waiter = nextWaiter();
  if (waiter !== undefined) waiter.resume(thread);
  else if (idle.length >= EAGER_THREADS) thread.terminate();
  else {
    idle.push(thread);
    idleTimer = idleTimer?.refresh() ?? setTimeout(retireIdle, IDLE_MS).unref();
  }
}

function spawn(): Thread {
  const thread = new Thread(forget);
  threads.add(thread);
  return thread;
}

function forget(thread: Thread): void {
  threads.delete(thread);
  if (idle.includes(thread)) idle.splice(idle.indexOf(thread), 1);
}

function retireIdle(): void {
  for (const thread of idle.splice(0)) thread.terminate();
}

function nextWaiter(): Waiter | undefined {
  if (waiters.length > 0) waiters = waiters.filter(({ process }) => process.interruption === undefined);
  return waiters.shift();
}

function grow(): void {
  const isFull = threads.size >= MAX_THREADS;
  stalledMs = isFull && [...threads].every((thread) => thread.isBlocked) ? stalledMs + PATIENCE_MS : 0;
  if (!isFull || stalledMs >= STALL_MS) {
    const waiter = nextWaiter();
    try {
      if (isFull) throw new CommandError(`cannot start: all ${MAX_THREADS} workers are in use`, 126);
      waiter?.resume(spawn());
    } catch (error) {
      waiter?.fail(error);
    }
  }
  if (waiters.length > 0) return;
  clearInterval(growthTimer);
  growthTimer = undefined;
}
