// ed's `s` command.
import { type Context, costOfMoving, costOfVisiting, expandReplacement, type Regex } from "../../../kit/index.js";
import { type Cursor, EdError, type LineBuffer, limitLine } from "./buffer.js";

export interface Substitution {
  regex: Regex;
  template: (string | number)[];
  /** Which match is replaced; 0 for all. */
  occurrence: number;
  suffix: string;
}

/** Reads what follows `s`. A replacement may go on in the next line. */
export async function takeSubstitution(
  ctx: Context,
  buffer: LineBuffer,
  cursor: Cursor,
  previous: Substitution | undefined,
  nextLine: () => Promise<string | null>,
): Promise<Substitution> {
  if (/^[\dgpr]*$/.test(cursor.rest)) {
    if (previous === undefined) throw new EdError("No previous substitution");
    const flags = cursor.take(/^.*/);
    const occurrence = flags.includes("g")
      ? Number(previous.occurrence === 0)
      : Number(/\d+/.exec(flags)?.[0] ?? previous.occurrence);
    const suffix = flags.includes("p") ? (previous.suffix ? "" : "p") : previous.suffix;
    return {
      ...previous,
      occurrence,
      suffix,
      regex: flags.includes("r") ? buffer.compile("", false) : previous.regex,
    };
  }
  const delimiter = cursor.take(/^[^ ]/);
  const source = cursor.takePattern(delimiter);
  if (cursor.take(/^./) === "") throw new EdError("Missing pattern delimiter");
  let template: (string | number)[] = [];
  if (cursor.rest === "%" || cursor.rest.startsWith(`%${delimiter}`)) {
    if (previous === undefined) throw new EdError("No previous substitution");
    template = previous.template;
    cursor.take(/^%/);
  }
  while (cursor.rest !== "" && cursor.rest[0] !== delimiter) {
    const token = cursor.take(/^\\?.?/s);
    if (token === "\\") cursor.rest = (await nextLine()) ?? "";
    template.push(
      token === "&" ? 0 : token === "\\" ? "\n" : /^\\[1-9]/.test(token) ? Number(token[1]) : token.slice(-1),
    );
    ctx.admit(8 * template.length);
  }
  const flags = cursor.take(/^./) === "" ? "p" : cursor.take(/^[\dgpnlIi]*/);
  const occurrence = flags.includes("g") ? 0 : Number(/\d+/.exec(flags)?.[0] ?? 1);
  return {
    regex: buffer.compile(source, /i/i.test(flags)),
    template,
    occurrence,
    suffix: flags.replace(/[^pnl]/g, ""),
  };
}

/** Tells whether any line matched. */
export async function substitute(
  ctx: Context,
  buffer: LineBuffer,
  first: number,
  last: number,
  { regex, template, occurrence }: Substitution,
): Promise<boolean> {
  let hasChanged = false;
  buffer.begin();
  for (let left = last - first + 1, address = first; left > 0; left--, address++) {
    const { text } = buffer.lines[address - 1];
    let result = "";
    let end = -1;
    for (let match = regex.exec(text), number = 1; match !== null; match = regex.next(text, match), number++) {
      await ctx.tick(1 + costOfVisiting(template.length));
      if (occurrence !== 0 && number !== occurrence) continue;
      result += text.slice(Math.max(end, 0), match.index) + expandReplacement(template, match);
      end = match.index + match[0].length;
      limitLine(result.length + text.length - end);
      if (occurrence !== 0) break;
    }
    await ctx.tick(1 + costOfMoving(text.length));
    if (end < 0) continue;
    const added = (result + text.slice(end)).split("\n").map((part) => ({ text: part }));
    buffer.splice(address - 1, 1, added);
    if (added.length > 1) await ctx.tick(added.length + costOfMoving(buffer.lines.length));
    address = buffer.current;
    hasChanged = true;
  }
  return hasChanged;
}
