import {
  type Awaitable,
  andThen,
  CommandError,
  ensure,
  Input,
  type Process,
  RoutineError,
  recover,
  repeat,
  TerminalChannel,
  type TerminalMode,
} from "../../system/index.js";
import {
  assemble,
  byteLength,
  characterBoundary,
  concat,
  decode,
  MOST_SPECIAL_CHARACTERS,
  rewrite,
  singleQuoted,
  toBytes,
  unshare,
} from "../../text/index.js";
import { runSource } from "../execute/script.js";
import { usesByteLocale } from "../expand/characters.js";
import {
  BLANK,
  DELIMITER,
  NO_SEPARATORS,
  ORDINARY,
  type Separators,
  separatorsOf,
  widthAt,
} from "../expand/separators.js";
import {
  arrayOf,
  editArray,
  getScalar,
  isAssociative,
  isName,
  parseReference,
  setElement,
  setList,
  setReference,
} from "../state/access.js";
import { ENTRY_BYTES } from "../state/arrays.js";
import type { State } from "../state/state.js";
import { type Builtin, countOption, type Invocation, invalidName } from "./builtin.js";

const TIMED_OUT = 142;
/** Put before a character that a backslash protected. No value can hold a NUL, so it is free for this. */
const PROTECTED = "\0";

class TimedOut extends RoutineError {}

function inputOf(invocation: Invocation): Input {
  const { process } = invocation.shell;
  const fd = countOption(invocation, "u", "invalid file descriptor specification") ?? 0;
  if (process.fds[fd] === undefined) throw new CommandError(`${fd}: invalid file descriptor: Bad file descriptor`);
  return new Input(process, process.fds[fd]);
}

function delimiterOf({ flags }: Invocation): string {
  const given = flags.get("d");
  return given === undefined ? "\n" : given === "" ? "\0" : decode(toBytes(given), 0, 1);
}

/** One call of `read`, as it gathers its line. */
class Reading {
  text = "";
  private count = 0;
  private escapes = 0;
  private isEscaped = false;

  constructor(
    private readonly process: Process,
    private readonly input: Input,
    /** Undefined for `-N`. */
    private readonly delimiter: string | undefined,
    private readonly isRaw: boolean,
    private readonly limit: number,
    private readonly countsBytes: boolean,
  ) {}

  /** Gives the status when the line is complete. */
  advance(isCareful: boolean): Awaitable<number | undefined> {
    if (this.count >= this.limit) return 0;
    if (isCareful) return andThen(this.input.read(), (bytes) => (bytes === null ? 1 : this.takeCharacters(bytes)));
    return andThen(this.input.readLine(this.delimiter), (line) => (line === null ? 1 : this.takeLine(line)));
  }

  private takeLine(line: string): Awaitable<number | undefined> {
    const { unterminated } = this.input;
    if (!line.includes("\0") && (this.isRaw || !line.includes("\\"))) {
      this.text += line;
      return unterminated ? 1 : 0;
    }
    const takeAll = (piece: string): string => {
      for (const character of piece) this.take(character);
      return "";
    };
    return andThen(rewrite(line, takeAll, this.process), () =>
      unterminated ? 1 : this.take(this.delimiter as string) ? 0 : undefined,
    );
  }

  private async takeCharacters(first: Buffer): Promise<number | undefined> {
    let bytes = first;
    if (!this.countsBytes && characterBoundary(bytes) === 0)
      bytes = Buffer.concat([bytes, await this.input.readBytes(1)]);
    const end = this.countsBytes
      ? 1
      : characterBoundary(bytes.subarray(0, 4 * Math.min(this.limit, bytes.length))) || bytes.length;
    let used = 0;
    let isDone = false;
    for (const character of decode(bytes, 0, end)) {
      used += byteLength(character);
      isDone = this.take(character);
      if (isDone) break;
    }
    this.input.unread(bytes.subarray(used));
    return isDone ? 0 : undefined;
  }

  /** Tells whether the line is complete. */
  private take(character: string): boolean {
    const { isEscaped } = this;
    this.isEscaped = !isEscaped && !this.isRaw && character === "\\";
    if (!isEscaped && character === this.delimiter) return true;
    if (this.isEscaped || character === "\0" || (isEscaped && character === "\n")) return false;
    if (isEscaped && ++this.escapes > MOST_SPECIAL_CHARACTERS)
      throw new CommandError(`a line may have at most ${MOST_SPECIAL_CHARACTERS} backslashes without -r`);
    this.text = concat(this.text, isEscaped ? PROTECTED + character : character);
    return ++this.count >= this.limit;
  }
}

