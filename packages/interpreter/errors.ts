import { RoutineError } from "../system/index.js";

/** A fault in an expansion or an assignment. It drops the rest of the current line of commands. */
export class ShellError extends RoutineError {}

/** A fault that ends a shell which is not interactive, such as `${name?}`. */
export class FatalError extends ShellError {}

export class ParseError extends RoutineError {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}
