// Tells apart the keys in what a terminal sends.
import { clearTimeout, setTimeout, type Timer } from "../platform/index.js";

/** Escape is a key, and also starts the sequences of others. It is the key if nothing follows for this long. */
const ESCAPE_MS = 500;
/** A key's sequence, Alt with a key, a control character, or a run of printable ones. */
const KEY = /\x1b(?:\[\[?[0-?]{0,32}[$@-~]|O\d?[@-~]|[\P{Cc}\b\x7f])|\p{Cc}|\P{Cc}{1,4096}/gu;
const UNFINISHED = /\x1b(?:\[\[?[0-?]{0,32}|O\d?)?$/;

export class KeyDecoder {
  private readonly utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
  private unfinished = "";
  private timer: Timer | undefined = undefined;

  constructor(private readonly onKey: (text: string) => void) {}

  write(chunk: string | Uint8Array): void {
    const text = this.unfinished + (typeof chunk === "string" ? chunk : this.utf8.decode(chunk, { stream: true }));
    clearTimeout(this.timer);
    this.unfinished = UNFINISHED.exec(text)?.[0] ?? "";
    if (this.unfinished !== "") this.timer = setTimeout(() => this.flush(), ESCAPE_MS).unref();
    this.emit(text.slice(0, text.length - this.unfinished.length));
  }

  flush(): void {
    const { unfinished } = this;
    clearTimeout(this.timer);
    this.unfinished = "";
    this.emit(unfinished);
  }

  private emit(text: string): void {
    for (const [key] of text.matchAll(KEY)) this.onKey(key);
  }
}
