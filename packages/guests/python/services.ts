// What `_memsh.call` can ask for. A script can call it too, so each argument is brought to its type here.
import { createHmac } from "../../platform/hash.js";
import { joinPath, resolveLexically } from "../../system/fs/path.js";
import { SYSTEM, USER } from "../../system/identity.js";
import type { LockKind } from "../../system/index.js";
import { namedZone } from "../../text/time/named-zone.js";
import { ERRORS } from "../error-numbers.js";
import { parseEnvironment } from "../wasi/gateway.js";
import { KernelHandle } from "../wasi/handles.js";
import { Clock, type LocalTime } from "../wasi/local-time.js";
import type { Program } from "../wasi/program.js";
import { CallError } from "../worker/kernel.js";
import { ADDRESSES } from "./patch.js";
import type { Processes } from "./processes.js";
import type { Stack } from "./stack.js";

export type Service = (args: unknown[]) => unknown;

const MAX_CWD_BYTES = ADDRESSES.text - ADDRESSES.cwd;

const integer = (value: unknown): number => Math.trunc(Number(value)) || 0;
const listOf =
  <T>(type: (value: unknown) => T) =>
  (list: unknown): T[] =>
    Array.from(Array.isArray(list) ? list : [], (item) => type(item));
const optional =
  <T>(type: (value: unknown) => T) =>
  (value: unknown): T | undefined =>
    value === null ? undefined : type(value);
const lockKind = (value: unknown): LockKind => (value === "shared" || value === "exclusive" ? value : "none");
const hex = (value: unknown): Buffer => Buffer.from(String(value), "hex");

function service<Args extends unknown[]>(
  types: { [Index in keyof Args]: (value: unknown) => Args[Index] },
  perform: (...args: Args) => unknown,
): Service {
  return (args) => perform(...(types.map((type, index) => type(args[index])) as Args));
}

export function setCwd({ heap }: Program, path: string): void {
  if (Buffer.byteLength(path) >= MAX_CWD_BYTES) throw new CallError("ENAMETOOLONG");
  heap.setText(ADDRESSES.cwd, path);
  heap.setWord(ADDRESSES.cwdPointer, ADDRESSES.cwd);
}

export function fileServices(program: Program): Record<string, Service> {
  const { kernel, names, heap } = program;
  /** A descriptor, a path, or a descriptor with a path from there. */
  const place = (value: unknown): string => {
    if (typeof value === "number") return program.directory(value);
    const [from, path] = Array.isArray(value) ? [integer(value[0]), String(value[1])] : [undefined, String(value)];
    if (path === "") throw new CallError("ENOENT");
    if (path.startsWith("/")) return path;
    return joinPath(from === undefined ? heap.text(ADDRESSES.cwd) : program.directory(from), path);
  };
  return {
    chmod: service([place, integer], (path, mode) => kernel.call("chmod", names.changeable(path), mode & 0o7777)),
    chdir: service([place], (path) => {
      const isPrivate = names.exists(path, true) && names.stat(path).isDirectory;
      setCwd(program, isPrivate ? resolveLexically("/", path) : kernel.call("chdir", path));
    }),
    umask: service([integer], (mask) => kernel.call("umask", mask)),
    duplicate: service([integer, optional(integer)], (from, to) => {
      const handle = program.handle(from);
      if (to !== undefined) program.put(to, handle);
      return to ?? program.install(() => handle);
    }),
    lock: service([integer, lockKind, integer, integer], (fd, kind, start, end) => {
      const handle = program.handle(fd);
      if (!(handle instanceof KernelHandle)) throw new CallError("EINVAL");
      kernel.call("lock", handle.fd, kind, start, end);
    }),
  };
}

/** Those of the C library, which `os.putenv` changes without telling `os.environ`. */
function ownVariables({ heap }: Program): string[] {
  const variables: string[] = [];
  for (let at = heap.word(ADDRESSES.environ) >>> 0; heap.word(at) !== 0; at += 4)
    variables.push(heap.text(heap.word(at) >>> 0));
  return variables;
}

export function processServices(program: Program, processes: Processes, stack: Stack): Record<string, Service> {
  const { kernel } = program;
  return {
    start: () => ({ ...USER, ...kernel.call("ids") }),
    allowRecursion: service([integer], (calls) => stack.allow(calls)),
    errorNames: () => ERRORS.map(([name, number]) => [number, name]),
    uname: () => [SYSTEM.kernelName, SYSTEM.nodename, SYSTEM.kernelRelease, SYSTEM.kernelVersion, SYSTEM.machine],
    pipe: () => processes.pipe(),
    spawn: service(
      [listOf(String), listOf(integer), String, optional(listOf(String))],
      (argv, descriptors, cwd, variables) =>
        processes.spawn(argv, descriptors, cwd, parseEnvironment(variables ?? ownVariables(program))),
    ),
    reap: service([integer, integer], (pid, ms) => processes.reap(pid, ms)),
    watch: service([integer], (pid) => processes.watch(pid)),
    kill: service([integer, integer], (pid, signal) => processes.kill(pid, signal)),
    handleSignal: service([integer, String], (signal, how) => processes.handleSignal(signal, how)),
    signalWhenIdle: service([optional(integer)], (signal) => processes.signalWhenIdle(signal)),
    sleep: service([integer], (ms) => {
      program.wait(() => kernel.call("sleep", ms, true));
      program.signals?.deliver();
    }),
    busySeconds: () => program.busyMs / 1000,
    pbkdf2: service([String, hex, hex, integer], pbkdf2Block),
  };
}

/** Node's own function could not be stopped at the deadline. `salt` ends with the block's number. */
function pbkdf2Block(hash: string, password: Buffer, salt: Buffer, rounds: number): string {
  let last = createHmac(hash, password).update(salt).digest();
  const block = Buffer.from(last);
  for (let round = 1; round < rounds; round++) {
    last = createHmac(hash, password).update(last).digest();
    for (let at = 0; at < block.length; at++) block[at] ^= last[at];
  }
  return block.toString("hex");
}

export function timeServices(local: LocalTime): Record<string, Service> {
  const clock = (name: unknown): Clock => new Clock(String(name));
  return {
    setZone: service([clock], (chosen) => {
      local.clock = chosen;
    }),
    strftime: service([String, listOf(integer), integer, String], (format, fields, offset, abbreviation) =>
      local.clock.format(format, fields, { offset, abbreviation }),
    ),
    zoneNames: () => Intl.supportedValuesOf("timeZone"),
    isZone: service([String], (name) => name === "UTC" || namedZone(name) !== undefined),
    zoneAt: service([clock, integer], (zone, seconds) => zone.stateAt(seconds)),
    zoneOfWallTime: service([clock, integer, Boolean], (zone, seconds, isLater) =>
      zone.stateOfWallTime(seconds, isLater),
    ),
  };
}
