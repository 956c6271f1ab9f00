// declare, typeset, local, export and readonly: one mechanism with different defaults.

import { parse } from "unbash";
import { type Awaitable, andThen, CommandError, each, limitWords } from "../../system/index.js";
import { compareText, type Pieces, quotedForListing } from "../../text/index.js";
import { closingBracket } from "../arithmetic/parse.js";
import { type ArrayItem, assignItems, compileArrayItems } from "../execute/assignment.js";
import { evaluateSubscript } from "../execute/late-words.js";
import { admitSource } from "../execute/script.js";
import { traceAssignment } from "../execute/trace.js";
import {
  ARRAY,
  arrayOf,
  assignmentTarget,
  currentValue,
  isName,
  parseReference,
  type Reference,
  requireWritable,
  storeElement,
  storeScalar,
} from "../state/access.js";
import { ATTRIBUTES, assignmentText, attributeLetters, attributeOption } from "../state/describe.js";
import { setFunction } from "../state/functions.js";
import { SET_OPTIONS } from "../state/options.js";
import { noteChange } from "../state/special-variables.js";
import type { State } from "../state/state.js";
import {
  ASSOCIATIVE,
  CAPITALIZED,
  EXPORTED,
  INDEXED,
  INTEGER,
  LOCALIZED,
  LOWERCASE,
  NAMEREF,
  PERSISTS,
  READONLY,
  SAVED_OPTIONS,
  TRACED,
  UPPERCASE,
  type Variable,
  WATCHED,
} from "../state/variables.js";
import { functionText } from "../syntax/print.js";
import { Source } from "../syntax/source.js";
import { type Builtin, type Invocation, invalidName } from "./builtin.js";

interface Request {
  readonly invocation: Invocation;
  readonly on: number;
  readonly off: number;
  /** "visible" is whichever variable the name now means. */
  readonly place: "local" | "global" | "visible";
}

interface Operand extends Reference {
  readonly value: string | undefined;
  readonly append: boolean;
}

const CASES = LOWERCASE | UPPERCASE | CAPITALIZED;
const NAME_START = /^[A-Za-z_]\w*/;

function parseOperand(text: string): Operand {
  const name = NAME_START.exec(text)?.[0] ?? "";
  if (text[name.length] === "[") limitWords([text.split("=", 1)[0]]);
  const close = text[name.length] === "[" ? closingBracket(text, name.length) : name.length - 1;
  const append = text[close + 1] === "+";
  const equals = close + (append ? 2 : 1);
  if (name === "" || close < 0 || close === name.length + 1 || (close + 1 < text.length && text[equals] !== "="))
    throw invalidName(text);
  const subscript = close > name.length ? text.slice(name.length + 1, close) : undefined;
  return { name, subscript, append, value: equals < text.length ? text.slice(equals + 1) : undefined };
}

function makeLocal({ invocation }: Request, name: string): Variable {
  const { variables, options } = invocation.shell;
  const locals = variables.scope?.locals;
  const visible = variables.find(name);
  if (visible?.scope === undefined) requireWritable(visible, name);
  // A binding, as in `x=1 eval 'local x'` or `x=1 f`, itself becomes the local.
  if (visible?.scope?.kind === "command" && visible.scope.locals === locals) {
    const binding = variables.edit(name);
    binding.flags |= LOCALIZED;
    return binding;
  }
  const isBinding = visible?.scope?.kind === "command" && !(visible.flags & LOCALIZED);
  if (isBinding && visible.scope === locals?.outer) variables.remove(name);
  const isNew = visible !== undefined && visible.scope !== locals;
  const variable = variables.editIn(name, locals);
  if (locals !== undefined && (variable.flags & WATCHED || name === SAVED_OPTIONS)) {
    locals.hasWatched = true;
    if (isNew) noteChange(invocation.shell, name);
  }
  if (isNew && (isBinding || options.localvar_inherit || invocation.has("I"))) {
    variable.value = typeof visible.value === "object" ? visible.value.clone() : visible.value;
    variable.flags = visible.flags & ~(NAMEREF | READONLY);
  }
  return variable;
}

