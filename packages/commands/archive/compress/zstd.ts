// Zstandard's frames (RFC 8878). The codec is written here because no library in plain JavaScript compresses, and the
// one that decompresses, fzstd, can be held for many seconds by a block of 16 bytes.
import {
  type Context,
  costOfScanning,
  count,
  defineCommand,
  type Input,
  integer,
  type Plugin,
  path,
  perform,
  UsageError,
} from "../../../kit/index.js";
import { CorruptData } from "../deflate.js";
import { COMPRESSOR_OPTIONS, type Codec, Compressor } from "./compressor.js";
import { Xxh64 } from "./xxh64.js";
import { BlockDecoder, check } from "./zstd-decode.js";
import { compressBlock } from "./zstd-encode.js";
import { BLOCK_BYTES } from "./zstd-format.js";

const MAGIC = Buffer.from("28b52ffd", "hex");
/** zstd's own limit. */
const LARGEST_WINDOW = 2 ** 27;
const HAS_CHECKSUM = 0x04;
const IS_ONE_SEGMENT = 0x20;
const HAS_LONG_SIZE = 0xc0;
const [RAW, REPEATED, COMPRESSED] = [0, 1, 2];

function littleEndian(value: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  bytes.writeUIntLE(value, 0, Math.min(length, 6));
  return bytes;
}

async function* encodeFrame(ctx: Context, input: Input, level: number): AsyncGenerator<Buffer> {
  const checksum = new Xxh64();
  const window = (Math.log2(BLOCK_BYTES) - 10) << 3;
  let block = await input.readBytes(BLOCK_BYTES);
  // Some readers insist on the size, which is known if all fits in a block.
  const size = block.length < BLOCK_BYTES ? [littleEndian(block.length, 8)] : [];
  yield Buffer.concat([MAGIC, Buffer.from([HAS_CHECKSUM | (size.length && HAS_LONG_SIZE), window]), ...size]);
  for (let isLast = false; !isLast; ) {
    const next = block.length < BLOCK_BYTES ? Buffer.alloc(0) : await input.readBytes(BLOCK_BYTES);
    isLast = next.length === 0;
    checksum.update(block);
    const packed = await perform(compressBlock(block, level), ctx);
    const content = packed ?? block;
    yield Buffer.concat([
      littleEndian((content.length << 3) | ((packed ? COMPRESSED : RAW) << 1) | Number(isLast), 3),
      content,
    ]);
    block = next;
  }
  yield littleEndian(checksum.digest(), 4);
}

async function* decodeFrame(ctx: Context, input: Input): AsyncGenerator<Buffer> {
  const read = async (length: number): Promise<Buffer> => {
    const bytes = await input.readBytes(length);
    if (bytes.length < length) throw new CorruptData("unexpected end of file");
    return bytes;
  };
  const number = async (length: number): Promise<number> =>
    (await read(length)).reduceRight((value, byte) => value * 256 + byte, 0);
  const descriptor = await number(1);
  const scale = descriptor & IS_ONE_SEGMENT ? undefined : await number(1);
  if ((await number([0, 1, 2, 4][descriptor & 3])) !== 0)
    throw new CorruptData("it needs a dictionary, which is not supported");
  const sizeBytes = [scale === undefined ? 1 : 0, 2, 4, 8][descriptor >> 6];
  const size = (await number(sizeBytes)) + (sizeBytes === 2 ? 256 : 0);
  const needed = scale === undefined ? size : 2 ** (10 + (scale >> 3)) * (1 + (scale & 7) / 8);
  if (needed > LARGEST_WINDOW) throw new CorruptData("frame requires too much memory for decoding");
  ctx.hold(2 * needed);
  const decoder = new BlockDecoder(needed);
  const checksum = new Xxh64();
  for (let isLast = false; !isLast; ) {
    const header = await number(3);
    const [type, length] = [(header >> 1) & 3, header >> 3];
    check(type <= COMPRESSED && length <= BLOCK_BYTES);
    isLast = (header & 1) === 1;
    const content = type === REPEATED ? Buffer.alloc(length, await number(1)) : await read(length);
    const bytes = decoder.decode(content, type === COMPRESSED);
    checksum.update(bytes);
    yield bytes;
    await ctx.tick(64 + costOfScanning(bytes.length));
  }
  ctx.release(2 * needed);
  check(sizeBytes === 0 || checksum.size === size);
  if (descriptor & HAS_CHECKSUM && (await number(4)) !== checksum.digest())
    throw new CorruptData("restored data doesn't match checksum");
}

const { 1: _1, 2: _2, 3: _3, 4: _4, 5: _5, 6: _6, 7: _7, 8: _8, 9: _9, ...SHARED_OPTIONS } = COMPRESSOR_OPTIONS;

function command(name: string, summary: string): Plugin {
  return defineCommand({
    name,
    summary,
    operands: { name: "FILE", many: true, complete: "path" },
    options: {
      ...SHARED_OPTIONS,
      compress: { short: "z", help: "compress" },
      level: {
        value: integer({ min: 0, max: 22 }),
        default: 3,
        help: "look harder for matches, from 1 to 22; also -NUM",
      },
      fast: { value: count, implied: 1, help: "as -1" },
      ultra: { help: "allow levels above 19, as is done anyway" },
      output: { short: "o", long: false, value: path, help: "write to FILE" },
      recursive: { short: "r", help: "take the files in directories" },
      rm: { help: "remove the input files" },
      threads: { short: "T", value: count, help: "use at most NUM threads; zstd uses one" },
      noProgress: { help: "show no progress, as by default" },
    },
    bareNumber: "level",
    lastWins: [
      ["compress", "decompress", "test"],
      ["keep", "rm"],
      ["stdout", "output"],
    ],
    run(ctx, { flags, operands }) {
      if (flags.output !== undefined && (operands.length > 1 || flags.recursive))
        throw new UsageError("-o takes one input file");
      const codec: Codec = {
        name: "zstd",
        magic: MAGIC,
        suffixes: [
          [".zst", ""],
          [".tzst", ".tar"],
        ],
        defaultLevel: flags.fast === undefined ? flags.level || 3 : 1,
        statuses: { warning: 1, corrupt: 1 },
        compress: (_, { input }, level) => encodeFrame(ctx, input, level),
        decompress: (_, { input }) => decodeFrame(ctx, input),
      };
      const isCat = name === "zstdcat";
      return new Compressor(ctx, codec, {
        flags: {
          ...Object.getPrototypeOf(flags),
          ...flags,
          quiet: false,
          verbose: flags.verbose || !(flags.quiet || flags.stdout || isCat || operands.length === 0),
          keep: !flags.rm,
          force: flags.force || isCat,
        },
        given: [],
        mode: flags.test
          ? "test"
          : flags.decompress || (name !== "zstd" && !flags.compress)
            ? "decompress"
            : "compress",
        toStdout: flags.output === undefined && (flags.stdout || isCat),
        recursive: flags.recursive,
        output: flags.output,
      }).run(operands);
    },
  });
}

export const zstd = command("zstd", "Compress or decompress files");
export const unzstd = command("unzstd", "Decompress files that zstd made");
export const zstdcat = command("zstdcat", "Print files that zstd made");
