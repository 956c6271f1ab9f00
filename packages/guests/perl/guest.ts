// Perl's build is a library with no `main`. Two of its exports, once patched, do what `main` does.

import { baseName, dirName } from "../../system/fs/path.js";
import { linuxErrno } from "../error-numbers.js";
import { writeStatus } from "../wasi/c-status.js";
import { GATEWAY, gatewayTree, type Verbs } from "../wasi/gateway.js";
import { Handle, loadModule, WasiInstance } from "../wasi/index.js";
import { CZone } from "../wasi/local-time.js";
import type { Program } from "../wasi/program.js";
import { writeTime } from "../wasm/emscripten.js";
import { linuxCall } from "../wasm/errno.js";
import { type InterpreterRequest, newTexts } from "../wasm/interpreter.js";
import type { Kernel } from "../worker/kernel.js";
import { ADDRESSES, HOOKS, patchPerl } from "./patch.js";
import { SOURCES } from "./sources.js";

type Api = Record<"_initialize" | "malloc" | `zeroperl_${"init_with_args" | "reset"}`, (...args: number[]) => number>;

/** The mode of the next file that is made. */
interface Announced {
  mode: number | undefined;
}

const ROOT_FD = 3;
/** The build numbers the files of its own library up to this, whatever else is open. */
const LAST_LIBRARY_FD = 31;
/** The name of the file that `-i` writes, and then renames. */
const WORK_FILE = /^[A-Za-z0-9]{8}$/;

/** Of a `struct tm`. */
const [SUMMER_FIELD, OFFSET_FIELD, ZONE_FIELD] = [32, 36, 40];

function localTime({ heap }: Program, zone: CZone, time: number, result: number): number {
  const seconds = Number(heap.bytes.readBigInt64LE(time));
  const state = zone.clock.stateAt(seconds);
  writeTime(heap, result, seconds + state.offset);
  zone.write(state, result + SUMMER_FIELD, result + OFFSET_FIELD, result + ZONE_FIELD);
  return result;
}

function callHook(program: Program, zone: CZone, hook: number, subject: number, result: number): number {
  const { heap, names } = program;
  const name = HOOKS[hook];
  if (name === "localtime") return localTime(program, zone, subject, result);
  if (name === "linuxErrno") return linuxErrno(heap.word(ADDRESSES.errno));
  const failure = linuxCall(() => {
    if (name === "fstat") return writeStatus(heap, result, program.handle(subject).stat());
    const path = program.path(ROOT_FD, subject, heap.bytes.indexOf(0, subject) - subject);
    writeStatus(heap, result, names.stat(path, name === "stat"));
  })();
  if (failure < 0) heap.setWord(ADDRESSES.errno, -failure);
  return Math.max(failure, -1);
}

/**
 * Gives a new file the permissions that `sysopen` has just announced. The build's `fchmod` does nothing, so the copy
 * that `-i` makes, right after opening a file, gets that file's.
 */
function givePermissions({ names, kernel }: Program, announced: Announced): void {
  const open = names.open.bind(names);
  let original: string | undefined;
  names.open = (path, mode, permissions) => {
    const isCopy = mode.exclusive && WORK_FILE.test(baseName(path)) && dirName(original ?? "") === dirName(path);
    const wanted = announced.mode;
    if (mode.create) announced.mode = undefined;
    const handle = open(path, mode, wanted ?? permissions);
    if (isCopy && original !== undefined) kernel.call("chmod", path, names.stat(original).mode & 0o7777);
    original = mode.write ? undefined : path;
    return handle;
  };
}

function main({ exports, program, heap }: WasiInstance, args: string[]): number {
  const api = exports as Api;
  api._initialize();
  const [cwd, ...texts] = newTexts(heap, api.malloc, [program.kernel.cwd, ...args]);
  heap.setWord(ADDRESSES.cwdPointer, cwd);
  const argv = api.malloc(4 * (texts.length + 1));
  for (const [index, text] of [...texts, 0].entries()) heap.setWord(argv + 4 * index, text);
  api.zeroperl_init_with_args(texts.length, argv);
  api.zeroperl_reset();
  return heap.word(ADDRESSES.exitStatus) & 255;
}

/** Perl takes a script named /dev/fd/N for its own descriptor N, and the program has only the first three. */
function disguiseScript(args: string[]): string[] {
  const index = args.findIndex((arg) => !arg.startsWith("-"));
  const isInline = args.slice(0, index).some((arg) => /^-[\dacnlpstw]*[eE]/.test(arg));
  return args.map((arg, at) => (at === index && !isInline ? arg.replace(/^\/dev\/fd\//, "/dev/./fd/") : arg));
}

export function run(kernel: Kernel, { hostPath, args: [name, ...rest], env }: InterpreterRequest): number {
  const module = loadModule(kernel, { hostPath }, { edit: patchPerl });
  const call_host_function = (hook: number, subject: number, result: number): number =>
    callHook(instance.program, zone, hook, subject >>> 0, result >>> 0);
  const announced: Announced = { mode: undefined };
  const verbs: Verbs = {
    umask: (mask) => kernel.call("umask", mask === undefined ? undefined : Number(mask)),
    mkdir: (path, mode) => kernel.call("mkdir", instance.program.names.creatable(path), Number(mode) & 0o7777),
    announce(mode) {
      announced.mode = Number(mode) & 0o7777;
    },
  };
  const instance: WasiInstance = new WasiInstance(kernel, module, {
    args: [name, ...rest],
    env,
    trees: { [GATEWAY]: gatewayTree(kernel, SOURCES, verbs) },
    imports: { env: { call_host_function } },
  });
  const zone = new CZone(instance.heap, ADDRESSES.environ, (instance.exports as Api).malloc);
  for (let fd = ROOT_FD + 1; fd <= LAST_LIBRARY_FD; fd++) instance.program.put(fd, new Handle({ read: true }));
  givePermissions(instance.program, announced);
  return instance.run(() => main(instance, [name, `-I${GATEWAY}`, "-mmemsh", ...disguiseScript(rest)]));
}
