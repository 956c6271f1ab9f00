// Expands references to variables and functions, and assigns variables.
import { costOfMoving, costOfVisiting } from "../../../kit/index.js";
import { type Database, type Origin, Scope, type Variable } from "./database.js";
import { FUNCTIONS, type MakeFunction, mapWords, statusOf, substitute } from "./functions.js";
import { type Assignment, CLOSERS, findUnnested, Pattern, words } from "./syntax.js";

/** Charged for each level of expansion, so that endless recursion meets the memory limit. */
export const FRAME_BYTES = 4096;

export async function expand(make: Database, text: string, scope: Scope): Promise<string> {
  if (!text.includes("$")) return text;
  const { ctx } = make;
  let result = "";
  let from = 0;
  ctx.hold(FRAME_BYTES + text.length);
  for (let at = text.indexOf("$"); at >= 0; at = text.indexOf("$", from)) {
    // Awaiting here also gives each level a fresh stack.
    await ctx.tick(1 + costOfMoving(text.length));
    const opener = text[at + 1] ?? "$";
    const end = CLOSERS[opener] ? closingOf(make, text, at) : at + 1;
    let value = "$";
    if (CLOSERS[opener]) value = await reference(make, text.slice(at + 2, end), opener, scope);
    else if (opener !== "$") value = await valueOfVariable(make, opener, scope);
    const piece = text.slice(from, at) + value;
    make.limit(result.length + piece.length);
    ctx.hold(piece.length);
    await ctx.tick(costOfVisiting(piece.length));
    result += piece;
    from = end + 1;
  }
  ctx.release(FRAME_BYTES + text.length + result.length);
  return result + text.slice(from);
}

function functionNamed(name: string): MakeFunction | undefined {
  return Object.hasOwn(FUNCTIONS, name) ? FUNCTIONS[name] : (LAZY.get(name) ?? EXPANDING.get(name));
}

const CALL = /^([a-z-]{2,10})\s+/;

function closingOf(make: Database, text: string, at: number): number {
  const closer = CLOSERS[text[at + 1]] as string;
  const end = findUnnested(text, at + 2, text[at + 1]);
  if (end >= 0) return end;
  const name = CALL.exec(text.slice(at + 2))?.[1] ?? "";
  if (functionNamed(name)) throw make.stop(`unterminated call to function '${name}': missing '${closer}'`);
  if (!text.includes(closer, at)) throw make.stop("unterminated variable reference");
  return text.indexOf(closer, at);
}

async function reference(make: Database, body: string, opener: string, scope: Scope): Promise<string> {
  const [start, name] = CALL.exec(body) ?? ["", ""];
  const called = functionNamed(name);
  if (called !== undefined) {
    const args: string[] = [];
    for (let from = start.length; from <= body.length; ) {
      const comma = args.length + 1 < called[1] ? findUnnested(body, from, opener, ",") : -1;
      const argument = body.slice(from, comma < 0 ? undefined : comma);
      from += argument.length + 1;
      args.push(LAZY.has(name) ? argument : await expand(make, argument, scope));
      make.ctx.hold(args[args.length - 1].length);
    }
    const result = await callFunction(make, name, args, scope);
    make.ctx.release(args.reduce((sum, { length }) => sum + length, 0));
    return result;
  }
  const expanded = await expand(make, body, scope);
  const colon = expanded.indexOf(":");
  const equals = colon < 0 ? -1 : expanded.indexOf("=", colon);
  if (equals < 0) return valueOfVariable(make, expanded, scope);
  const from = expanded.slice(colon + 1, equals);
  const wildcard = new Pattern(from).suffix === undefined ? "%" : "";
  const value = await valueOfVariable(make, expanded.slice(0, colon), scope);
  return substitute(make, wildcard + from, wildcard + expanded.slice(equals + 1), value);
}

function callFunction(make: Database, name: string, args: string[], scope: Scope): string | Promise<string> {
  const [least, , run] = functionNamed(name) as MakeFunction;
  if (args.length < least) throw make.stop(`insufficient number of arguments (${args.length}) to function '${name}'`);
  return args.length === 0 ? "" : run(args, make, scope);
}

/** Only `call` may lead back to a variable that is being expanded. */
export async function valueOfVariable(make: Database, name: string, scope: Scope, isCall = false): Promise<string> {
  if (name === ".VARIABLES") return [...make.globals.variables.keys()].join(" ");
  const definitions = scope.definitions(name);
  if (definitions.length === 0 && make.flags.warnUndefinedVariables)
    await make.warn(`warning: undefined variable '${name}'`);
  let result = "";
  for (const variable of definitions.reverse()) {
    const { isExpanding, isRecursive, value, place } = variable;
    if (isExpanding && !isCall) throw make.stop(`Recursive variable '${name}' references itself (eventually)`, place);
    variable.isExpanding = isRecursive && !isCall;
    result += (result && " ") + (isRecursive ? await expand(make, value, scope) : value);
    variable.isExpanding = isExpanding;
  }
  return result;
}

