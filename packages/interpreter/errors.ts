import { RoutineError, type SystemError } from "../system/index.js";

/** A fault in an expansion or an assignment. It drops the rest of the current line of commands. */
export class ShellError extends RoutineError {
  isReported = false;
}

/** A fault that ends a shell which is not interactive, such as `${name?}`. */
export class FatalError extends ShellError {}

/** A fault that `set -e` overlooks: the shell goes on with the next line. */
export class OverlookedError extends ShellError {}

export class ParseError extends RoutineError {
  constructor(
    message: string,
    readonly line: number,
    /** The line of source to show after the message. */
    readonly excerpt?: string,
  ) {
    super(message);
  }
}

export const STRAY_RETURN = "the script holds carriage returns; end every line with LF, or every line with CRLF";

/** Unlike GNU's tools, bash does not quote a file's name in a message. */
export function bashWording({ subject, reason, message }: SystemError): string {
  return typeof subject === "object" ? `${subject.path}: ${reason}` : message;
}
