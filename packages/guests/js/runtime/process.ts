// Imported before the libraries, which expect to find `process` and the timers.
import { EventEmitter } from "node:events";
import { USER } from "../../../system/identity.js";
import { NODE_VERSION } from "../request.js";
import { call, callFor } from "./host.js";
import { nextTick, now, queueMicrotask, timerFunctions } from "./loop.js";

export const EXEC_PATH = "/usr/bin/node";

let origin = 0;
let isExiting = false;

export const performance = { timeOrigin: 0, now: (): number => now() - origin };

export function startClock(): void {
  origin = now();
  performance.timeOrigin = Date.now();
}

const nanoseconds = (): number => Math.round(performance.now() * 1e6);

function hrtime([seconds, rest] = [0, 0]): number[] {
  const elapsed = nanoseconds() - seconds * 1e9 - rest;
  return [Math.floor(elapsed / 1e9), elapsed % 1e9];
}

export const process = Object.assign(new EventEmitter(), {
  title: "node",
  version: `v${NODE_VERSION}`,
  versions: { node: NODE_VERSION },
  release: { name: "node" },
  platform: "linux",
  arch: "wasm32",
  argv: [EXEC_PATH],
  argv0: "node",
  execArgv: [],
  execPath: EXEC_PATH,
  env: {} as Record<string, string | undefined>,
  pid: 0,
  exitCode: undefined as number | undefined,
  cwd: (): string => callFor(["uv_cwd"], "realpath", "."),
  chdir: (path: string): void => void callFor(["chdir", process.cwd(), path], "chdir", path),
  getuid: (): number => USER.uid,
  getgid: (): number => USER.gid,
  uptime: (): number => performance.now() / 1000,
  hrtime: Object.assign(hrtime, { bigint: (): bigint => BigInt(nanoseconds()) }),
  memoryUsage(): object {
    const used = call<{ memory_used_size: number }>("memoryUsage").memory_used_size;
    return { rss: used, heapTotal: used, heapUsed: used, external: 0, arrayBuffers: 0 };
  },
  nextTick,
  emitWarning(warning: string | Error, type = "Warning"): void {
    const text = typeof warning === "string" ? `${type}: ${warning}` : String(warning);
    call("write", 2, `(node:${process.pid}) ${text}\n`);
  },
  exit(code?: number): void {
    if (code !== undefined) process.exitCode = code;
    if (!isExiting) {
      isExiting = true;
      process.emit("exit", process.exitCode ?? 0);
    }
    call("exit", process.exitCode ?? 0);
  },
});

/** Adds globals that, like the language's own, a loop over `globalThis` passes by. */
export function defineGlobals(values: object): void {
  for (const [name, value] of Object.entries(values)) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
}

defineGlobals({ global: globalThis, process, performance, queueMicrotask, ...timerFunctions });
// The port of `inspect` lists the members of this as it loads, and the engine has none.
defineGlobals({ Atomics: {} });
