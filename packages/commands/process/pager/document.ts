import { type Context, costOfVisiting, LINE_OVERHEAD } from "../../../kit/index.js";
import { type Look, wrap } from "./layout.js";

export interface Format extends Omit<Look, "width"> {
  readonly hasNumbers: boolean;
  readonly isChopped: boolean;
  readonly isSqueezed: boolean;
}

const NUMBER_WIDTH = 8;

/** What is being paged. It reads no further than has been asked for, so its source may be endless. */
export class Document {
  readonly lines: string[] = [];
  readonly rows: string[] = [];
  /** The index of each row's line. */
  readonly origins: number[] = [];
  private laidOut = 0;
  private held = 0;
  private hasEnded = false;
  private width = 0;
  /** Of chopped lines, how many screens' widths lie to the left. */
  private shift = 0;

  constructor(
    private readonly ctx: Context,
    private readonly source: AsyncIterator<string[]>,
    private readonly format: Format,
  ) {}

  /** Tells whether the rows must be made anew. */
  reshape(width: number, shift: number): boolean {
    if (width === this.width && shift === this.shift) return false;
    Object.assign(this, { width, shift, laidOut: 0 });
    this.rows.length = this.origins.length = 0;
    this.ctx.release(this.held);
    this.held = 0;
    return true;
  }

  /** Tells whether there is such a row. `beforeReading` is called ahead of each read, which may take long. */
  async reach(row: number, beforeReading?: () => unknown): Promise<boolean> {
    while (this.rows.length <= row) {
      if (this.laidOut === this.lines.length && !this.hasEnded) await beforeReading?.();
      if (!(await this.hasLine(this.laidOut))) return false;
      await this.layOut(this.laidOut++);
    }
    return true;
  }

  /** The first row of a line, or else the number of rows. */
  async rowOf(line: number): Promise<number> {
    while (this.laidOut <= line && (await this.reach(this.rows.length)));
    const row = this.origins.findIndex((origin) => origin >= line);
    return row < 0 ? this.rows.length : row;
  }

  async hasLine(index: number): Promise<boolean> {
    while (this.lines.length <= index && !this.hasEnded) {
      const { done = false, value } = await this.source.next();
      this.hasEnded = done;
      for (const line of done ? [] : value) {
        this.ctx.hold(line.length + LINE_OVERHEAD);
        this.lines.push(line);
      }
    }
    return index < this.lines.length;
  }

  private async layOut(index: number): Promise<void> {
    const { format, lines } = this;
    if (format.isSqueezed && lines[index] === "" && lines[index - 1] === "") return;
    const margin = format.hasNumbers ? NUMBER_WIDTH : 0;
    let label = format.hasNumbers ? `${index + 1} `.padStart(margin) : "";
    let skipped = 0;
    for (const row of wrap(lines[index], { ...format, width: Math.max(1, this.width - margin) })) {
      await this.ctx.tick(1 + costOfVisiting(row.length));
      if (skipped++ < this.shift) continue;
      this.add(label + row, index);
      if (format.isChopped) return;
      label = " ".repeat(margin);
    }
    if (format.isChopped) this.add(label, index);
  }

  private add(row: string, index: number): void {
    this.ctx.hold(row.length + LINE_OVERHEAD);
    this.held += row.length + LINE_OVERHEAD;
    this.rows.push(row);
    this.origins.push(index);
  }
}
