// The small pieces of make's syntax: words, % patterns, references and assignments.

export function words(text: string): string[] {
  return text.match(/[^ \t-\r]+/g) ?? [];
}

/** Words in which a backslash quotes a blank, a colon or a bar. */
export function quotedWords(text: string): string[] {
  return text.includes("\\")
    ? words(text.replace(/\\[ \t]/g, "\0")).map((word) => word.replaceAll("\0", " ").replace(/\\([:|])/g, "$1"))
    : words(text);
}

/** make knows `./a` as `a`. */
export function plainName(name: string): string {
  const prefix = /^(\.\/+){1,99}/.exec(name)?.[0] ?? "";
  return name.slice(prefix.length) || name;
}

/** The directory with its slash, which may be empty, and the rest. */
export function splitDirectory(name: string): [string, string] {
  const end = name.lastIndexOf("/") + 1;
  return [name.slice(0, end), name.slice(end)];
}

function backslashesBefore(text: string, at: number): number {
  let start = at;
  while (text[start - 1] === "\\") start--;
  return at - start;
}

/** Text with at most one wildcard, which is its first unquoted `%`. */
export class Pattern {
  readonly prefix: string = "";
  /** Undefined if there is no wildcard. */
  readonly suffix: string | undefined;

  constructor(readonly text: string) {
    let from = 0;
    for (let at = text.indexOf("%"); at >= 0; at = text.indexOf("%", from)) {
      const quotes = backslashesBefore(text, at);
      this.prefix += text.slice(from, at - Math.ceil(quotes / 2));
      from = at + 1;
      if (quotes % 2 === 0) {
        this.suffix = text.slice(from);
        return;
      }
      this.prefix += "%";
    }
    this.prefix += text.slice(from);
  }

  /** What the wildcard stands for, if the word matches. */
  stem(word: string): string | undefined {
    const { prefix, suffix } = this;
    if (suffix === undefined) return word === prefix ? "" : undefined;
    const fits = word.length >= prefix.length + suffix.length && word.startsWith(prefix) && word.endsWith(suffix);
    return fits ? word.slice(prefix.length, word.length - suffix.length) : undefined;
  }

  fill(stem: string): string {
    return this.suffix === undefined ? this.prefix : this.prefix + stem + this.suffix;
  }
}

export const CLOSERS: Readonly<Record<string, string | undefined>> = { "(": ")", "{": "}" };

/** The first of `stops` that is not inside brackets of the kind `opener`, or -1. */
export function findUnnested(text: string, from: number, opener: string, stops = CLOSERS[opener] as string): number {
  const closer = CLOSERS[opener];
  for (let at = from, depth = 0; at < text.length; at++) {
    if (depth <= 0 && stops.includes(text[at])) return at;
    if (text[at] === opener) depth++;
    else if (text[at] === closer) depth--;
  }
  return -1;
}

/** The last position of the reference whose `$` is at `at`. */
function referenceEnd(text: string, at: number): number {
  const end = CLOSERS[text[at + 1]] ? findUnnested(text, at + 2, text[at + 1]) : at + 1;
  return end < 0 ? text.length : end;
}

/** The first of `stops` that is neither quoted nor inside a reference, or -1. */
export function findSyntax(text: string, stops: string, from = 0): number {
  for (let at = from; at < text.length; at++) {
    if (text[at] === "$") at = referenceEnd(text, at);
    else if (stops.includes(text[at]) && backslashesBefore(text, at) % 2 === 0) return at;
  }
  return -1;
}

export function withoutComment(line: string): string {
  let kept = "";
  let from = 0;
  for (let at = line.includes("#") ? 0 : line.length; at < line.length; at++) {
    if (line[at] === "$") at = referenceEnd(line, at);
    else if (line[at] === "#") {
      const quotes = backslashesBefore(line, at);
      kept += line.slice(from, at - Math.ceil(quotes / 2));
      if (quotes % 2 === 0) return kept;
      from = at;
    }
  }
  return kept + line.slice(from);
}

/** Outside recipes, a line break and the blanks around it are one space. */
export function joinContinued(line: string): string {
  if (!line.includes("\\\n")) return line;
  const parts = line.split("\\\n");
  const last = parts.pop() as string;
  const trimmed = parts.map((part, index) => (index === 0 ? part.trimEnd() : part.trim()));
  return [...trimmed.filter((part, index) => index === 0 || part !== ""), last.trimStart()].join(" ");
}

/** Divides a text at each newline that no backslash continues. */
export function* logicalLines(text: string): Generator<string> {
  let start = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) {
    if (backslashesBefore(text, at) % 2 === 1) continue;
    yield text.slice(start, at);
    start = at + 1;
  }
  if (start < text.length) yield text.slice(start);
}

/** The first word, and what follows the blanks after it. */
export function splitWord(text: string): [string, string] {
  const [matched, word] = /^\s*(\S*)\s*/.exec(text) as RegExpExecArray;
  return [word, text.slice(matched.length)];
}

export interface Assignment {
  name: string;
  operator: string;
  value: string;
  /** Among export, override, private, define and undefine. */
  modifiers: string[];
}

export function parseAssignment(text: string): Assignment | undefined {
  const stop = findSyntax(text, "=:");
  const found = stop < 0 ? undefined : /^:{0,2}=/.exec(text.slice(stop, stop + 3))?.[0];
  if (found === undefined) return undefined;
  const start = found === "=" && /[+?!]/.test(text[stop - 1] ?? "") ? stop - 1 : stop;
  const name = text.slice(0, start).trim();
  const end = stop + found.length;
  if (findSyntax(name, " \t") >= 0) return undefined;
  return { name, operator: text.slice(start, end), value: text.slice(end).trimStart(), modifiers: [] };
}

/** An assignment as a makefile has it, perhaps after modifiers. */
export function parseDefinition(text: string): Assignment | undefined {
  const modifiers: string[] = [];
  for (let rest = text; modifiers.length < 4; ) {
    const assignment = parseAssignment(rest);
    if (assignment !== undefined) return { ...assignment, modifiers };
    const [word, after] = splitWord(rest);
    modifiers.push(word);
    if (word === "define" || word === "undefine")
      return { name: after.trim(), operator: "=", value: "", ...parseAssignment(after), modifiers };
    if (word !== "export" && word !== "override" && word !== "private") break;
    rest = after;
  }
  return undefined;
}
