// What builtins share. They differ from other commands in seeing the shell's state, and in following bash's
// conventions for options and messages rather than GNU's.

import {
  type Awaitable,
  andThen,
  CHUNK_BYTES,
  CommandError,
  limitArguments,
  limitWords,
  NO_POLICY,
  permitted,
  recover,
  SystemError,
  UsageError,
} from "../../system/index.js";
import { mapPieces, type Pieces, TextError } from "../../text/index.js";
import { type Integer, parseDecimal } from "../arithmetic/numbers.js";
import { FatalError, OverlookedError, ShellError } from "../errors.js";
import type { Call } from "../execute/dispatch.js";
import { exitWith } from "../execute/flow.js";
import { sizeOf } from "../state/arrays.js";
import type { State } from "../state/state.js";

export const BAD_USAGE = 2;

export interface Builtin {
  readonly name: string;
  /** What follows the name in its synopsis. */
  readonly usage: string;
  readonly summary: string;
  /** Its option letters, as for `getopts`. Without this, every argument is an operand. */
  readonly options?: string;
  /** Whether `+x` is an option too. It is then listed as "+x". */
  readonly takesPlus?: boolean;
  /** POSIX's special builtins, which behave differently under `set -o posix`. */
  readonly isSpecial?: boolean;
  /** Whether it may store its arguments somewhere other than in a variable. */
  readonly keepsArguments?: boolean;
  /** Gives the status, or one of the values of flow.ts. Nothing means that of the last `fail`, or else 0. */
  run(invocation: Invocation, shell: State): Awaitable<number | void>;
}

export function isSpecialBuiltin(shell: State, name: string): boolean {
  return shell.language.builtins.get(name)?.isSpecial === true;
}

const NO_FLAGS: ReadonlyMap<string, string> = new Map();

export class Invocation {
  status = 0;
  /** Options by letter, each with its value or "". */
  flags = NO_FLAGS;
  /** The index in `call.argv` of the first operand. */
  start = 1;
  /** The options that take a value, in order, for those that may be given more than once. */
  given: [key: string, value: string][] | undefined = undefined;
  private sliced: string[] | undefined = undefined;

  constructor(
    readonly builtin: Builtin,
    readonly call: Call,
    readonly shell: State,
  ) {}

  get operands(): string[] {
    this.sliced ??= this.call.argv.slice(this.start);
    return this.sliced;
  }

  has(letter: string): boolean {
    return this.flags.has(letter);
  }

  valuesOf(key: string): string[] {
    return (this.given ?? []).filter(([given]) => given === key).map(([, value]) => value);
  }

  /** Of these options, the one given last. */
  lastOf(letters: string): string | undefined {
    return [...this.flags.keys()].findLast((letter) => letters.includes(letter));
  }

  print(text: string): Awaitable<void> {
    return text.length > CHUNK_BYTES ? this.printPieces(mapPieces(text)) : this.shell.process.write(1, text);
  }

  printPieces(pieces: Pieces): Awaitable<void> {
    return this.shell.process.writePieces(1, pieces);
  }

  printLines(lines: readonly string[]): Awaitable<void> {
    return this.shell.process.write(1, lines.map((line) => `${line}\n`).join(""));
  }

  /** Reports a problem and sets the status, for a builtin that carries on. */
  fail(message: string, status = 1): undefined {
    this.status = status;
    this.shell.warn(`${this.builtin.name}: ${message}`);
  }

  /** Runs one operand's work; an error in an assignment fails the builtin without stopping it. */
  attempt(work: () => Awaitable<void>): Awaitable<void> {
    const report = (error: unknown): void => {
      if (error instanceof FatalError || !(error instanceof ShellError || error instanceof CommandError)) throw error;
      this.fail(error.message);
    };
    return recover(work, report, undefined);
  }
}

