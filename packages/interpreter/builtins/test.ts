import { type Awaitable, CommandError } from "../../system/index.js";
import { type Integer, parseDecimal } from "../arithmetic/numbers.js";
import { BINARY_TESTS, NUMERIC_TESTS, UNARY_TESTS } from "../execute/tests.js";
import type { State } from "../state/state.js";
import { BAD_USAGE, type Builtin } from "./builtin.js";

function fault(message: string): CommandError {
  return new CommandError(message, BAD_USAGE);
}

function integer(text: string): Integer {
  const value = parseDecimal(text);
  if (value === undefined) throw fault(`${text}: integer expression expected`);
  return value;
}

/** Gives undefined if `args[at + 1]` is no binary operator. */
function binary(args: readonly string[], at: number, shell: State): boolean | undefined {
  const operator = args[at + 1];
  const numeric = NUMERIC_TESTS.get(operator);
  if (numeric !== undefined) return numeric(integer(args[at]), integer(args[at + 2]));
  return BINARY_TESTS.get(operator)?.(args[at], args[at + 2], shell);
}

/** POSIX decides up to four arguments by their number; more go to a grammar. */
function evaluate(args: readonly string[], start: number, end: number, shell: State): boolean {
  const first = args[start];
  const count = end - start;
  if (count <= 1) return count === 1 && first !== "";
  if (count === 3) {
    const result = binary(args, start, shell);
    if (result !== undefined) return result;
    const operator = args[start + 1];
    if (operator === "-a") return first !== "" && args[start + 2] !== "";
    if (operator === "-o") return first !== "" || args[start + 2] !== "";
  }
  if (count <= 4 && first === "!") return !evaluate(args, start + 1, end, shell);
  if (count === 2) {
    const test = UNARY_TESTS.get(first);
    if (test === undefined) throw fault(`${first}: unary operator expected`);
    return test(args[start + 1], shell);
  }
  if (count <= 4 && first === "(" && args[end - 1] === ")") return evaluate(args, start + 1, end - 1, shell);
  if (count === 3) throw fault(`${args[start + 1]}: binary operator expected`);
  return new Grammar(args.slice(start, end), shell).whole();
}

class Grammar {
  private at = 0;

  constructor(
    private readonly args: readonly string[],
    private readonly shell: State,
  ) {}

  whole(): boolean {
    const result = this.or();
    const extra = this.args[this.at];
    if (extra !== undefined)
      throw fault(extra.startsWith("-") ? `syntax error: \`${extra}' unexpected` : "too many arguments");
    return result;
  }

  private accept(word: string): boolean {
    const isNext = this.args[this.at] === word;
    if (isNext) this.at++;
    return isNext;
  }

  private or(): boolean {
    let result = this.and();
    while (this.accept("-o")) result = this.and() || result;
    return result;
  }

  private and(): boolean {
    let result = this.term();
    while (this.accept("-a")) result = this.term() && result;
    return result;
  }

  private term(): boolean {
    const { args, shell } = this;
    if (this.at >= args.length) throw fault("argument expected");
    if (this.accept("!")) return !this.term();
    if (this.accept("(")) {
      const inner = this.or();
      if (!this.accept(")")) throw fault("`)' expected");
      return inner;
    }
    const compared = this.at + 2 < args.length ? binary(args, this.at, shell) : undefined;
    const test = this.at + 1 < args.length ? UNARY_TESTS.get(args[this.at]) : undefined;
    this.at += compared !== undefined ? 3 : test !== undefined ? 2 : 1;
    return compared ?? test?.(args[this.at - 1], shell) ?? args[this.at - 1] !== "";
  }
}

function statusOf(argv: string[], end: number, shell: State): Awaitable<number> {
  const decide = (): number => (evaluate(argv, 1, end, shell) ? 0 : 1);
  // A size may have to be fetched.
  return argv.includes("-s") ? shell.process.fs.patiently(decide) : decide();
}

const test: Builtin = {
  name: "test",
  usage: "[expr]",
  summary: "Succeed if a condition on files, strings or numbers holds",
  run: ({ call: { argv } }, shell) => statusOf(argv, argv.length, shell),
};

const bracket: Builtin = {
  name: "[",
  usage: "arg... ]",
  summary: "The same as test, with a closing ]",
  run({ call: { argv } }, shell) {
    if (argv.length < 2 || argv[argv.length - 1] !== "]") throw fault("missing `]'");
    return statusOf(argv, argv.length - 1, shell);
  },
};

export const testBuiltins: readonly Builtin[] = [test, bracket];
