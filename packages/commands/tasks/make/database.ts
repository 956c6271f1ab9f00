// What make knows once it has read its makefiles.
import type { Context } from "../../../kit/index.js";
import type { MakeFlags } from "./options.js";
import type { Assignment, Pattern } from "./syntax.js";

/** From the weakest to the strongest. */
export const ORIGINS = [
  "default",
  "environment",
  "file",
  "environment override",
  "command line",
  "override",
  "automatic",
] as const;
export type Origin = (typeof ORIGINS)[number];

export interface Place {
  readonly file: string;
  /** 0 in what is built in. */
  readonly line: number;
}

export interface Variable {
  value: string;
  origin: Origin;
  isRecursive?: boolean;
  /** A target's `+=`, whose value follows that of the scopes around it. */
  appends?: boolean;
  isPrivate?: boolean;
  /** Undefined unless `export` or `unexport` has named it, or it came from the environment. */
  isExported?: boolean;
  isExpanding?: boolean;
  place?: Place;
}

export class Scope {
  constructor(
    readonly parent?: Scope,
    readonly variables = new Map<string, Variable>(),
    /** `local` holds the variables of `call` and `foreach`. What is private is hidden beyond a `boundary`. */
    readonly kind?: "local" | "boundary",
  ) {}

  /** The definitions of a name, from the innermost to the first that does not append. */
  definitions(name: string): Variable[] {
    const found: Variable[] = [];
    let isInherited = false;
    for (let scope: Scope | undefined = this; scope !== undefined; scope = scope.parent) {
      const variable = scope.variables.get(name);
      if (variable !== undefined && !(isInherited && variable.isPrivate)) {
        found.push(variable);
        if (!variable.appends) break;
      }
      isInherited ||= scope.kind === "boundary";
    }
    return found;
  }

  find(name: string): Variable | undefined {
    return this.definitions(name)[0];
  }

  /** Locals are merged into one scope, so that a look-up costs the same at any depth of recursion. */
  withLocals(values: Iterable<readonly [string, string]>): Scope {
    const isLocal = this.kind === "local";
    const scope = new Scope(isLocal ? this.parent : this, new Map(isLocal ? this.variables : []), "local");
    for (const [name, value] of values) scope.variables.set(name, { value, origin: "automatic" });
    return scope;
  }
}

export interface Recipe {
  readonly lines: string[];
  readonly place: Place;
}

export interface Prerequisite {
  readonly name: string;
  readonly isOrderOnly?: boolean;
  /** If set, `name` is a whole list, which waits for its second expansion. */
  readonly isDeferred?: boolean;
}

/** One way to make a target. A target of double-colon rules has several. */
export interface Rule {
  prerequisites: Prerequisite[];
  recipe?: Recipe;
  stem?: string;
  /** All the targets that one run of the recipe makes. */
  group?: readonly string[];
}

export interface PatternRule {
  readonly targets: readonly Pattern[];
  readonly prerequisites: readonly Prerequisite[];
  readonly recipe?: Recipe;
  readonly isTerminal?: boolean;
}

export class Target {
  readonly rules: Rule[] = [{ prerequisites: [] }];
  readonly variables = new Map<string, Variable>();
  /** Whether a rule names it as a target, and with how many colons. */
  colons = 0;
  isIntermediate = false;
  /** Whether the pattern rules have been tried. */
  isSearched = false;
  /** The target pattern that gave it its recipe. */
  pattern: string | undefined = undefined;

  constructor(readonly name: string) {}
}

/** Ends make. The message is whole. */
export class Stop extends Error {}

/** Values and lines are worked on in one go, so their length is limited. */
const LONGEST_VALUE = 2 ** 22;
/** Charged for each variable, target and prerequisite, besides its text. */
export const ITEM_BYTES = 128;

export class Database {
  readonly globals = new Scope();
  readonly targets = new Map<string, Target>();
  /** By their text, so that a rule replaces an earlier one of the same patterns. */
  readonly patternRules = new Map<string, PatternRule>();
  readonly patternVariables: { pattern: Pattern; assignment: Assignment; origin: Origin }[] = [];
  searchPaths: { pattern: Pattern; directories: string[] }[] = [];
  /** Each makefile that was read or looked for. */
  readonly makefiles: { name: string; isOptional: boolean; failure?: string }[] = [];
  exportsAll = false;
  /** Set once the makefiles have been read. */
  isComplete = false;
  /** The line that is being read or run. */
  place: Place | undefined = undefined;

  constructor(
    readonly ctx: Context,
    public flags: MakeFlags,
    /** `make`, or `make[1]` in a recursion. */
    readonly title: string,
    /** `$(eval)`, which leads from expansion back to reading. */
    readonly evaluate: (text: string, scope: Scope) => Promise<void>,
  ) {}

  target(name: string): Target {
    let target = this.targets.get(name);
    if (target === undefined) {
      this.ctx.hold(4 * ITEM_BYTES + name.length);
      target = new Target(name);
      this.targets.set(name, target);
    }
    return target;
  }

  /** Whether a rule names this target, such as `.ONESHELL`. */
  declares(name: string): boolean {
    return Boolean(this.targets.get(name)?.colons);
  }

  prerequisitesOf(name: string): string[] {
    return this.targets.get(name)?.rules[0].prerequisites.map((prerequisite) => prerequisite.name) ?? [];
  }

  /** Gives the variable that is in force afterwards, which is the old one if its origin is stronger. */
  define(name: string, variable: Variable, { variables } = this.globals): Variable {
    const old = variables.get(name);
    if (old?.origin === "environment" && variable.origin === "file" && this.flags.environmentOverrides)
      old.origin = "environment override";
    if (old !== undefined && ORIGINS.indexOf(old.origin) > ORIGINS.indexOf(variable.origin)) return old;
    this.limit(variable.value.length);
    this.ctx.hold(variable.value.length + (old === undefined ? ITEM_BYTES + name.length : 0));
    this.ctx.release(old?.value.length ?? 0);
    variables.set(name, variable);
    variable.isExported ??= old?.isExported;
    variable.isPrivate ??= old?.isPrivate;
    return variable;
  }

  limit(length: number): void {
    if (length > LONGEST_VALUE) throw this.stop(`a value is too long: the limit is ${LONGEST_VALUE} characters`);
  }

  /** `null` stands for no place in any makefile. */
  message(text: string, place: Place | null | undefined = this.place): string {
    return `${place?.line ? `${place.file}:${place.line}` : this.title}: ${text}\n`;
  }

  async warn(text: string, place?: Place | null): Promise<void> {
    await this.ctx.stderr.write(this.message(text, place));
  }

  stop(text: string, place?: Place | null): Stop {
    return new Stop(this.message(`*** ${text}.  Stop.`, place));
  }
}
