// What gzip, bzip2, xz and zstd have in common: they replace files by packed or unpacked ones, or work as filters.
import {
  baseName,
  type Context,
  type Flags,
  type Input,
  joinPath,
  named,
  type Output,
  type Stats,
  SystemError,
} from "../../../kit/index.js";
import { CorruptData } from "../deflate.js";
import { chosenLevel, LEVEL_OPTIONS } from "../levels.js";

export const COMPRESSOR_OPTIONS = {
  stdout: { short: "c", long: ["stdout", "to-stdout"], help: "write to stdout, and keep the files" },
  decompress: { short: "d", long: ["decompress", "uncompress"], help: "decompress" },
  force: { short: "f", help: "overwrite files and take links; with -cd, pass on what is not compressed" },
  keep: { short: "k", help: "keep the input files" },
  quiet: { short: "q", long: ["quiet", "silent"], help: "give no warnings" },
  suffix: { short: "S", value: named("SUFFIX"), help: "end the names of compressed files in SUFFIX" },
  test: { short: "t", help: "check compressed files, and write nothing" },
  verbose: { short: "v", help: "report on each file" },
  ...LEVEL_OPTIONS,
} as const;

/** One file on its way through a codec. */
export interface Passage {
  readonly input: Input;
  /** Of a regular file. */
  readonly stats: Stats | undefined;
  /** What a format records of the original. */
  name?: string;
  mtime?: Date;
  crc?: number;
  plainSize: number;
  packedSize: number;
  /** The part of `packedSize` that is headers. */
  overhead: number;
}

export interface Codec {
  /** The program whose name starts messages. */
  readonly name: string;
  readonly magic: Buffer;
  /** Each suffix and what takes its place. The first is the usual one. */
  readonly suffixes: readonly (readonly [string, string])[];
  readonly defaultLevel: number;
  readonly statuses: { warning: number; corrupt: number };
  compress(ctx: Context, passage: Passage, level: number): AsyncIterable<Buffer>;
  /** Reads one stream, after its magic number. */
  decompress(ctx: Context, passage: Passage): AsyncIterable<Buffer>;
}

export interface Task {
  flags: Flags<typeof COMPRESSOR_OPTIONS>;
  given: readonly { key: string }[];
  mode: "compress" | "decompress" | "test";
  toStdout: boolean;
  recursive?: boolean;
  /** The file to write, in place of the usual one or stdout. */
  output?: string;
  /** Whether a name and time that were recorded are put back. */
  restoresName?: boolean;
  /** Takes the place of the usual report on a tested file. */
  onTested?(passage: Passage, plainName: string): void;
}

export function ratio({ plainSize, packedSize, overhead }: Passage): string {
  return `${(plainSize === 0 ? 0 : (100 * (plainSize - packedSize + overhead)) / plainSize).toFixed(1).padStart(5)}%`;
}

/** The ratio that -v shows, or "done" for a codec that does not count its bytes. */
function saving(passage: Passage): string {
  return passage.packedSize > 0 ? ratio(passage) : " done";
}

export class Compressor {
  private readonly suffixes: Codec["suffixes"];
  private readonly level: number;

  constructor(
    private readonly ctx: Context,
    private readonly codec: Codec,
    private readonly task: Task,
  ) {
    const { suffix } = task.flags;
    this.suffixes = suffix ? [[suffix, ""], ...codec.suffixes] : codec.suffixes;
    this.level = chosenLevel(task.given, codec.defaultLevel);
  }

  async run(operands: readonly string[]): Promise<void> {
    for (const operand of operands.length > 0 ? operands : ["-"]) await this.treat(operand, false);
  }

  private say(message: string, lead = ""): void {
    this.ctx.flush();
    this.ctx.stderr.write(`${lead}${this.codec.name}: ${message}\n`);
  }

  private warn(message: string, lead = ""): void {
    if (!this.task.flags.quiet) this.say(message, lead);
    this.ctx.status ||= this.codec.statuses.warning;
  }

  private async treat(operand: string, isFound: boolean): Promise<void> {
    const name = operand === "-" ? "stdin" : this.resolve(operand);
    try {
      if (operand !== "-") await this.treatFile(name, isFound);
      else if (this.task.output === undefined) await this.filter(this.ctx.stdin, name);
      else await this.replace(name, this.task.output);
    } catch (error) {
      if (error instanceof CorruptData) this.say(`${name}: ${error.message}`, "\n");
      else if (!(error instanceof SystemError)) throw error;
      else if (typeof error.subject !== "string") this.say(`${error.subject.path}: ${error.reason}`);
      else this.say(`${name}: ${error.message}`);
      this.ctx.status = error instanceof CorruptData ? this.codec.statuses.corrupt : 1;
    }
  }

  /** A compressed file may be named without its suffix. */
  private resolve(operand: string): string {
    const isAsGiven = this.task.mode === "compress" || this.ctx.fs.tryStat(operand, false) || this.plainName(operand);
    return isAsGiven ? operand : operand + this.suffixes[0][0];
  }

  private suffixOf(name: string): readonly [string, string] | undefined {
    const base = baseName(name).toLowerCase();
    return this.suffixes.find(([suffix]) => base.length > suffix.length && base.endsWith(suffix.toLowerCase()));
  }

  private plainName(name: string): string | undefined {
    const found = this.suffixOf(name);
    return found && name.slice(0, -found[0].length) + found[1];
  }

