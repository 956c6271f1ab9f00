import { type Awaitable, type Context, compareText } from "../../../kit/index.js";
import { andThen, limitDepth } from "../../../kit/low-level.js";
import { formatNumber } from "../builtins/printf.js";
import type { Random } from "../builtins/random.js";
import { AwkArray, type Cell, isIntegerKey, type Key, toKey } from "./array.js";
import { Characters } from "./characters.js";
import { MainInput } from "./main-input.js";
import { Memory, toKeep } from "./memory.js";
import { HALT, type Program, type Routine, SLOT, SPECIAL_DEFAULTS, SPECIAL_NAMES, SUSPEND } from "./program.js";
import { CurrentRecord } from "./record.js";
import { fieldSplitter, patternSplitter, widthSplitter } from "./splitters.js";
import { stepsToCopy } from "./steps.js";
import { Streams } from "./streams.js";
import {
  compareAsText,
  Dual,
  Fatal,
  IntegerIndex,
  isTrue,
  type Scalar,
  toNumber,
  Unbound,
  type Value,
} from "./values.js";

/** Steps between two looks at the budget. Work on long texts counts as several. */
const STEPS_PER_ROUND = 2048;
const STEPS_PER_TICK = 16;
/** About how many characters can be scanned in the time that may pass between those looks. */
const CHARACTERS_PER_ROUND = 2 ** 25;
const EXTENSIONS = new Set(["IGNORECASE", "FPAT", "FIELDWIDTHS"]);

export interface Mode {
  /** Each byte is a character. */
  readonly bytes: boolean;
  /** No commands, and no files but the operands. */
  readonly sandbox: boolean;
  readonly inPlace: boolean;
  /** The special variables that are gawk's own mean nothing. */
  readonly traditional: boolean;
}

interface Caller {
  readonly frame: Value[];
  /** Where in that frame the result goes. */
  readonly slot: number;
  readonly next: number;
}

/** The state of one run of a program, and the loop that takes its steps. */
export class Runtime {
  readonly globals: Value[] = SPECIAL_DEFAULTS.slice();
  frame: Value[] = [];
  readonly callers: Caller[] = [];
  /** The step being taken, for messages. */
  at = HALT;
  stepsLeft = STEPS_PER_ROUND;
  /** What kind of code is running, as messages name it. */
  phase = "BEGIN";
  status = 0;
  random: Random | undefined = undefined;

  recordSeparator = "\n";
  outputFieldSeparator = " ";
  outputRecordSeparator = "\n";
  subscriptSeparator = "\x1c";
  conversionFormat = "%.6g";
  outputFormat = "%.6g";
  ignoreCase = false;
  splitBy: "FS" | "FPAT" | "FIELDWIDTHS" = "FS";

  readonly characters = new Characters(this);
  readonly memory: Memory;
  readonly record: CurrentRecord;
  readonly streams: Streams;
  readonly input: MainInput;
  private stepsPerRound = STEPS_PER_ROUND;
  private waiting: Promise<number> | undefined = undefined;

  constructor(
    readonly ctx: Context,
    readonly program: Program,
    readonly mode: Mode,
  ) {
    while (this.globals.length < program.globals.size) this.globals.push(undefined);
    this.memory = new Memory(this);
    this.record = new CurrentRecord(this);
    this.streams = new Streams(this);
    this.input = new MainInput(this);
  }

  private dispatch(from: number): number {
    const { steps } = this.program;
    let at = from;
    while (at >= 0) {
      this.at = at;
      at = --this.stepsLeft < 0 ? this.startRound(at) : steps[at](this);
    }
    return at;
  }

  private startRound(next: number): number {
    this.stepsLeft = this.stepsPerRound;
    return this.after(this.ctx.tick(STEPS_PER_ROUND / STEPS_PER_TICK), next);
  }

  /** Any step may scan a text that exists, so the longer the longest is, the sooner the budget is consulted. */
  expectText(length: number): void {
    this.stepsPerRound = Math.min(this.stepsPerRound, Math.ceil(CHARACTERS_PER_ROUND / length));
    this.stepsLeft = Math.min(this.stepsLeft, this.stepsPerRound);
  }

  private async resume(): Promise<void> {
    while (this.dispatch(await (this.waiting as Promise<number>)) !== HALT);
  }

  /** What a step gives in order to go on at `next`, which may not be known yet. */
  goTo(next: Awaitable<number>): number {
    if (typeof next === "number") return next;
    this.waiting = next;
    return SUSPEND;
  }

  /** What a step gives in order to go on at `next` once `work` is done. */
  after(work: Awaitable<unknown>, next: number): number {
    return this.goTo(andThen(work, (_, index) => index, next));
  }

  /** Calls keep their own stack, so recursion costs no JavaScript stack and can pause anywhere. */
  enter(routine: Routine, frame: Value[], slot: number, next: number): number {
    limitDepth(this.ctx, this.callers.push({ frame: this.frame, slot, next }));
    this.frame = frame;
    return routine.entry;
  }

  leave(result: Scalar): number {
    const { frame, slot, next } = this.callers.pop() as Caller;
    frame[slot] = result;
    this.frame = frame;
    return next;
  }

