// Aliases are replaced in the text, which is then parsed again, since one may hold any syntax at all.
import type { Command, SyntaxNode, Word } from "unbash";
import { findNode, type Line, parseScript, type Script } from "./script.js";

/** The text that an alias put in. Inside it, the same alias is not replaced again. */
interface Span {
  readonly name: string;
  readonly start: number;
  readonly end: number;
  /** Whether it ends in a blank, which makes the next word a candidate too. */
  readonly continues: boolean;
}

function candidate(
  { name, args }: Command,
  text: string,
  spans: readonly Span[],
  aliases: ReadonlyMap<string, string>,
): Word | undefined {
  const isFree = (word: Word): boolean =>
    aliases.has(word.text) &&
    !spans.some((span) => span.name === word.text && span.start <= word.pos && word.pos < span.end);
  const followsBlank = (word: Word): boolean =>
    spans.some((span) => span.continues && span.end <= word.pos && /^(\s|\\\n)*$/.test(text.slice(span.end, word.pos)));
  if (name !== undefined && isFree(name)) return name;
  return args.find((word): word is Word => word.type === "Word" && isFree(word) && followsBlank(word));
}

export function usesAliases({ source }: Script, line: Line, aliases: ReadonlyMap<string, string>): boolean {
  return source.text
    .slice(line.start, line.end)
    .split(/[\s;&|()<>`]+/)
    .some((word) => aliases.has(word));
}

/** Returns the script from `line` on, with the aliases of that line replaced. Yields the size of each text to parse. */
export function* expandAliases(
  { source }: Script,
  line: Line,
  aliases: ReadonlyMap<string, string>,
): Generator<number, Script> {
  const firstLine = source.lineAt(line.start);
  const spans: Span[] = [];
  for (let text = source.text.slice(line.start); ; ) {
    yield text.length;
    const script = parseScript(text, firstLine);
    const hasCandidate = (node: SyntaxNode): boolean =>
      node.type === "Command" && candidate(node, text, spans, aliases) !== undefined;
    const command = findNode(script.lines[0]?.statements ?? [], hasCandidate);
    if (command === undefined) return script;
    const word = candidate(command as Command, text, spans, aliases) as Word;
    const value = aliases.get(word.text) as string;
    const growth = value.length - word.text.length;
    for (const [index, span] of spans.entries()) {
      spans[index] = {
        ...span,
        start: span.start > word.pos ? span.start + growth : span.start,
        end: span.end > word.pos ? span.end + growth : span.end,
      };
    }
    spans.push({ name: word.text, start: word.pos, end: word.pos + value.length, continues: /[ \t]$/.test(value) });
    text = text.slice(0, word.pos) + value + text.slice(word.end);
  }
}
