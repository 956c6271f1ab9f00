// With no screen of their own to page on, less and more copy their input, as the real ones do into a pipe.
import { count, defineCommand, inputs, named, type Option } from "../../system/index.js";

const BANNER = "::::::::::::::\n";
const ON_SCREEN = "affects only paging on a screen";

function screenOptions(switches: string): Record<string, Option> {
  const entries = switches.split(" ").map((entry) => entry.split("="));
  return Object.fromEntries(entries.map(([short, long]) => [long, { short, long, help: ON_SCREEN }]));
}

/** `+G` and the like say where on the screen to start. */
function files(operands: readonly string[]): string[] {
  return operands.filter((operand) => !operand.startsWith("+"));
}

export const less = defineCommand({
  name: "less",
  summary: "Print files, without paging",
  operands: { name: "FILE", many: true, complete: "path" },
  options: {
    ...screenOptions(
      "e=quit-at-eof E=QUIT-AT-EOF f=force F=quit-if-one-screen i=ignore-case I=IGNORE-CASE K=quit-on-intr " +
        "m=long-prompt M=LONG-PROMPT n=line-numbers N=LINE-NUMBERS q=quiet r=raw-control-chars " +
        "R=RAW-CONTROL-CHARS s=squeeze-blank-lines S=chop-long-lines X=no-init",
    ),
    pattern: { short: "p", value: named("PATTERN"), help: ON_SCREEN },
    prompt: { short: "P", value: named("PROMPT"), help: ON_SCREEN },
    tabs: { short: "x", value: named("STOPS"), help: ON_SCREEN },
  },
  async run(ctx, { operands }) {
    for (const input of inputs(ctx, files(operands))) await input.pipeTo(ctx.stdout);
  },
});

export const more = defineCommand({
  name: "more",
  summary: "Print files, without paging, and with titles if there are several",
  operands: { name: "FILE", many: true, complete: "path" },
  options: {
    ...screenOptions("c=print-over d=silent e=exit-on-eof f=logical l=no-pause p=clean-print s=squeeze u=plain"),
    lines: { short: "n", value: count, help: ON_SCREEN },
  },
  bareNumber: "lines",
  async run(ctx, { operands }) {
    const names = files(operands);
    for (const input of inputs(ctx, names, (name) => `cannot open ${name}`)) {
      if (names.length > 1) await ctx.stdout.write(`${BANNER}${input.name}\n${BANNER}`);
      await input.pipeTo(ctx.stdout);
    }
  },
});
