// The `node` program. The build loads this once, and each run has a copy of the memory that results.
import "./process.js";
import "./errors.js";
import "./event-target.js";
import "./linker.js";
import { Buffer } from "node:buffer";
import { resolve } from "node:path";
import type { JsRequest } from "../request.js";
import { atob, btoa, TextDecoder, TextEncoder } from "./buffer.js";
import { builtin, builtins, isBuiltin } from "./builtins.js";
import { console } from "./console.js";
import { call, codeOf, evaluate, promiseDetails, settings } from "./host.js";
import { intl, structuredClone } from "./language.js";
import { forgetModuleFailure, hooks, isAlive, rejections, runLoop, runTask } from "./loop.js";
import {
  compile,
  createRequire,
  evaluateModule,
  isModule,
  loadModule,
  Module,
  moduleName,
  moduleSource,
  readCode,
  requireFor,
  runCommonJs,
} from "./modules.js";
import { commandLine } from "./parse-args.js";
import { defineLazily, part } from "./parts.js";
import { startClock } from "./performance.js";
import { defineGlobals, EXEC_PATH, process } from "./process.js";
import { declaredType, readSource, resolveModule } from "./resolve.js";
import { URL, URLSearchParams } from "./url.js";
import { inspect, parseEnv } from "./util.js";

const BAD_ARGUMENT = 9;
const UNSETTLED_AWAIT = 13;
const HANDLER_FAILED = 7;
const CHECKED = "memsh:checked";
const { parse, stringify } = JSON;

/** The evaluation of the main module, if it is an ES module that awaits. */
let evaluation: Promise<unknown> | undefined;

let hasImported = false;

function fetch(): Promise<never> {
  return Promise.reject(new TypeError("fetch is not available in memsh: use the curl command"));
}

defineGlobals({ Buffer, Intl: intl, TextDecoder, TextEncoder, URL, URLSearchParams });
defineGlobals({ atob, btoa, console, fetch, structuredClone });
defineLazily(globalThis, "crypto", () => ({ crypto: part("crypto").webcrypto }), false);
defineLazily(globalThis, "Blob File", () => part("blob"), false);
const WEB_STREAMS = "ReadableStream WritableStream TransformStream TextEncoderStream TextDecoderStream";
defineLazily(
  globalThis,
  `${WEB_STREAMS} ByteLengthQueuingStrategy CountQueuingStrategy`,
  () => builtin("stream/web"),
  false,
);
// The engine has neither. Compiled `using` declarations and libraries look for them.
for (const name of ["dispose", "asyncDispose"]) Reflect.set(Symbol, name, Symbol.for(`nodejs.${name}`));

/** Code that is not in a file has the modules as globals. */
const OFFERED_MODULES = [...builtins.keys()].filter(
  (name) => name === "crypto" || (/^[a-z]\w*$/.test(name) && isBuiltin(name) && !(name in globalThis)),
);
Reflect.deleteProperty(globalThis, "Atomics");

function report(error: unknown): void {
  call("write", 2, `${error instanceof Error ? "" : "Uncaught "}${inspect(error)}\n`);
}

hooks.onError = (error) => {
  try {
    if (process.emit("uncaughtException", error, "uncaughtException")) return;
  } catch (failure) {
    report(failure);
    call("exit", HANDLER_FAILED);
  }
  report(error);
  process.exit(1);
};

hooks.onRejection = (reason, promise) => {
  if (!process.emit("unhandledRejection", reason, promise)) throw reason;
};

function runModule(source: string, path: string): void {
  const result = evaluateModule(moduleSource(source, path), path);
  if (result instanceof Promise) evaluation = result;
}

/** A module whose first import fails is parsed, but never runs. */
function checkSyntax(source: string, path: string, type: string | undefined): void {
  if (!isModule(source, type)) return void compile(source, path);
  try {
    runModule(`import "${CHECKED}";${source.replace(/^#!/, "//")}`, path);
  } catch (error) {
    if (error !== CHECKED) throw error;
  }
}

function runCode(source: string, name: string, { prints, inputType }: JsRequest): void {
  const path = resolve(name);
  if (!prints && isModule(source, inputType)) return runModule(source, path);
  const module = Object.assign(new Module(path), { id: name });
  for (const key of OFFERED_MODULES) defineLazily(globalThis, key, () => ({ [key]: builtin(key) }), false);
  defineGlobals({ module, exports: module.exports, require: requireFor(module), __filename: name, __dirname: "." });
  const value = evaluate(source, name);
  if (prints) console.log(value);
}

/** A variable that is set already stays as it is. */
function loadEnvFile(path = ".env"): void {
  for (const [name, value] of Object.entries(parseEnv(readSource(path)))) process.env[name] ??= value;
}
Object.assign(process, { loadEnvFile });

function start(request: JsRequest): void {
  for (const path of request.envFiles.toReversed()) {
    try {
      loadEnvFile(path);
    } catch (error) {
      call("write", 2, `node: ${path}: ${codeOf(error) === "ENOENT" ? "not found" : error}\n`);
      call("exit", BAD_ARGUMENT);
    }
  }
  if (request.test.isRunner) return void part("test").runFiles(request.args, request.test);
  for (const name of request.preloads) createRequire(resolve("[preload]"))(name);
  if (request.imports.length === 0) return runProgram(request);
  const imports = request.imports.map((name) => `await import(${stringify(name)});`);
  evaluation = (evaluateModule(imports.join(""), resolve("[import]")) as Promise<unknown>).then(() =>
    runProgram(request),
  );
}

function runProgram(request: JsRequest): void {
  const { script, code } = request;
  if (script === undefined) {
    const source = code ?? readSource(0);
    const name = code === undefined ? "[stdin]" : "[eval]";
    return request.checks ? checkSyntax(source, name, request.inputType) : runCode(source, name, request);
  }
  // A pipe, such as /dev/stdin, has no real path to resolve.
  const path = script.startsWith("/dev/") ? script : resolveModule(resolve(script), "/", "require");
  const [source, type] = [readCode(path), declaredType(path)];
  if (request.checks) checkSyntax(source, path, type);
  else if (isModule(source, type)) runModule(source, path);
  else runCommonJs(source, path);
}

function main(request: JsRequest): void {
  const { script, args, env, pid, execArgv } = Object.assign(settings, request);
  startClock();
  Object.assign(process, {
    pid,
    execArgv,
    argv: [EXEC_PATH, ...(script === undefined ? [] : [resolve(script)]), ...args],
  });
  process.env = new Proxy({ ...env }, { set: (target, name, value) => Reflect.set(target, name, String(value)) });
  commandLine.args = args;
  runTask(() => start(request));
  do {
    runLoop();
    runTask(() => process.emit("beforeExit", process.exitCode ?? 0));
  } while (isAlive());
  if (evaluation !== undefined && promiseDetails(evaluation).state === "pending") process.exitCode ??= UNSETTLED_AWAIT;
  runTask(() => process.exit());
  process.exit();
}

/** What the host calls. */
export function enter(message: string, promise?: unknown, reason?: unknown): unknown {
  const [name, first, second] = parse(message);
  switch (name) {
    case "main":
      return main(first);
    case "resolveModule":
      if (second === CHECKED) throw CHECKED;
      hasImported = true;
      return stringify(moduleName(second, first));
    case "loadModule":
      return stringify(loadModule(first));
    case "rejected":
      return rejections.set(promise, reason);
    default:
      if (hasImported && reason instanceof Error) forgetModuleFailure(reason);
      return rejections.delete(promise);
  }
}
