// Files of JSON lines that only grow. The first line names the format and its version.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { CliError } from "./arguments.js";
import { readHostFile, reasonOf } from "./host-files.js";

const VERSION = 1;

export interface Entry {
  /** ISO 8601. */
  readonly ts: string;
  readonly text: string;
  readonly [more: string]: unknown;
}

function parseLine(line: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(line));
  } catch {
    return {};
  }
}

/** Trouble with one is told to `warn` and stops nothing, since a session is of use without its history. */
export class Journal {
  private isChecked = false;
  private isBroken = false;

  constructor(
    private readonly path: string,
    private readonly format: string,
    private readonly warn: (message: string) => void,
  ) {}

  read(): Entry[] {
    if (!existsSync(this.path)) return [];
    try {
      return this.parse(new TextDecoder().decode(readHostFile(this.path)));
    } catch (error) {
      if (!(error instanceof CliError)) throw error;
      this.giveUp(error.message);
      return [];
    }
  }

  private parse(text: string): Entry[] {
    if (text === "") return [];
    const [header, ...lines] = text.split("\n");
    const { format, version } = parseLine(header);
    if (format !== this.format) throw new CliError(`${this.path} is not a ${this.format} file`);
    if (version !== VERSION) throw new CliError(`${this.path} has version ${version}, and this memsh reads ${VERSION}`);
    return lines.flatMap((line, index) => {
      const entry = parseLine(line);
      if (typeof entry.ts === "string" && typeof entry.text === "string") return [entry as Entry];
      if (line.trim() !== "") this.warn(`${this.path}:${index + 2}: this entry is damaged, and was skipped`);
      return [];
    });
  }

  append(fields: { readonly text: string }): void {
    if (this.isBroken) return;
    const line = `${JSON.stringify({ ts: new Date().toISOString(), ...fields })}\n`;
    try {
      appendFileSync(this.path, (this.isChecked ? "" : this.opening()) + line, { mode: 0o600 });
      this.isChecked = true;
    } catch (error) {
      this.giveUp(`cannot write ${this.path}: ${reasonOf(error)}; history is not being saved`);
    }
  }

  /** What must come before the next entry: the header, or the end of a line that a crash cut short. */
  private opening(): string {
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    const text = existsSync(this.path) ? readFileSync(this.path, "latin1") : "";
    if (text === "") return `${JSON.stringify({ format: this.format, version: VERSION })}\n`;
    return text.endsWith("\n") ? "" : "\n";
  }

  private giveUp(message: string): void {
    this.isBroken = true;
    this.warn(message);
  }
}
