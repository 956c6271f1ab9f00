import type { Context } from "../../../kit/index.js";

const GENERATION_BYTES = 16 * 2 ** 20;
const ENTRY_BYTES = 256;

/** What was read lately, counted against the memory limit. Each time that it fills up, the older half is forgotten. */
export class Recent<Key, Value> {
  private young = new Map<Key, Value>();
  private old = new Map<Key, Value>();
  private youngBytes = 0;
  private oldBytes = 0;

  constructor(private readonly ctx: Context) {}

  get(key: Key): Value | undefined {
    return this.young.get(key) ?? this.old.get(key);
  }

  keep(key: Key, value: Value, size: number): Value {
    const { ctx } = this;
    const bytes = ENTRY_BYTES + size;
    const room = Math.min(GENERATION_BYTES, ctx.freeMemory / 8);
    if (this.youngBytes + bytes > room) {
      ctx.release(this.oldBytes);
      [this.old, this.oldBytes] = [this.young, this.youngBytes];
      [this.young, this.youngBytes] = [new Map(), 0];
    }
    if (bytes <= room) {
      ctx.hold(bytes);
      this.youngBytes += bytes;
      this.young.set(key, value);
    }
    return value;
  }
}
