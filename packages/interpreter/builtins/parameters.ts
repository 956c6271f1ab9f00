// Builtins for options, positional parameters and unsetting.

import { type Awaitable, CommandError, each, limitWords, UsageError } from "../../system/index.js";
import type { Integer } from "../arithmetic/numbers.js";
import { evaluateSubscript } from "../execute/late-words.js";
import {
  ARRAY,
  arrayOf,
  getScalar,
  isAll,
  isName,
  lookUp,
  parseReference,
  type Reference,
  resolve,
  setScalar,
  unsetVariable,
} from "../state/access.js";
import { AssociativeArray, IndexedArray, sizeOf } from "../state/arrays.js";
import { setFunction } from "../state/functions.js";
import {
  findOption,
  isSupported,
  OPTION_LETTERS,
  type OptionName,
  SET_OPTIONS,
  SHOPT_OPTIONS,
} from "../state/options.js";
import type { State } from "../state/state.js";
import { INDEXED, NAMEREF, READONLY } from "../state/variables.js";
import { BAD_USAGE, type Builtin, type Invocation, invalidName, numericOperand } from "./builtin.js";
import { assignmentsAndFunctions } from "./declare.js";

export function changeOption(shell: State, name: OptionName, on: boolean): void {
  if (on && !isSupported(name)) throw new CommandError(`${name}: memsh does not support this option`, BAD_USAGE);
  shell.setOption(name, on);
}

function optionLine(shell: State, name: OptionName, asCommand: boolean): string {
  const on = shell.options[name];
  if (!asCommand) return `${name.padEnd(15)}\t${on ? "on" : "off"}`;
  return SET_OPTIONS.includes(name) ? `set ${on ? "-" : "+"}o ${name}` : `shopt ${on ? "-s" : "-u"} ${name}`;
}

export function namedOption(names: readonly OptionName[], name: string): OptionName {
  const option = findOption(names, name);
  if (option === undefined)
    throw new CommandError(`${name}: invalid ${names === SET_OPTIONS ? "" : "shell "}option name`, BAD_USAGE);
  return option;
}

const set: Builtin = {
  name: "set",
  usage: "[-abefhkmnptuvxBCEHPT] [-o option-name] [--] [-] [arg ...]",
  summary: "Set options and positional parameters, or show all variables",
  isSpecial: true,
  run(invocation, shell) {
    const args = invocation.operands;
    if (args.length === 0) return invocation.printPieces(assignmentsAndFunctions(shell));
    const changes: [OptionName, boolean][] = [];
    let listing: string | undefined;
    let at = 0;
    for (; at < args.length && /^[-+]/.test(args[at]) && args[at] !== "--" && args[at] !== "-"; at++) {
      limitWords([args[at]]);
      const [sign, ...letters] = args[at];
      for (const letter of letters) {
        const isListing = letter === "o" && !/^[^-+]/.test(args[at + 1] ?? "");
        const option = letter === "o" && !isListing ? namedOption(SET_OPTIONS, args[++at]) : OPTION_LETTERS.get(letter);
        if (isListing) listing = sign;
        else if (option === undefined) throw new UsageError(`${sign}${letter}: invalid option`);
        else changes.push([option, sign === "-"]);
      }
    }
    if (args[at] === "-") changes.push(["xtrace", false], ["verbose", false]);
    for (const [option, on] of changes) changeOption(shell, option, on);
    const rest = args.slice(args[at] === "--" || args[at] === "-" ? at + 1 : at);
    if (rest.length > 0 || args[at] === "--") {
      shell.process.budget.grow(sizeOf(rest));
      shell.setPositional(rest);
    }
    if (listing !== undefined)
      return invocation.printLines(SET_OPTIONS.map((name) => optionLine(shell, name, listing === "+")));
  },
};

const shopt: Builtin = {
  name: "shopt",
  usage: "[-pqsu] [-o] [optname ...]",
  summary: "Set or show the shell's further options",
  options: "pqsuo",
  run(invocation, shell) {
    const { operands, flags } = invocation;
    const known = flags.has("o") ? SET_OPTIONS : SHOPT_OPTIONS;
    const isChanging = flags.has("s") || flags.has("u");
    if (flags.has("s") && flags.has("u")) throw new CommandError("cannot set and unset shell options simultaneously");
    const shown =
      operands.length > 0 ? [] : known.filter((name) => !isChanging || shell.options[name] === flags.has("s"));
    for (const operand of operands) {
      invocation.attempt(() => {
        const name = namedOption(known, operand);
        if (isChanging) return changeOption(shell, name, flags.has("s"));
        if (!shell.options[name]) invocation.status = 1;
        shown.push(name);
      });
    }
    return invocation.printLines(flags.has("q") ? [] : shown.map((name) => optionLine(shell, name, flags.has("p"))));
  },
};

const shift: Builtin = {
  name: "shift",
  usage: "[n]",
  summary: "Drop the first N positional parameters",
  isSpecial: true,
  run(invocation, shell) {
    const count = numericOperand(invocation);
    if (count === null) return 1;
    const dropped = Number(count ?? 1);
    if (dropped < 0 || (dropped > shell.argCount && shell.options.shift_verbose))
      return invocation.fail(`${dropped}: shift count out of range`);
    if (dropped > shell.argCount) return 1;
    shell.argStart += dropped;
  },
};

