import { existsSync } from "node:fs";
import { join } from "node:path";
import { runWasiCommand } from "../../guests/index.js";
import { CommandError, type Context } from "../../system/index.js";
import { PROGRAM_FILE } from "../home.js";

/** Checked here, since the error of a failed read would show a script the host's path. */
export function programIn(directory: string, file = PROGRAM_FILE): string {
  const path = join(directory, file);
  if (!existsSync(path)) throw new CommandError("its plugin is damaged; run memsh plugin install --force on it", 126);
  return path;
}

export function run(ctx: Context, args: string[], directory: string): Promise<number> {
  const module = { hostPath: programIn(directory) };
  return runWasiCommand(ctx, { module, args: [ctx.name, ...args], env: ctx.env, offersCwd: true });
}
