import { type Completion, displayWidth } from "../shell/index.js";
import { visible } from "./visible.js";

/** What Tab puts in place of the word: the only completion, or else as much as they all share. */
export function completedWord({ token, completions }: Completion): string {
  const [first = token] = completions;
  if (completions.length === 1) return /[/=]$/.test(first) ? first : `${first} `;
  let shared = "";
  for (const character of first) {
    if (!completions.every((word) => word.startsWith(shared + character))) break;
    shared += character;
  }
  // Half of an escape would quote whatever is typed next.
  const whole = shared.replace(/(?<!\\)((?:\\\\)*)\\$/, "$1");
  return whole.length > token.length ? whole : token;
}

/** The last part of each word, down the columns. */
export function listing(words: readonly string[], screenWidth: number): string {
  const names = words.map((word) => visible(word.slice(word.lastIndexOf("/", word.length - 2) + 1)));
  const width = names.reduce((widest, name) => Math.max(widest, displayWidth(name)), 0) + 2;
  const height = Math.ceil(names.length / Math.max(1, Math.floor(screenWidth / width)));
  const rows = Array.from({ length: height }, () => "");
  for (const [index, name] of names.entries()) rows[index % height] += name + " ".repeat(width - displayWidth(name));
  return rows.map((row) => `${row.trimEnd()}\n`).join("");
}
