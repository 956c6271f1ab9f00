import { type Awaitable, andThen, recover } from "../../system/awaitable.js";
import { wasiErrno } from "../error-numbers.js";
import { CallError } from "../worker/kernel.js";

type Import<Args extends unknown[]> = (...args: Args) => Awaitable<number>;
type Body<Args extends unknown[]> = (...args: Args) => Awaitable<number | void>;

const orZero = (result: number | void): number => result ?? 0;

function guard<Args extends unknown[]>(sign: number, call: Body<Args>): Import<Args> {
  const numberOf = (error: unknown): number => {
    if (!(error instanceof CallError)) throw error;
    return sign * wasiErrno(error.code);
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
