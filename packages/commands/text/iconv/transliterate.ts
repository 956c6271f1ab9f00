/** Each entry is some characters, a colon, and what stands in for any of them. */
const STAND_INS = new Map(
  [
    "ß:ss ẞ:SS æ:ae Æ:AE œ:oe Œ:OE ø:o Ø:O ł:l Ł:L đð:d ĐÐ:D þ:th Þ:TH ħ:h Ħ:H ı:i ŋ:n Ŋ:N ŧ:t Ŧ:T ĸ:q ƒ:f µ:u",
    "‘’‛ʼ′´:' “”‟:\" ‚¸:, „:,, «:<< »:>> ‹:< ›:> ‐‑‒–−\u00ad:- —―:-- •◦:o ·:. ¡:! †:+ ˆ:^ ˜:~ ¦:| ×:x ÷⁄∕:/ ∗:* ±:+-",
    "€:EUR £:GBP ¥:JPY ¢:c ₹:INR ₽:RUB ₩:KRW ©:(C) ®:(R) ™:(TM) →:-> ←:<- ↔:<-> ⇒:=> ⇐:<= ⇔:<=> ≤:<= ≥:>= ≠:!=",
    "─:- │:| ┌┐└┘├┤┬┴┼:+ \u200b\u2060\ufeff:",
  ]
    .flatMap((row) => row.split(" "))
    .flatMap((entry) => {
      const [characters, standIn] = entry.split(":");
      return Array.from(characters, (character): [string, string] => [character, standIn]);
    }),
);

/** Plainer text for a character, such as "e" for "é". It is the character itself if there is none. */
export function transliterate(character: string): string {
  const known = STAND_INS.get(character);
  if (known !== undefined) return known;
  const parts = character.normalize("NFKD");
  if (parts.includes("⁄")) return ` ${parts.replace("⁄", "/")} `;
  if (/^ \p{M}/u.test(parts)) return character;
  return Array.from(parts.replace(/[\u0300-\u036f]/g, ""), (part) => STAND_INS.get(part) ?? part).join("");
}
