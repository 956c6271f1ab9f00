// The WASI preview 1 host, for the part of a guest that runs in a worker.
export { Handle, Sink } from "./handles.js";
export { runWasi, WasiInstance, type WasiOptions } from "./instance.js";
export { loadModule, ModuleError, type ModuleSource } from "./modules.js";
export type { Trees } from "./namespace.js";
export { MemoryFile, TreeDirectory } from "./tree.js";
