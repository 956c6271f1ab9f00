import { type Awaitable, andThen } from "../../system/awaitable.js";
import { copyOf, type JournalEntry, type Reply } from "../protocol.js";

/**
 * What a guest has been told so far. One that starts again is told the same, so it does the same, and none of that
 * takes effect a second time.
 */
export class Journal {
  private replayed = 0;

  constructor(
    private readonly entries: JournalEntry[],
    private readonly records: boolean,
  ) {}

  /** Whether the guest has caught up, and will not be started again. */
  get isClosed(): boolean {
    return !this.records && this.replayed === this.entries.length;
  }

  answer(question: string, ask: () => Awaitable<Reply>): Awaitable<Reply> {
    if (this.replayed < this.entries.length) {
      const entry = this.entries[this.replayed++];
      if (entry.question !== question) throw new Error("the engine did not repeat itself when it was started again");
      return copyOf(entry.reply);
    }
    if (!this.records) return ask();
    return andThen(ask(), (reply) => {
      this.replayed = this.entries.push({ question, reply: copyOf(reply) });
      return reply;
    });
  }
}
