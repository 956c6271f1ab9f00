// Flattens unbash's word parts into what expansion needs: text that is quoted or not, and expansions.
import {
  type CommandExpansionPart,
  type HereDoc,
  type ParameterExpansionPart,
  type ProcessSubstitutionPart,
  parse,
  type Word,
  type WordPart,
} from "unbash";
import { expandEscapes } from "../../text/index.js";
import { ShellError } from "../errors.js";
import { Source } from "./source.js";

export type ParameterSyntax = Pick<ParameterExpansionPart, "text" | "parameter"> & Partial<ParameterExpansionPart>;

/** Text that is never split: the value of an assignment or a here-string, or the body of a here-document. */
export type Place = "value" | "document";

export type Piece =
  | { kind: "text"; text: string; quoted: boolean }
  | { kind: "quotes"; pieces: Piece[] }
  | { kind: "tilde"; user: string }
  | { kind: "parameter"; part: ParameterSyntax; source: Source; place?: Place }
  | { kind: "arithmetic"; text: string; source: Source }
  | { kind: "command"; part: CommandExpansionPart; source: Source }
  | { kind: "process"; part: ProcessSubstitutionPart; source: Source };

/**
 * Where text stands, which decides what a backslash does. "operand" is the word of `"${x:-word}"`, and "nested" is
 * between further quotes there.
 */
export type Quoting = "none" | "double" | "operand" | "nested" | "heredoc";

