/** Ends a statement or a dot-command. The message is printed as it is. */
export class ShellError {
  constructor(
    readonly message: string,
    readonly status = 1,
  ) {}
}

/** A failure that the engine reported. Its status is SQLite's result code. */
export class SqlError extends ShellError {
  constructor(
    readonly reason: string,
    code: number,
    readonly phase: "prepare" | "step",
  ) {
    super(`Error: ${reason}`, code);
  }

  /** The reason, with the result code unless that is the general one. */
  get detail(): string {
    return this.status > 1 ? `${this.reason} (${this.status})` : this.reason;
  }
}

/** Ends the program. It is thrown through the engine, which is then in no state to go on. */
export class FatalError {
  constructor(readonly message: string) {}
}
