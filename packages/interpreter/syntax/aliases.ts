// Aliases are replaced in the text, which is then parsed again, since one may hold any syntax at all.

import type { SyntaxNode } from "unbash";
import { findNode, type Line, parseScript, type Script } from "./script.js";
import { Source } from "./source.js";

interface Span {
  readonly text: string;
  readonly pos: number;
  readonly end: number;
}

const NEXT_WORD = /(?:[ \t]|\\\n)*([^\s;&|()<>]+)/y;

export function usesAliases({ source }: Script, line: Line, aliases: ReadonlyMap<string, string>): boolean {
  return source.text
    .slice(line.start, line.end)
    .split(/[\s;&|()<>`]+/)
    .some((word) => aliases.has(word));
}

/** The name of a command, or of a function that is defined as `name()`. */
function nameOf(node: SyntaxNode | undefined): Span | undefined {
  return node?.type === "Command" || (node?.type === "Function" && node.name.pos === node.pos) ? node.name : undefined;
}

class Expansion {
  /** What each alias put in, with the alias as `text`. Inside it, the same alias is not replaced again. */
  private spans: Span[] = [];
  /** The word after each of these is a candidate wherever it stands, because an alias ended in a blank. */
  private marks: number[] = [];

  constructor(
    public text: string,
    private readonly aliases: ReadonlyMap<string, string>,
  ) {}

  private isFree({ text, pos }: Span): boolean {
    return (
      this.aliases.has(text) && !this.spans.some((span) => span.text === text && span.pos <= pos && pos < span.end)
    );
  }

  private wordAfter(mark: number): Span | undefined {
    NEXT_WORD.lastIndex = mark;
    const text = NEXT_WORD.exec(this.text)?.[1];
    return text === undefined ? undefined : { text, pos: NEXT_WORD.lastIndex - text.length, end: NEXT_WORD.lastIndex };
  }

  /** Replaces the leftmost candidate, and tells whether there was one. */
  replaceNext(roots: readonly SyntaxNode[]): boolean {
    const isCandidate = (word: Span | undefined): boolean => word !== undefined && this.isFree(word);
    const name = nameOf(findNode(roots, (node) => isCandidate(nameOf(node))));
    const marked = this.marks
      .toSorted((a, b) => a - b)
      .map((mark) => this.wordAfter(mark))
      .find(isCandidate);
    if (name !== undefined && name.pos < (marked?.pos ?? Infinity)) {
      this.replace(name);
      return true;
    }
    if (marked === undefined) return false;
    this.marks = this.marks.filter((mark) => this.wordAfter(mark)?.pos !== marked.pos);
    if (this.replace(marked).trim() !== "") this.marks.push(marked.pos);
    return true;
  }

  private replace({ text, pos, end }: Span): string {
    const value = this.aliases.get(text) as string;
    const moved = (at: number): number => (at > pos ? at + value.length - text.length : at);
    this.spans = this.spans.map((span) => ({ text: span.text, pos: moved(span.pos), end: moved(span.end) }));
    this.spans.push({ text, pos, end: pos + value.length });
    this.marks = this.marks.map(moved);
    if (/[ \t]$/.test(value)) this.marks.push(pos + value.length);
    this.text = this.text.slice(0, pos) + value + this.text.slice(end);
    return value;
  }
}

/** Gives the script from `line` on, with the aliases of that line replaced. Yields the size of each text that it works on. */
export function* expandAliases(
  { source }: Script,
  line: Line,
  aliases: ReadonlyMap<string, string>,
): Generator<number, Script> {
  const expansion = new Expansion(source.text.slice(line.start), aliases);
  for (;;) {
    yield expansion.text.length;
    const script = parseScript(new Source(expansion.text, source.compiler, source.lineAt(line.start), source.counters));
    if (!expansion.replaceNext(script.lines[0]?.statements ?? [])) return script;
  }
}
