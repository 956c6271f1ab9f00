import { type Awaitable, andThen, recover } from "../../system/awaitable.js";
import type { ErrorCode } from "../../system/index.js";
import { CallError } from "../worker/kernel.js";

/** The numbers of WASI, which Emscripten uses too. */
export const ERRNO: Partial<Record<ErrorCode, number>> & { EIO: number } = {
  EACCES: 2,
  EAGAIN: 6,
  EBADF: 8,
  EBUSY: 10,
  EEXIST: 20,
  EFBIG: 22,
  EINVAL: 28,
  EIO: 29,
  EISDIR: 31,
  ELOOP: 32,
  EMFILE: 33,
  ENAMETOOLONG: 37,
  ENOENT: 44,
  ENOEXEC: 45,
  ENOSPC: 51,
  ENOTDIR: 54,
  ENOTEMPTY: 55,
  ENXIO: 60,
  EPERM: 63,
  EPIPE: 64,
  EROFS: 69,
  ESPIPE: 70,
  EXDEV: 75,
};

type Import<Args extends unknown[]> = (...args: Args) => Awaitable<number>;
type Body<Args extends unknown[]> = (...args: Args) => Awaitable<number | void>;

const orZero = (result: number | void): number => result ?? 0;

function guard<Args extends unknown[]>(sign: number, call: Body<Args>): Import<Args> {
  const numberOf = (error: unknown): number => {
    if (!(error instanceof CallError)) throw error;
    return sign * (ERRNO[error.code] ?? ERRNO.EIO);
  };
  const perform = (args: Args): Awaitable<number> => andThen(call(...args), orZero);
  return (...args) => recover(perform, numberOf, args);
}

/** An import in WASI's convention: it gives 0 or an error number. */
export function wasiCall<Args extends unknown[]>(call: (...args: Args) => Awaitable<void>): Import<Args> {
  return guard(1, call);
}

/** An import in Linux's convention: it gives a result or a negated error number. */
export function linuxCall<Args extends unknown[]>(call: (...args: Args) => number | void): (...args: Args) => number;
export function linuxCall<Args extends unknown[]>(call: Body<Args>): Import<Args>;
export function linuxCall<Args extends unknown[]>(call: Body<Args>): Import<Args> {
  return guard(-1, call);
}
