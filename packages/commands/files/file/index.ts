import { displayWidth } from "../../../kit/formats.js";
import {
  type Context,
  costOfVisiting,
  decode,
  defineCommand,
  type Flags,
  failureOf,
  named,
  openOperand,
  path,
  R_OK,
  type Stats,
  UsageError,
} from "../../../kit/index.js";
import { FILES } from "../shared/operands.js";
import { deviceNumbers } from "../shared/words.js";
import { detectEncoding } from "./encoding.js";
import { detectFormat, type Kind } from "./formats.js";
import { detectLanguage, detectScript, ENCODING } from "./languages.js";

const SAMPLE_BYTES = 2 ** 20;

const OPTIONS = {
  brief: { short: "b", help: "omit the names" },
  errors: { short: "E", long: false, help: "fail if a file is missing" },
  filesFrom: { short: "f", value: path, help: "read the names from FILE" },
  separator: { short: "F", value: named("TEXT"), default: ":", help: "put TEXT after each name" },
  mime: { short: "i", help: "print the media type and the charset" },
  mimeType: { help: "print the media type" },
  mimeEncoding: { help: "print the charset" },
  dereference: { short: "L", help: "follow symbolic links" },
  noDereference: { short: "h", help: "do not follow symbolic links (the default)" },
  noBuffer: { short: "n", help: "write each line at once (the default)" },
  noPad: { short: "N", help: "do not align the descriptions" },
  print0: { short: "0", long: "print0", help: "put a NUL after each name" },
  specialFiles: { short: "s", help: "read devices as if they were files" },
  uncompress: { short: "z", help: "look inside gzip files" },
} as const;

type FileFlags = Flags<typeof OPTIONS>;

interface Verdict extends Kind {
  charset: string;
  /** What the content was found inside. */
  wrapper?: Verdict;
}

export const file = defineCommand({
  name: "file",
  summary: "Tell what kind of data each file holds",
  operands: { ...FILES, min: 0 },
  options: OPTIONS,
  lastWins: [["dereference", "noDereference"]],

  async run(ctx, { flags, operands }) {
    if (operands.length === 0 && flags.filesFrom === undefined) throw new UsageError("missing operand");
    const listed = flags.filesFrom === undefined ? [] : await openOperand(ctx, flags.filesFrom).allLines();
    const names = listed.concat(operands);
    const labelOf = (name: string): string => (name === "-" ? "/dev/stdin" : name);
    const width = names.reduce((widest, name) => Math.max(widest, displayWidth(labelOf(name))), 0);
    for (const name of names) {
      const label = labelOf(name);
      const padding = flags.noPad ? "" : " ".repeat(width - displayWidth(label));
      const title = flags.brief ? "" : `${label}${flags.print0 ? "\0" : ""}${flags.separator}${padding} `;
      await ctx.stdout.write(`${title}${await describe(ctx, flags, name)}\n`);
    }
  },
});

async function describe(ctx: Context, flags: FileFlags, name: string): Promise<string> {
  if (name === "-") return present(flags, await examine(ctx, flags, name));
  const stats = ctx.fs.tryStat(name, flags.dereference);
  if (stats === undefined) {
    if (flags.errors) ctx.status = 1;
    const reason = failureOf(() => ctx.fs.statSync(name))?.reason;
    return `${flags.errors ? "ERROR: cannot stat" : "cannot open"} \`${name}' (${reason})`;
  }
  if (stats.isFile() && !stats.allows(R_OK)) return "regular file, no read permission";
  const verdict = describeInode(ctx, flags, name, stats) ?? (await examine(ctx, flags, name));
  const marks = ["setuid", "setgid", "sticky"].filter((_, at) => stats.mode & (0o4000 >> at)).join(", ");
  const prefix = marks && `${marks}${stats.isFile() ? " " : ""}, `;
  return present(flags, { ...verdict, description: prefix + verdict.description });
}

function binary(description: string, mime = "application/octet-stream"): Verdict {
  return { description, mime, charset: "binary" };
}

function describeInode(ctx: Context, flags: FileFlags, name: string, stats: Stats): Verdict | undefined {
  if (stats.isDirectory()) return binary("directory", "inode/directory");
  if (stats.isSymbolicLink()) {
    const state = ctx.fs.existsSync(name) ? "" : "broken ";
    return binary(`${state}symbolic link to ${ctx.fs.readlinkSync(name)}`, "inode/symlink");
  }
  if (stats.isFile()) return stats.size === 0 ? binary("empty", "inode/x-empty") : undefined;
  if (flags.specialFiles) return undefined;
  if (stats.isFIFO()) return binary("fifo (named pipe)", "inode/fifo");
  return binary(`character special (${deviceNumbers(stats.rdev).join("/")})`, "inode/chardevice");
}

async function examine(ctx: Context, flags: FileFlags, name: string): Promise<Verdict> {
  const input = openOperand(ctx, name);
  await input.fetch();
  const bytes = await input.readBytes(SAMPLE_BYTES);
  const trailer = input.file?.readAt(Math.max(0, input.file.size - 4), 4);
  input.close();
  await ctx.tick(costOfVisiting(bytes.length));
  const verdict = classify(bytes, flags.uncompress ? undefined : trailer);
  if (!flags.uncompress || verdict.mime !== "application/gzip") return verdict;
  return { ...classify(await startOfGzip(ctx, bytes), undefined), wrapper: verdict };
}

/** As much as a bounded effort unpacks. Damage only makes it shorter, which is all that a guess needs to know. */
async function startOfGzip(ctx: Context, bytes: Buffer): Promise<Buffer> {
  const { Inflater } = await import("../../../kit/deflate.js");
  const inflater = new Inflater("gzip");
  inflater.write(bytes);
  const start = await ctx.waitFor(inflater.read().catch(() => null)).finally(() => inflater.close());
  return start?.subarray(0, SAMPLE_BYTES) ?? Buffer.alloc(0);
}

function classify(bytes: Buffer, trailer: Buffer | undefined): Verdict {
  if (bytes.length === 0) return binary("empty", "application/x-empty");
  if (bytes.length === 1) return binary("very short file (no magic)");
  const encoding = detectEncoding(bytes);
  const charset = encoding?.charset ?? "binary";
  const format = detectFormat(bytes, trailer);
  if (format !== undefined) return { ...format, charset };
  if (encoding === undefined) {
    const script = detectScript(decode(bytes.subarray(0, 256)));
    return script
      ? binary(`${script.description.replace(`, ${ENCODING}`, "")} (binary data)`, script.mime)
      : binary("data");
  }
  const { description, mime } = detectLanguage(charset.startsWith("utf-16") ? "" : decode(bytes, encoding.start));
  if (!description.includes(ENCODING)) return { description, mime, charset };
  return {
    description: [description.replace(ENCODING, `${encoding.name} text`), ...encoding.traits].join(", "),
    mime,
    charset,
  };
}

function present(flags: FileFlags, { description, mime, charset, wrapper }: Verdict): string {
  if (flags.mime || (flags.mimeType && flags.mimeEncoding)) {
    return `${mime}; charset=${charset}${wrapper ? ` compressed-encoding=${present(flags, wrapper)}` : ""}`;
  }
  if (flags.mimeType || flags.mimeEncoding) return flags.mimeType ? mime : charset;
  return wrapper ? `${description} (${wrapper.description})` : description;
}
