// On Cloudflare the clock moves only while a worker waits, so by it a busy loop would never reach its deadline.
import { isWorkerd } from "./workerd.js";

// The fake timers of vitest and Jest carry their clock, which keeps what it replaced.
const real: typeof performance = Reflect.get(setTimeout, "clock")?._performance ?? performance;
const now = isWorkerd ? Date.now : real.now.bind(real);

/** Assumed in workerd until the clock is seen to move with no wait between, as it does outside Cloudflare. */
let standsStill = isWorkerd;
let readingInThisTask: number | undefined;
let lastReading = 0;
/** The work reported since the real clock last moved. */
let assumed = 0;
/** The work from before then that the real clock has not made up for. */
let ahead = 0;

/** Each move of the real clock counts, or the work that was done before it, whichever is longer. */
export function elapsedMs(): number {
  const reading = now();
  if (reading > lastReading) {
    ahead += Math.max(0, assumed - (reading - lastReading));
    assumed = 0;
    lastReading = reading;
  }
  return lastReading + ahead + assumed;
}

export function idleMs(): number {
  return 0;
}

export function assumeElapsed(ms: number): void {
  if (!standsStill) return;
  if (readingInThisTask === undefined) {
    readingInThisTask = now();
    void Promise.resolve().then(() => {
      readingInThisTask = undefined;
    });
  }
  standsStill = now() === readingInThisTask;
  elapsedMs();
  assumed += ms;
}
