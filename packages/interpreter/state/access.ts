// Reading and writing variables as the language does: through namerefs, with attributes, by subscript.

import { limitSetting } from "../../system/index.js";
import { concat, isAsciiText, limitSyntax } from "../../text/index.js";
import { add, type Integer } from "../arithmetic/numbers.js";
import { ShellError } from "../errors.js";
import { AssociativeArray, ENTRY_BYTES, IndexedArray, type ShellArray } from "./arrays.js";
import { toLowerCase, toUpperCase } from "./letter-case.js";
import { noteChange } from "./special-variables.js";
import type { State } from "./state.js";
import {
  ASSOCIATIVE,
  CAPITALIZED,
  EXPORTED,
  INDEXED,
  INTEGER,
  LOCALIZED,
  LOWERCASE,
  NAMEREF,
  READONLY,
  UPPERCASE,
  type Variable,
  type VariableValue,
  WATCHED,
} from "./variables.js";

/** A number for an indexed array, negative to count from the end; a string for an associative one. */
export type Key = Integer | string;

export interface Reference {
  readonly name: string;
  /** As written, not yet expanded. */
  readonly subscript: string | undefined;
}

export const ARRAY = INDEXED | ASSOCIATIVE;
export const CONVERTING = INTEGER | LOWERCASE | UPPERCASE | CAPITALIZED;
const MAX_NAMEREF_HOPS = 8;
const NAME = /^[A-Za-z_]\w*$/;
const ELEMENT = /^([A-Za-z_]\w*)\[(.+)\]$/s;

export function isName(text: string): boolean {
  return NAME.test(text);
}

/** Reads `name` or `name[subscript]`. */
export function parseReference(text: string): Reference | undefined {
  if (NAME.test(text)) return { name: text, subscript: undefined };
  const match = ELEMENT.exec(text);
  return match === null ? undefined : { name: match[1], subscript: match[2] };
}

/** Follows namerefs. Gives undefined, after a warning, if they form a circle. */
export function resolve(shell: State, name: string): Reference | undefined {
  let reference: Reference = { name, subscript: undefined };
  for (let hops = 0; hops <= MAX_NAMEREF_HOPS; hops++) {
    const variable = shell.variables.find(reference.name);
    if (variable === undefined || !(variable.flags & NAMEREF) || typeof variable.value !== "string") return reference;
    const target = parseReference(variable.value);
    if (target === undefined) return reference;
    if (target.subscript !== undefined) return target;
    reference = target;
  }
  shell.warn(`warning: ${name}: circular name reference`);
  return undefined;
}

/** The variable that a name leads to. */
export function lookUp(shell: State, name: string): Variable | undefined {
  const variable = shell.variables.find(name);
  if (variable === undefined || !(variable.flags & NAMEREF)) return variable;
  const target = resolve(shell, name);
  return target === undefined || target.subscript !== undefined ? undefined : shell.variables.find(target.name);
}

export function currentValue(shell: State, variable: Variable | undefined): VariableValue {
  return variable?.computed === undefined ? variable?.value : variable.computed.get(shell);
}

export function isAssociative(shell: State, name: string): boolean {
  return ((lookUp(shell, name)?.flags ?? 0) & ASSOCIATIVE) !== 0;
}

/** `$name`. */
export function getScalar(shell: State, name: string): string | undefined {
  const variable = shell.variables.find(name);
  if (variable === undefined) return undefined;
  if (variable.flags & NAMEREF && variable.value !== undefined) {
    const target = resolve(shell, name);
    if (target === undefined || target.subscript !== undefined) return target && getReference(shell, target);
    return firstOf(currentValue(shell, shell.variables.find(target.name)));
  }
  return firstOf(currentValue(shell, variable));
}

function firstOf(value: VariableValue): string | undefined {
  if (typeof value !== "object") return value;
  return value instanceof IndexedArray ? value.get(0) : value.get("0");
}

/** `${name[@]}`. */
export function getAll(shell: State, name: string): readonly string[] {
  const value = currentValue(shell, lookUp(shell, name));
  return typeof value === "object" ? value.values() : value === undefined ? [] : [value];
}

