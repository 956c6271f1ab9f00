import { CommandError, type Context } from "../../system/index.js";
import { quoteNameIfNeeded } from "../../text/index.js";
import { runGuest } from "../host/run.js";
import type { WasiRequest } from "./guest.js";

const CANNOT_EXECUTE = 126;

/** Runs a WASI command on a command's streams and files, and gives its exit status. */
export async function runWasiCommand(ctx: Context, request: WasiRequest): Promise<number> {
  const result = await runGuest(ctx, "wasi", request);
  if (typeof result === "number") return result;
  const subject = "volumePath" in request.module ? `${quoteNameIfNeeded(request.module.volumePath)}: ` : "";
  throw new CommandError(subject + result.refusal, CANNOT_EXECUTE);
}
