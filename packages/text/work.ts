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

async function finish<T>(first: Promise<void>, work: Work<T>, pacer: Pacer): Promise<T> {
  await first;
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
    const pause = pacer.tick(step.value);
    if (pause !== undefined) await pause;
  }
}

/** A pass over many small items yields when `index & STRIDE_MASK` is 0, and charges STRIDE_COST. */
export const STRIDE_MASK = 0x3ff;
export const STRIDE_COST = 128;
