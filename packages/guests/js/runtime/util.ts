import assert from "node:assert";
import util from "node:util";
import * as inspection from "node-inspect-extracted";
import { TextDecoder, TextEncoder } from "./buffer.js";
import { completeStack } from "./errors.js";
import { codeOf, promiseDetails } from "./host.js";
import { parseArgs } from "./parse-args.js";

export const { inspect, format, formatWithOptions, stripVTControlCharacters } = inspection as unknown as typeof util;

export function defineInspection<T>(
  prototype: T,
  value: (this: T, depth: number, options: util.InspectOptions) => unknown,
): void {
  Object.defineProperty(prototype, inspect.custom, { value, writable: true, configurable: true });
}

defineInspection(Error.prototype, function () {
  return completeStack(this);
});

defineInspection(Promise.prototype, function (depth, options) {
  const { state, result } = promiseDetails(this);
  if (state === null) return this;
  if (depth < 0) return "[Promise]";
  if (state === "pending") return "Promise { <pending> }";
  const text = (state === "rejected" ? "<rejected> " : "") + inspect(result, { ...options, depth: depth - 1 });
  return text.includes("\n") ? `Promise {\n${text.replace(/^/gm, "  ")}\n}` : `Promise { ${text} }`;
});

function isDeepStrictEqual(left: unknown, right: unknown): boolean {
  try {
    assert.deepStrictEqual(left, right);
    return true;
  } catch (error) {
    if (codeOf(error) !== "ERR_ASSERTION") throw error;
    return false;
  }
}

Object.assign(util, { inspect, format, formatWithOptions, stripVTControlCharacters });
Object.assign(util, { isDeepStrictEqual, parseArgs, TextDecoder, TextEncoder });

export { assert, util };
