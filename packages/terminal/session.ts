import type { Readable } from "node:stream";
import type { RunResult, Shell, Terminal, TerminalMode } from "../shell/index.js";
import { TextError } from "../text/errors.js";
import { compileGlob } from "../text/glob/glob.js";
import { CANCELLED, Editor, type Entry } from "./editor.js";
import { CTRL_BACKSLASH, CTRL_C, Keyboard, MOST_TYPED } from "./keyboard.js";
import { readPlainly } from "./plain-input.js";
import { type Output, Screen } from "./screen.js";
import { visible } from "./visible.js";

/** What a session needs of a shell. A front end may wrap one, say to save it after each run. */
export type SessionShell = Pick<Shell, "run" | "prompt" | "complete" | "outline" | "interrupt">;

export interface SessionOptions {
  /** The keys, unprocessed. A host's terminal is put in raw mode for the length of the session. */
  input: Readable & { setRawMode?(isRaw: boolean): unknown };
  /** Its `columns`, `rows` and "resize" events are followed, if it has them. Otherwise call `resize`. */
  output: Output;
  /** `$TERM`. By default xterm-256color. On "dumb" there is neither line editing nor colour. */
  term?: string;
  /** False leaves the prompt, ls and grep plain, and sets NO_COLOR. */
  color?: boolean;
  /** Earlier commands, oldest first. */
  history?: readonly string[];
  /** A script to run before the first prompt, and the name for its messages. */
  startup?: { script: string | Uint8Array; name: string };
  /** Called with each entry as it joins the history. */
  onEntry?(text: string): void;
  /** Called after each run of what was typed. */
  onResult?(result: RunResult, milliseconds: number): void;
  /** Replaces the parser's view of whether a text needs another line. */
  isComplete?(text: string): boolean | Promise<boolean>;
  /** Deals with each entry, in place of `execute`. */
  handle?(text: string): Promise<unknown>;
}

const KEPT_ENTRIES = 5000;
const HUNG_UP = 129;
const FALLBACK_PROMPT = "$ ";

function setupScript(hasColor: boolean): string {
  const prompt = hasColor ? String.raw`\[\e[1;32m\]\u@\h\[\e[0m\]:\[\e[1;34m\]\w\[\e[0m\]\$ ` : String.raw`\u@\h:\w\$ `;
  const colors = ["ls", "grep", "diff"].map(
    (name) => `alias ${name} 2>/dev/null || alias ${name}='${name} --color=auto'`,
  );
  return [
    'export TERM="$1"',
    `[[ -v PS1 ]] || PS1='${prompt}'`,
    "[[ -v PS2 ]] || PS2='> '",
    ...(hasColor ? colors : ["export NO_COLOR=1"]),
    "alias quit 2>/dev/null || alias quit=exit",
    "shopt -s expand_aliases",
    "set -o history",
    ":",
  ].join("\n");
}

/** An entry that is too costly to match may be a secret too. */
function isIgnored(entry: string, patterns: readonly string[]): boolean {
  try {
    return patterns.some((pattern) => compileGlob(pattern, { extglob: true }).test(entry));
  } catch (error) {
    if (!(error instanceof TextError)) throw error;
    return true;
  }
}

/** A person's session with a shell, on a pair of terminal streams. It leaves the shell and the streams open. */
export class TerminalSession {
  readonly hasColor: boolean;
  /** Why the session ended itself, if it did. */
  fault: string | undefined = undefined;
  private readonly term: string;
  private readonly screen: Screen;
  private readonly keyboard: Keyboard;
  private readonly editor: Editor;
  private readonly terminal: Terminal;
  /** What is under way while the prompt is not, and how Ctrl-C stops it. */
  private work: { readonly controller: AbortController; readonly interrupt: () => void } | undefined = undefined;
  private historyIgnore: readonly string[] = [];
  private isEditing = false;
  private onResize: (() => void) | undefined = undefined;
  private status = 0;
  private hasEnded = false;

