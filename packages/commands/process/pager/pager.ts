import { type Context, compileRegex, costOfMoving, type Regex, TextError } from "../../../kit/index.js";
import type { Tty } from "../../../kit/processes.js";
import { Document, type Format } from "./document.js";
import { withoutColor, wrap } from "./layout.js";

export interface Paging extends Format {
  readonly title: string;
  /** What to do first: a line number, `G`, or `/` and a pattern. */
  readonly start: string | undefined;
  /** "smart" ignores case unless the pattern has a capital. */
  readonly ignoresCase: boolean | "smart";
  readonly quitsIfShort: boolean;
  /** Whether to quit on reaching the end, or on trying to go past it. */
  readonly quitsAt: "end" | "beyond" | undefined;
  readonly leavesText: boolean;
}

const KEYS = { echoes: false, byLine: false };
const CLEAR_ROW = "\r\x1b[K";
const OWN_SCREEN = "\x1b[?1049h";
const USUAL_SCREEN = "\x1b[?1049l";
const HELP = "q quit, Space b page, j k line, d u half, g G ends, / ? search, n N again";

/** How far a key moves, in screens and in rows. */
const MOVES = new Map(
  (
    [
      [[" ", "f", "\x06", "\x16", "\x1b[6~"], 1, 0],
      [["b", "\x02", "\x1b[5~"], -1, 0],
      [["d", "\x04"], 0.5, 0],
      [["u", "\x15"], -0.5, 0],
      [["j", "e", "\n", "\x0e", "\x1b[B", "\x1bOB"], 0, 1],
      [["k", "y", "\x10", "\x1b[A", "\x1bOA"], 0, -1],
    ] as const
  ).flatMap(([keys, screens, rows]) => keys.map((key): [string, [number, number]] => [key, [screens, rows]])),
);

export class Pager {
  private readonly document: Document;
  private top = 0;
  private shift = 0;
  private message: string;
  private search: { regex: Regex; direction: number } | undefined = undefined;
  private hasScreen = false;

  constructor(
    private readonly ctx: Context,
    private readonly tty: Tty,
    source: AsyncIterator<string[]>,
    private readonly paging: Paging,
  ) {
    this.document = new Document(ctx, source, paging);
    this.message = paging.title;
  }

  private get height(): number {
    return Math.max(1, this.tty.rows - 1);
  }

  async run(): Promise<void> {
    const { document, paging, tty } = this;
    document.reshape(tty.columns, 0);
    if (paging.quitsIfShort && !(await document.reach(this.height)))
      return this.ctx.stdout.write(document.rows.map((row) => `${row}\n`).join(""));
    try {
      const { start = "" } = paging;
      if (start.startsWith("/")) await this.find(start.slice(1), 1);
      else if (start !== "") await this.goTo(start === "G" ? Infinity : Number.parseInt(start, 10) - 1);
      while (await this.step());
    } finally {
      if (this.hasScreen) tty.restore(paging.leavesText ? CLEAR_ROW : USUAL_SCREEN);
    }
  }

  /** Draws the screen and obeys one key. Tells whether to go on. */
  private async step(): Promise<boolean> {
    const { document, paging } = this;
    const line = document.origins[this.top] ?? 0;
    if (document.reshape(this.tty.columns, this.shift)) await this.goTo(line);
    const isAtEnd = !(await document.reach(this.top + this.height, () => this.draw("")));
    await this.draw([this.message, isAtEnd ? "(END)" : ""].filter(Boolean).join(" ") || ":");
    this.message = "";
    if (isAtEnd && paging.quitsAt === "end") return false;
    let digits = "";
    let key = await this.key();
    for (; /^\d$/.test(key); key = await this.key()) digits = (digits + key).slice(-12);
    const [screens, rows] = MOVES.get(key) ?? [0, 0];
    const distance = Math.trunc(screens * this.height) + rows;
    if (key === "q" || key === "Q" || (isAtEnd && distance > 0 && paging.quitsAt === "beyond")) return false;
    if (distance !== 0) await this.scrollTo(this.top + (Math.sign(distance) * Number(digits) || distance));
    else await this.obey(key, digits);
    return true;
  }

