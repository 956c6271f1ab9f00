/** A cut moves to the nearest line break, unless that would give up more than this share of a half. */
const LINE_SLACK = 0.2;

function startOf(text: string, length: number): string {
  const start = text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
  const end = start.lastIndexOf("\n") + 1;
  return end >= length * (1 - LINE_SLACK) ? start.slice(0, end) : start;
}

function endOf(text: string, length: number): string {
  const from = text.length - length;
  const lineStart = text.slice(from - 1).indexOf("\n");
  if (lineStart >= 0 && lineStart <= length * LINE_SLACK) return text.slice(from + lineStart);
  return text.slice(from).replace(/^[\udc00-\udfff]/, "");
}

/** Keeps at most `length` characters of a text, from its two ends, and says between them how much is missing. */
export function shorten(text: string, length: number, advice?: string): string {
  if (text.length <= length) return text;
  const half = Math.floor(length / 2);
  const [start, end] = [startOf(text, half), endOf(text, half)];
  const note = `[${text.length - start.length - end.length} characters left out${advice ? `; ${advice}` : ""}]\n`;
  // Joining copies the parts, so that the whole can be freed.
  return [start, start.endsWith("\n") ? "" : "\n", note, end].join("");
}
