import {
  type Awaitable,
  type Child,
  type Environment,
  type ExecOptions,
  type Output,
  SIGPIPE,
  SystemError,
  signalStatus,
} from "../../../kit/index.js";
import { andThen, each, recover } from "../../../kit/low-level.js";
import type { InputMode, OutputMode } from "../syntax/ast.js";
import { AwkArray } from "./array.js";
import { SLOT } from "./program.js";
import { RecordReader } from "./reader.js";
import type { Runtime } from "./runtime.js";
import { Fatal } from "./values.js";

/** What all redirected outputs together may keep unwritten. */
const MOST_QUEUED = 1 << 20;
/** Charged for each open stream, which may hold a chunk of input. */
const READER_BYTES = 65_536;
const WRITER_BYTES = 512;
/** gawk reports a command that a signal ended as this plus the signal. */
const SIGNALLED = 256;

/** A file or command that the program has open. A coprocess has both ends. */
interface Stream {
  readonly name: string;
  output?: Output;
  reader?: RecordReader;
  child?: Child;
}

function statusOf(child: Child): Awaitable<number> {
  return andThen(child.status, (code) => {
    const signal = child.killedBy;
    return signal !== undefined && code === signalStatus(signal) ? SIGNALLED + signal : code;
  });
}

/** The redirections of `print` and `getline`, and the commands that a program runs. */
export class Streams {
  /** Where `print` writes unless it is redirected. */
  stdout: Output;
  private stdin: RecordReader | undefined = undefined;
  /** By mode, and then by name: one name can be open in several ways. */
  private readonly open = new Map<string, Map<string, Stream>>();
  /** In the order of opening. */
  private readonly all = new Set<Stream>();
  private readonly unflushed = new Set<Stream>();
  private queued = 0;

  constructor(private readonly rt: Runtime) {
    this.stdout = rt.ctx.stdout;
  }

  openReader(path: string): RecordReader {
    const { rt } = this;
    if (path !== "-" && path !== "/dev/stdin") return new RecordReader(rt, rt.ctx.fs.openInput(path));
    this.stdin ??= new RecordReader(rt, rt.ctx.stdin);
    return this.stdin;
  }

  private stream(kind: string, name: string, start: () => Stream): Stream {
    let stream = this.open.get(kind)?.get(name);
    if (stream !== undefined) return stream;
    if (this.rt.mode.sandbox) throw new Fatal("redirection not allowed in sandbox mode");
    if (name === "") throw new Fatal(`expression for \`${kind[0]}' redirection has null string value`);
    stream = start();
    this.rt.ctx.hold(stream.reader === undefined ? WRITER_BYTES : READER_BYTES);
    this.open.set(kind, (this.open.get(kind) ?? new Map()).set(name, stream));
    this.all.add(stream);
    return stream;
  }

  /** Throws a SystemError if a file cannot be opened. */
  reader(mode: InputMode, name: string): RecordReader {
    const start = (): Stream =>
      mode === "<" ? { name, reader: this.openReader(name) } : this.connect(name, mode === "|&", true);
    const { reader } = this.stream(mode === "|" ? "| getline" : mode, name, start);
    if (reader === undefined) throw new Fatal("getline: attempt to read from closed read end of two-way pipe");
    return reader;
  }

  write(mode: OutputMode, name: string, text: string): Awaitable<unknown> {
    const { ctx } = this.rt;
    const toFile = mode[0] === ">";
    if (toFile && (name === "/dev/stderr" || name === "/dev/fd/2")) return ctx.stderr.write(text);
    if (toFile && (name === "/dev/stdout" || name === "/dev/fd/1" || name === "-")) {
      return ctx.stdout.queue(text) ? ctx.stdout.flush() : undefined;
    }
    const start = (): Stream => (toFile ? this.create(name, mode) : this.connect(name, true, mode === "|&"));
    const stream = this.stream(toFile ? ">" : mode, name, start);
    if (stream.output === undefined) throw new Fatal("print: attempt to write to closed write end of two-way pipe");
    if (stream.output.queue(text) || mode === "|&") return this.flushStream(stream, true);
    this.unflushed.add(stream);
    this.queued += text.length;
    return this.queued > MOST_QUEUED ? this.flushRedirections() : undefined;
  }

  private create(name: string, mode: OutputMode): Stream {
    try {
      return { name, output: this.rt.ctx.fs.openOutput(name, mode === ">>" ? "a" : "w") };
    } catch (error) {
      throw error instanceof SystemError ? new Fatal(`cannot redirect to \`${name}': ${error.reason}`) : error;
    }
  }

  private connect(command: string, feeds: boolean, listens: boolean): Stream {
    const { ctx } = this.rt;
    const toChild = feeds ? ctx.pipe() : undefined;
    const fromChild = listens ? ctx.pipe() : undefined;
    // A write takes its whole text at once, so there is no need to wait for the readers here.
    for (const stream of this.unflushed) stream.output?.file && stream.output.flush();
    const child = this.spawn(command, { stdin: toChild?.input, stdout: fromChild?.output });
    toChild?.input.close();
    fromChild?.output.close();
    const reader = fromChild && new RecordReader(this.rt, fromChild.input);
    return { name: command, child, output: toChild?.output, reader };
  }

