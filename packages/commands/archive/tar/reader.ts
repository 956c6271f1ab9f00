import { CommandError, type Context, decode, type Input, type Output } from "../../../kit/index.js";
import { BLOCK, isHeader, type Member, padding, parseHeader, parsePax, TYPES } from "./header.js";

/** The most that a long name or an extended header may take. */
const LONGEST_NOTE = 1 << 20;
const ZEROS = Buffer.alloc(BLOCK);
const NOTE_TYPES = "LKxg";

/** Ends tar at once. */
export class FatalError extends CommandError {
  constructor(message: string) {
    super(`${message}\ntar: Error is not recoverable: exiting now`);
  }
}

export class TarReader {
  /** Where the present member starts, or the archive ends, and where that member ends. */
  start = 0;
  end = 0;
  private offset = 0;
  private buffer: Buffer = Buffer.alloc(0);
  private at = 0;
  private unreadBody = 0;
  private defaults: Partial<Member> | undefined;

  constructor(
    private readonly ctx: Context,
    private readonly input: Input,
    private readonly ignoresZeros: boolean,
  ) {}

  private take(most: number): Buffer {
    const { at } = this;
    this.pass(most);
    return this.buffer.subarray(at, this.at);
  }

  private pass(most: number): void {
    const count = Math.min(most, this.left);
    this.at += count;
    this.offset += count;
  }

  private get left(): number {
    return this.buffer.length - this.at;
  }

  /** Tells whether `count` bytes are now at hand. */
  private async fill(count: number): Promise<boolean> {
    while (this.left < count) {
      const bytes = await this.input.read();
      if (bytes === null) return false;
      this.buffer = this.left === 0 ? bytes : Buffer.concat([this.buffer.subarray(this.at), bytes]);
      this.at = 0;
    }
    return true;
  }

  private async require(count: number): Promise<void> {
    if (!(await this.fill(count))) throw new FatalError("Unexpected EOF in archive");
  }

  /** The next piece of the present member's content, or null at its end. */
  async readBody(): Promise<Buffer | null> {
    if (this.unreadBody === 0) return null;
    if (this.left === 0) await this.require(1);
    return this.takeBody();
  }

  private takeBody(): Buffer {
    const bytes = this.take(this.unreadBody);
    this.unreadBody -= bytes.length;
    return bytes;
  }

  async copyBody(output: Output): Promise<void> {
    while (this.unreadBody > 0) {
      if (this.left === 0) await this.require(1);
      const pause = output.write(this.takeBody());
      if (pause) await pause;
    }
  }

  async next(): Promise<Member | undefined> {
    let notes: Partial<Member> | undefined;
    let isLost = false;
    for (;;) {
      while (this.offset < this.end) {
        if (this.left === 0) await this.require(1);
        this.pass(this.end - this.offset);
      }
      if (notes === undefined) this.start = this.offset;
      if (this.left < BLOCK && !(await this.fill(BLOCK))) {
        if (this.offset === 0 && this.left > 0) this.ctx.fail("This does not look like a tar archive");
        return undefined;
      }
      const block = this.take(BLOCK);
      if (block[0] === 0 && block.equals(ZEROS)) {
        if (!this.ignoresZeros) return undefined;
      } else if (!isHeader(block)) {
        if (this.offset === BLOCK) this.ctx.fail("This does not look like a tar archive");
        if (!isLost) this.ctx.fail("Skipping to next header");
        isLost = true;
      } else {
        const header = parseHeader(block);
        if (!NOTE_TYPES.includes(header.type)) return this.enter(Object.assign(header, this.defaults, notes));
        notes = { ...notes, ...(await this.readNote(header)) };
      }
    }
  }

  private enter(member: Member): Member {
    if (member.type === "7") member.type = TYPES.file;
    if (member.type === TYPES.hardLink) member.size = 0;
    this.unreadBody = member.type === TYPES.directory ? 0 : member.size;
    this.end = this.offset + this.unreadBody + padding(this.unreadBody);
    if (member.type === TYPES.file && member.name.endsWith("/")) member.type = TYPES.directory;
    return member;
  }

  private async readNote({ type, size }: Member): Promise<Partial<Member> | undefined> {
    if (size > LONGEST_NOTE)
      throw new FatalError(`Extended header of ${size} bytes is over the limit of ${LONGEST_NOTE}`);
    await this.require(size + padding(size));
    const body = this.take(size + padding(size)).subarray(0, size);
    if (type === "L" || type === "K") return { [type === "L" ? "name" : "link"]: decode(body).split("\0", 1)[0] };
    const fields = parsePax(body);
    if (fields === undefined) this.ctx.fail("Malformed extended header");
    if (type === "x") return fields;
    this.defaults = { ...this.defaults, ...fields };
    return undefined;
  }
}
