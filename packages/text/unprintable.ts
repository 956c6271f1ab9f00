export const UNPRINTABLE_SET = "\\p{Cc}\\p{Cs}\\p{Cn}\\u2028\\u2029";
const UNPRINTABLE = new RegExp(`[${UNPRINTABLE_SET}]`, "u");
const BEYOND_PLAIN_ASCII = /[^ -~]/;

/** Whether text holds a control character, an unassigned one, or a byte that is not UTF-8. */
export function hasUnprintable(text: string): boolean {
  return BEYOND_PLAIN_ASCII.test(text) && UNPRINTABLE.test(text);
}
