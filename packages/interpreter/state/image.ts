// What of a shell outlasts its runs, as plain data.
import { parseDecimal } from "../arithmetic/numbers.js";
import { setTrap } from "../execute/traps.js";
import { lacksHereDocument } from "../syntax/definition.js";
import { exportedFunctionText } from "../syntax/print.js";
import { AssociativeArray, IndexedArray } from "./arrays.js";
import { ATTRIBUTES, attributeLetters } from "./describe.js";
import { importFunction } from "./functions.js";
import { DEFAULT_OPTIONS, type OptionName } from "./options.js";
import { BUILT_IN_VARIABLES } from "./special-variables.js";
import type { State } from "./state.js";
import { type VariableValue, WATCHED } from "./variables.js";

export interface VariableImage {
  readonly name: string;
  /** The letters of `declare`. */
  readonly attributes: string;
  /** Absent if it is only declared. An array is its keys and values. */
  readonly value?: string | readonly (readonly [string, string])[];
}

export interface FunctionImage {
  readonly name: string;
  readonly attributes: string;
  /** `() { … }`. */
  readonly body: string;
}

export interface StateImage {
  readonly cwd: string;
  readonly umask: number;
  readonly variables: readonly VariableImage[];
  /** The shell's own variables, such as IFS, that were unset. */
  readonly unset: readonly string[];
  readonly functions: readonly FunctionImage[];
  readonly aliases: readonly (readonly [string, string])[];
  /** Those that differ from a new shell's. */
  readonly options: readonly (readonly [string, boolean])[];
  readonly traps: readonly (readonly [string, string])[];
  readonly args: readonly string[];
  readonly directoryStack: readonly string[];
}

function valueImage(value: VariableValue): VariableImage["value"] {
  if (typeof value !== "object") return value;
  // In the order of insertion, on which the order of listing depends.
  if (value instanceof AssociativeArray) return value.entries();
  const values = value.values();
  return value.keys().map((key, index) => [String(key), values[index]]);
}

export function captureState(shell: State, umask: number): StateImage {
  const variables: VariableImage[] = [];
  const all = shell.variables.entries();
  for (const name of [...all.keys()].sort()) {
    const variable = shell.variables.findIn(name, undefined);
    const usual = BUILT_IN_VARIABLES.find(name);
    if (variable === undefined || (variable.value === usual?.value && variable.flags === usual?.flags)) continue;
    const value = valueImage(variable.value);
    variables.push({ name, attributes: attributeLetters(variable.flags), ...(value === undefined ? {} : { value }) });
  }
  const { functions, aliases } = shell.tables;
  return {
    cwd: shell.logicalCwd,
    umask,
    variables,
    unset: [...BUILT_IN_VARIABLES.entries().keys()].filter((name) => !all.has(name)),
    functions: [...functions].map(([name, { flags, body }]) => ({
      name,
      attributes: attributeLetters(flags),
      body: exportedFunctionText(body),
    })),
    aliases: [...aliases],
    options: Object.entries(shell.options).filter(([name, on]) => on !== DEFAULT_OPTIONS[name as OptionName]),
    traps: Object.entries(shell.traps).filter((trap): trap is [string, string] => trap[1] !== undefined),
    args: [...shell.positional],
    directoryStack: [...shell.directoryStack],
  };
}

function flagsOf(attributes: string): number {
  return [...attributes].reduce((flags, letter) => flags | (ATTRIBUTES.get(letter) ?? 0), 0);
}

function valueFrom({ value, attributes }: VariableImage): VariableValue {
  if (typeof value !== "object") return value;
  if (attributes.includes("A")) return new AssociativeArray(new Map(value));
  const array = new IndexedArray();
  for (const [key, element] of value) array.set(parseDecimal(key) ?? Number.NaN, element);
  return array;
}

/** A function in this layout came whole from a printer, which is to blame if it does not parse. */
const PRINTED_FUNCTION = /^\(\) \{ \n.*\n\}/s;

/** Gives the functions that were saved wrongly, which it leaves out. Throws if a function or an option is none. */
export function restoreState(shell: State, image: StateImage): FunctionImage[] {
  const { variables } = shell;
  for (const name of image.unset) variables.remove(name);
  for (const saved of image.variables) {
    const variable = variables.edit(saved.name);
    Object.assign(variable, {
      value: valueFrom(saved),
      flags: flagsOf(saved.attributes) | (variable.flags & WATCHED),
      sharesArray: false,
    });
  }
  const lost: FunctionImage[] = [];
  for (const saved of image.functions) {
    const { name, body, attributes } = saved;
    if (!lacksHereDocument(body) && importFunction(shell, name, body, flagsOf(attributes))) continue;
    if (!PRINTED_FUNCTION.test(body)) throw new Error(`the function ${name} has a syntax error`);
    lost.push(saved);
  }
  for (const [name, value] of image.aliases) shell.editTables().aliases.set(name, value);
  const unknown = image.options.find(([name]) => !Object.hasOwn(DEFAULT_OPTIONS, name));
  if (unknown !== undefined) throw new Error(`there is no option ${unknown[0]}`);
  shell.options = { ...DEFAULT_OPTIONS, ...Object.fromEntries(image.options) };
  for (const [name, action] of image.traps) setTrap(shell, name, action);
  shell.setPositional(image.args);
  shell.directoryStack = image.directoryStack;
  shell.logicalCwd = image.cwd;
  variables.exportVersion++;
  return lost;
}
