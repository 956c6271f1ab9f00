import { runWasiCommand } from "../../guests/index.js";
import type { Context } from "../../system/index.js";
import { programIn } from "./program.js";

export function run(ctx: Context, args: string[], directory: string): Promise<number> {
  return runWasiCommand(ctx, { module: { hostPath: programIn(directory) }, args: [ctx.name, ...args], env: ctx.env });
}
