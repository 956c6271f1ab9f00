import { C_CONTROLS } from "../../../kit/formats.js";
import { CommandError, quoteValue } from "../../../kit/index.js";

const CLASSES = new Map(
  Object.entries({
    alnum: /[0-9A-Za-z]/,
    alpha: /[A-Za-z]/,
    blank: /[ \t]/,
    cntrl: /[\0-\x1f\x7f]/,
    digit: /[0-9]/,
    graph: /[!-~]/,
    lower: /[a-z]/,
    print: /[ -~]/,
    punct: /[!-/:-@[-`{-~]/,
    space: /[\t-\r ]/,
    upper: /[A-Z]/,
    xdigit: /[0-9A-Fa-f]/,
  }),
);
const ALL_BYTES = Array.from({ length: 256 }, (_, byte) => byte);
/** Added to a byte that was written as an escape, so that it is never taken for syntax. */
const ESCAPED = 0x100;

/** Copies of one byte. The count of `[c*]` is undefined until it is known what it must fill. */
interface Run {
  byte: number;
  count: number | undefined;
  /** The class that this is the first byte of. */
  starts?: string;
}

/** An operand of tr, as a sequence of bytes. */
export class ByteSet {
  private runs: Run[] = [];
  private readonly classes: string[] = [];
  private endsInClass = false;
  private hasEquivalence = false;
  private isComplement = false;

  constructor(units: string, warnings: string[]) {
    const text = resolveEscapes(units, warnings);
    for (let at = 0; at < text.length; ) {
      this.endsInClass = false;
      at += (text[at] === "[" && this.addBracket(text.slice(at))) || this.addRange(text, at);
    }
  }

  get fillCount(): number {
    return this.runs.filter(({ count }) => count === undefined).length;
  }

  private get length(): number {
    return this.runs.reduce((sum, { count = 0 }) => sum + count, 0);
  }

  members(): Set<number> {
    return new Set(this.runs.filter(({ count }) => count !== 0).map(({ byte }) => byte));
  }

  complement(): void {
    const members = this.members();
    this.runs = ALL_BYTES.filter((byte) => !members.has(byte)).map((byte) => ({ byte, count: 1 }));
    this.isComplement = true;
  }

  /** Fills `table` with what each byte of this set becomes. */
  mapTo(target: ByteSet, truncates: boolean, table: Uint16Array): void {
    this.fit(target, truncates);
    const sources = this.runs;
    let index = 0;
    let used = 0;
    for (const { byte, count = 0, starts } of target.runs) {
      const isAligned = used === 0 && isCaseClass(sources[index]?.starts);
      if (starts !== undefined && !this.isComplement && index < sources.length && !isAligned) {
        throw new CommandError("misaligned [:upper:] and/or [:lower:] construct");
      }
      for (let left = count; left > 0 && index < sources.length; ) {
        const { byte: source, count: available = 0 } = sources[index];
        const taken = Math.min(left, available - used);
        table[source] = byte;
        left -= taken;
        used = (used + taken) % available;
        if (used === 0) index++;
      }
    }
  }

  /** Checks that this can be translated to `target`, and makes that long enough. */
  private fit(target: ByteSet, truncates: boolean): void {
    if (target.hasEquivalence) throw new CommandError("[=c=] expressions may not appear in string2 when translating");
    if (!target.classes.every(isCaseClass)) {
      throw new CommandError(
        "when translating, the only character classes that may appear in\nstring2 are 'upper' and 'lower'",
      );
    }
    for (const run of target.runs) run.count ??= Math.max(0, this.length - target.length);
    const missing = this.length - target.length;
    if (missing > 0 && !truncates) {
      const last = target.runs.at(-1);
      if (last === undefined) throw new CommandError("when not truncating set1, string2 must be non-empty");
      if (target.endsInClass) {
        throw new CommandError(
          "when translating with string1 longer than string2,\nthe latter string must not end with a character class",
        );
      }
      target.runs.push({ byte: last.byte, count: missing });
    }
    if (this.isComplement && this.classes.length > 0 && (target.length !== this.length || target.members().size > 1)) {
      throw new CommandError(
        "when translating with complemented character classes,\nstring2 must map all characters in the domain to one",
      );
    }
  }

  /** The `add` methods give the length of what they took. */
  private addRange(text: string, at: number): number {
    const isRange = text[at + 1] === "-" && at + 2 < text.length;
    const first = text.charCodeAt(at) & 0xff;
    const last = isRange ? text.charCodeAt(at + 2) & 0xff : first;
    if (last < first) {
      const range = printable(text.slice(at, at + 3));
      throw new CommandError(`range-endpoints of '${range}' are in reverse collating sequence order`);
    }
    for (let byte = first; byte <= last; byte++) this.runs.push({ byte, count: 1 });
    return isRange ? 3 : 1;
  }

  private addBracket(text: string): number {
    const [whole, mark, name] = /^\[([:=])(.*?)\1\]/s.exec(text) ?? [];
    const isKnown = whole !== undefined && (mark === ":" ? CLASSES.has(name) : name.length === 1);
    if (whole === undefined || (!isKnown && /^\[.\*\d*\]/.test(text))) return this.addRepeat(text);
    if (!isKnown) throw new CommandError(describeUnknown(mark, printable(name)));
    if (mark === "=") {
      this.hasEquivalence = true;
      this.addRange(name, 0);
    } else this.addClass(name);
    return whole.length;
  }

  private addClass(name: string): void {
    const bytes = ALL_BYTES.filter((byte) => CLASSES.get(name)?.test(String.fromCharCode(byte)));
    for (const byte of bytes) this.runs.push({ byte, count: 1, starts: byte === bytes[0] ? name : undefined });
    this.classes.push(name);
    this.endsInClass = true;
  }

  private addRepeat(text: string): number {
    const [whole, unit, digits] = /^\[(.)\*([^\]\u0100-\u01ff]*)\]/s.exec(text) ?? [];
    if (whole === undefined) return 0;
    const count = Number.parseInt(digits, digits.startsWith("0") ? 8 : 10);
    if (!/^(0[0-7]*|[1-9]\d*|)$/.test(digits) || count >= 2 ** 64) {
      throw new CommandError(`invalid repeat count ${quoteValue(printable(digits))} in [c*n] construct`);
    }
    this.runs.push({ byte: unit.charCodeAt(0) & 0xff, count: count || undefined });
    return whole.length;
  }
}

function isCaseClass(name: string | undefined): boolean {
  return name === "upper" || name === "lower";
}

function describeUnknown(mark: string, name: string): string {
  if (mark === ":")
    return name === "" ? "missing character class name '[::]'" : `invalid character class ${quoteValue(name)}`;
  if (name === "") return "missing equivalence class character '[==]'";
  return `${name}: equivalence class operand must be a single character`;
}

function resolveEscapes(units: string, warnings: string[]): string {
  return units.replace(/\\([0-3][0-7]{0,2}|[4-7][0-7]?|.|$)/gs, (_, body: string, at: number) => {
    if (body === "") {
      warnings.push("an unescaped backslash at end of string is not portable");
      return "\\";
    }
    if (!/[0-7]/.test(body)) {
      return String.fromCharCode(ESCAPED + (C_CONTROLS.get(body) ?? body).charCodeAt(0));
    }
    const next = units.charAt(at + 3);
    if (body.length === 2 && /[0-7]/.test(next)) {
      warnings.push(
        `the ambiguous octal escape \\${body}${next} is being\n\tinterpreted as the 2-byte sequence \\0${body}, ${next}`,
      );
    }
    return String.fromCharCode(ESCAPED + Number.parseInt(body, 8));
  });
}

function printable(text: string): string {
  return text.replace(/[^ -~]/g, (unit) => {
    const byte = unit.charCodeAt(0) & 0xff;
    return byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : `\\${byte.toString(8).padStart(3, "0")}`;
  });
}
