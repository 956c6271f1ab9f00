// What a parameter expansion names, and its value before any operator.
import { type Awaitable, andThen } from "../../system/index.js";
import { compareText } from "../../text/index.js";
import { FatalError, ShellError } from "../errors.js";
import {
  currentValue,
  getAll,
  getElement,
  getScalar,
  isAll,
  isName,
  type Key,
  lookUp,
  parseReference,
  resolve,
} from "../state/access.js";
import { OPTION_LETTERS } from "../state/options.js";
import type { State } from "../state/state.js";
import { NAMEREF } from "../state/variables.js";
import type { ParameterSyntax } from "../syntax/pieces.js";
import type { Source } from "../syntax/source.js";
import { Items } from "./sinks.js";
import { compileSubscript } from "./subscript.js";

/** Undefined if the parameter is unset. */
export type Value = string | Items | undefined;

export interface Target {
  /** A variable, a number or a special character. */
  readonly name: string;
  readonly key: Key | undefined;
  /** Set if it names all the elements, or all the positional parameters. */
  readonly all: "@" | "*" | undefined;
  readonly read: (shell: State, target: Target) => Value;
}

export type Locate = (shell: State) => Awaitable<Target>;

function optionLetters({ options, session }: State): string {
  const letters = [...OPTION_LETTERS].filter(([, name]) => options[name]).map(([letter]) => letter);
  if (session.mode.includes("i"))
    letters.splice(letters.filter((letter) => letter >= "a" && letter < "i").length, 0, "i");
  return letters.join("") + session.mode.replace("i", "");
}

const SPECIAL: ReadonlyMap<string, Target["read"]> = new Map<string, Target["read"]>([
  ["@", (shell) => new Items(shell.positional, false)],
  ["*", (shell) => new Items(shell.positional, true)],
  ["#", (shell) => String(shell.argCount)],
  ["?", (shell) => String(shell.status)],
  ["$", (shell) => String(shell.session.pid)],
  ["!", (shell) => shell.lastJobPid?.toString()],
  ["-", optionLetters],
]);

const readVariable: Target["read"] = (shell, { name }) => getScalar(shell, name);
const readElement: Target["read"] = (shell, { name, key }) => getElement(shell, name, key as Key);
const readAll: Target["read"] = (shell, { name, all }) => new Items(getAll(shell, name), all === "*");

const readKeys: Target["read"] = (shell, { name, all }) => {
  const value = currentValue(shell, lookUp(shell, name));
  return new Items(
    typeof value === "object" ? value.keys().map(String) : value === undefined ? [] : ["0"],
    all === "*",
    all === "*" ? " " : undefined,
  );
};

const readNames: Target["read"] = (shell, { name: prefix, all }) => {
  const entries = [...shell.variables.entries()];
  const set = entries.filter(
    ([name, variable]) => name.startsWith(prefix) && isName(name) && currentValue(shell, variable) !== undefined,
  );
  return new Items(set.map(([name]) => name).sort(compareText), all === "*", all === "*" ? "" : undefined);
};

function target(name: string, read: Target["read"], all?: "@" | "*", key?: Key): Target {
  return { name, key, all, read };
}

/** The target of a parameter with no subscript, if `name` is one. */
function plainTarget(name: string): Target | undefined {
  if (isName(name)) return target(name, readVariable);
  if (/^\d+$/.test(name)) {
    const offset = Number(name) - 1;
    return target(name, offset < 0 ? (shell) => shell.scriptName : (shell) => shell.args[shell.argStart + offset]);
  }
  const read = SPECIAL.get(name);
  return read && target(name, read, isAll(name) ? name : undefined);
}

/** The target that the value of `${!name}` names. */
function follow(pointer: Target, shell: State): Target {
  const { name } = pointer;
  const variable = pointer.read === readVariable ? shell.variables.find(name) : undefined;
  if (variable !== undefined && variable.flags & NAMEREF && typeof variable.value === "string") {
    const final = resolve(shell, name);
    return target(name, () =>
      final === undefined || final.subscript !== undefined ? (variable.value as string) : final.name,
    );
  }
  const value = pointer.read(shell, pointer);
  const text = value instanceof Items ? (value.values.length === 0 ? undefined : value.values.join(" ")) : value;
  if (text === undefined) {
    if (isName(name) && lookUp(shell, name) === undefined) throw new ShellError(`${name}: invalid indirect expansion`);
    return target(`!${name}`, () => undefined);
  }
  const plain = plainTarget(text);
  if (plain !== undefined) return plain;
  const reference = parseReference(text);
  if (reference?.subscript === undefined) throw new ShellError(`${text}: invalid variable name`);
  if (isAll(reference.subscript)) return target(reference.name, readAll, reference.subscript);
  return target(
    reference.name,
    readElement,
    undefined,
    shell.language.evaluateSubscript(shell, reference.name, reference.subscript),
  );
}

/** A target that is known in advance, or what finds it. Undefined if the syntax names none. */
export function compileTarget(part: ParameterSyntax, source: Source): Target | Locate | undefined {
  const { parameter: name, prefix, index, operation } = part;
  const subscript = index?.text;
  if (operation?.type === "Names") return target(name, readNames, operation.operator);
  if (subscript !== undefined && (subscript === "" || !isName(name))) return undefined;
  if (prefix === "!" && isAll(subscript) && operation === undefined) return target(name, readKeys, subscript);
  let direct: Target | Locate | undefined;
  if (subscript === undefined) direct = plainTarget(name);
  else if (isAll(subscript)) direct = target(name, readAll, subscript);
  else {
    const keyOf = compileSubscript(subscript, source);
    const element = (key: Key): Target => target(name, readElement, undefined, key);
    direct = (shell) => andThen(keyOf(shell, name), element);
  }
  if (prefix !== "!" || direct === undefined) return direct;
  const pointer = direct;
  return (shell) => andThen(typeof pointer === "function" ? pointer(shell) : pointer, follow, shell);
}

export function describeTarget({ name, key, all }: Target): string {
  if (!isName(name)) return /^[\d!]+$/.test(name) ? `$${name}` : name;
  return key === undefined && all === undefined ? name : `${name}[${key ?? all}]`;
}

/** The value for an operator that does not itself deal with an unset parameter. */
export function readRequired(found: Target, shell: State): Value {
  const value = found.read(shell, found);
  if (value === undefined && shell.options.nounset) throw new FatalError(`${describeTarget(found)}: unbound variable`);
  return value;
}
