// As much of SQL's syntax, and of dot-commands', as the shell itself needs.

import { byteToText, encode, normalizeBytes } from "../../text/bytes.js";
import { C_CONTROLS } from "../../text/c-escapes.js";

/** Splits SQL without loss. A string or a comment that is not closed runs to the end. */
export const TOKEN =
  /\s+|--.*|\/\*[\s\S]*?(?:\*\/|$)|'[^']*'?|"[^"]*"?|`[^`]*`?|\[[^\]]*\]?|[:@$?]?[\w\x80-\uffff$]+|[\s\S]/g;

/** Within a statement, only its end matters, and the strings and comments in which a semicolon is none. */
const UNREMARKABLE = /[^;'"`[/-]*/y;
const NEXT_TOKEN = new RegExp(TOKEN, "y");

const CLOSERS = new Map([
  ["'", "'"],
  ['"', '"'],
  ["`", "`"],
  ["[", "]"],
  ["/*", "*/"],
]);

/** Tells, a line at a time, whether SQL ends at the end of a statement. */
export class Completion {
  /** Whether there has been nothing but space and comments. */
  isBlank = true;
  private state: "between" | "create" | "plain" | "trigger" | "triggerSemicolon" | "triggerEnd" = "between";
  /** What will end the string or comment that is open. */
  private closer: string | undefined = undefined;

  get isComplete(): boolean {
    return this.state === "between" && this.closer === undefined;
  }

  get isInsideToken(): boolean {
    return this.closer !== undefined;
  }

  add(line: string): void {
    const start = this.closer === undefined ? 0 : line.indexOf(this.closer) + this.closer.length;
    if (this.closer !== undefined && start < this.closer.length) return;
    this.closer = undefined;
    for (let at = this.nextPlace(line, start); at < line.length; at = this.nextPlace(line, NEXT_TOKEN.lastIndex)) {
      NEXT_TOKEN.lastIndex = at;
      const [token] = NEXT_TOKEN.exec(line) as RegExpExecArray;
      const opener = token.startsWith("/*") ? "/*" : token[0];
      const closer = CLOSERS.get(opener);
      if (closer !== undefined && !token.slice(opener.length).endsWith(closer)) this.closer = closer;
      if (opener !== "/*" && opener > " " && !token.startsWith("--")) this.advance(token);
    }
  }

  private nextPlace(line: string, at: number): number {
    if (this.state !== "plain") return at;
    UNREMARKABLE.lastIndex = at;
    UNREMARKABLE.test(line);
    return UNREMARKABLE.lastIndex;
  }

  private advance(token: string): void {
    const { state } = this;
    this.isBlank = false;
    if (state === "between" || state === "create") {
      if (/^(?:explain|create|temp|temporary)$/i.test(token)) this.state = "create";
      else if (state === "create" && /^trigger$/i.test(token)) this.state = "trigger";
      else this.state = token === ";" ? "between" : "plain";
    } else if (token === ";") this.state = state === "plain" || state === "triggerEnd" ? "between" : "triggerSemicolon";
    else if (state !== "plain")
      this.state = state === "triggerSemicolon" && /^end$/i.test(token) ? "triggerEnd" : "trigger";
  }
}

function resolveBackslashes(word: string): string {
  const resolve = (_: string, code: string): string =>
    /^[0-7]/.test(code) ? byteToText(Number.parseInt(code, 8) & 0xff) : (C_CONTROLS.get(code) ?? code);
  return normalizeBytes(word.replace(/\\([0-7]{1,3}|.)/gs, resolve));
}

/** The words of a dot-command. Backslashes are special except between single quotes. */
export function splitWords(line: string): string[] {
  const words = line.matchAll(/'([^']*)'?|"((?:[^"\\]|\\.)*)"?|(\S+)/gs);
  return Array.from(words, ([, single, double, bare]) => single ?? resolveBackslashes(double ?? bare));
}

export function quoteText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export function quoteBlob(text: string): string {
  return `X'${encode(text).toString("hex")}'`;
}

export function quoteIdentifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

const KEYWORDS = new Set(
  `abort action add after all alter always analyze and as asc attach autoincrement before begin between by cascade case
  cast check collate column commit conflict constraint create cross current current_date current_time current_timestamp
  database default deferrable deferred delete desc detach distinct do drop each else end escape except exclude exclusive
  exists explain fail filter first following for foreign from full generated glob group groups having if ignore immediate
  in index indexed initially inner insert instead intersect into is isnull join key last left like limit match
  materialized natural no not nothing notnull null nulls of offset on or order others outer over partition plan pragma
  preceding primary query raise range recursive references regexp reindex release rename replace restrict returning right
  rollback row rows savepoint select set table temp temporary then ties to transaction trigger unbounded union unique
  update using vacuum values view virtual when where window with without`.split(/\s+/),
);

export function quoteIdentifierIfNeeded(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) && !KEYWORDS.has(name.toLowerCase()) ? name : quoteIdentifier(name);
}
