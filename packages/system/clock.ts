/** Milliseconds on a clock that never goes back. `performance.now` would load a dozen of Node's modules at start. */
export function elapsedMs(): number {
  return process.uptime() * 1000;
}

/** When that clock showed 0, in milliseconds since 1970. */
export const CLOCK_ORIGIN = Date.now() - elapsedMs();
