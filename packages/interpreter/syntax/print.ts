// Commands as bash prints them, for `declare -f`, `type`, `jobs`, BASH_COMMAND and exported functions.

import type {
  AndOr,
  ArithmeticFor,
  Case,
  CommandArgument,
  CompoundList,
  HereDoc,
  If,
  PipelineNode,
  Redirection,
  TestExpression,
  WordPart,
} from "unbash";
import { singleQuote } from "../../text/index.js";
import { ansiValue } from "./pieces.js";
import { Source } from "./source.js";

export type Node = PipelineNode | AndOr | CompoundList;

export interface Printable {
  readonly node: Node;
  readonly source: Source;
}

const INDENT = "    ";

/** The three expressions of a `for ((;;))`, as written. */
export function forHeader(node: ArithmeticFor, source: Source): string[] {
  const { text } = source;
  const parts: string[] = [];
  let depth = 0;
  let from = text.indexOf("((", node.pos) + 2;
  for (let at = from; parts.length < 3 && at < node.end; at++) {
    if (depth === 0 && (text[at] === ";" || text[at] === ")")) {
      parts.push(text.slice(from, at).trimStart());
      from = at + 1;
    } else if ("({".includes(text[at])) depth++;
    else if (")}".includes(text[at])) depth--;
  }
  return parts;
}