function unsetElement(shell: State, given: string, subscript: string): void {
  const name = resolve(shell, given)?.name ?? given;
  const found = lookUp(shell, name);
  if (found === undefined) return;
  if (found.flags & READONLY) throw new CommandError(`${name}: cannot unset: readonly variable`);
  if (isAll(subscript) && found.flags & INDEXED) {
    shell.variables.edit(name).value = new IndexedArray();
    return;
  }
  const key = isAll(subscript) ? subscript : evaluateSubscript(shell, name, subscript);
  if (!(found.flags & ARRAY)) {
    if (key !== 0) throw new CommandError(`${name}: not an array variable`);
    return unsetVariable(shell, name);
  }
  const array = arrayOf(shell.variables.edit(name));
  if (array instanceof AssociativeArray) return array.delete(String(key));
  const index = array.indexFor(key as Integer);
  if (index < 0) throw new CommandError(`[${subscript}]: bad array subscript`);
  array.delete(index);
}

function unsetOne(invocation: Invocation, text: string): void {
  const { shell, flags } = invocation;
  const reference: Reference | undefined = parseReference(text);
  const isVariable = reference !== undefined && shell.variables.find(reference.name) !== undefined;
  if (flags.has("f") || (flags.size === 0 && !isVariable)) {
    const definition = shell.tables.functions.get(text);
    if ((definition?.flags ?? 0) & READONLY) throw new CommandError(`${text}: cannot unset: readonly function`);
    if (definition !== undefined) setFunction(shell, text, undefined);
    return;
  }
  if (reference === undefined) throw invalidName(text);
  if (flags.has("n") && !((shell.variables.find(reference.name)?.flags ?? 0) & NAMEREF)) return;
  const { name, subscript } =
    flags.has("n") || reference.subscript !== undefined ? reference : (resolve(shell, text) ?? reference);
  if (subscript === undefined) unsetVariable(shell, name);
  else unsetElement(shell, name, subscript);
}

const unset: Builtin = {
  name: "unset",
  usage: "[-f] [-v] [-n] [name ...]",
  summary: "Remove variables, array elements or functions",
  options: "fvn",
  isSpecial: true,
  run(invocation) {
    if (invocation.has("f") && invocation.has("v"))
      throw new CommandError("cannot simultaneously unset a function and a variable");
    return each(
      invocation.operands,
      (text) => invocation.attempt(() => unsetOne(invocation, text)),
      undefined,
    ) as Awaitable<void>;
  },
};

interface NextOption {
  /** What the variable is set to. */
  letter: string;
  argument?: string;
  problem?: string;
  isEnd?: boolean;
}

function nextOption(shell: State, letters: string, args: readonly string[]): NextOption {
  const given = Math.max(1, Number(getScalar(shell, "OPTIND")) || 1);
  const index = Math.min(given, args.length + 1);
  const word = args[index - 1] ?? "";
  const column = shell.optionColumn > 0 && shell.optionColumn < word.length ? shell.optionColumn : 1;
  const moveTo = (nextIndex: number, nextColumn: number): void => {
    setScalar(shell, "OPTIND", String(nextIndex));
    shell.optionColumn = nextColumn;
  };
  if (word.length < 2 || word[0] !== "-" || word === "--") {
    moveTo(word === "--" ? index + 1 : index, 0);
    return { letter: "?", isEnd: true };
  }
  const letter = word[column];
  const rest = word.slice(column + 1);
  const position = letter === ":" ? -1 : letters.indexOf(letter);
  const isSilent = letters[0] === ":";
  if (position < 0 || letters[position + 1] !== ":") {
    moveTo(rest === "" ? index + 1 : index, rest === "" ? 0 : column + 1);
    if (position >= 0) return { letter };
    return isSilent ? { letter: "?", argument: letter } : { letter: "?", problem: `illegal option -- ${letter}` };
  }
  const argument = rest || args[index];
  moveTo(rest === "" && argument !== undefined ? index + 2 : index + 1, 0);
  if (argument !== undefined) return { letter, argument };
  return isSilent
    ? { letter: ":", argument: letter }
    : { letter: "?", problem: `option requires an argument -- ${letter}` };
}

const getopts: Builtin = {
  name: "getopts",
  usage: "optstring name [arg ...]",
  summary: "Put the next option in NAME, and its argument in OPTARG",
  options: "",
  run({ operands: [letters, name, ...args] }, shell) {
    if (name === undefined) throw new UsageError("an option string and a name are required");
    const { letter, argument, problem, isEnd } = nextOption(shell, letters, args.length > 0 ? args : shell.positional);
    if (problem !== undefined && getScalar(shell, "OPTERR") !== "0")
      shell.writeError(`${shell.scriptName}: ${problem}\n`);
    if (argument === undefined) unsetVariable(shell, "OPTARG");
    else setScalar(shell, "OPTARG", argument);
    if (!isName(name)) throw invalidName(name);
    setScalar(shell, name, letter);
    return isEnd ? 1 : 0;
  },
};

export const parameterBuiltins: readonly Builtin[] = [set, shopt, shift, unset, getopts];
