// The channels between a shell and its caller.
import {
  Aborted,
  type Awaitable,
  Channel,
  ContentSource,
  type Process,
  SIGPIPE,
  SystemError,
  type Terminal,
} from "../system/index.js";
import { type Chunk, toBytes } from "../text/index.js";
import type { RunOptions, Sink, Stdin } from "./options.js";
import { Transcript } from "./transcript.js";
import { asSink, type WebSource } from "./web-streams.js";

class AbsentInput extends ContentSource {
  override get isAbsent(): boolean {
    return true;
  }
}

/** Pulls from the caller's stream only when a command reads, so that a script which ignores stdin never waits on it. */
class StreamInput extends Channel {
  private iterator: AsyncIterator<string | Uint8Array> | undefined = undefined;
  private reader: ReturnType<WebSource["getReader"]> | undefined = undefined;
  private pulling: Promise<void> | undefined = undefined;
  private readonly pending: Chunk[] = [];
  private hasEnded = false;

  constructor(private readonly stream: AsyncIterable<string | Uint8Array> | WebSource) {
    super();
  }

  override get isTerminal(): boolean {
    return (this.stream as { isTTY?: boolean }).isTTY === true;
  }

  override get isReady(): boolean {
    return this.pending.length > 0 || this.hasEnded;
  }

  override read(process: Process): Awaitable<Chunk | null> {
    if (this.isReady) return this.pending.pop() ?? null;
    this.pulling ??= this.pull();
    return process.listenFor(this.pulling).then(() => this.read(process));
  }

  private next(): Promise<{ done?: boolean; value?: string | Uint8Array }> {
    if ("getReader" in this.stream) {
      this.reader ??= this.stream.getReader();
      return this.reader.read();
    }
    this.iterator ??= this.stream[Symbol.asyncIterator]();
    return this.iterator.next();
  }

  /** A web stream is the caller's again, with whatever had not been asked for. */
  protected override close(): void {
    this.reader?.releaseLock();
  }

  private async pull(): Promise<void> {
    try {
      const { done, value = "" } = await this.next();
      if (done) this.hasEnded = true;
      else if (value.length > 0) this.pending.unshift(typeof value === "string" ? value : Buffer.from(value));
    } catch (cause) {
      this.hasEnded = true;
      const error = new SystemError("EIO", "read");
      error.message += ` (${cause instanceof Error ? cause.message : cause})`;
      throw error;
    } finally {
      this.pulling = undefined;
    }
  }

  override unread(chunk: Chunk): void {
    this.pending.push(chunk);
  }
}

const NO_INPUT = new AbsentInput("");

export function inputChannel(stdin: Stdin | undefined): Channel {
  if (stdin === undefined) return NO_INPUT;
  if (typeof stdin === "string") return new ContentSource(stdin);
  return stdin instanceof Uint8Array ? new ContentSource(toBytes(stdin)) : new StreamInput(stdin);
}

/** Passes bytes to a caller's stream, and makes the writer wait while that is full. */
function forward(sink: Sink, chunk: Chunk, process: Process | undefined): Promise<void> | undefined {
  let settle: (error?: Error | null) => void = () => {};
  const hasRoom = sink.writable !== false && sink.write(toBytes(chunk), (error) => settle(error));
  if (hasRoom || process === undefined) return undefined;
  return process.block((resume, fail) => {
    settle = (error) => {
      if (!error) return resume();
      process.kill(SIGPIPE);
      fail(new SystemError("EPIPE", "write"));
    };
    if (sink.writable === false) settle(new Error("closed"));
  });
}

/** A shell's stdout and stderr. It outlives each run, so that what a job writes later arrives with the next one. */
export class Console {
  readonly stdout: Channel = new ConsoleStream(this, 1);
  readonly stderr: Channel = new ConsoleStream(this, 2);
  private transcript = new Transcript();
  private options: RunOptions | undefined = undefined;
  private decoders: InstanceType<typeof TextDecoder>[] | undefined = undefined;

  /** The terminal of the last run, which jobs may write to until the next. */
  private terminal: Terminal | undefined = undefined;

  begin(options: RunOptions): void {
    this.options = options;
    this.terminal = options.terminal;
    if (this.transcript.size === 0) return;
    const earlier = this.transcript;
    this.transcript = new Transcript();
    for (const [fd, chunk] of earlier.finish().entries()) this.write(fd, chunk);
  }

  end(): Transcript {
    const { transcript } = this;
    for (const fd of [1, 2]) this.notify(fd, this.decoders?.[fd]?.decode() ?? "");
    this.transcript = new Transcript();
    this.options = this.decoders = undefined;
    return transcript.finish();
  }

  sinkOf(fd: number): Sink | undefined {
    const stream = fd === 1 ? this.options?.stdout : this.options?.stderr;
    return this.terminal ?? (stream && asSink(stream));
  }

  isTerminal(fd: number): boolean {
    return this.terminal !== undefined || this.sinkOf(fd)?.isTTY === true;
  }

  /** Without a process, it is the shell's own notice, which no limit holds back. */
  write(fd: number, chunk: Chunk, process?: Process): Promise<void> | undefined {
    const sink = this.sinkOf(fd);
    if (sink === undefined) {
      const budget = process?.budget;
      if (budget !== undefined && this.transcript.size + chunk.length > budget.limits.outputBytes)
        throw budget.exceed("outputBytes");
      this.transcript.add(fd, chunk);
    }
    if (this.listenerOf(fd) !== undefined) {
      this.decoders ??= [];
      this.decoders[fd] ??= new TextDecoder("utf-8", { ignoreBOM: true });
      this.notify(fd, this.decoders[fd].decode(toBytes(chunk), { stream: true }), process);
    }
    return sink && forward(sink, chunk, process);
  }

  private listenerOf(fd: number): ((text: string) => void) | undefined {
    return fd === 1 ? this.options?.onStdout : this.options?.onStderr;
  }

  private notify(fd: number, text: string, process?: Process): void {
    try {
      if (text !== "") this.listenerOf(fd)?.(text);
    } catch (error) {
      const name = fd === 1 ? "onStdout" : "onStderr";
      if (process !== undefined)
        throw process.budget.abort(new Aborted(`${name} threw: ${error instanceof Error ? error.message : error}`, 1));
    }
  }
}

class ConsoleStream extends Channel {
  constructor(
    private readonly console: Console,
    private readonly fd: number,
  ) {
    super();
  }

  override get isTerminal(): boolean {
    return this.console.isTerminal(this.fd);
  }

  override write(chunk: Chunk, process: Process): Promise<void> | undefined {
    return this.console.write(this.fd, chunk, process);
  }
}
