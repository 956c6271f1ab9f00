// The table of a shell's functions.
import { ParseError } from "../errors.js";
import type { Exec } from "../execute/flow.js";
import { parseDefinition } from "../syntax/definition.js";
import type { Printable } from "../syntax/print.js";
import { ENTRY_BYTES } from "./arrays.js";
import type { State } from "./state.js";
import { EXPORTED } from "./variables.js";

export interface ShellFunction {
  readonly body: Printable;
  readonly run: Exec;
  readonly file: string;
  readonly line: number;
  /** EXPORTED, READONLY and TRACED. */
  readonly flags: number;
}

/** Roughly what compiled code takes for each character of its source. */
const CODE_BYTES_PER_CHARACTER = 64;

export function setFunction(shell: State, name: string, definition: ShellFunction | undefined): void {
  if (definition !== undefined) {
    shell.process.budget.grow(definition.body.source.text.length);
    shell.process.budget.makeRoom(functionBytes(definition));
  }
  const { functions } = shell.editTables();
  if (((functions.get(name)?.flags ?? 0) | (definition?.flags ?? 0)) & EXPORTED) shell.variables.exportVersion++;
  if (definition === undefined) functions.delete(name);
  else functions.set(name, definition);
}

export function functionBytes({ body: { node } }: ShellFunction): number {
  return ENTRY_BYTES + (node.end - node.pos) * CODE_BYTES_PER_CHARACTER;
}

/** Defines a function from `() { … }`, and tells whether it could. Text that is anything more than that is never run. */
export function importFunction(shell: State, name: string, text: string, flags = EXPORTED): boolean {
  const { compiler } = shell.language;
  const body = parseDefinition(text, compiler);
  if (body === undefined) return false;
  try {
    setFunction(shell, name, {
      body,
      run: compiler.command(body.node, body.source),
      file: "environment",
      line: 0,
      flags,
    });
    return true;
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    return false;
  }
}