  constructor(
    private readonly shell: SessionShell,
    private readonly options: SessionOptions,
  ) {
    this.term = options.term || "xterm-256color";
    const history = options.history?.slice(-KEPT_ENTRIES) ?? [];
    const screen = new Screen(options.output, this.term === "dumb");
    const keyboard = new Keyboard(options.input, {
      intercept: (text) => this.intercept(text),
      overflow: () => this.overflow(),
    });
    this.hasColor = options.color !== false && !screen.isDumb;
    this.screen = screen;
    this.keyboard = keyboard;
    this.editor = new Editor(keyboard, screen, history, (text) => shell.complete(text));
    this.terminal = {
      history,
      get columns() {
        return screen.columns;
      },
      get rows() {
        return screen.rows;
      },
      get hasLine() {
        return keyboard.hasLine;
      },
      read: (mode, signal) => this.readForCommand(mode, signal),
      write: (bytes, done) => this.write(bytes, done),
    };
  }

  /** Prompts and runs until `exit`, Ctrl-D or `close`. Gives the exit status. */
  async run(): Promise<number> {
    const { input, output, startup, handle = (text) => this.execute(text) } = this.options;
    const follow = (): void => this.resize(output.columns ?? 0, output.rows ?? 0);
    const hangUp = (): void => this.close();
    output.on("resize", follow).on("close", hangUp).on("error", hangUp);
    input.on("error", hangUp);
    input.setRawMode?.(true);
    try {
      follow();
      const { stderr } = await this.shell.run(setupScript(this.hasColor), { args: [this.term] });
      if (stderr !== "") this.write(stderr);
      if (startup !== undefined) await this.runOnTerminal(startup.script, startup.name);
      while (!this.hasEnded) {
        const text = await this.readEntry();
        if (this.hasEnded) break;
        if (text === undefined) await this.leave();
        else if (text.trim() !== "") await handle(this.record(text));
      }
      return this.status;
    } finally {
      this.keyboard.close();
      input.setRawMode?.(false);
      input.off("error", hangUp);
      output.off("resize", follow).off("close", hangUp).off("error", hangUp);
    }
  }

  /** A size of 0, which a terminal gives when it does not know, changes nothing. */
  resize(columns: number, rows: number): void {
    const { screen, editor } = this;
    const usable = (size: number): number => (size > 0 ? Math.min(Math.floor(size), 9999) : 0);
    screen.columns = usable(columns) || screen.columns;
    screen.rows = usable(rows) || screen.rows;
    if (this.isEditing) editor.line.draw(true);
    this.onResize?.();
  }

  /** Stops what is running and ends the session, as when the line goes dead. */
  close(status = HUNG_UP): void {
    if (!this.hasEnded) this.status = status;
    this.hasEnded = true;
    this.work?.controller.abort();
    this.keyboard.close();
  }

  /** Writes to the screen, above any line that is being edited. */
  write(data: string | Uint8Array, done?: (error?: Error | null) => void): boolean {
    const write = (): boolean => this.screen.write(data, done);
    return this.isEditing ? this.editor.line.makeWay(write) : write();
  }

  /** Runs a text as if it had been typed. */
  async execute(text: string): Promise<RunResult> {
    const startedAt = performance.now();
    const result = await this.runOnTerminal(text);
    this.screen.startLine();
    this.options.onResult?.(result, performance.now() - startedAt);
    return result;
  }

  /** Asks for one line. What was typed before the question is no answer to it. Undefined for Ctrl-C and Ctrl-D. */
  async ask(question: string): Promise<string | undefined> {
    this.keyboard.discard();
    const answer = await this.readLine(question);
    if (answer === undefined) this.screen.write("\n");
    return answer === CANCELLED ? undefined : answer;
  }

  /** Does work that Ctrl-C should stop: by aborting its signal, unless `interrupt` is given. */
  async interruptibly<T>(work: (signal: AbortSignal) => Promise<T>, interrupt?: () => void): Promise<T> {
    const controller = new AbortController();
    if (this.hasEnded) controller.abort();
    this.work = { controller, interrupt: interrupt ?? (() => controller.abort()) };
    try {
      return await work(controller.signal);
    } finally {
      this.work = undefined;
    }
  }

