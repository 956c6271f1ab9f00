// CPython. The build is a WASI command, to which this folder gives what a Linux program expects of its system.

import { linuxErrnoOf } from "../error-numbers.js";
import { loadModule, TreeDirectory, WasiInstance } from "../wasi/index.js";
import { Clock } from "../wasi/local-time.js";
import { addCallback } from "../wasm/callback.js";
import type { Heap } from "../wasm/heap.js";
import type { InterpreterRequest } from "../wasm/interpreter.js";
import { CallError, type Kernel } from "../worker/kernel.js";
import { cLibrary } from "./c-library.js";
import { databaseFunctions } from "./databases.js";
import { ADDRESSES, type Api, HOOKS, patchPython } from "./patch.js";
import { Processes } from "./processes.js";
import { fileServices, processServices, type Service, setCwd, timeServices } from "./services.js";
import { Stack, stackBytes } from "./stack.js";
import { LIBRARY_PATH, standardLibrary } from "./standard-library.js";

/** The `PyMethodDef` of `posix.chmod`, which did nothing. It becomes the way to the services. */
const SPARE_METHOD = 4_133_376;
const TAKES_ONE_OBJECT = 8;
/** Where a `bytes` object has its length and its content. */
const [LENGTH_FIELD, CONTENT_FIELD] = [8, 16];

/**
 * Where tables point to a name, and the new one. Renamed, the built-in `errno`, `_stat` and `_queue` give way to modules
 * in Python: the first two have WASI's numbers, and the last would wait for ever.
 */
const NEW_NAMES: [address: number, name: string][] = [
  [SPARE_METHOD, "_serve"],
  [4_065_784, "_wasi_errno"],
  [4_065_880, "_wasi_stat"],
  [4_065_424, "_wasi_queue"],
];

function rename(heap: Heap): void {
  heap.setText(ADDRESSES.bootName, "_memsh");
  let free = ADDRESSES.names;
  for (const [address, name] of NEW_NAMES) {
    heap.setWord(address, free);
    free += heap.setText(free, name);
  }
}

/** A request is a service's name and its arguments. The reply is an error number, which is 0 on success, and a value. */
function serve(services: Record<string, Service>, request: string): string {
  const [name, ...args] = JSON.parse(request);
  try {
    if (!Object.hasOwn(services, name)) throw new CallError("EINVAL");
    return JSON.stringify([0, services[name](args)]);
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    return JSON.stringify([linuxErrnoOf(error.code), null]);
  }
}

/** A function for Python code, from bytes to bytes. */
function servingMethod(
  api: Api,
  heap: Heap,
  services: Record<string, Service>,
): (self: number, bytes: number) => number {
  return (_self, bytes) => {
    const start = (bytes >>> 0) + CONTENT_FIELD;
    const end = start + heap.word((bytes >>> 0) + LENGTH_FIELD);
    const reply = Buffer.from(serve(services, heap.bytes.toString("latin1", start, end)));
    const result = api.PyBytes_FromStringAndSize(0, reply.length);
    if (result !== 0) heap.bytes.set(reply, (result >>> 0) + CONTENT_FIELD);
    return result;
  };
}

export function run(kernel: Kernel, { hostPath, args, env }: InterpreterRequest): number {
  const reservedBytes = stackBytes(kernel.memoryBytes);
  const module = loadModule(kernel, { hostPath }, { edit: patchPython, reservedBytes });
  const trees = { [LIBRARY_PATH]: new TreeDirectory(() => library.entries), [`${LIBRARY_PATH}/site-packages`]: null };
  const instance = new WasiInstance(kernel, module, { args, env, trees });
  const { heap, program } = instance;
  const api = instance.exports as Api;
  const library: TreeDirectory = standardLibrary(heap);

  const stack = new Stack(api, heap, reservedBytes);
  program.untouchedBytes = () => stack.untouchedBytes();
  const local = { clock: new Clock(env.TZ ?? "UTC") };
  const processes = new Processes(program, api.trip_signal);
  const services = { ...fileServices(program), ...processServices(program, processes, stack), ...timeServices(local) };

  const table = api.__indirect_function_table;
  const hooks = cLibrary(program, local);
  for (const [name, [signature]] of Object.entries(HOOKS))
    addCallback(table, signature, hooks[name as keyof typeof HOOKS]);
  for (const [address, signature, replacement] of databaseFunctions(program)) {
    heap.setWord(address, addCallback(table, signature, replacement));
  }
  heap.setWord(SPARE_METHOD + 4, addCallback(table, "ii:i", servingMethod(api, heap, services)));
  heap.setWord(SPARE_METHOD + 8, TAKES_ONE_OBJECT);
  rename(heap);
  setCwd(program, kernel.cwd);
  return instance.run(() => void api._start());
}
