import { memoize } from "../../../kit/low-level.js";
import { fatal, refuse } from "../errors.js";
import type { Session } from "../session.js";

export type Scope = "system" | "global" | "local" | "worktree" | "command";

export interface ConfigEntry {
  /** With the section and the name in lower case. */
  readonly key: string;
  /** Null for a name with no `=`, which means true. */
  readonly value: string | null;
  readonly scope: Scope;
  readonly file?: string;
}

/** A section header, or a setting if it has a name, and the span of text that it takes. */
interface Item {
  section: string;
  name?: string;
  value: string | null;
  start: number;
  end: number;
}

const BLANK = /(?:\s|[#;].*)*/y;
const HEADER = /\[([\w.-]+)(?:[ \t]+"((?:[^"\\\n]|\\.)*)")?\](?:[ \t\r]*\n)?/y;
const NAME = /([A-Za-z][A-Za-z0-9-]*)[ \t\r]*(=|\n|$)/y;
const ESCAPES = new Map(Object.entries({ n: "\n", t: "\t", b: "\b", "\\": "\\", '"': '"', "\n": "" }));

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function parseValue(text: string, from: number): { value: string; end: number } | undefined {
  let value = "";
  let spaces = "";
  let quoted = false;
  let commented = false;
  let at = from;
  for (; at < text.length && text[at] !== "\n"; at++) {
    const char = text[at];
    if (commented || (!quoted && (char === "#" || char === ";"))) commented = true;
    else if (!quoted && " \t\r".includes(char)) spaces += value === "" ? "" : " ";
    else {
      if (text.startsWith("\\\r\n", at)) at++;
      const piece = char === "\\" ? ESCAPES.get(text[++at]) : char === '"' ? "" : char;
      if (piece === undefined) return undefined;
      if (char === '"') quoted = !quoted;
      value += spaces + piece;
      spaces = "";
    }
  }
  return quoted ? undefined : { value, end: Math.min(at + 1, text.length) };
}

function parseItems(text: string, file: string): Item[] {
  const items: Item[] = [];
  let section = "";
  for (let at = 0; ; at = items[items.length - 1].end) {
    const previous = at;
    at += matchAt(BLANK, text, at)?.[0].length ?? 0;
    if (at >= text.length) return items;
    const start = Math.max(previous, text.lastIndexOf("\n", at) + 1);
    const header = matchAt(HEADER, text, at);
    if (header !== null) {
      section = header[1].toLowerCase() + (header[2] === undefined ? "" : `.${header[2].replace(/\\(.)/g, "$1")}`);
      items.push({ section, value: null, start, end: at + header[0].length });
      continue;
    }
    const name = matchAt(NAME, text, at);
    const end = at + (name?.[0].length ?? 0);
    const rest = name?.[2] === "=" ? parseValue(text, end) : { value: null, end };
    if (name === null || rest === undefined) {
      fatal(`bad config line ${text.slice(0, at).split("\n").length} in file ${file}`);
    }
    items.push({ section, name: name[1].toLowerCase(), start, ...rest });
  }
}

export function readConfigFile(git: Session, file: string, scope: Scope): ConfigEntry[] {
  return parseItems(git.readText(file) ?? "", file).flatMap(({ section, name, value }) =>
    name === undefined ? [] : { key: `${section}.${name}`, value, scope, file },
  );
}

/** The words of a value such as an alias, with their quotes removed. */
export function splitWords(text: string): string[] {
  const words = text.match(/(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[^\s"'\\])+/gs) ?? [];
  const unquote = (_: string, double?: string, single?: string, escaped?: string): string =>
    double?.replace(/\\(.)/gs, "$1") ?? single ?? escaped ?? "";
  return words.map((word) => word.replace(/"((?:[^"\\]|\\.)*)"|'([^']*)'|\\(.)/gs, unquote));
}

/** Quotes text as one word of a command line. */
export function shellWord(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function normalSection(section: string): string {
  return section.replace(/^[^.]*/, (head) => head.toLowerCase());
}

export const normalKey = memoize((key): string => {
  const dot = key.lastIndexOf(".");
  return normalSection(key.slice(0, dot + 1)) + key.slice(dot + 1).toLowerCase();
});

export function checkKey(key: string, missingStatus = 2): void {
  if (key.lastIndexOf(".") <= 0) refuse(`key does not contain a section: ${key}`, missingStatus);
  if (key.endsWith(".")) refuse(`key does not contain variable name: ${key}`, missingStatus);
  if (!/^[A-Za-z0-9-]+\.(?:.*\.)?[A-Za-z][A-Za-z0-9-]*$/.test(key)) refuse(`invalid key: ${key}`);
}

export function parseInteger(value: string | null): number | undefined {
  const [, digits, unit] = /^\s*([-+]?\d+)([kmg]?)$/i.exec(value ?? "") ?? [];
  return digits === undefined ? undefined : Number(digits) * 1024 ** (unit ? "kmg".indexOf(unit.toLowerCase()) + 1 : 0);
}

export function parseFlag(value: string | null, key: string): boolean {
  if (value === null || /^(true|yes|on)$/i.test(value)) return true;
  if (/^(false|no|off|)$/i.test(value)) return false;
  return (parseInteger(value) ?? fatal(`bad boolean config value '${value}' for '${key}'`)) !== 0;
}

export class Config {
  private readonly last: Map<string, string | null>;

  constructor(readonly entries: readonly ConfigEntry[]) {
    this.last = new Map(entries.map(({ key, value }) => [key, value]));
  }

  get(key: string): string | undefined {
    const value = this.last.get(normalKey(key));
    return value === null ? "true" : value;
  }

  all(key: string): string[] {
    const wanted = normalKey(key);
    return this.entries.filter((entry) => entry.key === wanted).map(({ value }) => value ?? "");
  }

  flag(key: string): boolean | undefined {
    const value = this.get(key);
    return value === undefined ? undefined : parseFlag(value, normalKey(key));
  }

  /** For a setting that is a boolean or one of some words: "true", "false" or the word. */
  choice(key: string): string | undefined {
    const value = this.get(key);
    return value !== undefined && /^(true|yes|on|false|no|off|\d*)$/i.test(value) ? String(this.flag(key)) : value;
  }

  number(key: string): number | undefined {
    const value = this.get(key);
    if (value === undefined) return undefined;
    return parseInteger(value) ?? fatal(`bad numeric config value '${value}' for '${normalKey(key)}': invalid unit`);
  }

  /** The names in `[section "name"]`. */
  subsections(section: string): string[] {
    const keys = this.entries.map(({ key }) => key).filter((key) => key.startsWith(`${section}.`));
    return [...new Set(keys.map((key) => key.slice(section.length + 1, key.lastIndexOf("."))))].filter(Boolean);
  }
}

function headerLine(section: string): string {
  const dot = section.indexOf(".");
  return dot < 0
    ? `[${section}]\n`
    : `[${section.slice(0, dot)} "${section.slice(dot + 1).replace(/["\\]/g, "\\$&")}"]\n`;
}

function settingLine(name: string, value: string): string {
  const escaped = value.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\t", "\\t");
  return `\t${name} = ${/^ | $|[#;\r]/.test(value) ? `"${escaped}"` : escaped}\n`;
}

/** Changes a configuration file, and keeps its comments and layout. */
export class ConfigEditor {
  constructor(
    private readonly git: Session,
    private readonly file: string,
    private readonly onChange?: () => void,
  ) {}

  private load(): { text: string; items: Item[] } {
    const read = this.git.readText(this.file) ?? "";
    const text = read === "" || read.endsWith("\n") ? read : `${read}\n`;
    return { text, items: parseItems(text, this.file) };
  }

  /** `edits` are in the order of the text. */
  private splice(text: string, edits: [start: number, end: number, replacement: string][]): number {
    const edited = edits.reduceRight((rest, [start, end, put]) => rest.slice(0, start) + put + rest.slice(end), text);
    if (edits.length > 0) this.git.writer.write(this.file, edited);
    this.onChange?.();
    return edits.length;
  }

  /** Replaces every value that `selects` accepts with one, or adds it if there is none. */
  set(key: string, value: string, selects: (value: string) => boolean = () => true): void {
    const { text, items } = this.load();
    const dot = key.lastIndexOf(".");
    const line = settingLine(key.slice(dot + 1), value);
    const old = items.filter((item) => isSetting(item, key) && selects(item.value ?? ""));
    const last = items.findLast((item) => item.section === normalSection(key.slice(0, dot)));
    if (old.length > 0)
      this.splice(
        text,
        old.map((item) => [item.start, item.end, item === old.at(-1) ? line : ""]),
      );
    else if (last !== undefined) this.splice(text, [[last.end, last.end, line]]);
    else this.splice(text, [[text.length, text.length, headerLine(key.slice(0, dot)) + line]]);
  }

  add(key: string, value: string): void {
    this.set(key, value, () => false);
  }

  /** Tells whether there was anything to remove. A section that is left empty goes too. */
  unset(key: string, selects: (value: string) => boolean = () => true): boolean {
    const { text, items } = this.load();
    const gone = new Set(items.filter((item) => isSetting(item, key) && selects(item.value ?? "")));
    const [first] = gone;
    const section = items.filter((item) => item.section === first?.section);
    const isEmptied = section.every((item) => item.name === undefined || gone.has(item));
    return (
      this.splice(
        text,
        (isEmptied ? section : [...gone]).map((item) => [item.start, item.end, ""]),
      ) > 0
    );
  }

  /** Removes the section if there is no new name. Tells whether it was there. */
  renameSection(from: string, to?: string): boolean {
    const { text, items } = this.load();
    const headers = items.filter((item) => item.name === undefined);
    const edits = headers.flatMap(({ section, start, end }, at): [number, number, string][] => {
      if (section !== normalSection(from)) return [];
      return [to === undefined ? [start, headers[at + 1]?.start ?? text.length, ""] : [start, end, headerLine(to)]];
    });
    return this.splice(text, edits) > 0;
  }
}

function isSetting(item: Item, key: string): boolean {
  return item.name !== undefined && `${item.section}.${item.name}` === normalKey(key);
}