/** The variable that an operand declares, ready to be changed, and the reference that reached it. */
function locate(request: Request, operand: Operand): { variable: Variable; target: Reference } {
  const { shell } = request.invocation;
  const { variables } = shell;
  const own =
    request.place === "local"
      ? makeLocal(request, operand.name)
      : request.place === "global"
        ? variables.editIn(operand.name, undefined)
        : variables.edit(operand.name);
  if (!(own.flags & NAMEREF) || (request.on | request.off) & NAMEREF || own.value === undefined)
    return { variable: own, target: operand };
  const { name, subscript = operand.subscript } = assignmentTarget(shell, operand.name);
  return { variable: variables.edit(name), target: { name, subscript } };
}

function checkAttributes(on: number, off: number, name: string, { flags, value }: Variable): void {
  if (off & READONLY && flags & READONLY) throw new CommandError(`${name}: readonly variable`);
  if (off & flags & ARRAY) throw new CommandError(`${name}: cannot destroy array variables in this way`);
  if (on & ASSOCIATIVE && flags & INDEXED)
    throw new CommandError(`${name}: cannot convert indexed to associative array`);
  if (on & INDEXED && flags & ASSOCIATIVE)
    throw new CommandError(`${name}: cannot convert associative to indexed array`);
  if (on & NAMEREF && (flags | on) & ARRAY) throw new CommandError(`${name}: reference variable cannot be an array`);
  if (on & NAMEREF && typeof value === "string" && !parseReference(value)) throw badNameref(value);
}

function badNameref(target: string): CommandError {
  return new CommandError(`\`${target}': invalid variable name for name reference`);
}

/** Tells whether the nameref is to be made. A local one that names itself is not, so the name keeps its outer meaning. */
function checkNameref({ invocation, place }: Request, { name, value }: Operand): boolean {
  if (value === undefined) return true;
  const target = parseReference(value);
  if (target === undefined) throw badNameref(value);
  if (target.name !== name) return true;
  if (place !== "local") throw new CommandError(`${name}: nameref variable self references not allowed`);
  invocation.fail(`warning: ${name}: circular name reference`, 0);
  return target.subscript !== undefined;
}

function saveOptions(request: Request): void {
  const { options } = request.invocation.shell;
  makeLocal(request, SAVED_OPTIONS).value = SET_OPTIONS.filter((name) => options[name]).join(":");
}

/** The items of a value such as "(a b)" that came in quotes. */
function expandQuotedList(shell: State, text: string, isForAssociative: boolean): Awaitable<ArrayItem[]> {
  admitSource(shell, text.length);
  const source = new Source(`a=${text}`, shell.language.compiler, shell.line);
  const script = parse(source.text);
  const node = script.commands.length === 1 && !script.errors?.length ? script.commands[0].command : undefined;
  const assignment =
    node?.type === "Command" && node.name === undefined && node.prefix.length === 1 ? node.prefix[0] : undefined;
  if (assignment?.type !== "Assignment" || assignment.value.type !== "ArrayValue")
    throw new CommandError(`${text}: syntax error in array`);
  return compileArrayItems(assignment.value, source)(shell, isForAssociative);
}

