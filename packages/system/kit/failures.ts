// Ways to word the failure of an operation on files, beside `ctx.attempt`.
import { CommandError, SystemError } from "../errors.js";
import type { Context } from "./context.js";

/** Runs an operation on files. If that throws a SystemError, stops the command with `what: reason`. */
export function orStop<T>(operation: () => T, what: (error: SystemError) => string): T {
  try {
    return operation();
  } catch (error) {
    throw error instanceof SystemError ? new CommandError(`${what(error)}: ${error.reason}`) : error;
  }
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
