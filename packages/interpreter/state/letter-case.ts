/** As C's towupper and towlower do, this leaves a character alone if its mapping is several, such as ß to SS. */
function mapCase(text: string, map: (text: string) => string): string {
  // Only a final sigma depends on its neighbours.
  const mapped = map(text);
  if (mapped.length === text.length && !text.includes("Σ")) return mapped;
  return text.replace(/./gsu, (character) => (map(character).length === character.length ? map(character) : character));
}

export function toUpperCase(text: string): string {
  return mapCase(text, (part) => part.toUpperCase());
}

export function toLowerCase(text: string): string {
  return mapCase(text, (part) => part.toLowerCase());
}
