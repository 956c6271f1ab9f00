// The sqlite3 program, as of SQLite 3.40.
import type { Environment } from "../../system/index.js";
import { Exit } from "../wasm/module.js";
import type { Kernel } from "../worker/kernel.js";
import { Engine } from "./engine/engine.js";
import { FatalError } from "./errors.js";
import type { Settings } from "./output/settings.js";
import { runArgument, runScript } from "./script.js";
import { Session } from "./session.js";

export interface SqliteRequest {
  path: string;
  env: Environment;
  switches: Pick<Session, "bail" | "echo" | "readonly" | "safe">;
  /** The options that act in order: changes of format, and commands whose failure matters only with `bail`. */
  setup: (Partial<Settings> | string)[];
  /** If there are none, stdin is read. */
  commands: string[];
}

function runAll(session: Session, { setup, commands }: SqliteRequest): number {
  for (const step of setup) {
    if (typeof step !== "string") Object.assign(session.settings, step);
    else if (runArgument(session, step) !== 0 && session.bail) return 1;
  }
  for (const command of commands) {
    const status = runArgument(session, command);
    if (status !== 0) return status;
  }
  return commands.length > 0 || runScript(session, 0) ? 0 : 1;
}

function runSession(engine: Engine, request: SqliteRequest): number {
  const session = Object.assign(new Session(engine, request.path), request.switches);
  let status: number;
  try {
    status = runAll(session, request);
  } catch (error) {
    if (error instanceof FatalError) session.warn(`Error: ${error.message}`);
    else if (!(error instanceof Exit)) throw error;
    status = error instanceof Exit ? error.status : 1;
  }
  // The database needs no closing: what is not committed never left the worker, and the host frees the locks.
  session.redirect(session.stdout);
  session.stdout.flush();
  return status;
}

let engine: Engine | undefined;

export function run(kernel: Kernel, request: SqliteRequest): number {
  engine ??= new Engine();
  engine.reset(kernel, request.env);
  try {
    return runSession(engine, request);
  } finally {
    if (engine.image.isOutgrown) engine = undefined;
  }
}
