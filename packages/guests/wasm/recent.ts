/** Keeps the values that were last used, up to a number and a total size. The very last always stays. */
export class RecentValues<Value> {
  /** The least recently used comes first. */
  private readonly entries = new Map<string, { value: Value; size: number }>();
  private totalSize = 0;

  constructor(
    private readonly maxCount: number,
    private readonly maxSize: number,
  ) {}

  get(key: string, make: () => { value: Value; size: number }): Value {
    let entry = this.entries.get(key);
    if (!this.entries.delete(key) || entry === undefined) {
      entry = make();
      this.totalSize += entry.size;
    }
    for (const [oldKey, { size }] of this.entries) {
      if (this.entries.size < this.maxCount && this.totalSize <= this.maxSize) break;
      this.entries.delete(oldKey);
      this.totalSize -= size;
    }
    this.entries.set(key, entry);
    return entry.value;
  }
}
