import { Refusal } from "../errors.js";
import { Queues } from "../queues.js";
import { Thread, type ThreadOptions } from "./thread.js";

/** How many threads may be on loan at once. */
const LOANS = 4;

export class Pool {
  private readonly threads: Thread[];
  private readonly loans = new Queues<number>();
  private readonly lent = new Set<Thread>();
  private loanCount = 0;
  private isClosed = false;

  constructor(
    size: number,
    private readonly options: ThreadOptions,
  ) {
    this.threads = Array.from({ length: size }, () => this.start());
  }

  /** The thread with the least to do. One that has crashed is replaced first. */
  pick(): Thread {
    const { threads } = this;
    for (const [index, thread] of threads.entries()) if (!thread.isAlive) threads[index] = this.start();
    return threads.reduce((best, next) =>
      (next.load - best.load || next.residents - best.residents) < 0 ? next : best,
    );
  }

  /** Lends a thread of its own to work that may crash it. */
  alone<T>(work: (thread: Thread) => Promise<T>): Promise<T> {
    return this.loans.run(this.loanCount++ % LOANS, () => {
      const thread = this.start();
      this.lent.add(thread);
      return work(thread).finally(() => {
        this.lent.delete(thread);
        return thread.stop();
      });
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.threads, ...this.lent].map((thread) => thread.stop()));
  }

  private start(): Thread {
    if (this.isClosed) throw new Refusal(503, "the server is shutting down");
    return new Thread(this.options);
  }
}
