// A simple command: expand the words, bind the assignments before them, redirect, and dispatch.

import type { Assignment, Command, CommandArgument } from "unbash";
import { parse } from "unbash";
import { type Awaitable, andThen, each, ensure } from "../../system/index.js";
import { joinPieces, type Pieces, singleQuoted } from "../../text/index.js";
import { isSpecialBuiltin } from "../builtins/builtin.js";
import { ShellError } from "../errors.js";
import {
  addWord,
  compileFields,
  compileWord,
  expandWords,
  type FieldSource,
  looksLikeAssignment,
  singleField,
} from "../expand/fields.js";
import type { Text } from "../expand/segments.js";
import { FieldSink } from "../expand/sinks.js";
import { compileText } from "../expand/word.js";
import { convert, getScalar, isAssociative, resolve, storeScalar } from "../state/access.js";
import { noteChange } from "../state/special-variables.js";
import type { State } from "../state/state.js";
import { EXPORTED, PERSISTS, READONLY, WATCHED } from "../state/variables.js";
import { parseBraces } from "../syntax/braces.js";
import { checkParenthesis } from "../syntax/faults.js";
import { textPieces } from "../syntax/pieces.js";
import type { Source } from "../syntax/source.js";
import {
  type ArrayItem,
  compileArrayItems,
  compileAssignment,
  compileTracedValue,
  compileValue,
} from "./assignment.js";
import type { Role } from "./compile.js";
import { type Call, dispatch } from "./dispatch.js";
import { conclude, concludeUntrapped, type Exec, exitWith, located, noteFailure, setStatus } from "./flow.js";
import { compileRedirections, type Redirector } from "./redirect.js";
import { tracePieces, traceWords } from "./trace.js";

/** Collects a declaration's arguments. The `(…)` of one is kept aside, under the index of its `name=`. */
class DeclarationSink extends FieldSink {
  arrays: Map<number, ArrayItem[]> | undefined = undefined;
}

function compileDeclared(node: Assignment, source: Source, isDeclaration: boolean): FieldSource {
  const { value, name, index, append } = node;
  const subscript = compileText(textPieces(index?.text ?? "", source));
  const head: Text = (shell) =>
    index === undefined
      ? `${name}${append ? "+" : ""}=`
      : andThen(subscript(shell), (key) => `${name}[${key}]${append ? "+" : ""}=`);
  if (value.type === "Word" || !isDeclaration) {
    const text =
      value.type === "Word"
        ? compileValue(value, source)
        : compileText(textPieces(source.text.slice(value.pos, value.end), source));
    const whole = singleField((shell) => andThen(head(shell), (start) => andThen(text(shell), (rest) => start + rest)));
    if (value.type !== "Word" || parseBraces(value) === undefined) return whole;
    const braced = compileWord({ ...value, type: "Word", text: node.text, pos: node.pos, parts: value.parts }, source);
    return (sink) => addWord(sink.shell.options.braceexpand ? braced : whole, sink);
  }
  const items = compileArrayItems(value, source);
  return (sink) => {
    const { shell, fields } = sink;
    const isForAssociative =
      fields.some((field) => /^-\w*A/.test(field)) ||
      (!fields.some((field) => /^-\w*a/.test(field)) && isAssociative(shell, name));
    return andThen(items(shell, isForAssociative), (expanded) =>
      andThen(head(shell), (start) => {
        const declaration = sink as DeclarationSink;
        declaration.arrays ??= new Map();
        declaration.arrays.set(fields.length, expanded);
        sink.add(start);
      }),
    );
  };
}

interface Binding {
  readonly name: string;
  readonly append: boolean;
  readonly value: Text;
  readonly subscript: string | undefined;
}

function compileBinding(node: Assignment, source: Source): Binding {
  const { name, value, index, append = false } = node;
  const text =
    value.type === "Word" ? compileTracedValue(node, value, source) : () => source.text.slice(value.pos, value.end);
  return { name, append, value: text, subscript: index?.text };
}

/** The bindings of `name=value command` while it runs. */
class Bound {
  private readonly values: [name: string, value: string][] = [];
  private isInForce = false;

  constructor(
    readonly shell: State,
    private readonly persists: boolean,
  ) {}

