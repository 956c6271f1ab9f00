import {
  type Awaitable,
  CommandError,
  type Context,
  costOfMoving,
  costOfVisiting,
  type Input,
  type Output,
  SystemError,
} from "../../kit/index.js";
import { andThen, each, repeat } from "../../kit/low-level.js";
import type { BulkEdit } from "./bulk.js";
import { Reader } from "./reader.js";
import { skipIdleLines, type Trigger } from "./skip.js";
import type { Pattern } from "./syntax.js";

export const IO_FAILURE = 4;
/** GNU sed buffers this much for a `w` file, so it goes on that far after the device is full. */
const FILE_BUFFER = 4096;

/** Where a step may send control, besides the index of another step. */
export const END_CYCLE = -1;
export const DELETE = -2;
const NEW_CYCLE = -3;

/** One compiled instruction. It gives the place to go on from. */
export type Step = (editor: Editor) => Awaitable<number>;

export interface Script {
  readonly steps: readonly Step[];
  /** For each instruction, the state of its range before any input. */
  readonly ranges: readonly number[];
  readonly outputFiles: readonly string[];
  /** Set if the script only edits or drops each line by itself. */
  readonly bulk: BulkEdit | undefined;
  /** Set if the script leaves alone each line that none of these selects. */
  readonly triggers: readonly Trigger[] | undefined;
  readonly worksUndecoded: boolean;
}

export interface Settings {
  readonly quiet: boolean;
  readonly posix: boolean;
  readonly bytes: boolean;
  readonly delimiter: string;
  readonly lineLength: number;
}

/** A destination that owes a delimiter after a line that had none, and pays it only if more follows. */
export class Sink {
  private owes = false;

  constructor(
    private readonly put: (text: string) => void,
    private readonly delimiter: string,
  ) {}

  write(text: string): void {
    this.put(this.owes ? this.delimiter + text : text);
    this.owes = false;
  }

  writeLine(text: string, terminated: boolean): void {
    this.write(terminated ? text + this.delimiter : text);
    this.owes = !terminated;
  }
}

const NO_INPUT = new Reader(() => undefined, "\n", false, "text");

/** The state of a running script, and the cycle that drives it. */
export class Editor {
  space = "";
  /** Whether the pattern space is printed with a delimiter. This travels with the text into the hold space. */
  terminated = true;
  hold = "";
  holdTerminated = true;
  lineNumber = 0;
  replaced = false;
  lastPattern: Pattern = undefined;
  ranges: number[] = [];
  /** Set by `q` and `Q`. */
  exitStatus: number | undefined = undefined;
  reader = NO_INPUT;
  output: Sink;
  readonly stdout: Sink;
  private appended: (string | { path: string })[] = [];
  private appendedSize = 0;
  private bulk: BulkEdit | undefined;
  private held = 0;
  private place = NEW_CYCLE;
  /** A write that the reader is behind on. */
  private backlog: Awaitable<void> = undefined;
  /** A failed write to a `w` file, which is reported at the end. */
  writeFailure: SystemError | undefined = undefined;
  private unwritten = 0;
  private outputFiles: Map<string, Sink> | undefined = undefined;
  private inputFiles: Map<string, Input | undefined> | undefined = undefined;

  constructor(
    readonly ctx: Context,
    private readonly script: Script,
    readonly settings: Settings,
  ) {
    this.bulk = settings.quiet === script.bulk?.isQuiet && settings.delimiter === "\n" ? script.bulk : undefined;
    this.stdout = this.output = this.sinkFor(ctx.stdout);
    for (const path of script.outputFiles) this.outputFile(path);
  }

  /** Whether all text is in byte strings. */
  get isUndecoded(): boolean {
    return this.script.worksUndecoded;
  }

  private sinkFor(output: Output): Sink {
    const mayWait = output === this.ctx.stdout;
    return new Sink((text) => {
      const isFull = this.isUndecoded ? output.queueByteString(text) : output.queue(text);
      if (!mayWait) this.flushFile(output, text.length);
      else if (isFull) this.backlog = output.flush() ?? this.backlog;
    }, this.settings.delimiter);
  }

  private flushFile(output: Output, length: number): void {
    try {
      this.backlog = output.flush() ?? this.backlog;
    } catch (error) {
      this.unwritten += length;
      if (!(error instanceof SystemError) || this.unwritten > FILE_BUFFER) throw error;
      this.writeFailure ??= error;
    }
  }

  outputFile(path: string): Sink {
    this.outputFiles ??= new Map();
    let sink = this.outputFiles.get(path);
    if (!sink) {
      const { ctx } = this;
      const standard = path === "/dev/stdout" ? ctx.stdout : path === "/dev/stderr" ? ctx.stderr : undefined;
      sink = this.sinkFor(standard ?? orAbort(() => ctx.fs.openOutput(path), `couldn't open file ${path}`));
      this.outputFiles.set(path, sink);
    }
    return sink;
  }

  /** A file for `r` or `R`. One that cannot be read counts as empty. */
  private openQuietly(path: string): Input | undefined {
    try {
      return path === "/dev/stdin" ? this.ctx.stdin : this.ctx.fs.openInput(path);
    } catch (error) {
      if (!(error instanceof SystemError)) throw error;
      return undefined;
    }
  }