  private async readForCommand(mode: TerminalMode, signal: AbortSignal): Promise<string | null> {
    const { keyboard, screen } = this;
    if (mode.editing !== undefined && !screen.isDumb) {
      const { prompt, initial } = mode.editing;
      // The shell is busy with the command that reads, so it cannot be asked to complete.
      const editor = new Editor(keyboard, screen, [], async (prefix) => ({ prefix, token: "", completions: [] }));
      editor.line.adopt(prompt);
      const line = await editor.read(prompt, visible(initial, "\n\t"), signal);
      return typeof line === "string" ? `${line}\n` : null;
    }
    if (mode.resizeKey === undefined) return readPlainly(keyboard, screen, mode, signal);
    const read = new AbortController();
    this.onResize = () => read.abort();
    signal.addEventListener("abort", this.onResize);
    if (signal.aborted) return null;
    const key = await readPlainly(keyboard, screen, mode, read.signal);
    return key ?? (read.signal.aborted && !signal.aborted ? mode.resizeKey : null);
  }

  private intercept(text: string): boolean {
    if (this.work === undefined || (text !== CTRL_C && text !== CTRL_BACKSLASH)) return false;
    this.keyboard.discard();
    this.screen.write(`${visible(text)}\n`);
    if (text === CTRL_C) this.work.interrupt();
    else this.work.controller.abort();
    return true;
  }

  /** To drop keys and carry on could run half of a command. */
  private overflow(): void {
    this.fault = `more than ${MOST_TYPED} characters were typed and not read`;
    if (!this.hasEnded) this.write(`\nmemsh: ${this.fault}\n`);
    this.close();
  }

  private async onTerminal<T extends { exitCode: number; exited?: boolean }>(
    run: (options: { terminal: Terminal; signal: AbortSignal }) => Promise<T>,
  ): Promise<T> {
    const { terminal, shell } = this;
    const result = await this.interruptibly(
      (signal) => run({ terminal, signal }),
      () => shell.interrupt(),
    );
    if (!this.hasEnded) this.status = result.exitCode;
    if (result.exited) this.hasEnded = true;
    return result;
  }

  private runOnTerminal(script: string | Uint8Array, name?: string): Promise<RunResult> {
    return this.onTerminal((options) => this.shell.run(script, { ...options, name }));
  }

  private async leave(): Promise<void> {
    this.screen.write("exit\n");
    await this.runOnTerminal("\\exit");
    this.hasEnded = true;
  }

  /** As with bash's `ignoreboth`, a leading space or a repeat keeps an entry out of the history. */
  private record(text: string): string {
    const { history } = this.terminal;
    if (text.startsWith(" ") || text === history.at(-1) || isIgnored(text, this.historyIgnore)) return text;
    if (history.push(text) > KEPT_ENTRIES) history.shift();
    this.options.onEntry?.(text);
    return text;
  }

  /** Reads lines until they make a whole command. Undefined at the end of input. */
  private async readEntry(): Promise<string | undefined> {
    const { isComplete = (text) => this.shell.outline(text).isComplete } = this.options;
    let entry: string | undefined;
    for (let line: Entry; !this.hasEnded; ) {
      const [name, afterCancel] = [entry === undefined ? "PS1" : "PS2", line === CANCELLED] as const;
      const prompt = await this.onTerminal((options) => this.shell.prompt(name, { ...options, afterCancel }));
      if (prompt.text !== undefined) this.historyIgnore = prompt.historyIgnore;
      line = this.hasEnded ? undefined : await this.readLine(prompt.text ?? FALLBACK_PROMPT);
      if (line === undefined && entry !== undefined) this.screen.write("\n");
      if (line === undefined) break;
      entry = line === CANCELLED ? undefined : entry === undefined ? line : `${entry}\n${line}`;
      if (entry !== undefined && (await isComplete(entry))) break;
    }
    return entry;
  }

  private async readLine(prompt: string): Promise<Entry> {
    this.screen.startLine();
    if (this.screen.isDumb) return this.readUnedited(prompt);
    this.isEditing = true;
    try {
      return await this.editor.read(prompt);
    } finally {
      this.isEditing = false;
    }
  }

  private readUnedited(prompt: string): Promise<Entry> {
    this.screen.write(prompt);
    return this.interruptibly(async (signal) => {
      const line = await this.terminal.read({ echoes: true, byLine: true }, signal);
      return signal.aborted ? CANCELLED : line?.replace(/\n$/, "");
    });
  }
}
