// The commands that choose: `[[ ]]`, `(( ))` and `case`.

import type {
  ArithmeticCommand,
  Case,
  TestBinaryExpression,
  TestCommand,
  TestExpression,
  TestUnaryExpression,
  Word,
} from "unbash";
import { parse } from "unbash";
import { type Awaitable, andThen, each, recover, repeat } from "../../system/index.js";
import {
  compileRegex,
  escapeGlob,
  escapeRegex,
  isAsciiText,
  limitSyntax,
  normalizeBytes,
  PIECE_LENGTH,
  partOf,
  type Regex,
  splitIntoBytes,
  TextError,
} from "../../text/index.js";
import { evaluateText } from "../arithmetic/evaluate.js";
import type { Integer } from "../arithmetic/numbers.js";
import { compileTemplate } from "../arithmetic/template.js";
import { FatalError, ParseError, ShellError } from "../errors.js";
import { usesByteLocale } from "../expand/characters.js";
import { compilePattern, globCompiler, type Pattern, type ShellGlob } from "../expand/pattern.js";
import type { Text } from "../expand/segments.js";
import { compileText } from "../expand/word.js";
import { getElement, isAssociative, setList } from "../state/access.js";
import type { State } from "../state/state.js";
import { innerPieces, withTildes, wordPieces } from "../syntax/pieces.js";
import { commandText } from "../syntax/print.js";
import { Source } from "../syntax/source.js";
import { conclude, type Exec, located, setStatus } from "./flow.js";
import { BINARY_TESTS, type BinaryTest, NUMERIC_TESTS, UNARY_TESTS, type UnaryTest } from "./tests.js";
import { trace, tracing } from "./trace.js";

/** Not a real status: it lets `for ((;;))` tell an error from a false test. */
export const ARITHMETIC_FAILED = 256;

function truthStatus(value: Integer): number {
  return value === 0 ? 1 : 0;
}

function reportArithmetic(error: unknown, shell: State): number {
  if (!(error instanceof ShellError) || error instanceof FatalError) throw error;
  shell.warn(`((: ${error.message}`);
  return ARITHMETIC_FAILED;
}

export function compileArithmeticTest(text: string, source: Source): Exec {
  const evaluate = compileTemplate(text, source, (shell, expanded) => trace(shell, `(( ${expanded} ))`));
  const test: Exec = (shell) => andThen(evaluate(shell), truthStatus);
  return (shell) => recover(test, reportArithmetic, shell);
}

export function compileArithmeticCommand(node: ArithmeticCommand, source: Source): Exec {
  const test = compileArithmeticTest(node.body, source);
  const finish = (status: number, shell: State): Awaitable<number> => conclude(status === 0 ? 0 : 1, shell);
  return located({ node, source }, node.end - 1, (shell) => andThen(test(shell), finish, shell));
}

export function compileTestCommand(node: TestCommand, source: Source): Exec {
  const test = compileTest(node.expression, source, "");
  return located({ node, source }, node.end - 1, (shell) => andThen(test(shell), conclude, shell));
}

function operand(word: Word, source: Source, protect?: (text: string) => string): Text {
  return compileText(withTildes(innerPieces(word, source), "word"), protect);
}

/** `negation` is "! " directly under a `!`, for the trace. Each part gives a status: 2 for a bad regex. */
function compileTest(node: TestExpression, source: Source, negation: string): Exec {
  switch (node.type) {
    case "TestGroup":
      return compileTest(node.expression, source, negation);
    case "TestNot": {
      const isNegated = node.negations.length % 2 === 1;
      const inner = compileTest(node.operand, source, isNegated ? "! " : "");
      return isNegated ? (shell) => andThen(inner(shell), truthStatus) : inner;
    }
    case "TestLogical": {
      const parts = node.operands.map((part) => compileTest(part, source, ""));
      const isAnd = node.operator === "&&";
      const decisive = (status: number): number | undefined => ((status === 0) === isAnd ? undefined : status);
      const visit = (part: Exec, shell: State): Awaitable<number | undefined> => andThen(part(shell), decisive);
      return (shell) => andThen(each(parts, visit, shell), (status) => status ?? (isAnd ? 0 : 1));
    }
    case "TestUnary":
      return node.pos === node.operand.pos && /^!\(.*\)$/s.test(node.operand.text)
        ? compileNegatedGroup(node, source, negation)
        : compileUnary(node, source, negation);
    default:
      return compileBinary(node, source, negation);
  }
}

