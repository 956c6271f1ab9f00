import type { Key } from "node:readline";
import { createInterface, type Interface } from "node:readline/promises";
import { PassThrough, Writable } from "node:stream";
import type { Screen } from "./screen.js";

/**
 * The line that is being edited. readline edits and draws it, but is handed its keys one at a time, so that what is
 * typed ahead can go to a command instead.
 */
export class Line {
  private readonly display: Writable;
  private readonly readline: Interface;

  constructor(private readonly screen: Screen) {
    const write = (chunk: Buffer, _: string, done: () => void): void => {
      screen.write(chunk.toString().replaceAll("\r\n", "\n"));
      done();
    };
    this.display = Object.defineProperty(new Writable({ write }), "columns", { get: () => screen.columns });
    this.readline = createInterface({ input: new PassThrough(), output: this.display, terminal: true, historySize: 0 });
    // Without a listener, Ctrl-Z would stop the host's whole process.
    this.readline.on("SIGTSTP", () => {});
  }

  get text(): string {
    return this.readline.line;
  }

  get cursor(): number {
    return this.readline.cursor;
  }

  show(text: string, cursor = text.length, prompt = this.readline.getPrompt()): void {
    this.readline.setPrompt(prompt);
    Object.assign(this.readline, { line: text, cursor });
    // `prompt()` would consult the host's TERM, which says nothing of a remote terminal.
    this.display.emit("resize");
  }

  /** Puts `text` in place of what lies between `start` and the cursor. */
  replace(start: number, text: string): void {
    this.show(this.text.slice(0, start) + text + this.text.slice(this.cursor), start + text.length);
  }

  press(text: string, key?: Key): void {
    this.readline.write(text, key);
  }

  /** Leaves the line on the screen, and goes below it. */
  finish(): string {
    const { text } = this;
    this.press("", { name: "return" });
    return text;
  }

  /** Lets `write` use the line's place on the screen, and draws the line again after it. */
  makeWay<T>(write: () => T): T {
    const { text, cursor, screen } = this;
    const prompt = this.readline.getPrompt();
    this.show("", 0, "");
    screen.isAtLineStart = true;
    const result = write();
    screen.startLine();
    this.show(text, cursor, prompt);
    return result;
  }
}
