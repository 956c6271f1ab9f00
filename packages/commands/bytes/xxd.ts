import {
  CommandError,
  type Context,
  costOfVisiting,
  defineCommand,
  type Flags,
  type Input,
  named,
  type Output,
  openOperand,
  type ValueType,
} from "../../kit/index.js";
import { skipBytes } from "../shared/offsets.js";
import { byteCount, byteTable, DOTTED, translate, wholeRows } from "./rows.js";
import { revertDump, revertPlain, SeekingWriter } from "./xxd-revert.js";

const MOST_COLUMNS = 256;
const HEX = byteTable((byte) => byte.toString(16).padStart(2, "0"));
const UPPER_HEX = HEX.map((digits) => digits.toUpperCase());
const BITS = byteTable((byte) => byte.toString(2).padStart(8, "0"));

const signed: ValueType<{ amount: number; isRelative: boolean }> = {
  name: "[+][-]BYTES",
  parse: (text, option) => ({
    amount: byteCount.parse(text.replace(/^\+?-?/, ""), option) * (text.includes("-") ? -1 : 1),
    isRelative: text.startsWith("+"),
  }),
};

const options = {
  autoskip: { short: "a", help: "show a * for a run of rows of zeros" },
  bits: { short: "b", help: "show binary digits" },
  capitalize: { short: "C", help: "with -i, write the names in capitals" },
  cols: { short: "c", value: byteCount, help: "put BYTES bytes in a row (16; -b 6, -i 12, -p 30)" },
  decimal: { short: "d", long: false, help: "show offsets in decimal" },
  littleEndian: { short: "e", long: false, help: "show each group as a little-endian number" },
  groupsize: { short: "g", value: byteCount, help: "put BYTES bytes in a group (2; -b 1, -e 4)" },
  include: { short: "i", help: "write a C array" },
  len: { short: "l", long: ["len", "length"], value: byteCount, default: Infinity, help: "stop after BYTES bytes" },
  name: { short: "n", value: named("NAME"), help: "with -i, call the array NAME" },
  offset: { short: "o", value: signed, help: "add BYTES to the offsets shown" },
  plain: { short: "p", long: ["plain", "ps", "postscript"], help: "show only the digits" },
  revert: { short: "r", long: ["revert", "reverse"], help: "turn a dump back into bytes" },
  seek: { short: "s", long: ["seek", "skip"], value: signed, help: "start at BYTES; with -, counted from the end" },
  uppercase: { short: "u", long: ["upper", "uppercase"], help: "use capital hexadecimal digits" },
} as const;

type Settings = Flags<typeof options>;

export const xxd = defineCommand({
  name: "xxd",
  summary: "Make a hexadecimal dump, or turn one back into bytes",
  operands: { name: "[INPUT [OUTPUT]]", max: 2, complete: "path" },
  options,
  singleDash: true,
  lastWins: [["bits", "littleEndian", "include", "plain"]],
  // xxd knows a switch by its first letter, whatever follows.
  rewrite: (args) => args.map((arg) => (/^-[abdeipru]./.test(arg) ? arg.slice(0, 2) : arg)),

  async run(ctx, { flags, operands: [source = "-", target = "-"] }) {
    const columns = flags.cols || (flags.plain ? 30 : flags.include ? 12 : flags.bits ? 6 : 16);
    if (columns > MOST_COLUMNS && !flags.plain && !flags.include) {
      throw new CommandError(`invalid number of columns (max. ${MOST_COLUMNS}).`);
    }
    ctx.errorStatus = 2;
    const input = openOperand(ctx, source);
    ctx.errorStatus = 3;
    const output = target === "-" ? ctx.stdout : ctx.fs.openOutput(target, flags.revert ? "c" : "w");
    if (flags.revert) {
      if (flags.bits || flags.include || flags.littleEndian) {
        throw new CommandError("Sorry, cannot revert this type of hexdump", 255);
      }
      const revert = flags.plain ? revertPlain : revertDump;
      return revert(input, new SeekingWriter(ctx, output), flags.seek?.amount ?? 0, columns);
    }
    const start = await seek(input, flags.seek);
    const pieces = wholeRows(ctx, [input], { skip: 0, limit: flags.len }, columns);
    if (flags.plain) return writePlain(output, pieces, flags, columns);
    if (flags.include) return writeArray(output, pieces, flags, columns, flags.name ?? input.name);
    return writeDump(ctx, output, pieces, flags, columns, start + (flags.offset?.amount ?? 0));
  },
});

