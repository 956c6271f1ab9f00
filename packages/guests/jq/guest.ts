import type { Kernel } from "../worker/kernel.js";
import { Engine, type JqRequest } from "./engine.js";
import { engineBinary } from "./module.js";

const module = new WebAssembly.Module(engineBinary());
let engine: Engine | undefined;

export function run(kernel: Kernel, request: JqRequest): number {
  engine ??= new Engine(module);
  try {
    return engine.run(kernel, request);
  } finally {
    if (engine.image.isOutgrown) engine = undefined;
  }
}
