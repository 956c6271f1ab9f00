import {
  CommandError,
  type Context,
  defineCommand,
  type Input,
  inputs,
  parseSize,
  type ValueType,
} from "../../system/index.js";
import { quoteName, quoteValue } from "../../text/index.js";

interface Amount {
  count: number;
  /** Whether it is all but the last `count`. */
  fromEnd: boolean;
}

function amount(unit: string): ValueType<Amount> {
  return {
    name: "[-]NUM",
    parse(text) {
      const fromEnd = text.startsWith("-");
      const digits = fromEnd ? text.slice(1) : text;
      const count = parseSize(digits);
      if (count === undefined) throw new CommandError(`invalid number of ${unit}: ${quoteValue(digits)}`);
      return { count, fromEnd };
    },
  };
}

export const head = defineCommand({
  name: "head",
  summary: "Print the start of each file",
  operands: { name: "FILE", many: true, complete: "path" },
  options: {
    bytes: { short: "c", value: amount("bytes"), help: "stop after NUM bytes; with -, NUM bytes before the end" },
    lines: {
      short: "n",
      value: amount("lines"),
      default: { count: 10, fromEnd: false },
      help: "stop after NUM lines (10); with -, NUM lines before the end",
    },
    quiet: { short: "q", long: ["quiet", "silent"], help: "omit file titles" },
    verbose: { short: "v", help: "title every file" },
    zeroTerminated: { short: "z", help: "lines end in NUL" },
  },
  lastWins: [
    ["lines", "bytes"],
    ["quiet", "verbose"],
  ],
  bareNumber: "lines",
  rewrite(args) {
    const [matched, digits, unit] = /^-(\d+)([cbkml])$/.exec(args[0]) ?? [];
    return matched
      ? [unit === "l" ? "-n" : "-c", "cl".includes(unit) ? digits : digits + unit, ...args.slice(1)]
      : args;
  },

  async run(ctx, { flags, operands }) {
    const isTitled = flags.verbose || (operands.length > 1 && !flags.quiet);
    const delimiter = flags.zeroTerminated ? "\0" : "\n";
    const { count, fromEnd } = flags.bytes ?? flags.lines;
    let gap = "";

    for (const input of inputs(ctx, operands, describeFailure)) {
      if (isTitled) await ctx.stdout.write(`${gap}==> ${input.label} <==\n`);
      gap = "\n";
      if (fromEnd) await (flags.bytes ? dropLastBytes(ctx, input, count) : dropLastLines(ctx, input, count, delimiter));
      else if (flags.bytes) await input.pipeTo(ctx.stdout, input.takeBytes(count));
      else {
        await input.pipeTo(ctx.stdout, input.takeLines(count, delimiter));
        // GNU head can give back the rest of its last read to a file, but not to a pipe.
        if (count > 0 && input.file === undefined && input.isReady) input.readChunk();
      }
    }
  },
});

function describeFailure(operand: string, { code }: { code: string }): string {
  return code === "EISDIR" ? `error reading ${quoteName(operand)}` : `cannot open ${quoteName(operand)} for reading`;
}

async function dropLastBytes(ctx: Context, input: Input, count: number): Promise<void> {
  const withheld: Buffer[] = [];
  let excess = -count;
  for await (const bytes of input) {
    ctx.hold(bytes.length);
    withheld.push(bytes);
    for (excess += bytes.length; excess > 0; ) {
      const ready = withheld[0].subarray(0, excess);
      if (ready.length === withheld[0].length) withheld.shift();
      else withheld[0] = withheld[0].subarray(excess);
      excess -= ready.length;
      ctx.release(ready.length);
      await ctx.stdout.write(ready);
    }
  }
}

async function dropLastLines(ctx: Context, input: Input, count: number, delimiter: string): Promise<unknown> {
  if (count === 0) return input.pipeTo(ctx.stdout);
  const ring: string[] = [];
  let seen = 0;
  for await (const batch of input.batches(delimiter)) {
    for (const line of batch) {
      const slot = seen++ % count;
      ctx.hold(line.length + 1);
      if (seen > count) {
        ctx.stdout.queue(ring[slot] + delimiter);
        ctx.release(ring[slot].length + 1);
      }
      ring[slot] = line;
    }
    await ctx.stdout.flush();
  }
}
