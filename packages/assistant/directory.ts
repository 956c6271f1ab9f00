import type { Shell } from "../shell/index.js";

/** The names in the shell's directory, sorted. Completion finds them without running anything. */
export async function fileNames(shell: Shell): Promise<string[]> {
  const listings = await Promise.all([shell.complete("< ./"), shell.complete("< ./.")]);
  const quoted = new Set(listings.flatMap(({ completions }) => completions));
  const unquote = (word: string): string =>
    /[\\'"]/.test(word) ? (shell.outline(word).commands[0]?.words[0] ?? word) : word;
  const names = [...quoted].map((word) => unquote(word).replace(/^\.\/|\/$/g, ""));
  return names.filter((name) => name !== "." && name !== "..").sort();
}
