export const DEFAULT_REQUESTS_PER_MINUTE = 6000;
const MINUTE = 60_000;
const MAX_CLIENTS = 100_000;

/** Counts what each client does in the current minute. */
export class RateLimit {
  private readonly counts = new Map<string, number>();
  private resetsAt = 0;

  constructor(readonly perMinute: number) {}

  isSpent(client: string): boolean {
    const now = Date.now();
    if (now >= this.resetsAt) {
      this.counts.clear();
      this.resetsAt = now + MINUTE;
    }
    const count = this.counts.get(client);
    return count === undefined ? this.counts.size >= MAX_CLIENTS : count >= this.perMinute;
  }

  spend(client: string): void {
    if (this.perMinute !== Infinity) this.counts.set(client, (this.counts.get(client) ?? 0) + 1);
  }

  get secondsToReset(): number {
    return Math.max(1, Math.ceil((this.resetsAt - Date.now()) / 1000));
  }
}
