// CPython, which is an ordinary WASI command but for its working directory.
import { GATEWAY, gatewayTree } from "../wasi/gateway.js";
import { loadModule, WasiInstance } from "../wasi/index.js";
import type { InterpreterRequest } from "../wasm/interpreter.js";
import type { Kernel } from "../worker/kernel.js";
import { SOURCES } from "./sources.js";

/** Where the C library of the pinned build keeps its pointer to the working directory's name. */
const CWD_POINTER = 4_728_288;
/** The far end of the stack, which comes first in memory. */
const SPARE_ADDRESS = 16;

export function run(kernel: Kernel, { hostPath, args, env }: InterpreterRequest): number {
  const instance = new WasiInstance(kernel, loadModule(kernel, { hostPath }), {
    args,
    env: { ...env, PYTHONPATH: env.PYTHONPATH === undefined ? GATEWAY : `${GATEWAY}:${env.PYTHONPATH}` },
    trees: { [GATEWAY]: gatewayTree(kernel, SOURCES) },
  });
  // Python resolves its script and its search path before any code of ours could call chdir.
  instance.heap.setText(SPARE_ADDRESS, kernel.cwd);
  instance.heap.setWord(CWD_POINTER, SPARE_ADDRESS);
  return instance.run(instance.exports._start as () => void);
}
