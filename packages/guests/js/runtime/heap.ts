export interface Ranked {
  /** Its index in the heap, or -1. */
  place: number;
}

/** A binary heap from which any item can be removed. */
export class Heap<T extends Ranked> {
  readonly items: T[] = [];
  readonly #precedes: (a: T, b: T) => boolean;

  constructor(precedes: (a: T, b: T) => boolean) {
    this.#precedes = precedes;
  }

  get first(): T | undefined {
    return this.items[0];
  }

  add(item: T): void {
    this.#settle(item, this.items.push(item) - 1);
  }

  remove(item: T): void {
    if (item.place < 0) return;
    const last = this.items.pop() as T;
    if (last !== item) this.#settle(last, item.place);
    item.place = -1;
  }

  #put(item: T, place: number): void {
    this.items[place] = item;
    item.place = place;
  }

  /** Moves a hole up or down to where the item belongs. */
  #settle(item: T, start: number): void {
    const { items } = this;
    let at = start;
    for (; at > 0 && this.#precedes(item, items[(at - 1) >> 1]); at = (at - 1) >> 1)
      this.#put(items[(at - 1) >> 1], at);
    for (let child = 2 * at + 1; child < items.length; child = 2 * at + 1) {
      if (child + 1 < items.length && this.#precedes(items[child + 1], items[child])) child++;
      if (!this.#precedes(items[child], item)) break;
      this.#put(items[child], at);
      at = child;
    }
    this.#put(item, at);
  }
}
