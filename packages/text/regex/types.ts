/** `rust` is ripgrep's: `perl` with Unicode classes, and without look-around and back-references. */
export type RegexDialect = PosixDialect | "perl" | "rust" | "fixed";
/** `awk` is the language's own. Those after it are the C library's, which `find -regextype` chooses among. */
export type PosixDialect = "basic" | "extended" | "awk" | "emacs" | "minimal" | "old-awk" | "posix-awk" | "gnu-awk";

export interface RegexOptions {
  readonly dialect: RegexDialect;
  readonly ignoreCase?: boolean;
  /** As sed's `M`: `^` and `$` also match at newlines, which `.` and `[^x]` do not match. */
  readonly multiline?: boolean;
  /** Lets `.` match a newline in the `perl`, `rust` and `emacs` dialects. In the others it does anyway. */
  readonly dotAll?: boolean;
  /** The subject is many lines, and each is searched as if it were alone. */
  readonly withinLines?: boolean;
  /** Each line of the source is a pattern, and any of them may match. */
  readonly patternList?: boolean;
  /** A match must be a whole word, or a whole line. */
  readonly whole?: "word" | "line";
  /** The C locale: subjects have been through `splitIntoBytes`, and the source is read in the same way. */
  readonly bytes?: boolean;
  /** These tools each have their own view of a misplaced operator. The default is that of `regcomp`. */
  readonly tool?: "grep" | "sed";
}

/** The matched text, then each group's, which is undefined if the group took no part. */
export interface RegexMatch extends ReadonlyArray<string | undefined> {
  readonly 0: string;
  readonly index: number;
}

/** Literal text; pieces of literal text and group numbers, 0 being the whole match; or a function of the match. */
export type Replacement = string | readonly (string | number)[] | ((match: RegexMatch) => string);

/** A compiled pattern. Any search throws `TextError` if it cannot finish in a moment. */
export interface Regex {
  readonly groupCount: number;
  readonly groupNames: ReadonlyMap<string, number>;
  /** Text that every match contains, perhaps empty. */
  readonly required: string;
  /** Whether a match is just `required`. */
  readonly isLiteral: boolean;
  /** Whether it looks only for ASCII characters, and so matches undecoded bytes just when it matches their text. */
  readonly isAscii: boolean;
  test(text: string): boolean;
  /** Some position in the first match at or after `from`, its end included, or -1. Cheaper than `exec`. */
  locate(text: string, from: number): number;
  /** The first match that starts at or after `from`. Anchors and boundaries still see the text before it. */
  exec(text: string, from?: number): RegexMatch | null;
  /** As `exec`, but positions: group n runs from element 2n to element 2n + 1, which are -1 if it took no part. */
  spans(text: string, from?: number): readonly number[] | null;
  /** The match after `previous`. As in sed and awk, an empty match never touches the one before it. */
  next(text: string, previous: RegexMatch): RegexMatch | null;
  /** Replaces the first match, or all of them. */
  replace(text: string, replacement: Replacement, all: boolean): string;
  /** Replaces the first match in each line, for a pattern that was compiled `withinLines`. */
  replaceFirstInLines(text: string, replacement: Replacement): string;
  /** The pieces between the matches that are not empty. */
  split(text: string): string[];
  /** The length up to which a subject is searched at full speed, whatever it holds. */
  readonly fastLength: number;
}

/** Handles every match in a text with one call into the engine. Templates are those of `String.prototype.replace`. */
export interface Sweeper {
  replaceAll(text: string, template: string): string;
  /** `replaceAll` for matches that take in the rest of their line, as a group after the pattern's own. */
  replaceToLineEnds?(text: string, template: string): string;
  split(text: string): string[];
}

/** What a Regex is built on. */
export interface Searcher extends Omit<Regex, "next" | "replace" | "replaceFirstInLines" | "split"> {
  readonly matchesEmpty: boolean;
  /** Undefined unless one is sure to find the very matches that are wanted in `text`, and soon. */
  sweeper(text: string, takesFirstInLines?: boolean): Sweeper | undefined;
}
