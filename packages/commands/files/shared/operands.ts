import { type Awaitable, andThen, type Context, each, UsageError } from "../../../system/index.js";

export const FILES = { name: "FILE", many: true, min: 1, complete: "path" } as const;

/** Lets the reader of stdout catch up, or the host have a turn, if either is due. */
export function breathe(ctx: Context): Awaitable<void> {
  return print(ctx, "");
}

/** Writes one of many small pieces of output. */
export function print(ctx: Context, text: string): Awaitable<void> {
  return ctx.stdout.queue(text) ? ctx.stdout.flush() : ctx.tick();
}

/** Visits each operand, without a promise unless a visit or the budget calls for one. */
export function eachOperand(
  ctx: Context,
  operands: readonly string[],
  visit: (operand: string) => Awaitable<unknown>,
): Awaitable<void> {
  return each<string, undefined, void>(operands, (operand) => andThen(visit(operand), () => breathe(ctx)), undefined);
}

/** For the commands whose complaint is not the usual "missing operand". */
export function requireFiles(operands: readonly string[]): void {
  if (operands.length === 0) throw new UsageError("missing file operand");
}
