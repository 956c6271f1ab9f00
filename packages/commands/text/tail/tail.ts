import {
  type Awaitable,
  CHUNK_BYTES,
  type Chunk,
  CommandError,
  type Context,
  costOfMoving,
  defineCommand,
  type Input,
  inputs,
  integer,
  type OpenFile,
  oneOf,
  quoteValue,
  toByteString,
  toBytes,
  type ValueType,
} from "../../../kit/index.js";
import { findDelimiter, sliceChunk } from "../../../kit/low-level.js";
import { countDelimiters } from "../../shared/newlines.js";
import { FILES, lineEnd, ZERO_TERMINATED } from "../arguments.js";
import { type Amount, amount, describeFailure, TEN_LINES, TITLE_OPTIONS, titler } from "../ends.js";

const seconds: ValueType<number> = {
  name: "SECONDS",
  parse(text) {
    if (text.trim() !== "" && Number(text) >= 0) return Number(text);
    throw new CommandError(`invalid number of seconds: ${quoteValue(text)}`);
  },
};

export const tail = defineCommand({
  name: "tail",
  summary: "Print the end of each file",
  managesProcesses: true,
  operands: FILES,
  options: {
    bytes: { short: "c", value: amount("bytes", "+"), help: "print the last NUM bytes; with +, start at byte NUM" },
    followDescriptor: { short: "f", long: false, help: "go on printing what is added to each file" },
    follow: {
      value: oneOf("HOW", ["descriptor", "name"]),
      implied: "descriptor",
      help: "as -f; with name, move to a new file that takes the name",
    },
    followAndRetry: { short: "F", long: false, help: "the same as --follow=name --retry" },
    lines: {
      short: "n",
      value: amount("lines", "+"),
      default: TEN_LINES,
      help: "print the last NUM lines (10); with +, start at line NUM",
    },
    maxUnchangedStats: {
      value: integer({ what: "maximum number of unchanged stats between opens", min: 0 }),
      help: "check a followed name at least every NUM rounds; tail does in each",
    },
    pid: { value: integer({ what: "PID", min: 0 }), help: "stop following when process NUM has ended" },
    retry: { help: "keep trying to open a file that cannot be read" },
    sleepInterval: { short: "s", value: seconds, default: 1, help: "look for changes at least this often" },
    ...TITLE_OPTIONS,
    zeroTerminated: ZERO_TERMINATED,
  },
  lastWins: [
    ["lines", "bytes"],
    ["quiet", "verbose"],
    ["followDescriptor", "follow"],
  ],
  rewrite: rewriteObsolete,

  async run(ctx, { flags, operands }) {
    const title = titler(flags, operands.length);
    const delimiter = flags.bytes ? undefined : lineEnd(flags);
    const copy = (input: Input): Awaitable<unknown> => copyEnd(ctx, input, flags.bytes ?? flags.lines, delimiter);
    const retry = flags.retry || flags.followAndRetry;
    if (flags.follow || flags.followDescriptor || flags.followAndRetry) {
      const byName = flags.follow === "name" || flags.followAndRetry;
      const rules = { byName, retry, pid: flags.pid, seconds: flags.sleepInterval, title };
      const { Follower } = await ctx.waitFor(import("./follow.js"));
      return new Follower(ctx, rules).run(operands.length > 0 ? operands : ["-"], copy);
    }
    if (retry) ctx.warn("warning: --retry ignored; --retry is useful only when following");
    if (flags.pid) ctx.warn("warning: PID ignored; --pid=PID is useful only when following");
    const { count, isSigned } = flags.bytes ?? flags.lines;
    if (count === 0 && !isSigned) return undefined;
    for (const input of inputs(ctx, operands, describeFailure)) {
      ctx.stdout.queue(title(input.label));
      await copy(input);
    }
  },
});

/** `-5`, `+2` and `-20cf` are allowed only alone, before at most one file. */
function rewriteObsolete(args: string[]): string[] {
  const [first, ...rest] = args;
  const [matched, sign, digits, unit, follow] = /^([-+])(\d*)([bcl]?)(f?)$/.exec(first) ?? [];
  const isAlone = rest[0] === "--" ? rest.length <= 2 : rest.length <= 1 && !/^-./.test(rest[0]);
  if (matched && isAlone && first !== "-" && first !== "-c") {
    const count = `${sign}${digits || 10}${unit === "b" ? unit : ""}`;
    return [`-${follow}${unit === "b" || unit === "c" ? "c" : "n"}`, count, ...rest];
  }
  for (let at = 0; at < args.length && args[at] !== "--"; at++) {
    if (/^-\d/.test(args[at])) throw new CommandError(`option used in invalid context -- ${args[at][1]}`);
    if (/^-([a-zA-Z]*[cns]|-[blsmp][^=]*)$/.test(args[at])) at++;
  }
  return args;
}

/** Counts bytes if there is no `delimiter`. */
async function copyEnd(ctx: Context, input: Input, { count, isSigned }: Amount, delimiter?: string): Promise<void> {
  const { file } = input;
  if (isSigned) {
    const skipped = delimiter === undefined ? input.takeBytes(count - 1) : input.takeLines(count - 1, delimiter);
    for await (const _ of skipped);
  } else if (file === undefined) return copyEndOfStream(ctx, input, count, delimiter);
  else if (delimiter !== undefined && count > 0) await seekLastLines(ctx, file, count, delimiter);
  else file.position = Math.max(file.position, file.size - count);
  await input.pipeTo(ctx.stdout);
}

async function seekLastLines(ctx: Context, file: OpenFile, count: number, delimiter: string): Promise<void> {
  let left = count;
  // The last byte belongs to the last line, whether or not it is a delimiter.
  for (let end = file.size - 1, step = 2048; end > file.position; step = Math.min(2 * step, CHUNK_BYTES)) {
    const start = Math.max(file.position, end - step);
    const bytes = file.readAt(start, end - start);
    left -= countDelimiters(bytes, delimiter);
    if (left <= 0) {
      file.position = start + skip(toByteString(bytes), 1 - left, delimiter);
      return;
    }
    end = start;
    await ctx.tick(costOfMoving(bytes.length));
  }
}

async function copyEndOfStream(ctx: Context, input: Input, count: number, delimiter?: string): Promise<void> {
  const kept: { chunk: Chunk; units: number }[] = [];
  let total = 0;
  for await (const read of input.chunks()) {
    const chunk = delimiter === undefined ? toBytes(read) : read;
    const units = delimiter === undefined ? chunk.length : countDelimiters(chunk, delimiter);
    ctx.hold(chunk.length);
    kept.push({ chunk, units });
    total += units;
    while (total - kept[0].units > count) {
      total -= kept[0].units;
      ctx.release(kept[0].chunk.length);
      kept.shift();
    }
  }
  const last = kept.at(-1)?.chunk;
  if (last === undefined || count === 0) return;
  const isUnterminated = delimiter !== undefined && findDelimiter(last, delimiter, last.length - 1) < 0;
  let excess = total + Number(isUnterminated) - count;
  for (const { chunk, units } of kept) {
    await ctx.stdout.write(sliceChunk(chunk, excess > units ? chunk.length : skip(chunk, excess, delimiter)));
    excess -= units;
  }
}

function skip(chunk: Chunk, count: number, delimiter?: string): number {
  if (delimiter === undefined) return Math.max(count, 0);
  let at = 0;
  for (let left = count; left > 0; left--) at = findDelimiter(chunk, delimiter, at) + 1;
  return at;
}
