import { expandEscapes } from "../../../kit/formats.js";
import {
  type Awaitable,
  byteLength,
  CHUNK_BYTES,
  CommandError,
  type Context,
  costOfMoving,
  defineCommand,
  named,
  openOperand,
  path,
  UsageError,
  type ValueType,
} from "../../../kit/index.js";
import { ttyOf } from "../../../kit/processes.js";
import { COMMAND_OPERANDS } from "../launch.js";
import { InputError, type Item, readItems } from "./items.js";
import { Runner } from "./runner.js";

const USUAL_SIZE = 131_072;
const LARGEST_SIZE = 2_095_104;

function atLeast(min: number): ValueType<number> {
  return {
    name: "NUM",
    parse(text, option) {
      if (!/^\s*[-+]?\d+$/.test(text)) throw new UsageError(`invalid number "${text}" for ${option} option`);
      if (Number(text) < min) throw new UsageError(`value ${text} for ${option} option should be >= ${min}`);
      return Number(text);
    },
  };
}

const delimiter: ValueType<string> = {
  name: "CHARACTER",
  parse(given) {
    const { text } = expandEscapes(given, "printf");
    if (byteLength(text) === 1) return text;
    throw new CommandError(
      `Invalid input delimiter specification ${given}: the delimiter must be either a single character or an escape sequence starting with \\.`,
    );
  },
};

interface Bounds {
  size: number;
  items: number;
  lines: number;
  /** Whether running out of size is an error, and not a reason to start another command. */
  strict: boolean;
}

function sizeOf(words: readonly string[]): number {
  return words.reduce((total, word) => total + byteLength(word) + 1, 0);
}

/** Gathers items after the initial words until a bound is reached. */
class CommandLine {
  hasRun = false;
  private words: string[];
  private readonly initialSize: number;
  private size: number;
  private lines = 0;

  constructor(
    private readonly initial: readonly string[],
    private readonly bounds: Bounds,
    private readonly runner: Runner,
  ) {
    this.words = [...initial];
    this.size = this.initialSize = sizeOf(initial);
    if (this.size > bounds.size) throw new CommandError("cannot fit single argument within argument list size limit");
  }

  get itemCount(): number {
    return this.words.length - this.initial.length;
  }

  add(item: Item): Awaitable<void> {
    const { bounds } = this;
    if (item === null) return ++this.lines >= bounds.lines ? this.run() : undefined;
    const size = byteLength(item) + 1;
    if (this.initialSize + size > bounds.size) throw new InputError("argument line too long");
    if (this.size + size > bounds.size) {
      if (bounds.strict) throw new CommandError("argument list too long");
      return Promise.resolve(this.run()).then(() => this.add(item));
    }
    this.words.push(item);
    this.size += size;
    return this.itemCount >= bounds.items ? this.run() : undefined;
  }

  run(): Awaitable<void> {
    const { words } = this;
    this.words = [...this.initial];
    this.size = this.initialSize;
    this.lines = 0;
    this.hasRun = true;
    return this.runner.run(words);
  }
}

function substituted(initial: readonly string[], marker: string, item: string, size: number): string[] {
  const pieces = initial.map((word, at) => (at === 0 ? [word] : word.split(marker)));
  const needed = pieces.reduce(
    (total, parts) => total + sizeOf(parts) + (parts.length - 1) * (byteLength(item) - 1),
    0,
  );
  if (needed > size)
    throw new CommandError(byteLength(item) >= size ? "argument line too long" : "argument list too long");
  return pieces.map((parts) => parts.join(item));
}

async function consume(
  ctx: Context,
  batches: AsyncIterable<Item[]>,
  take: (item: Item) => Awaitable<void>,
): Promise<void> {
  for await (const items of batches) {
    for (const item of items) {
      const pause = take(item);
      if (pause) await pause;
    }
    await ctx.tick(items.length || costOfMoving(CHUNK_BYTES));
  }
}

