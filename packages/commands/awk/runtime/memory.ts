import { CHUNK_BYTES } from "../../../kit/index.js";
import { flatten, partOf, SHORT_TEXT, SHORTEST_SHARED_SLICE, trackMemory, unshare } from "../../../kit/low-level.js";
import { AwkArray, type Key } from "./array.js";
import type { Runtime } from "./runtime.js";
import { stepsToAppend, stepsToParse } from "./steps.js";
import { KeyCursor, NumericText, type Value } from "./values.js";

const BYTES_PER_UNIT = 2;
const SLOT_BYTES = 8;
const ELEMENT_BYTES = 64;
const ARRAY_BYTES = 128;
/** Less than this is not worth telling the budget about. */
const SMALL_BYTES = 65_536;

function textBytes(value: Value): number {
  if (typeof value === "string") return BYTES_PER_UNIT * value.length;
  return value instanceof NumericText ? BYTES_PER_UNIT * value.text.length : 0;
}

function elementBytes(key: Key, value: Value): number {
  return ELEMENT_BYTES + textBytes(key) + textBytes(value);
}

/**
 * The value for an element to keep. Most text is cut from a block of input, which it would keep alive. A long text that
 * has only grown a little is taken for an append, because copying it each time would take quadratic time.
 */
export function toKeep<T extends Value>(value: T, old?: Value): T | string | NumericText {
  if (value instanceof NumericText) {
    return value.text.length < SHORTEST_SHARED_SLICE ? value : new NumericText(unshare(value.text), value.number);
  }
  if (typeof value !== "string") return value;
  const growth = typeof old === "string" && old.length >= SHORT_TEXT ? value.length / old.length : 0;
  return growth > 1 && growth < 2 ? value : unshare(value);
}

/** A part of a text, which may then be appended to another. Only a huge text is worth the copy. */
export function cutFrom(text: string, part: string): string {
  return text.length > 2 * CHUNK_BYTES ? partOf(text, part) : part;
}

/** Counts a program's variables against the memory limit. */
export class Memory {
  private grown = 0;
  private readonly report: (bytes: number) => void;

  constructor(private readonly rt: Runtime) {
    this.report = trackMemory(rt.ctx, this);
  }

  /** Call it before building a text of that length. */
  admitText(length: number): void {
    if (length <= SMALL_BYTES) return;
    this.rt.ctx.admit(BYTES_PER_UNIT * length);
    this.rt.expectText(length);
  }

  admitSlots(count: number): void {
    this.rt.stepsLeft -= stepsToParse(count);
    if (count > SMALL_BYTES) this.rt.ctx.admit(SLOT_BYTES * count);
  }

  noteElement(key: Key, value: Value): void {
    this.rt.stepsLeft--;
    this.grow(elementBytes(key, value) + (value instanceof AwkArray ? ARRAY_BYTES : 0));
  }

  noteSlots(count: number): void {
    this.rt.stepsLeft -= count;
    this.grow(SLOT_BYTES * count);
  }

  noteArgument(text: string): void {
    this.grow(textBytes(text));
  }

  noteStore(old: Value, value: Value): void {
    const before = textBytes(old);
    const after = textBytes(value);
    if (after <= before) return;
    this.grow(after - before);
    // Flattening each time a text has grown by a sixteenth bounds the cost of its tree, in linear time.
    if (after > 1024 && (after ^ before) > after >> 4 && typeof value === "string") {
      this.rt.stepsLeft -= stepsToAppend(after);
      flatten(value);
    }
  }

  private grow(bytes: number): void {
    this.grown += bytes;
    if (this.grown < SMALL_BYTES) return;
    this.report(this.grown);
    this.grown = 0;
  }

  measure(seen: Set<object>): number {
    const { globals, frame, callers, record } = this.rt;
    const arrays: AwkArray[] = [];
    let total = 0;
    for (const slots of [globals, frame, record.contents(), ...callers.map((caller) => caller.frame)]) {
      for (const value of slots) {
        total += SLOT_BYTES * (value instanceof KeyCursor ? value.keys.length : 1) + textBytes(value);
        if (value instanceof AwkArray && seen.size < seen.add(value).size) arrays.push(value);
      }
    }
    for (let array = arrays.pop(); array !== undefined; array = arrays.pop()) {
      total += ARRAY_BYTES;
      array.forEach(({ value }, key) => {
        total += elementBytes(key, value);
        if (value instanceof AwkArray && !seen.has(value)) arrays.push(value);
      });
    }
    return total;
  }
}
