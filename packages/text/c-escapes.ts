/** What C's `\a`, `\b`, `\t`, `\n`, `\v`, `\f` and `\r` stand for, by the letter. */
export const C_CONTROLS: ReadonlyMap<string, string> = new Map(
  [..."abtnvfr"].map((letter, at) => [letter, String.fromCharCode(7 + at)]),
);

/** The same, by the control character. */
export const C_LETTERS: ReadonlyMap<string, string> = new Map(
  [...C_CONTROLS].map(([letter, control]) => [control, letter]),
);
