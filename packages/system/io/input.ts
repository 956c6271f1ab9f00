import {
  assembleText,
  type Chunk,
  characterBoundary,
  costOfMoving,
  decode,
  joinBytes,
  normalizeBytes,
  toByteString,
  toBytes,
} from "../../text/index.js";
import { type Awaitable, andThen, repeat, Sequence } from "../awaitable.js";
import { CommandError, SystemError } from "../errors.js";
import { OpenFile } from "../fs/open-file.js";
import { type Stats, withStartTime } from "../fs/stats.js";
import type { Process } from "../process.js";
import type { Channel } from "./channel.js";
import type { Output } from "./output.js";

/** What an array slot and a string header cost, charged for each line that is kept. */
export const LINE_OVERHEAD = 32;

type Conversion = (pieces: Chunk[], process: Process) => Awaitable<string | null>;

/** The usual `longestLine`. */
export const LONGEST_PARSED_LINE = 2 ** 20;

export function sliceChunk(chunk: Chunk, start: number, end?: number): Chunk {
  return typeof chunk === "string" ? chunk.slice(start, end) : chunk.subarray(start, end);
}

/** The index of a one-byte delimiter. */
export function findDelimiter(chunk: Chunk, delimiter: string, from = 0): number {
  return typeof chunk === "string"
    ? chunk.indexOf(delimiter, from)
    : chunk.indexOf(delimiter.charCodeAt(0) & 0xff, from);
}

function findLastDelimiter(chunk: Chunk, delimiter: string): number {
  return typeof chunk === "string" ? chunk.lastIndexOf(delimiter) : chunk.lastIndexOf(delimiter.charCodeAt(0) & 0xff);
}

/** The lines of a block, without their delimiters. */
export function splitLines(block: string, delimiter = "\n"): string[] {
  const lines = block.split(delimiter);
  if (lines[lines.length - 1] === "") lines.pop();
  return lines;
}

/**
 * Where a command reads: stdin, a file or a pipe. Every read is charged to the budget, and what a method did not
 * use stays readable. A `delimiter` is one byte. Chunks of bytes may be shared, so do not change them.
 */
export class Input implements AsyncIterable<Buffer> {
  /** Set once a line without a delimiter, necessarily the last, has been read by a method that strips delimiters. */
  unterminated = false;
  /** A longer line fails the command. Set it if a line is parsed in one go, rather than passed on as data. */
  longestLine = Infinity;

  /** @internal */
  constructor(
    private readonly process: Process,
    /** @internal */
    readonly channel: Channel | undefined,
    /** The operand that named it; "-" for stdin. */
    readonly name = "-",
  ) {}

  get label(): string {
    return this.name === "-" ? "standard input" : this.name;
  }

  get isTerminal(): boolean {
    return this.channel?.isTerminal ?? false;
  }

  /** Whether a read would return at once. */
  get isReady(): boolean {
    return this.channel?.isReady ?? true;
  }

  /** Whether this is the run's own stdin, and the caller gave none. */
  get isAbsent(): boolean {
    return this.channel?.isAbsent ?? true;
  }

  /** Whether the next chunk is likely to be bytes rather than text, so that not decoding it saves work. */
  get givesBytes(): boolean {
    return this.channel?.givesBytes ?? false;
  }

  /** The regular file behind it, for random access. One that has yet to be fetched reads like a pipe; see `fetch`. */
  get file(): OpenFile | undefined {
    return this.channel instanceof OpenFile && this.channel.isAtHand ? this.channel : undefined;
  }

  /** Waits for a file that comes from an async source. */
  fetch(): Awaitable<void> {
    return this.channel instanceof OpenFile ? this.channel.connected(this.process) : undefined;
  }

  stat(): Stats | undefined {
    return withStartTime(this.channel?.stat(), this.process.machine.clock);
  }

  /** The next chunk in whichever form it was written, or null at the end. */
  readChunk(delimiter?: string): Awaitable<Chunk | null> {
    const { process, channel } = this;
    if (channel === undefined) throw new SystemError("EBADF", "read");
    const pause = process.tick();
    if (pause !== undefined) return this.readAfter(pause, delimiter);
    return andThen(
      channel.read(process, delimiter === undefined ? undefined : delimiter.charCodeAt(0) & 0xff),
      charge,
      process,
    );
  }

  private async readAfter(pause: Promise<void>, delimiter?: string): Promise<Chunk | null> {
    await pause;
    return this.readChunk(delimiter);
  }

  /** The next bytes, or null at the end. */
  read(): Awaitable<Buffer | null> {
    return andThen(this.readChunk(), bytesOrNull);
  }

  /** Gives back the end of what was last read. */
  unread(chunk: Chunk): void {
    if (chunk.length > 0) this.channel?.unread(chunk);
  }

  [Symbol.asyncIterator](): AsyncIterator<Buffer> {
    return new Sequence(() => this.read());
  }

  chunks(): Sequence<Chunk> {
    return new Sequence(() => this.readChunk());
  }

