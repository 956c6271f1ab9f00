import { costOfVisiting, LINE_OVERHEAD, type Work } from "../../../kit/index.js";
import { formatNumber } from "../builtins/printf.js";
import { cutFrom } from "./memory.js";
import type { Runtime } from "./runtime.js";
import { FIELDS_PER_BATCH, FINISHED, Spans, type Splitter, splitAtBlanks } from "./splitters.js";
import { stepsToParse } from "./steps.js";
import { Fatal, fromInput, parseNumber, type Scalar, toNumber } from "./values.js";

/** More fields than any record has, yet still a small integer to the engine. */
export const ALL_FIELDS = 2 ** 30 - 1;

/** `$0` and its fields. It is split only as far as the program looks, and rebuilt only when it is read. */
export class CurrentRecord {
  /** For records to come. The current one keeps the splitter under which it was read. */
  splitter: Splitter = splitAtBlanks;
  private activeSplitter = splitAtBlanks;
  private line = "";
  private isStale = false;
  private readonly spans = new Spans();
  /** Once the program has changed a field, all of them. */
  private fields: string[] | undefined = undefined;
  /** The field that was cut out last, since a program often names one several times over. */
  private lastIndex = 0;
  private lastField = "";
  private splitFrom = FINISHED;
  /** The values that the program gave to fields, which keep their types. */
  private assigned: Scalar[] | undefined = undefined;

  constructor(private readonly rt: Runtime) {}

  load(line: string, hasOnlySpaces = false): void {
    this.line = line;
    this.isStale = false;
    this.spans.count = 0;
    this.spans.hasOnlySpaces = hasOnlySpaces;
    this.lastIndex = 0;
    this.fields = undefined;
    this.splitFrom = line === "" ? FINISHED : 0;
    this.activeSplitter = this.splitter;
    this.assigned = undefined;
  }

  /** What it keeps in memory. */
  contents(): string[] {
    return [this.line].concat(this.fields ?? []);
  }

  /** Brings the text up to date with the fields, and gives it. */
  settle(): string {
    if (this.isStale) {
      const { fields = [], rt } = this;
      let length = fields.length * rt.outputFieldSeparator.length;
      for (const field of fields) length += field.length;
      rt.memory.admitText(length);
      rt.stepsLeft -= stepsToParse(length);
      this.line = fields.join(rt.outputFieldSeparator);
      this.isStale = false;
    }
    return this.line;
  }

  private split(wanted: number): void {
    const { rt, line, spans } = this;
    if (this.splitFrom === 0) rt.memory.admitSlots(line.length >> 1);
    while (this.splitFrom !== FINISHED && spans.count < wanted) {
      const goal = Math.min(wanted, spans.count + FIELDS_PER_BATCH);
      this.splitFrom = this.activeSplitter(line, this.splitFrom, spans, goal);
      if (spans.count < FIELDS_PER_BATCH) continue;
      // An expression cannot pause, but it can be stopped.
      rt.ctx.admit(spans.count * LINE_OVERHEAD);
      rt.ctx.charge(costOfVisiting(FIELDS_PER_BATCH));
    }
  }

  /** Splits a huge record where the host can be given turns, which an expression cannot do. */
  *splitAhead(): Work {
    const { ctx } = this.rt;
    // Whether the fields fit in memory matters only once the program asks for them.
    const fits = (): boolean => (this.spans.count + FIELDS_PER_BATCH) * LINE_OVERHEAD < ctx.freeMemory;
    while (this.splitFrom !== FINISHED && fits()) {
      this.splitFrom = this.activeSplitter(this.line, this.splitFrom, this.spans, this.spans.count + FIELDS_PER_BATCH);
      yield costOfVisiting(FIELDS_PER_BATCH);
    }
  }

  count(): number {
    if (this.fields !== undefined) return this.fields.length;
    this.split(ALL_FIELDS);
    return this.spans.count;
  }

  text(index: number): string {
    if (index === 0) return this.settle();
    const { fields, spans } = this;
    if (fields !== undefined) return fields[index - 1] ?? "";
    if (index === this.lastIndex) return this.lastField;
    if (index > spans.count) this.split(index);
    this.lastIndex = index;
    this.lastField = index > spans.count ? "" : cutFrom(this.line, spans.field(this.line, index));
    return this.lastField;
  }

  /** As `print` shows it. */
  printed(index: number): string {
    const value = this.assigned?.[index];
    return typeof value === "number" ? formatNumber(this.rt, value, this.rt.outputFormat) : this.text(index);
  }

  number(index: number): number {
    const value = this.assigned?.[index];
    return value === undefined ? parseNumber(this.text(index)) : toNumber(value);
  }

  value(index: number): Scalar {
    return this.assigned?.[index] ?? fromInput(this.text(index));
  }

  assign(index: number, value: Scalar): void {
    const text = this.rt.text(value);
    if (index === 0) this.load(text);
    else {
      const fields = this.resize(Math.max(index, this.count()));
      this.rt.memory.noteStore(fields[index - 1], text);
      fields[index - 1] = text;
    }
    this.assigned ??= [];
    this.assigned[index] = value;
  }

  resize(count: number): string[] {
    if (!(count >= 0)) throw new Fatal("NF set to negative value");
    const present = this.count();
    const { fields = [], assigned } = this;
    while (fields.length < present) fields.push(this.spans.field(this.line, fields.length + 1));
    this.fields = fields;
    if (count > present) this.rt.memory.admitSlots(4 * count);
    while (fields.length < count) fields.push("");
    if (count < present) fields.length = count;
    if (assigned !== undefined) {
      assigned[0] = undefined;
      if (assigned.length > count + 1) assigned.length = count + 1;
    }
    this.isStale = true;
    return fields;
  }
}