  private spawn(command: string, options: ExecOptions = {}): Child {
    const { rt } = this;
    rt.stepsLeft = 0;
    this.stdout.flush();
    const stdout = options.stdout ?? this.stdout;
    return rt.ctx.spawn(["/bin/sh", "-c", command], { ...options, stdout, env: this.environment() });
  }

  private environment(): Environment | undefined {
    const { rt } = this;
    const variables = rt.globals[SLOT.ENVIRON];
    if (!(variables instanceof AwkArray)) return undefined;
    const environment: Record<string, string> = Object.create(null);
    variables.forEach(({ value }, name) => {
      environment[name] = rt.text(rt.scalar(value, "ENVIRON"));
    });
    return environment;
  }

  system(command: string): Awaitable<number> {
    if (this.rt.mode.sandbox) throw new Fatal("'system' function not allowed in sandbox mode");
    return andThen(this.flushAll(), () => statusOf(this.spawn(command)));
  }

  /** A command that has stopped reading must not take awk down by SIGPIPE: only a `print` that needs it fails. */
  private flushStream({ name, output, child }: Stream, isNeeded = false): Awaitable<void> {
    if (child === undefined) return output?.flush();
    const { ctx } = this.rt;
    const { onSignal } = ctx;
    ctx.onSignal = (signal) => signal === SIGPIPE;
    const explain = (error: unknown): void => {
      if (!(error instanceof SystemError && error.code === "EPIPE")) throw error;
      if (isNeeded) throw new Fatal(`print to "${name}" failed: ${error.reason}`);
    };
    return andThen(
      recover(() => output?.flush(), explain, undefined),
      () => {
        ctx.onSignal = onSignal;
      },
    );
  }

  private flushRedirections(): Awaitable<unknown> {
    const streams = [...this.unflushed];
    this.unflushed.clear();
    this.queued = 0;
    return each(streams, (stream) => this.flushStream(stream), undefined);
  }

  flushAll(): Awaitable<unknown> {
    return andThen(this.stdout.flush(), () => andThen(this.rt.ctx.flush(), () => this.flushRedirections()));
  }

  /** Lets a slow input's results through. As in gawk, what an open command prints still comes before awk's own. */
  flushBeforeWaiting(): Awaitable<unknown> {
    return this.open.get("|")?.size ? undefined : this.flushAll();
  }

  /** `fflush(name)`. */
  flush(name: string): Awaitable<number> {
    if (name === "/dev/stderr") return 0;
    if (name === "" || name === "/dev/stdout") return andThen(this.flushAll(), () => 0);
    const stream = this.find(name);
    if (stream?.output !== undefined) return andThen(this.flushStream(stream), () => 0);
    this.rt.warn(`fflush: \`${name}' is not an open file, pipe or co-process`);
    return -1;
  }

  private find(name: string): Stream | undefined {
    for (const streams of this.open.values()) if (streams.has(name)) return streams.get(name);
    return undefined;
  }

  /** `close(name)`, or of one `end` of a coprocess. */
  close(name: string, end?: string): Awaitable<number> {
    if (end !== undefined && end !== "to" && end !== "from") {
      throw new Fatal("close: second argument must be `to' or `from'");
    }
    const stream = this.find(name);
    if (stream === undefined) {
      if (name === "/dev/stdout" || name === "/dev/stderr") return this.flush(name);
      this.rt.globals[SLOT.ERRNO] = "close of redirection that was never opened";
      return -1;
    }
    if (end !== undefined && stream.output !== undefined && stream.reader !== undefined) {
      return andThen(end === "to" ? this.closeOutput(stream) : this.closeInput(stream), () => 0);
    }
    return andThen(stream.child && this.stdout.flush(), () => this.finish(stream));
  }

  private closeOutput(stream: Stream): Awaitable<void> {
    return andThen(this.flushStream(stream), () => {
      stream.output?.close();
      stream.output = undefined;
    });
  }

  private closeInput(stream: Stream): void {
    if (stream.reader === undefined) return;
    stream.reader.input.close();
    stream.reader = undefined;
    this.rt.ctx.release(READER_BYTES - WRITER_BYTES);
  }

  private finish(stream: Stream): Awaitable<number> {
    for (const streams of this.open.values()) if (streams.get(stream.name) === stream) streams.delete(stream.name);
    this.all.delete(stream);
    this.unflushed.delete(stream);
    this.closeInput(stream);
    this.rt.ctx.release(WRITER_BYTES);
    return andThen(this.closeOutput(stream), () => (stream.child === undefined ? 0 : statusOf(stream.child)));
  }

  /** Closes the newest first, and before stdout is flushed, as gawk does. */
  closeAll(): Awaitable<unknown> {
    return each([...this.all].reverse(), (stream) => andThen(this.finish(stream), () => undefined), undefined);
  }
}