  /** `chunks` for a reader that keeps none and passes none on. Those of a file are not copied, and may change later. */
  views(): Sequence<Chunk> {
    return new Sequence(() => this.readView());
  }

  /** With a `delimiter`, a view ends after one if it can. */
  private readView(delimiter?: string): Awaitable<Chunk | null> {
    const pause = this.process.tick();
    if (pause !== undefined) return pause.then(() => this.readView(delimiter));
    return this.borrow(delimiter) ?? this.readChunk();
  }

  /** The next chunk of a regular file, or the whole lines in it, where it lies. */
  private borrow(delimiter?: string): Buffer | undefined {
    const bytes = this.file?.lend(delimiter === undefined ? undefined : delimiter.charCodeAt(0) & 0xff);
    if (bytes !== undefined) charge(bytes, this.process);
    return bytes;
  }

  /** Text in pieces of any size that never divide a character. */
  texts(): Sequence<string> {
    let partial: Buffer | undefined;
    const convert = (chunk: Chunk | null): string | null | undefined => {
      if (partial === undefined && (chunk === null || (typeof chunk === "string" && chunk.isWellFormed())))
        return chunk;
      const bytes = joinBytes([partial ?? "", chunk ?? ""].filter((piece) => piece.length > 0));
      const end = chunk === null ? bytes.length : characterBoundary(bytes);
      partial = end < bytes.length ? bytes.subarray(end) : undefined;
      return end > 0 ? decode(bytes, 0, end) : undefined;
    };
    const step = (): Awaitable<string | null | undefined> => andThen(this.readView("\n"), convert);
    return new Sequence(() => repeat(step, undefined));
  }

  /** Reads chunks until `findEnd` finds a delimiter in one, and gives the pieces up to and including that. */
  private gather(delimiter: string, findEnd: typeof findLastDelimiter, hint?: string): Awaitable<Chunk[]> {
    const pieces: Chunk[] = [];
    let held = 0;
    const take = (chunk: Chunk | null): Chunk[] | undefined => {
      if (chunk !== null) {
        const end = findEnd(chunk, delimiter) + 1;
        if (end === 0) {
          this.process.hold(2 * chunk.length);
          held += 2 * chunk.length;
          if (held > 2 * this.longestLine)
            throw new CommandError(`${this.label}: a line may have at most ${this.longestLine} bytes`);
          pieces.push(chunk);
          return undefined;
        }
        if (end < chunk.length) this.unread(sliceChunk(chunk, end));
        pieces.push(end < chunk.length ? sliceChunk(chunk, 0, end) : chunk);
      }
      if (held > 0) this.process.release(held);
      return pieces;
    };
    return repeat(() => andThen(this.readChunk(hint), take), undefined);
  }

  /** Whole lines as text of some kind. */
  private convertBlock(delimiter: string, convert: Conversion): Awaitable<string | null> {
    const { process } = this;
    const pause = process.tick();
    if (pause !== undefined) return pause.then(() => this.convertBlock(delimiter, convert));
    if (this.channel?.isExhausted) return null;
    const lines = this.borrow(delimiter);
    if (lines !== undefined) return convert([lines], process);
    return andThen(this.gather(delimiter, findLastDelimiter), convert, process);
  }

  /** As many whole lines as are at hand, with their delimiters; null at the end. The last line may lack one. */
  readBlock(delimiter = "\n"): Awaitable<string | null> {
    return this.convertBlock(delimiter, textOrNull);
  }

  blocks(delimiter = "\n"): Sequence<string> {
    return new Sequence(() => this.readBlock(delimiter));
  }

  /** `blocks` as bytes. */
  byteBlocks(delimiter = "\n"): Sequence<Buffer> {
    const join = (pieces: Chunk[]): Buffer | null => (pieces.length === 0 ? null : joinBytes(pieces));
    return new Sequence(() => andThen(this.gather(delimiter, findLastDelimiter), join));
  }

  /** `readBlock` as a byte string; see `toByteString`. */
  readByteString(delimiter = "\n"): Awaitable<string | null> {
    return this.convertBlock(delimiter, byteStringOrNull);
  }

  byteStrings(delimiter = "\n"): Sequence<string> {
    return new Sequence(() => this.readByteString(delimiter));
  }

  /** `readBlock` as an array of lines without delimiters. */
  readBatch(delimiter = "\n"): Awaitable<string[] | null> {
    return andThen(this.readBlock(delimiter), (block) => {
      if (block === null) return null;
      this.unterminated = !block.endsWith(delimiter);
      return splitLines(block, delimiter);
    });
  }

  /** The fast way to work line by line: one `await` for many lines. */
  batches(delimiter = "\n"): Sequence<string[]> {
    return new Sequence(() => this.readBatch(delimiter));
  }

