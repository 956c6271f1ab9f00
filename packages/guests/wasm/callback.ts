import { encodeNumber } from "./sections.js";

const TYPES = { i: 0x7f, l: 0x7e };

const adapters = new Map<string, WebAssembly.Module>();

/** A module that exports its import `e.f` as `f`. */
function adapterFor(signature: string): WebAssembly.Module {
  const [parameters, results] = signature.split(":").map((list) => [...list].map((code) => TYPES[code as "i" | "l"]));
  const type = [1, 0x60, parameters.length, ...parameters, results.length, ...results];
  const header = Buffer.from("0061736d01000000", "hex");
  const linkage = Buffer.from("020701016501660000" + "07050101660000", "hex");
  return new WebAssembly.Module(
    Buffer.concat([header, Buffer.from([1, ...encodeNumber(type.length), ...type]), linkage]),
  );
}

/**
 * Makes a C function pointer. A table takes only WebAssembly functions, so the callback passes through a module.
 * `signature` lists the parameters, a colon and the result, with `i` for 32 bits and `l` for 64.
 */
export function addCallback(table: WebAssembly.Table, signature: string, f: (...args: never[]) => unknown): number {
  const adapter = adapters.get(signature) ?? adapterFor(signature);
  adapters.set(signature, adapter);
  const pointer = table.grow(1);
  table.set(pointer, new WebAssembly.Instance(adapter, { e: { f } }).exports.f);
  return pointer;
}
