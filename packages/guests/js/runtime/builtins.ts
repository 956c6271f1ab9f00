// The modules that come with the runtime.
import buffer from "node:buffer";
import path from "node:path";
import stream from "node:stream";
import stringDecoder from "node:string_decoder";
import { atob, btoa, isAscii, isUtf8 } from "./buffer.js";
import { console } from "./console.js";
import { events } from "./events.js";
import { fs, promises } from "./fs.js";
import { timerFunctions } from "./loop.js";
import { MISSING_EXPORTS, UNAVAILABLE_MODULES } from "./missing.js";
import { os } from "./os.js";
import { deferred, defineLazily, part, refusal } from "./parts.js";
import { performance } from "./performance.js";
import { process } from "./process.js";
import { readline } from "./readline.js";
import { isatty, readWhole } from "./streams.js";
import { timerPromises } from "./timers.js";
import { fileURLToPath, pathToFileURL, URL, URLSearchParams } from "./url.js";
import { util } from "./util.js";

// As in Node, each is the other's property, and not a copy of it.
for (const flavour of [path, path.win32]) Object.assign(flavour, { posix: path, win32: path.win32 });

Object.assign(buffer, { atob, btoa, isAscii, isUtf8, kStringMaxLength: 2 ** 30 - 1 });
Object.assign(buffer, { constants: { MAX_LENGTH: buffer.kMaxLength, MAX_STRING_LENGTH: buffer.kStringMaxLength } });
defineLazily(buffer, "Blob File", () => part("blob"));

Object.assign(stream.Readable, {
  fromWeb: (source: AsyncIterable<unknown>, options?: object) =>
    stream.Readable.from(source, { objectMode: false, ...options }),
  toWeb: (source: stream.Readable) => part("web-streams").streams.ReadableStream.from(source),
});

Object.defineProperty(stream, "promises", { value: stream.promises, enumerable: true });

const consumers = {
  buffer: readWhole,
  arrayBuffer: async (source: AsyncIterable<Buffer>) => new Uint8Array(await readWhole(source)).buffer,
  blob: async (source: AsyncIterable<Buffer>) => new (part("blob").Blob)([await readWhole(source)]),
  text: async (source: AsyncIterable<Buffer>) => String(await readWhole(source)),
  json: async (source: AsyncIterable<Buffer>) => JSON.parse(String(await readWhole(source))),
};

const url = {
  ...deferred(
    "Url parse format resolve resolveObject domainToASCII domainToUnicode urlToHttpOptions",
    () => part("legacy-url").url,
  ),
  ...{ URL, URLSearchParams, fileURLToPath, pathToFileURL },
};

const READY = {
  _stream_duplex: stream.Duplex,
  _stream_passthrough: stream.PassThrough,
  _stream_readable: stream.Readable,
  _stream_transform: stream.Transform,
  _stream_writable: stream.Writable,
  buffer,
  console,
  events,
  fs,
  "fs/promises": promises,
  os,
  path,
  "path/posix": path,
  "path/win32": path.win32,
  perf_hooks: { performance, constants: {} },
  process,
  readline,
  "readline/promises": readline.promises,
  stream,
  "stream/consumers": consumers,
  "stream/promises": stream.promises,
  string_decoder: stringDecoder,
  sys: util,
  timers: Object.assign(timerFunctions, { promises: timerPromises }),
  "timers/promises": timerPromises,
  tty: { isatty },
  url,
  util,
  "util/types": util.types,
};

/** How to get each module. */
export const builtins = new Map<string, () => object>([
  ...Object.entries(READY).map(([name, module]) => [name, () => module] as const),
  ...UNAVAILABLE_MODULES.map((name) => [name, () => part("unavailable").unavailable(name)] as const),
  ...Object.entries({
    assert: () => part("assert").assert,
    "assert/strict": () => part("assert").assert.strict,
    async_hooks: () => part("ports").asyncHooks,
    child_process: () => part("child-process").childProcess,
    constants: () => part("constants").all,
    crypto: () => part("crypto").crypto,
    diagnostics_channel: () => part("ports").diagnosticsChannel,
    punycode: () => part("ports").punycode,
    querystring: () => part("ports").querystring,
    sea: () => ({ isSea: () => false }),
    "stream/web": () => part("web-streams").streams,
    test: () => part("test").test,
    "test/reporters": () => ({}),
    vm: () => part("vm").vm,
    zlib: () => part("zlib").zlib,
  }),
]);

/** Without `node:`, these are the names of packages. */
export const needsPrefix = (name: string): boolean => /^(?:sea|test|test\/reporters)$/.test(name);

export function isBuiltin(specifier: string): boolean {
  return builtins.has(specifier.replace(/^node:/, "")) && !needsPrefix(specifier);
}

const completed = new Map<string, object>();

/** Takes a name with or without `node:`. */
export function builtin(specifier: string): object {
  const name = specifier.replace(/^node:/, "");
  if (!completed.has(name)) {
    const module = (builtins.get(name) as () => object)();
    for (const key of MISSING_EXPORTS[name]?.split(/\s+/) ?? []) Reflect.set(module, key, refusal(name, key));
    completed.set(name, module);
  }
  return completed.get(name) as object;
}

for (const name of Object.keys(READY)) builtin(name);