/** `!(…)` is a word only while `extglob` is on. */
function compileNegatedGroup(node: TestUnaryExpression, source: Source, negation: string): Exec {
  const asWord = compileUnary(node, source, negation);
  const spaced = new Source(`[[ ! ${node.operand.text.slice(1)} ]]`, source.compiler, source.lineAt(node.pos));
  const { commands, errors } = parse(spaced.text);
  const command = commands[0]?.command;
  if (errors?.length || command?.type !== "TestCommand") return asWord;
  const asGroup = compileTest(command.expression, spaced, negation);
  source.processSubstitutions += spaced.processSubstitutions;
  return (shell) => (shell.options.extglob ? asWord : asGroup)(shell);
}

function compileUnary({ operator, operand: word }: TestUnaryExpression, source: Source, negation: string): Exec {
  const text = operand(word, source);
  const test = UNARY_TESTS.get(operator) as UnaryTest;
  const show = tracing((value: string) => `[[ ${negation}${operator} ${value || "''"} ]]`);
  // The key in `-v table[$key]` has been expanded, and must not be again.
  const array = operator === "-v" ? /^(\w+)\[.*\]$/s.exec(word.text)?.[1] : undefined;
  const decide = (value: string, shell: State): Awaitable<number> => {
    if (operator === "-s") return shell.process.fs.patiently(() => (test(value, shell) ? 0 : 1));
    if (array === undefined || !isAssociative(shell, array)) return test(value, shell) ? 0 : 1;
    return getElement(shell, array, value.slice(array.length + 1, -1)) === undefined ? 1 : 0;
  };
  return (shell) => andThen(andThen(text(shell), show, shell), decide, shell);
}

type Comparison = (left: string, right: string, shell: State) => number;

function compileBinary(node: TestBinaryExpression, source: Source, negation: string): Exec {
  const { operator } = node;
  const isPattern = operator === "==" || operator === "=" || operator === "!=";
  const leftOf = operand(node.left, source);
  // A pattern that is all quoted is plain text, which may have any length.
  const isPlain = isPattern && node.right.parts?.every(({ type }) => type === "DoubleQuoted") === true;
  const protect = operator === "=~" ? markQuoted : isPattern && !isPlain ? escapeGlob : undefined;
  const usual = operand(node.right, source, protect);
  let traced = isPattern ? undefined : usual;
  const rightOf: Text = (shell) => {
    if (!shell.options.xtrace) return usual(shell);
    // The trace shows a backslash before every quoted character of a pattern.
    traced ??= operand(node.right, source, escapeEach);
    return traced(shell);
  };
  const compare = isPattern
    ? patternComparison(operator === "!=", isPlain)
    : operator === "=~"
      ? regexComparison()
      : plainComparison(node, source);
  const slowly = async (
    pendingLeft: Awaitable<string>,
    pendingRight: Awaitable<string> | undefined,
    shell: State,
  ): Promise<number> => {
    const left = await pendingLeft;
    const right = await (pendingRight ?? rightOf(shell));
    if (shell.options.xtrace)
      await trace(shell, `[[ ${negation}${left || "''"} ${operator} ${right.replaceAll(QUOTED, "\\") || "''"} ]]`);
    return compare(left, right, shell);
  };
  return (shell) => {
    const left = leftOf(shell);
    const right = typeof left === "string" && !shell.options.xtrace ? usual(shell) : undefined;
    if (typeof left !== "string" || typeof right !== "string") return slowly(left, right, shell);
    return compare(left, right, shell);
  };
}

function escapeEach(text: string): string {
  return text.length > PIECE_LENGTH ? escapeGlob(text) : text.replace(/./gsu, "\\$&");
}

function patternComparison(isNegated: boolean, isPlain: boolean): Comparison {
  const toGlob = globCompiler({ mayIgnoreCase: true, isAlwaysExtended: true });
  return (left, right, shell) => {
    shell.admit(left.length);
    const isUnescaped = isPlain && !shell.options.xtrace;
    if (isUnescaped && !shell.options.nocasematch && left.isWellFormed() && right.isWellFormed())
      return (left === right) === isNegated ? 1 : 0;
    return toGlob(isUnescaped ? escapeGlob(right) : right, shell).test(left) === isNegated ? 1 : 0;
  };
}

/** Put before a special character that was quoted. No shell string holds a NUL. */
const QUOTED = "\0";
const BRACKET_OR_QUOTED = /\\.|\0.|\[\^?(?:\0?\])?(?:\[:\w+:\]|\0.|[^\]\0])*\]/gs;

function markQuoted(text: string): string {
  return escapeRegex(text).replace(/\\(.)/gs, `${QUOTED}$1`);
}

