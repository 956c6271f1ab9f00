import util from "node:util";
import * as inspection from "node-inspect-extracted";
import { linuxErrnoOf } from "../../error-numbers.js";
import { TextDecoder, TextEncoder } from "./buffer.js";
import { completeStack } from "./errors.js";
import { promiseDetails, REASONS, withCode } from "./host.js";
import { parseArgs } from "./parse-args.js";
import { deferred, part } from "./parts.js";
import { URL, URLSearchParams } from "./url.js";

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

defineInspection(URL.prototype, function (depth, options) {
  const { hash, ...parts } = this as URL & { hash?: string };
  return depth < 0
    ? "[URL]"
    : `URL ${inspect({ ...parts, searchParams: this.searchParams, hash }, { ...options, depth })}`;
});

defineInspection(URLSearchParams.prototype, function (_depth, options) {
  const pairs = Array.from(this, (pair) => pair.map((text) => inspect(text, options)).join(" => "));
  return pairs.length === 0 ? "URLSearchParams {}" : `URLSearchParams { ${pairs.join(", ")} }`;
});

/** Makes an iterator go on with these. One can only be read by using it up. */
function refill(iterator: object, items: unknown[]): void {
  const rest = items.values();
  Object.defineProperty(iterator, "next", { value: () => rest.next(), writable: true, configurable: true });
}

for (const type of [Map, Set]) {
  // Nothing else tells an iterator of entries from one whose values are pairs.
  const ofEntries = new WeakSet<object>();
  const original: () => object = type.prototype.entries;
  Object.assign(type.prototype, {
    entries(this: object): object {
      const iterator = original.call(this);
      ofEntries.add(iterator);
      return iterator;
    },
  });
  const prototype: Iterable<unknown> = Object.getPrototypeOf(Reflect.construct(type, []).keys());
  defineInspection(prototype, function (depth, options) {
    if (this === prototype) return this;
    if (depth < 0) return `[Object [${type.name} Iterator]]`;
    const items = [...this];
    refill(this, items);
    const label = `[${type.name} ${ofEntries.has(this) ? "Entries" : "Iterator"}]`;
    if (items.length === 0) return `${label} {  }`;
    // They are laid out as a set's members are. Each is wrapped, since some may be equal.
    const shown = (item: unknown): unknown =>
      typeof item === "object" && item !== null ? item : inspect(item, options);
    const members = new Set(items.map((item) => ({ [inspect.custom]: () => shown(item) })));
    const setLabel = `Set(${members.size})`;
    const breakLength = (options.breakLength as number) + setLabel.length - label.length;
    return label + inspect(members, { ...options, depth, breakLength }).slice(setLabel.length);
  });
}

function styleText(styles: string | string[], text: string): string {
  return [styles].flat().reduceRight((inner, style) => {
    const codes = inspect.colors[style];
    if (codes === undefined)
      throw withCode(new TypeError(`The argument 'format' is invalid. Received '${style}'`), "ERR_INVALID_ARG_VALUE");
    return `\x1b[${codes[0]}m${inner}\x1b[${codes[1]}m`;
  }, text);
}

const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?([^\s=#]+)[ \t]*=[ \t]*(?:(["'`])(.*?)\2|([^#\n]*))[^\n]*/gms;

/** Reads the text of a .env file. */
export function parseEnv(text: string): Record<string, string> {
  const entries = Array.from(text.replaceAll("\r", "").matchAll(ASSIGNMENT), ([, name, quote, quoted, bare]) => [
    name,
    quote === '"' ? quoted.replaceAll("\\n", "\n") : (quoted ?? bare.trim()),
  ]);
  return Object.fromEntries(entries);
}

const getSystemErrorMap = (): Map<number, string[]> =>
  new Map(Object.entries(REASONS).map(([code, reason]) => [-linuxErrnoOf(code), [code, reason]]));

// Libraries use the shared symbol without asking `util` for it.
const { promisify: promisifyPlain } = util;
const custom = Symbol.for("nodejs.util.promisify.custom");
const promisify = (original: () => void): unknown => Reflect.get(Object(original), custom) ?? promisifyPlain(original);

Object.assign(util, {
  ...{ styleText, parseEnv, getSystemErrorMap, promisify: Object.assign(promisify, { custom }), debug: util.debuglog },
  getSystemErrorName: (number: number): string =>
    getSystemErrorMap().get(number)?.[0] ?? `Unknown system error ${number}`,
  toUSVString: (text: unknown): string => String(text).toWellFormed(),
  aborted: (signal: AbortSignal): Promise<unknown> =>
    new Promise((resolve) => (signal.aborted ? resolve(undefined) : signal.addEventListener("abort", resolve))),
  types: {
    ...util.types,
    ...{ isExternal: () => false, isKeyObject: () => false, isCryptoKey: () => false },
    isModuleNamespaceObject: (value: unknown): boolean => Object(value)[Symbol.toStringTag] === "Module",
  },
});
Object.assign(util, { inspect, format, formatWithOptions, stripVTControlCharacters });
Object.assign(
  util,
  { parseArgs, TextDecoder, TextEncoder },
  deferred("isDeepStrictEqual", () => part("assert")),
);

export { util };
