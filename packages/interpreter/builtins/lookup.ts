// Builtins about what names mean: type, hash, alias, unalias, enable and help.
import {
  type Awaitable,
  andThen,
  CommandError,
  detach,
  findProgram,
  findPrograms,
  helpText,
  UsageError,
} from "../../system/index.js";
import { compareText, compileGlob, singleQuote } from "../../text/index.js";
import { findBuiltin, locateProgram, searchPathOf } from "../execute/dispatch.js";
import type { State } from "../state/state.js";
import { functionText } from "../syntax/print.js";
import { type Builtin, helpFor, type Invocation } from "./builtin.js";

export const KEYWORDS =
  "if then else elif fi case esac for select while until do done in function time { } ! [[ ]] coproc".split(" ");

interface Meaning {
  readonly kind: "alias" | "keyword" | "function" | "builtin" | "file";
  /** What `command -v` prints. */
  readonly brief: string;
  /** What follows "NAME is". */
  readonly full: string;
}

interface Search {
  all?: boolean;
  filesOnly?: boolean;
  skipFunctions?: boolean;
  searchPath?: string;
}

function fileMeanings(shell: State, name: string, { all, searchPath }: Search): Meaning[] {
  const { process } = shell;
  const file = (path: string, full = path): Meaning => ({ kind: "file", brief: path, full });
  if (all) return findPrograms(process, name, searchPathOf(shell)).map(({ path }) => file(path));
  const hashed = searchPath === undefined ? shell.hashed?.get(name) : undefined;
  if (hashed !== undefined) return [file(hashed.path, `hashed (${hashed.path})`)];
  const program = findProgram(process, name, searchPath ?? searchPathOf(shell));
  return program === undefined || (!program.executable && name.includes("/")) ? [] : [file(program.path)];
}

function meanings(shell: State, name: string, search: Search): Meaning[] {
  const found: Meaning[] = [];
  const alias = shell.options.expand_aliases ? shell.tables.aliases.get(name) : undefined;
  const definition = search.skipFunctions ? undefined : shell.tables.functions.get(name);
  const builtin = findBuiltin(shell, name);
  if (alias !== undefined) found.push({ kind: "alias", brief: aliasText(name, alias), full: `aliased to \`${alias}'` });
  if (KEYWORDS.includes(name)) found.push({ kind: "keyword", brief: name, full: "a shell keyword" });
  if (definition)
    found.push({
      kind: "function",
      brief: name,
      full: `a function\n${functionText(name, definition.body).slice(0, -1)}`,
    });
  if (builtin)
    found.push({
      kind: "builtin",
      brief: name,
      full: `a ${builtin.isSpecial && shell.options.posix ? "special " : ""}shell builtin`,
    });
  const all = [...(search.filesOnly ? [] : found), ...fileMeanings(shell, name, search)];
  return search.all ? all : all.slice(0, 1);
}

/** `command -v` and `command -V`. */
export function describeCommands(invocation: Invocation, isVerbose: boolean, searchPath?: string): Awaitable<number> {
  const lines = invocation.operands.flatMap((name) => {
    const found = meanings(invocation.shell, name, { searchPath });
    if (found.length === 0 && isVerbose) invocation.fail(`${name}: not found`);
    return found.map(({ brief, full }) => (isVerbose ? `${name} is ${full}` : brief));
  });
  return andThen(invocation.printLines(lines), () => (lines.length > 0 ? 0 : 1));
}

const type: Builtin = {
  name: "type",
  usage: "[-afptP] name [name ...]",
  summary: "Say what each name would run",
  options: "afptP",
  run(invocation, shell) {
    const style = invocation.lastOf("tpP");
    const search = { all: invocation.has("a"), filesOnly: invocation.has("P"), skipFunctions: invocation.has("f") };
    for (const name of invocation.operands) {
      const found = meanings(shell, name, search);
      if (found.length === 0 && style === undefined) invocation.fail(`${name}: not found`);
      else if (found.length === 0) invocation.status = 1;
      const shown = style === "p" ? found.filter(({ kind }) => kind === "file") : found;
      detach(
        invocation.printLines(
          shown.map(({ kind, brief, full }) => (style === "t" ? kind : style ? brief : `${name} is ${full}`)),
        ),
      );
    }
  },
};

const hash: Builtin = {
  name: "hash",
  usage: "[-lr] [-p pathname] [-dt] [name ...]",
  summary: "Remember, show or forget where programs are",
  options: "dlp:rt",
  keepsArguments: true,
  run(invocation, shell) {
    const { operands, flags } = invocation;
    if (!shell.options.hashall) throw new CommandError("hashing disabled");
    if (flags.has("r")) shell.hashed = undefined;
    const needsName = invocation.lastOf("dt");
    if (operands.length === 0 && needsName) throw new CommandError(`-${needsName}: option requires an argument`);
    if (operands.length === 0) return flags.has("r") ? 0 : invocation.printLines(hashTable(shell, flags.has("l")));
    const lines: string[] = [];
    for (const name of operands) {
      const known = shell.hashed?.get(name);
      const isShellCommand = shell.tables.functions.has(name) || findBuiltin(shell, name) !== undefined;
      if (flags.has("p")) shell.remember(name, flags.get("p"), 0);
      else if (flags.has("t") && known) lines.push(operands.length > 1 ? `${name}\t${known.path}` : known.path);
      else if (flags.has("d") && known) shell.remember(name, undefined, 0);
      else if (flags.has("t") || flags.has("d")) invocation.fail(`${name}: not found`);
      else if (!isShellCommand && !name.includes("/")) {
        shell.remember(name, undefined, 0);
        const program = locateProgram(shell, name, 0);
        if (program?.executable) shell.remember(name, program.path, 0);
        else invocation.fail(`${name}: not found`);
      }
    }
    return invocation.printLines(lines);
  },
};

