// The runtime's way out of the engine. This folder is bundled on its own, and runs inside QuickJS.
import { linuxErrnoOf } from "../../error-numbers.js";
import type { JsRequest } from "../request.js";

/** A parameter of the function that the bundle is wrapped in. */
declare const hostFunction: (message: string, operand?: unknown) => unknown;

const { parse, stringify } = JSON;

/** What the program was asked to do. It is filled as a run starts. */
export const settings = {} as JsRequest;

/** The wording of libuv. */
export const REASONS: Record<string, string> = {
  EACCES: "permission denied",
  EAGAIN: "resource temporarily unavailable",
  EBADF: "bad file descriptor",
  EBUSY: "resource busy or locked",
  EEXIST: "file already exists",
  EFBIG: "file too large",
  EINVAL: "invalid argument",
  EIO: "i/o error",
  EISDIR: "illegal operation on a directory",
  ELOOP: "too many symbolic links encountered",
  EMFILE: "too many open files",
  ENAMETOOLONG: "name too long",
  ENOBUFS: "no buffer space available",
  ENOENT: "no such file or directory",
  ENOSPC: "no space left on device",
  ENOTDIR: "not a directory",
  ENOTEMPTY: "directory not empty",
  EPERM: "operation not permitted",
  EPIPE: "broken pipe",
  EROFS: "read-only file system",
  ESRCH: "no such process",
  ETIMEDOUT: "connection timed out",
  ESPIPE: "invalid seek",
  EXDEV: "cross-device link not permitted",
};

/** What an error says was being done: the system call's name, and its paths. */
export type Subject = [syscall: string, path?: string, dest?: string];

export function systemError(code: string, [syscall, path, dest]: Subject): Error {
  const [number, reason] = [linuxErrnoOf(code), REASONS[code] ?? REASONS.EIO];
  const paths = (path === undefined ? "" : ` '${path}'`) + (dest === undefined ? "" : ` -> '${dest}'`);
  const error = Object.assign(new Error(`${code}: ${reason}, ${syscall}${paths}`), { errno: -number, code, syscall });
  return Object.assign(error, path !== undefined && { path }, dest !== undefined && { dest });
}

export function withCode<E extends Error>(error: E, code: string): E {
  return Object.assign(error, { code });
}

export function codeOf(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}

/** Calls a service. Bytes may be the last argument, and come back as an ArrayBuffer. */
export function callFor<T = void>(subject: Subject, name: string, ...args: unknown[]): T {
  const last = args[args.length - 1];
  const reply = ArrayBuffer.isView(last)
    ? hostFunction(
        stringify([name, ...args.slice(0, -1)]),
        last.buffer.slice(last.byteOffset, last.byteOffset + last.byteLength),
      )
    : hostFunction(stringify([name, ...args]));
  if (typeof reply !== "string") return reply as T;
  const { value, code, type, message } = parse(reply);
  if (code !== undefined) throw systemError(code, subject);
  if (type !== undefined) throw type === "RangeError" ? new RangeError(message) : new TypeError(message);
  return value;
}

export function call<T = void>(name: string, ...args: unknown[]): T {
  return callFor([name], name, ...args);
}

/** Gives a script's last value, or a module's namespace or the promise of it. */
export function evaluate(source: string, name: string, isModule = false): unknown {
  return hostFunction(stringify(["evaluate", source, name, isModule]));
}

export function evaluatePart(name: string): (module: object, require: (name: string) => unknown) => void {
  return hostFunction(stringify(["evaluatePart", name])) as () => void;
}

/** Makes another set of the language's globals, and gives its number. The script's own is 0. */
export function newRealm(): number {
  return parse(hostFunction('["newRealm"]') as string);
}

export function evaluateIn(realm: number, source: string, name: string, timeout?: number): unknown {
  const value = hostFunction(stringify(["evaluateIn", source, name, realm, timeout]));
  if (timeout === undefined || !parse(hostFunction('["hasTimedOut"]') as string)) return value;
  throw withCode(new Error(`Script execution timed out after ${timeout}ms`), "ERR_SCRIPT_EXECUTION_TIMEOUT");
}

export function runJobs(): void {
  hostFunction('["runJobs"]');
}

export function promiseDetails(promise: unknown): { state: string | null; result: unknown } {
  const state = parse(hostFunction('["promiseState"]', promise) as string);
  const isSettled = state === "fulfilled" || state === "rejected";
  return { state, result: isSettled ? hostFunction('["promiseResult"]', promise) : undefined };
}
