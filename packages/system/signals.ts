const STANDARD =
  "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU URG " +
  "XCPU XFSZ VTALRM PROF WINCH IO PWR SYS";
const FIRST_REALTIME = 34;
const LAST_REALTIME = 64;

function realtimeName(signal: number): string {
  const [fromFirst, fromLast] = [signal - FIRST_REALTIME, LAST_REALTIME - signal];
  if (fromFirst <= fromLast) return fromFirst === 0 ? "RTMIN" : `RTMIN+${fromFirst}`;
  return fromLast === 0 ? "RTMAX" : `RTMAX-${fromLast}`;
}

/** Linux's signals by number, without the SIG prefix. */
export const SIGNAL_NAMES: ReadonlyMap<number, string> = new Map([
  ...STANDARD.split(" ").map((name, index): [number, string] => [index + 1, name]),
  ...Array.from({ length: LAST_REALTIME - FIRST_REALTIME + 1 }, (_, index): [number, string] => [
    FIRST_REALTIME + index,
    realtimeName(FIRST_REALTIME + index),
  ]),
]);

export const SIGHUP = 1;
export const SIGINT = 2;
export const SIGKILL = 9;
export const SIGPIPE = 13;
export const SIGTERM = 15;
export const SIGCONT = 18;
export const SIGSTOP = 19;

const HARMLESS = new Set(["CHLD", "CONT", "URG", "WINCH"]);
const STOPPING = new Set(["STOP", "TSTP", "TTIN", "TTOU"]);

export function defaultAction(signal: number): "ignore" | "stop" | "end" {
  const name = SIGNAL_NAMES.get(signal);
  if (name === undefined || HARMLESS.has(name)) return "ignore";
  return STOPPING.has(name) ? "stop" : "end";
}

/** Reads `15`, `TERM`, `sigterm` or `0`. */
export function parseSignal(text: string): number | undefined {
  if (/^\d+$/.test(text)) return Number(text) <= LAST_REALTIME ? Number(text) : undefined;
  const wanted = text.toUpperCase().replace(/^SIG/, "");
  for (const [signal, name] of SIGNAL_NAMES) if (name === wanted) return signal;
  return undefined;
}

/** The exit status of a process that a signal ended. */
export function signalStatus(signal: number): number {
  return 128 + signal;
}

const DESCRIPTIONS = new Map(
  Object.entries({
    HUP: "Hangup",
    INT: "Interrupt",
    QUIT: "Quit",
    ABRT: "Aborted",
    KILL: "Killed",
    SEGV: "Segmentation fault",
    PIPE: "Broken pipe",
    ALRM: "Alarm clock",
    TERM: "Terminated",
  }),
);

/** How a shell says that a signal ended a command. */
export function describeSignal(signal: number): string {
  return DESCRIPTIONS.get(SIGNAL_NAMES.get(signal) ?? "") ?? `Signal ${signal}`;
}
