// Puts values into a script as data. Each is spelt in `$'…'` with every character that means anything escaped, so it
// could not become syntax even in the wrong place; the parser finds what must go around that for it to be read.
import { forEachChild, type HereDoc, parse, type SyntaxNode } from "unbash";
import { encode } from "../../text/index.js";
import { findNode } from "./script.js";

type Place = "unquoted" | "single" | "ansi-c" | "double" | "arithmetic" | "subscript";

const MARKS = /\uf8f0(\d+)\uf8f1/g;
const HEREDOC_END = "MEMSH_END_OF_TEXT_\uf8f1";

function placeOf(node: SyntaxNode, parent: SyntaxNode, outer: Place): Place {
  if ("index" in parent && parent.index === node) return "subscript";
  if (node.type === "Script" || node.type === "CompoundList") return "unquoted";
  if (node.type.startsWith("Arithmetic") || node.type === "Slice") return "arithmetic";
  if (outer === "arithmetic" || outer === "subscript") return outer;
  if (["DoubleQuoted", "LocaleString", "HereDocBody"].includes(node.type)) return "double";
  if (["Remove", "Replace", "CaseModification"].includes(node.type)) return "unquoted";
  if (outer === "unquoted" && node.type === "SingleQuoted") return "single";
  return node.type === "AnsiCQuoted" ? "ansi-c" : outer;
}

function findPlaces(node: SyntaxNode, place: Place, places: Place[]): void {
  const text =
    "text" in node
      ? node.text
      : node.type === "ArithmeticCommand"
        ? node.body
        : node.type === "ArithmeticWord"
          ? node.value
          : "";
  for (const [, index] of text.matchAll(MARKS)) places[Number(index)] = place;
  forEachChild(node, (child) => findPlaces(child, placeOf(child, node, place), places));
}

/** Nothing is expanded in a here-document with a quoted delimiter, so one that holds a value becomes the other kind. */
function unquoteHereDocuments(script: string): string {
  const holdsValue = (node: SyntaxNode): boolean =>
    node.type === "HereDoc" && node.delimiter?.quoted === true && node.body.text.search(MARKS) >= 0;
  const found = findNode(parse(script).commands, holdsValue) as HereDoc | undefined;
  if (found?.delimiter === undefined) return script;
  const { delimiter, body, closing } = found;
  const head = script.slice(0, delimiter.pos) + HEREDOC_END + script.slice(delimiter.end, body.pos);
  const tail = closing === undefined ? "" : HEREDOC_END + script.slice(closing.end);
  return unquoteHereDocuments(head + body.text.replace(/[$`\\]/g, "\\$&") + tail);
}

function spell(word: string): string {
  const hex = (character: string): string =>
    [...encode(character)].map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("");
  return `$'${word.replace(/[^\w./ \xa0-\ud7ff-]/gu, hex)}'`;
}

function render(words: readonly string[], place: Place, index: number): string {
  const joined = words.join(" ");
  if ((place === "arithmetic" || place === "subscript") && /^-?\d+$/.test(joined)) return joined;
  switch (place) {
    case "arithmetic":
      throw new TypeError(`value ${index + 1} of the template is used in arithmetic, so it must be a whole number`);
    case "unquoted":
      return words.map(spell).join(" ");
    case "single":
      return `'${spell(joined)}'`;
    case "ansi-c":
      return `'${spell(joined)}$'`;
    default:
      // Quotes are in force again in the replacement, and `$?` always has a value to replace.
      return `\${?/*/${spell(joined)}}`;
  }
}

/** Joins `texts` with the words of one value between each two. */
export function interpolate(texts: readonly string[], values: readonly (readonly string[])[]): string {
  if (values.length === 0) return texts[0];
  if (texts.some((text) => /[\uf8f0\uf8f1]/.test(text)))
    throw new TypeError("the text of a template cannot hold U+F8F0 or U+F8F1");
  const marked = unquoteHereDocuments(
    texts.reduce((script, text, index) => `${script}\uf8f0${index - 1}\uf8f1${text}`),
  );
  const places: Place[] = [];
  findPlaces(parse(marked), "unquoted", places);
  return marked.replace(/((?<![\\$])(?:\\\\)*\$)?\uf8f0(\d+)\uf8f1/g, (_, dollar = "", index) => {
    const place = places[index] ?? "unquoted";
    // A dollar sign before a value is an ordinary character, and must not join what is put after it.
    const before = dollar && place !== "single" && place !== "ansi-c" ? `${dollar.slice(0, -1)}\\$` : dollar;
    return before + render(values[index], place, Number(index));
  });
}