function declareOne(request: Request, text: string, items: readonly ArrayItem[] | undefined): Awaitable<void> {
  const { invocation, on, off } = request;
  const { shell } = invocation;
  if (text === SAVED_OPTIONS && request.place === "local") return saveOptions(request);
  const operand = parseOperand(text);
  const { value, append } = operand;
  const isExporting = invocation.builtin.isSpecial;
  if (isExporting && operand.subscript !== undefined) throw invalidName(text.replace(/=.*/s, ""));
  if (on & NAMEREF && !checkNameref(request, operand)) return undefined;
  if (isExporting && value === undefined && on === 0 && !shell.variables.find(operand.name)) return undefined;
  const { variable, target } = locate(request, operand);
  const { name, subscript } = target;
  if (value !== undefined) requireWritable(variable, name);
  if (on & NAMEREF && value !== undefined && typeof variable.value === "string") variable.value = undefined;
  // `readonly -a` and `export -a` make an array only if they assign one.
  const added = isExporting && value === undefined ? on & ~ARRAY : on;
  checkAttributes(added, off, name, variable);
  variable.flags = ((variable.flags & ~(added & CASES ? CASES : 0)) | (added & ~READONLY)) & ~off;
  if (subscript !== undefined && !(variable.flags & ARRAY)) variable.flags |= INDEXED;
  if (variable.flags & ARRAY && typeof variable.value === "string") arrayOf(variable);
  if (on & EXPORTED) shell.variables.exportVersion++;
  const isBinding = variable.scope?.kind === "command";
  if (isBinding && variable.scope === shell.variables.scope && on & (EXPORTED | READONLY)) variable.flags |= PERSISTS;

  const finish = (list: readonly ArrayItem[] | undefined): void => {
    if (list !== undefined && subscript !== undefined)
      throw new CommandError(`${name}[${subscript}]: cannot assign list to array member`);
    if (list !== undefined) assignItems(shell, name, variable, list, append);
    else if (value !== undefined && subscript !== undefined)
      storeElement(shell, name, variable, evaluateSubscript(shell, name, subscript), value, append);
    else if (value !== undefined) storeScalar(shell, name, variable, value, append);
    variable.flags |= on & READONLY;
  };
  const isQuotedList =
    items === undefined &&
    subscript === undefined &&
    (isExporting ? on : variable.flags) & ARRAY &&
    /^\(.*\)$/s.test(value ?? "");
  return isQuotedList
    ? andThen(expandQuotedList(shell, value as string, (variable.flags & ASSOCIATIVE) !== 0), finish)
    : finish(items);
}

function sortedVariables(shell: State): [string, Variable][] {
  return [...shell.variables.entries()].filter(([name]) => isName(name)).sort(([a], [b]) => compareText(a, b));
}

/** What `set` and a bare `declare` print. */
export function* assignmentsAndFunctions(shell: State): Pieces {
  for (const [name, variable] of sortedVariables(shell)) {
    const value = currentValue(shell, variable);
    if (value === undefined) continue;
    yield* assignmentText(name, value, quotedForListing);
    yield "\n";
  }
  const functions = shell.options.posix ? [] : [...shell.tables.functions].sort(([a], [b]) => compareText(a, b));
  for (const [name, { body }] of functions) yield functionText(name, body);
}

function* declarations({ shell, builtin }: Invocation, variables: readonly [string, Variable][]): Pieces {
  for (const [name, variable] of variables) {
    yield builtin.isSpecial && shell.options.posix ? `${builtin.name} ` : `declare ${attributeOption(variable.flags)} `;
    yield* assignmentText(name, currentValue(shell, variable));
    yield "\n";
  }
}

function printVariables({ invocation, on }: Request): Awaitable<void> {
  const { shell, operands, builtin } = invocation;
  if (operands.length === 0) {
    const isWanted = ({ flags, scope }: Variable): boolean =>
      (builtin.name !== "local" || scope === shell.variables.scope?.locals) &&
      (on & ARRAY & ~flags) === 0 &&
      (!(on & ~ARRAY) || (on & ~ARRAY & flags) !== 0);
    const wanted = sortedVariables(shell).filter(([, variable]) => isWanted(variable));
    return invocation.printPieces(declarations(invocation, wanted));
  }
  const printOne = (name: string): Awaitable<void> => {
    const variable =
      builtin.name === "local"
        ? shell.variables.findIn(name, shell.variables.scope?.locals)
        : shell.variables.find(name);
    return variable === undefined
      ? invocation.fail(`${name}: not found`)
      : invocation.printPieces(declarations(invocation, [[name, variable]]));
  };
  return each(operands, printOne, undefined) as Awaitable<void>;
}

