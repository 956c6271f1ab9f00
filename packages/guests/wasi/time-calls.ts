// Clocks, and waiting for them or for input.
import { wasiErrno } from "../error-numbers.js";
import type { Imports } from "../wasm/module.js";
import { CallError, type Kernel } from "../worker/kernel.js";
import { EINTR, FLAG_NONBLOCK, setLong, setSize, span, toNanoseconds } from "./abi.js";
import type { Program } from "./program.js";

const REAL_TIME = 0;
const MONOTONIC = 1;
const LAST_CLOCK = 3;
const RESOLUTION_NS = 1000;
/** Go takes a monotonic time of zero for a broken clock. */
const MONOTONIC_START_MS = 1;

const SUBSCRIPTION_BYTES = 48;
const EVENT_BYTES = 32;
const TYPE_FIELD = 10;
const MAX_SUBSCRIPTIONS = 4096;
const CLOCK = 0;
const READABLE = 1;
const WRITABLE = 2;
const ABSOLUTE = 1;
/** The longest pause between two looks at a stream that is not ready. */
const MAX_PAUSE_MS = 16;
const MAX_SLEEP_MS = 2 ** 30;
/** How many waits in a row may end at once with nothing to show, before a virtual clock moves. */
const MOST_EMPTY_WAITS = 100;

interface Subscription {
  userData: bigint;
  type: number;
  fd: number;
  /** By `Kernel.elapsedMs`. Infinite for a descriptor. */
  dueAt: number;
}

/** In milliseconds. */
function now(program: Program, clock: number): number {
  if (clock > LAST_CLOCK) throw new CallError("EINVAL");
  if (clock > MONOTONIC) return program.busyMs;
  if (clock !== REAL_TIME) return program.kernel.elapsedMs() - program.startedAt + MONOTONIC_START_MS;
  return fineNow(program.kernel);
}

/** `Kernel.now`, with a fraction if the clock is real. */
export function fineNow(kernel: Kernel): number {
  const coarse = kernel.now();
  if (kernel.hasVirtualClock) return coarse;
  // biome-ignore lint/plugin: the clock is real
  const fine = performance.timeOrigin + performance.now();
  // The finer clock drifts from the true one when the machine sleeps.
  return Math.abs(fine - coarse) < 5 ? fine : coarse;
}

function readSubscription(program: Program, record: Buffer): Subscription {
  const type = record[8];
  if (type > WRITABLE) throw new CallError("EINVAL");
  const subject = record.readUInt32LE(16);
  let wait = Infinity;
  if (type === CLOCK) {
    wait = Number(record.readBigUInt64LE(24)) / 1e6 - (record[40] & ABSOLUTE ? now(program, subject) : 0);
  }
  return { userData: record.readBigUInt64LE(0), type, fd: subject, dueAt: program.kernel.elapsedMs() + wait };
}

/** The error number of its event, or undefined if there is none yet. */
function outcome(program: Program, { type, fd, dueAt }: Subscription): number | undefined {
  if (type === CLOCK) return program.kernel.elapsedMs() >= dueAt ? 0 : undefined;
  try {
    const { isReady, isFull } = program.handle(fd).describe();
    return (type === READABLE ? isReady : !isFull) ? 0 : undefined;
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    return wasiErrno("EBADF");
  }
}

/** Waits for events, writes them, and gives their number. That is 0 if a signal ended a wait for streams. */
function poll(program: Program, subscriptions: Subscription[], events: Buffer): number {
  const dueAt = Math.min(...subscriptions.map((subscription) => subscription.dueAt));
  const watchesStreams = subscriptions.some(({ type }) => type !== CLOCK);
  for (let pause = 1; ; pause = Math.min(2 * pause, MAX_PAUSE_MS)) {
    let count = 0;
    for (const subscription of subscriptions) {
      const error = outcome(program, subscription);
      if (error === undefined) continue;
      const event = events.subarray(EVENT_BYTES * count, EVENT_BYTES * ++count).fill(0);
      event.writeBigUInt64LE(subscription.userData, 0);
      event.writeUInt16LE(error, 8);
      event[TYPE_FIELD] = subscription.type;
      if (subscription.type !== CLOCK && error === 0) event[16] = 1;
    }
    if (count > 0) return count;
    const { kernel, signals } = program;
    const longest = watchesStreams && signals?.wantsIdleTurns ? pause : MAX_SLEEP_MS;
    const wait = Math.ceil(Math.min(dueAt - kernel.elapsedMs(), longest));
    if (wait > 0) program.wait(() => (watchesStreams ? kernel.call("poll", pause, wait) : kernel.call("sleep", wait)));
    if (watchesStreams && program.signals?.deliver(true)) return 0;
  }
}

/** For a program that handles signals, waits until a read would not. Gives EINTR if a signal comes first, or else 0. */
export function awaitInput(program: Program, fd: number): number {
  if (program.signals === undefined || program.handle(fd).flags & FLAG_NONBLOCK) return 0;
  const subscription = { userData: 0n, type: READABLE, fd, dueAt: Infinity };
  return poll(program, [subscription], Buffer.alloc(EVENT_BYTES)) > 0 ? 0 : EINTR;
}

export function timeCalls(program: Program): Imports {
  const { kernel } = program;
  let emptyWaits = { at: 0, count: 0 };
  // Much code spins at its deadline until the clock is past it, and a virtual one stops exactly there.
  const noteEmptyWait = (): void => {
    const at = kernel.elapsedMs();
    emptyWaits = { at, count: at === emptyWaits.at ? emptyWaits.count + 1 : 1 };
    if (emptyWaits.count >= MOST_EMPTY_WAITS) kernel.call("sleep", 1);
  };
  return {
    clock_res_get(clock: number, result: number) {
      if (clock > LAST_CLOCK) throw new CallError("EINVAL");
      setLong(program.heap, result, RESOLUTION_NS);
    },
    clock_time_get(clock: number, _precision: bigint, result: number) {
      setLong(program.heap, result, toNanoseconds(now(program, clock)));
    },
    poll_oneoff(input: number, output: number, count: number, result: number) {
      if (count === 0 || count > MAX_SUBSCRIPTIONS) throw new CallError("EINVAL");
      const { heap } = program;
      const subscriptions = Array.from({ length: count }, (_, index) =>
        readSubscription(program, span(heap, input + SUBSCRIPTION_BYTES * index, SUBSCRIPTION_BYTES)),
      );
      const found = poll(program, subscriptions, span(heap, output, EVENT_BYTES * count));
      if (kernel.hasVirtualClock && found === 1 && heap.bytes[output + TYPE_FIELD] === CLOCK) noteEmptyWait();
      setSize(heap, result, found);
      return found > 0 ? 0 : EINTR;
    },
  };
}
