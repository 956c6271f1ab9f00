// Arguments, environment, randomness and exit.
import { encode } from "../../text/bytes.js";
import { Exit, type Imports } from "../wasm/module.js";
import type { Kernel } from "../worker/kernel.js";
import { ENOSYS, setSize, span } from "./abi.js";
import type { Program } from "./program.js";

/** Random bytes are made this many at a time, so that filling a module's memory needs no second copy of it. */
const RANDOM_STEP = 2 ** 20;

export function fillRandom(kernel: Kernel, bytes: Uint8Array): void {
  for (let at = 0; at < bytes.length; at += RANDOM_STEP)
    bytes.set(kernel.randomBytes(Math.min(RANDOM_STEP, bytes.length - at)), at);
}

function listCalls(program: Program, name: string, items: readonly string[]): Imports {
  const strings = items.map((item) => encode(`${item}\0`));
  const totalBytes = strings.reduce((sum, string) => sum + string.length, 0);
  return {
    [`${name}_sizes_get`](count: number, size: number) {
      setSize(program.heap, count, strings.length);
      setSize(program.heap, size, totalBytes);
    },
    [`${name}_get`](pointers: number, buffer: number) {
      let at = buffer;
      for (const [index, string] of strings.entries()) {
        setSize(program.heap, pointers + 4 * index, at);
        at += string.copy(span(program.heap, at, string.length));
      }
    },
  };
}

export function processCalls(program: Program): Imports {
  const { args, env, cwd = program.kernel.cwd } = program.options;
  const variables = Object.entries({ ...env, PWD: cwd }).map(([name, value]) => `${name}=${value}`);
  return {
    ...listCalls(program, "args", args),
    ...listCalls(program, "environ", variables),
    random_get(address: number, length: number) {
      fillRandom(program.kernel, span(program.heap, address, length));
    },
    proc_exit(status: number) {
      throw new Exit(status & 255);
    },
    proc_raise: () => ENOSYS,
    sched_yield: () => undefined,
  };
}
