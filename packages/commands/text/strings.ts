import {
  CommandError,
  defineCommand,
  type Input,
  joinBytes,
  named,
  oneOf,
  SystemError,
  toByteString,
  type ValueType,
} from "../../kit/index.js";
import { characterBoundary, sequenceValue, validSequenceLength } from "../../kit/low-level.js";
import { FILES } from "./arguments.js";
import { writeByteString } from "./byte-strings.js";

const RADIXES = { o: 8, d: 10, x: 16 };
const UNIT_BYTES = { s: 1, S: 1, b: 2, l: 2, B: 4, L: 4 };

const leastLength: ValueType<number> = {
  name: "NUM",
  parse(text) {
    if (!/^\d+$/.test(text)) throw new CommandError(`invalid integer argument ${text}`);
    if (Number(text) === 0) throw new CommandError("invalid minimum string length 0");
    return Number(text);
  },
};

interface Rules {
  least: number;
  encoding: keyof typeof UNIT_BYTES;
  allowsWhitespace: boolean;
  /** How to show a UTF-8 sequence; without this, one is not text. */
  show: ((sequence: Buffer) => string) | undefined;
  /** Makes the output for a string found at an offset. */
  format(text: string, offset: number): string;
}

export const strings = defineCommand({
  name: "strings",
  summary: "Print the runs of text in binary files",
  operands: FILES,
  options: {
    all: { short: "a", help: "search the whole file, as strings always does" },
    printFileName: { short: "f", help: "put the file's name before each string" },
    bytes: { short: "n", value: leastLength, default: 4, help: "print runs of at least NUM characters (4)" },
    radix: {
      short: "t",
      value: oneOf("o|d|x", ["o", "d", "x"]),
      help: "put each string's offset before it, in this base",
    },
    octal: { short: "o", long: false, help: "the same as -t o" },
    includeAllWhitespace: { short: "w", help: "let newlines and carriage returns be part of a string" },
    encoding: {
      short: "e",
      value: oneOf("s|S|b|l|B|L", ["s", "S", "b", "l", "B", "L"]),
      default: "s",
      help: "characters have 7 bits, 8, 16 (big- or little-endian) or 32",
    },
    unicode: {
      short: "U",
      value: oneOf("HOW", ["default", "invalid", "locale", "show", "escape", "x", "hex", "h", "highlight"]),
      default: "default",
      help: "take UTF-8 as text and show it as it is (locale), as \\uXXXX (escape) or as bytes (hex)",
    },
    outputSeparator: { short: "s", value: named("TEXT"), default: "\n", help: "put TEXT after each string" },
  },
  lastWins: [["radix", "octal"]],
  bareNumber: "bytes",

  async run(ctx, { flags, operands }) {
    const radix = flags.octal ? 8 : flags.radix && RADIXES[flags.radix];
    const end = toByteString(flags.outputSeparator);
    const scan = async (input: Input, name: string): Promise<void> => {
      const label = flags.printFileName ? `${toByteString(name)}: ` : "";
      const scanner = new Scanner({
        least: flags.bytes,
        encoding: flags.unicode === "default" ? flags.encoding : "s",
        allowsWhitespace: flags.includeAllWhitespace,
        show: unicodeShower(flags.unicode),
        format: (text, offset) => label + (radix ? `${offset.toString(radix).padStart(7)} ` : "") + text + end,
      });
      for await (const bytes of input) {
        ctx.admit(2 * scanner.run.length);
        await writeByteString(ctx.stdout, scanner.add(bytes));
      }
      await writeByteString(ctx.stdout, scanner.endRun());
    };
    const names = operands.filter((name) => name !== "-");
    if (names.length === 0) await scan(ctx.stdin, "{standard input}");
    for (const name of names) {
      try {
        await scan(ctx.fs.openInput(name), name);
      } catch (error) {
        if (!(error instanceof SystemError) || error.subject === "write") throw error;
        if (error.code === "EISDIR") ctx.fail(`Warning: '${name}' is a directory`);
        else ctx.fail(error.code === "ENOENT" ? `'${name}': No such file` : error.message);
      }
    }
  },
});

function unicodeShower(how: string): Rules["show"] {
  if (how === "default" || how === "invalid") return undefined;
  if (how === "locale" || how === "show") return toByteString;
  if (how === "x" || how === "hex") return (sequence) => `<0x${sequence.toString("hex")}>`;
  return (sequence) =>
    `\\u${sequenceValue(sequence, 0, sequence.length)
      .toString(16)
      .padStart(sequence.length > 3 ? 6 : 4, "0")}`;
}

class Scanner {
  /** The text of the string being read, as a byte string. */
  run = "";
  private characters = 0;
  private runOffset = 0;
  /** The bytes that may be the start of a character, and their offset in the file. */
  private rest: Buffer = Buffer.alloc(0);
  private offset = 0;
  private readonly isText: Uint8Array;

  constructor(private readonly rules: Rules) {
    const isOwn = (byte: number): boolean =>
      byte >= 0x7f ? byte > 0x7f && rules.encoding === "S" : byte >= 0x20 || byte === 0x09;
    this.isText = Uint8Array.from({ length: 256 }, (_, byte) =>
      Number(isOwn(byte) || (rules.allowsWhitespace && byte >= 0x0a && byte <= 0x0d)),
    );
  }

  add(more: Buffer): string {
    const { encoding, show } = this.rules;
    const bytes = this.rest.length > 0 ? joinBytes([this.rest, more]) : more;
    const width = UNIT_BYTES[encoding];
    const limit = show ? characterBoundary(bytes) : bytes.length - width + 1;
    const units = toByteString(bytes);
    let output = "";
    let at = 0;
    while (at < limit) {
      if (this.characters === 0) this.runOffset = this.offset + at;
      const taken = width === 1 ? this.takeBytes(bytes, units, at, limit) : this.takeUnit(bytes, at, width);
      if (taken === 0 && this.characters > 0) output += this.endRun();
      at += taken || 1;
    }
    this.rest = bytes.subarray(at);
    this.offset += at;
    return output;
  }

  /** The `take` methods give how many bytes they added to the run. */
  private takeBytes(bytes: Buffer, units: string, start: number, limit: number): number {
    const { show } = this.rules;
    let end = start;
    while (end < limit && this.isText[bytes[end]] === 1) end++;
    if (end > start) return this.append(units.slice(start, end), end - start, end - start);
    const length = show ? validSequenceLength(bytes, start) : 0;
    return show && length > 1 ? this.append(show(bytes.subarray(start, start + length)), 1, length) : 0;
  }

  private takeUnit(bytes: Buffer, at: number, width: number): number {
    const unit = this.rules.encoding.toLowerCase() === "b" ? bytes.readUIntBE(at, width) : bytes.readUIntLE(at, width);
    return unit < 0x80 && this.isText[unit] === 1 ? this.append(String.fromCharCode(unit), 1, width) : 0;
  }

  private append(text: string, characters: number, bytes: number): number {
    this.run += text;
    this.characters += characters;
    return bytes;
  }

  endRun(): string {
    const found = this.characters >= this.rules.least ? this.rules.format(this.run, this.runOffset) : "";
    this.run = "";
    this.characters = 0;
    return found;
  }
}
