import type { GoRequest } from "../../../guests/index.js";
import { type Arguments, CommandError, type OptionTable, text } from "../../../system/index.js";

/** The status of the go command for bad usage. */
export const MISUSE = 2;

export const BUILD_OPTIONS = {
  tags: { value: text, help: "satisfy these build tags, separated by commas" },
  ldflags: { value: text, help: "flags for the linker: -X PACKAGE.NAME=TEXT, -s and -w" },
} as const;

export const TEST_OPTIONS = {
  v: { short: "v", long: false, help: "log every test" },
  run: { value: text, help: "run only the tests and examples that match" },
  skip: { value: text, help: "leave out those that match" },
  list: { value: text, help: "list those that match, and run none" },
  count: { value: text, help: "run each so many times" },
  short: { help: "tell long tests to cut their work" },
  failfast: { help: "start no test after a failure" },
  fullpath: { help: "show whole file names" },
  timeout: { value: text, help: "panic after this long, such as 5s" },
  shuffle: { value: text, help: "shuffle the tests: on, off or a seed" },
  parallel: { value: text, help: "interleave so many parallel tests" },
  bench: { value: text, help: "run the benchmarks that match" },
  benchtime: { value: text, help: "run each benchmark this long, such as 1s or 100x" },
  benchmem: { help: "report the allocations of benchmarks" },
} as const;

/** Flags of the real command that must not be taken for a test program's own. */
const UNSUPPORTED =
  /^(a|asan|c|cover.*|cpu|exec|fuzz.*|gcflags|json|mod.*|msan|n|o|p|.*profile|race|trace|trimpath|v|vet|x)$/;

function flagName(arg: string): string {
  return arg.replace(/^--?|=.*/gs, "");
}

/** The syntax of Go's flags. One that the table lacks is left among the operands. */
export function goSyntax<const Table extends OptionTable>(
  options: Table,
): { options: Table; singleDash: true; errorStatus: number; isOperand(arg: string): boolean } {
  const isOperand = (arg: string): boolean => !["help", "", ...Object.keys(options)].includes(flagName(arg));
  return { options, singleDash: true, errorStatus: MISUSE, isOperand };
}

export function isFlag(arg: string): boolean {
  return arg.length > 1 && arg.startsWith("-");
}

export function refuseUnsupported(args: readonly string[]): void {
  const name = args
    .filter(isFlag)
    .map(flagName)
    .find((flag) => UNSUPPORTED.test(flag));
  if (name !== undefined) throw new CommandError(`the flag -${name} is not supported`);
}

function definitionsIn(linkerFlags: string): string[] {
  const words = Array.from(
    linkerFlags.matchAll(/'([^']*)'|"([^"]*)"|\S+/g),
    ([all, single, double]) => single ?? double ?? all,
  );
  const definitions: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at];
    if (word === "-X" && at + 1 < words.length) definitions.push(words[++at]);
    else if (word.startsWith("-X=")) definitions.push(word.slice(3));
    else if (word !== "-s" && word !== "-w") throw new CommandError(`-ldflags: ${word} is not supported`);
  }
  return definitions;
}

export type Selection = Pick<GoRequest, "patterns" | "tags" | "definitions">;

/** What to build, and how. */
export function selectionOf(
  patterns: string[],
  flags: Partial<Arguments<typeof BUILD_OPTIONS>["flags"]> = {},
): Selection {
  refuseUnsupported(patterns);
  const unknown = patterns.find(isFlag);
  if (unknown !== undefined) throw new CommandError(`flag provided but not defined: -${flagName(unknown)}`);
  return { patterns, tags: flags.tags?.match(/[^\s,]+/g) ?? [], definitions: definitionsIn(flags.ldflags ?? "") };
}
