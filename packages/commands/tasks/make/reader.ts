// Reads makefiles.
import { costOfVisiting, joinPath, SystemError } from "../../../kit/index.js";
import { type Database, ORIGINS, type Origin, type Place, type Scope } from "./database.js";
import { assign, expand, FRAME_BYTES, ownScope } from "./expand.js";
import { fileNames } from "./files.js";
import { addRule, type WrittenRule } from "./rules.js";
import {
  type Assignment,
  findSyntax,
  findUnnested,
  joinContinued,
  logicalLines,
  Pattern,
  parseDefinition,
  splitWord,
  withoutComment,
  words,
} from "./syntax.js";

/** `waiting` has taken no branch yet, and `done` has taken one before this. */
type Branch = { state: "active" | "waiting" | "done"; isLast: boolean };

const CONDITION = /^(ifn?eq|ifn?def)$/;

export async function readMakefile(make: Database, given: string, isOptional = false): Promise<void> {
  const { ctx, flags, globals } = make;
  const candidates = given[0] === "/" ? [] : flags.includeDir.map((directory) => joinPath(directory, given));
  const name = [given, ...candidates].find((path) => ctx.fs.existsSync(path)) ?? given;
  let text: string;
  try {
    const input = name === "-" ? ctx.stdin : ctx.fs.openInput(name);
    text = await input.source();
    input.close();
  } catch (error) {
    if (!(error instanceof SystemError)) throw error;
    if (error.code === "EISDIR") throw make.stop(`${name}: ${error.reason}`, null);
    make.makefiles.push({ name, isOptional, failure: make.message(`${name}: ${error.reason}`) });
    return;
  }
  if (name !== "-") make.makefiles.push({ name, isOptional });
  const list = globals.find("MAKEFILE_LIST")?.value;
  make.define("MAKEFILE_LIST", { value: list ? `${list} ${name}` : name, origin: "file" });
  await new Reader(make, text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n"), globals, name).read();
}

export class Reader {
  private readonly lines: Iterator<string>;
  private readonly branches: Branch[] = [];
  private nextLine = 1;
  /** The rule to which recipe lines now belong. */
  private rule: WrittenRule | undefined = undefined;

  constructor(
    private readonly make: Database,
    private readonly text: string,
    private readonly scope: Scope,
    /** Without a file, as for `eval`, every line has the place of the caller. */
    private readonly file?: string,
  ) {
    this.lines = logicalLines(text);
  }

  async read(): Promise<void> {
    const { make } = this;
    const { place } = make;
    make.ctx.hold(FRAME_BYTES + this.text.length);
    for (let line = await this.take(); line !== undefined; line = await this.take()) await this.readLine(line);
    if (this.branches.length > 0) throw make.stop("missing 'endif'");
    await this.endRule();
    make.ctx.release(FRAME_BYTES + this.text.length);
    make.place = place;
  }

  private async take(): Promise<string | undefined> {
    const { make, file } = this;
    const line: string | undefined = this.lines.next().value;
    if (file !== undefined) make.place = { file, line: this.nextLine };
    if (line === undefined) return undefined;
    make.limit(line.length);
    this.nextLine += line.split("\n").length;
    await make.ctx.tick(2 + costOfVisiting(line.length));
    return line;
  }

  private expand(text: string): Promise<string> {
    return expand(this.make, text, this.scope);
  }

  private get isSkipping(): boolean {
    return this.branches.length > 0 && this.branches[this.branches.length - 1].state !== "active";
  }

  private get recipePrefix(): string {
    return this.make.globals.variables.get(".RECIPEPREFIX")?.value[0] ?? "\t";
  }

  private async endRule(): Promise<void> {
    const { rule } = this;
    this.rule = undefined;
    if (rule !== undefined && rule.targets.length > 0) await addRule(this.make, rule);
  }

  private addToRecipe(rule: WrittenRule, line: string): void {
    const { make } = this;
    make.ctx.hold(line.length);
    rule.recipe ??= { lines: [], place: make.place ?? { file: "<builtin>", line: 0 } };
    rule.recipe.lines.push(line.replaceAll(`\n${this.recipePrefix}`, "\n"));
  }

  private async readLine(raw: string): Promise<void> {
    const isIndented = raw[0] === this.recipePrefix;
    if (isIndented && this.rule !== undefined) {
      if (!this.isSkipping) this.addToRecipe(this.rule, raw.slice(1));
      return;
    }
    const line = withoutComment(joinContinued(raw));
    const definition = parseDefinition(line);
    if (definition !== undefined) return this.define(definition);
    const [word, rest] = splitWord(line);
    if (word === "" || (await this.conditional(word, rest)) || this.isSkipping) return;
    await this.endRule();
    if (await this.directive(word, rest)) return;
    if (isIndented) throw this.make.stop("recipe commences before first target");
    await this.readRule(raw);
  }

  private async define(assignment: Assignment): Promise<void> {
    const { make } = this;
    const { place } = make;
    if (assignment.modifiers.includes("define")) assignment.value = await this.readBody(place);
    if (this.isSkipping) return;
    await this.endRule();
    make.place = place;
    const origin = originOf(assignment);
    if (!assignment.modifiers.includes("undefine")) return void (await assign(make, assignment, origin, this.scope));
    const name = (await this.expand(assignment.name)).trim();
    const { variables } = make.globals;
    if (ORIGINS.indexOf(variables.get(name)?.origin ?? origin) <= ORIGINS.indexOf(origin)) variables.delete(name);
  }

  private async readBody(start: Place | undefined): Promise<string> {
    const body: string[] = [];
    for (let depth = 1; ; ) {
      const line = await this.take();
      if (line === undefined) throw this.make.stop("missing 'endef', unterminated 'define'", start);
      const word = line[0] === this.recipePrefix ? "" : splitWord(line)[0];
      if (word === "define") depth++;
      if (word === "endef" && --depth === 0) return body.join("\n");
      body.push(joinContinued(line));
    }
  }

  private async conditional(word: string, rest: string): Promise<boolean> {
    const { make, branches } = this;
    if (CONDITION.test(word)) {
      branches.push({ state: this.isSkipping ? "done" : await this.decide(word, rest), isLast: false });
      return true;
    }
    if (word !== "else" && word !== "endif") return false;
    const branch = branches.at(-1);
    if (branch === undefined) throw make.stop(`extraneous '${word}'`);
    const [next, test] = splitWord(rest);
    const isChained = word === "else" && CONDITION.test(next);
    if (next !== "" && !isChained) await make.warn(`extraneous text after '${word}' directive`);
    if (word === "endif") branches.pop();
    else if (branch.isLast) throw make.stop("only one 'else' per conditional");
    else if (branch.state !== "waiting") branch.state = "done";
    else branch.state = isChained ? await this.decide(next, test) : "active";
    branch.isLast = next === "";
    return true;
  }

  private async decide(word: string, text: string): Promise<Branch["state"]> {
    let holds: boolean;
    if (word.endsWith("def")) {
      const [name = "", extra] = words(await this.expand(text));
      if (extra !== undefined) throw this.make.stop("invalid syntax in conditional");
      holds = Boolean(this.scope.find(name)?.value);
    } else {
      const [left, right, extra] = comparedTexts(text) ?? [];
      if (left === undefined || right === undefined) throw this.make.stop("invalid syntax in conditional");
      if (extra?.trim()) await this.make.warn(`extraneous text after '${word}' directive`);
      holds = (await this.expand(left)) === (await this.expand(right));
    }
    return holds === word.startsWith("ifn") ? "waiting" : "active";
  }

  private async directive(word: string, rest: string): Promise<boolean> {
    const { make } = this;
    if (word === "export" || word === "unexport") {
      if (rest === "") make.exportsAll = word === "export";
      for (const name of words(await this.expand(rest))) {
        const variable = make.globals.find(name) ?? make.define(name, { value: "", origin: "file" });
        variable.isExported = word === "export";
      }
    } else if (word === "vpath") {
      const [text, list] = splitWord(await this.expand(rest));
      make.ctx.hold(FRAME_BYTES + list.length);
      if (list !== "")
        make.searchPaths.push({ pattern: new Pattern(text), directories: words(list.replaceAll(":", " ")) });
      else make.searchPaths = make.searchPaths.filter(({ pattern }) => text !== "" && pattern.text !== text);
    } else if (/^[-s]?include$/.test(word)) {
      for (const name of await fileNames(make.ctx, await this.expand(rest)))
        await readMakefile(make, name, word !== "include");
    } else return false;
    return true;
  }

  private async readRule(raw: string): Promise<void> {
    const { make } = this;
    const stop = findSyntax(raw, ";#");
    let command = raw[stop] === ";" ? raw.slice(stop + 1) : undefined;
    let unexpanded = withoutComment(joinContinued(stop < 0 ? raw : raw.slice(0, stop)));
    if (unexpanded.trim() === "") throw make.stop("missing rule before recipe");
    // Words are expanded only up to the colon, since an assignment may follow it.
    let head = "";
    let colon = -1;
    while (colon < 0 && unexpanded !== "") {
      const at = findSyntax(unexpanded, " \t:");
      const end = at < 0 ? unexpanded.length : at + (unexpanded.startsWith("::", at) ? 2 : 1);
      const piece = await this.expand(unexpanded.slice(0, end));
      const found = piece.search(/(?<!\\):/);
      if (found >= 0) colon = head.length + found;
      head += piece;
      make.limit(head.length);
      unexpanded = unexpanded.slice(end);
    }
    if (colon < 0) {
      if (/^\s*(;|$)/.test(head)) return;
      throw make.stop(
        `missing separator${raw.startsWith(" ".repeat(8)) ? " (did you mean TAB instead of 8 spaces?)" : ""}`,
      );
    }
    const colons = head[colon + 1] === ":" ? 2 : 1;
    const isGrouped = head[colon - 1] === "&";
    const targets = await fileNames(make.ctx, head.slice(0, isGrouped ? colon - 1 : colon));
    const after = head.slice(colon + colons);
    const assignment = parseDefinition(after + unexpanded);
    if (assignment !== undefined && !assignment.modifiers.some((word) => word.endsWith("define"))) {
      if (command !== undefined) assignment.value += `;${joinContinued(command)}`;
      for (const target of targets) await this.assignFor(target, assignment);
      return;
    }
    let rest = after + (await this.expand(unexpanded));
    const semicolon = command === undefined ? findSyntax(rest, ";") : -1;
    if (semicolon >= 0) [rest, command] = [rest.slice(0, semicolon), rest.slice(semicolon + 1)];
    this.rule = { targets, colons, isGrouped, rest, place: make.place };
    if (command !== undefined) this.addToRecipe(this.rule, command);
    const goal = targets.find((name) => name.includes("%") || name[0] !== "." || name.includes("/"));
    if (goal !== undefined && !goal.includes("%") && !make.globals.find(".DEFAULT_GOAL")?.value)
      make.define(".DEFAULT_GOAL", { value: goal.replaceAll(" ", "\\ "), origin: "file" });
  }

  private async assignFor(target: string, assignment: Assignment): Promise<void> {
    const { make } = this;
    const pattern = new Pattern(target);
    const origin = originOf(assignment);
    if (pattern.suffix === undefined) {
      const own = ownScope(make, target);
      const scope =
        this.scope.kind === "local"
          ? own.withLocals([...this.scope.variables].map(([name, { value }]) => [name, value]))
          : own;
      return void (await assign(make, assignment, origin, scope, own));
    }
    const name = await this.expand(assignment.name);
    const value =
      assignment.operator[0] === ":" ? (await this.expand(assignment.value)).replaceAll("$", "$$$$") : assignment.value;
    make.ctx.hold(FRAME_BYTES + value.length);
    make.patternVariables.push({ pattern, assignment: { ...assignment, name, value }, origin });
  }
}

function originOf({ modifiers }: Assignment): Origin {
  return modifiers.includes("override") ? "override" : "file";
}

/** The two sides of `(a,b)` or `"a" "b"`, and what follows them. */
function comparedTexts(text: string): string[] | undefined {
  if (text[0] !== "(") {
    const match = /^("[^"]*"|'[^']*')\s*("[^"]*"|'[^']*')/.exec(text);
    return match ? [match[1].slice(1, -1), match[2].slice(1, -1), text.slice(match[0].length)] : undefined;
  }
  const comma = findUnnested(text, 1, "(", ",");
  const end = comma < 0 ? -1 : findUnnested(text, comma + 1, "(");
  return end < 0
    ? undefined
    : [text.slice(1, comma).trimEnd(), text.slice(comma + 1, end).trimStart(), text.slice(end + 1)];
}