/** What bash's parser rewrites in a word: `$'…'`, `$"…"`, `$(…)` and joined lines. */
const REWRITTEN = /\$['"(]|\\\n/;

function partsText({ text, pos, parts = [] }: { text: string; pos: number; parts?: readonly WordPart[] }): string {
  if (!REWRITTEN.test(text)) return text;
  const literal = (raw: string): string => raw.replace(/\\\n|(\\.)/gs, "$1");
  let shown = "";
  let at = pos;
  for (const part of parts) {
    shown +=
      literal(text.slice(at - pos, part.pos - pos)) + (part.type === "Literal" ? literal(part.text) : partText(part));
    at = part.end;
  }
  return shown + literal(text.slice(at - pos));
}

function partText(part: WordPart): string {
  if (part.type === "AnsiCQuoted") return singleQuote(ansiValue(part));
  if (part.type === "DoubleQuoted" || part.type === "LocaleString") return partsText(part).replace(/^\$/, "");
  const script = part.type === "CommandExpansion" && part.text.startsWith("$(") ? part.script : undefined;
  const only =
    script?.commands.length === 1 && !script.errors?.length && !script.commands[0].background
      ? script.commands[0].command
      : undefined;
  // Anything longer is shown as it was written.
  if (only === undefined || /<<|\(\(/.test(part.text) || !["Command", "Pipeline", "AndOr"].includes(only.type))
    return part.text;
  return `$(${wholeCommandText({ node: only, source: new Source(part.text) }).replace(/^\(/, " (")})`;
}

function wordText(word: CommandArgument): string {
  if (word.type === "Word") return partsText(word);
  const { value } = word;
  return (
    word.text.slice(0, value.pos - word.pos) +
    (value.type === "Word" ? partsText(value) : `(${value.elements.map(wordText).join(" ")})`)
  );
}

function testText(test: TestExpression): string {
  switch (test.type) {
    case "TestUnary":
      return `${test.operator} ${wordText(test.operand)}`;
    case "TestBinary":
      return `${wordText(test.left)} ${test.operator} ${wordText(test.right)}`;
    case "TestLogical":
      return test.operands.map(testText).join(` ${test.operator} `);
    case "TestNot":
      return "! ".repeat(test.negations.length % 2) + testText(test.operand);
    case "TestGroup":
      return `( ${testText(test.expression)} )`;
  }
}

function redirectionText(redirection: Redirection): string {
  const { descriptor, operator } = redirection;
  const usual = operator[0] === "<" ? 0 : 1;
  const fd = descriptor?.type === "FileDescriptorVariable" ? `{${descriptor.name}}` : (descriptor?.value ?? usual);
  const prefix = fd === usual ? "" : fd;
  if (redirection.type === "HereDoc") {
    const { quoted = false, value = "" } = redirection.delimiter ?? {};
    return `${prefix}${operator}${quoted ? `'${value}'` : value}`;
  }
  const target = redirection.target === undefined ? "" : wordText(redirection.target);
  if (!operator.endsWith("&")) return `${prefix}${operator} ${target}`;
  return `${/^(\d+-?|-)$/.test(target) ? fd : prefix}${target === "-" ? ">&" : operator}${target}`;
}

class Printer {
  text = "";
  private depth = 0;
  private heredocs: HereDoc[] = [];

  constructor(
    private readonly source: Source,
    /** Outside a function, bash keeps lists and groups on one line. */
    private readonly isFunction: boolean,
  ) {}

  /** Writes the bodies of the here-documents of the line so far, and tells whether there were any. */
  flushHeredocs(): boolean {
    const pending = this.heredocs.splice(0);
    if (pending.length > 0) this.text += "\n";
    for (const { body, operator, delimiter } of pending) {
      this.text += `${operator === "<<-" ? body.text.replace(/^\t+/gm, "") : body.text}${delimiter?.value}\n`;
    }
    return pending.length > 0;
  }

  private newline(): void {
    this.flushHeredocs();
    this.text += `\n${INDENT.repeat(this.depth)}`;
  }

  private terminate(): void {
    if (!this.flushHeredocs() && !this.text.endsWith("&")) this.text += ";";
  }

  private block(opening: string, body: Node, closing: string, isTerminated = true): void {
    this.text += opening;
    this.depth++;
    this.newline();
    this.print(body);
    if (isTerminated) this.terminate();
    this.depth--;
    this.newline();
    this.text += closing;
  }

  private redirections(redirects: readonly Redirection[], gap = " "): void {
    if (redirects.length > 0) this.text += gap + redirects.map(redirectionText).join(" ");
    for (const redirection of redirects) if (redirection.type === "HereDoc") this.heredocs.push(redirection);
  }

  private joined(commands: readonly Node[], operators: readonly string[]): void {
    commands.forEach((command, index) => {
      this.print(command);
      if (index < operators.length) this.text += operators[index] === "|&" ? " 2>&1 |" : ` ${operators[index]}`;
      if (index < operators.length) this.text += this.flushHeredocs() ? "  " : " ";
    });
  }

  private list({ commands }: CompoundList): void {
    commands.forEach(({ command, background }, index) => {
      this.print(command);
      if (background) this.text += " &";
      if (index === commands.length - 1) return;
      this.terminate();
      if (this.isFunction && !background) this.newline();
      else this.text += " ";
    });
  }

  private clause(keyword: string, clause: CompoundList): void {
    this.text += `${keyword} `;
    this.list(clause);
    this.terminate();
  }

  /** bash shows `elif` as an `if` inside `else`. */
  private branch(node: If): void {
    const [next, ...elif] = node.elif;
    const otherwise = next === undefined ? node.else : { ...node, ...next, type: "If" as const, elif };
    this.clause("if", node.clause);
    this.block(" then", node.then, otherwise === undefined ? "fi" : "");
    if (otherwise !== undefined) this.block("else", otherwise, "fi");
  }

  private cases({ word, items }: Case): void {
    this.text += `case ${word.text} in `;
    this.depth++;
    for (const { pattern, body, terminator = ";;" } of items) {
      this.newline();
      const opening = `${pattern.map(wordText).join(" | ")})`;
      if (body.commands.length > 0) this.block(opening, body, terminator, false);
      else this.text += `${opening}\n\n${INDENT.repeat(this.depth)}${terminator}`;
    }
    this.depth--;
    this.newline();
    this.text += "esac";
  }

  functionBody(node: Node): void {
    const inner = node.type === "Redirected" ? node.command : node;
    if (inner.type !== "BraceGroup") this.block("{ ", node, "}", false);
    else this.block("{ ", inner.body, "}", false);
    if (inner.type === "BraceGroup" && node.type === "Redirected") this.redirections(node.redirects);
  }

  /** The first line of a loop or `case`, which is what the DEBUG trap and xtrace show of it. */
  heading(node: Node): string | undefined {
    if (node.type === "Case") return `case ${node.word.text} in `;
    if (node.type !== "For" && node.type !== "Select") return undefined;
    return `${node.type.toLowerCase()} ${node.name.text} in ${node.wordlist?.map(wordText).join(" ") ?? '"$@"'}`;
  }

  print(node: Node): void {
    switch (node.type) {
      case "Command": {
        const assignments = node.prefix.filter((item) => item.type === "Assignment");
        const words = [...assignments, ...(node.name ? [node.name] : []), ...node.args];
        this.text += words.map(wordText).join(" ");
        return this.redirections(node.redirects, words.length > 0 ? " " : "");
      }
      case "Pipeline":
        for (const prefix of node.prefixes)
          this.text += prefix.type === "Negation" ? "! " : prefix.posix ? "time -p " : "time ";
        return this.joined(node.commands, node.operators);
      case "AndOr":
        return this.joined(node.commands, node.operators);
      case "CompoundList":
        return this.list(node);
      case "Redirected":
        this.print(node.command);
        return this.redirections(node.redirects);
      case "If":
        return this.branch(node);
      case "Case":
        return this.cases(node);
      case "While":
        this.clause(node.kind, node.clause);
        return this.block(" do", node.body, "done");
      case "For":
      case "Select":
        this.text += `${this.heading(node)};`;
        this.newline();
        return this.block("do", node.body, "done");
      case "ArithmeticFor":
        this.text += `for ((${forHeader(node, this.source)
          .map((part) => part || "1")
          .join("; ")}))`;
        this.newline();
        return this.block("do", node.body, "done");
      case "BraceGroup":
        if (this.isFunction) return this.functionBody(node);
        this.clause("{", node.body);
        this.text += " }";
        return;
      case "Subshell":
        this.text += "( ";
        this.list(node.body);
        this.flushHeredocs();
        this.text += " )";
        return;
      case "Function":
        this.text += `function ${node.name.text} () `;
        this.newline();
        return this.functionBody(node.body);
      case "Coproc":
        this.text += node.body.type === "Command" ? "coproc " : `coproc ${node.name?.text ?? "COPROC"} `;
        return this.print(node.body);
      case "TestCommand":
        this.text += `[[ ${testText(node.expression)} ]]`;
        return;
      case "ArithmeticCommand":
        this.text += `((${node.body}))`;
    }
  }
}

export function wholeCommandText({ node, source }: Printable): string {
  const printer = new Printer(source, false);
  printer.print(node);
  printer.flushHeredocs();
  return printer.text;
}

/** The value of BASH_COMMAND. */
export function commandText(command: Printable): string {
  return new Printer(command.source, false).heading(command.node) ?? wholeCommandText(command);
}

function bodyText({ node, source }: Printable): string {
  const printer = new Printer(source, true);
  printer.functionBody(node);
  printer.flushHeredocs();
  return printer.text;
}

export function functionText(name: string, body: Printable): string {
  return `${name} () \n${bodyText(body)}\n`;
}

export function exportedFunctionText(body: Printable): string {
  return `() ${bodyText(body)}`;
}
