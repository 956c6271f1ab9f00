// What kind of text a file is, worded as libmagic words it.
import type { Kind } from "./formats.js";

/** In a description, this stands for the encoding, such as "ASCII text". Without it, lines go undescribed too. */
export const ENCODING = "{}";

/** Patterns look only this far, which bounds their cost. */
const SAMPLE_LENGTH = 4096;
const CSV_SAMPLE_LINES = 10;

const SHELL = "text/x-shellscript";
const JAVASCRIPT = "application/javascript";
const PYTHON = { description: "Python script, {} executable", mime: "text/x-script.python" };

const INTERPRETERS: readonly [command: RegExp, description: string, mime: string][] = [
  [/^\/bin\/sh\b/, "POSIX shell script, {} executable", SHELL],
  [/[/ ]bash\b/, "Bourne-Again shell script, {} executable", SHELL],
  [/[/ ]zsh\b/, "Paul Falstad's zsh script, {} executable", SHELL],
  [/^\/bin\/ksh\b/, "Korn shell script, {} executable", SHELL],
  [/[/ ]python/, PYTHON.description, PYTHON.mime],
  [/[/ ]node(js)?\b/, "Node.js script executable, {}", JAVASCRIPT],
  [/[/ ]perl\b/, "Perl script text executable", "text/x-perl"],
  [/[/ ]ruby/, "Ruby script, {} executable", "text/x-ruby"],
  [/[/ ]lua/, "Lua script, {} executable", "text/x-lua"],
  [/\/php/, "PHP script, {} executable", "text/x-php"],
  [/\/gawk\b/, "GNU awk script, {} executable", "text/x-gawk"],
  [/\/awk\b/, "awk script, {} executable", "text/x-awk"],
];

const LANGUAGES: readonly [sign: RegExp, description: string, mime: string][] = [
  [/^(?:<\?xml[\s\S]*)?<svg/, "SVG Scalable Vector Graphics image", "image/svg+xml"],
  [/^<\?xml version=["']1\.0/, "XML 1.0 document, {}", "text/xml"],
  [/^<\?xml/, "XML document, {}", "text/xml"],
  [/^<\?php/i, "PHP script, {}", "text/x-php"],
  [/<(?:!doctype html|(?:html|head|title|script|style|table)[ >]|a href=)/i, "HTML document, {}", "text/html"],
  [/^--- .*\r?\n\+\+\+ .*\r?\n@@/m, "unified diff output, {}", "text/x-diff"],
  [/^diff /, "diff output, {}", "text/x-diff"],
  [/^@echo off/i, "DOS batch file, {}", "text/x-msdos-batch"],
  [/\\documentclass/, "LaTeX 2e document, {}", "text/x-tex"],
  [/^import .* from ["']|^import ["']|^["']use strict["']/m, "JavaScript source, {}", JAVASCRIPT],
  [/^export (?:default|function|class|const|let|var) |^module\.exports ?=/m, "JavaScript source, {}", JAVASCRIPT],
  [/^(?:const|let|var) .* = require\(["']/m, "JavaScript source, {}", JAVASCRIPT],
  [
    /^from [\w.]+ import |^[ \t]{0,50}def \w+ ?\(.*\):\r?$|^class \w+(?:\(.*\))?:\r?$/m,
    PYTHON.description,
    PYTHON.mime,
  ],
  [/^"""/, PYTHON.description, "text/plain"],
  [/^import [\w.*]+;\r?$/m, "Java source, {}", "text/x-java"],
  [/^using namespace |^template ?<|^#include <(?:iostream|vector|string)>/m, "C++ source, {}", "text/x-c++"],
  [/^#include ?[<"]|\bmain\([^()]*\)\s*\{|^struct \w+/m, "C source, {}", "text/x-c"],
  [/^(?:CFLAGS|LDFLAGS|VPATH|SUBDIRS|all:|\.PRECIOUS)/m, "makefile script, {}", "text/x-makefile"],
];

export function detectScript(text: string): Kind | undefined {
  const command = /^#! ?(\/.*)/.exec(text.slice(0, 256))?.[1];
  if (command === undefined) return undefined;
  const [, description, mime] = INTERPRETERS.find(([pattern]) => pattern.test(command)) ?? [];
  if (description && mime) return { description, mime };
  return { description: `a ${command.replace(/^\/usr\/bin\/env +/, "")} script, {} executable`, mime: "text/plain" };
}

function isJson(text: string): boolean {
  if (!/^\s*[[{]/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch (error) {
    if (error instanceof SyntaxError) return false;
    throw error;
  }
}

function isCsv(text: string): boolean {
  const lines = text
    .replace(/"[^"]*"/g, "")
    .split("\n", CSV_SAMPLE_LINES + 1)
    .slice(0, -1);
  const widths = lines.map((line) => line.split(",").length);
  return widths.length > 2 && widths[0] > 1 && widths.every((width) => width === widths[0]);
}

export function detectLanguage(text: string): Kind {
  if (isJson(text)) return { description: "JSON text data", mime: "application/json" };
  const lines = text.split("\n", 2);
  if (lines.length === 2 && lines.every(isJson)) {
    return { description: "New Line Delimited JSON text data", mime: "application/x-ndjson" };
  }
  if (isCsv(text)) return { description: "CSV text", mime: "text/csv" };
  const sample = text.slice(0, SAMPLE_LENGTH);
  const [, description = ENCODING, mime = "text/plain"] = LANGUAGES.find(([sign]) => sign.test(sample)) ?? [];
  return detectScript(text) ?? { description, mime };
}
