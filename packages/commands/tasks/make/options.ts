import { type Arguments, type Flags, integer, named, oneOf, path } from "../../../kit/index.js";
import { parseAssignment } from "./syntax.js";

export const SYNTAX = {
  operands: { name: "[NAME=VALUE]... [TARGET]", many: true },
  options: {
    alwaysMake: { short: "B", help: "remake every target" },
    directory: { short: "C", value: { ...path, name: "DIR" }, many: true, help: "change to DIR first" },
    environmentOverrides: { short: "e", help: "let the environment override the makefiles" },
    eval: { short: "E", value: named("TEXT"), many: true, help: "read TEXT before the makefiles" },
    file: { short: "f", long: ["file", "makefile"], value: path, many: true, help: "read FILE as a makefile" },
    ignoreErrors: { short: "i", help: "ignore the failures of recipes" },
    includeDir: { short: "I", value: { ...path, name: "DIR" }, many: true, help: "look for included files in DIR" },
    jobs: { short: "j", value: integer({ min: 1 }), implied: Infinity, help: "run up to NUM recipes at once" },
    keepGoing: { short: "k", help: "after a failure, make what does not depend on it" },
    loadAverage: {
      short: "l",
      long: ["load-average", "max-load"],
      value: named("LOAD"),
      implied: "",
      help: "hold back jobs above this load; the load is always 0",
    },
    dryRun: { short: "n", long: ["dry-run", "just-print", "recon"], help: "print the recipes without running them" },
    oldFile: {
      short: "o",
      long: ["old-file", "assume-old"],
      value: path,
      many: true,
      help: "take FILE as very old, and never remake it",
    },
    outputSync: {
      short: "O",
      value: oneOf("TYPE", ["none", "line", "target", "recurse"]),
      implied: "target",
      help: "keep the output of recipes apart, by running them in turn",
    },
    printDataBase: { short: "p", help: "print the variables and rules" },
    question: { short: "q", help: "run nothing; exit with 1 if a target is out of date" },
    noBuiltinRules: { short: "r", help: "do without the built-in rules" },
    noBuiltinVariables: { short: "R", help: "do without the built-in variables and rules" },
    silent: { short: "s", long: ["silent", "quiet"], help: "do not print the recipes" },
    noSilent: { help: "cancel -s" },
    noKeepGoing: { short: "S", long: ["no-keep-going", "stop"], help: "cancel -k" },
    touch: { short: "t", help: "touch the targets instead of remaking them" },
    trace: { help: "say why each target is remade, and print its whole recipe" },
    printDirectory: { short: "w", help: "print the directory before and after" },
    noPrintDirectory: { help: "never print the directory" },
    whatIf: {
      short: "W",
      long: ["what-if", "new-file", "assume-new"],
      value: path,
      many: true,
      help: "take FILE as just changed",
    },
    warnUndefinedVariables: { help: "warn of each use of a variable that is not defined" },
  },
  lastWins: [
    ["silent", "noSilent"],
    ["keepGoing", "noKeepGoing"],
  ],
} as const;

export type MakeFlags = Flags<typeof SYNTAX.options>;
export type MakeArguments = Arguments<typeof SYNTAX.options>;

/** The number after -j or -l may be a word of its own. */
export function attachNumbers(args: readonly string[]): string[] {
  const joined: string[] = [];
  for (const arg of args) {
    const last = joined.at(-1) ?? "";
    if (!/^\d[\d.]*$/.test(arg) || !/^(-[BeiknpqrRsStw]*[jl]|--jobs)$/.test(last)) joined.push(arg);
    else joined[joined.length - 1] += last === "--jobs" ? `=${arg}` : arg;
  }
  return joined;
}

/** The arguments that a value of MAKEFLAGS stands for. */
export function decodeFlags(text: string): string[] {
  const args = (text.match(/(?:\\.|[^\s\\]){1,65536}/gs) ?? []).map((word) => word.replace(/\\(.)/gs, "$1"));
  if (args.length > 0 && args[0][0] !== "-" && !args[0].includes("=")) args[0] = `-${args[0]}`;
  return args.filter((arg, at) =>
    arg[0] === "-" ? arg !== "--" : parseAssignment(arg) || /^-\w+$/.test(args[at - 1]),
  );
}

export function quoteFlag(text: string): string {
  return text.replace(/[\s\\]/g, "\\$&").replaceAll("$", "$$$$");
}

const PASSED_ON = [
  "alwaysMake",
  "environmentOverrides",
  "ignoreErrors",
  "keepGoing",
  "dryRun",
  "printDataBase",
  "question",
  "noBuiltinRules",
  "noBuiltinVariables",
  "silent",
  "touch",
] as const;

/** The options that a recursive make inherits, as MAKEFLAGS has them. */
export function encodeFlags(flags: MakeFlags, printsDirectory: boolean): string {
  const letters = PASSED_ON.filter((key) => flags[key]).map((key) => SYNTAX.options[key].short);
  const others = [
    ...flags.includeDir.map((directory) => `-I${quoteFlag(directory)}`),
    flags.jobs && `-j${flags.jobs === Infinity ? "" : flags.jobs}`,
    flags.outputSync && `-O${flags.outputSync}`,
    flags.trace && "--trace",
    flags.noPrintDirectory && "--no-print-directory",
    flags.warnUndefinedVariables && "--warn-undefined-variables",
    ...flags.eval.map((text) => `--eval=${quoteFlag(text)}`),
  ];
  return [letters.join("") + (printsDirectory ? "w" : ""), ...others.filter(Boolean)].join(" ");
}