function hashTable(shell: State, isReusable: boolean): string[] {
  const entries = [...(shell.hashed ?? [])];
  if (isReusable) return entries.map(([name, { path }]) => `builtin hash -p ${path} ${name}`);
  if (entries.length === 0) return ["hash: hash table empty"];
  return ["hits\tcommand", ...entries.map(([, { hits, path }]) => `${String(hits).padStart(4)}\t${path}`)];
}

function aliasText(name: string, value: string): string {
  return `alias ${name.startsWith("-") ? "-- " : ""}${name}=${singleQuote(value)}`;
}

const alias: Builtin = {
  name: "alias",
  usage: "[-p] [name[=value] ... ]",
  summary: "Define or show aliases",
  options: "p",
  keepsArguments: true,
  run(invocation, shell) {
    const { operands } = invocation;
    const shown =
      operands.length === 0 || invocation.has("p")
        ? [...shell.tables.aliases].sort(([a], [b]) => compareText(a, b))
        : [];
    for (const operand of operands) {
      const equals = operand.indexOf("=", 1);
      const name = equals < 0 ? operand : operand.slice(0, equals);
      const value = shell.tables.aliases.get(name);
      if (equals < 0 && value !== undefined) shown.push([name, value]);
      else if (equals < 0) invocation.fail(`${name}: not found`);
      else if (/[\s/$`\\'"|&;()<>]/.test(name)) invocation.fail(`\`${name}': invalid alias name`);
      else shell.editTables().aliases.set(name, operand.slice(equals + 1));
    }
    const isBare = shell.options.posix && !invocation.has("p");
    return invocation.printLines(
      shown.map(([name, value]) => (isBare ? `${name}=${singleQuote(value)}` : aliasText(name, value))),
    );
  },
};

const unalias: Builtin = {
  name: "unalias",
  usage: "[-a] name [name ...]",
  summary: "Remove aliases",
  options: "a",
  run(invocation, shell) {
    const { aliases } = shell.editTables();
    if (invocation.has("a")) return aliases.clear();
    if (invocation.operands.length === 0) throw new UsageError("a name is required");
    for (const name of invocation.operands) if (!aliases.delete(name)) invocation.fail(`${name}: not found`);
  },
};

const enable: Builtin = {
  name: "enable",
  usage: "[-a] [-nps] [name ...]",
  summary: "Turn builtins on or off, or list them",
  options: "anps",
  run(invocation, shell) {
    const { disabledBuiltins: disabled } = shell.editTables();
    for (const name of invocation.operands) {
      if (!shell.language.builtins.has(name)) invocation.fail(`${name}: not a shell builtin`);
      else if (invocation.has("n")) disabled.add(name);
      else disabled.delete(name);
    }
    if (invocation.operands.length > 0) return undefined;
    const listed = [...shell.language.builtins.values()].filter(
      ({ name, isSpecial }) =>
        (invocation.has("a") || disabled.has(name) === invocation.has("n")) && (isSpecial || !invocation.has("s")),
    );
    return invocation.printLines(listed.map(({ name }) => `enable ${disabled.has(name) ? "-n " : ""}${name}`));
  },
};

const help: Builtin = {
  name: "help",
  usage: "[-ds] [pattern ...]",
  summary: "Describe builtins and programs",
  options: "ds",
  async run(invocation, shell) {
    const { commands } = shell.process.machine;
    const available = [...shell.language.builtins.values()].filter(({ name }) => findBuiltin(shell, name));
    if (invocation.operands.length === 0) {
      const programs = commands
        .names()
        .join(" ")
        .replace(/(.{1,76})(?: |$)/g, "  $1\n");
      const rows = available.map(({ name, usage }) => `  ${name} ${usage}`.trimEnd()).join("\n");
      return invocation.print(
        `Type \`help NAME' for more about one of these.\n\nBuiltins:\n${rows}\n\nPrograms:\n${programs}`,
      );
    }
    for (const pattern of invocation.operands) {
      const matching = available.filter(({ name }) => name === pattern || compileGlob(pattern).test(name));
      const spec = matching.length > 0 ? undefined : (await commands.load(pattern))?.spec;
      if (matching.length === 0 && spec === undefined) throw new CommandError(`no help topics match \`${pattern}'`);
      const describe = (builtin: Builtin): string =>
        invocation.has("d")
          ? `${builtin.name} - ${builtin.summary}.\n`
          : invocation.has("s")
            ? helpFor(builtin).replace(/\n.*/, "")
            : helpFor(builtin);
      await invocation.print(spec === undefined ? matching.map(describe).join("") : helpText(spec));
    }
  },
};

export const lookupBuiltins: readonly Builtin[] = [type, hash, alias, unalias, enable, help];
