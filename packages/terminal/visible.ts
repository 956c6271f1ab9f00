/** Controls, and the marks that hide text or change its order. */
const UNSEEN = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\u00ad\u200b\u2060-\u2064\ufeff\u{e0000}-\u{e007f}]/gu;

/** Spells out what would act on a terminal instead of showing on it, except the characters in `kept`. */
export function visible(text: string, kept = ""): string {
  return text.replace(UNSEEN, (character) => {
    const point = character.codePointAt(0) as number;
    if (kept.includes(character)) return character;
    if (point < 0x80) return `^${String.fromCharCode(point ^ 0x40)}`;
    return `<U+${point.toString(16).toUpperCase().padStart(4, "0")}>`;
  });
}
