// Loops that filters share. `drain` and `eachInput` stay synchronous until something blocks, and are for cat, cut and tr,
// which scripts call once for each turn of a loop: as plain `async`, `echo … | cut … | tr …` takes 40% more processor time.
import { type Awaitable, type Context, type Input, inputs, openOperand } from "../../kit/index.js";
import { andThen, repeat, type Sequence, scanOperand } from "../../kit/low-level.js";

function nothing(): undefined {}

export function drain<T>(source: Sequence<T>, visit: (item: T) => Awaitable<void>): Awaitable<void> {
  const take = (item: T | null): Awaitable<true | undefined> =>
    item === null ? true : (visit(item) as Awaitable<undefined>);
  return andThen(
    repeat(() => andThen(source.pull(), take), undefined),
    nothing,
  );
}

interface Visiting {
  readonly opened: Iterator<Input>;
  readonly visit: (input: Input) => Awaitable<unknown>;
}

/** A loop over `inputs`, each of which is read once. */
export function eachInput(
  ctx: Context,
  operands: readonly string[],
  visit: (input: Input) => Awaitable<unknown>,
): Awaitable<void> {
  if (operands.length === 0) return andThen(visit(ctx.stdin), nothing);
  const opened = inputs(ctx, operands, undefined, scanOperand)[Symbol.iterator]();
  return andThen(repeat(visitNextInput, { opened, visit }), nothing);
}

function visitNextInput({ opened, visit }: Visiting): Awaitable<true | undefined> {
  const { done, value } = opened.next();
  return done ? true : andThen(visit(value), nothing);
}

/** Hands out the items of batches one by one: `cursor.take() ?? (await cursor.refill())` is the next, or null. */
export class BatchCursor<T> {
  private batch: T[] | null = [];
  private at = 0;

  constructor(private readonly nextBatch: () => Awaitable<T[] | null>) {}

  take(): T | undefined {
    return this.batch === null || this.at === this.batch.length ? undefined : this.batch[this.at++];
  }

  async refill(): Promise<T | null> {
    if (this.batch === null) return null;
    this.batch = await this.nextBatch();
    this.at = 0;
    return this.take() ?? null;
  }
}

/** The lines of an operand. What is queued for stdout goes out before each read, which may wait. */
export function openLines(ctx: Context, operand: string, delimiter: string, longest = Infinity): BatchCursor<string> {
  const input = openOperand(ctx, operand);
  input.longestLine = longest;
  return new BatchCursor(async () => {
    await ctx.flush();
    return input.readBatch(delimiter);
  });
}
