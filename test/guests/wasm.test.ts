import { expect, test } from "vitest";
import { capMemory } from "../../packages/guests/wasm/cap-memory.js";
import { instantiate } from "../../packages/guests/wasm/module.js";

const moduleOf = (sections) => Buffer.from(`0061736d01000000${sections}`, "hex");
// (memory (export "m") 2)
const WITH_MEMORY = moduleOf("0503010002" + "070501016d0200");
// (import "e" "f" (func))
const WITH_IMPORT = moduleOf("010401600000" + "020701016501660000");

test("a capped memory grows to the cap and no further", () => {
  const { m } = instantiate(new WebAssembly.Module(capMemory(WITH_MEMORY, 200 * 65_536)), {});
  expect(m.grow(198)).toBe(2);
  expect(() => m.grow(1)).toThrow(RangeError);
});

test("a module that is too large or cut short is refused", () => {
  expect(() => capMemory(WITH_MEMORY, 65_536)).toThrow("needs 131072 bytes");
  expect(() => capMemory(WITH_MEMORY.subarray(0, 11), 2 ** 20)).toThrow("malformed");
});

test("only allowed imports are given", () => {
  const module = new WebAssembly.Module(WITH_IMPORT);
  expect(instantiate(module, { f() {} })).toEqual({});
  expect(() => instantiate(module, {})).toThrow("forbidden import: e.f");
});