export function getElement(shell: State, name: string, key: Key): string | undefined {
  const value = currentValue(shell, lookUp(shell, name));
  if (key === "") shell.warn(`${name}: bad array subscript`);
  if (value instanceof AssociativeArray) return value.get(String(key));
  if (typeof key === "string") return undefined;
  const index = typeof value === "object" ? value.indexFor(key) : key;
  if (index < 0) shell.warn(`${name}: bad array subscript`);
  return typeof value === "object" ? value.get(index) : index === 0 ? value : undefined;
}

export function isAll(subscript: string | undefined): subscript is "@" | "*" {
  return subscript === "@" || subscript === "*";
}

export function getReference(shell: State, { name, subscript }: Reference): string | undefined {
  if (subscript === undefined) return getScalar(shell, name);
  if (!isAll(subscript)) return getElement(shell, name, shell.language.evaluateSubscript(shell, name, subscript));
  const values = getAll(shell, name);
  return values.length === 0 ? undefined : values.join(" ");
}

export function requireWritable(variable: Variable | undefined, name: string): void {
  if (variable !== undefined && variable.flags & READONLY) throw new ShellError(`${name}: readonly variable`);
}

/** The reference that an assignment to `name` goes to. */
export function assignmentTarget(shell: State, name: string): Reference {
  const target = resolve(shell, name);
  if (target === undefined) throw new ShellError(`${name}: circular name reference`);
  return target;
}

/** Applies a variable's attributes to a value. `old` is given when appending. */
export function convert(shell: State, flags: number, text: string, old?: string): string {
  shell.process.budget.grow(text.length + ENTRY_BYTES);
  if (!(flags & CONVERTING)) return old === undefined ? text : concat(old, text);
  if (flags & INTEGER) {
    const { evaluateText } = shell.language;
    return String(
      old === undefined ? evaluateText(shell, text) : add(evaluateText(shell, old), evaluateText(shell, text)),
    );
  }
  const whole = (old ?? "") + text;
  // An assignment cannot pause, and only ASCII changes its case quickly.
  if (!isAsciiText(whole)) limitSyntax(whole, /[^\0-\x7f]/, "a value whose case is converted");
  if (flags & CAPITALIZED) return toLowerCase(whole).replace(/^./su, toUpperCase);
  return flags & UPPERCASE ? toUpperCase(whole) : toLowerCase(whole);
}

/** `name=text`, or `name+=text`. */
export function setScalar(shell: State, name: string, text: string, append = false): void {
  const found = shell.variables.find(name);
  if (found === undefined || !(found.flags & NAMEREF)) {
    requireWritable(found, name);
    storeScalar(shell, name, shell.variables.edit(name), text, append);
    return;
  }
  const target = assignmentTarget(shell, name);
  if (target.subscript !== undefined) return setReference(shell, target, text, append);
  const variable = shell.variables.edit(target.name);
  requireWritable(variable, target.name);
  if (variable.flags & NAMEREF && !parseReference(text)) throw new ShellError(`\`${text}': not a valid identifier`);
  storeScalar(shell, target.name, variable, text, append);
}

/** Assigns to a variable that is ready to be changed. */
export function storeScalar(shell: State, name: string, variable: Variable, text: string, append: boolean): void {
  const { flags } = variable;
  if (flags & ARRAY) return storeElement(shell, name, variable, flags & ASSOCIATIVE ? "0" : 0, text, append);
  const value = convert(shell, flags, text, append ? (variable.value as string | undefined) : undefined);
  limitSetting(name, value);
  if (variable.computed === undefined) variable.value = value;
  else variable.computed.set?.(shell, value);
  if (flags & WATCHED) noteChange(shell, name);
  if (shell.options.allexport) {
    variable.flags |= EXPORTED;
    shell.variables.exportVersion++;
  }
}

