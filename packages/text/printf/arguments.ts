// The arguments of the printf command, read as the numbers or strings that the format asks for.
import { isEscapedByte } from "../bytes.js";
import { quoteValue } from "../quote.js";
import { type BinaryFloat, parseLongDouble } from "./binary-float.js";

export type PrintfDialect = "bash" | "coreutils";

const SMALL_DECIMAL = /^(?:0|-?[1-9]\d{0,14})$/;
const INTEGER = /^[ \t-\r]*([-+]?)(?:0[xX](?=[\da-fA-F])0*([\da-fA-F]*)|0+([0-7]*)|(\d+))/;
/** More digits than this overflow 64 bits in any base. */
const MOST_DIGITS = 24;
const INT_MAX = 2n ** 63n - 1n;
const UINT_MAX = 2n ** 64n - 1n;

export class PrintfArguments {
  readonly errors: string[] = [];
  failed = false;
  used = 0;

  constructor(
    private readonly words: readonly string[],
    private readonly dialect: PrintfDialect,
  ) {}

  get exhausted(): boolean {
    return this.used >= this.words.length;
  }

  fail(message: string): void {
    this.errors.push(message);
    this.failed = true;
  }

  string(): string {
    return this.used < this.words.length ? this.words[this.used++] : "";
  }

  integer(signed: boolean): number | bigint {
    const word = this.string();
    if (SMALL_DECIMAL.test(word)) return Number(word);
    if (word[0] === "'" || word[0] === '"') return this.characterCode(word);
    const [taken, sign, hex, octal, decimal = "0"] = INTEGER.exec(word) ?? [""];
    const digits = hex !== undefined ? `0x0${hex}` : octal !== undefined ? `0o0${octal}` : decimal;
    const magnitude = BigInt(digits.slice(0, MOST_DIGITS + 3));
    const limit = !signed ? UINT_MAX : sign === "-" ? INT_MAX + 1n : INT_MAX;
    this.check(word, taken.length, magnitude <= limit);
    if (magnitude > limit) return signed && sign === "-" ? -limit : limit;
    return sign === "-" ? -magnitude : magnitude;
  }

  /** The number for a `*`. */
  size(): number {
    return Math.max(-(2 ** 31), Math.min(Number(this.integer(true)), 2 ** 31 - 1));
  }

  float(): BinaryFloat | number {
    const word = this.string();
    if (word[0] === "'" || word[0] === '"') return parseLongDouble(String(this.characterCode(word))).value;
    const { value, length, inRange } = parseLongDouble(word);
    this.check(word, length, inRange);
    return value;
  }

  private characterCode(word: string): number {
    const point = word.codePointAt(1) ?? 0;
    if (this.dialect === "coreutils") {
      const rest = word.slice(point > 0xffff ? 3 : 2);
      if (word.length === 1) this.check(word, 0, true);
      if (rest) this.errors.push(`warning: ${rest}: character(s) following character constant have been ignored`);
    }
    return isEscapedByte(point) ? point & 0xff : point;
  }

  private check(word: string, taken: number, inRange: boolean): void {
    if (taken === word.length && inRange) return;
    if (this.dialect === "coreutils") {
      const incomplete = taken === 0 ? "expected a numeric value" : "value not completely converted";
      this.fail(`${quoteValue(word)}: ${inRange ? incomplete : "Numerical result out of range"}`);
    } else if (taken < word.length) {
      this.fail(`${word}: invalid ${/^0\d/.test(word) ? "octal " : word.startsWith("0x") ? "hex " : ""}number`);
    } else {
      this.errors.push(`warning: ${word}: Numerical result out of range`);
    }
  }
}
