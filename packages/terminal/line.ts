import { BINDINGS, characterStart } from "./bindings.js";
import { Drawing } from "./drawing.js";
import type { Screen } from "./screen.js";

const CTRL_L = "\x0c";
const CTRL_UNDERSCORE = "\x1f";
const UNDOABLE_EDITS = 100;

/** The line that is being edited. */
export class Line {
  text = "";
  cursor = 0;
  /** What Ctrl-Y puts back. */
  killed = "";
  private readonly drawing: Drawing;
  private prompt = "";
  /** The line as it was before each edit. */
  private earlier: { text: string; cursor: number }[] = [];
  /** What the last key did. A run of typing is undone as one, and a run of kills is put back as one. */
  private lastAction: string | undefined = undefined;

  constructor(private readonly screen: Screen) {
    this.drawing = new Drawing(screen);
  }

  show(text: string, cursor = text.length, prompt = this.prompt): void {
    if (text !== this.text) this.earlier = [];
    [this.text, this.cursor, this.prompt, this.lastAction] = [text, cursor, prompt, undefined];
    this.draw();
  }

  /** Takes over a prompt that another has written. */
  adopt(prompt: string): void {
    this.drawing.adopt(prompt);
  }

  draw(isForced = false): void {
    const { text, cursor } = this;
    this.drawing.update(this.prompt + text.slice(0, cursor), text.slice(cursor), isForced);
  }

  /** Puts `added` in place of what lies between `place` and the cursor. */
  replace(place: number, added: string, action?: string): void {
    const { text, cursor, earlier } = this;
    const [start, end] = [Math.min(place, cursor), Math.max(place, cursor)];
    const isTypingOn = action === "type" && this.lastAction === action;
    if (!isTypingOn && earlier.push({ text, cursor }) > UNDOABLE_EDITS) earlier.shift();
    this.text = text.slice(0, start) + added + text.slice(end);
    this.show(this.text, start + added.length);
    this.lastAction = action;
  }

  type(text: string): void {
    this.replace(this.cursor, text, "type");
  }

  /** Does what a key that is not printable does, if anything. */
  press(key: string): void {
    if (key === CTRL_UNDERSCORE) return this.undo();
    if (key === CTRL_L) this.drawing.leave("\x1b[H\x1b[2J");
    const { text, cursor } = this;
    const { action, reach } = BINDINGS.get(key) ?? {};
    const place = reach?.(text, cursor) ?? cursor;
    if (action === "move" || place === cursor) return this.show(text, place);
    if (action === "kill") {
      const kept = this.lastAction === action ? this.killed : "";
      this.killed = text.slice(place, cursor) + kept + text.slice(cursor, place);
    }
    this.replace(place, "", action);
  }

  private undo(): void {
    const { text, cursor } = this.earlier.pop() ?? this;
    this.text = text;
    this.show(text, cursor);
  }

  /** Moves to the line above or below, in a text of several. Tells whether there is one. */
  climb(step: number): boolean {
    const { text, cursor } = this;
    const startOf = (at: number): number => text.slice(0, at).lastIndexOf("\n") + 1;
    const start = startOf(cursor);
    const newline = step < 0 ? start - 1 : text.indexOf("\n", cursor);
    if (newline < 0) return false;
    const target = step < 0 ? startOf(newline) : newline + 1;
    const at = Math.min(target + cursor - start, `${text}\n`.indexOf("\n", target));
    this.show(text, characterStart(text, at));
    return true;
  }

  /** Leaves the line on the screen, and goes below it. */
  finish(): string {
    const { text } = this;
    [this.text, this.cursor, this.earlier] = ["", 0, []];
    this.drawing.goBelow();
    return text;
  }

  /** Lets `write` use the line's place on the screen, and draws the line again after it. */
  makeWay<T>(write: () => T): T {
    const { screen } = this;
    this.drawing.update("", "", true);
    screen.isAtLineStart = true;
    const result = write();
    screen.startLine();
    this.draw();
    return result;
  }
}
