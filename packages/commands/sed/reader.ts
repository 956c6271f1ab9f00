import { type Awaitable, fromByteString, type Input, toByteString } from "../../kit/index.js";
import { andThen, repeat, splitIntoBytes } from "../../kit/low-level.js";

/** "bytes" is text with a character for each byte, and "undecoded" is a byte string. */
export type Form = "text" | "bytes" | "undecoded";

/** The lines of a series of inputs, taken one at a time from blocks. */
export class Reader {
  /** Whether the line last taken ended with its delimiter. */
  terminated = true;
  /** The input that the line last taken came from. */
  name = "-";
  private block = "";
  private at = 0;
  /** What `find` has found in this block. */
  private found: number[] = [];
  private ended = false;
  private input: Input | undefined = undefined;

  constructor(
    private readonly nextInput: () => Input | undefined,
    private readonly delimiter: string,
    /** Never reads further than the line that it needs. */
    private readonly frugal: boolean,
    private readonly form: Form,
  ) {}

  /** Whether `fill` must come before `isEmpty` or `take`. */
  get needsFilling(): boolean {
    return this.at >= this.block.length && !this.ended;
  }

  get isEmpty(): boolean {
    return this.at >= this.block.length;
  }

  get position(): number {
    return this.at;
  }

  get blockLength(): number {
    return this.block.length;
  }

  fill(): Awaitable<unknown> {
    return repeat(() => {
      this.input ??= this.nextInput();
      if (this.input) return andThen(this.read(this.input), (block) => this.receive(block));
      this.ended = true;
      return true;
    }, undefined);
  }

  private read(input: Input): Awaitable<string | null> {
    const { delimiter } = this;
    const isUndecoded = this.form === "undecoded";
    if (!this.frugal) return isUndecoded ? input.readByteString(delimiter) : input.readBlock(delimiter);
    return andThen(input.readLine(delimiter), (line) => {
      const whole = line === null || input.unterminated ? line : line + delimiter;
      return whole !== null && isUndecoded ? toByteString(whole) : whole;
    });
  }

  private receive(block: string | null): true | undefined {
    if (block === null) {
      this.input?.close();
      this.input = undefined;
      return undefined;
    }
    this.block = this.form === "bytes" ? splitIntoBytes(block) : block;
    this.found = [];
    this.at = 0;
    return true;
  }

  take(): string {
    const { block, at } = this;
    this.name = this.input?.name ?? "-";
    const end = block.indexOf(this.delimiter, at);
    this.terminated = end >= 0;
    this.at = end < 0 ? block.length : end + 1;
    return block.slice(at, end < 0 ? block.length : end);
  }

  /** The whole lines in the next `length` characters, if any, without the last delimiter. */
  peekLines(length: number): string | undefined {
    const { block, at } = this;
    const end = block.slice(at, at + length).lastIndexOf(this.delimiter);
    return end < 0 ? undefined : block.slice(at, at + end);
  }

  skip(length: number): void {
    this.at += length;
  }

  /** Where `text` next occurs in the block, or else its end. The answer is kept in `slot` until it has been passed. */
  find(text: string, slot: number): number {
    const { found } = this;
    if (slot < found.length && found[slot] >= this.at) return found[slot];
    const position = this.block.indexOf(text, this.at);
    found[slot] = position < 0 ? this.block.length : position;
    return found[slot];
  }

  /** Passes up to `most` lines that end before `end`, but never the last of the block. Gives their number. */
  skipLines(most: number, end: number): number {
    const { block, delimiter } = this;
    const limit = Math.min(end, block.length - 1);
    let count = 0;
    for (; count < most; count++) {
      const lineEnd = block.indexOf(delimiter, this.at);
      if (lineEnd < 0 || lineEnd >= limit) break;
      this.at = lineEnd + 1;
    }
    return count;
  }

  since(position: number): string {
    return this.block.slice(position, this.at);
  }

  /** Leaves a file positioned after the line last taken, for whoever reads it next. */
  giveBack(): void {
    const rest = this.block.slice(this.at);
    if (this.input?.file) this.input.unread(this.form === "undecoded" ? fromByteString(rest) : rest);
  }
}
