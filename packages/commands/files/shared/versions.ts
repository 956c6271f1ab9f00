import { compareText } from "../../../text/index.js";

const END = "\x02";

/** In text, a tilde comes before the end, the end before letters, and letters before all else. */
function rank(text: string): string {
  return text.replace(/(\D*)0*(\d*)/g, (_, word: string, digits: string) => {
    const letters = word.replace(/[^A-Za-z]/gu, (one) => (one === "~" ? "\x01" : `\x7f${one}`));
    return letters + END + String.fromCharCode(END.charCodeAt(0) + digits.length) + digits;
  });
}

/** Hidden names come first. Others compare without suffixes such as .tar.gz, and then whole. */
function versionKey(name: string): string {
  const group = name === "." ? 0 : name === ".." ? 1 : name.startsWith(".") ? 2 : 3;
  return `${group}${rank(name.replace(/(?:\.[A-Za-z~][A-Za-z\d~]*)+$/, ""))}${END}${rank(name)}${END}`;
}

/** A comparison for one sort, in which numbers within names count by their value. */
export function versionOrder(): (left: { name: string }, right: { name: string }) => number {
  const keys = new Map<string, string>();
  const keyOf = (name: string): string => keys.get(name) ?? (keys.set(name, versionKey(name)).get(name) as string);
  return (left, right) => compareText(keyOf(left.name), keyOf(right.name));
}
