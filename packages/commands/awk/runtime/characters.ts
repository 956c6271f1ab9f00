import { characterCount, isSingleUnit, wellFormedLength } from "../../../kit/low-level.js";
import type { Runtime } from "./runtime.js";
import { stepsToCopy } from "./steps.js";

/** Counts in characters where the engine counts in UTF-16 units. A loop asks about one text, so that is remembered. */
export class Characters {
  private text = "";
  /** Where each character of that text starts, and then its length; undefined if each is one unit. */
  private offsets: Uint32Array | undefined = undefined;

  constructor(private readonly rt: Runtime) {}

  private offsetsOf(text: string): Uint32Array | undefined {
    if (text === this.text) return this.offsets;
    this.rt.stepsLeft -= stepsToCopy(text.length);
    if (isSingleUnit(text)) {
      // A short text is quick to check, and must not push out the long one that a loop is taking apart.
      if (text.length > 16) [this.text, this.offsets] = [text, undefined];
      return undefined;
    }
    this.rt.memory.admitSlots(text.length);
    const offsets = new Uint32Array(text.length + 1);
    let count = 0;
    for (let at = 0; at < text.length; offsets[++count] = at) at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
    const exact = offsets.subarray(0, count + 1);
    if (text.length > 16) [this.text, this.offsets] = [text, exact];
    return exact;
  }

  count(text: string): number {
    if (text === this.text) return this.offsets === undefined ? text.length : this.offsets.length - 1;
    this.rt.stepsLeft -= stepsToCopy(text.length);
    return wellFormedLength(text) ?? characterCount(text);
  }

  /** The number of characters from one index of the text to another. */
  between(text: string, start: number, end: number): number {
    this.rt.stepsLeft -= stepsToCopy(end - start);
    return characterCount(text.slice(start, end));
  }

  slice(text: string, start: number, end: number): string {
    const offsets = this.offsetsOf(text);
    if (offsets === undefined) return text.slice(start, end);
    return text.slice(offsets[start] ?? text.length, offsets[end] ?? text.length);
  }
}
