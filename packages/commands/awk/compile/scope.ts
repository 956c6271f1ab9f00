import { type Routine, SPECIAL_NAMES } from "../runtime/program.js";
import type { Variable } from "../syntax/ast.js";
import { invalid } from "../syntax/parser.js";

const UNSUPPORTED = new Set(["SYMTAB", "FUNCTAB"]);

/** Resolves names to slots: the program's globals, and the locals of the routine being compiled. */
export class Scope {
  readonly globals = new Map<string, number>(SPECIAL_NAMES.map((name, slot) => [name, slot]));
  readonly functions = new Map<string, Routine>();
  readonly mentioned = new Set<string>();
  /** The source and line of what is being compiled. */
  where = "";
  private locals = new Map<string, number>();
  private frame: Routine["frame"] = [];

  begin(routine: Routine, parameters: readonly string[]): void {
    this.locals = new Map();
    this.frame = routine.frame;
    for (const name of parameters) {
      if ((SPECIAL_NAMES as string[]).includes(name)) {
        this.fail(`cannot use special variable \`${name}' as a function parameter`);
      }
      this.declare(name);
    }
  }

  private declare(name: string): number {
    const slot = this.frame.push(undefined) - 1;
    this.locals.set(name, slot);
    return slot;
  }

  /** A new local, whose name no program can spell. */
  temporary(): Variable & { slot: number } {
    const name = `#${this.frame.length}`;
    return { kind: "variable", name, slot: this.declare(name) };
  }

  resolve(name: string): { slot: number; isLocal: boolean } {
    const local = this.locals.get(name);
    if (local !== undefined) return { slot: local, isLocal: true };
    if (this.functions.has(name)) {
      this.fail(`function \`${name}' called with space between name and \`(',\nor used as a variable or an array`);
    }
    if (UNSUPPORTED.has(name)) this.fail(`${name} is not supported`);
    const slot = this.globals.get(name) ?? this.globals.size;
    this.globals.set(name, slot);
    this.mentioned.add(name);
    return { slot, isLocal: false };
  }

  fail(problem: string): never {
    throw invalid(this.where, problem);
  }
}