  /** Runs a routine to its end, from outside the steps or from within one. */
  call(routine: Routine, phase: string, args: readonly Value[] = []): Awaitable<Scalar> {
    const outer = { frame: this.frame, phase: this.phase, at: this.at };
    const frame = routine.frame.slice();
    for (let slot = 0; slot < routine.parameterCount; slot++) frame[slot] = args[slot];
    const result: Scalar[] = [undefined];
    this.frame = result;
    this.phase = phase;
    const running = this.dispatch(this.enter(routine, frame, 0, HALT)) === HALT ? undefined : this.resume();
    return andThen(running, () => {
      this.frame = outer.frame;
      this.phase = outer.phase;
      this.at = outer.at;
      return result[0];
    });
  }

  /** Leaves every function that the main rules have called. */
  unwind(statement: string): void {
    if (this.phase !== "main") throw new Fatal(`\`${statement}' cannot be called from a \`${this.phase}' rule`);
    while (this.callers.length > 1) this.leave(undefined);
  }

  /** The start of a message: the line being run and the position in the input. */
  get position(): string {
    const where = this.program.places[this.at];
    const place = where ? `${where}: ` : "";
    const line = toNumber(this.globals[SLOT.FNR] as Scalar);
    return line > 0 ? `${place}(FILENAME=${this.special("FILENAME")} FNR=${line}) ` : place;
  }

  warn(message: string): void {
    this.ctx.warn(`${this.position}warning: ${message}`);
  }

  scalar(value: Value, name: string): Scalar {
    if (typeof value !== "object" || value instanceof Dual) return value;
    if (value instanceof Unbound) return undefined;
    throw new Fatal(`attempt to use array \`${name}' in a scalar context`);
  }

  text(value: Scalar): string {
    if (typeof value === "string") return value;
    return typeof value === "number" ? formatNumber(this, value, this.conversionFormat) : (value?.text ?? "");
  }

  special(name: keyof typeof SLOT): string {
    return this.text(this.scalar(this.globals[SLOT[name]], name));
  }

  key(value: Scalar): Key {
    if (value instanceof IntegerIndex) return value.number;
    return typeof value === "number" && isIntegerKey(value) ? value | 0 : toKey(this.text(value));
  }

  /** The element with that key, which is added if it is missing. */
  cell(array: AwkArray, key: Key): Cell {
    return array.find(key) ?? this.add(array, key, undefined);
  }

  add(array: AwkArray, key: Key, value: Cell["value"]): Cell {
    this.memory.noteElement(key, value);
    return array.add(key, toKeep(value));
  }

  /** An array of the values, with keys from 1. */
  fill(array: AwkArray, values: readonly Cell["value"][]): AwkArray {
    array.clear();
    for (let index = 0; index < values.length; index++) this.add(array, index + 1, values[index]);
    return array;
  }

  /** An element of ENVIRON or PROCINFO. */
  lookUp(name: "ENVIRON" | "PROCINFO", key: string): string | undefined {
    const array = this.globals[SLOT[name]];
    const cell = array instanceof AwkArray ? array.find(key) : undefined;
    return cell === undefined ? undefined : this.text(this.scalar(cell.value, name));
  }

  fold(text: string): string {
    this.stepsLeft -= stepsToCopy(text.length);
    return this.ignoreCase ? text.toLowerCase() : text;
  }

  /** Negative, zero or positive; NaN if the two are unordered. */
  compare(left: Scalar, right: Scalar): number {
    if (compareAsText(left, right)) return compareText(this.fold(this.text(left)), this.fold(this.text(right)));
    const a = toNumber(left);
    const b = toNumber(right);
    return a === b ? 0 : a - b;
  }

  equals(left: Scalar, right: Scalar): boolean {
    if (compareAsText(left, right)) return this.fold(this.text(left)) === this.fold(this.text(right));
    return toNumber(left) === toNumber(right);
  }

  /** Assigns to any global, and applies what a special one means. */
  assignGlobal(slot: number, value: Scalar): void {
    this.memory.noteStore(this.globals[slot], value);
    this.globals[slot] = value;
    const name = SPECIAL_NAMES[slot];
    if (this.mode.traditional && EXTENSIONS.has(name)) return;
    if (name === "NF") this.record.resize(Math.trunc(toNumber(value)));
    else if (name === "OFS") {
      this.record.settle();
      this.outputFieldSeparator = this.text(value);
    } else if (name === "ORS") this.outputRecordSeparator = this.text(value);
    else if (name === "SUBSEP") this.subscriptSeparator = this.text(value);
    else if (name === "CONVFMT") this.conversionFormat = this.text(value);
    else if (name === "OFMT") this.outputFormat = this.text(value);
    else if (name === "RS") this.recordSeparator = this.text(value).slice(0, this.mode.traditional ? 1 : undefined);
    else if (name === "IGNORECASE") this.ignoreCase = isTrue(value);
    else if (name === "FS" || name === "FPAT" || name === "FIELDWIDTHS") this.splitBy = name;
    if (name === "RS" || name === "IGNORECASE" || name === this.splitBy) this.chooseSplitter();
  }

  private chooseSplitter(): void {
    const rule = this.special(this.splitBy);
    if (this.splitBy === "FS") this.record.splitter = fieldSplitter(this, rule, this.recordSeparator === "");
    else this.record.splitter = this.splitBy === "FPAT" ? patternSplitter(this, rule) : widthSplitter(rule);
    const info = this.globals[SLOT.PROCINFO];
    if (info instanceof AwkArray) this.cell(info, "FS").value = this.splitBy;
  }
}