/** Takes fields off the front of a line. */
class Splitter {
  private at = 0;
  private readonly hasProtected: boolean;

  constructor(
    private readonly text: string,
    private readonly separators: Separators,
  ) {
    this.hasProtected = text.includes(PROTECTED);
    this.skipBlanks();
  }

  get isAtEnd(): boolean {
    return this.at >= this.text.length;
  }

  private kindAt(at: number): number {
    return this.hasProtected && this.text[at - 1] === PROTECTED ? ORDINARY : this.separators.kindAt(this.text, at);
  }

  private skipBlanks(): void {
    // A protected blank follows a mark, at which this stops.
    this.at = this.separators.afterBlanks(this.text, this.at);
  }

  private slice(start: number, end: number): string {
    const part = this.text.slice(start, end);
    return unshare(this.hasProtected ? part.replaceAll(PROTECTED, "") : part);
  }

  field(): string {
    const start = this.at;
    return this.slice(start, this.skipField());
  }

  /** Moves past a field and its separators, and gives the end of the field. */
  private skipField(): number {
    const { text, separators } = this;
    this.at = separators.next(text, this.at);
    while (!this.isAtEnd && this.kindAt(this.at) === ORDINARY) this.at = separators.next(text, this.at + 1);
    const end = this.at;
    this.skipBlanks();
    if (!this.isAtEnd && this.kindAt(this.at) === DELIMITER) this.at += widthAt(this.text, this.at);
    this.skipBlanks();
    return end;
  }

  /** All that is left. If that is one field, its delimiter is dropped. */
  rest(): string {
    const start = this.at;
    const fieldEnd = this.skipField();
    if (this.isAtEnd) return this.slice(start, fieldEnd);
    let end = this.text.length;
    // As in bash, even a backslash does not keep a blank at the very end.
    while (end > start && (this.separators.kindAt(this.text, end - 1) === BLANK || this.text[end - 1] === PROTECTED))
      end--;
    return this.slice(start, end);
  }
}

function assignLine(invocation: Invocation, line: string): Awaitable<void> {
  const { shell, operands, flags } = invocation;
  const array = flags.get("a");
  const isWhole = flags.has("N") || (operands.length === 0 && array === undefined);
  const splitter = new Splitter(line, isWhole ? NO_SEPARATORS : separatorsOf(shell));
  if (array !== undefined) {
    const fields: string[] = [];
    const takeField = (): Awaitable<true | undefined> => {
      if (splitter.isAtEnd) return true;
      shell.process.budget.admit(fields.push(splitter.field()) * ENTRY_BYTES);
      return shell.process.tick() as Promise<undefined> | undefined;
    };
    if (!isName(array)) throw invalidName(array);
    return andThen(repeat(takeField, undefined), () => setList(shell, array, fields));
  }
  const names = operands.length === 0 ? ["REPLY"] : operands;
  for (let index = 0; index < names.length; index++) {
    const reference = parseReference(names[index]);
    if (reference === undefined) throw invalidName(names[index]);
    setReference(shell, reference, index === names.length - 1 ? splitter.rest() : splitter.field());
  }
}

function defaultTimeout(shell: State): string | undefined {
  const seconds = getScalar(shell, "TMOUT");
  return seconds !== undefined && /^\d*\.?\d*$/.test(seconds) && Number(seconds) > 0 ? seconds : undefined;
}

function withTimeout(shell: State, seconds: number, reading: () => Awaitable<number>): Awaitable<number> {
  const { process } = shell;
  const cancel = process.machine.clock.after(seconds * 1000, () => process.cancelWaits(new TimedOut("timed out")));
  const timedOut = (error: unknown): number => {
    if (error instanceof TimedOut) return TIMED_OUT;
    throw error;
  };
  return ensure(() => recover(reading, timedOut, undefined), cancel, undefined);
}

