import { type Awaitable, andThen, type Input, repeat } from "../../system/index.js";
import { splitIntoBytes } from "../../text/index.js";

/** The lines of a series of inputs, taken one at a time from blocks. */
export class Reader {
  /** Whether the line last taken ended with its delimiter. */
  terminated = true;
  /** The input that the line last taken came from. */
  name = "-";
  private block = "";
  private at = 0;
  private ended = false;
  private input: Input | undefined = undefined;

  constructor(
    private readonly nextInput: () => Input | undefined,
    private readonly delimiter: string,
    /** Never reads further than the line that it needs. */
    private readonly frugal: boolean,
    private readonly splitsBytes: boolean,
  ) {}

  /** Whether `fill` must come before `isEmpty` or `take`. */
  get needsFilling(): boolean {
    return this.at >= this.block.length && !this.ended;
  }

  get isEmpty(): boolean {
    return this.at >= this.block.length;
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
    if (!this.frugal) return input.readBlock(this.delimiter);
    return andThen(input.readLine(this.delimiter), (line) =>
      line === null || input.unterminated ? line : line + this.delimiter,
    );
  }

  private receive(block: string | null): true | undefined {
    if (block === null) {
      this.input?.close();
      this.input = undefined;
      return undefined;
    }
    this.block = this.splitsBytes ? splitIntoBytes(block) : block;
    this.at = 0;
    return true;
  }

  take(): string {
    const { block, at } = this;
    if (at === 0) this.name = this.input?.name ?? "-";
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

  /** Leaves a file positioned after the line last taken, for whoever reads it next. */
  giveBack(): void {
    if (this.input?.file) this.input.unread(this.block.slice(this.at));
  }
}
