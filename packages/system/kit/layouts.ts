// V8 forgets the layout of a class when a full collection finds no instance of it, and throws away all the code that
// it compiled for that layout. A command's objects last only for one call, so it may have blank ones kept for good.
import type { Context } from "./context.js";

type Maker = (ctx: Context) => unknown[];

const waiting: Maker[] = [];
const kept: unknown[] = [];
let keeper: Context | undefined;

/** Call it as the module loads. `make` runs once at most, and only in a program that makes many shells. */
export function keepLayouts(make: Maker): void {
  if (keeper === undefined) waiting.push(make);
  else kept.push(make(keeper));
}

/** `ctx` belongs to a command that never ends, in a shell that holds nobody's data. */
export function startKeepingLayouts(ctx: Context): void {
  keeper = ctx;
  waiting.splice(0).forEach(keepLayouts);
}
