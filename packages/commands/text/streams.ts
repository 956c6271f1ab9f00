// Loops that the filters share. They stay synchronous until something blocks, which keeps a short pipeline cheap.
import {
  type Awaitable,
  andThen,
  type Context,
  type Input,
  inputs,
  type Output,
  openOperand,
  orStop,
  repeat,
  type Sequence,
  UsageError,
} from "../../system/index.js";
import { fromByteString, isAsciiText, quoteName } from "../../text/index.js";

export const FILES = { name: "FILE", many: true, complete: "path" } as const;
export const ZERO_TERMINATED = { short: "z", help: "lines end in NUL" } as const;

export function lineEnd(flags: { readonly zeroTerminated: boolean }): string {
  return flags.zeroTerminated ? "\0" : "\n";
}

function nothing(): undefined {}

export function drain<T>(source: Sequence<T>, visit: (item: T) => Awaitable<void>): Awaitable<void> {
  const take = (item: T | null): Awaitable<true | undefined> =>
    item === null ? true : (visit(item) as Awaitable<undefined>);
  return andThen(
    repeat(() => andThen(source.pull(), take), undefined),
    nothing,
  );
}

/** A loop over `inputs`. */
export function eachInput(
  ctx: Context,
  operands: readonly string[],
  visit: (input: Input) => Awaitable<unknown>,
  what?: Parameters<typeof inputs>[2],
): Awaitable<void> {
  if (operands.length === 0) return andThen(visit(ctx.stdin), nothing);
  const opened = inputs(ctx, operands, what)[Symbol.iterator]();
  const step = (): Awaitable<true | undefined> => {
    const { done, value } = opened.next();
    return done ? true : andThen(visit(value), nothing);
  };
  return andThen(repeat(step, undefined), nothing);
}

export function writeByteString(output: Output, units: string): Awaitable<void> {
  return output.write(fromByteString(units));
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
export function openLines(ctx: Context, operand: string, delimiter: string): BatchCursor<string> {
  const input = openOperand(ctx, operand);
  return new BatchCursor(() => andThen(ctx.flush(), () => input.readBatch(delimiter)));
}

/** The names in the file that `--files0-from` gives in place of operands. */
export function readNames(ctx: Context, list: string, operands: readonly string[]): Awaitable<string[]> {
  if (operands.length > 0) {
    throw new UsageError(
      `extra operand ${quoteName(operands[0])}\nfile operands cannot be combined with --files0-from`,
    );
  }
  const input = orStop(
    () => openOperand(ctx, list),
    () => `cannot open ${quoteName(list)} for reading`,
  );
  return input.allLines("\0");
}

/** Capitalises ASCII letters alone, as tools that compare bytes do. */
export function upperAscii(text: string): string {
  return isAsciiText(text) ? text.toUpperCase() : text.replace(/[a-z]+/g, (letters) => letters.toUpperCase());
}

/** For loops that move four bytes at a time. */
export function viewOf(bytes: Buffer): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}
