import { type Chunk, quoteNameIfNeeded } from "../../text/index.js";
import type { SystemError } from "../errors.js";
import { Input } from "../io/input.js";
import { ContentSource } from "../io/memory.js";
import type { Context } from "./context.js";

/** Opens an operand; `-` is stdin. Throws if it cannot be read. */
export function openOperand(ctx: Context, operand: string): Input {
  return operand === "-" ? ctx.stdin : ctx.fs.openInput(operand);
}

/** `openOperand` by way of `fs.openToScan`. */
export function scanOperand(ctx: Context, operand: string): Input {
  return operand === "-" ? ctx.stdin : ctx.fs.openToScan(operand);
}

/** Content that a command has at hand, for code that reads an `Input`. */
export function inputOf(ctx: Context, content: Chunk): Input {
  return new Input(ctx.process, new ContentSource(content));
}

/**
 * The inputs that operands name, or stdin if there are none; loop over them with a plain `for`. One that cannot be
 * read is reported as `what: reason` and skipped, and the command then fails. Each closes when the next opens.
 */
export function inputs(
  ctx: Context,
  operands: readonly string[],
  what: (operand: string, error: SystemError) => string = quoteNameIfNeeded,
  open = openOperand,
): Iterable<Input> {
  return operands.length === 0 ? [ctx.stdin] : openEach(ctx, operands, what, open);
}

function* openEach(
  ctx: Context,
  operands: readonly string[],
  what: (operand: string, error: SystemError) => string,
  open: typeof openOperand,
): Generator<Input> {
  for (const operand of operands) {
    const input = ctx.attempt(
      () => open(ctx, operand),
      (error) => what(operand, error),
    );
    if (input === undefined) continue;
    yield input;
    input.close();
  }
}