  add({ name: given, append, subscript }: Binding, text: string): void {
    const { shell } = this;
    const name = resolve(shell, given)?.name ?? given;
    const flags = shell.variables.find(name)?.flags ?? 0;
    if (subscript !== undefined) shell.warn(`\`${name}[${subscript}]': not a valid identifier`);
    else if (flags & READONLY && shell.options.posix) throw new ShellError(`${name}: readonly variable`);
    else if (flags & READONLY) shell.warn(`${name}: readonly variable`);
    else {
      const value = append ? convert(shell, flags, text, getScalar(shell, name)) : text;
      this.values.push([name, value]);
      this.bind(name, value);
    }
  }

  private bind(name: string, value: string): void {
    const { variables } = this.shell;
    const variable = variables.editIn(name, variables.scope);
    variable.flags |= EXPORTED | (this.persists ? PERSISTS : 0);
    variables.exportVersion++;
    storeScalar(this.shell, name, variable, value, false);
  }

  enter(): void {
    if (this.isInForce) return;
    this.isInForce = true;
    this.shell.variables.enterScope("command");
    for (const [name, value] of this.values) this.bind(name, value);
  }

  leave(): void {
    if (!this.isInForce) return;
    this.isInForce = false;
    const { shell } = this;
    shell.variables.leaveScope();
    for (const [name] of this.values) if ((shell.variables.find(name)?.flags ?? 0) & WATCHED) noteChange(shell, name);
  }
}

function expandBinding(binding: Binding, bound: Bound): Awaitable<void> {
  return andThen(binding.value(bound.shell), (text) => bound.add(binding, text));
}

function leave(bound: Bound): void {
  bound.leave();
}

type Run = (call: Call, shell: State) => Awaitable<number>;

function withBindings(bindings: readonly Binding[], redirect: Redirector | undefined): Run {
  return (call, shell) => {
    const run = (bound: Bound): Awaitable<number> => {
      bound.enter();
      return andThen(each(bindings, expandBinding, bound), () => traceAndRun(call, shell, redirect, bound));
    };
    return ensure(run, leave, new Bound(shell, shell.options.posix && isSpecialBuiltin(shell, call.argv[0])));
  };
}

function traceAndRun(call: Call, shell: State, redirect: Redirector | undefined, bound?: Bound): Awaitable<number> {
  if (!shell.options.xtrace)
    return redirect === undefined ? dispatch(call, shell) : redirectAndRun(call, shell, redirect, bound);
  return runTraced(call, shell, redirect, bound);
}

function* quotedItem(item: ArrayItem): Pieces {
  if (typeof item !== "string") {
    yield "[";
    yield* singleQuoted(item.key);
    yield item.append ? "]+=" : "]=";
  }
  yield* singleQuoted(typeof item === "string" ? item : item.value);
}

function* quotedList(items: readonly ArrayItem[]): Pieces {
  yield "(";
  yield* joinPieces(items, quotedItem, " ");
  yield ")";
}

function runTraced(call: Call, shell: State, redirect: Redirector | undefined, bound?: Bound): Awaitable<number> {
  const shown = call.argv.map((word, index) => (call.arrays?.has(index) ? word.replace(/\+?=$/, "") : word));
  const lists = [...(call.arrays ?? [])];
  const before = each(lists, ([index, items]) => tracePieces(shell, quotedList(items), call.argv[index]), undefined);
  return andThen(
    andThen(before, () => traceWords(shell, shown)),
    () => (redirect === undefined ? dispatch(call, shell) : redirectAndRun(call, shell, redirect, bound)),
  );
}

function redirectAndRun(call: Call, shell: State, redirect: Redirector, bound?: Bound): Awaitable<number> {
  // The words of redirections do not see the bindings.
  bound?.leave();
  const running = redirect(shell, (redirected) => {
    bound?.enter();
    call.redirected = redirected;
    return dispatch(call, shell);
  });
  return andThen(
    running,
    (status) =>
      status ??
      (shell.options.posix && isSpecialBuiltin(shell, call.argv[0])
        ? exitWith(shell, 1)
        : shell.process.settleStatus(1)),
  );
}

