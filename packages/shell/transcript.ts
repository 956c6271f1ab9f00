import { type Chunk, characterBoundary, decode, joinBytes } from "../text/index.js";

/** Small writes are joined into pieces of about this size. */
const PIECE_LENGTH = 16_384;
const PIECE_BYTES = 160;

/**
 * What was written to stdout (1) and stderr (2), in order. It is decoded and joined as it arrives, so that the end
 * of a run with much output does not hold the event loop.
 */
export class Transcript {
  size = 0;
  /** Both streams, stdout and stderr, with U+FFFD for each byte that is not UTF-8. Whole after `finish`. */
  readonly texts = ["", "", ""];
  private readonly pieces: string[] = [];
  private readonly fds: number[] = [];
  private open = "";
  private openFd = 1;
  /** For each stream, the start of a character that the next write may complete. */
  private partial: (Buffer | undefined)[] | undefined = undefined;

  add(fd: number, chunk: Chunk): void {
    const partial = this.partial?.[fd];
    this.size += chunk.length;
    if (partial === undefined && typeof chunk === "string" && chunk.isWellFormed()) return this.append(fd, chunk);
    const bytes = joinBytes(partial === undefined ? [chunk] : [partial, chunk]);
    const end = characterBoundary(bytes);
    this.partial ??= [];
    this.partial[fd] = end < bytes.length ? bytes.subarray(end) : undefined;
    this.append(fd, decode(bytes, 0, end));
  }

  /** Call when nothing more will be written. */
  finish(): this {
    for (const [fd, bytes] of this.partial?.entries() ?? []) if (bytes !== undefined) this.append(fd, decode(bytes));
    this.partial = undefined;
    this.closePiece();
    return this;
  }

  private append(fd: number, text: string): void {
    // Each change of stream costs memory, so it counts as output too.
    if (fd !== this.openFd && this.pieces.length > PIECE_LENGTH) this.size += PIECE_BYTES;
    if (fd !== this.openFd) this.closePiece();
    this.openFd = fd;
    this.open += text;
    if (this.open.length >= PIECE_LENGTH) this.closePiece();
  }

  private closePiece(): void {
    const { open, openFd, texts } = this;
    if (open === "") return;
    const readable = open.toWellFormed();
    // A piece that is not UTF-8 is kept twice, at two bytes a character.
    if (readable !== open) this.size += 3 * open.length;
    this.pieces.push(open);
    this.fds.push(openFd);
    texts[0] += readable;
    texts[openFd] += readable;
    this.open = "";
  }

  entries(): [fd: number, text: string][] {
    return this.pieces.map((piece, index) => [this.fds[index], piece]);
  }

  bytes(fd: number): Buffer {
    return joinBytes(this.pieces.filter((_, index) => this.fds[index] === fd));
  }

  /** The first and the last `length` characters of a stream. */
  ends(fd: number, length: number): [string, string] {
    const { pieces, fds } = this;
    let [start, end] = ["", ""];
    for (let index = 0; index < pieces.length && start.length < length; index++)
      if (fds[index] === fd) start += pieces[index];
    for (let index = pieces.length - 1; index >= 0 && end.length < length; index--)
      if (fds[index] === fd) end = pieces[index] + end;
    return [start.slice(0, length), end.slice(-length)];
  }
}
