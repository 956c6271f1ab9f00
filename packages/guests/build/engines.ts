// Makes the engines from the npm packages that have them. Nothing in this folder runs in the product: workerd compiles
// no WebAssembly at run time, and a bundle cannot reach another package's files.
import { STACK_PAGES } from "../jq/stack.js";
import type { EngineForm } from "../protocol.js";
import { CALLBACK_SIGNATURES } from "../wasm/signatures.js";
import { I32, I64, VOID } from "./instructions.js";
import { exposeLibraryLength, replaceSort } from "./jq.js";
import { addMeter } from "./meter.js";
import { addPauses } from "./pause.js";
import { FUNCTION_KIND, Program } from "./program.js";

export { loadRuntime } from "./js.js";

/** In node_modules. sql.js's "debug" module is as fast as its other, keeps its names, and checks its stack. */
export const SOURCES = {
  jq: "jq-web/jq.wasm",
  js: "@jitl/quickjs-wasmfile-release-sync/dist/emscripten-module.wasm",
  lua: "wasmoon/dist/glue.wasm",
  sqlite: "sql.js/dist/sql-wasm-debug.wasm",
};

/** `mergeSort` is merge-sort.wat, assembled. */
export function makeEngine(
  name: keyof typeof SOURCES,
  source: Buffer,
  form: EngineForm,
  mergeSort: Uint8Array,
): Uint8Array {
  const program = new Program(source);
  if (name === "jq") {
    exposeLibraryLength(program, source);
    replaceSort(program, source, mergeSort);
    program.enlargeMemory(STACK_PAGES);
  }
  // Where there are workers, js runs only in one, which can be terminated.
  if (name !== "js" || form === "pausable") addMeter(program, form === "pausable");
  if (form === "pausable") addPauses(program);
  return program.write();
}

/** A module that exports each of its imports, one for each signature. */
export function makeCallbacks(): Uint8Array {
  const program = new Program(Buffer.from("\0asm\x01\0\0\0"));
  for (const signature of CALLBACK_SIGNATURES) {
    const [parameters, results] = signature.split(":").map((codes) => [...codes].map((c) => (c === "l" ? I64 : I32)));
    program.addExport(signature, FUNCTION_KIND, program.addImport(signature, parameters, results[0] ?? VOID));
  }
  return program.write();
}
