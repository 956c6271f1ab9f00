// .gitattributes, and the conversion of line endings that it and core.autocrlf ask for.

import { compilePathPattern } from "../../shared/ignore-rules.js";
import type { Matcher } from "../../shared/patterns.js";
import { ancestors } from "../store/index-file.js";
import type { Repository } from "../store/repository.js";

/** True if set, false if unset, and undefined if unspecified. */
type Attribute = string | boolean | undefined;

interface Rule {
  readonly test: Matcher;
  readonly values: Map<string, Attribute>;
}

const SNIFFED_BYTES = 8000;
const loaded = new WeakMap<Repository, Map<string, Rule[]>>();

export function isBinary(content: Buffer): boolean {
  return content.subarray(0, SNIFFED_BYTES).includes(0);
}

function parseSetting(word: string): [string, Attribute] {
  if (word[0] === "-" || word[0] === "!") return [word.slice(1), word[0] === "-" ? false : undefined];
  const [name, value] = word.split("=");
  return [name, value ?? true];
}

function rulesIn(repo: Repository, file: string, base: string): Rule[] {
  const files = loaded.get(repo) ?? new Map<string, Rule[]>();
  loaded.set(repo, files);
  const rules =
    files.get(file) ??
    (repo.git.readText(file) ?? "").split("\n").flatMap((line) => {
      const [pattern, ...words] = line.trim().split(/\s+/);
      if (pattern === "" || pattern.startsWith("#")) return [];
      const settings = words.flatMap((word) => (word === "binary" ? [word, "-diff", "-merge", "-text"] : word));
      return [{ test: compilePathPattern(pattern, base), values: new Map(settings.map(parseSetting)) }];
    });
  files.set(file, rules);
  return rules;
}

export function attributeOf(repo: Repository, path: string, name: string): Attribute {
  const bases = repo.root === undefined ? [] : ["", ...ancestors(path).map((directory) => `${directory}/`)];
  const rules = bases.flatMap((base) => rulesIn(repo, repo.workFile(`${base}.gitattributes`), base));
  rules.push(...rulesIn(repo, repo.file("info/attributes"), ""));
  return rules.findLast((rule) => rule.values.has(name) && rule.test(path))?.values.get(name);
}

/** The line ending that a file has in the work tree; undefined if it is never converted. */
function lineEnding(repo: Repository, path: string, content: Buffer): "lf" | "crlf" | undefined {
  const [text, eol] = [attributeOf(repo, path, "text"), attributeOf(repo, path, "eol")];
  const automatic = repo.config.get("core.autocrlf") ?? "false";
  const isText = text ?? (eol !== undefined || (automatic !== "false" && "auto"));
  if (isText === false || (isText === "auto" && isBinary(content))) return undefined;
  return (eol ?? (automatic === "true" ? "crlf" : repo.config.get("core.eol"))) === "crlf" ? "crlf" : "lf";
}

function replaceBytes(content: Buffer, pattern: RegExp, replacement: string): Buffer {
  return Buffer.from(content.toString("latin1").replace(pattern, replacement), "latin1");
}

export function toRepositoryText(repo: Repository, path: string, content: Buffer): Buffer {
  return content.includes("\r\n") && lineEnding(repo, path, content) ? replaceBytes(content, /\r\n/g, "\n") : content;
}

export function toWorkTreeText(repo: Repository, path: string, content: Buffer): Buffer {
  return lineEnding(repo, path, content) === "crlf" ? replaceBytes(content, /\r?\n/g, "\r\n") : content;
}