/** What is left when no word is: the assignments last, and the redirections are made and undone. */
function compileBare(assignments: readonly Assignment[], redirect: Redirector | undefined, source: Source): Exec {
  const steps = assignments.map((node) => compileAssignment(node, source));
  const [only] = steps;
  const runStep = (step: typeof only, shell: State): Awaitable<void> => step(shell);
  const finish = (_: unknown, shell: State): Awaitable<number> => {
    shell.lastArgument = "";
    if (redirect === undefined) return shell.substitutionStatus;
    return andThen(
      redirect(shell, ({ shell: { substitutionStatus } }) => substitutionStatus),
      (status) => status ?? shell.process.settleStatus(1),
    );
  };
  return (shell) => andThen(steps.length === 1 ? only(shell) : each(steps, runStep, shell), finish, shell);
}

const DECLARATIONS = new Set(["declare", "typeset", "local", "export", "readonly"]);

/** Where bash's parser is when it notes a command's line: it reads one word ahead, except after an assignment. */
function linePosition({ prefix, name, args, pos }: Command): number {
  const last = prefix[0] ?? args[0] ?? name;
  return last === undefined || last.type === "HereDoc" ? pos : last.end - 1;
}

/** The command as `set -k` reads it, with every assignment among its words moved to the front. */
function withKeywords(node: Command, isKeyword: (word: CommandArgument) => boolean): Command {
  const assignments = node.args.filter(isKeyword).flatMap(({ pos, text }) => {
    const { command } = parse(" ".repeat(pos) + text).commands[0];
    return command.type === "Command" ? command.prefix : [];
  });
  const { type, pos, end, name, redirects, suffix } = node;
  return {
    type,
    pos,
    end,
    name,
    redirects,
    suffix,
    prefix: [...node.prefix, ...assignments],
    args: node.args.filter((word) => !isKeyword(word)),
  };
}

export function compileSimple(node: Command, source: Source, role: Role): Exec {
  checkParenthesis(node, source);
  const usual = compileAsWritten(node, source, role);
  const isKeyword = (word: CommandArgument): boolean => word.type === "Word" && looksLikeAssignment(word.text);
  if (!node.args.some(isKeyword)) return usual;
  let rearranged: Exec | undefined;
  return (shell) => {
    if (!shell.options.keyword) return usual(shell);
    rearranged ??= source.compiler.command(withKeywords(node, isKeyword), source, role);
    return rearranged(shell);
  };
}

function recordStatus(status: number, shell: State): number {
  if (status >= 0) shell.pipeStatus = status;
  noteFailure(shell, status);
  return setStatus(status, shell);
}

function compileAsWritten(node: Command, source: Source, role: Role): Exec {
  const isLast = role === "forked";
  const isDeclaration = DECLARATIONS.has(node.name?.text ?? "");
  const words = [...(node.name === undefined ? [] : [node.name]), ...node.args].map((word) =>
    word.type === "Word" ? compileWord(word, source) : compileDeclared(word, source, isDeclaration),
  );
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  const redirect = node.redirects.length === 0 ? undefined : compileRedirections(node.redirects, source);
  const body =
    words.length === 0
      ? compileBare(assignments, redirect, source)
      : compileCall(words, assignments, redirect, source, isLast, isDeclaration);
  const run: Exec = (shell) => {
    const finish = role !== "plain" ? recordStatus : shell.traps.ERR === undefined ? concludeUntrapped : conclude;
    shell.substitutionStatus = 0;
    return andThen(body(shell), finish, shell);
  };
  return located({ node, source }, linePosition(node), run, !isLast);
}

function compileCall(
  words: readonly FieldSource[],
  assignments: readonly Assignment[],
  redirect: Redirector | undefined,
  source: Source,
  isLast: boolean,
  isDeclaration: boolean,
): Exec {
  const bindings = assignments.map((node) => compileBinding(node, source));
  const run: Run =
    bindings.length > 0 ? withBindings(bindings, redirect) : (call, shell) => traceAndRun(call, shell, redirect);
  let bare: Exec | undefined;
  const start = (argv: string[], shell: State, arrays?: Call["arrays"]): Awaitable<number> => {
    if (argv.length > 0) return run({ argv, arrays, isLast, redirected: undefined }, shell);
    bare ??= compileBare(assignments, redirect, source);
    return bare(shell);
  };
  if (!isDeclaration) {
    const fields = compileFields(words);
    return (shell) => andThen(fields(shell), start, shell);
  }
  const declare = (argv: string[], sink: DeclarationSink): Awaitable<number> => start(argv, sink.shell, sink.arrays);
  return (shell) => {
    const sink = new DeclarationSink(shell);
    return andThen(expandWords(words, sink), declare, sink);
  };
}
