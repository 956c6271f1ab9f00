import type { Plugin } from "../../system/index.js";

let pluginCount = 0;

/** A command that runs a WASI preview 1 program. The module is checked when it first runs. */
export function wasmPlugin(name: string, bytes: Uint8Array | ArrayBuffer): Plugin {
  if (!(bytes instanceof Uint8Array || bytes instanceof ArrayBuffer)) {
    throw new TypeError("wasmPlugin: bytes must be a Uint8Array or an ArrayBuffer");
  }
  // Shared memory reaches a worker without being copied at each call.
  const shared = new Uint8Array(new SharedArrayBuffer(bytes.byteLength));
  shared.set(bytes instanceof Uint8Array ? bytes : new Uint8Array(bytes));
  const module = { bytes: shared, key: `plugin ${++pluginCount}` };
  return {
    name,
    async run(ctx, args) {
      const { runWasiCommand } = await import("./command.js");
      return runWasiCommand(ctx, { module, args: [name, ...args], env: ctx.env, offersCwd: true });
    },
  };
}
