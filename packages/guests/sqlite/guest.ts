// The sqlite3 program, as of SQLite 3.40.
import type { Awaitable, Environment } from "../../system/index.js";
import { Exit } from "../wasm/module.js";
import { Spare } from "../wasm/spare.js";
import type { PausingKernel } from "../worker/kernel.js";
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

async function runAll(session: Session, { setup, commands }: SqliteRequest): Promise<number> {
  for (const step of setup) {
    if (typeof step !== "string") Object.assign(session.settings, step);
    else if ((await runArgument(session, step)) !== 0 && session.bail) return 1;
  }
  for (const command of commands) {
    const status = await runArgument(session, command);
    if (status !== 0) return status;
  }
  return commands.length > 0 || (await runScript(session, 0)) ? 0 : 1;
}

async function runSession(engine: Engine, request: SqliteRequest): Promise<number> {
  const session = Object.assign(new Session(engine, request.path), request.switches);
  let status: number;
  try {
    status = await runAll(session, request).finally(() => engine.kernel.settle());
  } catch (error) {
    if (error instanceof FatalError) session.warn(`Error: ${error.message}`);
    else if (!(error instanceof Exit)) throw error;
    status = error instanceof Exit ? error.status : 1;
  }
  // The database needs no closing: what is not committed never left the guest, and the host frees the locks.
  await session.redirect(session.stdout);
  session.stdout.flush();
  return status;
}

const engines = new Spare("sqlite", (module) => new Engine(module));

export function run(kernel: PausingKernel, request: SqliteRequest): Awaitable<number> {
  return engines.lend(kernel, (engine) => {
    engine.reset(kernel, request.env);
    return runSession(engine, request);
  });
}