  inputFile(path: string): Input | undefined {
    this.inputFiles ??= new Map();
    if (!this.inputFiles.has(path)) this.inputFiles.set(path, this.openQuietly(path));
    return this.inputFiles.get(path);
  }

  copyFile(path: string): Awaitable<unknown> {
    this.output.write("");
    const input = this.openQuietly(path);
    if (!input) return undefined;
    const texts = input.texts();
    const copy = (text: string | null): Awaitable<true | undefined> => {
      if (text === null) return true;
      this.output.write(text);
      return this.backlog as Awaitable<undefined>;
    };
    return repeat(() => andThen(texts.pull(), copy), undefined);
  }

  /** Queues text or a file for the end of the cycle. */
  append(item: string | { path: string }): void {
    this.appended.push(item);
    this.appendedSize += 64;
  }

  flushAppended(): Awaitable<unknown> {
    if (this.appendedSize === 0) return undefined;
    const items = this.appended;
    this.appended = [];
    this.appendedSize = 0;
    return each(
      items,
      (item) => (typeof item === "string" ? this.output.write(item) : andThen(this.copyFile(item.path), () => {})),
      undefined,
    );
  }

  /** Reads more input, and shows the output so far first, since the read may wait. */
  fill(): Awaitable<unknown> {
    return andThen(this.ctx.flush(), () => this.reader.fill());
  }

  takeLine(): string {
    const line = this.reader.take();
    this.terminated = this.reader.terminated;
    this.lineNumber++;
    this.replaced = false;
    return line;
  }

  print(): void {
    this.output.writeLine(this.space, this.terminated);
  }

  /** Gives the place at which the last cycle goes on: to its usual end, or, without `finishCycle`, nowhere. */
  quit(status: number, finishCycle: boolean): number {
    this.exitStatus = status;
    this.reader.giveBack();
    return finishCycle ? END_CYCLE : NEW_CYCLE;
  }

  /** Runs the script over all that a reader gives, as a stream of its own. */
  edit(reader: Reader): Awaitable<unknown> {
    this.reader = reader;
    this.lineNumber = 0;
    this.hold = "";
    this.ranges = this.script.ranges.slice();
    this.inputFiles = undefined;
    this.place = NEW_CYCLE;
    return repeat((editor) => editor.resume(), this);
  }

  /** Runs until the stream ends, giving true, or until something must be waited for. */
  private resume(): Awaitable<true | undefined> {
    const { steps } = this.script;
    for (let place = this.place; ; ) {
      let next: Awaitable<number>;
      if (place >= 0) next = place < steps.length ? steps[place](this) : END_CYCLE;
      else if (place !== NEW_CYCLE) next = this.endCycle(place);
      else if (this.exitStatus !== undefined || (this.reader.isEmpty && !this.reader.needsFilling)) return true;
      else next = this.startCycle();
      if (typeof next !== "number") return next.then((later) => this.pauseAt(later));
      const pause = this.charge();
      if (pause) return pause.then(() => this.pauseAt(next));
      place = next;
    }
  }

  private pauseAt(place: number): undefined {
    this.place = place;
  }

  private startCycle(): Awaitable<number> {
    if (this.reader.needsFilling) return andThen(this.fill(), () => this.meetBlock());
    if (this.bulk?.isReady && this.editInBulk(this.bulk)) return NEW_CYCLE;
    const { triggers } = this.script;
    const idle = triggers === undefined ? "" : skipIdleLines(this, triggers);
    if (idle !== "" && !this.settings.quiet) this.output.write(idle);
    this.space = this.takeLine();
    return 0;
  }

  private meetBlock(): number {
    this.bulk?.meet(this.reader.blockLength);
    return NEW_CYCLE;
  }

  private editInBulk(bulk: BulkEdit): boolean {
    const lines = this.reader.peekLines(bulk.reach);
    if (lines === undefined) return false;
    const edited = bulk.apply(lines);
    if (edited === undefined) this.bulk = undefined;
    else {
      this.reader.skip(lines.length + 1);
      this.ctx.admit(2 * (edited?.length ?? 0));
      if (edited !== null) this.output.writeLine(edited, true);
      this.backlog ??= this.ctx.tick(costOfVisiting(lines.length));
    }
    return edited !== undefined;
  }

  private endCycle(place: number): Awaitable<number> {
    if (place === END_CYCLE && !this.settings.quiet) this.print();
    if (this.exitStatus !== undefined) this.output.write("");
    return this.appendedSize === 0 ? NEW_CYCLE : andThen(this.flushAppended(), () => NEW_CYCLE);
  }

  /** Accounts for one step's time and memory. */
  private charge(): Promise<void> | undefined {
    const size = this.space.length + this.hold.length + this.appendedSize;
    if (size > this.held) {
      const more = Math.max(size - this.held, 4096);
      this.ctx.hold(2 * more);
      this.held += more;
    }
    const { backlog } = this;
    if (!backlog) return this.ctx.tick(1 + costOfMoving(this.space.length));
    this.backlog = undefined;
    return backlog;
  }
}

/** Runs an operation on files whose failure ends sed. */
export function orAbort<T>(operation: () => T, what: string): T {
  try {
    return operation();
  } catch (error) {
    throw error instanceof SystemError ? new CommandError(`${what}: ${error.reason}`, IO_FAILURE) : error;
  }
}