  /** One line without its delimiter, or null at the end. It reads no further. */
  readLine(delimiter = "\n"): Awaitable<string | null> {
    return andThen(andThen(this.gather(delimiter, findDelimiter, delimiter), textOrNull, this.process), (line) => {
      if (line === null) return null;
      this.unterminated = !line.endsWith(delimiter);
      return this.unterminated ? line : line.slice(0, -1);
    });
  }

  lines(delimiter = "\n"): Sequence<string> {
    return new Sequence(() => this.readLine(delimiter));
  }

  /** The next `count` lines, in chunks. */
  takeLines(count: number, delimiter = "\n"): Sequence<Chunk> {
    let left = count;
    const cut = (chunk: Chunk | null): Chunk | null => {
      if (chunk === null) return null;
      let end = 0;
      for (; left > 0; left--) {
        end = findDelimiter(chunk, delimiter, end) + 1;
        if (end === 0) return chunk;
      }
      this.unread(sliceChunk(chunk, end));
      return sliceChunk(chunk, 0, end);
    };
    return new Sequence(() => (left > 0 ? andThen(this.readChunk(), cut) : null));
  }

  /** The next `count` bytes, in chunks. */
  takeBytes(count: number): Sequence<Buffer> {
    let left = count;
    const cut = (bytes: Buffer | null): Buffer | null => {
      if (bytes === null) return null;
      const wanted = Math.min(left, bytes.length);
      left -= wanted;
      if (wanted === bytes.length) return bytes;
      this.unread(bytes.subarray(wanted));
      return bytes.subarray(0, wanted);
    };
    return new Sequence(() => (left > 0 ? andThen(this.read(), cut) : null));
  }

  /** Exactly `count` bytes, or fewer at the end. */
  readBytes(count: number): Awaitable<Buffer> {
    return andThen(this.collect(this.takeBytes(count).pull), joinBytes);
  }

  private collect(pull: () => Awaitable<Chunk | null>): Awaitable<Chunk[]> {
    const chunks: Chunk[] = [];
    let held = 0;
    const keep = (chunk: Chunk | null): Chunk[] | undefined => {
      if (chunk === null) {
        this.process.release(held);
        return chunks;
      }
      this.process.hold(2 * chunk.length);
      held += 2 * chunk.length;
      chunks.push(chunk);
      return undefined;
    };
    return repeat(() => andThen(pull(), keep), undefined);
  }

  /** All that is left, within the memory limit. A command that keeps many such results must `hold` them. */
  bytes(): Awaitable<Buffer> {
    return andThen(this.collect(this.chunks().pull), joinBytes);
  }

  text(): Awaitable<string> {
    return andThen(this.collect(this.chunks().pull), assembleText, this.process);
  }

  /** `text` for a program or a file of settings, which is parsed in one go and so counts as a script. */
  source(): Awaitable<string> {
    const { budget } = this.process;
    return andThen(this.readBytes(budget.limits.sourceBytes + 1), (bytes) => {
      if (bytes.length > budget.limits.sourceBytes) throw budget.exceed("sourceBytes");
      return decode(bytes);
    });
  }

  /** All lines that are left, added to `lines`. They count against the memory limit until the command ends. */
  allLines(delimiter = "\n", lines: string[] = []): Awaitable<string[]> {
    const keep = (batch: string[] | null): string[] | undefined => {
      if (batch === null) return lines;
      let size = batch.length * LINE_OVERHEAD;
      for (const line of batch) size += line.length;
      this.process.hold(size);
      for (const line of batch) lines.push(line);
      return undefined;
    };
    return repeat(() => andThen(this.readBatch(delimiter), keep), undefined);
  }

  /** Copies all that is left, or only the given part of it, such as `takeLines(3)`. */
  pipeTo(output: Output, part?: Sequence<Chunk>): Awaitable<unknown> {
    // A file makes its own copy of what is written to it, at once.
    const { pull } = part ?? (output.file ? this.views() : this.chunks());
    const copy = (chunk: Chunk | null): Awaitable<true | undefined> =>
      chunk === null ? true : (output.write(chunk) as Awaitable<undefined>);
    return repeat(() => andThen(pull(), copy), undefined);
  }

  /** Closes what the command opened itself, ahead of its end. */
  close(): void {
    if (this.channel !== undefined) this.process.disown(this.channel);
  }
}

function charge(chunk: Chunk | null, process: Process): Chunk | null {
  if (chunk !== null) process.budget.fuel -= costOfMoving(chunk.length);
  return chunk;
}

function bytesOrNull(chunk: Chunk | null): Buffer | null {
  return chunk === null ? null : toBytes(chunk);
}

function byteStringOrNull(pieces: Chunk[]): string | null {
  return pieces.length === 0 ? null : toByteString(pieces.length === 1 ? pieces[0] : joinBytes(pieces));
}

function textOrNull(pieces: Chunk[], process: Process): Awaitable<string | null> {
  if (pieces.length !== 1) return pieces.length === 0 ? null : assembleText(pieces, process);
  const [only] = pieces;
  return typeof only === "string" ? normalizeBytes(only) : decode(only);
}
