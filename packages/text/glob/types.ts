export interface GlobOptions {
  readonly extglob?: boolean;
  readonly ignoreCase?: boolean;
  /** Only a literal `/` matches a `/`. */
  readonly pathname?: boolean;
}

export interface GlobMatch {
  readonly start: number;
  readonly end: number;
}

/** A compiled shell pattern. Leading dots are not special: that rule belongs to pathname expansion. */
export interface Glob {
  /** Whether all of `text` matches. */
  test(text: string): boolean;
  /** The end of the shortest or longest match at the start of `text`, or -1. */
  prefix(text: string, longest: boolean): number;
  /** The start of the shortest or longest match at the end of `text`, or -1. */
  suffix(text: string, longest: boolean): number;
  /** The longest of the leftmost matches that start at or after `from`. */
  find(text: string, from: number): GlobMatch | null;
}
