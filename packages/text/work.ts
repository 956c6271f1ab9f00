/** A long computation. It yields the microseconds it has spent, roughly, so that its caller can let others run. */
export type Work<T = void> = Generator<number, T, void>;

/** Something like a command's context: `tick` gives a promise when it is time to pause. */
export interface Pacer {
  tick(work: number): Promise<void> | undefined;
}

/** Runs work to its end, staying synchronous until the first pause. */
export function perform<T>(work: Work<T>, pacer: Pacer): T | Promise<T> {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
    const pause = pacer.tick(step.value);
    if (pause !== undefined) return finish(pause, work, pacer);
  }
}

/** Runs work to its end without a pause, for a caller that cannot wait. */
export function performAtOnce<T>(work: Work<T>): T {
  return perform(work, { tick: () => undefined }) as T;
}

async function finish<T>(first: Promise<void>, work: Work<T>, pacer: Pacer): Promise<T> {
  await first;
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
    const pause = pacer.tick(step.value);
    if (pause !== undefined) await pause;
  }
}

/** The work of copying, writing or natively searching this many bytes or characters. */
export function costOfMoving(bytes: number): number {
  return bytes >> 8;
}

/** The work of a tight loop over this many bytes or numbers. */
export function costOfScanning(bytes: number): number {
  return bytes >> 6;
}

/** The work of a few comparisons or look-ups for each of this many items. */
export function costOfVisiting(items: number): number {
  return items >> 4;
}

/** The work of a call or an allocation for each of this many items. */
export function costOfHandling(items: number): number {
  return items >> 2;
}

/** A pass over many small items yields when `index & STRIDE_MASK` is 0, and charges STRIDE_COST. */
export const STRIDE_MASK = 0x3ff;
export const STRIDE_COST = 128;

/** `items.map(convert)`, for a conversion that takes about a microsecond. */
export function* mapInSteps<T, R>(items: readonly T[], convert: (item: T) => R): Work<R[]> {
  const results: R[] = [];
  for (const item of items) if ((results.push(convert(item)) & STRIDE_MASK) === 0) yield STRIDE_MASK;
  return results;
}

/** The most items that the engine sorts in one piece. */
const LONGEST_RUN = 2048;

/** A stable sort. It gives the sorted items, and leaves `items` in no particular order. */
export function* sortInSteps<T>(items: T[], compare: (left: T, right: T) => number): Work<T[]> {
  if (items.length <= LONGEST_RUN) {
    if (items.length > STRIDE_MASK) yield items.length;
    return items.sort(compare);
  }
  const left = yield* sortInSteps(items.slice(0, items.length >> 1), compare);
  const right = yield* sortInSteps(items.slice(left.length), compare);
  if (compare(left[left.length - 1], right[0]) <= 0) return left.concat(right);
  for (let at = 0, fromLeft = 0, fromRight = 0; at < items.length; at++) {
    const takesLeft =
      fromRight === right.length || (fromLeft < left.length && compare(left[fromLeft], right[fromRight]) <= 0);
    items[at] = takesLeft ? left[fromLeft++] : right[fromRight++];
    if ((at & STRIDE_MASK) === 0) yield STRIDE_COST;
  }
  return items;
}
