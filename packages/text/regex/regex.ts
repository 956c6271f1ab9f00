import { splitIntoBytes } from "../bytes.js";
import { memoize } from "../cache.js";
import { limitSyntax } from "../limits.js";
import { Alphabet, isNarrow } from "./alphabet.js";
import { afterCharacter } from "./char-set.js";
import { Literal, OPERATOR } from "./literal.js";
import { Program } from "./program.js";
import type { Regex, RegexDialect, RegexMatch, RegexOptions, Replacement, Searcher } from "./types.js";
import { WordList } from "./word-list.js";

type Template = Exclude<Replacement, (match: RegexMatch) => string>;

const LAST_NATIVE_GROUP = 99;

function groupReference(group: number): string {
  return group === 0 ? "$&" : `$${String(group).padStart(2, "0")}`;
}

function nativeTemplate(template: Template, groupCount: number): string {
  if (typeof template === "string") return template.includes("$") ? template.split("$").join("$$") : template;
  let text = "";
  for (const part of template) {
    if (typeof part === "string") text += nativeTemplate(part, groupCount);
    else if (part <= groupCount) text += groupReference(part);
  }
  return text;
}

/** The text that replaces one match. */
export function expandReplacement(replacement: Replacement, match: RegexMatch): string {
  if (typeof replacement === "string") return replacement;
  if (typeof replacement === "function") return replacement(match);
  let text = "";
  for (const part of replacement) text += typeof part === "string" ? part : (match[part] ?? "");
  return text;
}

function searcherFor(source: string, options: RegexOptions, alphabet: Alphabet): Searcher {
  return (
    Literal.of(source, options) ?? WordList.of(source, options, alphabet) ?? new Program(source, options, alphabet)
  );
}

class CompiledRegex implements Regex {
  readonly groupCount: number;
  readonly groupNames: ReadonlyMap<string, number>;
  readonly required: string;
  readonly isLiteral: boolean;
  readonly isAscii: boolean;
  private readonly ascii: Searcher;
  private unicode: Searcher | undefined;
  private lastTemplate: Template = "";
  private lastNativeTemplate = "";

  constructor(
    private readonly source: string,
    private readonly options: RegexOptions,
  ) {
    const alphabet = new Alphabet(false);
    this.ascii = searcherFor(source, options, alphabet);
    this.unicode = alphabet.abridged && !options.bytes ? undefined : this.ascii;
    this.groupCount = this.ascii.groupCount;
    this.groupNames = this.ascii.groupNames;
    // An abridged class may have a single member, which then looks like a literal.
    this.required = alphabet.abridged && !source.includes(this.ascii.required) ? "" : this.ascii.required;
    this.isLiteral = this.ascii.isLiteral && !alphabet.abridged;
    this.isAscii = this.ascii.isAscii && !this.ascii.matchesEmpty;
  }

  get fastLength(): number {
    return this.ascii.fastLength;
  }

  private searcher(text: string): Searcher {
    if (this.unicode === this.ascii || isNarrow(text)) return this.ascii;
    this.unicode ??= searcherFor(this.source, this.options, new Alphabet(true));
    return this.unicode;
  }

  test(text: string): boolean {
    return this.searcher(text).test(text);
  }

  locate(text: string, from: number): number {
    return this.searcher(text).locate(text, from);
  }

  exec(text: string, from = 0): RegexMatch | null {
    return this.searcher(text).exec(text, from);
  }

  spans(text: string, from = 0): readonly number[] | null {
    return this.searcher(text).spans(text, from);
  }

  next(text: string, previous: RegexMatch): RegexMatch | null {
    const end = previous.index + previous[0].length;
    if (end >= text.length) return null;
    if (previous[0] !== "") {
      const match = this.exec(text, end);
      if (match?.[0] !== "" || match.index > end) return match;
    }
    return this.exec(text, afterCharacter(text, end));
  }

  replace(text: string, replacement: Replacement, all: boolean): string {
    const sweeper = all && typeof replacement !== "function" ? this.searcher(text).sweeper(text) : undefined;
    if (sweeper) return sweeper.replaceAll(text, this.translate(replacement as Template));
    let result = "";
    let copied = 0;
    for (let match = this.exec(text); match; match = all ? this.next(text, match) : null) {
      result += text.slice(copied, match.index) + expandReplacement(replacement, match);
      copied = match.index + match[0].length;
    }
    return result + text.slice(copied);
  }

  replaceFirstInLines(text: string, replacement: Replacement): string {
    // In the native sweep, group 0 would hold the rest of the line too.
    const isTemplate = Array.isArray(replacement) && !replacement.includes(0) && this.groupCount < LAST_NATIVE_GROUP;
    const sweeper = isTemplate ? this.searcher(text).sweeper(text, true) : undefined;
    if (isTemplate && sweeper?.replaceToLineEnds) {
      return sweeper.replaceToLineEnds(text, this.translate(replacement) + groupReference(this.groupCount + 1));
    }
    let result = "";
    let copied = 0;
    for (let match = this.exec(text); match; ) {
      result += text.slice(copied, match.index) + expandReplacement(replacement, match);
      copied = match.index + match[0].length;
      const newline = text.indexOf("\n", copied);
      match = newline < 0 ? null : this.exec(text, newline + 1);
    }
    return result + text.slice(copied);
  }

  private translate(template: Template): string {
    if (template !== this.lastTemplate) {
      this.lastTemplate = template;
      this.lastNativeTemplate = nativeTemplate(template, this.groupCount);
    }
    return this.lastNativeTemplate;
  }

  split(text: string): string[] {
    const sweeper = this.groupCount === 0 ? this.searcher(text).sweeper(text) : undefined;
    if (sweeper) return sweeper.split(text);
    const pieces: string[] = [];
    let start = 0;
    for (let match = this.exec(text); match; match = this.next(text, match)) {
      if (match[0] === "") continue;
      pieces.push(text.slice(start, match.index));
      start = match.index + match[0].length;
    }
    pieces.push(text.slice(start));
    return pieces;
  }
}

const DIALECTS: readonly RegexDialect[] = [
  "basic",
  "extended",
  "awk",
  "perl",
  "rust",
  "emacs",
  "fixed",
  "minimal",
  "old-awk",
  "posix-awk",
  "gnu-awk",
];
const compilers = new Map<number, (source: string) => Regex>();

function optionsKey(options: RegexOptions): number {
  return (
    (DIALECTS.indexOf(options.dialect) << 13) |
    (options.ignoreCase ? 8 : 0) |
    (options.multiline ? 16 : 0) |
    (options.dotAll ? 32 : 0) |
    (options.withinLines ? 64 : 0) |
    (options.patternList ? 128 : 0) |
    (options.whole ? (options.whole === "word" ? 256 : 512) : 0) |
    (options.bytes ? 4096 : 0) |
    (options.tool ? (options.tool === "grep" ? 1024 : 2048) : 0)
  );
}

/** Compiles a pattern, or throws `TextError`. The POSIX dialects find the longest of the leftmost matches. */
export function compileRegex(source: string, options: RegexOptions): Regex {
  const key = optionsKey(options);
  let compile = compilers.get(key);
  if (!compile) {
    const fixed = { ...options };
    compile = memoize((text) => new CompiledRegex(fixed.bytes ? splitIntoBytes(text) : text, fixed));
    compilers.set(key, compile);
  }
  return compile(source);
}

/** A pattern that matches just `text` in the extended, awk, perl and rust dialects. */
export function escapeRegex(text: string): string {
  limitSyntax(text, OPERATOR, "the pattern");
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
