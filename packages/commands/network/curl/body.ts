// What -d, --json, -F and their like send.
import {
  baseName,
  type Chunk,
  type Context,
  costOfScanning,
  joinBytes,
  openOperand,
  SystemError,
  toBytes,
  UsageError,
} from "../../../kit/index.js";
import { FORM_ENCODED } from "../web.js";
import { EXIT, TransferError } from "./errors.js";
import type { CurlArguments } from "./options.js";

export interface Body {
  readonly bytes: Buffer;
  readonly type: string | undefined;
}

const BINARY = "application/octet-stream";
const TYPES = new Map(
  Object.entries({
    gif: "image/gif",
    jpg: "image/jpeg",
    jpeg: "image/jpeg",
    png: "image/png",
    svg: "image/svg+xml",
    txt: "text/plain",
    htm: "text/html",
    html: "text/html",
    pdf: "application/pdf",
    xml: "application/xml",
  }),
);

const ENCODED_BYTES = Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  if (/[\w.~-]/.test(character)) return character;
  return character === " " ? "+" : `%${byte.toString(16).toUpperCase().padStart(2, "0")}`;
});
const SLICE_BYTES = 65_536;

/** A file's bytes, or with `-` those of stdin. They count against the memory limit until curl ends. */
export async function readSource(ctx: Context, file: string): Promise<Buffer> {
  try {
    const bytes = await openOperand(ctx, file).bytes();
    ctx.hold(2 * bytes.length);
    return bytes;
  } catch (error) {
    if (!(error instanceof SystemError)) throw error;
    throw new TransferError(EXIT.read, `Failed to read ${file}: ${error.reason}`);
  }
}

async function mapSlices(ctx: Context, bytes: Buffer, convert: (slice: Buffer) => Chunk): Promise<Buffer> {
  const pieces: Chunk[] = [];
  for (let at = 0; at < bytes.length; at += SLICE_BYTES) {
    await ctx.tick(costOfScanning(SLICE_BYTES));
    pieces.push(convert(bytes.subarray(at, at + SLICE_BYTES)));
  }
  return joinBytes(pieces);
}

async function urlEncoded(ctx: Context, given: string): Promise<Buffer> {
  const split = given.includes("=") ? given.indexOf("=") : given.indexOf("@");
  const rest = given.slice(split + 1);
  const content = given[split] === "@" ? await readSource(ctx, rest) : toBytes(rest);
  ctx.hold(3 * content.length);
  const encoded = await mapSlices(ctx, content, (slice) => Array.from(slice, (byte) => ENCODED_BYTES[byte]).join(""));
  return split > 0 ? joinBytes([`${given.slice(0, split)}=`, encoded]) : encoded;
}

async function dataPiece(ctx: Context, key: string, given: string): Promise<Chunk> {
  if (key === "dataUrlencode") return urlEncoded(ctx, given);
  if (key === "dataRaw" || !given.startsWith("@")) return given;
  const bytes = await readSource(ctx, given.slice(1));
  if (key !== "data") return bytes;
  return mapSlices(ctx, bytes, (slice) => toBytes(slice.filter((byte) => byte !== 10 && byte !== 13)));
}

/** What --url-query adds. */
export async function queryPieces(ctx: Context, given: readonly string[]): Promise<Chunk[]> {
  const pieces: Chunk[] = [];
  for (const item of given) pieces.push(item.startsWith("+") ? item.slice(1) : await urlEncoded(ctx, item));
  return pieces;
}

interface Field {
  content: string;
  type?: string;
  filename?: string;
}

function unquote(text: string): string {
  return /^".*"$/s.test(text) ? text.slice(1, -1).replace(/\\(["\\])/g, "$1") : text;
}

/** Splits `content;type=TYPE;filename=NAME`. A semicolon in double quotes is text. */
function parseField(text: string): Field {
  const quoted = /^"(?:[^"\\]|\\.)*"(?=;|$)/s.exec(text)?.[0] ?? "";
  const [rest, ...settings] = text.slice(quoted.length).split(/; ?(?=(?:type|filename|headers|encoder)=)/);
  const field: Field = { content: unquote(quoted + rest) };
  for (const setting of settings) {
    const name = setting.slice(0, setting.indexOf("="));
    if (name !== "type" && name !== "filename") throw new UsageError(`option -F: ;${name}= is not supported`);
    field[name] = unquote(setting.slice(name.length + 1));
  }
  return field;
}

function quoteParameter(text: string): string {
  return `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
}

async function formPart(ctx: Context, given: string, isLiteral: boolean): Promise<Chunk[]> {
  const equals = given.indexOf("=");
  if (equals < 0) throw new UsageError("option -F: a field is NAME=CONTENT");
  const text = given.slice(equals + 1);
  const source = isLiteral ? undefined : /^[@<]/.exec(text)?.[0];
  const field: Field = isLiteral ? { content: text } : parseField(source ? text.slice(1) : text);
  const filename = field.filename ?? (source === "@" ? baseName(field.content) : undefined);
  const guessed = TYPES.get(/\.(\w+)$/.exec(filename ?? "")?.[1].toLowerCase() ?? "");
  const type = field.type ?? guessed ?? (source === "@" && field.content !== "-" ? BINARY : undefined);
  if (type !== undefined && /[\r\n]/.test(type)) throw new UsageError("option -F: a type cannot have a line break");
  return [
    `Content-Disposition: form-data; name=${quoteParameter(given.slice(0, equals))}`,
    filename === undefined ? "" : `; filename=${quoteParameter(filename)}`,
    type === undefined ? "" : `\r\nContent-Type: ${type}`,
    "\r\n\r\n",
    source ? await readSource(ctx, field.content) : field.content,
  ];
}

async function multipart(ctx: Context, fields: CurlArguments["given"]): Promise<Body> {
  const boundary = ctx.randomBytes(8).toString("hex").padStart(40, "-");
  const pieces: Chunk[] = [];
  for (const { key, value } of fields)
    pieces.push(`--${boundary}\r\n`, ...(await formPart(ctx, value as string, key === "formString")), "\r\n");
  return { bytes: joinBytes([...pieces, `--${boundary}--\r\n`]), type: `multipart/form-data; boundary=${boundary}` };
}

export async function buildBody(ctx: Context, { flags, given }: CurlArguments): Promise<Body | undefined> {
  const fields = given.filter(({ key }) => key.startsWith("form"));
  const data = given.filter(({ key }) => key.startsWith("data") || key === "json");
  const ways = [fields.length > 0, data.length > 0 && !flags.get, flags.uploadFile.length > 0, flags.head];
  if (ways.filter(Boolean).length > 1) throw new UsageError("only one of -d, -F, -I and -T can choose the method");
  if (fields.length > 0) return multipart(ctx, fields);
  if (data.length === 0) return undefined;
  const pieces: Chunk[] = [];
  for (const { key, value } of data) {
    if (pieces.length > 0 && key !== "json") pieces.push("&");
    pieces.push(await dataPiece(ctx, key, value as string));
  }
  return { bytes: joinBytes(pieces), type: flags.json.length > 0 ? "application/json" : FORM_ENCODED };
}