/** The program and arguments that run a line. */
export async function shellWords(make: Database, scope: Scope): Promise<string[]> {
  return words(await expand(make, "$(SHELL) $(.SHELLFLAGS)", scope));
}

/** GNU make runs a simple command itself, and so gets the program echo, which leaves backslashes alone, not sh's. */
export function argvOf(shell: readonly string[], text: string): string[] {
  const isSimpleEcho =
    shell[0] === "/bin/sh" &&
    text.startsWith("echo ") &&
    !/[#;"*?[\]&|<>(){}$`^~!]/.test(text.replace(/'[^']*'|\\./g, ""));
  return [...shell, isSimpleEcho ? `/bin/${text}` : text];
}

/** As in GNU make 4.3, the command has make's own environment, without what the makefile exports. */
async function shellOutput(make: Database, command: string, scope: Scope, trimsAll: boolean): Promise<string> {
  const argv = argvOf(await shellWords(make, scope), command);
  let output = "";
  const status = await statusOf(make, argv[0], async () => {
    const { stdout, status } = await make.ctx.capture(argv);
    output = stdout;
    return status;
  });
  make.limit(output.length);
  make.define(".SHELLSTATUS", { value: String(status), origin: "override" });
  const lines = output.split(/\r?\n/);
  while (lines.at(-1) === "") {
    lines.pop();
    if (!trimsAll) break;
  }
  return lines.join(" ");
}

async function call([called, ...args]: string[], make: Database, scope: Scope): Promise<string> {
  const name = called.trim();
  if (functionNamed(name)) return callFunction(make, name, args, scope);
  const values = [name, ...args];
  // The arguments of an outer call are hidden.
  while (scope.find(String(values.length))?.origin === "automatic") values.push("");
  return valueOfVariable(make, name, scope.withLocals(values.map((value, at) => [String(at), value])), true);
}

/** `and` stops at the first empty argument, and `or` at the first other one. */
function logical(stopsAtEmpty: boolean): MakeFunction {
  return [
    1,
    Infinity,
    async (args, make, scope) => {
      let value = "";
      for (const argument of args) {
        value = await expand(make, argument.trim(), scope);
        if ((value === "") === stopsAtEmpty) break;
      }
      return value;
    },
  ];
}

const EXPANDING = new Map<string, MakeFunction>([
  ["call", [1, Infinity, call]],
  ["shell", [0, 1, ([command], make, scope) => shellOutput(make, command, scope, true)]],
]);

/** These are given their arguments as written. */
const LAZY = new Map<string, MakeFunction>([
  ["and", logical(true)],
  ["or", logical(false)],
  [
    "if",
    [
      2,
      3,
      async ([test, yes, no = ""], make, scope) =>
        expand(make, (await expand(make, test.trim(), scope)) ? yes : no, scope),
    ],
  ],
  [
    "foreach",
    [
      3,
      3,
      async ([variable, list, body], make, scope) => {
        const name = (await expand(make, variable, scope)).trim();
        const items = words(await expand(make, list, scope));
        return mapWords(make, items, (item) => expand(make, body, scope.withLocals([[name, item]])));
      },
    ],
  ],
]);

/** Assigns in `into`, which is the globals or a target's scope. `scope` is for expanding. */
export async function assign(
  make: Database,
  { name: written, operator, value, modifiers }: Assignment,
  origin: Origin,
  scope: Scope,
  into = make.globals,
): Promise<string> {
  const name = (await expand(make, written, scope)).trim();
  if (name === "") throw make.stop("empty variable name");
  const isGlobal = into === make.globals;
  const old = isGlobal || operator === "?=" ? scope.find(name) : into.variables.get(name);
  let variable: Variable = { value, origin, isRecursive: true, place: make.place };
  if (operator === "!=") variable.value = await shellOutput(make, await expand(make, value, scope), scope, false);
  else if (operator[0] === ":") variable = { ...variable, value: await expand(make, value, scope), isRecursive: false };
  else if (operator === "+=" && old === undefined) variable.appends = !isGlobal;
  else if (operator === "+=" && old !== undefined) {
    const added = old.isRecursive ? value : await expand(make, value, scope);
    variable = { ...variable, isRecursive: old.isRecursive, appends: old.appends };
    variable.value = old.value && added ? `${old.value} ${added}` : old.value + added;
  }
  const global = make.globals.variables.get(name);
  if (
    !isGlobal &&
    origin !== "override" &&
    (global?.origin === "command line" || (make.flags.environmentOverrides && global?.origin.startsWith("environment")))
  )
    variable = { ...global };
  const defined = operator === "?=" && old !== undefined ? old : make.define(name, variable, into);
  if (modifiers.includes("export")) defined.isExported = true;
  if (modifiers.includes("private")) defined.isPrivate = true;
  return name;
}

/** The scope of a target's own variables, for assigning to them. */
export function ownScope(make: Database, name: string): Scope {
  return new Scope(make.globals, make.target(name).variables);
}
