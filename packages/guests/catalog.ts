import type { Kernel } from "./worker/kernel.js";

/** The part of a guest that runs in a worker. Its request and its result are copied between threads. */
export interface Guest<Request, Result> {
  run(kernel: Kernel, request: Request): Result | Promise<Result>;
}

/** A worker loads each on first use, and keeps it, with its compiled engine, for later calls. */
export const GUESTS = {
  jq: () => import("./jq/guest.js"),
  js: () => import("./js/guest.js"),
  lua: () => import("./lua/guest.js"),
  php: () => import("./php/guest.js"),
  python: () => import("./python/guest.js"),
  ruby: () => import("./ruby/guest.js"),
  sqlite: () => import("./sqlite/guest.js"),
  yq: () => import("./yq/guest.js"),
  wasi: () => import("./wasi/guest.js"),
  go: () => import("./go/guest.js"),
} satisfies Record<string, () => Promise<Guest<never, unknown>>>;

export type GuestName = keyof typeof GUESTS;
type Entry<Name extends GuestName> = Awaited<ReturnType<(typeof GUESTS)[Name]>>["run"];
export type RequestOf<Name extends GuestName> = Parameters<Entry<Name>>[1];
export type ResultOf<Name extends GuestName> = Awaited<ReturnType<Entry<Name>>>;
