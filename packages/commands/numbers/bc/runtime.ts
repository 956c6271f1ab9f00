// The state of a running bc: variables, functions, settings and the output column.
import { type Awaitable, type Context, costOfScanning } from "../../../kit/index.js";
import { andThen, trackMemory } from "../../../kit/low-level.js";
import type { Decimal } from "../decimal.js";
import { RuntimeError, sizeOf, toInteger, whole, ZERO } from "./arithmetic.js";
import { printNumber, readNumber } from "./radix.js";
import type { Definition } from "./syntax.js";

export type Elements = Map<number, Decimal>;

/** Scope is dynamic: a call pushes its own value for a name, and pops it on return. */
class Slot<T> {
  readonly outer: T[] = [];

  constructor(public value: T) {}

  push(value: T): this {
    this.outer.push(this.value);
    this.value = value;
    return this;
  }

  pop(): void {
    this.value = this.outer.pop() as T;
  }
}

export interface UserFunction {
  readonly definition: Definition;
  run(): Awaitable<Decimal | string | undefined>;
}

export const LAST_INDEX = 16_777_215;
/**
 * One operation on a big number cannot be interrupted, so each digit is charged far more than it occupies. At the
 * default limit that allows about 250,000 digits, which can be multiplied, divided or printed in a tenth of a second.
 */
const CHARGE_PER_DIGIT = 1024;
/** How much longer it takes to print a number in another base than in ten. */
const RADIX_COST = 8;
const VALUE_BYTES = 96;
const SETTINGS = new Map(Object.entries({ scale: [0, 2 ** 31 - 1], ibase: [2, 36], obase: [2, 2 ** 31 - 1] }));

export type Setting = "scale" | "ibase" | "obase";

export function isSetting(name: string): name is Setting {
  return SETTINGS.has(name);
}

function slotIn<T>(slots: Map<string, Slot<T>>, name: string, initial: () => T): Slot<T> {
  const slot = slots.get(name) ?? new Slot(initial());
  slots.set(name, slot);
  return slot;
}

export class Runtime {
  scale = 0;
  ibase = 10;
  obase = 10;
  /** Constants in a function are read in the base that held when it was called. */
  callBase: number | undefined = undefined;
  /** The function that is running, for messages. */
  current = "(main)";
  hasLibrary = false;
  readonly functions = new Map<string, UserFunction>();
  private readonly variables = new Map<string, Slot<Decimal>>();
  private readonly arrays = new Map<string, Slot<Elements>>();
  private column = 0;
  private readonly grow: (bytes: number) => void;

  constructor(
    readonly ctx: Context,
    /** How many characters fit on a line before the backslash. */
    private readonly lineWidth: number,
    private readonly nextLine: () => Awaitable<string | null>,
  ) {
    this.grow = trackMemory(ctx, this);
  }

  variable(name: string): Slot<Decimal> {
    return slotIn(this.variables, name, () => ZERO);
  }

  array(name: string): Slot<Elements> {
    return slotIn(this.arrays, name, () => new Map());
  }

  change(setting: Setting, value: Decimal): Decimal {
    const [least, most] = SETTINGS.get(setting) as number[];
    const wanted = toInteger(value);
    this[setting] = Math.min(Math.max(wanted, least), most);
    const problem =
      wanted > most ? `${setting} too large` : setting === "scale" ? "negative scale" : `${setting} too small`;
    if (this[setting] !== wanted) this.warn(`${problem}, set to ${this[setting]}`);
    return value;
  }

  setting(name: Setting): Decimal {
    return whole(this[name]);
  }

  /** Refuses an operation on that many digits if it is too large, and else charges its time. */
  charge(digits: number): Promise<void> | undefined {
    this.ctx.admit(digits * CHARGE_PER_DIGIT);
    return this.ctx.tick(1 + costOfScanning(digits));
  }

  /** Notes that values are about to be kept. */
  keep(value: Decimal, count = 1): Decimal {
    this.grow(count * (VALUE_BYTES + sizeOf(value) / 2));
    return value;
  }

  measure(): number {
    let bytes = 0;
    const count = (value: Decimal): void => {
      bytes += VALUE_BYTES + sizeOf(value) / 2;
    };
    for (const { value, outer } of this.variables.values()) [value, ...outer].forEach(count);
    const arrays = new Set([...this.arrays.values()].flatMap(({ value, outer }) => [value, ...outer]));
    for (const elements of arrays) elements.forEach(count);
    return bytes;
  }

  warn(message: string): void {
    this.report(`Runtime warning (func=${this.current}): ${message}`);
  }

  report(message: string): void {
    this.ctx.flush();
    this.ctx.stderr.write(`${message}\n`);
  }

  print(text: string): Awaitable<void> {
    const { stdout } = this.ctx;
    let isFull = false;
    for (const [row, line] of text.split("\n").entries()) {
      if (row > 0) this.column = 0;
      let wrapped = row > 0 ? "\n" : "";
      let from = 0;
      for (; line.length - from > this.lineWidth - this.column; this.column = 0) {
        wrapped += `${line.slice(from, from + this.lineWidth - this.column)}\\\n`;
        from += this.lineWidth - this.column;
      }
      this.column += line.length - from;
      isFull = stdout.queue(wrapped + line.slice(from));
    }
    return isFull ? stdout.flush() : undefined;
  }

  printValue(value: Decimal, ending: string): Awaitable<void> {
    this.variable("last").value = value;
    const pause = this.charge(sizeOf(value) * (this.obase === 10 ? 1 : RADIX_COST));
    return andThen(pause, () => this.print(printNumber(value, this.obase) + ending));
  }

  async read(): Promise<Decimal> {
    await this.ctx.flush();
    for (let line = await this.nextLine(); line !== null; line = await this.nextLine()) {
      if (line.trim() === "") continue;
      const [, sign, digits] = /^\s*([-+]?)([\dA-Z]*\.?[\dA-Z]*)/.exec(line) as RegExpExecArray;
      await this.charge(digits.length);
      const { units, scale } = readNumber(digits, this.ibase);
      return { units: sign === "-" ? -units : units, scale };
    }
    throw new RuntimeError("read() found the end of the input");
  }
}
