import { compileGlob, compileRegex, type Regex, type RegexOptions } from "../../text/index.js";

export type Test = (text: string) => boolean;

export interface Span {
  readonly start: number;
  readonly end: number;
}

export const dialectOptions = {
  extendedRegexp: { short: "E", help: "patterns are extended regular expressions" },
  fixedStrings: { short: "F", help: "patterns are plain text" },
  perlRegexp: { short: "P", help: "patterns are Perl-style regular expressions" },
} as const;

export function dialectOf(flags: Record<keyof typeof dialectOptions, boolean>): RegexOptions["dialect"] {
  return flags.fixedStrings ? "fixed" : flags.perlRegexp ? "perl" : flags.extendedRegexp ? "extended" : "basic";
}

export function extendedRegex(source: string): Regex {
  return compileRegex(source, { dialect: "extended" });
}

/** Every match that is not empty. */
export function findAll(regex: Regex, text: string): Span[] {
  const spans: Span[] = [];
  for (let match = regex.exec(text); match !== null; match = regex.next(text, match)) {
    if (match[0] !== "") spans.push({ start: match.index, end: match.index + match[0].length });
  }
  return spans;
}

/** With `pathname`, wildcards stop at slashes, and `**` between slashes stands for any number of directories. */
export function compileWildcard(pattern: string, options: { pathname?: boolean; ignoreCase?: boolean } = {}): Test {
  const parts = pattern.replace(/(^|\/)\*\*$/, "$1**/*").split("/");
  if (!options.pathname || !parts.includes("**")) {
    const glob = compileGlob(pattern, options);
    return (text) => glob.test(text);
  }
  const globs = parts.map((part) => (part === "**" ? undefined : compileGlob(part, options)));
  return (text) => {
    const names = text.split("/");
    let consumed = [0];
    for (const glob of globs) {
      const [least] = consumed;
      if (glob === undefined) consumed = Array.from({ length: names.length - least }, (_, more) => least + more);
      else consumed = consumed.filter((at) => at < names.length && glob.test(names[at])).map((at) => at + 1);
    }
    return consumed.includes(names.length);
  };
}

/** With no patterns, everything matches. */
export function anyWildcard(patterns: readonly string[], ignoreCase = false): Test {
  const tests = patterns.map((pattern) => compileWildcard(pattern, { ignoreCase }));
  return (text) => tests.length === 0 || tests.some((test) => test(text));
}
