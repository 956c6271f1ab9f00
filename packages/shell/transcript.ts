import { type Chunk, characterBoundary, decode, joinBytes } from "../text/index.js";

/** Small writes are joined into pieces of about this size. */
const PIECE_LENGTH = 16_384;

/**
 * What was written to stdout (1) and stderr (2), in order. It is decoded as it arrives and joined without copying, so
 * that the end of a run with much output does not hold the event loop.
 */
export class Transcript {
  size = 0;
  private readonly pieces: string[] = [];
  private readonly fds: number[] = [];
  /** For each stream, the start of a character that the next write may complete. */
  private partial: (Buffer | undefined)[] | undefined = undefined;
  private hasInvalidBytes = false;

  add(fd: number, chunk: Chunk): void {
    const partial = this.partial?.[fd];
    this.size += chunk.length;
    if (partial === undefined && typeof chunk === "string" && chunk.isWellFormed()) return this.append(fd, chunk);
    const bytes = joinBytes(partial === undefined ? [chunk] : [partial, chunk]);
    const end = characterBoundary(bytes);
    this.partial ??= [];
    this.partial[fd] = end < bytes.length ? bytes.subarray(end) : undefined;
    this.appendBytes(fd, bytes.subarray(0, end));
  }

  /** Call when nothing more will be written. */
  finish(): this {
    for (const [fd, bytes] of this.partial?.entries() ?? []) if (bytes !== undefined) this.appendBytes(fd, bytes);
    this.partial = undefined;
    return this;
  }

  private appendBytes(fd: number, bytes: Buffer): void {
    const text = decode(bytes);
    this.hasInvalidBytes ||= !text.isWellFormed();
    this.append(fd, text);
  }

  private append(fd: number, text: string): void {
    const last = this.pieces.length - 1;
    if (last >= 0 && this.fds[last] === fd && this.pieces[last].length < PIECE_LENGTH) this.pieces[last] += text;
    else {
      this.pieces.push(text);
      this.fds.push(fd);
    }
  }

  entries(): [fd: number, text: string][] {
    return this.pieces.map((piece, index) => [this.fds[index], piece]);
  }

  private of(fd?: number): string[] {
    return this.pieces.filter((_, index) => fd === undefined || this.fds[index] === fd);
  }

  /** Of one stream or both, with U+FFFD for each byte that is not UTF-8. */
  text(fd?: number): string {
    let text = "";
    for (let index = 0; index < this.pieces.length; index++) {
      if (fd === undefined || this.fds[index] === fd)
        text += this.hasInvalidBytes ? this.pieces[index].toWellFormed() : this.pieces[index];
    }
    return text;
  }

  bytes(fd: number): Buffer {
    return joinBytes(this.of(fd));
  }

  /** The first and the last `length` characters of a stream. */
  ends(fd: number, length: number): [string, string] {
    const pieces = this.of(fd);
    let [start, end] = ["", ""];
    for (let index = 0; index < pieces.length && start.length < length; index++) start += pieces[index];
    for (let index = pieces.length - 1; index >= 0 && end.length < length; index--) end = pieces[index] + end;
    return [start.slice(0, length), end.slice(-length)];
  }
}
