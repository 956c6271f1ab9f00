// A script as bash reads it: one line of commands at a time, so that those before a syntax error still run.

import { forEachChild, parse, type Statement, type SyntaxNode } from "unbash";
import type { ParseError } from "../errors.js";
import { firstFault } from "./faults.js";
import type { Source } from "./source.js";

/** The statements that end at one newline. */
export interface Line {
  readonly statements: Statement[];
  /** Its place in the source, with any here-documents. */
  readonly start: number;
  end: number;
  /** Set on the last line if it has a syntax error. */
  error?: ParseError;
  /** Where bash goes on after that error, if it does. */
  resumeAt?: number;
}

export interface Script {
  readonly source: Source;
  readonly lines: readonly Line[];
  /** Whether more text could complete it. */
  readonly isUnfinished: boolean;
}

/** Whether the text between two statements puts them on different lines. */
export function endsLine(gap: string): boolean {
  return /(?<!\\)\n|#.*\n/.test(gap);
}

export function parseScript(source: Source): Script {
  const { text } = source;
  const parsed = parse(text);
  const fault = firstFault(parsed, source);
  const lines: Line[] = [];
  let previousEnd = 0;
  const lineAt = (position: number): Line => {
    const last = lines.at(-1);
    if (last !== undefined && !endsLine(text.slice(previousEnd, position))) return last;
    if (last !== undefined) last.end = position;
    lines.push({ statements: [], start: position, end: text.length });
    return lines[lines.length - 1];
  };
  for (const statement of parsed.commands) {
    if (fault !== undefined && statement.pos > fault.position) break;
    lineAt(statement.pos).statements.push(statement);
    previousEnd = statement.end;
  }
  if (fault === undefined) return { source, lines, isUnfinished: false };
  // unbash may end a broken statement before the place of the error, so the last line is tried alone.
  const last = lines.at(-1);
  const isBroken =
    last !== undefined && Boolean(parse(text.slice(last.start, Math.max(fault.position, previousEnd))).errors?.length);
  const faulty = isBroken ? last : lineAt(fault.position);
  faulty.error = fault.error;
  if (fault.isInArray) faulty.resumeAt = text.indexOf("\n", fault.position) + 1 || text.length;
  return { source, lines, isUnfinished: fault.isUnfinished };
}

/** The first node, in source order, that passes the test. It looks only inside the nodes that `enters` allows. */
export function findNode(
  roots: readonly SyntaxNode[],
  test: (node: SyntaxNode) => boolean,
  enters?: (node: SyntaxNode) => boolean,
): SyntaxNode | undefined {
  for (const pending = roots.toReversed(); pending.length > 0; ) {
    const node = pending.pop() as SyntaxNode;
    if (test(node)) return node;
    // Positions inside backquotes with escapes refer to another text.
    if ((node.type === "Script" && node.source !== undefined) || enters?.(node) === false) continue;
    const children: SyntaxNode[] = [];
    forEachChild(node, (child) => children.push(child));
    for (const child of children.reverse()) pending.push(child);
  }
  return undefined;
}

/** Whether a shell that reads from a terminal or a pipe needs another line before it can run the last one. */
export function needsMoreInput({ source, lines, isUnfinished }: Script): boolean {
  if (isUnfinished || /(?<!\\)(\\\\)*\\\n$/.test(source.text)) return true;
  const isOpen = (node: SyntaxNode): boolean => node.type === "HereDoc" && node.closing === undefined;
  return source.text.includes("<<") && findNode(lines.at(-1)?.statements ?? [], isOpen) !== undefined;
}