/** Between brackets a backslash is an ordinary character, so none is put there. */
function regexText(marked: string): string {
  if (!marked.includes(QUOTED)) return marked;
  limitSyntax(marked, /./s, "the pattern");
  return marked.replace(BRACKET_OR_QUOTED, (token) => token.replaceAll(QUOTED, token[0] === QUOTED ? "\\" : ""));
}

function regexComparison(): Comparison {
  let last: { source: string; ignoreCase: boolean; bytes: boolean; regex: Regex } | undefined;
  return (subject, source, shell) => {
    const ignoreCase = shell.options.nocasematch;
    const bytes = !isAsciiText(subject) && usesByteLocale(shell);
    const left = bytes ? splitIntoBytes(subject) : subject;
    try {
      if (last?.source !== source || last.ignoreCase !== ignoreCase || last.bytes !== bytes) {
        last = {
          source,
          ignoreCase,
          bytes,
          regex: compileRegex(regexText(source), { dialect: "extended", ignoreCase, bytes }),
        };
      }
    } catch (error) {
      if (error instanceof TextError) return 2;
      throw error;
    }
    shell.admit(left.length);
    const match = last.regex.exec(left);
    const groups: string[] = [];
    for (let group = 0; match !== null && group <= last.regex.groupCount; group++)
      groups.push(partOf(left, match[group] ?? ""));
    setList(shell, "BASH_REMATCH", bytes ? groups.map(normalizeBytes) : groups);
    return match === null ? 1 : 0;
  };
}

function plainComparison({ operator, pos }: TestBinaryExpression, source: Source): Comparison {
  const numeric = NUMERIC_TESTS.get(operator);
  if (numeric === undefined) {
    const test: BinaryTest | undefined = BINARY_TESTS.get(operator);
    if (test === undefined)
      throw new ParseError(`syntax error: conditional binary operator expected`, source.lineAt(pos));
    return (left, right, shell) => (test(left, right, shell) ? 0 : 1);
  }
  return (left, right, shell) => {
    try {
      return numeric(evaluateText(shell, left), evaluateText(shell, right)) ? 0 : 1;
    } catch (error) {
      if (!(error instanceof ShellError) || error instanceof FatalError) throw error;
      shell.warn(`[[: ${error.message}`);
      return 1;
    }
  };
}

interface Arm {
  readonly patterns: readonly Pattern[];
  readonly body: Exec;
  readonly terminator: string;
}

/** One run of a `case`. */
interface Selection {
  readonly shell: State;
  readonly subject: string;
  next: number;
  fallsThrough: boolean;
  status: number;
}

function matches(pattern: Pattern, selection: Selection): Awaitable<true | undefined> {
  return andThen(pattern(selection.shell), accepts, selection);
}

function accepts(glob: ShellGlob, { subject }: Selection): true | undefined {
  return glob.test(subject) || undefined;
}

export function compileCase(node: Case, source: Source): Exec {
  const subjectOf = operand(node.word, source);
  const arms = node.items.map(
    ({ pattern, body, terminator = ";;" }): Arm => ({
      patterns: pattern.map((word) => compilePattern(wordPieces(word, source), source, { mayIgnoreCase: true })),
      body: source.compiler.statements(body.commands, source),
      terminator,
    }),
  );
  const afterBody = (flow: number, selection: Selection): number | undefined => {
    const { terminator } = arms[selection.next - 1];
    selection.status = flow;
    selection.fallsThrough = terminator === ";&";
    return flow < 0 || terminator === ";;" ? flow : undefined;
  };
  const afterMatch = (isMatch: true | undefined, selection: Selection): Awaitable<number | undefined> =>
    isMatch && andThen(arms[selection.next - 1].body(selection.shell), afterBody, selection);
  const tryArm = (selection: Selection): Awaitable<number | undefined> => {
    if (selection.next === arms.length) return setStatus(selection.status, selection.shell);
    const { patterns } = arms[selection.next++];
    return andThen(selection.fallsThrough || each(patterns, matches, selection), afterMatch, selection);
  };
  const select = (subject: string, shell: State): Awaitable<number> =>
    repeat(tryArm, { shell, subject, next: 0, fallsThrough: false, status: 0 });
  const start = (_: void, shell: State): Awaitable<number> => andThen(subjectOf(shell), select, shell);
  const command = { node, source };
  return located(command, node.pos, (shell) =>
    andThen(shell.options.xtrace ? trace(shell, commandText(command).trimEnd()) : undefined, start, shell),
  );
}