  private async treatFile(name: string, isFound: boolean): Promise<void> {
    const { ctx, task } = this;
    const { force, keep } = task.flags;
    const replaces = !task.toStdout && task.mode !== "test";
    const stats = replaces && !force ? ctx.fs.lstatSync(name) : ctx.fs.statSync(name);
    await ctx.tick();
    if (stats.isSymbolicLink()) throw new SystemError("ELOOP", { path: name });
    if (stats.isDirectory()) {
      if (!task.recursive) return this.warn(`${name} is a directory -- ignored`);
      for (const entry of ctx.fs.readdirSync(name)) await this.treat(joinPath(name, entry), true);
      return;
    }
    const suffix = this.suffixOf(name);
    if (isFound && (replaces || task.mode === "test") && (task.mode === "compress") === (suffix !== undefined)) return;
    if (!replaces) return this.filter(ctx.fs.openInput(name), name);
    if (task.output !== undefined) {
      if (stats.isSameFile(ctx.fs.tryStat(task.output))) return this.warn(`${name} is also the output -- unchanged`);
      return this.replace(name, task.output, stats);
    }
    if (!stats.isFile()) return this.warn(`${name} is not a directory or a regular file - ignored`);
    if (stats.nlink > 1 && !force && !keep) {
      return this.warn(`${name} has ${stats.nlink - 1} other link${stats.nlink > 2 ? "s" : ""} -- file ignored`);
    }
    if (task.mode !== "compress") {
      const plain = this.plainName(name);
      return plain === undefined ? this.warn(`${name}: unknown suffix -- ignored`) : this.replace(name, plain, stats);
    }
    if (suffix === undefined || force) return this.replace(name, name + this.suffixes[0][0], stats);
    if (!task.flags.quiet) this.say(`${name} already has ${suffix[0]} suffix -- unchanged`);
  }

  private begin(input: Input, name: string): { passage: Passage; pieces: AsyncIterable<Buffer> } {
    const status = input.stat();
    const stats = status?.isFile() ? status : undefined;
    const passage: Passage = { input, stats, plainSize: 0, packedSize: 0, overhead: 0 };
    const isPacking = this.task.mode === "compress";
    return {
      passage,
      pieces: isPacking ? this.codec.compress(this.ctx, passage, this.level) : this.unpack(passage, name),
    };
  }

  private async filter(input: Input, name: string): Promise<void> {
    const { ctx, task } = this;
    const { passage, pieces } = this.begin(input, name);
    for await (const bytes of pieces) await (task.mode === "test" ? ctx.tick() : ctx.stdout.write(bytes));
    input.close();
    if (task.onTested) return task.onTested(passage, name === "stdin" ? "stdout" : (this.plainName(name) ?? name));
    const label = name === "stdin" ? "" : `${name}:\t`;
    if (task.flags.verbose) ctx.stderr.write(`${label}${task.mode === "test" ? " OK" : saving(passage)}\n`);
  }

  /** Without `stats` the input is stdin. */
  private async replace(name: string, usualName: string, stats?: Stats): Promise<void> {
    const { fs, stderr } = this.ctx;
    const { flags, restoresName } = this.task;
    const { passage, pieces } = this.begin(stats ? fs.openInput(name) : this.ctx.stdin, name);
    let target = usualName;
    const isDevice = this.task.output !== undefined && fs.tryStat(target)?.isFile() === false;
    // The output is made only when the input's header has proved sound.
    const create = (): Output | undefined => {
      const recorded = restoresName && passage.name ? baseName(passage.name) : baseName(name);
      if (recorded !== baseName(name)) target = name.slice(0, name.lastIndexOf("/") + 1) + recorded;
      if (!isDevice && fs.tryStat(target, false) !== undefined) {
        if (!flags.force) return void this.warn(`${target} already exists;\tnot overwritten`);
        fs.unlinkSync(target);
      }
      return fs.openOutput(target, "w", stats && 0o600);
    };
    let output: Output | undefined;
    try {
      for await (const bytes of pieces) {
        output ??= create();
        if (output === undefined) return;
        await output.write(bytes);
      }
      if ((output ?? create()) === undefined) return;
    } catch (error) {
      if (output !== undefined && !isDevice) fs.unlinkSync(target);
      throw error;
    }
    if (stats === undefined || isDevice) return;
    fs.chmodSync(target, stats.mode);
    fs.utimesSync(target, stats.atime, (restoresName && passage.mtime) || stats.mtime);
    if (!flags.keep) fs.unlinkSync(name);
    if (flags.verbose)
      stderr.write(`${name}:\t${saving(passage)} -- ${flags.keep ? "created" : "replaced with"} ${target}\n`);
  }

  /** Streams may follow one another, and zeros may pad the end. */
  private async *unpack(passage: Passage, name: string): AsyncGenerator<Buffer> {
    const { codec, task } = this;
    const { input } = passage;
    const passesOn = task.flags.force && task.toStdout;
    for (let isFirst = true; ; isFirst = false) {
      if (!isFirst && !passesOn) await skipZeros(input);
      const magic = await input.readBytes(codec.magic.length);
      if (magic.equals(codec.magic)) yield* codec.decompress(this.ctx, passage);
      else if (passesOn) {
        yield magic;
        return yield* input;
      } else if (isFirst) {
        throw new CorruptData(magic.length < 2 ? "unexpected end of file" : `not in ${codec.name} format`);
      } else
        return magic.length > 0 ? this.warn(`${name}: decompression OK, trailing garbage ignored`, "\n") : undefined;
    }
  }
}

async function skipZeros(input: Input): Promise<void> {
  for await (const bytes of input) {
    const at = bytes.findIndex((byte) => byte !== 0);
    if (at >= 0) return input.unread(bytes.subarray(at));
  }
}