const ESCAPES: Record<Exclude<Quoting, "none">, RegExp> = {
  double: /\\(?:\n|([$`"\\]))/g,
  operand: /\\(?:\n|([$`"\\}]))/g,
  nested: /\\(?:\n|(.))/gsu,
  heredoc: /\\(?:\n|([$`\\]))/g,
};

/** bash joins the lines and then expands, where unbash sees only text. */
const DIVIDED_EXPANSION = /(?<!\\)\$\\\n[\w{(@*#?!-]/;

function addText(pieces: Piece[], text: string, quoted: boolean): void {
  const last = pieces.at(-1);
  if (last?.kind === "text" && last.quoted === quoted) last.text += text;
  else if (quoted || text !== "") pieces.push({ kind: "text", text, quoted });
}

function addLiteral(pieces: Piece[], raw: string, quoting: Quoting): void {
  if (!raw.includes("\\")) addText(pieces, raw, quoting !== "none");
  else if (DIVIDED_EXPANSION.test(raw)) throw new ShellError("a backslash and newline may not come straight after `$'");
  else if (quoting !== "none") addText(pieces, raw.replace(ESCAPES[quoting], "$1"), true);
  else {
    for (const [token] of raw.matchAll(/\\.?|[^\\]+/gsu)) {
      if (token !== "\\\n") addText(pieces, token[0] === "\\" ? token.slice(1) || token : token, token[0] === "\\");
    }
  }
}

/** What a `$'…'` stands for. */
export function ansiValue({ text }: WordPart): string {
  return expandEscapes(text.slice(2, -1), "ansi-c").text;
}

/** `$!` with an operator, as in `${!:-none}`. */
const LAST_JOB = /^\$\{![-+=:]/;

/** unbash takes that `!` for indirection, so the text is parsed again with another parameter in its place. */
function lastJobPiece(part: ParameterExpansionPart, outer: Source): Piece {
  const source = new Source(part.text.replace("!", "?"), outer.compiler, outer.lineAt(part.pos));
  const { command } = parse(source.text).commands[0];
  const parsed = command.type === "Command" ? command.name?.parts?.[0] : undefined;
  if (parsed?.type !== "ParameterExpansion") return { kind: "parameter", part, source: outer };
  return { kind: "parameter", part: { ...parsed, text: part.text, parameter: "!" }, source };
}

function addPart(pieces: Piece[], part: WordPart, source: Source, quoting: Quoting): void {
  switch (part.type) {
    case "Literal":
      return addLiteral(pieces, part.text, quoting);
    case "SingleQuoted":
      return addText(pieces, quoting === "none" ? part.value : part.text, true);
    case "AnsiCQuoted":
      return addText(pieces, ansiValue(part), true);
    case "DoubleQuoted":
    case "LocaleString":
      pieces.push({
        kind: "quotes",
        pieces: partsToPieces(part.parts, source, quoting === "operand" ? "nested" : "double"),
      });
      return;
    case "SimpleExpansion":
      pieces.push({
        kind: "parameter",
        part: { text: part.text, parameter: part.text.slice(1).replaceAll("\\\n", "") },
        source,
      });
      return;
    case "ParameterExpansion":
      pieces.push(LAST_JOB.test(part.text) ? lastJobPiece(part, source) : { kind: "parameter", part, source });
      return;
    case "ArithmeticExpansion":
      pieces.push({
        kind: "arithmetic",
        text: part.text[1] === "[" ? part.text.slice(2, -1) : part.text.slice(3, -2),
        source,
      });
      return;
    case "CommandExpansion":
      pieces.push({ kind: "command", part, source });
      return;
    case "ProcessSubstitution":
      if (quoting !== "none") return addLiteral(pieces, part.text, quoting);
      pieces.push({ kind: "process", part, source });
      return;
    default:
      if (part.type === "ExtendedGlob") source.extglobLine ??= source.lineAt(part.pos);
      addContainer(pieces, part, source, quoting);
  }
}

/** A bracket, extended glob or brace: its own punctuation is ordinary text around its parts. */
function addContainer(
  pieces: Piece[],
  part: WordPart & { parts?: readonly WordPart[] },
  source: Source,
  quoting: Quoting,
): void {
  let at = part.pos;
  for (const inner of part.parts ?? []) {
    addLiteral(pieces, part.text.slice(at - part.pos, inner.pos - part.pos), quoting);
    addPart(pieces, inner, source, quoting);
    at = inner.end;
  }
  addLiteral(pieces, part.text.slice(at - part.pos), quoting);
}

function partsToPieces(parts: readonly WordPart[], source: Source, quoting: Quoting): Piece[] {
  source.countNodes(parts.length, parts[0]?.pos ?? 0);
  const pieces: Piece[] = [];
  for (const part of parts) addPart(pieces, part, source, quoting);
  return pieces;
}

export function wordPieces(word: Pick<Word, "text" | "parts">, source: Source, quoting: Quoting = "none"): Piece[] {
  if (word.parts !== undefined) return partsToPieces(word.parts, source, quoting);
  const pieces: Piece[] = [];
  addLiteral(pieces, word.text, quoting);
  return pieces;
}

/** `wordPieces` where an extended glob is allowed whatever the options: in `[[ ]]` and inside `${ }`. */
export function innerPieces(word: Word, source: Source, quoting: Quoting = "none"): Piece[] {
  const { extglobLine } = source;
  const pieces = wordPieces(word, source, quoting);
  source.extglobLine = extglobLine;
  return pieces;
}

/** A here-document's body as bash reads it: whole lines, joined at backslashes unless it is quoted, less any tabs. */
export function hereDocumentText({ body: { text }, operator, delimiter }: HereDoc): string {
  const joined = delimiter?.quoted ? text : text.replace(/\\\n|(\\\\)/g, "$1");
  const stripped = operator === "<<-" ? joined.replace(/(?<=^|\n)\t+/g, "") : joined;
  return stripped === "" || stripped.endsWith("\n") ? stripped : `${stripped}\n`;
}

const END_MARK = "\u0001end\u0001";

/** Text in which only `$`, backquotes and backslashes are special, as in a here-document. */
export function embeddedPieces(text: string, outer: Source): Piece[] {
  if (!/[$`\\]/.test(text)) return [{ kind: "text", text, quoted: true }];
  // unbash parses only whole scripts. The blank keeps a final backslash from joining the lines.
  const source = new Source(`<<${END_MARK}\n${text} \n${END_MARK}`, outer.compiler, outer.firstLine);
  const command = parse(source.text).commands[0].command;
  const body =
    command.type === "Command" && command.redirects[0].type === "HereDoc" ? command.redirects[0].body : undefined;
  const pieces = body === undefined ? [] : wordPieces(body, source, "heredoc");
  const last = pieces.at(-1);
  if (last?.kind !== "text") throw new ShellError(`${text}: bad substitution`);
  last.text = last.text.slice(0, -2);
  return pieces;
}

/** Text as one word, blanks and all, with its quotes in force. */
export function textPieces(text: string, outer: Source): Piece[] {
  if (!/[$`\\'"]/.test(text)) return [{ kind: "text", text, quoted: false }];
  const source = new Source(`\${_-${text}}`, outer.compiler);
  const command = parse(source.text).commands[0]?.command;
  const parts = command?.type === "Command" ? command.name?.parts : undefined;
  const operation = parts?.length === 1 && parts[0].type === "ParameterExpansion" ? parts[0].operation : undefined;
  const isWhole = operation?.type === "Default" && operation.operand.text === text;
  return isWhole ? wordPieces(operation.operand, source) : [{ kind: "text", text, quoted: false }];
}

/** Tells the parameters among the pieces where they stand, if they may have a list to join or a tilde to expand. */
export function placed(pieces: Piece[], place: Place): Piece[] {
  const depends = (piece: Piece): boolean =>
    piece.kind === "quotes" ? piece.pieces.some(depends) : piece.kind === "parameter" && /[@*~]/.test(piece.part.text);
  if (!pieces.some(depends)) return pieces;
  return pieces.map((piece) => {
    if (piece.kind === "quotes") return { ...piece, pieces: placed(piece.pieces, place) };
    return piece.kind === "parameter" ? { ...piece, place } : piece;
  });
}

/** The pieces of an assignment's value or a here-string. */
export function asValue(pieces: Piece[]): Piece[] {
  return placed(withTildes(pieces, "value"), "value");
}

/** Marks the tildes that expand: at the start and, in an assignment, after each colon. */
export function withTildes(pieces: Piece[], place: "word" | "value" | "assignment"): Piece[] {
  const hasTilde = (piece: Piece): boolean => piece.kind === "text" && !piece.quoted && piece.text.includes("~");
  if (!pieces.some(hasTilde)) return pieces;
  return pieces.flatMap((piece, index): Piece[] => {
    if (piece.kind !== "text" || piece.quoted) return [piece];
    const { text } = piece;
    const valueStart = index > 0 ? -1 : place === "assignment" ? text.indexOf("=") + 1 : 0;
    const marked: Piece[] = [];
    let from = 0;
    for (const { 0: prefix, index: at } of text.matchAll(/~[^/:]*/g)) {
      const isComplete = at + prefix.length < text.length || index === pieces.length - 1;
      if (!isComplete || (at !== valueStart && (place === "word" || text[at - 1] !== ":"))) continue;
      addText(marked, text.slice(from, at), false);
      marked.push({ kind: "tilde", user: prefix.slice(1) });
      from = at + prefix.length;
    }
    addText(marked, text.slice(from), false);
    return marked;
  });
}