function declareFunctions({ invocation, on, off }: Request): Awaitable<void> {
  const { shell, operands } = invocation;
  const { functions } = shell.tables;
  const isListing = operands.length === 0;
  const names = isListing
    ? [...functions.keys()].filter((name) => on === 0 || (functions.get(name)?.flags ?? 0) & on).sort(compareText)
    : operands;
  let text = "";
  for (const name of names) {
    const definition = functions.get(name);
    if (definition === undefined) {
      if (invocation.builtin.isSpecial || invocation.has("p"))
        invocation.fail(`${name}: not ${invocation.has("p") ? "found" : "a function"}`);
      invocation.status = 1;
      continue;
    }
    const { body, flags, line, file } = definition;
    const attributes = `declare -f${attributeLetters(flags)} ${name}\n`;
    const showsAttributes = isListing || invocation.has("p");
    if (!showsAttributes && on | off)
      setFunction(shell, name, { ...definition, flags: (flags | (on & (EXPORTED | READONLY | TRACED))) & ~off });
    else if (!invocation.has("F"))
      text += functionText(name, body) + (showsAttributes && flags !== 0 ? attributes : "");
    else text += showsAttributes ? attributes : shell.options.extdebug ? `${name} ${line} ${file}\n` : `${name}\n`;
  }
  return invocation.print(text);
}

function declareAll(request: Request): Awaitable<void> {
  const { invocation } = request;
  const { operands, flags, builtin, call, shell } = invocation;
  if (flags.has("f") || flags.has("F")) return declareFunctions(request);
  if (operands.length === 0 && flags.size === 0 && request.on === 0 && builtin.name !== "local")
    return invocation.printPieces(assignmentsAndFunctions(shell));
  if (operands.length === 0 || (flags.has("p") && !builtin.isSpecial)) return printVariables(request);
  const visit = (text: string, _: undefined, index: number): Awaitable<void> => {
    const items = call.arrays?.get(invocation.start + index);
    const declare = (): Awaitable<void> => invocation.attempt(() => declareOne(request, text, items));
    const isTraced = shell.options.xtrace && builtin.isSpecial && items === undefined && text.includes("=");
    if (!isTraced) return declare();
    const valueStart = text.indexOf("=") + 1;
    return andThen(traceAssignment(shell, text.slice(0, valueStart), text.slice(valueStart)), declare);
  };
  return each(operands, visit, undefined) as Awaitable<void>;
}

function attributesIn({ flags }: Invocation, sign: string): number {
  let attributes = 0;
  for (const key of flags.keys())
    if (key.length === sign.length + 1) attributes |= ATTRIBUTES.get(key[sign.length]) ?? 0;
  return attributes;
}

function declaring(name: string, summary: string): Builtin {
  return {
    name,
    usage: "[-aAfFgiIlnprtux] [name[=value] ...]",
    summary,
    options: "aAcfFgiIlnprtux",
    takesPlus: true,
    run(invocation, shell) {
      const isInFunction = shell.variables.scope?.locals !== undefined;
      if (name === "local" && !isInFunction) throw new CommandError("can only be used in a function");
      const place = !isInFunction ? "visible" : invocation.has("g") ? "global" : "local";
      const given = attributesIn(invocation, "");
      // Two cases at once cancel out.
      const on = given & CASES & ((given & CASES) - 1) ? given & ~CASES : given;
      return declareAll({
        invocation,
        on: on & NAMEREF ? on & ~INTEGER : on,
        off: attributesIn(invocation, "+"),
        place,
      });
    },
  };
}

const exportBuiltin: Builtin = {
  name: "export",
  usage: "[-fn] [name[=value] ...] or export -p",
  summary: "Pass variables or functions on to the programs that the shell starts",
  options: "aAfnp",
  isSpecial: true,
  run(invocation) {
    const [on, off] = invocation.has("n") ? [0, EXPORTED] : [EXPORTED, 0];
    return declareAll({ invocation, on: on | (attributesIn(invocation, "") & ARRAY), off, place: "visible" });
  },
};

const readonly: Builtin = {
  name: "readonly",
  usage: "[-aAf] [name[=value] ...] or readonly -p",
  summary: "Forbid changes to variables or functions",
  options: "aAfp",
  isSpecial: true,
  run: (invocation) =>
    declareAll({ invocation, on: READONLY | attributesIn(invocation, ""), off: 0, place: "visible" }),
};

export const declareBuiltins: readonly Builtin[] = [
  declaring("declare", "Set the values and attributes of variables, or show them"),
  declaring("typeset", "The same as declare"),
  declaring("local", "Declare variables that last until the function returns"),
  exportBuiltin,
  readonly,
];