/** `-s` hides what is typed, and with a count or a delimiter `read` cannot wait for Enter. */
function modeFor({ mode }: TerminalChannel, flags: Invocation["flags"]): TerminalMode {
  const echoes = mode.echoes && !flags.has("s");
  const byLine = mode.byLine && ![..."nNd"].some((letter) => flags.has(letter));
  if (!echoes || !byLine || !flags.has("e")) return { echoes, byLine };
  return { echoes, byLine, editing: { prompt: flags.get("p") ?? "", initial: flags.get("i") ?? "" } };
}

const read: Builtin = {
  name: "read",
  usage: "[-ers] [-a array] [-d delim] [-i text] [-n nchars] [-N nchars] [-p prompt] [-t timeout] [-u fd] [name ...]",
  summary: "Read a line and split it into variables",
  options: "ersa:d:i:n:N:p:t:u:",
  run(invocation, shell) {
    const { flags } = invocation;
    const input = inputOf(invocation);
    const timeout = flags.get("t") ?? defaultTimeout(shell);
    if (timeout !== undefined && !/^\+?\d*\.?\d*$/.test(timeout))
      throw new CommandError(`${timeout}: invalid timeout specification`);
    const limit = countOption(invocation, "N", "invalid number") ?? countOption(invocation, "n", "invalid number");
    if (timeout !== undefined && Number(timeout) === 0) return input.isReady ? 0 : 1;
    const tty = input.channel instanceof TerminalChannel ? input.channel : undefined;
    const mode = tty && modeFor(tty, flags);
    if (input.isTerminal) shell.writeError(flags.get("p") ?? "");
    const delimiter = flags.has("N") ? undefined : delimiterOf(invocation);
    const reading = new Reading(
      shell.process,
      input,
      delimiter,
      flags.has("r"),
      limit ?? Infinity,
      limit !== undefined && usesByteLocale(shell),
    );
    // A count or a timeout may end the line anywhere, so then it is taken a character at a time.
    const isCareful = limit !== undefined || timeout !== undefined;
    const step = (): Awaitable<number | undefined> => {
      shell.admit(reading.text.length);
      return reading.advance(isCareful);
    };
    const gather = (): Awaitable<number> =>
      tty && mode ? ensure(() => repeat(step, undefined), tty.borrow(mode), undefined) : repeat(step, undefined);
    return andThen(timeout === undefined ? gather() : withTimeout(shell, Number(timeout), gather), (status) =>
      andThen(assignLine(invocation, reading.text), () => status),
    );
  },
};

function mapping(name: string): Builtin {
  return {
    name,
    usage: "[-d delim] [-n count] [-O origin] [-s count] [-t] [-u fd] [-C callback] [-c quantum] [array]",
    summary: "Read lines into an indexed array",
    options: "d:n:O:s:tu:C:c:",
    async run(invocation, shell) {
      const { flags, operands } = invocation;
      const [array = "MAPFILE"] = operands;
      const input = inputOf(invocation);
      const delimiter = delimiterOf(invocation);
      const limit = countOption(invocation, "n", "invalid line count") || Infinity;
      const skipped = countOption(invocation, "s", "invalid line count") ?? 0;
      const origin = countOption(invocation, "O", "invalid array origin");
      const quantum = countOption(invocation, "c", "invalid callback quantum") ?? 5000;
      if (quantum === 0) throw new CommandError("0: invalid callback quantum");
      if (!isName(array)) throw invalidName(array);
      if (origin === undefined || isAssociative(shell, array)) setList(shell, array, []);
      else arrayOf(editArray(shell, array));
      for (let count = -skipped; count < limit; ) {
        const batch =
          limit === Infinity && !flags.has("C")
            ? await input.readBatch(delimiter)
            : await andThen(input.readLine(delimiter), (line) => (line === null ? null : [line]));
        if (batch === null) break;
        for (const [position, line] of batch.entries()) {
          if (count++ < 0) continue;
          const isBare = flags.has("t") || (input.unterminated && position === batch.length - 1);
          const [value] = (isBare ? line : line + delimiter).split("\0", 1);
          const index = (origin ?? 0) + count - 1;
          if (flags.has("C") && count % quantum === 0) {
            const quoted = await assemble(singleQuoted(value), shell.process);
            await runSource(shell, `${flags.get("C")} ${index} ${quoted}`, shell.line);
          }
          setElement(shell, array, index, unshare(value));
        }
      }
    },
  };
}

export const readBuiltins: readonly Builtin[] = [read, mapping("mapfile"), mapping("readarray")];
