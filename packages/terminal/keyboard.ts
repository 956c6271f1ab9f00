import type { Readable } from "node:stream";
import { clearTimeout, setTimeout, type Timer } from "../platform/index.js";
import { KeyDecoder } from "./keys.js";

export const CTRL_C = "\x03";
export const CTRL_D = "\x04";
export const CTRL_BACKSLASH = "\x1c";
export const ENTER = "\n";
export const PASTE_START = "\x1b[200~";
export const PASTE_END = "\x1b[201~";

/** The most characters that may wait to be read, and that a line may hold. */
export const MOST_TYPED = 2 ** 20;
/** With this many waiting, the input is held back, so that a long paste comes no faster than it is read. */
const AMPLE = 2 ** 16;
/** If nothing reads for this long, it is let in after all, since a Ctrl-C may be behind it. */
const HELD_MS = 3000;

export interface Keystroke {
  text: string;
  /** Printable text may be a whole run of keys. */
  readonly isPrintable: boolean;
}

export interface KeyboardEvents {
  /** Sees each key as it arrives, and tells whether it has dealt with it. */
  intercept(text: string): boolean;
  overflow(): void;
}

/** The keys that have been typed and not yet used. They wait here for the prompt or for a command that reads. */
export class Keyboard {
  private queue: Keystroke[] = [];
  private head = 0;
  private size = 0;
  private hasEnded = false;
  private previous = "";
  private holding: Timer | undefined = undefined;
  private readonly waiters = new Set<() => void>();
  private readonly decoder = new KeyDecoder((sequence) => this.press(sequence));
  private readonly onData = (chunk: string | Uint8Array): void => this.decoder.write(chunk);
  private readonly onEnd = (): void => {
    this.decoder.flush();
    this.hasEnded = true;
    this.wake();
  };

  constructor(
    private readonly input: Readable,
    private readonly events: KeyboardEvents,
  ) {
    this.hasEnded = input.readableEnded;
    input.on("data", this.onData).on("end", this.onEnd).resume();
  }

  private press(sequence: string): void {
    const isSecondHalf = sequence === "\n" && this.previous === "\r";
    this.previous = sequence;
    const text = sequence === "\r" ? ENTER : sequence;
    if (this.hasEnded || isSecondHalf || this.events.intercept(text)) return;
    if (this.size + text.length > MOST_TYPED) return this.events.overflow();
    const isPrintable = !/\p{Cc}/u.test(text);
    const last = this.size > 0 ? this.queue.at(-1) : undefined;
    if (isPrintable && last?.isPrintable) last.text += text;
    else this.queue.push({ text, isPrintable });
    this.size += text.length;
    if (this.holding === undefined) this.pace();
    this.wake();
  }

  private pace(): void {
    clearTimeout(this.holding);
    if (this.hasEnded) return;
    this.holding = this.size < AMPLE ? undefined : setTimeout(() => this.input.resume(), HELD_MS).unref();
    if (this.holding === undefined) this.input.resume();
    else this.input.pause();
  }

  private wake(): void {
    for (const waiter of [...this.waiters]) waiter();
  }

  get hasLine(): boolean {
    return this.queue.some(({ text }, index) => index >= this.head && text === ENTER);
  }

  /** The next key, or run of printable ones unless `isSingle`. Undefined at the end of input and once aborted. */
  async next(signal: AbortSignal | undefined, isSingle = false): Promise<Keystroke | undefined> {
    while (this.size === 0 && !this.hasEnded && !signal?.aborted) await this.change(signal);
    if (this.size === 0 || signal?.aborted) return undefined;
    const first = this.queue[this.head];
    const [text] = isSingle && first.isPrintable ? first.text : [first.text];
    this.size -= text.length;
    first.text = first.text.slice(text.length);
    if (first.text === "") this.head++;
    if (2 * this.head >= this.queue.length) [this.queue, this.head] = [this.queue.slice(this.head), 0];
    this.pace();
    return { text, isPrintable: first.isPrintable };
  }

  private change(signal: AbortSignal | undefined): Promise<void> {
    return new Promise((resolve) => {
      const waiter = (): void => {
        this.waiters.delete(waiter);
        signal?.removeEventListener("abort", waiter);
        resolve();
      };
      this.waiters.add(waiter);
      signal?.addEventListener("abort", waiter);
    });
  }

  discard(): void {
    this.queue = [];
    this.head = this.size = 0;
    this.pace();
  }

  close(): void {
    this.hasEnded = true;
    this.input.off("data", this.onData).off("end", this.onEnd).pause();
    this.discard();
    this.onEnd();
  }
}