/** Gives the offset reached. */
async function seek(input: Input, to: Settings["seek"]): Promise<number> {
  if (to === undefined) return 0;
  const { file } = input;
  const position = to.amount + (file && to.isRelative ? file.position : file && to.amount < 0 ? file.size : 0);
  if (file !== undefined && position >= 0) file.position = position;
  else if (position < 0 || (await skipBytes(input, position)) < position) {
    throw new CommandError("Sorry, cannot seek.", 4);
  }
  return position;
}

function rowsOf(piece: Buffer, columns: number): Buffer[] {
  return Array.from({ length: Math.ceil(piece.length / columns) }, (_, row) =>
    piece.subarray(row * columns, (row + 1) * columns),
  );
}

async function writePlain(
  output: Output,
  pieces: AsyncIterable<Buffer>,
  flags: Settings,
  columns: number,
): Promise<void> {
  const ending = flags.cols === 0 ? "" : "\n";
  for await (const piece of pieces) {
    const digits = flags.uppercase ? piece.toString("hex").toUpperCase() : piece.toString("hex");
    for (let at = 0; at < digits.length; at += 2 * columns) output.queue(digits.slice(at, at + 2 * columns) + ending);
    await output.flush();
  }
  if (ending === "") await output.write("\n");
}

async function writeArray(
  output: Output,
  pieces: AsyncIterable<Buffer>,
  flags: Settings,
  columns: number,
  name: string,
): Promise<void> {
  const identifier = (suffix: string): string => {
    const spelled = name.replace(/[^A-Za-z\d]/g, "_").replace(/^\d/, "__$&") + suffix;
    return flags.capitalize ? spelled.toUpperCase() : spelled;
  };
  const show = (byte: number): string => (flags.uppercase ? `0X${UPPER_HEX[byte]}` : `0x${HEX[byte]}`);
  let length = 0;
  if (name !== "-") output.queue(`unsigned char ${identifier("")}[] = {\n`);
  for await (const piece of pieces) {
    const lines = rowsOf(piece, columns).map((row) => `  ${Array.from(row, show).join(", ")}`);
    await output.write((length > 0 ? ",\n" : "") + lines.join(",\n"));
    length += piece.length;
  }
  if (length > 0) output.queue("\n");
  await output.write(name === "-" ? "" : `};\nunsigned int ${identifier("_len")} = ${length};\n`);
}

function dumpFormatter(flags: Settings, columns: number): (row: Buffer, address: number) => string {
  const table = flags.bits ? BITS : flags.uppercase ? UPPER_HEX : HEX;
  const wanted = flags.groupsize ?? (flags.bits ? 1 : flags.littleEndian ? 4 : 2);
  const group = wanted < 1 || wanted > columns ? columns : wanted;
  if (flags.littleEndian && group & (group - 1)) {
    throw new CommandError("number of octets per group must be a power of 2 with -e.", 1);
  }
  const digits = table[0].length;
  const width = Math.floor(((digits * group + 1) * columns - 1) / group);
  return (row, address) => {
    let text = "";
    for (let at = 0; at < row.length; at += group) {
      const end = Math.min(at + group, row.length);
      if (at > 0) text += " ";
      if (!flags.littleEndian) for (let index = at; index < end; index++) text += table[row[index]];
      else for (let index = at + group - 1; index >= at; index--) text += index < end ? table[row[index]] : "  ";
    }
    const offset = (address < 0 ? BigInt.asUintN(64, BigInt(address)) : address).toString(flags.decimal ? 10 : 16);
    return `${offset.padStart(8, "0")}: ${text.padEnd(width)}  ${translate(row, DOTTED)}\n`;
  };
}

async function writeDump(
  ctx: Context,
  output: Output,
  pieces: AsyncIterable<Buffer>,
  flags: Settings,
  columns: number,
  start: number,
): Promise<void> {
  const format = dumpFormatter(flags, columns);
  const zeros = Buffer.alloc(columns);
  let address = start;
  let zeroRows = 0;
  // The first row of a run of zeros has been shown. A star is only worth it for two more, or if the input ends there.
  const endRun = (hidden: number, end: number): string =>
    hidden > 1 ? "*\n" : hidden === 1 ? format(zeros, end - columns) : "";
  for await (const piece of pieces) {
    for (const row of rowsOf(piece, columns)) {
      const isZero = flags.autoskip && row.equals(zeros);
      if (!isZero) output.queue(endRun(zeroRows - 1, address));
      zeroRows = isZero ? zeroRows + 1 : 0;
      if (zeroRows <= 1) output.queue(format(row, address));
      address += row.length;
    }
    await (output.flush() ?? ctx.tick(costOfVisiting(piece.length)));
  }
  if (zeroRows > 1) await output.write(endRun(zeroRows - 2, address - columns) + format(zeros, address - columns));
}