  private async obey(key: string, digits: string): Promise<void> {
    if (["g", "<", "\x1b[H", "\x1bOH"].includes(key)) await this.goTo(Number(digits) - 1);
    else if (["G", ">", "\x1b[F", "\x1bOF"].includes(key)) await this.goTo(digits ? Number(digits) - 1 : Infinity);
    else if (key === "/" || key === "?") await this.askAndFind(key);
    else if (key === "n" || key === "N") await this.findAgain(key === "n" ? 1 : -1, 1);
    else if (/^\x1b[[O][CD]$/.test(key) && this.paging.isChopped)
      this.shift = Math.max(0, this.shift + (key.endsWith("C") ? 1 : -1));
    else if (key !== "r" && key !== "\x0c") this.message = HELP;
  }

  private async key(): Promise<string> {
    return (await this.tty.read({ ...KEYS, resizeKey: "\x0c" })) ?? "q";
  }

  private async scrollTo(row: number): Promise<void> {
    await this.document.reach(row + this.height);
    this.top = Math.max(0, Math.min(row, this.document.rows.length - this.height));
  }

  private async goTo(line: number): Promise<void> {
    await this.scrollTo(await this.document.rowOf(line));
  }

  private async askAndFind(prompt: string): Promise<void> {
    let pattern = "";
    for (;;) {
      await this.ctx.stdout.write(CLEAR_ROW + this.fit(prompt + pattern));
      const key = await this.tty.read(KEYS);
      const erases = key === "\x7f" || key === "\b";
      if (key === "\n") return this.find(pattern, prompt === "/" ? 1 : -1);
      if (key === null || key === "\x1b" || (erases && pattern === "")) return;
      if (erases) pattern = pattern.replace(/.$/u, "");
      else if (key >= " ") pattern += key;
    }
  }

  private async find(pattern: string, direction: number): Promise<void> {
    const { ignoresCase } = this.paging;
    const ignoreCase = ignoresCase === "smart" ? pattern === pattern.toLowerCase() : ignoresCase;
    try {
      if (pattern !== "")
        this.search = { regex: compileRegex(pattern, { dialect: "extended", ignoreCase }), direction };
      await this.findAgain(1, pattern !== "" && direction > 0 ? 0 : 1);
    } catch (error) {
      if (!(error instanceof TextError)) throw error;
      this.message = error.message;
    }
  }

  private async findAgain(sense: number, skipped: number): Promise<void> {
    const { document, search } = this;
    this.message = search === undefined ? "No previous regular expression" : "Pattern not found";
    if (search === undefined) return;
    const step = search.direction * sense;
    for (let at = (document.origins[this.top] ?? 0) + step * skipped; at >= 0; at += step) {
      if (!(await document.hasLine(at))) return;
      await this.ctx.tick(1 + costOfMoving(document.lines[at].length));
      if (!search.regex.test(withoutColor(document.lines[at]))) continue;
      this.top = await document.rowOf(at);
      this.message = "";
      return;
    }
  }

  private fit(text: string): string {
    const [row] = wrap(text, { width: this.tty.columns - 1, tabSize: 1, hasColor: false });
    return row;
  }

  private highlight(row: string): string {
    if (this.search === undefined || row.includes("\x1b")) return row;
    const margin = this.paging.hasNumbers ? (/^ *\d* /.exec(row.slice(0, 8))?.[0] ?? "") : "";
    return margin + this.search.regex.replace(row.slice(margin.length), ["\x1b[7m", 0, "\x1b[27m"], true);
  }

  private async draw(status: string): Promise<void> {
    const { height, top } = this;
    const opening = this.hasScreen ? "" : this.paging.leavesText ? "\n".repeat(height) : OWN_SCREEN;
    this.hasScreen = true;
    const rows = Array.from({ length: height }, (_, index) => {
      const row = this.document.rows[top + index];
      return `${CLEAR_ROW}${row === undefined ? "~" : this.highlight(row)}\x1b[m\n`;
    });
    const prompt = status === ":" ? status : `\x1b[7m${this.fit(status)}\x1b[m`;
    await this.ctx.stdout.write(`${opening}\x1b[H${rows.join("")}${CLEAR_ROW}${prompt}`);
  }
}
