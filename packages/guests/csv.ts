// The reader of CSV and its relatives, for sqlite3's .import and for yq.

export interface InputRecord {
  fields: string[];
  line: number;
}

export interface Dialect {
  separator: string;
  terminator: string;
  /** Whether a field may be in double quotes. */
  quoted: boolean;
}

/** What can be wrong with a quoted field. The reader goes on after either, and keeps the text. */
export type Fault = "unterminated" | "unescaped";

/** Takes lines that keep their ends, and gives records. */
export class RecordReader {
  private line = 0;
  private record: InputRecord = { fields: [], line: 0 };
  /** The quoted field that is being read, and the line on which it began. */
  private open: { text: string; line: number } | undefined = undefined;

  constructor(
    private readonly dialect: Dialect,
    private readonly report: (fault: Fault, line: number) => void,
  ) {}

  /** Gives the record that the line completes, if it does. */
  add(text: string): InputRecord | undefined {
    const { separator, terminator, quoted } = this.dialect;
    const end = text.length - (quoted && text.endsWith(`\r${terminator}`) ? 2 : Number(text.endsWith(terminator)));
    this.line++;
    if (this.open === undefined) this.record = { fields: [], line: this.line };
    for (let at = 0; at <= end; at += separator.length) {
      if (this.open !== undefined || (quoted && text[at] === '"')) at = this.readQuoted(text, at, end);
      else {
        const next = text.indexOf(separator, at);
        const stop = next < 0 ? end : next;
        this.record.fields.push(text.slice(at, stop));
        at = stop;
      }
    }
    return this.open === undefined ? this.record : undefined;
  }

  /** Gives the record that the input ended in the middle of, if it did. */
  finish(): InputRecord | undefined {
    const { open } = this;
    if (open === undefined) return undefined;
    this.report("unterminated", open.line);
    this.open = undefined;
    this.record.fields.push(open.text);
    return this.record;
  }

  /** Gives the place after the field, which is the line's end if the field goes on. */
  private readQuoted(text: string, start: number, end: number): number {
    let at = this.open === undefined ? start + 1 : start;
    const field = this.open ?? { text: "", line: this.line };
    for (let quote = text.indexOf('"', at); quote >= 0; quote = text.indexOf('"', at)) {
      field.text += text.slice(at, quote);
      at = quote + 1;
      if (at >= end || text.startsWith(this.dialect.separator, at)) {
        this.open = undefined;
        this.record.fields.push(field.text);
        return at;
      }
      if (text[at] === '"') at++;
      else this.report("unescaped", this.line);
      field.text += '"';
    }
    field.text += text.slice(at);
    this.open = field;
    return end;
  }
}
