import type { Paint } from "../colors.js";
import { extendedRegex, findAll, type Span } from "../patterns.js";
import type { Session } from "../session.js";
import { lineEdits } from "./lines.js";

type Kind = "same" | "removed" | "added";

const PLAIN_MARKS = { same: ["", ""], removed: ["[-", "-]"], added: ["{+", "+}"] };
const SIGNS = { same: " ", removed: "-", added: "+" };

/** Shows changed lines as changed words, in one of the modes of --word-diff. */
export class WordDiff {
  private readonly split: (text: string) => Span[];

  constructor(
    private readonly git: Session,
    private readonly mode: string,
    source: string | undefined,
    private readonly paint: Paint,
  ) {
    const pattern = extendedRegex(source || "[^[:space:]]+");
    this.split = (text) => {
      let offset = 0;
      return text.split("\n").flatMap((line) => {
        const spans = findAll(pattern, line).map(({ start, end }) => ({ start: start + offset, end: end + offset }));
        offset += line.length + 1;
        return spans;
      });
    };
  }

  /** An unchanged line, with its newline. */
  context(line: string): string {
    const text = line.slice(0, -1);
    return this.mode === "porcelain" ? ` ${text}\n~\n` : `${text && this.paint("", text)}\n`;
  }

  private mark(kind: Kind, text: string): string {
    const piece = (part: string): string => {
      if (part === "") return "";
      if (this.mode === "porcelain") return `${SIGNS[kind]}${part}\n`;
      const marked = this.mode === "plain" ? PLAIN_MARKS[kind].join(part) : part;
      return kind === "same" ? marked : this.paint(kind === "added" ? "green" : "red", marked);
    };
    return text
      .split("\n")
      .map(piece)
      .join(this.mode === "porcelain" ? "~\n" : "\n");
  }

  async compare(before: string, after: string): Promise<string> {
    if (after === "") return this.mark("removed", before);
    const [old, current] = [this.split(before), this.split(after)];
    const words = (text: string, spans: Span[]): string[] => spans.map(({ start, end }) => text.slice(start, end));
    let output = "";
    let at = 0;
    for (const { oldStart, oldEnd, newStart, newEnd } of await lineEdits(
      this.git,
      words(before, old),
      words(after, current),
      { indentHeuristic: false },
    )) {
      const end = current[newEnd - 1]?.end ?? 0;
      const start = newEnd > newStart ? current[newStart].start : end;
      const removed = oldEnd > oldStart ? before.slice(old[oldStart].start, old[oldEnd - 1].end) : "";
      output +=
        this.mark("same", after.slice(at, start)) +
        this.mark("removed", removed) +
        this.mark("added", after.slice(start, end));
      at = end;
    }
    return output + this.mark("same", after.slice(at));
  }
}
