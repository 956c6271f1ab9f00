import { type Awaitable, andThen, ignore, recover } from "../../system/index.js";
import { type CallName, copyOf, type Reply } from "../protocol.js";
import { Cancelled, type Link } from "../worker/kernel.js";
import { invoke, replyTo, type Task } from "./runner.js";

/** Why a guest was stopped. */
type Halt = { kind: "failed"; error: unknown } | { kind: "outgrown" } | { kind: "waiting" };

/** Of the budget's units of work. */
const STEPS_PER_UNIT = 128;
const CALL_STEPS = 512;
const STEPS_PER_BYTE = 4;
/** A guest that could move to a worker does so rather than hold the thread for longer than this. */
const STRETCH_STEPS = 2 ** 21;

function bytesIn(value: unknown): number {
  return value instanceof Uint8Array ? value.length : ((value as { start?: Uint8Array })?.start?.length ?? 0);
}

function floorBelow(stepsLeft: number): number {
  return Math.max(0, stepsLeft - STRETCH_STEPS);
}

/** The link of a guest on the calling thread. */
export class DirectLink implements Link {
  private halt: Halt | undefined = undefined;
  /** What the guest should wait for when it next can: its writes to be read, or its turn. It never rejects. */
  private backlog: Promise<void> | undefined = undefined;
  /** The descriptors whose writes are in the backlog. */
  private readonly unread = new Set<unknown>();
  private lastReply: Awaitable<Reply> | undefined = undefined;
  private heldBytes = 0;
  /** What `stepsLeft` may fall to before the guest next pauses. */
  private floor: number;

  constructor(
    private readonly task: Task,
    public stepsLeft: number,
    private readonly keepsJournal: boolean,
  ) {
    this.floor = floorBelow(stepsLeft);
  }

  call(name: CallName, args: unknown[]): Awaitable<Reply> {
    const { calls } = this.task;
    this.tick(CALL_STEPS);
    // A FIFO that is closed before its reader has come loses what was written.
    const turn = name === "close" && this.unread.has(args[0]) ? this.backlog : undefined;
    const reply = recover(() => andThen(turn, () => replyTo(calls, name, args)), this.fail, undefined);
    if (name === "hold" || name === "release") this.heldBytes += (name === "hold" ? 1 : -1) * (args[0] as number);
    if (name !== "write" || !(reply instanceof Promise)) {
      this.lastReply = andThen(reply, this.deliver);
      return this.lastReply;
    }
    this.unread.add(args[0]);
    this.awaitWrite(reply, args[1] as Uint8Array);
    return { value: undefined };
  }

  post(name: CallName, args: unknown[]): void {
    this.tick(CALL_STEPS);
    this.awaitLater(recover(() => invoke(this.task.calls, name, args), this.fail, undefined));
  }

  print(bytes: Uint8Array): void {
    this.tick(CALL_STEPS + STEPS_PER_BYTE * bytes.length);
    this.awaitWrite(
      recover(() => this.task.calls.write(1, bytes), this.fail, undefined),
      bytes,
    );
  }

  tick(steps: number): Promise<void> | undefined {
    const { process } = this.task;
    this.stepsLeft -= steps;
    if (this.stepsLeft < this.floor) this.stop({ kind: "outgrown" });
    if (this.halt !== undefined) throw new Cancelled();
    const work = Math.ceil(steps / STEPS_PER_UNIT);
    try {
      if (this.backlog === undefined || process.interruption !== undefined) this.awaitLater(process.tick(work));
      else {
        // The guest has not yet been able to pause. It needs no second place in the queue, but its deadline holds.
        process.budget.fuel -= work;
        process.budget.checkClock();
      }
    } catch (error) {
      this.fail(error);
    }
    return this.backlog;
  }

  restart(): never {
    if (!this.keepsJournal) throw new Error("the engine had to wait where it cannot");
    this.stop({ kind: "waiting" });
    throw new Cancelled();
  }

  heapBytes(): number {
    return Infinity;
  }

  /** Only the first reason counts: what a guest throws as it unwinds is no news. */
  stop(halt: Halt): void {
    this.halt ??= halt;
  }

  /** Waits for what the guest left under way, frees its memory, and tells why it was stopped, if it was. */
  async close(): Promise<Halt | undefined> {
    if (this.halt?.kind !== "failed") await Promise.allSettled([this.lastReply, this.backlog]);
    this.task.calls.release(this.heldBytes);
    return this.halt;
  }

  private readonly fail = (error: unknown): never => {
    if (this.halt?.kind !== "failed" && !(error instanceof Cancelled)) this.halt = { kind: "failed", error };
    throw new Cancelled();
  };

  /** A guest gets a copy, as it does in a worker, since it may change what it is given. */
  private readonly deliver = (reply: Reply): Reply => {
    if (!("value" in reply) || typeof reply.value !== "object") return reply;
    // The call has taken effect and must reach the journal, so the guest is stopped no sooner than its next step.
    this.stepsLeft -= STEPS_PER_BYTE * bytesIn(reply.value);
    return copyOf(reply);
  };

  /** A channel has taken the bytes already. They count as memory, since a guest that cannot pause may write more. */
  private awaitWrite(writing: Awaitable<unknown>, { length }: Uint8Array): void {
    if (!(writing instanceof Promise)) return;
    const { process } = this.task;
    const isPiling = this.backlog !== undefined;
    this.awaitLater(writing.finally(() => process.release(isPiling ? length : 0)));
    if (isPiling) recover(() => process.hold(length), this.fail, undefined);
  }

  private awaitLater(pending: Awaitable<unknown>): void {
    if (!(pending instanceof Promise)) return;
    const backlog = Promise.all([this.backlog, pending.catch(this.fail).catch(ignore)]).then(() => {
      if (this.backlog !== backlog) return;
      this.backlog = undefined;
      this.unread.clear();
      this.floor = floorBelow(this.stepsLeft);
    });
    this.backlog = backlog;
  }
}
