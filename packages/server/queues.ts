/** Does the work for each key in the order in which it was asked for. */
export class Queues<Key> {
  private readonly tails = new Map<Key, Promise<void>>();

  run<T>(key: Key, work: () => Promise<T>): Promise<T> {
    const outcome = (this.tails.get(key) ?? Promise.resolve()).then(work);
    const leave = (): void => {
      if (this.tails.get(key) === tail) this.tails.delete(key);
    };
    const tail = outcome.then(leave, leave);
    this.tails.set(key, tail);
    return outcome;
  }

  /** Resolves when the work asked for so far has ended. */
  async drained(): Promise<void> {
    await Promise.all(this.tails.values());
  }

  isBusy(key: Key): boolean {
    return this.tails.has(key);
  }
}
