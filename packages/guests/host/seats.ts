// An engine's first memory is not charged, so only so many guests are in progress on the calling thread at once.
import type { Process } from "../../system/index.js";
import { Condition } from "../../system/io/channel.js";

const SEATS_PER_SHELL = 32;
/** The limit for all shells together. It applies only where a guest can go to a worker instead. */
const SEATS_IN_ALL = 128;
/** Running guests may be waiting for queued ones. So after each such interval one more starts, and is charged. */
const PATIENCE_MS = 3000;
const UNCHARGED_BYTES = 16 * 2 ** 20;

const seatsByShell = new WeakMap<Process["machine"], Seats>();
let takenInAll = 0;

/** Those of one shell. */
export class Seats {
  private taken = 0;
  private waiting = 0;
  private readonly freed = new Condition();

  static of({ machine }: Process): Seats {
    const seats = seatsByShell.get(machine) ?? new Seats();
    seatsByShell.set(machine, seats);
    return seats;
  }

  get areScarce(): boolean {
    return this.taken >= SEATS_PER_SHELL || takenInAll >= SEATS_IN_ALL;
  }

  async occupy<T>(process: Process, work: () => T): Promise<Awaited<T>> {
    let isPatient = true;
    if (this.taken >= SEATS_PER_SHELL) {
      const patience = process.sleep(PATIENCE_MS * ++this.waiting).then(() => (isPatient = false));
      try {
        while (isPatient && this.taken >= SEATS_PER_SHELL) await Promise.race([patience, this.freed.wait(process)]);
      } finally {
        this.waiting--;
      }
      if (!isPatient) process.hold(UNCHARGED_BYTES);
    }
    this.taken++;
    takenInAll++;
    try {
      return await work();
    } finally {
      this.taken--;
      takenInAll--;
      this.freed.notify();
    }
  }
}