/** The array of a variable that is ready to be changed. A scalar becomes its first element. */
export function arrayOf(variable: Variable): ShellArray {
  const { value } = variable;
  let array: ShellArray;
  if (typeof value === "object") array = variable.sharesArray ? value.clone() : value;
  else if (variable.flags & ASSOCIATIVE)
    array = new AssociativeArray(new Map(value === undefined ? [] : [["0", value]]));
  else array = new IndexedArray(value === undefined ? [] : [value]);
  variable.flags = (variable.flags & ~NAMEREF) | (array instanceof IndexedArray ? INDEXED : 0);
  variable.sharesArray = false;
  variable.value = array;
  return array;
}

/** The variable, ready to be changed, that an assignment of a whole array or of an element goes to. */
export function editArray(shell: State, name: string): Variable {
  const found = shell.variables.find(name);
  let target = name;
  if (found !== undefined && found.flags & NAMEREF) {
    const reference = assignmentTarget(shell, name);
    if (reference.subscript !== undefined) throw new ShellError(`\`${found.value}': not a valid identifier`);
    target = reference.name;
  }
  const variable = shell.variables.edit(target);
  requireWritable(variable, target);
  return variable;
}

export function setElement(shell: State, name: string, key: Key, text: string, append = false): void {
  storeElement(shell, name, editArray(shell, name), key, text, append);
}

export function storeElement(
  shell: State,
  name: string,
  variable: Variable,
  key: Key,
  text: string,
  append: boolean,
): void {
  if (variable.computed !== undefined) return variable.computed.set?.(shell, text, String(key));
  const array = arrayOf(variable);
  if (array instanceof AssociativeArray) {
    const textKey = String(key);
    if (textKey === "") throw new ShellError(`${name}[]: bad array subscript`);
    shell.process.budget.grow(textKey.length + ENTRY_BYTES);
    const value = convert(shell, variable.flags, text, append ? array.get(textKey) : undefined);
    limitSetting(name, value);
    array.set(textKey, value);
    return;
  }
  const index = array.indexFor(typeof key === "string" ? Number(key) : key);
  if (!(index >= 0)) throw new ShellError(`${name}[${key}]: bad array subscript`);
  const value = convert(shell, variable.flags, text, append ? array.get(index) : undefined);
  limitSetting(name, value);
  array.set(index, value);
}

export function setReference(shell: State, { name, subscript }: Reference, text: string, append = false): void {
  if (subscript === undefined) return setScalar(shell, name, text, append);
  if (isAll(subscript) && !isAssociative(shell, name))
    throw new ShellError(`${name}[${subscript}]: bad array subscript`);
  setElement(shell, name, shell.language.evaluateSubscript(shell, name, subscript), text, append);
}

/** Makes `name` an indexed array of these values, and takes the list over. */
export function setList(shell: State, name: string, values: string[]): void {
  const variable = editArray(shell, name);
  if (variable.flags & ASSOCIATIVE) throw new ShellError(`${name}: not an indexed array`);
  limitSetting(name, values[0] ?? "");
  for (let index = 0; index < values.length; index++) values[index] = convert(shell, variable.flags, values[index]);
  variable.value = new IndexedArray(values);
  variable.flags |= INDEXED;
  variable.sharesArray = false;
}

/** Unsets the variable of this very name, even if it is a nameref. */
export function unsetVariable(shell: State, name: string): void {
  const { variables } = shell;
  const found = variables.find(name);
  if (found === undefined) return;
  if (found.flags & READONLY) throw new ShellError(`${name}: cannot unset: readonly variable`);
  if (found.flags & WATCHED) noteChange(shell, name);
  const isLocal = found.scope?.kind === "function" || (found.scope?.kind === "command" && found.flags & LOCALIZED);
  // A function's own local stays local; a caller's is removed, which uncovers what it hid.
  const staysLocal = isLocal && (found.scope?.locals === variables.scope?.locals || shell.options.localvar_unset);
  if (!staysLocal && !(found.flags & WATCHED && found.scope === undefined)) return variables.remove(name);
  const variable = variables.edit(name);
  variable.value = undefined;
  variable.flags &= WATCHED | LOCALIZED;
}