function parseOptions(invocation: Invocation, letters: string): void {
  const { argv } = invocation.call;
  let flags: Map<string, string> | undefined;
  let at = 1;
  while (at < argv.length) {
    const word = argv[at];
    if (word.length < 2 || !(word[0] === "-" || (word[0] === "+" && invocation.builtin.takesPlus))) break;
    at++;
    if (word === "--") break;
    limitWords([word]);
    flags ??= new Map();
    for (let column = 1; column < word.length; column++) {
      const letter = word[column];
      const position = letter === ":" ? -1 : letters.indexOf(letter);
      if (position < 0) throw new UsageError(`${word[0]}${letter}: invalid option`);
      const takesValue = letters[position + 1] === ":";
      const value = takesValue ? word.slice(column + 1) || argv[at++] : "";
      if (value === undefined) throw new UsageError(`-${letter}: option requires an argument`);
      const key = word[0] === "+" ? `+${letter}` : letter;
      flags.delete(key);
      flags.set(key, value);
      if (!takesValue) continue;
      invocation.given ??= [];
      invocation.given.push([key, value]);
      break;
    }
  }
  invocation.flags = flags ?? NO_FLAGS;
  invocation.start = at;
}

export function helpFor({ name, usage, summary }: Builtin): string {
  return `${name}: ${`${name} ${usage}`.trimEnd()}\n    ${summary}.\n`;
}

function start(invocation: Invocation): Awaitable<number> {
  const { builtin, shell, call } = invocation;
  limitArguments(builtin.name, call.argv);
  if (builtin.keepsArguments) shell.process.budget.grow(sizeOf(call.argv));
  if (builtin.options !== undefined) {
    if (call.argv[1] === "--help") return andThen(invocation.print(helpFor(builtin)), () => BAD_USAGE);
    parseOptions(invocation, builtin.options);
  }
  return andThen(builtin.run(invocation, shell), statusOf, invocation);
}

function statusOf(status: number | void, invocation: Invocation): number {
  return status ?? invocation.status;
}

function report(error: unknown, invocation: Invocation): number {
  const { builtin, shell } = invocation;
  const isExpected =
    error instanceof CommandError ||
    error instanceof SystemError ||
    error instanceof TextError ||
    error instanceof ShellError;
  if (!isExpected || error instanceof FatalError || error instanceof AbandonLine) throw error;
  invocation.fail(
    error.message,
    error instanceof UsageError ? BAD_USAGE : error instanceof CommandError ? error.status : 1,
  );
  if (error instanceof UsageError) shell.writeError(`${builtin.name}: usage: ${builtin.name} ${builtin.usage}\n`);
  return builtin.isSpecial && shell.options.posix && !invocation.call.isProtected
    ? exitWith(shell, invocation.status)
    : invocation.status;
}

/** An error in a builtin that, as in bash, also drops the rest of the line. */
export class AbandonLine extends OverlookedError {}

export function runBuiltin(builtin: Builtin, call: Call, shell: State): Awaitable<number> {
  return shell.process.machine.policy === NO_POLICY
    ? startBuiltin(builtin, call, shell)
    : runUnderPolicy(builtin, call, shell);
}

/** `runBuiltin` for one that the policy has already let through. */
export function startBuiltin(builtin: Builtin, call: Call, shell: State): Awaitable<number> {
  return recover(start, report, new Invocation(builtin, call, shell));
}

function runUnderPolicy(builtin: Builtin, call: Call, shell: State): Awaitable<number> {
  const { process } = shell;
  process.wasRefused = false;
  return permitted(process, call.argv, () =>
    andThen(startBuiltin(builtin, call, shell), (status) => process.settleStatus(status)),
  );
}

/** The one number that `exit`, `shift` and the like may take, after an optional `--`. Null if it is no number. */
export function numericOperand(invocation: Invocation): Integer | undefined | null {
  const [first, extra] = invocation.operands[0] === "--" ? invocation.operands.slice(1) : invocation.operands;
  if (first === undefined) return undefined;
  const value = parseDecimal(first);
  if (value === undefined) invocation.fail(`${first}: numeric argument required`);
  else if (extra !== undefined) throw new AbandonLine(`${invocation.builtin.name}: too many arguments`);
  return value ?? null;
}

/** An option's value as a count. */
export function countOption(invocation: Invocation, letter: string, problem: string): number | undefined {
  const text = invocation.flags.get(letter);
  if (text === undefined) return undefined;
  const value = parseDecimal(text);
  if (value === undefined || value < 0) throw new CommandError(`${text}: ${problem}`);
  return Number(value);
}

export function invalidName(name: string): CommandError {
  return new CommandError(`\`${name}': not a valid identifier`);
}