export const xargs = defineCommand({
  name: "xargs",
  summary: "Run a command with arguments read from the input",
  managesProcesses: true,
  operands: { ...COMMAND_OPERANDS, name: "[COMMAND [ARG]...]" },
  options: {
    null: { short: "0", help: "items end in NUL; quotes and backslashes are plain" },
    argFile: { short: "a", value: path, default: "-", help: "read items from FILE, leaving stdin to the command" },
    delimiter: { short: "d", value: delimiter, help: "items end in CHARACTER; quotes and backslashes are plain" },
    end: { short: "E", long: false, value: named("END"), help: "stop reading at the item END" },
    eof: { short: "e", value: named("END"), implied: "", help: "as -E" },
    marker: { short: "I", long: false, value: named("TEXT"), help: "run once a line, putting it in place of TEXT" },
    replace: { short: "i", value: named("TEXT"), implied: "{}", help: "as -I, by default with {}" },
    lines: { short: "L", long: false, value: atLeast(1), help: "give each command NUM lines" },
    maxLines: { short: "l", value: atLeast(1), implied: 1, help: "as -L, by default 1" },
    maxArgs: { short: "n", value: atLeast(1), help: "give each command at most NUM items" },
    maxProcs: { short: "P", value: atLeast(0), default: 1, help: "run up to NUM commands at once; 0 is no limit" },
    openTty: { short: "o", help: "give commands the terminal as stdin" },
    interactive: { short: "p", help: "ask on the terminal before each command" },
    processSlotVar: { value: named("NAME"), help: "number the commands that run at once in the variable NAME" },
    noRunIfEmpty: { short: "r", help: "with no items, do not run the command" },
    maxChars: { short: "s", value: atLeast(1), default: USUAL_SIZE, help: "keep command lines within NUM bytes" },
    showLimits: { help: "report the limits on command lines" },
    verbose: { short: "t", help: "print each command on stderr" },
    exit: { short: "x", help: "fail if the items for -n do not fit within -s" },
  },
  details: "COMMAND is echo by default. The status is 123 if a command failed, and 124 if one exited with 255.",
  lastWins: [
    ["null", "delimiter"],
    ["end", "eof"],
    ["marker", "replace", "lines", "maxLines", "maxArgs"],
  ],
  stopAtOperand: true,

  async run(ctx, { flags, operands, given }) {
    const tty = ttyOf(ctx)?.input;
    if ((flags.openTty || flags.interactive) && tty === undefined)
      throw new CommandError("failed to open /dev/tty for reading: No such device or address");
    if ((flags.end ?? flags.eof) && (flags.null || flags.delimiter))
      ctx.warn("warning: the -E option has no effect if -0 or -d is used.");
    const initial = operands.length > 0 ? operands : ["echo"];
    const marker = chosenMarker(ctx, given);
    const lines = flags.lines ?? flags.maxLines;
    const size = Math.min(flags.maxChars, LARGEST_SIZE);
    if (flags.showLimits) {
      ctx.stderr.write(
        `Maximum length of command we could actually use: ${LARGEST_SIZE}\nSize of command buffer we are actually using: ${size}\n`,
      );
    }
    const input = ctx.attempt(
      () => openOperand(ctx, flags.argFile),
      () => `Cannot open input file ‘${flags.argFile}’`,
    );
    if (input === undefined) return;
    const batches = readItems(input, {
      delimiter: flags.null ? "\0" : flags.delimiter,
      wholeLines: marker !== undefined,
      endMarker: (flags.end ?? flags.eof) || undefined,
    });
    const runner = new Runner(ctx, {
      slots: flags.maxProcs || Infinity,
      verbose: flags.verbose,
      asksOn: flags.interactive ? tty : undefined,
      stdin: flags.openTty ? tty : flags.argFile === "-" ? null : undefined,
      slotVariable: flags.processSlotVar,
    });
    const strict = lines !== undefined || (flags.exit && flags.maxArgs !== undefined);
    const line = new CommandLine(
      initial,
      { size, items: flags.maxArgs ?? Infinity, lines: lines ?? Infinity, strict },
      runner,
    );

    try {
      if (marker === undefined) await runGathered(ctx, batches, line, !flags.noRunIfEmpty);
      else
        await consume(ctx, batches, (item) =>
          item === null ? undefined : runner.run(substituted(initial, marker, item, size)),
        );
    } catch (error) {
      runner.giveUp(error);
    }
    return runner.finish();
  },
});

async function runGathered(
  ctx: Context,
  batches: AsyncIterable<Item[]>,
  line: CommandLine,
  runsIfEmpty: boolean,
): Promise<void> {
  try {
    await consume(ctx, batches, (item) => line.add(item));
  } catch (error) {
    if (error instanceof InputError && line.itemCount > 0) await line.run();
    throw error;
  }
  if (line.itemCount > 0 || (runsIfEmpty && !line.hasRun)) await line.run();
}

const MODES = new Map(
  Object.entries({
    marker: "--replace",
    replace: "--replace",
    lines: "--max-lines",
    maxLines: "--max-lines",
    maxArgs: "--max-args",
  }),
);

/** The text that -I replaces, unless a later -L or -n took over. `-n 1` does not, as it asks for the same. */
function chosenMarker(ctx: Context, given: readonly { key: string; value: unknown }[]): string | undefined {
  let current: string | undefined;
  let marker: string | undefined;
  for (const { key, value } of given) {
    const mode = MODES.get(key);
    if (mode === undefined || (key === "maxArgs" && value === 1 && marker !== undefined)) continue;
    if (current !== undefined && current !== mode) {
      ctx.warn(`warning: options ${current} and ${mode} are mutually exclusive, ignoring previous ${current} value`);
    }
    current = mode;
    marker = mode === "--replace" ? (value as string) : undefined;
  }
  if (marker === "") throw new CommandError("the text to replace may not be empty");
  return marker;
}
