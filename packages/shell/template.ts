import { interpolate } from "../interpreter/index.js";

type Word = string | number | bigint | boolean;
export type TemplateValue = Word | readonly Word[];

/** Stands for a value while the indentation is removed. No script holds a NUL. */
const HOLE = "\0";

/** Removes a blank first line, and the indentation that the lines share. */
function dedent(text: string): string {
  const lines = text
    .replace(/^[ \t]*\n/, "")
    .replace(/\n[ \t]*$/, "\n")
    .split("\n");
  const indents = lines.filter((line) => line.trim() !== "").map((line) => line.length - line.trimStart().length);
  const common = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  return lines.map((line) => line.slice(common)).join("\n");
}

function toWord(value: unknown): string {
  if (!["string", "number", "bigint", "boolean"].includes(typeof value)) {
    throw new TypeError(
      `a value in a template must be a string, a number or an array of those, not ${value === null ? "null" : typeof value}`,
    );
  }
  if (String(value).includes("\0"))
    throw new TypeError("a value in a template cannot hold a NUL, since no shell word can");
  return String(value);
}

/** The raw text keeps backslashes for the shell, except those that JavaScript demands before a backquote and `${`. */
function scriptText(raw: string): string {
  return raw.replace(/\\(?:(`|\$\{)|.)/gs, (whole, escaped) => escaped ?? whole);
}

export function renderTemplate(strings: TemplateStringsArray, values: readonly TemplateValue[]): string {
  if (!Array.isArray(strings?.raw)) throw new TypeError("$ is a tag for template literals; to run a string, call run");
  const texts = dedent(strings.raw.map(scriptText).join(HOLE)).split(HOLE);
  return interpolate(
    texts,
    values.map((value) => [value].flat().map(toWord)),
  );
}
