import type { Completion } from "../shell/index.js";
import { completedWord, listing } from "./completion.js";
import {
  CTRL_C,
  CTRL_D,
  ENTER,
  type Keyboard,
  type Keystroke,
  MOST_TYPED,
  PASTE_END,
  PASTE_START,
} from "./keyboard.js";
import { Line } from "./line.js";
import type { Screen } from "./screen.js";
import { visible } from "./visible.js";

const CTRL_G = "\x07";
const CTRL_R = "\x12";
const CTRL_Y = "\x19";
const BELL = "\x07";
const BRACKET_PASTES = "\x1b[?2004h";
const PLAIN_PASTES = "\x1b[?2004l";
/** More completions than this are listed only after a yes. */
const LISTED_UNASKED = 100;

export const CANCELLED = Symbol("Ctrl-C");
/** A line, or undefined at the end of input. */
export type Entry = string | typeof CANCELLED | undefined;

const HISTORY_STEPS = new Map([
  ...["\x10", "\x1b[A", "\x1bOA"].map((key) => [key, -1] as const),
  ...["\x0e", "\x1b[B", "\x1bOB"].map((key) => [key, 1] as const),
]);

/** Reads lines at a prompt, with history, search, completion and pasting. */
export class Editor {
  readonly line: Line;
  private prompt = "";
  /** The entry of the history that is shown, and each line as it was left, the new one included. */
  private place = 0;
  private readonly drafts = new Map<number, string>();
  private signal: AbortSignal | undefined = undefined;

  constructor(
    private readonly keyboard: Keyboard,
    private readonly screen: Screen,
    private readonly history: readonly string[],
    private readonly completer: (text: string) => Promise<Completion>,
  ) {
    this.line = new Line(screen);
  }

  async read(prompt: string, initial = "", signal?: AbortSignal): Promise<Entry> {
    const { line, screen } = this;
    this.prompt = prompt;
    this.place = this.history.length;
    this.signal = signal;
    this.drafts.clear();
    screen.control(BRACKET_PASTES);
    line.show(initial, initial.length, prompt);
    try {
      return await this.edit();
    } finally {
      screen.control(PLAIN_PASTES);
    }
  }

  private async edit(): Promise<Entry> {
    const { line } = this;
    for (let previous = ""; ; ) {
      let stroke = await this.next();
      if (stroke?.text === CTRL_R) stroke = await this.search();
      if (stroke === undefined || (stroke.text === CTRL_D && line.text === "")) return undefined;
      if (stroke.text === ENTER) return line.finish();
      if (stroke.text === CTRL_C) {
        line.show(`${line.text}^C`);
        line.finish();
        return CANCELLED;
      }
      await this.apply(stroke, previous === stroke.text);
      previous = stroke.text;
    }
  }

  private next(isSingle = false): Promise<Keystroke | undefined> {
    return this.keyboard.next(this.signal, isSingle);
  }

  private async apply(stroke: Keystroke, isRepeated: boolean): Promise<void> {
    const { line } = this;
    const { text, isPrintable } = stroke;
    const step = HISTORY_STEPS.get(text);
    if (text === "\t") await this.complete(isRepeated);
    else if (text === PASTE_START) await this.paste();
    else if (step !== undefined) this.step(step);
    else if (text === CTRL_Y) this.insert(line.killed);
    else if (!isPrintable) line.press(text);
    else if (this.hasRoomFor(text)) line.type(text);
  }

  private insert(text: string): void {
    if (this.hasRoomFor(text)) this.line.replace(this.line.cursor, text);
  }

  private hasRoomFor(text: string): boolean {
    if (this.line.text.length + text.length <= MOST_TYPED) return true;
    this.line.makeWay(() => this.screen.write(`memsh: a line holds at most ${MOST_TYPED} characters\n`));
    return false;
  }

  /** Moves within a text of several lines, unless it has only just been recalled, and then through the history. */
  private step(step: number): void {
    const { line, place } = this;
    const isUntouched = line.text === this.history[place] && line.cursor === line.text.length;
    if (isUntouched || !line.climb(step)) this.recall(place + step);
  }

  private recall(place: number): void {
    if (place < 0 || place > this.history.length) return;
    this.drafts.set(this.place, this.line.text);
    this.place = place;
    this.line.show(this.drafts.get(place) ?? visible(this.history[place] ?? "", "\n\t"));
  }

  /** Pasted text is only inserted: its tabs complete nothing, and its newlines run nothing. */
  private async paste(): Promise<void> {
    let pasted = "";
    for (
      let stroke = await this.next();
      stroke !== undefined && stroke.text !== PASTE_END;
      stroke = await this.next()
    ) {
      if (stroke.text === CTRL_C) return;
      if (pasted.length <= MOST_TYPED) pasted += stroke.isPrintable ? stroke.text : visible(stroke.text, "\n\t");
    }
    this.insert(pasted);
  }

  private async complete(lists: boolean): Promise<void> {
    const { line, screen } = this;
    const completion = await this.completer(line.text.slice(0, line.cursor));
    const { prefix, token, completions } = completion;
    const word = completedWord(completion);
    if (word !== token) return line.replace(prefix.length, word);
    if (!lists || completions.length < 2) return screen.control(BELL);
    const { cursor } = line;
    const text = line.finish();
    if (completions.length <= LISTED_UNASKED || (await this.confirmListing(completions.length)))
      screen.write(listing(completions, screen.columns));
    line.show(text, cursor);
  }

  private async confirmListing(count: number): Promise<boolean> {
    this.screen.write(`Display all ${count} possibilities? (y or n)`);
    const answer = await this.next(true);
    this.screen.write("\n");
    return /^[y ]$/i.test(answer?.text ?? "");
  }

  /** Searches back through the history as the user types. Gives the key that ended the search. */
  private async search(): Promise<Keystroke | undefined> {
    const { line, history } = this;
    const original = line.text;
    let wanted = "";
    let isFound = true;
    const findFrom = (start: number): void => {
      const place = history.findLastIndex((entry, index) => index <= start && entry.includes(wanted));
      isFound = place >= 0;
      if (!isFound || wanted === "") return;
      this.drafts.delete(place);
      this.recall(place);
    };
    for (;;) {
      const cursor = wanted === "" || !isFound ? line.cursor : Math.max(0, line.text.lastIndexOf(wanted));
      line.show(line.text, cursor, `(${isFound ? "" : "failed "}reverse-i-search)\`${wanted}': `);
      const stroke = await this.next(true);
      if (stroke?.text === CTRL_R) findFrom(this.place - 1);
      else if (stroke?.text === "\x7f" || stroke?.text === "\b") {
        wanted = wanted.replace(/.$/u, "");
        findFrom(history.length);
      } else if (stroke?.isPrintable) {
        wanted += stroke.text;
        findFrom(this.place);
      } else {
        if (stroke?.text === CTRL_G) line.show(original, original.length, this.prompt);
        else line.show(line.text, line.cursor, this.prompt);
        return stroke;
      }
    }
  }
}
