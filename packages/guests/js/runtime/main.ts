// The `node` program. The host loads this once, and gives each run a copy of the memory that results.
import "./process.js";
import "./errors.js";
import { Buffer } from "node:buffer";
import { resolve } from "node:path";
import { AbortController, AbortSignal } from "abort-controller";
import type { JsRequest } from "../request.js";
import { atob, btoa, TextDecoder, TextEncoder } from "./buffer.js";
import { builtins, machine } from "./builtins.js";
import { console } from "./console.js";
import { crypto } from "./crypto.js";
import { call, evaluate, promiseDetails } from "./host.js";
import { intl, structuredClone } from "./language.js";
import { forgetModuleFailure, hooks, isAlive, rejections, runLoop, runTask } from "./loop.js";
import {
  compile,
  createRequire,
  evaluateModule,
  isModule,
  loadModule,
  Module,
  moduleSource,
  runCommonJs,
} from "./modules.js";
import { commandLine } from "./parse-args.js";
import { defineGlobals, EXEC_PATH, process, startClock } from "./process.js";
import { declaredType, readSource, resolveModule } from "./resolve.js";
import { URL, URLSearchParams } from "./url.js";
import { inspect } from "./util.js";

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

defineGlobals({ AbortController, AbortSignal, Buffer, Intl: intl, TextDecoder, TextEncoder, URL, URLSearchParams });
defineGlobals({ atob, btoa, console, crypto, fetch, structuredClone });
Reflect.deleteProperty(globalThis, "Atomics");

function report(error: unknown): void {
  call("write", 2, `${error instanceof Error ? "" : "Uncaught "}${inspect(error)}\n`);
}

hooks.onError = (error) => {
  try {
    if (process.emit("uncaughtException", error)) return;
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
  const module = new Module(name, path);
  const libraries = [...builtins].filter(([key]) => !key.includes("/") && !(key in globalThis));
  defineGlobals(Object.fromEntries(libraries));
  defineGlobals({ module, exports: module.exports, require: module.require, __filename: name, __dirname: "." });
  const value = evaluate(source, name);
  if (prints) console.log(value);
}

function start(request: JsRequest): void {
  const { script, code } = request;
  for (const name of request.preloads) createRequire(resolve("[preload]"))(name);
  if (script === undefined) {
    const source = code ?? readSource(0);
    const name = code === undefined ? "[stdin]" : "[eval]";
    return request.checks ? checkSyntax(source, name, request.inputType) : runCode(source, name, request);
  }
  // A pipe, such as /dev/stdin, has no real path to resolve.
  const path = script.startsWith("/dev/") ? script : resolveModule(resolve(script), "/", "require");
  const [source, type] = [readSource(path), declaredType(path)];
  if (request.checks) checkSyntax(source, path, type);
  else if (isModule(source, type)) runModule(source, path);
  else runCommonJs(source, path);
}

function main(request: JsRequest): void {
  const { script, args, env, pid, memoryBytes } = request;
  startClock();
  Object.assign(process, { pid, argv: [EXEC_PATH, ...(script === undefined ? [] : [resolve(script)]), ...args] });
  process.env = new Proxy({ ...env }, { set: (target, name, value) => Reflect.set(target, name, String(value)) });
  commandLine.args = args;
  machine.memoryBytes = memoryBytes ?? Infinity;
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
      return stringify(resolveModule(second, first, "import"));
    case "loadModule":
      return stringify(loadModule(first));
    case "rejected":
      return rejections.set(promise, reason);
    default:
      if (hasImported && reason instanceof Error) forgetModuleFailure(reason);
      return rejections.delete(promise);
  }
}
