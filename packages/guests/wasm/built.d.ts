// What scripts/build/engines.mjs makes. In workerd each is a .wasm file, and elsewhere a module that compiles one.
declare module "engine:*" {
  const compiled: WebAssembly.Module;
  export default compiled;
}

/** js/runtime: the engine's memory with its core loaded, and the source of each part, all deflated and in base64. */
declare module "engine:js-runtime" {
  export const layout: import("../js/binary.js").Layout;
  export const image: string;
  export const parts: Record<string, string>;
}
