import type { Readable } from "node:stream";
import { clearTimeout, setTimeout, type Timer } from "../../platform/index.js";
import { costOfMoving } from "../../text/index.js";
import { LONGEST_TIMER_MS } from "../clock.js";
import { Channel, Condition } from "../io/channel.js";
import type { Process } from "../process.js";
import { NetworkError, type NetworkFailure, networkError } from "./errors.js";
import type { Meter } from "./meter.js";

/** In milliseconds from now. The shell's own limits hold besides. */
export interface Timeouts {
  /** Until the connection is ready, the look-up and handshake included. */
  connectMs?: number;
  /** Between bytes, in either direction. */
  idleMs?: number;
  totalMs?: number;
}

/** Gives the next bytes, or null at the end. */
export type Pull = () => Promise<Buffer | null>;

/** The life of one socket or request, from before the look-up. Its process owns it, so it ends when that does. */
export class Lease extends Channel {
  private failure: NetworkError | undefined = undefined;
  private isClosed = false;
  private readonly changed = new Condition();
  private readonly cleanups: (() => void)[] = [];

  constructor(
    readonly process: Process,
    readonly meter: Meter,
  ) {
    super();
    if (process.interruption !== undefined) throw process.interruption;
    meter.open(this);
    process.own(this);
  }

  override get signalsClose(): boolean {
    return true;
  }

  readonly notify = (): void => this.changed.notify();

  /** The last to be added runs first, so each layer closes before the one under it. */
  onClose(cleanup: () => void): void {
    if (this.isClosed) cleanup();
    else this.cleanups.push(cleanup);
  }

  /** Fails the socket after a time, unless the timer is cleared first. The network takes real time under any clock. */
  expireAfter(ms: number | undefined): Timer | undefined {
    if (ms === undefined || ms > LONGEST_TIMER_MS) return undefined;
    const timer = setTimeout(this.expire, ms).unref();
    this.onClose(() => clearTimeout(timer));
    return timer;
  }

  /** Limits its whole life, by a virtual clock as well. */
  endWithin(ms: number | undefined): void {
    const { clock } = this.process.machine;
    this.expireAfter(ms);
    if (ms !== undefined && clock.scheduler !== undefined) this.onClose(clock.after(ms, this.expire));
  }

  private readonly expire = (): void => this.fail(new NetworkError("timeout", "Connection timed out"));

  fail(error: NetworkError): void {
    this.failure ??= error;
    this.end();
  }

  end(): void {
    this.process.disown(this);
  }

  unlessFailed<T>(value: T): T {
    if (this.failure !== undefined) throw this.failure;
    return value;
  }

  /** Waits until `poll` gives something; it is asked again after each `notify`. */
  async until<T>(poll: () => T | undefined): Promise<T> {
    for (;;) {
      const value = poll();
      if (value !== undefined) return value;
      if (this.isClosed) throw this.failure ?? new NetworkError("transfer", "Connection closed");
      await this.process.block((resume) => this.changed.once(resume));
    }
  }

  /** Waits for one of the platform's operations. Its error becomes a NetworkError of that kind. */
  waitFor<T>(kind: NetworkFailure, work: Promise<T>): Promise<T> {
    let outcome: { value: T } | NetworkError | undefined;
    const settle = (result: typeof outcome): void => {
      outcome = result;
      this.notify();
    };
    work.then(
      (value) => settle({ value }),
      (error) => settle(networkError(kind, error)),
    );
    return this.until(() => outcome).then((result) => {
      if (result instanceof NetworkError) throw this.failure ?? result;
      return result.value;
    });
  }

  /** Gives a function that reads the stream's next bytes, or null at its end. A failure after that is of no account. */
  reader(stream: Readable & { complete?: boolean }, explain: (error: Error) => NetworkError): Pull {
    for (const event of ["readable", "end", "error"]) stream.on(event, this.notify);
    const poll = (): Buffer | null | undefined => {
      const bytes: Buffer | null = stream.read();
      if (bytes !== null || stream.readableEnded || stream.complete) return bytes;
      if (stream.errored) throw this.failure ?? explain(stream.errored);
    };
    return async () => {
      const bytes = await this.until(poll);
      await this.process.tick(1 + costOfMoving(bytes?.length ?? 0));
      return bytes;
    };
  }

  protected override close(): void {
    this.isClosed = true;
    this.meter.close(this);
    for (const cleanup of this.cleanups.splice(0).reverse()) cleanup();
    this.notify();
  }
}
