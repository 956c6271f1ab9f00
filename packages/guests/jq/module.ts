// The length of the builtins' source is a constant in the engine's code. Here it becomes a global, so that a shorter
// source need not be padded, which would take the lexer a quarter of a small call's time.
import { toBytes } from "../../text/bytes.js";
import { readPackageFile } from "../wasm/module.js";
import { addExports, addGlobal, encodeNumber } from "../wasm/sections.js";

export const FIRST_DEFINITION = "def halt_error:";

const I32_CONST = 0x41;
const CALL = 0x10;
const GLOBAL_GET = 0x23;

/** The engine, which also exports the global `libraryLength`. */
export function engineBinary(): Uint8Array {
  const [module, libraryLength] = addGlobal(readPackageFile("jq-web/jq.wasm"));
  const binary = toBytes(module);
  const start = binary.indexOf(FIRST_DEFINITION);
  const [low, high] = encodeNumber(binary.indexOf(0, start) - start);
  const lastArgument = Buffer.of(I32_CONST, low, high | 0x80, 0, CALL);
  const at = binary.indexOf(lastArgument);
  if (at < 0 || binary.includes(lastArgument, at + 1)) throw new Error("the engine's code is not as expected");
  // The index is padded to the size of the constant.
  binary.set([GLOBAL_GET, 0x80 | libraryLength, 0x80, 0], at);
  return addExports(binary, "global", { libraryLength });
}
