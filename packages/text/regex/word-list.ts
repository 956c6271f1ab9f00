// A long list of plain words, as in `grep -Ff ids`, is looked up by hash. Compiling it as a pattern would take too long.
import type { Alphabet } from "./alphabet.js";
import { type CharSet, changeCase, contains, pointBefore } from "./char-set.js";
import { searchEffort, tooCostly } from "./effort.js";
import { OPERATOR } from "./literal.js";
import { toMatch } from "./program.js";
import type { RegexMatch, RegexOptions, Searcher } from "./types.js";

const SHORTEST_LIST = 4096;
const LONGEST_KEY = 8;
const MOST_STEPS = 20_000_000;

function lowerCase(text: string): string {
  const lower = text.toLowerCase();
  if (lower.length === text.length && !lower.includes("ς")) return lower;
  const fold = (letter: string): number => changeCase(changeCase(letter.codePointAt(0) as number, true), false);
  return Array.from(text, (letter) => String.fromCodePoint(fold(letter))).join("");
}

export class WordList implements Searcher {
  readonly groupCount = 0;
  readonly groupNames = new Map<string, number>();
  readonly required = "";
  readonly isLiteral = false;
  readonly isAscii = false;
  readonly matchesEmpty = false;
  readonly fastLength = 1024;
  private readonly words: ReadonlySet<string>;
  /** For the hash of each word's first `keyLength` units, the lengths of the words that start so, longest first. */
  private readonly lengths = new Map<number, number[]>();
  private readonly keyLength: number;
  private readonly wordCharacters: CharSet | undefined;
  private lastText = "";
  private lastFolded = "";

  private constructor(
    words: readonly string[],
    private readonly options: RegexOptions,
    alphabet: Alphabet,
  ) {
    this.words = new Set(words);
    this.wordCharacters = options.whole === "word" ? alphabet.word : undefined;
    this.keyLength = words.reduce((least, word) => Math.min(least, word.length || least), LONGEST_KEY);
    for (const word of options.whole === "line" ? [] : words) {
      const key = this.hash(word, 0);
      const lengths = this.lengths.get(key);
      if (!lengths) this.lengths.set(key, [word.length]);
      else if (!lengths.includes(word.length))
        this.lengths.set(
          key,
          [...lengths, word.length].sort((a, b) => b - a),
        );
    }
  }

  static of(source: string, options: RegexOptions, alphabet: Alphabet): WordList | undefined {
    if (!options.patternList || source.length < SHORTEST_LIST || !source.isWellFormed()) return undefined;
    if (options.dialect !== "fixed" && OPERATOR.test(source)) return undefined;
    return new WordList((options.ignoreCase ? lowerCase(source) : source).split("\n"), options, alphabet);
  }

  sweeper(): undefined {}

  test(text: string): boolean {
    return this.spans(text, 0) !== null;
  }

  locate(text: string, from: number): number {
    return this.spans(text, from)?.[0] ?? -1;
  }

  exec(text: string, from: number): RegexMatch | null {
    const spans = this.spans(text, from);
    return spans && toMatch(text, spans);
  }

  spans(text: string, from: number): number[] | null {
    if (this.options.ignoreCase && text !== this.lastText) this.lastFolded = lowerCase(text);
    this.lastText = text;
    const subject = this.options.ignoreCase ? this.lastFolded : text;
    return this.options.whole === "line" ? this.findLine(subject, from) : this.findWord(subject, from);
  }

  private hash(text: string, start: number): number {
    let hash = 0;
    for (let at = start; at < start + this.keyLength; at++) hash = (Math.imul(hash, 131) + text.charCodeAt(at)) | 0;
    return hash & 0x3fffffff;
  }

  private findLine(text: string, from: number): number[] | null {
    if (!this.options.withinLines) return from === 0 && this.words.has(text) ? [0, text.length] : null;
    for (let start = from; start <= text.length; ) {
      const newline = text.indexOf("\n", start);
      const end = newline < 0 ? text.length : newline;
      if ((start === 0 || text[start - 1] === "\n") && this.words.has(text.slice(start, end))) return [start, end];
      start = end + 1;
    }
    return null;
  }

  private findWord(text: string, from: number): number[] | null {
    const letters = this.wordCharacters;
    const mayEnd = (end: number): boolean => !letters || !contains(letters, text.codePointAt(end) ?? -1);
    const hasEmpty = this.words.has("");
    for (let start = from, steps = 0; start <= text.length; start++) {
      if (letters && start > 0 && contains(letters, pointBefore(text, start))) continue;
      const lengths = this.lengths.get(this.hash(text, start));
      for (let index = 0; lengths && index < lengths.length; index++) {
        const end = start + lengths[index];
        if (end <= text.length && mayEnd(end) && this.words.has(text.slice(start, end))) return [start, end];
        steps += 16 + lengths[index];
        if (steps > MOST_STEPS / 100) searchEffort.wasHeavy = true;
        if (steps > MOST_STEPS) throw tooCostly();
      }
      if (hasEmpty && mayEnd(start)) return [start, start];
    }
    return null;
  }
}
