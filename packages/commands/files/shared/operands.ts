import { type Awaitable, andThen, type Context, each, SystemError, UsageError } from "../../../system/index.js";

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

/** The SystemError that an operation throws, if any. */
export function failureOf(operation: () => unknown): SystemError | undefined {
  try {
    operation();
    return undefined;
  } catch (error) {
    if (error instanceof SystemError) return error;
    throw error;
  }
}

/** `ctx.attempt` for an operation without a result. Tells whether it worked. */
export function succeeds(ctx: Context, operation: () => unknown, what: (error: SystemError) => string): boolean {
  const error = failureOf(operation);
  if (error !== undefined) ctx.fail(`${what(error)}: ${error.reason}`);
  return error === undefined;
}

/** Asks on stderr and reads the answer from stdin. */
export async function confirm(ctx: Context, prompt: string): Promise<boolean> {
  await ctx.flush();
  await ctx.stderr.write(prompt);
  return /^[yY]/.test((await ctx.stdin.readLine()) ?? "");
}
