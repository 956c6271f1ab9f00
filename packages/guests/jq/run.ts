import { type Awaitable, andThen, type Context, each } from "../../system/index.js";
import { decode } from "../../text/index.js";
import { type GuestOptions, runGuest } from "../host/run.js";
import { isolated } from "../protocol.js";
import { attemptJq, type Outcome } from "./attempt.js";
import type { JqRequest } from "./engine.js";

/** With more input, arguments and environment than this, an attempt would too often be in vain. */
const SMALL_BYTES = 16_384;
/** What an attempt is charged, in the budget's units. */
const ATTEMPT_WORK = 128;

function isSmall({ filter, options, operands, env, supply }: JqRequest): boolean {
  const input = supply?.bytes.length ?? (options.includes("--null-input") ? 0 : Infinity);
  const texts = [filter, ...options, ...operands, ...Object.entries(env).flat()];
  return texts.reduce((size, text = "") => size + text.length, input) <= SMALL_BYTES;
}

function replay({ fd, bytes }: Outcome["writes"][number], ctx: Context): Awaitable<void> {
  return fd === 1 ? ctx.stdout.write(bytes) : ctx.process.writeQuietly(fd, decode(bytes));
}

/** Runs the engine, here or in a worker, and gives its exit status. */
export function runJq(ctx: Context, request: JqRequest, streams?: GuestOptions): Awaitable<number> {
  const { memoryBytes } = ctx.process.budget.limits;
  const outcome = streams === undefined && isSmall(request) ? attemptJq(request, ctx.cwd, memoryBytes) : undefined;
  if (outcome !== undefined) {
    const writing = andThen(ctx.tick(ATTEMPT_WORK), () => each(outcome.writes, replay, ctx));
    return andThen(writing, () => outcome.status);
  }
  const supply = request.supply && { ...request.supply, bytes: isolated(request.supply.bytes) };
  return runGuest(ctx, "jq", { ...request, supply }, streams);
}
