// Between a shell's variables and a process's environment.
import type { Environment } from "../../system/index.js";
import { exportedFunctionText } from "../syntax/print.js";
import { importFunction } from "./functions.js";
import { findOption, isSupported, SET_OPTIONS, SHOPT_OPTIONS } from "./options.js";
import { BUILT_IN_VARIABLES } from "./special-variables.js";
import type { State } from "./state.js";
import { EXPORTED, READONLY } from "./variables.js";

const FUNCTION_KEY = /^BASH_FUNC_(.+)%%$/s;
/** Those that a shell sets for itself, whatever it inherits. */
const NOT_IMPORTED = new Set(["IFS", "OPTIND", "PWD", "BASH_VERSION", "_"]);

export function buildEnvironment(shell: State): Environment {
  const environment: Record<string, string> = Object.create(null);
  // None of the built-in variables is exported until a script has changed it.
  for (const [name, top] of shell.variables.changesTo(BUILT_IN_VARIABLES)) {
    let variable = top ?? undefined;
    while (
      variable !== undefined &&
      !(variable.flags & EXPORTED && (variable.value !== undefined || variable.computed))
    )
      variable = variable.hidden;
    if (variable === undefined) continue;
    const value = variable.computed?.get(shell) ?? variable.value;
    if (typeof value === "string") environment[name] = value;
  }
  for (const [name, definition] of shell.tables.functions) {
    if (definition.flags & EXPORTED) environment[`BASH_FUNC_${name}%%`] = exportedFunctionText(definition.body);
  }
  return environment;
}

export function exportVariable(shell: State, name: string, value: string | undefined): void {
  const variable = shell.variables.edit(name);
  variable.flags |= EXPORTED;
  if (!(variable.flags & READONLY)) variable.value = value;
  shell.variables.exportVersion++;
}

/** Sets up a new shell's variables. */
export function importEnvironment(shell: State, environment: Environment): void {
  for (const name in environment) {
    const value = environment[name];
    if (value === undefined || NOT_IMPORTED.has(name)) continue;
    const functionName = name.endsWith("%%") ? FUNCTION_KEY.exec(name)?.[1] : undefined;
    if (functionName === undefined) exportVariable(shell, name, value);
    else if (!importFunction(shell, functionName, value))
      shell.warn(`error importing function definition for \`${functionName}'`);
    if (name === "SHELLOPTS" || name === "BASHOPTS") importOptions(shell, name === "SHELLOPTS", value);
  }
  const { PWD, OLDPWD, SHLVL } = environment;
  const { fs, cwd } = shell.process;
  if (PWD !== cwd && PWD?.startsWith("/") && fs.tryStat(PWD)?.isSameFile(fs.tryStat(cwd))) shell.logicalCwd = PWD;
  exportVariable(shell, "PWD", shell.logicalCwd);
  exportVariable(shell, "OLDPWD", OLDPWD !== undefined && fs.tryStat(OLDPWD)?.isDirectory() ? OLDPWD : undefined);
  exportVariable(shell, "SHLVL", String(Math.max(0, (Number(SHLVL) || 0) + 1)));
}

function importOptions(shell: State, areOfSet: boolean, names: string): void {
  for (const name of names.split(":")) {
    const option = findOption(areOfSet ? SET_OPTIONS : SHOPT_OPTIONS, name);
    if (option !== undefined && isSupported(option)) shell.setOption(option, true);
  }
}
