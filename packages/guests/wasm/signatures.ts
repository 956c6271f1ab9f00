/** Those that a callback may have: the parameters, a colon and the result, with `i` for 32 bits and `l` for 64. */
export const CALLBACK_SIGNATURES = [
  ":i",
  "i:",
  "i:i",
  "ii:i",
  "iii:",
  "iiii:",
  "iiii:i",
  "iiil:i",
  "illii:",
  "liiii:",
  "liiiii:",
] as const;
