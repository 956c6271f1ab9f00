import type { Change, LimitName } from "../system/index.js";
import { type Chunk, joinBytes, joinText } from "../text/index.js";

/** What was written to stdout (1) and stderr (2), in order. */
export class Transcript {
  size = 0;
  private readonly chunks: Chunk[] = [];
  private readonly fds: number[] = [];

  add(fd: number, chunk: Chunk): void {
    const last = this.chunks.length - 1;
    if (last >= 0 && this.fds[last] === fd && typeof chunk === "string" && typeof this.chunks[last] === "string")
      this.chunks[last] += chunk;
    else {
      this.chunks.push(chunk);
      this.fds.push(fd);
    }
    this.size += chunk.length;
  }

  of(fd?: number): Chunk[] {
    return fd === undefined ? this.chunks : this.chunks.filter((_, index) => this.fds[index] === fd);
  }

  entries(): [fd: number, chunk: Chunk][] {
    return this.chunks.map((chunk, index) => [this.fds[index], chunk]);
  }
}

function readable(chunks: readonly Chunk[]): string {
  return joinText(chunks).toWellFormed();
}

/** How a run ended. In the texts, a byte that is not UTF-8 shows as U+FFFD. */
export class RunResult {
  readonly stdout: string;
  readonly stderr: string;
  /** stdout and stderr together, in the order of writing. */
  readonly output: string;
  /** The limit that ended the run, if one did. */
  declare readonly limit?: LimitName;
  readonly #transcript: Transcript;

  /** @internal */
  constructor(
    transcript: Transcript,
    readonly exitCode: number,
    /** The shell's working directory afterwards. */
    readonly cwd: string,
    /** What happened to the files, in order. */
    readonly changes: readonly Change[],
    limit: LimitName | undefined,
  ) {
    this.#transcript = transcript;
    this.stdout = readable(transcript.of(1));
    this.stderr = readable(transcript.of(2));
    this.output = this.stderr === "" || this.stdout === "" ? this.stdout + this.stderr : readable(transcript.of());
    if (limit !== undefined) this.limit = limit;
  }

  /** stdout exactly as it was written. */
  get stdoutBytes(): Buffer {
    return joinBytes(this.#transcript.of(1));
  }
}
