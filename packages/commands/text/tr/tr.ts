import {
  type Chunk,
  CommandError,
  defineCommand,
  fromByteString,
  quoteValue,
  toByteString,
  toBytes,
  UsageError,
} from "../../../kit/index.js";
import { memoize } from "../../../kit/low-level.js";
import { drain } from "../../shared/streams.js";
import { viewOf } from "../byte-strings.js";
import { ByteSet } from "./sets.js";

/** Up to this length, building a string costs less than making two Buffers. */
const TINY_TEXT = 48;
const DELETE = 0x100;
const SQUEEZE = 0x200;

interface Plan {
  /** For each byte, what it becomes, with the flags DELETE and SQUEEZE. */
  actions: Uint16Array;
  onlyTranslates: boolean;
  warnings: string[];
}

export const tr = defineCommand({
  name: "tr",
  summary: "Replace, squeeze or delete bytes of standard input",
  details:
    "A SET holds bytes, escapes such as \\n and \\012, ranges such as a-z, classes such as [:digit:] and [=c=]. In SET2, [c*N] is N copies of c, and [c*] is enough to match the length of SET1.",
  operands: { name: "SET1 [SET2]", many: true, min: 1 },
  options: {
    complement: { short: "cC", help: "use the bytes that are not in SET1" },
    delete: { short: "d", help: "delete the bytes of SET1" },
    squeezeRepeats: { short: "s", help: "print one byte for a run of the same byte of the last SET" },
    truncateSet1: { short: "t", help: "first cut SET1 to the length of SET2" },
  },
  stopAtOperand: true,

  run(ctx, { flags, operands }) {
    checkOperands(operands, flags.delete, flags.squeezeRepeats);
    const mode = `${flags.complement ? "c" : ""}${flags.delete ? "d" : ""}${flags.squeezeRepeats ? "s" : ""}${flags.truncateSet1 ? "t" : ""}`;
    const plan = planFor(`${mode}\0${operands.join("\0")}`);
    for (const warning of plan.warnings) ctx.warn(`warning: ${warning}`);
    const translator = new Translator(plan);
    return drain(ctx.stdin.views(), (chunk) => ctx.stdout.write(translator.convert(chunk)));
  },
});

function checkOperands(operands: string[], deletes: boolean, squeezes: boolean): void {
  const most = deletes && !squeezes ? 1 : 2;
  if (operands.length === 1 && deletes === squeezes) {
    const when = deletes ? "both deleting and squeezing repeats" : "translating";
    throw new UsageError(`missing operand after ${quoteValue(operands[0])}\nTwo strings must be given when ${when}.`);
  }
  if (operands.length <= most) return;
  const hint = operands.length === 2 ? "\nOnly one string may be given when deleting without squeezing repeats." : "";
  throw new UsageError(`extra operand ${quoteValue(operands[most])}${hint}`);
}

const planFor = memoize((key): Plan => {
  const [mode, firstText, secondText] = toByteString(key).split("\0");
  const warnings: string[] = [];
  const first = new ByteSet(firstText, warnings);
  const second = secondText === undefined ? undefined : new ByteSet(secondText, warnings);
  if (first.fillCount > 0) throw new CommandError("the [c*] repeat construct may not appear in string1");
  if (second !== undefined && second.fillCount > 1)
    throw new CommandError("only one [c*] repeat construct may appear in string2");
  if (mode.includes("c")) first.complement();
  const actions = Uint16Array.from({ length: 256 }, (_, byte) => byte);
  if (mode.includes("d")) {
    if (second?.fillCount) throw new CommandError("the [c*] construct may appear in string2 only when translating");
    for (const byte of first.members()) actions[byte] |= DELETE;
  } else if (second !== undefined) first.mapTo(second, mode.includes("t"), actions);
  if (mode.includes("s")) {
    const squeezed = (second ?? first).members();
    for (let byte = 0; byte < 256; byte++) if (squeezed.has(actions[byte] & 0xff)) actions[byte] |= SQUEEZE;
  }
  return { actions, onlyTranslates: !/[ds]/.test(mode), warnings };
});

class Translator {
  private previous = -1;

  constructor(private readonly plan: Plan) {}

  convert(chunk: Chunk): Chunk {
    if (typeof chunk === "string" && chunk.length <= TINY_TEXT)
      return fromByteString(this.convertText(toByteString(chunk)));
    return this.plan.onlyTranslates ? translate(toBytes(chunk), this.plan.actions) : this.convertBytes(toBytes(chunk));
  }

  private keeps(action: number): boolean {
    if (action & DELETE || (action & SQUEEZE && action === this.previous)) return false;
    this.previous = action;
    return true;
  }

  private convertText(units: string): string {
    let text = "";
    for (let at = 0; at < units.length; at++) {
      const action = this.plan.actions[units.charCodeAt(at)];
      if (this.keeps(action)) text += String.fromCharCode(action & 0xff);
    }
    return text;
  }

  private convertBytes(bytes: Buffer): Buffer {
    const { actions } = this.plan;
    const converted = Buffer.allocUnsafe(bytes.length);
    let filled = 0;
    for (let at = 0; at < bytes.length; at++) {
      const action = actions[bytes[at]];
      if (this.keeps(action)) converted[filled++] = action;
    }
    // A reader that keeps a chunk is charged for its length, so a short one must not pin a long Buffer.
    return filled < bytes.length / 2 ? Buffer.from(converted.subarray(0, filled)) : converted.subarray(0, filled);
  }
}

function translate(bytes: Buffer, actions: Uint16Array): Buffer {
  const { length } = bytes;
  const converted = Buffer.allocUnsafe(length);
  const source = viewOf(bytes);
  const target = viewOf(converted);
  let at = 0;
  for (; at + 4 <= length; at += 4) {
    const word = source.getInt32(at, true);
    const low = actions[word & 0xff] | (actions[(word >> 8) & 0xff] << 8);
    target.setInt32(at, low | (actions[(word >> 16) & 0xff] << 16) | (actions[word >>> 24] << 24), true);
  }
  for (; at < length; at++) converted[at] = actions[bytes[at]];
  return converted;
}
